#include "runtime/cache.h"

#include "runtime/object_storage.h"
#include "runtime/routine.h"
#include "runtime/runtime.h"

enum {
    SHARED_CACHE_SIZE = 512,
    /* Most scripts end before they have missed this often, and never pay for the shared table. */
    MISSES_BEFORE_SHARING = 400,
};

/* Where a read of `key` ends for objects of `shape`. */
typedef struct Lookup {
    Shape *shape;
    Key key;
    Object *holder; /* NULL for the object itself */
    uint32_t epoch;
    uint16_t slot;
    uint8_t attributes;
} Lookup;

typedef struct SharedCache {
    Lookup entries[SHARED_CACHE_SIZE];
} SharedCache;

/* The holder of every property that is absent. */
static const Value undefined_slot = UNDEFINED;
static const Object nowhere = { .slots = (Value *)&undefined_slot };

Key cache_key_slowly(Vm *vm, Cache *cache)
{
    Routine *routine = frame_closure(vm->frame)->routine;
    const uint32_t *keys = program_at(routine->unit->program, routine->code->cache_keys);
    return cache->key = string_value(unit_string(vm, routine->unit, keys[cache - routine->caches]));
}

/* Whether the shape settles that its objects lack a key that storage_find() didn't find. */
static bool proves_absence(const Shape *shape)
{
    return !shape->lazy || shape->lazy->uniform;
}

/* False if the answer is not one that a cache can hold. `object` is NULL for a primitive with that shape. */
static bool look_up(Vm *vm, Object *object, Shape *shape, Key key, Lookup *found)
{
    Object *holder = object ? object : shape->prototype;
    int32_t slot = NOT_FOUND;
    for (; holder; holder = holder->shape->prototype) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (exotic_for(vm, holder, key) || (!object && key == ATOM(length)))
            return false;
        slot = storage_find(vm, holder, key);
        if (slot != NOT_FOUND)
            break;
        if (!proves_absence(holder->shape))
            return false;
    }
    *found = (Lookup){ .shape = object ? object->shape : shape, .key = key, .epoch = vm->prototype_epoch };
    if (holder) {
        found->holder = holder == object ? NULL : holder;
        found->slot = (uint16_t)slot;
        found->attributes = shape_attributes(holder->shape, (uint32_t)slot);
    } else {
        found->holder = (Object *)&nowhere;
        found->attributes = PROPERTY_PLAIN;
    }
    return vm->prototype_epoch < LAST_EPOCH && observe(found->shape, holder ? (uint32_t)slot : 0);
}

static Lookup *shared_entry(const Vm *vm, const Shape *shape, Key key)
{
    uint64_t hash = ((uint64_t)shape ^ (key << 7)) * UINT64_C(0x9E3779B97F4A7C15);
    return &vm->shared_cache->entries[(hash >> 40) % SHARED_CACHE_SIZE];
}

static NOINLINE bool look_up_and_share(Vm *vm, Object *object, Shape *shape, Key key, Lookup *found)
{
    if (!vm->shared_cache && ++vm->cache_misses > MISSES_BEFORE_SHARING) {
        vm->cache_misses = 0;
        vm->shared_cache = meter_allocate(&vm->meter, sizeof(SharedCache));
    }
    if (!look_up(vm, object, shape, key, found))
        return false;
    if (vm->shared_cache)
        *shared_entry(vm, found->shape, key) = *found;
    return true;
}

static ALWAYS_INLINE const Lookup *find_shared(const Vm *vm, const Shape *shape, Key key)
{
    const Lookup *entry = likely(vm->shared_cache) ? shared_entry(vm, shape, key) : NULL;
    return entry && entry->shape == shape && entry->key == key && entry->epoch == vm->prototype_epoch ? entry
                                                                                                      : NULL;
}

static ALWAYS_INLINE bool resolve(Vm *vm, Object *object, Shape *shape, Key key, Lookup *found)
{
    const Lookup *entry = find_shared(vm, shape, key);
    if (entry)
        *found = *entry;
    return entry || look_up_and_share(vm, object, shape, key, found);
}

/* ---- Reading ---- */

static ALWAYS_INLINE void remember_read(Cache *cache, const Lookup *found)
{
    bool is_accessor = found->attributes & PROPERTY_ACCESSOR;

    if (found->holder || is_accessor) {
        cache->other = found->shape;
        cache->holder = found->holder;
        cache->other_slot = found->slot;
    } else {
        cache->other = cache->own;
        cache->holder = NULL;
        cache->other_slot = cache->own_slot;
        cache->own = found->shape;
        cache->own_slot = found->slot;
    }
    /* An entry with no shape must never pass for a primitive's that has not been made yet. */
    cache->epoch = !cache->other ? 0 : is_accessor ? ~found->epoch : found->epoch;
}

NOINLINE Value get_super_field(Vm *vm, Value base, Cache *cache, Value receiver)
{
    Key key = cache_key(vm, cache);
    if (unlikely(is_nullish(base)))
        return throw_nullish_access(vm, base, key, false, current_subject(vm));
    Object *object = is_object(base) ? as_object(base) : NULL;
    Lookup found;
    if (!resolve(vm, object, object ? object->shape : primitive_shape(vm, base), key, &found))
        return object ? object_get_for(vm, object, key, receiver) : value_get(vm, base, key);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a primitive's property always has a holder */
    Value value = (found.holder ? found.holder : object)->slots[found.slot];
    remember_read(cache, &found);
    return found.attributes & PROPERTY_ACCESSOR
               ? call_getter(vm, ((Accessor *)as_internal(value))->getter, receiver)
               : value;
}

/* An instruction that meets many shapes comes here each time, so its case makes no call. */
Value get_field(Vm *vm, Value base, Cache *cache)
{
    const Object *object = as_object(base);
    const Lookup *found = is_object(base) ? find_shared(vm, object->shape, cache->key) : NULL;
    if (!found || (found->attributes & PROPERTY_ACCESSOR))
        return get_super_field(vm, base, cache, base);
    remember_read(cache, found);
    return (found->holder ? found->holder : object)->slots[found->slot];
}

/* ---- Writing ---- */

static void write_own(Cache *cache, Object *object, uint32_t slot, Value value)
{
    if (observe(object->shape, slot)) {
        cache->own = object->shape;
        cache->own_slot = (uint16_t)slot;
    }
    object->slots[slot] = value;
}

static void add_and_remember(Vm *vm, Cache *cache, Object *object, Key key, Value value, uint8_t attributes)
{
    Shape *before = object->shape;
    object_add(vm, object, key, value, attributes);
    if (object->shape->parent == before && !before->lazy && vm->prototype_epoch < LAST_EPOCH) {
        cache->other = before;
        cache->next = object->shape;
        cache->other_slot = (uint16_t)before->count;
        cache->epoch = vm->prototype_epoch;
    }
}

static bool is_extensible(const Object *object)
{
    return !(object->shape->cell.flags & SHAPE_NOT_EXTENSIBLE);
}

bool set_field(Vm *vm, Value base, Cache *cache, Value value)
{
    Key key = cache_key(vm, cache);
    Object *object = as_object(base);
    Lookup found;
    if (is_object(base) && resolve(vm, object, object->shape, key, &found)) {
        if (!found.holder && is_freely_writable(found.attributes)) {
            write_own(cache, object, found.slot, value);
            return true;
        }
        if (found.holder && (found.attributes & PROPERTY_WRITABLE) && is_extensible(object)) {
            add_and_remember(vm, cache, object, key, value, PROPERTY_PLAIN);
            return true;
        }
    }
    return value_set(vm, base, key, value, frame_closure(vm->frame)->routine->flags & CODE_STRICT);
}

bool define_field(Vm *vm, Object *object, Cache *cache, Value value)
{
    Key key = cache_key(vm, cache);
    if (exotic_for(vm, object, key) || !is_extensible(object))
        return create_data_property(vm, object, key, value);
    int32_t slot = storage_find(vm, object, key);
    if (slot == NOT_FOUND)
        add_and_remember(vm, cache, object, key, value, PROPERTY_PLAIN);
    else if (shape_attributes(object->shape, (uint32_t)slot) == PROPERTY_PLAIN)
        write_own(cache, object, (uint32_t)slot, value);
    else
        return create_data_property(vm, object, key, value);
    return true;
}

/* ---- Private names. One class body can make many, so the cache's key is the one that it last saw. ---- */

static int32_t find_private(Value base, Key name, Cache *cache)
{
    if (cache->key != name)
        *cache = (Cache){ .key = name };
    return is_object(base) ? shape_find(as_object(base)->shape, name) : NOT_FOUND;
}

static const char *private_text(Vm *vm, Key name)
{
    return string_to_utf8(vm, as_symbol(name)->description, SURROGATES_REPLACED).data;
}

Value get_private(Vm *vm, Value base, Key name, Cache *cache)
{
    int32_t slot = find_private(base, name, cache);
    if (slot == NOT_FOUND) {
        return throw_type_error(vm,
                                "Cannot read private member %s from an object whose class did not declare it",
                                private_text(vm, name));
    }
    Object *object = as_object(base);
    if (observe(object->shape, (uint32_t)slot))
        remember_read(cache,
                      &(Lookup){ object->shape, .slot = (uint16_t)slot, .epoch = vm->prototype_epoch });
    return object->slots[slot];
}

bool set_private(Vm *vm, Value base, Key name, Cache *cache, Value value)
{
    int32_t slot = find_private(base, name, cache);
    if (slot == NOT_FOUND) {
        throw_type_error(vm, "Cannot write private member %s to an object whose class did not declare it",
                         private_text(vm, name));
        return false;
    }
    write_own(cache, as_object(base), (uint32_t)slot, value);
    return true;
}

bool define_private(Vm *vm, Object *object, Key name, Cache *cache, Value value)
{
    if (find_private(object_value(object), name, cache) != NOT_FOUND) {
        throw_type_error(vm, "Cannot initialize %s twice on the same object", private_text(vm, name));
        return false;
    }
    add_and_remember(vm, cache, object, name, value, PROPERTY_WRITABLE);
    return true;
}

Value has_private(Vm *vm, Value base, Key name)
{
    if (!is_object(base)) {
        return throw_type_error(vm, "Cannot use 'in' operator to search for '%s' in %s",
                                private_text(vm, name), describe_value(vm, base));
    }
    return boolean_value(shape_find(as_object(base)->shape, name) != NOT_FOUND);
}
