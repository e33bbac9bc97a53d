/* The whole-heap checker. It shares no code with the collector: it finds the cells by its own walk, and then
 * requires that each reference which is traced precisely is to the start of a live cell of the right kind.
 *
 * A collection may come between a cell's allocation and its last store, so any member may still be zero.
 */
#include "stress.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtime/array.h"
#include "runtime/heap_layout.h"
#include "runtime/routine.h"

/* A chunk, with a bit for each granule at which a live cell starts, or else a large cell. */
typedef struct Region {
    const void *start;
    uint64_t starts[BITMAP_WORDS];
} Region;

typedef struct Checker {
    Vm *vm;
    Region *regions; /* open-addressed */
    size_t region_count, capacity;
    const Cell *cell; /* the one in hand */
} Checker;

[[noreturn]] static void report(const Checker *checker, int line, const char *condition)
{
    if (checker->cell)
        (void)fprintf(stderr, "In a cell of kind %d at %p:\n", checker->cell->kind,
                      (const void *)checker->cell);
    requirement_failed(__FILE__, line, condition);
}

#define CHECK(condition) ((condition) ? (void)0 : report(checker, __LINE__, #condition))

/* The region that starts there, or the empty place for it. */
static Region *place_of(const Checker *checker, const void *start)
{
    size_t place = (uintptr_t)start / CHUNK_SIZE % checker->capacity;
    while (checker->regions[place].start && checker->regions[place].start != start)
        place = (place + 1) % checker->capacity;
    return &checker->regions[place];
}

static const Region *find_region(const Checker *checker, const void *start)
{
    const Region *region = place_of(checker, start);
    return region->start ? region : NULL;
}

static Region *add_region(Checker *checker, const void *start)
{
    Region *region = place_of(checker, start);
    CHECK(!region->start && ++checker->region_count < checker->capacity);
    region->start = start;
    return region;
}

static bool is_live_cell(const Checker *checker, const void *pointer)
{
    const Region *chunk = find_region(checker, chunk_of(pointer));
    if (chunk) {
        size_t granule = granule_of(pointer);
        return (uintptr_t)pointer % GRANULE == 0 && (chunk->starts[granule / 64] >> granule % 64 & 1);
    }
    return find_region(checker, pointer) || (((const Cell *)pointer)->flags & CELL_STATIC);
}

static bool is_cell_of(const Checker *checker, const void *pointer, CellKind kind)
{
    if (!is_live_cell(checker, pointer))
        return false;
    CellKind found = ((const Cell *)pointer)->kind;
    return kind == KIND_OBJECT ? found >= KIND_OBJECT : found == kind;
}

static bool is_null_or(const Checker *checker, const void *pointer, CellKind kind)
{
    return !pointer || is_cell_of(checker, pointer, kind);
}

static bool is_sound_value(const Checker *checker, Value value)
{
    if (value == EMPTY || is_number(value))
        return true;
    const void *cell = (const void *)(value & ~(Value)TAG_BITS);
    switch (value & TAG_BITS) {
    case TAG_OBJECT:
        return is_cell_of(checker, cell, KIND_OBJECT);
    case TAG_STRING:
        return is_cell_of(checker, cell, KIND_STRING);
    case TAG_SYMBOL:
        return is_cell_of(checker, cell, KIND_SYMBOL);
    case TAG_BIGINT:
        return is_cell_of(checker, cell, KIND_BIGINT);
    case TAG_INTERNAL:
        return is_live_cell(checker, cell);
    default:
        return (value & TAG_BITS) == TAG_CONSTANT && value <= TOMBSTONE;
    }
}

static void check_values(const Checker *checker, const Value *values, size_t count)
{
    for (size_t index = 0; index < count; index++)
        CHECK(is_sound_value(checker, values[index]));
}

/* Whether these bytes lie inside the cell. */
static bool holds(const Cell *cell, const void *start, size_t size)
{
    size_t offset = (uintptr_t)start - (uintptr_t)cell;
    return offset <= cell_size(cell) && size <= cell_size(cell) - offset;
}

/* ---- Each kind ---- */

static void check_string(const Checker *checker, const String *string)
{
    size_t size = (size_t)string->length << string_is_wide(string);
    CHECK(string->length <= STRING_MAX_LENGTH);
    if (string->cell.flags & STRING_ROPE) {
        const Rope *rope = (const Rope *)string;
        CHECK(is_cell_of(checker, rope->left, KIND_STRING) && is_cell_of(checker, rope->right, KIND_STRING));
        CHECK(rope->left->length + rope->right->length == string->length);
        CHECK(string_is_wide(string) || !(string_is_wide(rope->left) || string_is_wide(rope->right)));
    } else if (string->cell.flags & STRING_INDIRECT) {
        const IndirectString *indirect = (const IndirectString *)string;
        const Cell *owner = indirect->owner;
        CHECK(!owner || is_live_cell(checker, owner));
        if (owner && !(owner->flags & CELL_STATIC))
            CHECK(holds(owner, indirect->units, size));
    } else {
        CHECK(holds(&string->cell, string + 1, size));
    }
}

static void check_table(const Checker *checker, const PropertyTable *table)
{
    CHECK(table->count <= table->capacity && table->deleted <= table->count);
    CHECK(holds(&table->cell, table->keys, table->capacity * sizeof(Key)));
    CHECK(!table->capacity || holds(&table->cell, table->attributes, table->capacity));
    for (uint32_t slot = 0; slot < table->count; slot++) {
        Key key = table->keys[slot];
        CHECK(is_sound_value(checker, key));
        CHECK(key == EMPTY || is_index_key(key) || is_symbol(key) ||
              (is_string(key) && (as_string(key)->cell.flags & STRING_KEY)));
    }
}

static void check_shape(const Checker *checker, const Shape *shape)
{
    CHECK(is_null_or(checker, shape->prototype, KIND_OBJECT));
    CHECK(is_null_or(checker, shape->table, KIND_PROPERTY_TABLE));
    CHECK(is_null_or(checker, shape->parent, KIND_SHAPE));
    CHECK(is_null_or(checker, shape->last_child, KIND_SHAPE));
    CHECK(is_null_or(checker, shape->memo, KIND_VECTOR));
    CHECK(!shape->table || shape->count <= shape->table->count);
}

static void check_object(const Checker *checker, const Object *object)
{
    CHECK(is_null_or(checker, object->shape, KIND_SHAPE));
    if (!object->shape)
        return;
    CHECK(object->shape->kind == object->cell.kind);
    /* A lazy object gives up its slots just before it is filled. */
    CHECK(object->shape->count <= object->slot_capacity || object->shape->lazy);
    if (holds(&object->cell, object->slots, object->slot_capacity * sizeof(Value))) {
        check_values(checker, object->slots, object->slot_capacity);
    } else if (object->slot_capacity) {
        const Vector *vector = (const Vector *)object->slots - 1;
        CHECK(is_cell_of(checker, vector, KIND_VECTOR) && object->slot_capacity <= vector->capacity);
    }
}

static void check_array(const Checker *checker, const Array *array)
{
    size_t size = array->capacity * sizeof(Value);
    if (array->capacity == 0)
        return;
    CHECK(!(array->object.cell.flags & ARRAY_SPARSE));
    if (holds(&array->object.cell, array->elements, size)) {
        check_values(checker, array->elements, array->capacity);
    } else {
        const Vector *vector = array_vector(array);
        CHECK(is_cell_of(checker, vector, KIND_VECTOR) && holds(&vector->cell, array->elements, size));
    }
}

static void check_closure(const Checker *checker, const Closure *closure)
{
    if (!closure->routine)
        return;
    CHECK(is_live_cell(checker, closure->routine));
    CHECK(holds(&closure->object.cell, closure->captures, closure->routine->capture_count * sizeof(Value)));
    check_values(checker, closure->captures, closure->routine->capture_count);
}

static void check_cell(Checker *checker, const Cell *cell)
{
    checker->cell = cell;
    CHECK(cell->kind <= KIND_BRANDED && !(cell->flags & CELL_STATIC));
    if (cell->kind >= KIND_OBJECT)
        check_object(checker, (const Object *)cell);
    switch (cell->kind) {
    case KIND_VECTOR:
    case KIND_EPHEMERONS: {
        const Vector *vector = (const Vector *)cell;
        CHECK(holds(cell, vector->values, vector->capacity * sizeof(Value)));
        check_values(checker, vector->values, vector->capacity);
        break;
    }
    case KIND_STRING:
        check_string(checker, (const String *)cell);
        break;
    case KIND_SYMBOL:
        CHECK(is_null_or(checker, ((const Symbol *)cell)->description, KIND_STRING));
        break;
    case KIND_BOX:
        check_values(checker, &((const Box *)cell)->value, 1);
        break;
    case KIND_ACCESSOR:
        check_values(checker, &((const Accessor *)cell)->getter, 1);
        check_values(checker, &((const Accessor *)cell)->setter, 1);
        break;
    case KIND_SHAPE:
        check_shape(checker, (const Shape *)cell);
        break;
    case KIND_PROPERTY_TABLE:
        check_table(checker, (const PropertyTable *)cell);
        break;
    case KIND_ARRAY:
        check_array(checker, (const Array *)cell);
        break;
    case KIND_CLOSURE:
        check_closure(checker, (const Closure *)cell);
        break;
    default:
        break;
    }
    checker->cell = NULL;
}

/* ---- The heap as a whole ---- */

/* Each chunk is an unbroken row, in which exactly the cells that aren't free are marked. */
static void find_cells(const Checker *checker, Region *region)
{
    const Chunk *chunk = region->start;
    for (size_t granule = sizeof(Chunk) / GRANULE; granule < CHUNK_GRANULES;) {
        const Cell *cell = (const Cell *)((const char *)chunk + granule * GRANULE);
        CHECK(cell->granules > 0 && granule + cell->granules <= CHUNK_GRANULES);
        CHECK((cell->kind != KIND_FREE) == heap_is_live(cell));
        if (cell->kind != KIND_FREE)
            region->starts[granule / 64] |= UINT64_C(1) << granule % 64;
        granule += cell->granules;
    }
}

/* Lists the regions, and adds up the account on the way. */
static void find_regions(Checker *checker)
{
    const Heap *heap = &checker->vm->heap;
    size_t charged = checker->vm->stack_bytes, outside = 0;
    for (const Chunk *chunk = heap->chunks; chunk; chunk = chunk->next) {
        find_cells(checker, add_region(checker, chunk));
        charged += CHUNK_SIZE;
    }
    CHECK(checker->region_count == heap->chunk_count);
    for (const Block *block = heap->large_cells; block; block = block->next) {
        CHECK(*block->link == block && sizeof(Block) + block->cell_size <= block->size);
        add_region(checker, block + 1);
        charged += block->size;
    }
    CHECK(checker->region_count == heap->chunk_count + heap->large_count);
    for (const Block *block = heap->outside; block; block = block->next)
        outside += block->size;
    CHECK(outside == heap->outside_bytes && charged + outside == heap->charged);
}

static void check_free_lists(const Checker *checker)
{
    for (size_t class = 0; class < SPAN_CLASSES; class++) {
        for (const Span *span = checker->vm->heap.spans[class]; span; span = span->next)
            CHECK(find_region(checker, chunk_of(span)) && span->cell.kind == KIND_FREE);
    }
}

/* An entry is an address under 16 bits of hash. */
static void check_atoms(const Checker *checker)
{
    const WeakTable *table = &checker->vm->atoms;
    size_t count = 0;
    for (uint32_t place = 0; place < table->capacity; place++) {
        const String *atom = (const String *)(((const uint64_t *)table->entries)[place] << 16 >> 16);
        CHECK(!atom || (is_cell_of(checker, atom, KIND_STRING) && (atom->cell.flags & STRING_ATOM)));
        count += atom != NULL;
    }
    CHECK(count == table->count);
}

static void check_roots(const Checker *checker)
{
    const Vm *vm = checker->vm;
    CHECK(is_sound_value(checker, vm->exception));
    for (size_t id = 0; id < INTRINSIC_CAPACITY; id++) {
        CHECK(is_null_or(checker, vm->intrinsics[id], KIND_OBJECT));
        CHECK(is_null_or(checker, vm->instance_shapes[id], KIND_SHAPE));
    }
}

void check_heap(Vm *vm)
{
    const Heap *heap = &vm->heap;
    size_t capacity = (heap->chunk_count + heap->large_count) * 2 + 1;
    Checker checker = { .vm = vm, .regions = calloc(capacity, sizeof(Region)), .capacity = capacity };
    REQUIRE(checker.regions);
    find_regions(&checker);
    check_free_lists(&checker);
    for (const Region *region = checker.regions; region < checker.regions + capacity; region++) {
        if (region->start && (const void *)chunk_of(region->start) != region->start)
            check_cell(&checker, region->start);
        for (size_t word = 0; word < BITMAP_WORDS; word++) {
            for (uint64_t bits = region->starts[word]; bits; bits &= bits - 1) {
                size_t granule = word * 64 + (size_t)__builtin_ctzll(bits);
                check_cell(&checker, (const Cell *)((const char *)region->start + granule * GRANULE));
            }
        }
    }
    check_atoms(&checker);
    check_roots(&checker);
    free(checker.regions);
}
