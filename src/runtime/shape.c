/* Property tables, and the tree of shared shapes.
 *
 * One weak table holds every shared shape: a root under its kind and prototype, and any other under its
 * parent and its last property. A child keeps its parent alive, never the reverse.
 */
#include "base/hash.h"
#include "runtime/object.h"

enum {
    LINEAR_LIMIT = 8,
    FIRST_TRANSITION_CAPACITY = 32,
    SUMMARY_FLAGS =
        SHAPE_NOT_EXTENSIBLE | SHAPE_HAS_INDICES | SHAPE_IRREGULAR | SHAPE_RESTRICTED | SHAPE_HAS_ENUMERABLE,
};

#define DEAD_SHAPE ((Shape *)TOMBSTONE)

/* ---- Tables ---- */

/* `capacity` is a power of two. */
static PropertyTable *table_new(Vm *vm, uint32_t capacity)
{
    size_t index_size = capacity > LINEAR_LIMIT ? (size_t)capacity * 2 : 0;
    size_t size = sizeof(PropertyTable) + capacity * (sizeof(Key) + 1) + index_size * sizeof(uint32_t);
    PropertyTable *table = heap_allocate(vm, KIND_PROPERTY_TABLE, size);
    table->capacity = capacity;
    table->index_mask = index_size ? (uint32_t)index_size - 1 : 0;
    table->index = (uint32_t *)(table->keys + capacity);
    table->attributes = (uint8_t *)(table->index + index_size);
    return table;
}

/* The index holds slots plus one. The place of a deleted entry is used again, so that deleting and adding one
 * key over and over doesn't lengthen its chain. */
static void table_add(PropertyTable *table, Key key, uint8_t attributes)
{
    uint32_t slot = table->count++;
    table->keys[slot] = key;
    table->attributes[slot] = attributes;
    if (!table->index_mask || key == EMPTY)
        return;
    uint32_t place = hash_word(key) & table->index_mask;
    while (table->index[place] && table->keys[table->index[place] - 1] != EMPTY)
        place = (place + 1) & table->index_mask;
    table->index[place] = slot + 1;
}

/* A copy of a shape's entries, with room for at least one more. */
static PropertyTable *table_copy(Vm *vm, const Shape *shape)
{
    if (shape->count >= 1U << 30)
        vm_stop(vm, STOP_MEMORY);
    uint32_t capacity = 4;
    while (capacity <= shape->count)
        capacity *= 2;
    PropertyTable *table = table_new(vm, capacity);
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        spend_fuel(vm, 2 * (size_t)FUEL_PER_STEP);
        table_add(table, shape_key(shape, slot), shape_attributes(shape, slot));
    }
    table->deleted = shape->table ? shape->table->deleted : 0;
    return table;
}

int32_t shape_find_hashed(const Shape *shape, Key key)
{
    const PropertyTable *table = shape->table;
    /* Indices tend to have been added in a row, as a frozen array's or a table's of ids are. */
    uint64_t distance = key - table->keys[0];
    if (is_index_key(key) && distance < shape->count && table->keys[distance] == key)
        return (int32_t)distance;
    for (uint32_t place = hash_word(key);; place++) {
        uint32_t entry = table->index[place & table->index_mask];
        if (!entry)
            return NOT_FOUND;
        if (table->keys[entry - 1] == key)
            return entry <= shape->count ? (int32_t)entry - 1 : NOT_FOUND;
    }
}

static void summarize(Shape *shape, Key key, uint8_t attributes)
{
    uint8_t flags = attributes & PROPERTY_ENUMERABLE ? SHAPE_HAS_ENUMERABLE : SHAPE_IRREGULAR;
    if (is_index_key(key))
        flags |= SHAPE_HAS_INDICES;
    if (is_symbol(key) || (attributes & PROPERTY_ACCESSOR))
        flags |= SHAPE_IRREGULAR;
    if ((attributes & PROPERTY_HIDDEN) != PROPERTY_HIDDEN)
        flags |= SHAPE_RESTRICTED;
    shape->cell.flags |= flags;
}

void shape_append(Vm *vm, Shape *shape, Key key, uint8_t attributes)
{
    /* In a shared table, another shape may have taken the next entry already. */
    const PropertyTable *table = shape->table;
    if (!table || table->count != shape->count || table->count == table->capacity)
        shape->table = table_copy(vm, shape);
    table_add(shape->table, key, attributes);
    shape->count++;
    summarize(shape, key, attributes);
}

void shape_set_attributes(Shape *shape, uint32_t slot, uint8_t attributes)
{
    shape->table->attributes[slot] = attributes;
    summarize(shape, shape_key(shape, slot), attributes);
}

/* ---- Making shapes ---- */

static Shape *shape_new(Vm *vm, CellKind kind, Object *prototype)
{
    Shape *shape = heap_allocate(vm, KIND_SHAPE, sizeof(Shape));
    shape->kind = (uint8_t)kind;
    shape->prototype = prototype;
    if (prototype)
        prototype->cell.flags |= OBJECT_PROTOTYPE;
    return shape;
}

Shape *shape_new_unique(Vm *vm, CellKind kind, Object *prototype)
{
    Shape *shape = shape_new(vm, kind, prototype);
    shape->cell.flags = SHAPE_UNIQUE;
    return shape;
}

Shape *shape_clone(Vm *vm, const Shape *original)
{
    Shape *shape = shape_new(vm, (CellKind)original->kind, original->prototype);
    shape->cell.flags = original->cell.flags & (SUMMARY_FLAGS | SHAPE_UNIQUE);
    shape->count = original->count;
    shape->table = original->table;
    shape->exotic = original->exotic;
    shape->lazy = original->lazy;
    shape->builtin = original->builtin;
    return shape;
}

Shape *shape_copy_unique(Vm *vm, const Shape *shape)
{
    Shape *copy = shape_clone(vm, shape);
    copy->cell.flags |= SHAPE_UNIQUE;
    copy->table = shape->count ? table_copy(vm, shape) : NULL;
    return copy;
}

/* ---- Transitions ---- */

/* What a child adds to its parent: a property, or with the key EMPTY that it can't be extended. */
static Key added_key(const Shape *child)
{
    return child->count > child->parent->count ? shape_key(child, child->count - 1) : EMPTY;
}

static bool adds(const Shape *child, Key key, uint8_t attributes)
{
    return added_key(child) == key &&
           (key == EMPTY || shape_attributes(child, child->count - 1) == attributes);
}

static uint32_t transition_hash(const void *from, uint64_t by)
{
    return hash_word((uint64_t)from * 31 + by);
}

static void place_shape(WeakTable *table, Shape *shape)
{
    Shape **entries = table->entries;
    uint32_t place = shape->parent ? transition_hash(shape->parent, added_key(shape))
                                   : transition_hash(shape->prototype, shape->kind);
    while (entries[place & (table->capacity - 1)])
        place++;
    entries[place & (table->capacity - 1)] = shape;
    table->count++;
}

static void rebuild_transitions(Vm *vm)
{
    WeakTable *table = &vm->transitions;
    Shape **entries = table->entries;
    uint32_t living = 0;
    for (uint32_t place = 0; place < table->capacity; place++) {
        spend_fuel(vm, 1);
        living += entries[place] && entries[place] != DEAD_SHAPE;
    }
    WeakTable rebuilt = { .capacity = FIRST_TRANSITION_CAPACITY };
    while (rebuilt.capacity < living * 4)
        rebuilt.capacity *= 2;
    rebuilt.entries = meter_allocate(&vm->meter, rebuilt.capacity * sizeof(Shape *));
    for (uint32_t place = 0; place < table->capacity; place++) {
        spend_fuel(vm, 4 * (size_t)FUEL_PER_STEP);
        if (entries[place] && entries[place] != DEAD_SHAPE)
            place_shape(&rebuilt, entries[place]);
    }
    *table = rebuilt;
    meter_release(&vm->meter, entries);
}

static Shape *share(Vm *vm, Shape *shape)
{
    if (vm->transitions.count >= vm->transitions.capacity / 2)
        rebuild_transitions(vm);
    place_shape(&vm->transitions, shape);
    return shape;
}

/* The next shape on a probe's path, or NULL at its end. */
static Shape *next_candidate(const Vm *vm, uint32_t *place)
{
    Shape **entries = vm->transitions.entries;
    Shape *shape = entries ? DEAD_SHAPE : NULL;
    while (shape == DEAD_SHAPE)
        shape = entries[(*place)++ & (vm->transitions.capacity - 1)];
    return shape;
}

Shape *shape_root(Vm *vm, CellKind kind, Object *prototype, const Exotic *exotic, const Laziness *lazy)
{
    uint32_t place = transition_hash(prototype, kind);
    for (Shape *shape = next_candidate(vm, &place); shape; shape = next_candidate(vm, &place)) {
        if (!shape->parent && shape->prototype == prototype && shape->kind == kind &&
            shape->exotic == exotic && shape->lazy == lazy)
            return shape;
    }
    Shape *root = shape_new(vm, kind, prototype);
    root->exotic = exotic;
    root->lazy = lazy;
    return share(vm, root);
}

static Shape *find_or_make_child(Vm *vm, Shape *parent, Key key, uint8_t attributes)
{
    uint32_t place = transition_hash(parent, key);
    for (Shape *shape = next_candidate(vm, &place); shape; shape = next_candidate(vm, &place)) {
        if (shape->parent == parent && adds(shape, key, attributes))
            return shape;
    }
    Shape *child = shape_clone(vm, parent);
    child->parent = parent;
    if (key == EMPTY)
        child->cell.flags |= SHAPE_NOT_EXTENSIBLE;
    else
        shape_append(vm, child, key, attributes);
    return share(vm, child);
}

Shape *shape_extend(Vm *vm, Shape *shape, Key key, uint8_t attributes)
{
    Shape *child = shape->last_child;
    if (!child || shape_key(child, shape->count) != key ||
        shape_attributes(child, shape->count) != attributes)
        shape->last_child = child = find_or_make_child(vm, shape, key, attributes);
    return child;
}

Shape *shape_close(Vm *vm, Shape *shape)
{
    return shape->cell.flags & SHAPE_NOT_EXTENSIBLE ? shape : find_or_make_child(vm, shape, EMPTY, 0);
}

Value *shape_memo(Vm *vm, Shape *shape, ShapeMemo which)
{
    if (!shape->memo)
        shape->memo = vector_new(vm, MEMO_COUNT);
    return &shape->memo->values[which];
}

void shapes_sweep(Vm *vm)
{
    Shape **entries = vm->transitions.entries;
    for (uint32_t place = 0; place < vm->transitions.capacity; place++) {
        spend_fuel(vm, 2 * (size_t)FUEL_PER_STEP);
        Shape *shape = entries[place];
        if (!shape || shape == DEAD_SHAPE)
            continue;
        if (!heap_is_live(shape))
            entries[place] = DEAD_SHAPE;
        else if (shape->last_child && !heap_is_live(shape->last_child))
            shape->last_child = NULL;
    }
}
