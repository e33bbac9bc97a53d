/* A run's objects for a dataset.
 *
 * Each starts as a stub with a lazy shape, and is filled in place, one level deep, when it is first touched;
 * from then on it is an ordinary object. A wide one first gives its members singly, as properties of its lazy
 * shape. Strings are not copied: they point into the dataset, which outlives the run.
 */
#include "builtins/collections/table.h"
#include "runtime/bigint.h"
#include "runtime/runtime.h"
#include "sandbox/dataset.h"

typedef struct Attachment {
    Cell cell;
    bool big_integers;
    const char *image;
    Shape *object_stub_shape, *array_stub_shape;
    const Exotic *array_exotic;
    Table shapes; /* by a layout's offset */
    struct Attachment *next;
} Attachment;

/* The collector doesn't look at this part of an object: the run's list keeps the attachment alive. */
typedef struct Source {
    Attachment *attachment;
    const Container *container;
} Source;

typedef struct ObjectStub {
    Object object;
    Source source;
} ObjectStub;

typedef struct ArrayStub {
    Array array;
    Source source;
} ArrayStub;

static const StoredString *stored_string(const Attachment *attachment, Item item)
{
    return (const StoredString *)(attachment->image + (item & ~(Item)TAG_BITS));
}

static Units stored_units(const StoredString *stored)
{
    return (Units){ stored->units, stored->length, stored->wide };
}

static String *make_string(Vm *vm, const StoredString *stored)
{
    if (stored->length <= sizeof(IndirectString) - sizeof(String))
        return string_from_units(vm, stored_units(stored));
    IndirectString *string = heap_allocate(vm, KIND_STRING, sizeof *string);
    string->string.cell.flags = STRING_INDIRECT | (stored->wide ? STRING_WIDE : 0);
    string->string.length = stored->length;
    string->string.hash = stored->hash;
    string->units = stored->units;
    return &string->string;
}

static Value make_stub(Vm *vm, Attachment *attachment, const Container *container)
{
    Source source = { attachment, container };
    if (container->count == 0)
        return container->layout ? object_value(object_new(vm, 0)) : object_value(array_new(vm, 0));
    if (container->layout) {
        ObjectStub *stub = object_allocate(vm, attachment->object_stub_shape, sizeof *stub, 0);
        stub->source = source;
        return object_value(stub);
    }
    ArrayStub *stub = object_allocate(vm, attachment->array_stub_shape, sizeof *stub, 0);
    stub->array.length = (uint32_t)container->count;
    stub->source = source;
    return object_value(stub);
}

static Value make_value(Vm *vm, Attachment *attachment, Item item)
{
    spend_fuel(vm, FUEL_PER_STEP);
    if (is_object(item))
        return make_stub(vm, attachment, (const Container *)(attachment->image + item));
    if (is_string(item))
        return string_value(make_string(vm, stored_string(attachment, item)));
    if (!is_bigint(item))
        return item;
    const StoredString *digits = stored_string(attachment, item);
    /* These digits were a BigInt's, so parsing them can't fail. */
    return attachment->big_integers ? bigint_parse(vm, stored_units(digits))
                                    : number_value(string_to_number(vm, make_string(vm, digits)));
}

/* The member at `position`, as the script has left it if it has been given singly. */
static Value member_value(Vm *vm, const Object *stub, Source source, uint32_t position, Key key)
{
    int32_t slot = stub->shape->count ? shape_find(stub->shape, key) : NOT_FOUND;
    return slot != NOT_FOUND ? stub->slots[slot]
                             : make_value(vm, source.attachment, source.container->items[position]);
}

/* Giving members singly costs more for each, so past a small share it stops paying. */
static bool gives_singly(const Object *stub, Source source)
{
    return source.container->count > NARROW_LIMIT && stub->shape->count <= source.container->count / 16;
}

/* ---- Objects ---- */

static const Layout *layout_of(Source source)
{
    return (const Layout *)(source.attachment->image + source.container->layout);
}

static Key make_key(Vm *vm, const Attachment *attachment, Item item)
{
    return is_index_key(item) ? item : key_from_units(vm, stored_units(stored_string(attachment, item)));
}

static Shape *make_shape(Vm *vm, Source source)
{
    const Layout *layout = layout_of(source);
    Value name = integer_value((int64_t)source.container->layout);
    const Value *known = table_find(vm, &source.attachment->shapes, name);
    if (known)
        return as_internal(known[1]);
    bool shared = layout->count <= MAX_SHARED_PROPERTIES && !is_index_key(layout->keys[0]);
    Shape *shape = plain_shape(vm);
    if (!shared)
        shape = shape_new_unique(vm, KIND_OBJECT, shape->prototype);
    for (uint32_t position = 0; position < layout->count; position++) {
        spend_fuel(vm, 4 * (size_t)FUEL_PER_STEP);
        Key key = make_key(vm, source.attachment, layout->keys[position]);
        if (shared)
            shape = shape_extend(vm, shape, key, PROPERTY_PLAIN);
        else
            shape_append(vm, shape, key, PROPERTY_PLAIN);
    }
    if (shared)
        table_insert(vm, &source.attachment->shapes, name)[1] = internal_value(shape);
    return shape;
}

static void fill_object(Vm *vm, Object *object)
{
    Source source = ((ObjectStub *)object)->source;
    Shape *shape = make_shape(vm, source);
    const Object before = *object;
    object->slot_capacity = 0;
    object_reshape(vm, object, shape);
    for (uint32_t position = 0; position < shape->count; position++)
        object->slots[position] = member_value(vm, &before, source, position, shape_key(shape, position));
}

static bool is_same_key(Vm *vm, const Attachment *attachment, Item item, Key key, uint32_t hash)
{
    if (is_index_key(item) || is_index_key(key))
        return item == key;
    return stored_string(attachment, item)->hash == hash && make_key(vm, attachment, item) == key;
}

static void make_member(Vm *vm, Object *object, Key key)
{
    Source source = ((ObjectStub *)object)->source;
    if (is_symbol(key))
        return;
    if (!gives_singly(object, source)) {
        fill_object(vm, object);
        return;
    }
    const Layout *layout = layout_of(source);
    const uint32_t *index = layout_index(layout);
    uint32_t hash = layout_hash(vm, key);
    for (uint32_t slot = hash, found; (found = index[slot & layout->index_mask]) != 0; slot++) {
        if (is_same_key(vm, source.attachment, layout->keys[found - 1], key, hash)) {
            Value value = make_value(vm, source.attachment, source.container->items[found - 1]);
            lazy_add(vm, object, key, value, PROPERTY_PLAIN);
            return;
        }
    }
}

static const Laziness object_laziness = { .make_one = make_member, .make_all = fill_object };

/* ---- Arrays ---- */

static void fill_array(Vm *vm, Object *object)
{
    ArrayStub *stub = (ArrayStub *)object;
    Vector *elements = vector_new(vm, stub->array.length);
    for (uint32_t position = 0; position < stub->array.length; position++)
        elements->values[position] = member_value(vm, object, stub->source, position, index_key(position));
    object_reshape(vm, object, array_shape(vm));
    stub->array.elements = elements->values;
    stub->array.capacity = stub->array.length;
}

/* Looking for a name, as of a method, is a sign that the elements are about to be used. */
static void make_for_name(Vm *vm, Object *object, UNUSED Key key)
{
    if (!gives_singly(object, ((ArrayStub *)object)->source))
        fill_array(vm, object);
}

static Answer stub_get_own(Vm *vm, Object *object, Key key, Descriptor *descriptor)
{
    ArrayStub *stub = (ArrayStub *)object;
    if (!is_index_key(key) || !gives_singly(object, stub->source))
        return array_exotic.get_own(vm, object, key, descriptor);
    if (key_index(key) >= stub->array.length)
        return ANSWER_NO;
    *descriptor =
        data_descriptor(member_value(vm, object, stub->source, key_index(key), key), PROPERTY_PLAIN);
    if (shape_find(object->shape, key) == NOT_FOUND)
        lazy_add(vm, object, key, descriptor->value, PROPERTY_PLAIN);
    return ANSWER_YES;
}

static const Laziness array_laziness = { .make_one = make_for_name, .make_all = fill_array };

/* An array's own methods all fill a stub first. Only reading an element has another way. */
static const Exotic *array_stub_exotic(Vm *vm)
{
    Exotic *exotic = meter_allocate(&vm->meter, sizeof *exotic);
    *exotic = array_exotic;
    exotic->get_own = stub_get_own;
    return exotic;
}

Value dataset_attach(Vm *vm, const cordon_dataset *dataset, bool big_integers, Attachment **list)
{
    cordon_text error = dataset->error.message;
    if (error.data)
        return throw_syntax_error(vm, "%.*s", (int)error.length, error.data);
    Attachment *attachment = NEW_RECORD(vm, Attachment);
    attachment->big_integers = big_integers;
    attachment->image = (const char *)dataset->image;
    attachment->shapes = MAP_TABLE;
    attachment->array_exotic = array_stub_exotic(vm);
    attachment->object_stub_shape =
        shape_root(vm, KIND_OBJECT, intrinsic(vm, INTRINSIC_OBJECT_PROTOTYPE), NULL, &object_laziness);
    attachment->array_stub_shape = shape_root(vm, KIND_ARRAY, intrinsic(vm, INTRINSIC_ARRAY_PROTOTYPE),
                                              attachment->array_exotic, &array_laziness);
    attachment->next = *list;
    *list = attachment;
    return make_value(vm, attachment, dataset->root);
}
