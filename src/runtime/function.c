/* Function objects. Their `length`, `name` and `prototype` are made together, when one is first asked for. */
#include "runtime/routine.h"
#include "runtime/runtime.h"

typedef enum FunctionShape {
    SHAPE_FOR_NATIVES,
    SHAPE_FOR_CLOSURES,
    SHAPE_FOR_ASYNC_CLOSURES,
} FunctionShape;

Value function_name_from_key(Vm *vm, Key key, unsigned accessor)
{
    StringBuilder name = { .vm = vm };
    if (accessor & (METHOD_GETTER | METHOD_SETTER))
        builder_append_ascii(&name, accessor & METHOD_GETTER ? "get " : "set ");
    else if (!is_symbol(key))
        return key_to_value(vm, key);

    if (!is_symbol(key)) {
        builder_append_string(&name, as_string(key_to_value(vm, key)));
    } else if (as_symbol(key)->description) {
        builder_append_ascii(&name, is_private_key(key) ? "" : "[");
        builder_append_string(&name, as_symbol(key)->description);
        builder_append_ascii(&name, is_private_key(key) ? "" : "]");
    }
    return builder_finish(&name);
}

static void add_length_and_name(Vm *vm, Object *function, uint16_t arity, Value name)
{
    object_reshape(vm, function,
                   shape_root(vm, (CellKind)function->cell.kind, function->shape->prototype, NULL, NULL));
    lazy_add(vm, function, ATOM(length), int_value(arity), PROPERTY_CONFIGURABLE);
    lazy_add(vm, function, ATOM(name), name, PROPERTY_CONFIGURABLE);
}

static void complete_native(Vm *vm, Object *object)
{
    const NativeFunction *function = (NativeFunction *)object;
    /* A builtin's name is short, so this can't fail. */
    add_length_and_name(vm, object, function->arity,
                        function_name_from_key(vm, function->name, function->accessor));
}

static void complete_closure(Vm *vm, Object *object)
{
    const Routine *routine = ((Closure *)object)->routine;
    uint32_t name = routine->code->name;
    add_length_and_name(vm, object, routine->code->arity,
                        name == NO_CONSTANT ? EMPTY_STRING
                                            : string_value(unit_string(vm, routine->unit, name)));
    Object *prototype = NULL;
    if (routine->flags & CODE_GENERATOR) {
        bool async = routine->flags & CODE_ASYNC;
        Intrinsic parent = async ? INTRINSIC_ASYNC_GENERATOR_PROTOTYPE : INTRINSIC_GENERATOR_PROTOTYPE;
        prototype = object_new_with_prototype(vm, intrinsic(vm, parent));
    } else if ((routine->flags & (CODE_CONSTRUCTOR | CODE_CLASS)) == CODE_CONSTRUCTOR) {
        prototype = object_new(vm, 2);
        object_add(vm, prototype, ATOM(constructor), object_value(object), PROPERTY_HIDDEN);
    }
    if (prototype)
        lazy_add(vm, object, ATOM(prototype), object_value(prototype), PROPERTY_WRITABLE);
}

static void complete_on_demand(Vm *vm, Object *object, Key key)
{
    if (key == ATOM(length) || key == ATOM(name) || key == ATOM(prototype))
        object_materialize(vm, object);
}

static const Laziness native_laziness = { complete_on_demand, complete_native, .uniform = true };
static const Laziness closure_laziness = { complete_on_demand, complete_closure, .uniform = true };

NativeFunction *native_function_new(Vm *vm, NativeCall call, Key name, uint16_t arity, uint32_t data_count)
{
    Shape **shape = &vm->function_shapes[SHAPE_FOR_NATIVES];
    if (unlikely(!*shape)) {
        Object *prototype = intrinsic(vm, INTRINSIC_FUNCTION_PROTOTYPE);
        *shape = shape_root(vm, KIND_NATIVE_FUNCTION, prototype, NULL, &native_laziness);
    }
    NativeFunction *function =
        object_allocate(vm, *shape, sizeof(NativeFunction) + data_count * sizeof(Value), 0);
    function->object.cell.flags = OBJECT_CALLABLE;
    function->call = call;
    function->name = name;
    function->arity = arity;
    return function;
}

static Shape *closure_root(Vm *vm, Intrinsic prototype)
{
    return shape_root(vm, KIND_CLOSURE, intrinsic(vm, prototype), NULL, &closure_laziness);
}

Shape *closure_shape(Vm *vm, unsigned code_flags)
{
    bool async = code_flags & CODE_ASYNC;
    if (code_flags & CODE_GENERATOR) {
        return closure_root(vm, async ? INTRINSIC_ASYNC_GENERATOR_FUNCTION_PROTOTYPE
                                      : INTRINSIC_GENERATOR_FUNCTION_PROTOTYPE);
    }
    Shape **shape = &vm->function_shapes[async ? SHAPE_FOR_ASYNC_CLOSURES : SHAPE_FOR_CLOSURES];
    if (!*shape)
        *shape = closure_root(vm, async ? INTRINSIC_ASYNC_FUNCTION_PROTOTYPE : INTRINSIC_FUNCTION_PROTOTYPE);
    return *shape;
}

Text closure_source(const Closure *closure)
{
    const Code *code = closure->routine->code;
    return (Text){ closure->routine->unit->source.data + code->source_start,
                   code->source_end - code->source_start };
}

bool closure_has_run(const Closure *closure)
{
    return closure->routine->caches != NULL;
}
