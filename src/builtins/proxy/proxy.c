/* The Proxy constructor, and calling a proxy. */
#include "builtins/proxy/proxy.h"

bool trap_open(Vm *vm, Trap *trap, Object *proxy, Key name)
{
    const Value *data = ((NativeFunction *)proxy)->data;
    if (data[PROXY_HANDLER] == NULL_VALUE) {
        throw_type_error(vm, "Cannot perform '%s' on a proxy that has been revoked", describe_key(vm, name));
        return false;
    }
    spend_fuel(vm, 2 * FUEL_PER_STEP);
    if (!enter_recursion(vm))
        return false;
    *trap = (Trap){ .name = name, .target = as_object(data[PROXY_TARGET]), .handler = data[PROXY_HANDLER] };
    trap->function = get_method(vm, trap->handler, name);
    if (!is_thrown(trap->function))
        return true;
    leave_recursion(vm);
    return false;
}

Answer trap_violation(Vm *vm, const Trap *trap, Key key, const char *fault)
{
    const char *name = describe_key(vm, trap->name);
    if (key == EMPTY)
        throw_type_error(vm, "'%s' on proxy: trap %s", name, fault);
    else
        throw_type_error(vm, "'%s' on proxy: for property '%s', trap %s", name, describe_key(vm, key), fault);
    return ANSWER_THROWN;
}

static Value arguments_array(Vm *vm, Args args)
{
    return object_value(array_from_values(vm, args.values, args.count));
}

static Value call_proxy(Vm *vm, Args args)
{
    Trap trap;
    if (!trap_open(vm, &trap, &callee(args)->object, ATOM(apply)))
        return THROWN;
    Value target = object_value(trap.target);
    if (trap.function == UNDEFINED)
        return trap_close_value(vm, call_function(vm, target, this_arg(args), args.values, args.count));
    return trap_close_value(
        vm, call3(vm, trap.function, trap.handler, target, this_arg(args), arguments_array(vm, args)));
}

static Value construct_proxy(Vm *vm, Args args)
{
    Trap trap;
    if (!trap_open(vm, &trap, &callee(args)->object, ATOM(construct)))
        return THROWN;
    Value target = object_value(trap.target);
    if (trap.function == UNDEFINED)
        return trap_close_value(vm, construct(vm, target, new_target(args), args.values, args.count));
    Value made = call3(vm, trap.function, trap.handler, target, arguments_array(vm, args), new_target(args));
    if (!is_thrown(made) && !is_object(made))
        made = answer_value(trap_violation(vm, &trap, EMPTY, "returned a non-object"));
    return trap_close_value(vm, made);
}

/* ProxyCreate. */
static Value proxy_construct(Vm *vm, Args args)
{
    Value target = arg(args, 0), handler = arg(args, 1);
    if (!is_object(target) || !is_object(handler))
        return throw_type_error(vm, "Cannot create proxy with a non-object as target or handler");
    Shape *shape = shape_root(vm, KIND_PROXY, NULL, &proxy_exotic, NULL);
    NativeFunction *proxy =
        object_allocate(vm, shape, sizeof(NativeFunction) + PROXY_DATA_COUNT * sizeof(Value), 0);
    proxy->object.cell.flags |= as_object(target)->cell.flags & (OBJECT_CALLABLE | OBJECT_CONSTRUCTOR);
    proxy->call = is_callable(target) ? call_proxy : NULL;
    proxy->construct = is_constructor(target) ? construct_proxy : NULL;
    proxy->name = EMPTY_STRING;
    proxy->data[PROXY_TARGET] = target;
    proxy->data[PROXY_HANDLER] = handler;
    return object_value(proxy);
}

static Value revoke(UNUSED Vm *vm, Args args)
{
    NativeFunction *proxy = (NativeFunction *)as_object(callee(args)->data[0]);
    proxy->data[PROXY_TARGET] = proxy->data[PROXY_HANDLER] = NULL_VALUE;
    return UNDEFINED;
}

static Value proxy_revocable(Vm *vm, Args args)
{
    Value proxy = proxy_construct(vm, args);
    if (is_thrown(proxy))
        return THROWN;
    NativeFunction *revoker = native_function_new(vm, revoke, EMPTY_STRING, 0, 1);
    revoker->data[0] = proxy;
    Object *pair = object_new(vm, 2);
    object_add(vm, pair, ATOM(proxy), proxy, PROPERTY_PLAIN);
    object_add(vm, pair, ATOM(revoke), object_value(revoker), PROPERTY_PLAIN);
    return object_value(pair);
}

static const BuiltinProperty statics[] = {
    METHOD("revocable", proxy_revocable, 2),
};

const BuiltinObject proxy_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    PROPERTIES(statics),
    .name = "Proxy",
    .arity = 2,
    .construct = proxy_construct,
};
