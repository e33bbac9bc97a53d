/* DisposableStack and AsyncDisposableStack. */
#include "runtime/promise.h"
#include "runtime/resource.h"
#include "runtime/runtime.h"

typedef struct StackClass {
    Brand brand;
    Intrinsic prototype;
    bool async;
} StackClass;

static const StackClass sync_class = { { .name = "DisposableStack" },
                                       INTRINSIC_DISPOSABLE_STACK_PROTOTYPE,
                                       false };
static const StackClass async_class = { { .name = "AsyncDisposableStack" },
                                        INTRINSIC_ASYNC_DISPOSABLE_STACK_PROTOTYPE,
                                        true };

typedef struct DisposableStack {
    Branded branded;
    Value resources; /* see resource.h */
    bool disposed;
} DisposableStack;

static DisposableStack *stack_new(Vm *vm, Value maker, const StackClass *class)
{
    DisposableStack *stack =
        object_from_constructor(vm, maker, class->prototype, KIND_BRANDED, sizeof(DisposableStack));
    if (stack) {
        stack->branded.brand = &class->brand;
        stack->resources = UNDEFINED;
    }
    return stack;
}

static DisposableStack *this_stack(Vm *vm, Args args, const StackClass *class, const char *method)
{
    if (has_brand(this_arg(args), &class->brand))
        return (DisposableStack *)as_object(this_arg(args));
    throw_type_error(vm, "Method %s.prototype.%s called on incompatible receiver %s", class->brand.name,
                     method, describe_value(vm, this_arg(args)));
    return NULL;
}

static DisposableStack *this_open_stack(Vm *vm, Args args, const StackClass *class, const char *method)
{
    DisposableStack *stack = this_stack(vm, args, class, method);
    if (!stack || !stack->disposed)
        return stack;
    throw_reference_error(vm, "Cannot call %s.prototype.%s on an already-disposed stack", class->brand.name,
                          method);
    return NULL;
}

/* Disposes of the stack, and gives what it held. */
static Value take_resources(DisposableStack *stack)
{
    Value resources = stack->resources;
    stack->resources = UNDEFINED;
    stack->disposed = true;
    return resources;
}

static Value stack_construct(Vm *vm, Args args, const StackClass *class)
{
    return object_or_thrown(stack_new(vm, new_target(args), class));
}

static Value stack_use(Vm *vm, Args args, const StackClass *class)
{
    DisposableStack *stack = this_open_stack(vm, args, class, "use");
    return stack && resource_add(vm, &stack->resources, arg(args, 0), class->async) ? arg(args, 0) : THROWN;
}

static Value release_adopted(Vm *vm, Args args)
{
    return call1(vm, callee(args)->data[0], UNDEFINED, this_arg(args));
}

static Value stack_adopt(Vm *vm, Args args, const StackClass *class)
{
    DisposableStack *stack = this_open_stack(vm, args, class, "adopt");
    if (!stack || !require_callable(vm, arg(args, 1)))
        return THROWN;
    NativeFunction *release = native_function_new(vm, release_adopted, EMPTY_STRING, 0, 1);
    release->data[0] = arg(args, 1);
    resource_push(vm, &stack->resources, object_value(release), arg(args, 0), class->async);
    return arg(args, 0);
}

static Value stack_defer(Vm *vm, Args args, const StackClass *class)
{
    DisposableStack *stack = this_open_stack(vm, args, class, "defer");
    if (!stack || !require_callable(vm, arg(args, 0)))
        return THROWN;
    resource_push(vm, &stack->resources, arg(args, 0), UNDEFINED, class->async);
    return UNDEFINED;
}

static Value stack_move(Vm *vm, Args args, const StackClass *class)
{
    DisposableStack *stack = this_open_stack(vm, args, class, "move");
    DisposableStack *heir = stack ? stack_new(vm, UNDEFINED, class) : NULL;
    if (heir)
        heir->resources = take_resources(stack);
    return object_or_thrown(heir);
}

static Value stack_disposed(Vm *vm, Args args, const StackClass *class)
{
    const DisposableStack *stack = this_stack(vm, args, class, "disposed");
    return stack ? boolean_value(stack->disposed) : THROWN;
}

/* `earlier` is EMPTY if there has been no error. */
static Value combine_errors(Vm *vm, Value latest, Value earlier)
{
    return earlier == EMPTY ? latest : suppressed_error_new(vm, latest, earlier);
}

static Value dispose(Vm *vm, Args args)
{
    DisposableStack *stack = this_stack(vm, args, &sync_class, "dispose");
    if (!stack)
        return THROWN;
    Value resources = take_resources(stack), error = EMPTY;
    for (Value parts[RESOURCE_PART_COUNT]; resource_pop(vm, &resources, parts);) {
        if (is_thrown(call0(vm, parts[RESOURCE_METHOD], parts[RESOURCE_VALUE])))
            error = combine_errors(vm, take_exception(vm), error);
    }
    return error == EMPTY ? UNDEFINED : throw_value(vm, error);
}

/* A call of disposeAsync() that is under way. */
typedef struct Disposal {
    Cell cell;
    bool needs_await, has_awaited;
    Value resources, error;
    Promise *promise;
} Disposal;

static bool continue_disposal(Vm *vm, PromiseState state, Value value, Value record, UNUSED Value unused)
{
    Disposal *disposal = as_internal(record);
    if (state == PROMISE_REJECTED)
        disposal->error = combine_errors(vm, value, disposal->error);
    for (Value parts[RESOURCE_PART_COUNT]; resource_pop(vm, &disposal->resources, parts);) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (parts[RESOURCE_METHOD] == UNDEFINED) {
            disposal->needs_await = true;
            continue;
        }
        Value outcome = call0(vm, parts[RESOURCE_METHOD], parts[RESOURCE_VALUE]);
        disposal->has_awaited |= !is_thrown(outcome);
        if (!is_thrown(outcome) && promise_await(vm, outcome, continue_disposal, record, EMPTY))
            return true;
        disposal->error = combine_errors(vm, take_exception(vm), disposal->error);
    }
    if (disposal->needs_await && !disposal->has_awaited) {
        disposal->has_awaited = true;
        return promise_await(vm, UNDEFINED, continue_disposal, record, EMPTY);
    }
    promise_conclude(vm, disposal->promise,
                     disposal->error == EMPTY ? UNDEFINED : throw_value(vm, disposal->error));
    return true;
}

static Value dispose_async(Vm *vm, Args args)
{
    DisposableStack *stack = this_stack(vm, args, &async_class, "disposeAsync");
    if (!stack)
        return promise_conclude(vm, promise_new(vm), THROWN);
    Disposal *disposal = NEW_RECORD(vm, Disposal);
    disposal->resources = take_resources(stack);
    disposal->promise = promise_new(vm);
    continue_disposal(vm, PROMISE_FULFILLED, UNDEFINED, internal_value(disposal), EMPTY);
    return object_value(disposal->promise);
}

#define FOR_BOTH_CLASSES(method)                       \
    static Value sync_##method(Vm *vm, Args args)      \
    {                                                  \
        return stack_##method(vm, args, &sync_class);  \
    }                                                  \
    static Value async_##method(Vm *vm, Args args)     \
    {                                                  \
        return stack_##method(vm, args, &async_class); \
    }

FOR_BOTH_CLASSES(construct)
FOR_BOTH_CLASSES(use)
FOR_BOTH_CLASSES(adopt)
FOR_BOTH_CLASSES(defer)
FOR_BOTH_CLASSES(move)
FOR_BOTH_CLASSES(disposed)

const BuiltinObject disposable_stack_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "DisposableStack",
    .construct = sync_construct,
    .instance_prototype = INTRINSIC_DISPOSABLE_STACK_PROTOTYPE,
};

static const BuiltinProperty sync_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_DISPOSABLE_STACK, PROPERTY_HIDDEN),
    METHOD("use", sync_use, 1),
    METHOD("dispose", dispose, 0),
    METHOD("adopt", sync_adopt, 2),
    METHOD("defer", sync_defer, 1),
    METHOD("move", sync_move, 0),
    GETTER("disposed", sync_disposed),
    TO_STRING_TAG("DisposableStack"),
    SYMBOL_ALIAS(dispose, "dispose"),
};

const BuiltinObject disposable_stack_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(sync_methods),
};

const BuiltinObject async_disposable_stack_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "AsyncDisposableStack",
    .construct = async_construct,
    .instance_prototype = INTRINSIC_ASYNC_DISPOSABLE_STACK_PROTOTYPE,
};

static const BuiltinProperty async_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_ASYNC_DISPOSABLE_STACK, PROPERTY_HIDDEN),
    METHOD("use", async_use, 1),
    METHOD("disposeAsync", dispose_async, 0),
    METHOD("adopt", async_adopt, 2),
    METHOD("defer", async_defer, 1),
    METHOD("move", async_move, 0),
    GETTER("disposed", async_disposed),
    TO_STRING_TAG("AsyncDisposableStack"),
    SYMBOL_ALIAS(asyncDispose, "disposeAsync"),
};

const BuiltinObject async_disposable_stack_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(async_methods),
};
