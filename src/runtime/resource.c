#include "runtime/resource.h"

#include "runtime/error.h"
#include "runtime/promise.h"

typedef struct Resource {
    Cell cell;
    bool async;
    Value method, value;
    Value earlier;
} Resource;

void resource_push(Vm *vm, Value *stack, Value method, Value value, bool async)
{
    Resource *resource = NEW_RECORD(vm, Resource);
    resource->async = async;
    resource->method = method;
    resource->value = value;
    resource->earlier = *stack;
    *stack = internal_value(resource);
}

bool resource_pop(UNUSED Vm *vm, Value *stack, Value out[RESOURCE_PART_COUNT])
{
    if (*stack == UNDEFINED)
        return false;
    const Resource *resource = as_internal(*stack);
    *stack = resource->earlier;
    out[RESOURCE_METHOD] = resource->method;
    out[RESOURCE_VALUE] = resource->value;
    out[RESOURCE_IS_ASYNC] = boolean_value(resource->async);
    return true;
}

/* Stands in for a missing @@asyncDispose: what @@dispose returns is not awaited. */
static Value dispose_as_if_async(Vm *vm, Args args)
{
    Value outcome = call0(vm, callee(args)->data[0], this_arg(args));
    return promise_conclude(vm, promise_new(vm), is_thrown(outcome) ? THROWN : UNDEFINED);
}

/* GetDisposeMethod. */
static Value dispose_method(Vm *vm, Value resource, bool async)
{
    Value method = get_method(vm, resource, async ? SYMBOL(asyncDispose) : SYMBOL(dispose));
    if (!async || method != UNDEFINED)
        return method;
    method = get_method(vm, resource, SYMBOL(dispose));
    if (method == UNDEFINED || is_thrown(method))
        return method;
    NativeFunction *adapter = native_function_new(vm, dispose_as_if_async, EMPTY_STRING, 0, 1);
    adapter->data[0] = method;
    return object_value(adapter);
}

bool resource_add(Vm *vm, Value *stack, Value resource, bool async)
{
    if (is_nullish(resource)) {
        if (async)
            resource_push(vm, stack, UNDEFINED, UNDEFINED, true);
        return true;
    }
    Value method = is_object(resource) ? dispose_method(vm, resource, async) : UNDEFINED;
    if (method == UNDEFINED)
        method = throw_type_error(vm, "%s is not disposable: it has no [Symbol.%s] method",
                                  describe_value(vm, resource), async ? "asyncDispose" : "dispose");
    if (is_thrown(method))
        return false;
    resource_push(vm, stack, method, resource, async);
    return true;
}
