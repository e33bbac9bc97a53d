#include "builtins/global.h"

#include <math.h>

#include "builtins/uri.h"
#include "runtime/routine.h"
#include "runtime/runtime.h"

static Value global_eval(Vm *vm, Args args)
{
    return is_string(arg(args, 0)) ? evaluate_globally(vm, arg(args, 0)) : arg(args, 0);
}

const BuiltinObject eval_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE, .name = "eval", .arity = 1, .call = global_eval
};

static Value global_is_finite(Vm *vm, Args args)
{
    double number;
    return to_number(vm, arg(args, 0), &number) ? boolean_value(isfinite(number) != 0) : THROWN;
}

static Value global_is_nan(Vm *vm, Args args)
{
    double number;
    return to_number(vm, arg(args, 0), &number) ? boolean_value(isnan(number) != 0) : THROWN;
}

#define GLOBAL(name, id) OBJECT_PROPERTY(name, INTRINSIC_##id, PROPERTY_HIDDEN)

static const BuiltinProperty globals[] = {
    GLOBAL("Object", OBJECT),
    GLOBAL("Array", ARRAY),
    GLOBAL("JSON", JSON),
    GLOBAL("Math", MATH),
    GLOBAL("Promise", PROMISE),
    GLOBAL("Map", MAP),
    GLOBAL("Set", SET),
    GLOBAL("Date", DATE),
    GLOBAL("Number", NUMBER),
    GLOBAL("String", STRING),
    GLOBAL("Boolean", BOOLEAN),
    GLOBAL("Error", ERROR),
    GLOBAL("RegExp", REGEXP),
    GLOBAL("Symbol", SYMBOL),
    GLOBAL("BigInt", BIGINT),
    GLOBAL("Function", FUNCTION),
    VALUE_PROPERTY("undefined", UNDEFINED, 0),
    VALUE_PROPERTY("NaN", NAN_VALUE, 0),
    NUMBER_CONSTANT("Infinity", INFINITY),
    GLOBAL("globalThis", GLOBAL),
    GLOBAL("parseInt", PARSE_INT),
    GLOBAL("parseFloat", PARSE_FLOAT),
    GLOBAL("eval", EVAL),
    METHOD("isNaN", global_is_nan, 1),
    METHOD("isFinite", global_is_finite, 1),
    METHOD("encodeURIComponent", global_encode_uri_component, 1),
    METHOD("decodeURIComponent", global_decode_uri_component, 1),
    METHOD("encodeURI", global_encode_uri, 1),
    METHOD("decodeURI", global_decode_uri, 1),
    METHOD("escape", global_escape, 1),
    METHOD("unescape", global_unescape, 1),
    GLOBAL("TypeError", TYPE_ERROR),
    GLOBAL("RangeError", RANGE_ERROR),
    GLOBAL("SyntaxError", SYNTAX_ERROR),
    GLOBAL("ReferenceError", REFERENCE_ERROR),
    GLOBAL("EvalError", EVAL_ERROR),
    GLOBAL("URIError", URI_ERROR),
    GLOBAL("AggregateError", AGGREGATE_ERROR),
    GLOBAL("SuppressedError", SUPPRESSED_ERROR),
    GLOBAL("Reflect", REFLECT),
    GLOBAL("Proxy", PROXY),
    GLOBAL("Iterator", ITERATOR),
    GLOBAL("WeakMap", WEAK_MAP),
    GLOBAL("WeakSet", WEAK_SET),
    GLOBAL("WeakRef", WEAK_REF),
    GLOBAL("FinalizationRegistry", FINALIZATION_REGISTRY),
    GLOBAL("ArrayBuffer", ARRAY_BUFFER),
    GLOBAL("DataView", DATA_VIEW),
    GLOBAL("Int8Array", INT8_ARRAY),
    GLOBAL("Uint8Array", UINT8_ARRAY),
    GLOBAL("Uint8ClampedArray", UINT8_CLAMPED_ARRAY),
    GLOBAL("Int16Array", INT16_ARRAY),
    GLOBAL("Uint16Array", UINT16_ARRAY),
    GLOBAL("Int32Array", INT32_ARRAY),
    GLOBAL("Uint32Array", UINT32_ARRAY),
    GLOBAL("Float16Array", FLOAT16_ARRAY),
    GLOBAL("Float32Array", FLOAT32_ARRAY),
    GLOBAL("Float64Array", FLOAT64_ARRAY),
    GLOBAL("BigInt64Array", BIGINT64_ARRAY),
    GLOBAL("BigUint64Array", BIGUINT64_ARRAY),
    GLOBAL("DisposableStack", DISPOSABLE_STACK),
    GLOBAL("AsyncDisposableStack", ASYNC_DISPOSABLE_STACK),
};

const BuiltinObject language_globals = { PROPERTIES(globals) };
