/* Declarations and destructuring. */
#include "compiler/emitter.h"

/* One element or property of a pattern, between the evaluation of its target and the store. */
typedef struct Slot {
    Node *target;
    Node *fallback;
    Reference reference;
    Register value;
    bool is_direct; /* `value` is the variable's own register */
} Slot;

void compile_default(Compiler *c, Node *value, Register dest)
{
    Label present = {};
    BRANCH(c, &present, OP_JUMP_IF_NOT_UNDEFINED, dest);
    compile_into(c, value, dest);
    bind_label(c, &present);
}

/* The register of a variable that is being initialized and that nothing reads before, or NO_REGISTER. */
static Register fresh_register_of(const Node *target)
{
    const Variable *variable = target->kind == NODE_IDENTIFIER ? target->variable : NULL;
    if (!variable || variable->is_global || variable->is_checked || is_boxed(variable))
        return NO_REGISTER;
    return variable->location;
}

static Slot open_slot(Compiler *c, Node *element, bool initializes)
{
    Slot slot = { .target = element };
    if (element->kind == NODE_ASSIGN) {
        slot.target = element->target;
        slot.fallback = element->value;
    } else if (element->kind == NODE_SPREAD) {
        slot.target = element->operand;
    }
    slot.value = initializes     ? fresh_register_of(slot.target)
                 : slot.fallback ? NO_REGISTER
                                 : assignable_register_of(c, slot.target);
    slot.is_direct = slot.value != NO_REGISTER;
    if (slot.is_direct)
        return slot;
    if (!initializes && !is_pattern(slot.target))
        slot.reference = prepare_reference(c, slot.target, NO_REGISTER, element->flags);
    slot.value = new_register(c);
    return slot;
}

static void close_slot(Compiler *c, const Slot *slot, bool initializes)
{
    if (slot->fallback)
        compile_default(c, slot->fallback, slot->value);
    if (slot->reference.node)
        store_reference(c, &slot->reference, slot->value);
    else if (!slot->is_direct)
        compile_target(c, slot->target, slot->value, initializes, NULL);
}

/* Whether nothing but the iterator itself can throw, so that the pattern needs no handler. */
static bool is_plain_array_pattern(const Compiler *c, const Node *pattern, bool initializes)
{
    for (const Node *item = pattern->items; item; item = item->next) {
        const Node *target = item->kind == NODE_SPREAD ? item->operand : item;
        bool is_plain =
            initializes ? target->kind == NODE_IDENTIFIER : assignable_register_of(c, target) != NO_REGISTER;
        if (!is_plain && item->kind != NODE_HOLE)
            return false;
    }
    return true;
}

/* `[a, b]` in one instruction, for new variables that nothing can see until all have their values. */
static bool try_unpacking(Compiler *c, const Node *pattern, Register value)
{
    enum {
        MOST_NAMES = 16
    };
    Register first = pattern->items ? fresh_register_of(pattern->items) : NO_REGISTER;
    uint32_t count = 0;
    for (const Node *item = pattern->items; item; item = item->next, count++) {
        if (item->kind != NODE_IDENTIFIER || item->variable->is_global || item->variable->is_checked ||
            count == MOST_NAMES)
            return false;
        if (first != NO_REGISTER && fresh_register_of(item) != first + count)
            first = NO_REGISTER;
    }
    if (first == NO_REGISTER)
        first = new_registers(c, count);
    EMIT(c, OP_UNPACK, first, value, count);
    for (const Node *item = pattern->items; item; item = item->next)
        initialize_variable(c, item->variable, first++);
    return true;
}

static void destructure_array(Compiler *c, const Node *pattern, Register value, bool initializes)
{
    if (initializes && try_unpacking(c, pattern, value))
        return;
    Control control;
    Register iterator = new_registers(c, 2);
    EMIT(c, OP_ITERATE, iterator, value);
    bool is_plain = is_plain_array_pattern(c, pattern, initializes);
    if (!is_plain)
        begin_protection(c, &control);
    Register top = c->frame.top;
    for (Node *item = pattern->items; item; item = item->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        if (item->kind == NODE_HOLE) {
            EMIT(c, OP_ITERATOR_SKIP, iterator);
            continue;
        }
        Slot slot = open_slot(c, item, initializes);
        EMIT(c, item->kind == NODE_SPREAD ? OP_ITERATOR_REST : OP_ITERATOR_STEP, slot.value, iterator);
        close_slot(c, &slot, initializes);
        c->frame.top = top;
    }
    if (!is_plain)
        end_iteration(c, &control, iterator);
    if (!(pattern->flags & HAS_SPREAD))
        EMIT(c, OP_ITERATOR_CLOSE, iterator);
}

/* Whether reading the first property is the first thing that the pattern does, and so checks the value. */
static bool starts_with_read(const Compiler *c, const Node *pattern, bool initializes)
{
    const Node *first = pattern->items;
    if (!first || first->kind == NODE_SPREAD || (first->flags & IS_COMPUTED))
        return false;
    return initializes || assignable_register_of(c, first->value) != NO_REGISTER;
}

static void destructure_object(Compiler *c, const Node *pattern, Register value, bool initializes,
                               const Node *subject)
{
    if (!starts_with_read(c, pattern, initializes))
        EMIT(c, OP_REQUIRE_COERCIBLE, value);
    /* A rest property needs all the keys before it, which thus stay in their registers. */
    bool keeps_keys = pattern->flags & HAS_SPREAD;
    Register keys = c->frame.top;
    for (Node *item = pattern->items; item; item = item->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        Register top = c->frame.top;
        bool is_rest = item->kind == NODE_SPREAD;
        Register key =
            !is_rest && (keeps_keys || (item->flags & IS_COMPUTED)) ? compile_key(c, item) : NO_REGISTER;
        Slot slot = open_slot(c, is_rest ? item : item->value, initializes);
        locate(c, item->position, subject);
        if (is_rest) {
            Register rest = scratch(c, slot.value);
            EMIT(c, OP_NEW_OBJECT, rest, 0);
            EMIT(c, OP_COPY_PROPERTIES, rest, value, keys, top - keys);
            emit_move(c, slot.value, rest);
        } else if (item->flags & IS_COMPUTED) {
            EMIT(c, OP_GET_ELEMENT, slot.value, value, key);
        } else {
            emit_get_field(c, slot.value, value, item->key->name);
        }
        close_slot(c, &slot, initializes);
        c->frame.top = top + keeps_keys;
    }
}

void compile_target(Compiler *c, Node *target, Register value, bool initializes, const Node *subject)
{
    if (!descend_into(c, target))
        return;
    Register top = c->frame.top;
    if (is_pattern(target))
        locate(c, subject ? subject->position : target->position, subject);
    if (target->kind == NODE_ARRAY) {
        destructure_array(c, target, value, initializes);
    } else if (target->kind == NODE_OBJECT) {
        destructure_object(c, target, value, initializes, subject);
    } else if (initializes) {
        initialize_variable(c, target->variable, value);
    } else {
        Reference reference = prepare_reference(c, target, NO_REGISTER, 0);
        store_reference(c, &reference, value);
    }
    c->frame.top = top;
    meter_leave(c->meter);
}

void add_resource(Compiler *c, const Node *declaration, Register value)
{
    if (declaration->operation != VARIABLE_USING && declaration->operation != VARIABLE_AWAIT_USING)
        return;
    locate(c, declaration->position, NULL);
    EMIT(c, OP_ADD_RESOURCE, c->frame.resources, value, declaration->operation == VARIABLE_AWAIT_USING);
}

static void compile_var(Compiler *c, const Node *declarator)
{
    Node assignment = { .kind = NODE_ASSIGN, .operation = TOKEN_ASSIGN, .position = declarator->position };
    assignment.target = declarator->target;
    assignment.value = declarator->value;
    Register own = assignable_register_of(c, declarator->target);
    bool is_fresh = own != NO_REGISTER && !declarator->target->variable->is_checked &&
                    !declarator->target->variable->is_assigned;
    c->frame.fresh = is_fresh ? own : NO_REGISTER;
    compile_assignment(c, &assignment, NO_REGISTER);
}

static void compile_lexical(Compiler *c, const Node *declaration, const Node *declarator)
{
    Node *target = declarator->target;
    Register value = c->frame.fresh = fresh_register_of(target);
    if (!declarator->value) {
        value = scratch(c, value);
        EMIT(c, OP_LOAD_UNDEFINED, value);
    } else if (is_pattern(target)) {
        value = compile_lasting(c, declarator->value, NO_REGISTER, target->flags);
    } else {
        value = compile_using(c, declarator->value, value);
    }
    c->frame.fresh = NO_REGISTER;
    add_resource(c, declaration, value);
    compile_target(c, target, value, true, declarator->value);
    if (target->kind == NODE_IDENTIFIER && declarator->value && declarator->value->kind == NODE_FUNCTION)
        note_main(c, target->variable);
}

void compile_declaration(Compiler *c, const Node *node)
{
    if ((node->flags & IS_DISPENSABLE) && !node->items->target->variable->is_used)
        return;
    Register top = c->frame.top;
    for (const Node *declarator = node->items; declarator; declarator = declarator->next) {
        if (node->operation != VARIABLE_VAR)
            compile_lexical(c, node, declarator);
        else if (declarator->value)
            compile_var(c, declarator);
        c->frame.fresh = NO_REGISTER;
        c->frame.top = top;
    }
}
