/* QuickJS through its C library. A sandbox is a runtime and a context, since only a runtime has a memory
 * limit. The library is compiled once, to bytecode that each run reads. */
#include "driver.h"

#include <quickjs.h>
#include <stdlib.h>

static Bytes library_bytecode;

/* The one call in flight. */
static JSValue call_arguments, call_settlers[2];
static bool call_waiting;

static JSValue checked(JSContext *context, JSValue value)
{
    if (JS_IsException(value))
        fatal(EXIT_FAILURE, "QuickJS: %s", JS_ToCString(context, JS_GetException(context)));
    return value;
}

static void set_global(JSContext *context, const char *name, JSValue value)
{
    JSValue global = JS_GetGlobalObject(context);
    JS_SetPropertyStr(context, global, name, value);
    JS_FreeValue(context, global);
}

/* Takes the value. */
static JSValue to_json(JSContext *context, JSValue value)
{
    JSValue json = checked(context, JS_JSONStringify(context, value, JS_UNDEFINED, JS_UNDEFINED));
    JS_FreeValue(context, value);
    return json;
}

static JSValue echo(JSContext *context, JSValueConst receiver, int count, JSValueConst *arguments)
{
    (void)receiver;
    JSValue list = JS_NewArray(context);
    for (int i = 0; i < count; i++)
        JS_SetPropertyUint32(context, list, (uint32_t)i, JS_DupValue(context, arguments[i]));
    call_arguments = to_json(context, list);
    call_waiting = true;
    return JS_NewPromiseCapability(context, call_settlers);
}

static void answer_call(JSContext *context)
{
    size_t length;
    const char *text = JS_ToCStringLen(context, &length, call_arguments);
    JSValue answer = checked(context, JS_ParseJSON(context, text, length, "answer"));
    JS_FreeCString(context, text);
    JS_FreeValue(context, JS_Call(context, call_settlers[0], JS_UNDEFINED, 1, &answer));
    JSValue used[] = { answer, call_arguments, call_settlers[0], call_settlers[1] };
    for (size_t i = 0; i < COUNT_OF(used); i++)
        JS_FreeValue(context, used[i]);
    call_waiting = false;
}

/* Takes an async function, and gives what it resolves to. */
static JSValue call_and_await(JSContext *context, JSValue function)
{
    JSValue promise = checked(context, JS_Call(context, function, JS_UNDEFINED, 0, NULL));
    for (JSContext *ran;;) {
        if (JS_ExecutePendingJob(JS_GetRuntime(context), &ran))
            continue;
        if (!call_waiting)
            break;
        answer_call(context);
    }
    JSValue value = JS_PromiseResult(context, promise);
    if (JS_PromiseState(context, promise) != JS_PROMISE_FULFILLED)
        checked(context, JS_Throw(context, value));
    JS_FreeValue(context, promise);
    JS_FreeValue(context, function);
    return value;
}

void engine_prepare(const Workload *workload)
{
    if (!workload->library.data)
        return;
    Bytes source = {};
    bytes_add_format(&source,
                     "var require = () => { const module = { exports: {} };"
                     "(function (module, exports) {%s\n}).call(module.exports, module, module.exports);"
                     "return module.exports; };",
                     workload->library.data);
    JSRuntime *runtime = JS_NewRuntime();
    JSContext *context = JS_NewContext(runtime);
    JSValue compiled =
        checked(context, JS_Eval(context, source.data, source.length, "library", JS_EVAL_FLAG_COMPILE_ONLY));
    size_t length;
    uint8_t *bytecode = JS_WriteObject(context, &length, compiled, JS_WRITE_OBJ_BYTECODE);
    bytes_add(&library_bytecode, bytecode, length);
    js_free(context, bytecode);
    JS_FreeValue(context, compiled);
    JS_FreeContext(context);
    JS_FreeRuntime(runtime);
    bytes_free(&source);
}

void engine_run(const Workload *workload, Bytes *result)
{
    JSRuntime *runtime = JS_NewRuntime();
    JSContext *context = JS_NewContext(runtime);
    if (workload->input.data)
        set_global(
            context, "input",
            checked(context, JS_ParseJSON(context, workload->input.data, workload->input.length, "input")));
    if (workload->echo)
        set_global(context, "echo", JS_NewCFunction(context, echo, "echo", 1));
    if (library_bytecode.length) {
        JSValue compiled = JS_ReadObject(context, (const uint8_t *)library_bytecode.data,
                                         library_bytecode.length, JS_READ_OBJ_BYTECODE);
        JS_FreeValue(context, checked(context, JS_EvalFunction(context, compiled)));
    }
    JSValue value =
        checked(context, JS_Eval(context, workload->script.data, workload->script.length, "script", 0));
    JSValue json = to_json(context, JS_IsFunction(context, value) ? call_and_await(context, value) : value);
    size_t length;
    const char *text = JS_ToCStringLen(context, &length, json);
    bytes_add(result, text, length);
    JS_FreeCString(context, text);
    JS_FreeValue(context, json);
    JS_FreeContext(context);
    JS_FreeRuntime(runtime);
}
