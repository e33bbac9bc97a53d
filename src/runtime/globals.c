#include "runtime/globals.h"

#include "runtime/object_storage.h"
#include "runtime/routine.h"
#include "runtime/runtime.h"

Value throw_uninitialized(Vm *vm, Key name)
{
    if (name == ATOM(this)) {
        return throw_reference_error(
            vm, "Must call super constructor in derived class before accessing 'this' or "
                "returning from derived constructor");
    }
    return throw_reference_error(vm, "Cannot access '%s' before initialization", describe_key(vm, name));
}

static Object *global_object(Vm *vm)
{
    return intrinsic(vm, INTRINSIC_GLOBAL);
}

static int32_t lexical_slot(const Vm *vm, Key name)
{
    return vm->global_lexicals ? shape_find(vm->global_lexicals->shape, name) : NOT_FOUND;
}

static Value *remember(Cache *cache, Object *scope, int32_t slot)
{
    if (observe(scope->shape, (uint32_t)slot)) {
        cache->holder = scope;
        cache->own = scope->shape;
        cache->own_slot = (uint16_t)slot;
    }
    return &scope->slots[slot];
}

Value get_global(Vm *vm, Cache *cache, bool must_exist)
{
    Key name = cache_key(vm, cache);
    int32_t slot = lexical_slot(vm, name);
    if (slot != NOT_FOUND) {
        Value value = *remember(cache, vm->global_lexicals, slot);
        return value != EMPTY ? value : throw_uninitialized(vm, name);
    }
    Object *global = global_object(vm);
    slot = storage_find(vm, global, name);
    if (slot != NOT_FOUND && !has_tag(global->slots[slot], TAG_INTERNAL))
        return *remember(cache, global, slot);
    Answer exists = object_has(vm, global, name);
    if (exists != ANSWER_NO)
        return exists == ANSWER_YES ? object_get(vm, global, name) : THROWN;
    return must_exist ? throw_not_defined(vm, name) : UNDEFINED;
}

static Value set_lexical(Vm *vm, Cache *cache, int32_t slot, Value value)
{
    Object *scope = vm->global_lexicals;
    if (scope->slots[slot] == EMPTY)
        return throw_uninitialized(vm, cache->key);
    if (!(shape_attributes(scope->shape, (uint32_t)slot) & PROPERTY_WRITABLE))
        return throw_type_error(vm, "Assignment to constant variable.");
    return *remember(cache, scope, slot) = value;
}

bool set_global(Vm *vm, Cache *cache, Value value)
{
    Key name = cache_key(vm, cache);
    int32_t slot = lexical_slot(vm, name);
    if (slot != NOT_FOUND)
        return !is_thrown(set_lexical(vm, cache, slot, value));
    Object *global = global_object(vm);
    slot = storage_find(vm, global, name);
    if (slot != NOT_FOUND && is_freely_writable(shape_attributes(global->shape, (uint32_t)slot))) {
        *remember(cache, global, slot) = value;
        return true;
    }
    bool strict = frame_closure(vm->frame)->routine->flags & CODE_STRICT;
    Answer exists = strict ? object_has(vm, global, name) : ANSWER_YES;
    if (exists == ANSWER_NO)
        throw_not_defined(vm, name);
    return exists == ANSWER_YES && value_set(vm, object_value(global), name, value, strict);
}

Value has_global(Vm *vm, Key name)
{
    return lexical_slot(vm, name) != NOT_FOUND ? TRUE_VALUE
                                               : answer_value(object_has(vm, global_object(vm), name));
}

Value delete_global(Vm *vm, Key name)
{
    return lexical_slot(vm, name) != NOT_FOUND ? FALSE_VALUE
                                               : answer_value(object_delete(vm, global_object(vm), name));
}

Answer scope_has(Vm *vm, Object *scope, Key name)
{
    Answer exists = object_has(vm, scope, name);
    if (exists != ANSWER_YES)
        return exists;
    Value unscopables = object_get(vm, scope, SYMBOL(unscopables));
    Value blocked = is_object(unscopables) ? object_get(vm, as_object(unscopables), name) : UNDEFINED;
    if (is_thrown(unscopables) || is_thrown(blocked))
        return ANSWER_THROWN;
    return to_boolean(blocked) ? ANSWER_NO : ANSWER_YES;
}

/* ---- Declarations ---- */

static bool can_declare(Vm *vm, Key name, bool is_function)
{
    Descriptor existing;
    if (!ordinary_get_own(vm, global_object(vm), name, &existing))
        return !(global_object(vm)->shape->cell.flags & SHAPE_NOT_EXTENSIBLE);
    uint8_t ordinary = PROPERTY_WRITABLE | PROPERTY_ENUMERABLE;
    return !is_function || (existing.attributes & PROPERTY_CONFIGURABLE) || existing.attributes == ordinary;
}

static bool is_permanent(Vm *vm, Key name)
{
    Descriptor existing;
    return ordinary_get_own(vm, global_object(vm), name, &existing) &&
           !(existing.attributes & PROPERTY_CONFIGURABLE);
}

static bool check_declaration(Vm *vm, Key name, GlobalDeclaration check)
{
    if (lexical_slot(vm, name) != NOT_FOUND || (check == GLOBAL_CHECK_LEXICAL && is_permanent(vm, name)))
        throw_syntax_error(vm, "Identifier '%s' has already been declared", describe_key(vm, name));
    else if (check != GLOBAL_CHECK_LEXICAL && !can_declare(vm, name, check == GLOBAL_CHECK_FUNCTION))
        throw_type_error(vm, "Cannot declare the global '%s'", describe_key(vm, name));
    else
        return true;
    return false;
}

static void declare_lexical(Vm *vm, Key name, bool writable)
{
    if (!vm->global_lexicals)
        vm->global_lexicals = object_allocate(vm, shape_new_unique(vm, KIND_OBJECT, NULL), sizeof(Object), 0);
    object_add(vm, vm->global_lexicals, name, EMPTY, writable ? PROPERTY_WRITABLE : 0);
    /* It may shadow a property that caches remember. */
    storage_own_shape(vm, global_object(vm));
}

bool declare_global(Vm *vm, Key name, unsigned declaration, const Value *operand)
{
    Object *global = global_object(vm);
    uint8_t attributes =
        declaration & GLOBAL_DELETABLE ? PROPERTY_PLAIN : PROPERTY_PLAIN & ~PROPERTY_CONFIGURABLE;
    GlobalDeclaration kind = (GlobalDeclaration)(declaration & ~(unsigned)GLOBAL_DELETABLE);
    switch (kind) {
    case GLOBAL_LET:
    case GLOBAL_CONST:
        declare_lexical(vm, name, kind == GLOBAL_LET);
        return true;
    case GLOBAL_INITIALIZE_LEXICAL:
        vm->global_lexicals->slots[lexical_slot(vm, name)] = *operand;
        return true;
    case GLOBAL_VAR:
    case GLOBAL_BLOCK_FUNCTION:
        if (lexical_slot(vm, name) == NOT_FOUND && can_declare(vm, name, false) &&
            storage_find(vm, global, name) == NOT_FOUND)
            object_add(vm, global, name, UNDEFINED, attributes);
        return true;
    case GLOBAL_FUNCTION: {
        Descriptor wanted = data_descriptor(*operand, attributes);
        wanted.stated = is_permanent(vm, name) ? 0 : wanted.stated;
        return define_or_throw(vm, global, name, &wanted);
    }
    case GLOBAL_SET_BLOCK_FUNCTION:
        return lexical_slot(vm, name) != NOT_FOUND ||
               value_set(vm, object_value(global), name, *operand, false);
    default:
        return check_declaration(vm, name, kind);
    }
}
