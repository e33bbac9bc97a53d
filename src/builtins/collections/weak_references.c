/* WeakRef and FinalizationRegistry. No script may see a collection happen, so, as the standard allows, a
 * reference keeps its target and a registry never calls back. */
#include "builtins/collections/internal.h"
#include "builtins/collections/weak_table.h"

static const Brand weak_ref_brand = { .name = "WeakRef" };
static const Brand registry_brand = { .name = "FinalizationRegistry" };

typedef struct Holder {
    Branded branded;
    union {
        Value target;     /* a reference's */
        WeakPairs tokens; /* those that a registry could unregister */
    };
} Holder;

static Value holder_new(Vm *vm, Args args, Intrinsic prototype, const Brand *brand, Value target)
{
    Holder *holder = object_from_constructor(vm, new_target(args), prototype, KIND_BRANDED, sizeof(Holder));
    if (!holder)
        return THROWN;
    holder->branded.brand = brand;
    holder->target = target;
    return object_value(holder);
}

static Holder *this_holder(Vm *vm, Args args, const Brand *brand, const char *method)
{
    if (has_brand(this_arg(args), brand))
        return (Holder *)as_object(this_arg(args));
    throw_incompatible_receiver(vm, method, this_arg(args));
    return NULL;
}

static Value weak_ref_construct(Vm *vm, Args args)
{
    if (!require_weak(vm, arg(args, 0), "Invalid WeakRef target"))
        return THROWN;
    return holder_new(vm, args, INTRINSIC_WEAK_REF_PROTOTYPE, &weak_ref_brand, args.values[0]);
}

static Value weak_ref_deref(Vm *vm, Args args)
{
    Holder *reference = this_holder(vm, args, &weak_ref_brand, "WeakRef.prototype.deref");
    return reference ? reference->target : THROWN;
}

const BuiltinObject weak_ref_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "WeakRef",
    .arity = 1,
    .construct = weak_ref_construct,
    .instance_prototype = INTRINSIC_WEAK_REF_PROTOTYPE,
};

static const BuiltinProperty weak_ref_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_WEAK_REF, PROPERTY_HIDDEN),
    METHOD("deref", weak_ref_deref, 0),
    TO_STRING_TAG("WeakRef"),
};

const BuiltinObject weak_ref_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(weak_ref_methods),
};

static Value registry_construct(Vm *vm, Args args)
{
    if (!is_callable(arg(args, 0)))
        return throw_type_error(vm, "FinalizationRegistry: cleanup must be callable");
    return holder_new(vm, args, INTRINSIC_FINALIZATION_REGISTRY_PROTOTYPE, &registry_brand, EMPTY);
}

static Value registry_register(Vm *vm, Args args)
{
    Holder *registry = this_holder(vm, args, &registry_brand, "FinalizationRegistry.prototype.register");
    if (!registry ||
        !require_weak(vm, arg(args, 0), "FinalizationRegistry.prototype.register: invalid target"))
        return THROWN;
    if (args.values[0] == arg(args, 1))
        return throw_type_error(
            vm, "FinalizationRegistry.prototype.register: target and holdings must not be same");
    if (arg(args, 2) == UNDEFINED)
        return UNDEFINED;
    if (!require_weak(vm, args.values[2], "Invalid unregisterToken"))
        return THROWN;
    weak_put(vm, &registry->tokens, args.values[2], TRUE_VALUE);
    return UNDEFINED;
}

static Value registry_unregister(Vm *vm, Args args)
{
    Holder *registry = this_holder(vm, args, &registry_brand, "FinalizationRegistry.prototype.unregister");
    if (!registry || !require_weak(vm, arg(args, 0), "Invalid unregisterToken"))
        return THROWN;
    return boolean_value(weak_remove(&registry->tokens, args.values[0]));
}

const BuiltinObject finalization_registry_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "FinalizationRegistry",
    .arity = 1,
    .construct = registry_construct,
    .instance_prototype = INTRINSIC_FINALIZATION_REGISTRY_PROTOTYPE,
};

static const BuiltinProperty registry_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_FINALIZATION_REGISTRY, PROPERTY_HIDDEN),
    METHOD("register", registry_register, 2),
    METHOD("unregister", registry_unregister, 1),
    TO_STRING_TAG("FinalizationRegistry"),
};

const BuiltinObject finalization_registry_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(registry_methods),
};
