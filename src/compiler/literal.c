/* Literals: numbers, patterns, templates, arrays and objects. */
#include "compiler/emitter.h"
#include "regex/regex.h"

/* A long literal is built this many registers at a time. */
enum {
    BATCH = 64
};

void compile_number(Compiler *c, double number, Register dest)
{
    int32_t integer;
    if (is_int32(number, &integer)) {
        EMIT(c, OP_LOAD_INT, dest, (uint32_t)integer);
        return;
    }
    Offset data = add_data(c, &number, sizeof number, sizeof number);
    EMIT(c, OP_LOAD_CONSTANT, dest, add_constant(c, CONSTANT_NUMBER, data, 0));
}

void compile_bigint(Compiler *c, const Name *digits, Register dest)
{
    Offset data = add_data(c, digits->data, digits->length, 1);
    EMIT(c, OP_LOAD_CONSTANT, dest, add_constant(c, CONSTANT_BIGINT, data, digits->length));
}

void compile_regex(Compiler *c, const Node *node, Register dest)
{
    static const char letters[] = REGEX_FLAG_LETTERS;
    char flags[sizeof letters];
    uint32_t count = 0;
    for (unsigned i = 0; letters[i]; i++) {
        if (node->operation & 1U << i)
            flags[count++] = letters[i];
    }
    uint32_t strings[2];
    strings[0] = string_constant(c, node->name);
    strings[1] = string_constant(c, names_copy(&c->tree->names, (Units){ flags, count, false }));
    locate(c, node->position, NULL);
    EMIT(c, OP_NEW_REGEXP, dest, list_constant(c, CONSTANT_REGEXP, strings, 2));
}

void compile_template(Compiler *c, const Node *node, Register dest)
{
    Register first = top_scratch(c, dest);
    c->frame.top = first;
    for (Node *item = node->items; item; item = item->next) {
        if (item->kind == NODE_STRING && item->name->length == 0)
            continue;
        if (c->frame.top - first == BATCH) {
            EMIT(c, OP_CONCAT, first, first, BATCH);
            c->frame.top = first + 1;
        }
        /* An object becomes a string before the next substitution is evaluated. */
        Register part = new_register(c);
        Register value = compile_using(c, item, part);
        if (!is_primitive_expression(item) && (item->next->next || value != part)) {
            locate(c, item->position, NULL);
            EMIT(c, OP_TO_TEMPLATE_PART, part, value);
        } else {
            emit_move(c, part, value);
        }
    }
    if (c->frame.top == first)
        compile_into(c, node->items, new_register(c));
    locate(c, node->position, NULL);
    EMIT(c, OP_CONCAT, dest, first, c->frame.top - first);
}

void compile_template_object(Compiler *c, const Node *node, Register dest)
{
    uint32_t storage[16];
    Buffer strings = BUFFER_ON(c->meter, storage);
    for (const Node *part = node->items; part; part = part->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        uint32_t pair[2];
        pair[0] = part->name ? string_constant(c, part->name) : NO_CONSTANT;
        pair[1] = string_constant(c, part->raw);
        buffer_append(&strings, pair, sizeof pair);
    }
    uint32_t count = (uint32_t)(strings.length / sizeof(uint32_t));
    EMIT(c, OP_LOAD_CONSTANT, dest,
         list_constant(c, CONSTANT_TEMPLATE, (const uint32_t *)strings.data, count));
}

/* Evaluates items into new registers, up to a spread or a full batch, and returns the next item. */
static Node *compile_batch(Compiler *c, Node *item)
{
    for (uint32_t count = 0; item && item->kind != NODE_SPREAD && count < BATCH; item = item->next, count++)
        compile_into(c, item, new_register(c));
    return item;
}

/* The items that can be seen to follow, up to a batch. */
static uint32_t count_plain_items(const Node *item)
{
    uint32_t count = 0;
    for (; item && item->kind != NODE_SPREAD && count < BATCH; item = item->next)
        count++;
    return count;
}

/* Makes the array of the first spread or batch, and returns the next item. If there is none, the array is in
 * `dest`. */
static Node *start_array(Compiler *c, Node *items, Register array, Register dest)
{
    if (items && items->kind == NODE_SPREAD) {
        Register value = compile_using(c, items->operand, new_register(c));
        locate(c, items->operand->position, items->operand);
        EMIT(c, OP_CLONE_ARRAY, items->next ? array : dest, value, count_plain_items(items->next));
        return items->next;
    }
    Node *item = compile_batch(c, items);
    EMIT(c, OP_NEW_ARRAY, item ? array : dest, array, c->frame.top - array);
    return item;
}

void compile_array(Compiler *c, Node *items, Register dest)
{
    Register array = top_scratch(c, dest);
    c->frame.top = array;
    Node *item = start_array(c, items, array, dest);
    if (!item)
        return;
    while (item) {
        c->frame.top = array + 1;
        if (item->kind == NODE_SPREAD) {
            Register value = compile_value(c, item->operand);
            locate(c, item->operand->position, item->operand);
            EMIT(c, OP_APPEND_SPREAD, array, value);
            item = item->next;
        } else {
            item = compile_batch(c, item);
            EMIT(c, OP_APPEND, array, array + 1, c->frame.top - array - 1);
        }
    }
    emit_move(c, dest, array);
}

Register compile_key(Compiler *c, const Node *property)
{
    Register key = new_register(c);
    Register value = compile_using(c, property->key, key);
    if (is_primitive_expression(property->key)) {
        emit_move(c, key, value);
    } else {
        locate(c, property->position, NULL);
        EMIT(c, OP_TO_PROPERTY_KEY, key, value);
    }
    return key;
}

static unsigned accessor_flags(const Node *property)
{
    return property->operation == PROPERTY_GETTER   ? METHOD_GETTER
           : property->operation == PROPERTY_SETTER ? METHOD_SETTER
                                                    : 0;
}

Register compile_property_value(Compiler *c, const Node *property, Register key)
{
    if (!(property->flags & NAMES_ITS_VALUE))
        return compile_value(c, property->value);
    Register value = new_register(c);
    if (property->value->kind == NODE_CLASS) {
        compile_class(c, property->value, value, key);
    } else {
        compile_into(c, property->value, value);
        EMIT(c, OP_NAME_FUNCTION, value, key, accessor_flags(property));
    }
    return value;
}

void compile_method(Compiler *c, const Node *property, Register object, unsigned flags)
{
    Register key = compile_key(c, property);
    Register function = compile_property_value(c, property, key);
    locate(c, property->position, NULL);
    EMIT(c, OP_DEFINE_METHOD, object, key, function, flags | accessor_flags(property));
}

static void compile_property(Compiler *c, const Node *property, Register object)
{
    if (property->kind == NODE_SPREAD) {
        Register source = compile_value(c, property->operand);
        locate(c, property->position, NULL);
        EMIT(c, OP_COPY_PROPERTIES, object, source, source, 0);
    } else if (accessor_flags(property)) {
        compile_method(c, property, object, METHOD_ENUMERABLE);
    } else if (property->operation == PROPERTY_PROTOTYPE) {
        EMIT(c, OP_SET_PROTOTYPE, object, compile_value(c, property->value));
    } else if (property->flags & IS_COMPUTED) {
        Register key = compile_key(c, property);
        EMIT(c, OP_DEFINE_ELEMENT, object, key, compile_property_value(c, property, key));
    } else {
        emit_define_field(c, object, property->key->name, compile_value(c, property->value));
    }
}

static bool fits_shape(const Node *property, const uint32_t *keys, uint32_t count)
{
    if (property->kind == NODE_SPREAD || (property->flags & IS_COMPUTED) ||
        may_be_index(property->key->name) ||
        (property->operation != PROPERTY_VALUE && property->operation != PROPERTY_METHOD))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (keys[i] + 1 == property->key->name->index)
            return false;
    }
    return true;
}

static uint32_t count_up_to_batch(const Node *item)
{
    uint32_t count = 0;
    for (; item && count < BATCH; item = item->next)
        count++;
    return count;
}

/* Makes the object out of as many of its first properties as one instruction can take. Returns the next. */
static NOINLINE Node *start_object(Compiler *c, Node *items, Register object, Register dest)
{
    uint32_t keys[BATCH];
    uint32_t count = 0;
    Node *rest = items;
    for (; rest && count < BATCH && fits_shape(rest, keys, count); rest = rest->next)
        keys[count++] = string_constant(c, rest->key->name);
    if (count > 0) {
        uint32_t shape = list_constant(c, CONSTANT_SHAPE, keys, count);
        c->frame.top = object;
        for (const Node *item = items; item != rest; item = item->next)
            compile_into(c, item->value, new_register(c));
        EMIT(c, OP_NEW_SHAPED_OBJECT, rest ? object : dest, object, shape, count_up_to_batch(rest));
    } else if (items && items->kind == NODE_SPREAD) {
        rest = items->next;
        Register source = compile_using(c, items->operand, object);
        locate(c, items->position, NULL);
        EMIT(c, OP_CLONE_OBJECT, rest ? object : dest, source, count_up_to_batch(rest));
    } else {
        EMIT(c, OP_NEW_OBJECT, rest ? object : dest, count_up_to_batch(rest));
    }
    return rest;
}

void compile_object(Compiler *c, const Node *node, Register dest)
{
    Register first_temporary = c->frame.first_temporary;
    open_scope(c, node->scope);
    Register object = top_scratch(c, dest);
    const Node *item = start_object(c, node->items, object, dest);
    if (item) {
        for (; item; item = item->next) {
            c->frame.top = object + 1;
            compile_property(c, item, object);
        }
        emit_move(c, dest, object);
    }
    if (node->scope)
        initialize_variable(c, node->scope->variables, dest);
    c->frame.first_temporary = first_temporary;
}
