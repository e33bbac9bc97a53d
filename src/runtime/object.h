/* Objects, and the standard's operations on them.
 *
 * Unless a function says otherwise, one that can fail can also run script, after which anything read from any
 * object before may be out of date.
 */
#pragma once

#include "runtime/atom.h"
#include "runtime/shape.h"
#include "runtime/symbol.h"

enum {
    OBJECT_CALLABLE = 1,
    OBJECT_CONSTRUCTOR = 2,
    OBJECT_PROTOTYPE = 4, /* some shape has it as its prototype */
    OBJECT_FLAG_A = 8,    /* these two belong to the object's kind */
    OBJECT_FLAG_B = 16,
};

/* The first member of every kind of object. */
struct Object {
    Cell cell;
    uint32_t slot_capacity;
    Shape *shape;
    Value *slots; /* at the end of this cell until they outgrow it, then a Vector's */
};

/* The Boolean, Number, String, Symbol and BigInt objects. */
typedef struct Wrapper {
    Object object;
    Value primitive; /* flat, if a string */
} Wrapper;

/* A class that needs no CellKind of its own: its instances are known by the address of its Brand. */
typedef struct Brand {
    const char *name;
    /* What stands for an instance at the JSON boundary and in logs, if it has no toJSON(). May be NULL. */
    Value (*to_plain)(Vm *vm, Object *object);
} Brand;

typedef struct Branded {
    Object object;
    const Brand *brand;
} Branded;

static inline bool is_kind(Value value, CellKind kind)
{
    return is_object(value) && as_object(value)->cell.kind == kind;
}

static inline bool has_brand(Value value, const Brand *brand)
{
    return is_kind(value, KIND_BRANDED) && ((Branded *)as_object(value))->brand == brand;
}

static inline bool is_callable(Value value)
{
    return is_object(value) && (as_object(value)->cell.flags & OBJECT_CALLABLE);
}

static inline bool is_constructor(Value value)
{
    return is_object(value) && (as_object(value)->cell.flags & OBJECT_CONSTRUCTOR);
}

/* ---- Making objects ---- */

/* An object of the shape's kind, whose struct has `size` bytes, with room for at least the shape's
 * properties. The caller fills the slots of those. */
static ALWAYS_INLINE void *object_allocate(Vm *vm, Shape *shape, size_t size, uint32_t slot_capacity)
{
    Object *object = heap_allocate(vm, (CellKind)shape->kind, size + slot_capacity * sizeof(Value));
    object->slot_capacity = slot_capacity;
    object->shape = shape;
    object->slots = (Value *)((char *)object + size);
    return object;
}

Object *intrinsic_create(Vm *vm, Intrinsic id);
Shape *instance_shape_create(Vm *vm, Intrinsic prototype, CellKind kind);

static inline Object *intrinsic(Vm *vm, Intrinsic id)
{
    return likely(vm->intrinsics[id]) ? vm->intrinsics[id] : intrinsic_create(vm, id);
}

/* The root shape of a builtin class, with the `instance_exotic` of its prototype's table. The kind must be
 * the same each time. An object that still has this shape has no own properties and inherits from that
 * prototype. */
static inline Shape *instance_shape(Vm *vm, Intrinsic prototype, CellKind kind)
{
    Shape *shape = vm->instance_shapes[prototype];
    return likely(shape) ? shape : instance_shape_create(vm, prototype, kind);
}

#define NEW_INSTANCE(vm, Type, prototype, kind) \
    ((Type *)object_allocate(vm, instance_shape(vm, prototype, kind), sizeof(Type), 0))

/* OrdinaryCreateFromConstructor's shape: instance_shape(), but with `new_target.prototype` if that is an
 * object. `new_target` may be undefined. */
CHECKED Shape *shape_from_constructor(Vm *vm, Value new_target, Intrinsic fallback, CellKind kind);
/* An object of that shape, or NULL. */
CHECKED void *object_from_constructor(Vm *vm, Value new_target, Intrinsic fallback, CellKind kind,
                                      size_t size);

static inline Shape *plain_shape(Vm *vm)
{
    return instance_shape(vm, INTRINSIC_OBJECT_PROTOTYPE, KIND_OBJECT);
}

/* `{}`, with room for that many properties. */
static inline Object *object_new(Vm *vm, uint32_t expected_properties)
{
    return object_allocate(vm, plain_shape(vm), sizeof(Object), MIN(expected_properties, 1024U));
}

/* `prototype` may be NULL. */
Object *object_new_with_prototype(Vm *vm, Object *prototype);

/* Adds a property that the object lacks, with no checks and no script. Not for an array's indices. */
void object_add(Vm *vm, Object *object, Key key, Value value, uint8_t attributes);
/* The same, but replaces an own property of that key. */
void object_put(Vm *vm, Object *object, Key key, Value value, uint8_t attributes);

/* ---- The internal methods ---- */

/* A value that is absent is EMPTY. `stated` says which of the three attributes are present. */
typedef struct Descriptor {
    Value value, getter, setter;
    uint8_t attributes, stated;
} Descriptor;

static inline Descriptor data_descriptor(Value value, uint8_t attributes)
{
    return (Descriptor){ .value = value, .attributes = attributes, .stated = PROPERTY_PLAIN };
}

static inline bool is_accessor_descriptor(const Descriptor *descriptor)
{
    return descriptor->getter != EMPTY || descriptor->setter != EMPTY;
}

static inline bool is_data_descriptor(const Descriptor *descriptor)
{
    return descriptor->value != EMPTY || (descriptor->stated & PROPERTY_WRITABLE);
}

CHECKED Value object_get_prototype(Vm *vm, Object *object); /* an object or null */
CHECKED Answer object_set_prototype(Vm *vm, Object *object, Object *prototype);
CHECKED Answer object_is_extensible(Vm *vm, Object *object);
CHECKED Answer object_prevent_extensions(Vm *vm, Object *object);
/* The descriptor is complete: a data one has no getter or setter, an accessor both. */
CHECKED Answer object_get_own(Vm *vm, Object *object, Key key, Descriptor *descriptor);
CHECKED Answer object_define(Vm *vm, Object *object, Key key, const Descriptor *descriptor);
CHECKED Answer object_has(Vm *vm, Object *object, Key key);
CHECKED Value object_get_for(Vm *vm, Object *object, Key key, Value receiver);
CHECKED Answer object_set_for(Vm *vm, Object *object, Key key, Value value, Value receiver);
CHECKED Answer object_delete(Vm *vm, Object *object, Key key);
/* Appends Keys, which key_to_value() makes fit for a script. */
CHECKED bool object_own_keys(Vm *vm, Object *object, ValueList *keys);

/* An exotic object's departures from the ordinary methods. A NULL member is ordinary, but the keyed methods
 * need `get_own`. An ordinary `has`, `get` or `set` goes through `get_own` and `define`. */
struct Exotic {
    /* The keys that the five keyed methods are for; all, if NULL. It runs no script, and its answer for a key
     * that is no index may depend on nothing but the key. Private names never get here. */
    bool (*claims)(Vm *vm, Object *object, Key key);
    Answer (*get_own)(Vm *vm, Object *object, Key key, Descriptor *descriptor);
    Answer (*define)(Vm *vm, Object *object, Key key, const Descriptor *descriptor);
    Answer (*has)(Vm *vm, Object *object, Key key);
    Value (*get)(Vm *vm, Object *object, Key key, Value receiver);
    Answer (*set)(Vm *vm, Object *object, Key key, Value value, Value receiver);
    Answer (*remove)(Vm *vm, Object *object, Key key);
    bool (*own_keys)(Vm *vm, Object *object, ValueList *keys);
    Value (*get_prototype)(Vm *vm, Object *object);
    Answer (*set_prototype)(Vm *vm, Object *object, Object *prototype);
    Answer (*is_extensible)(Vm *vm, Object *object);
    Answer (*prevent_extensions)(Vm *vm, Object *object);
};

/* The ordinary methods, for exotic objects to fall back on. Only the last can run script. */
bool ordinary_get_own(Vm *vm, Object *object, Key key, Descriptor *descriptor);
bool ordinary_define(Vm *vm, Object *object, Key key, const Descriptor *descriptor);
bool ordinary_delete(Vm *vm, Object *object, Key key);
void ordinary_prevent_extensions(Vm *vm, Object *object);
void ordinary_own_keys(Vm *vm, Object *object, ValueList *keys);
/* The same in two parts, so that an exotic object can put a key of its own between them. */
void ordinary_own_indices(Vm *vm, Object *object, ValueList *keys);
void ordinary_own_names(Vm *vm, Object *object, ValueList *keys);
CHECKED Answer ordinary_set(Vm *vm, Object *object, Key key, Value value, Value receiver);
/* IsCompatiblePropertyDescriptor. `current` is NULL if there is no such property. */
bool descriptor_is_compatible(Vm *vm, bool extensible, const Descriptor *wanted, const Descriptor *current);

/* ---- Operations on objects ---- */

CHECKED static inline Value object_get(Vm *vm, Object *object, Key key)
{
    return object_get_for(vm, object, key, object_value(object));
}

/* GetV: takes primitives, and throws on null and undefined. */
CHECKED Value value_get(Vm *vm, Value value, Key key);
/* GetMethod: a function or undefined. */
CHECKED Value get_method(Vm *vm, Value value, Key key);

/* Each of these throws a TypeError if the object refuses. */
CHECKED bool object_set(Vm *vm, Object *object, Key key, Value value);
CHECKED bool define_or_throw(Vm *vm, Object *object, Key key, const Descriptor *descriptor);
CHECKED bool create_data_property(Vm *vm, Object *object, Key key, Value value);
CHECKED bool delete_or_throw(Vm *vm, Object *object, Key key);

/* PutValue: takes any base, and if `strict` throws when it refuses. */
CHECKED bool value_set(Vm *vm, Value base, Key key, Value value, bool strict);
/* Says why a store was refused. */
Value throw_refused_store(Vm *vm, Value base, Key key) COLD;
/* The shape of a wrapper of this primitive, which is not null or undefined. */
Shape *primitive_shape(Vm *vm, Value primitive);

CHECKED Answer object_has_own(Vm *vm, Object *object, Key key);
CHECKED bool length_of_array_like(Vm *vm, Object *object, int64_t *length);
/* CreateListFromArrayLike. */
CHECKED bool list_from_array_like(Vm *vm, Value value, ValueList *list);
/* The Keys that Object.keys() lists. */
CHECKED bool enumerable_own_keys(Vm *vm, Object *object, ValueList *keys);
/* CopyDataProperties. `excluded` are Keys. */
CHECKED bool copy_data_properties(Vm *vm, Object *target, Value source, const Key *excluded, uint32_t count);
/* SetIntegrityLevel: frozen, or else sealed. */
CHECKED Answer object_set_integrity(Vm *vm, Object *object, bool frozen);
CHECKED Value species_constructor(Vm *vm, Object *object, Intrinsic fallback);
CHECKED Answer instance_of(Vm *vm, Value value, Value target);
CHECKED Answer ordinary_has_instance(Vm *vm, Value constructor, Value value);

/* The data property that a read of `key` would find, if finding it runs no script; else EMPTY. */
Value object_peek(Vm *vm, Object *object, Key key);
