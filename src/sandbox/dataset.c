/* Prepares a dataset: the ordinary parser reads the text on a Vm of its own, so a dataset means exactly what
 * the same JSON would as a global, and the objects are then written out, with each string and layout once. */
#include "sandbox/dataset.h"

#include <stdlib.h>

#include "base/hash.h"
#include "builtins/collections/table.h"
#include "builtins/json/json.h"
#include "runtime/bigint.h"
#include "sandbox/checksum.h"
#include "sandbox/library.h"
#include "sandbox/run.h"

/* The private Vm's `host_data`. */
typedef struct Packing {
    Text json, error;
    Buffer image;
    Table strings, layouts; /* to offsets */
    Item root;
} Packing;

uint32_t layout_hash(Vm *vm, Key key)
{
    return is_index_key(key) ? hash_word(key) : string_hash(vm, as_string(key));
}

/* Zeroed room at the end of the image. Any earlier pointer into it is stale afterwards. */
static size_t extend(Packing *packing, size_t size)
{
    size_t offset = packing->image.length;
    buffer_extend(&packing->image, round_up(size, sizeof(Item)));
    return offset;
}

static size_t store_string(Vm *vm, Packing *packing, String *string)
{
    Value *known = table_insert(vm, &packing->strings, string_value(string)) + 1;
    if (*known == EMPTY) {
        size_t size = (size_t)string->length << string_is_wide(string);
        size_t offset = extend(packing, sizeof(StoredString) + size);
        StoredString *stored = (StoredString *)(packing->image.data + offset);
        *stored = (StoredString){ string->length, string_hash(vm, string), string_is_wide(string) };
        memcpy(stored->units, string_data(string), size);
        *known = integer_value((int64_t)offset);
    }
    return (size_t)as_number(*known);
}

static void index_layout(Vm *vm, Layout *layout, const ValueList *keys)
{
    uint32_t *index = layout_index(layout);
    for (uint32_t position = 0; position < keys->count; position++) {
        uint32_t slot = layout_hash(vm, keys->values[position]);
        while (index[slot & layout->index_mask])
            slot++;
        index[slot & layout->index_mask] = position + 1;
    }
}

static size_t store_layout(Vm *vm, Packing *packing, const ValueList *keys)
{
    size_t index_size = keys->count > NARROW_LIMIT ? 2 : 0;
    while (index_size && index_size < 2 * (size_t)keys->count)
        index_size *= 2;
    size_t offset =
        extend(packing, sizeof(Layout) + keys->count * sizeof(Item) + index_size * sizeof(uint32_t));
    for (uint32_t position = 0; position < keys->count; position++) {
        Key key = keys->values[position];
        Item item = is_index_key(key) ? key : store_string(vm, packing, as_string(key)) + TAG_STRING;
        ((Layout *)(packing->image.data + offset))->keys[position] = item;
    }
    Layout *layout = (Layout *)(packing->image.data + offset);
    layout->count = keys->count;
    if (index_size) {
        layout->index_mask = (uint32_t)index_size - 1;
        index_layout(vm, layout, keys);
    }
    return offset;
}

/* Gives the object's layout, and its values in that order. */
static size_t take_apart(Vm *vm, Packing *packing, Object *object, const Value **values, uint32_t *count)
{
    bool in_order = shape_is_shared(object->shape);
    Value *known =
        in_order ? table_insert(vm, &packing->layouts, integer_value((intptr_t)object->shape)) + 1 : NULL;
    *values = object->slots;
    *count = object->shape->count;
    if (known && *known != EMPTY)
        return (size_t)as_number(*known);
    ValueList keys = {};
    ordinary_own_keys(vm, object, &keys);
    size_t offset = store_layout(vm, packing, &keys);
    if (known)
        *known = integer_value((int64_t)offset);
    for (uint32_t position = 0; position < keys.count; position++)
        keys.values[position] = object->slots[shape_find(object->shape, keys.values[position])];
    *values = keys.values;
    *count = keys.count;
    return offset;
}

static Item store_value(Vm *vm, Packing *packing, Value value);

/* The parser has bounded the depth of this recursion. */
static size_t store_container(Vm *vm, Packing *packing, Object *object)
{
    const Value *values;
    uint32_t count;
    size_t layout = 0;
    if (object->cell.kind == KIND_ARRAY) {
        values = ((Array *)object)->elements;
        count = ((Array *)object)->length;
    } else {
        layout = take_apart(vm, packing, object, &values, &count);
    }
    size_t offset = extend(packing, sizeof(Container) + count * sizeof(Item));
    *(Container *)(packing->image.data + offset) = (Container){ layout, count };
    for (uint32_t position = 0; position < count; position++) {
        Item item = store_value(vm, packing, values[position]);
        ((Container *)(packing->image.data + offset))->items[position] = item;
    }
    return offset;
}

static Item store_value(Vm *vm, Packing *packing, Value value)
{
    if (is_string(value))
        return store_string(vm, packing, flat_string(vm, value)) + TAG_STRING;
    if (is_object(value))
        return store_container(vm, packing, as_object(value)) + TAG_OBJECT;
    if (!is_bigint(value))
        return value;
    String *digits = bigint_to_string(vm, as_bigint(value), 10);
    if (!digits)
        vm_stop(vm, STOP_MEMORY);
    return store_string(vm, packing, digits) + TAG_BIGINT;
}

static void prepare(Vm *vm)
{
    Packing *packing = vm->host_data;
    if (packing->json.length > MAX_JSON_BYTES) {
        packing->error = TEXT("The JSON is longer than 1 GiB");
        return;
    }
    heap_expect(vm, 4 * packing->json.length);
    Value value = json_read(vm, packing->json, true);
    if (is_thrown(value)) {
        packing->error = take_exception_message(vm);
        return;
    }
    packing->image.meter = &vm->meter;
    packing->strings = packing->layouts = MAP_TABLE;
    extend(packing, sizeof(Item)); /* so that no offset is 0 */
    packing->root = store_value(vm, packing, value);
    keep_alive(as_object(value));
}

static cordon_dataset *publish(const Packing *packing)
{
    Text bytes = packing->error.data ? packing->error : buffer_text(&packing->image);
    cordon_dataset *dataset = malloc(sizeof *dataset + bytes.length);
    if (!dataset)
        return NULL;
    memcpy(dataset->image, bytes.data, bytes.length);
    atomic_init(&dataset->references, 1);
    dataset->size = sizeof *dataset + bytes.length;
    dataset->checksum = packing->error.data ? 0 : checksum(NULL, 0, packing->json);
    dataset->root = packing->root;
    dataset->error = (cordon_error){};
    if (packing->error.data)
        dataset->error = (cordon_error){ .kind = CORDON_ERROR_INVALID,
                                         .name = cordon_string("SyntaxError"),
                                         .message = { (const char *)dataset->image, bytes.length } };
    return dataset;
}

cordon_dataset *cordon_dataset_new(cordon_text json)
{
    Vm *vm = vm_new(&library_host, SIZE_MAX / 2, sizeof(Packing));
    if (!vm)
        return NULL;
    Packing *packing = vm->host_data;
    packing->json = json.data ? from_host(json) : TEXT("");
    cordon_dataset *dataset = vm_enter(vm, prepare) == VM_RETURNED ? publish(packing) : NULL;
    vm_free(vm);
    return dataset;
}

const cordon_error *cordon_dataset_error(const cordon_dataset *dataset)
{
    return dataset->error.kind == CORDON_ERROR_NONE ? NULL : &dataset->error;
}

size_t cordon_dataset_bytes(const cordon_dataset *dataset)
{
    return dataset->size;
}

void cordon_dataset_free(cordon_dataset *dataset)
{
    if (dataset && atomic_fetch_sub_explicit(&dataset->references, 1, memory_order_acq_rel) == 1)
        free(dataset);
}
