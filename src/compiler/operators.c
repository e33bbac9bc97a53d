/* Unary, binary and logical operators, for their values and as conditions.
 *
 * A chain such as `a + b + c` leans left, and may be far longer than the nesting limit. It is compiled from
 * its first operand upwards, along the `next` of each left operand.
 */
#include <math.h>

#include "compiler/emitter.h"

typedef struct Operation {
    uint8_t plain, with_int; /* 0 where there is no such instruction */
    uint8_t jump, jump_with_int;
    uint8_t mirror; /* the operator that gives the same for swapped operands, or 0 */
} Operation;

static_assert(OPCODE_COUNT <= 256, "opcodes are kept in bytes here");

static const Operation operations[TOKEN_KIND_COUNT] = {
    [TOKEN_PLUS] = { OP_ADD, OP_ADD_INT, 0, 0, 0 },
    [TOKEN_MINUS] = { OP_SUBTRACT, OP_SUBTRACT_INT, 0, 0, 0 },
    [TOKEN_STAR] = { OP_MULTIPLY, OP_MULTIPLY_INT, 0, 0, TOKEN_STAR },
    [TOKEN_SLASH] = { OP_DIVIDE, OP_DIVIDE_INT, 0, 0, 0 },
    [TOKEN_PERCENT] = { OP_REMAINDER, OP_REMAINDER_INT, 0, 0, 0 },
    [TOKEN_POWER] = { OP_POWER, 0, 0, 0, 0 },
    [TOKEN_BIT_AND] = { OP_BIT_AND, OP_BIT_AND_INT, 0, 0, TOKEN_BIT_AND },
    [TOKEN_BIT_OR] = { OP_BIT_OR, OP_BIT_OR_INT, 0, 0, TOKEN_BIT_OR },
    [TOKEN_BIT_XOR] = { OP_BIT_XOR, 0, 0, 0, 0 },
    [TOKEN_SHIFT_LEFT] = { OP_SHIFT_LEFT, OP_SHIFT_LEFT_INT, 0, 0, 0 },
    [TOKEN_SHIFT_RIGHT] = { OP_SHIFT_RIGHT, OP_SHIFT_RIGHT_INT, 0, 0, 0 },
    [TOKEN_SHIFT_RIGHT_UNSIGNED] = { OP_SHIFT_RIGHT_UNSIGNED, OP_SHIFT_RIGHT_UNSIGNED_INT, 0, 0, 0 },
    [TOKEN_LESS] = { OP_LESS, 0, OP_JUMP_IF_LESS, OP_JUMP_IF_LESS_INT, TOKEN_GREATER },
    [TOKEN_LESS_EQUAL] = { OP_LESS_EQUAL, 0, OP_JUMP_IF_LESS_EQUAL, OP_JUMP_IF_LESS_EQUAL_INT,
                           TOKEN_GREATER_EQUAL },
    [TOKEN_GREATER] = { OP_GREATER, 0, OP_JUMP_IF_GREATER, OP_JUMP_IF_GREATER_INT, TOKEN_LESS },
    [TOKEN_GREATER_EQUAL] = { OP_GREATER_EQUAL, 0, OP_JUMP_IF_GREATER_EQUAL, OP_JUMP_IF_GREATER_EQUAL_INT,
                              TOKEN_LESS_EQUAL },
    [TOKEN_EQUAL] = { OP_EQUAL, 0, OP_JUMP_IF_EQUAL, 0, TOKEN_EQUAL },
    [TOKEN_NOT_EQUAL] = { OP_NOT_EQUAL, 0, OP_JUMP_IF_EQUAL, 0, TOKEN_NOT_EQUAL },
    [TOKEN_STRICT_EQUAL] = { OP_STRICT_EQUAL, 0, OP_JUMP_IF_STRICT_EQUAL, 0, TOKEN_STRICT_EQUAL },
    [TOKEN_STRICT_NOT_EQUAL] = { OP_STRICT_NOT_EQUAL, 0, OP_JUMP_IF_STRICT_EQUAL, 0, TOKEN_STRICT_NOT_EQUAL },
    [WORD_IN] = { OP_IN, 0, 0, 0, 0 },
    [WORD_INSTANCEOF] = { OP_INSTANCE_OF, 0, 0, 0, 0 },
};

bool is_int_literal(const Node *node, int32_t *value)
{
    return node->kind == NODE_NUMBER && is_int32(node->number, value);
}

bool is_int32(double number, int32_t *value)
{
    if (!(number >= INT32_MIN && number <= INT32_MAX))
        return false;
    *value = (int32_t)number;
    return *value == number && (*value != 0 || !signbit(number));
}

static bool is_literal(const Node *node)
{
    return node->kind <= NODE_STRING;
}

/* Moves a literal to the right, where an instruction can hold it. */
static void put_literal_last(Node *node)
{
    TokenKind mirror = operations[node->operation].mirror;
    if (!mirror || !is_literal(node->left) || is_literal(node->right))
        return;
    Node *literal = node->left;
    node->left = node->right;
    node->left->next = node;
    node->right = literal;
    node->operation = (uint8_t)mirror;
}

static Register compile_typeof_operand(Compiler *c, Node *operand, Register spare)
{
    if (operand->kind != NODE_IDENTIFIER || register_of(c, operand) != NO_REGISTER)
        return compile_using(c, operand, spare);
    Register value = scratch(c, spare);
    compile_name(c, operand, value, true);
    return value;
}

void compile_unary(Compiler *c, Node *node, Register dest)
{
    TokenKind operation = node->operation;
    if (operation == WORD_DELETE) {
        compile_delete(c, node->operand, dest);
    } else if (operation == WORD_VOID) {
        compile_effect(c, node->operand);
        EMIT(c, OP_LOAD_UNDEFINED, dest);
    } else if (operation == WORD_TYPEOF) {
        EMIT(c, OP_TYPEOF, dest, compile_typeof_operand(c, node->operand, spare_of(c, dest)));
    } else {
        Register value = compile_using(c, node->operand, spare_of(c, dest));
        if (operation != TOKEN_NOT)
            locate(c, node->position, NULL);
        EMIT(c,
             operation == TOKEN_NOT     ? OP_NOT
             : operation == TOKEN_MINUS ? OP_NEGATE
             : operation == TOKEN_TILDE ? OP_BIT_NOT
                                        : OP_TO_NUMBER,
             dest, value);
    }
}

static bool find_type_name(const Name *name, TypeName *type)
{
    static const char *const texts[] = {
        [TYPE_UNDEFINED] = "undefined", [TYPE_OBJECT] = "object",     [TYPE_BOOLEAN] = "boolean",
        [TYPE_NUMBER] = "number",       [TYPE_STRING] = "string",     [TYPE_SYMBOL] = "symbol",
        [TYPE_BIGINT] = "bigint",       [TYPE_FUNCTION] = "function",
    };
    for (size_t i = 0; i < COUNT_OF(texts) && !name->wide; i++) {
        if (name->length == strlen(texts[i]) && memcmp(name->data, texts[i], name->length) == 0) {
            *type = (TypeName)i;
            return true;
        }
    }
    return false;
}

static bool is_equality(const Node *node)
{
    return node->operation >= TOKEN_EQUAL && node->operation <= TOKEN_STRICT_NOT_EQUAL;
}

static bool is_negated(const Node *node)
{
    return node->operation == TOKEN_NOT_EQUAL || node->operation == TOKEN_STRICT_NOT_EQUAL;
}

/* `typeof value === "type"` and the like. */
static bool is_type_test(const Node *node, TypeName *type)
{
    return is_equality(node) && node->left->kind == NODE_UNARY && node->left->operation == WORD_TYPEOF &&
           node->right->kind == NODE_STRING && find_type_name(node->right->name, type);
}

static bool is_nullish_test(const Node *node)
{
    return (node->operation == TOKEN_EQUAL || node->operation == TOKEN_NOT_EQUAL) &&
           (node->right->kind == NODE_NULL || node->right->kind == NODE_UNDEFINED);
}

void emit_operation(Compiler *c, const Node *node, Register dest, Register left, Node *right)
{
    const Operation *operation = &operations[node->operation];
    Register top = c->frame.top;
    int32_t integer;
    if (operation->with_int && is_int_literal(right, &integer)) {
        locate(c, node->position, NULL);
        EMIT(c, operation->with_int, dest, left, (uint32_t)integer);
    } else if (operation->jump == OP_JUMP_IF_STRICT_EQUAL && is_int_literal(right, &integer)) {
        EMIT(c, OP_STRICT_EQUAL_INT, dest, left, (uint32_t)integer, !is_negated(node));
    } else if (is_nullish_test(node)) {
        EMIT(c, OP_IS_NULLISH, dest, left, !is_negated(node));
    } else {
        Register value = compile_using(c, right, dest == left ? NO_REGISTER : spare_of(c, dest));
        locate(c, node->position, NULL);
        EMIT(c, operation->plain, dest, left, value);
    }
    c->frame.top = top;
}

void compile_binary(Compiler *c, Node *node, Register dest)
{
    Node *link = node;
    for (put_literal_last(link); link->left->kind == NODE_BINARY; put_literal_last(link))
        link = link->left;
    TypeName type;
    if (is_type_test(node, &type)) {
        Register value = compile_typeof_operand(c, node->left->operand, spare_of(c, dest));
        EMIT(c, OP_IS_TYPEOF, dest, value, type, !is_negated(node));
        return;
    }
    Register running = link == node ? spare_of(c, dest) : scratch(c, dest);
    Register left = compile_lasting(c, link->left, running, link->right->flags);
    for (; link != node; link = link->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        emit_operation(c, link, running, left, link->right);
        left = running;
    }
    emit_operation(c, node, dest, left, node->right);
}

void emit_short_circuit(Compiler *c, TokenKind operation, Register value, Label *label)
{
    Opcode opcode = operation == TOKEN_OR    ? OP_JUMP_IF_TRUE
                    : operation == TOKEN_AND ? OP_JUMP_IF_FALSE
                                             : OP_JUMP_IF_NOT_NULLISH;
    BRANCH(c, label, opcode, value);
}

/* The first operand of a run of one logical operator. */
static Node *first_operand(Node *node)
{
    TokenKind operation = node->operation;
    while (node->kind == NODE_LOGICAL && node->operation == operation)
        node = node->left;
    return node;
}

/* An optional chain that is cut short jumps straight to `label`. */
static Register compile_or_skip(Compiler *c, const Node *chain, Register spare, Label *label)
{
    Label *outer = c->frame.chain_end;
    c->frame.chain_end = label;
    Register value = compile_using(c, chain->operand, spare);
    c->frame.chain_end = outer;
    return value;
}

void compile_logical(Compiler *c, Node *node, Register dest)
{
    Label end = {};
    Node *link = first_operand(node);
    /* `x = x || y` needs no copy of x. */
    bool is_in_place = link->next == node && register_of(c, link) == dest;
    Register result = is_in_place ? dest : scratch(c, dest);
    for (Node *operand = link; link != node; link = link->next, operand = link->right) {
        Label next = {};
        if (operand->kind == NODE_OPTIONAL_CHAIN && node->operation != TOKEN_AND)
            compile_or_skip(c, operand, result, &next);
        else
            compile_into(c, operand, result);
        emit_short_circuit(c, node->operation, result, &end);
        bind_label(c, &next);
    }
    compile_into(c, node->right, result);
    bind_label(c, &end);
    emit_move(c, dest, result);
}

static bool is_test(const Node *node)
{
    return node->kind == NODE_UNARY ? node->operation == TOKEN_NOT
                                    : node->kind == NODE_BINARY && operations[node->operation].jump;
}

bool starts_with_tests(Compiler *c, const Node *node)
{
    if (node->kind != NODE_LOGICAL || node->operation == TOKEN_COALESCE)
        return false;
    for (node = node->left; node->kind == NODE_LOGICAL && is_test(node->right); node = node->left)
        meter_spend(c->meter, FUEL_PER_STEP);
    return is_test(node);
}

static void branch_on_logical(Compiler *c, Node *node, bool sense, Label *label)
{
    Label skip = {};
    bool settles = node->operation == TOKEN_OR;
    Node *link = first_operand(node);
    for (Node *operand = link; link != node; operand = link->right) {
        compile_branch(c, operand, settles, settles == sense ? label : &skip);
        link = link->next;
    }
    compile_branch(c, node->right, sense, label);
    bind_label(c, &skip);
}

void branch_if_same(Compiler *c, Register left, Node *right, bool sense, Label *label)
{
    Register top = c->frame.top;
    int32_t integer;
    if (right->kind == NODE_UNDEFINED)
        BRANCH(c, label, sense ? OP_JUMP_IF_UNDEFINED : OP_JUMP_IF_NOT_UNDEFINED, left);
    else if (right->kind == NODE_NULL)
        BRANCH(c, label, OP_JUMP_IF_NULL, left, sense);
    else if (right->kind == NODE_STRING)
        BRANCH(c, label, OP_JUMP_IF_STRICT_EQUAL_STRING, left, string_constant(c, right->name), sense);
    else if (is_int_literal(right, &integer))
        BRANCH(c, label, OP_JUMP_IF_STRICT_EQUAL_INT, left, (uint32_t)integer, sense);
    else
        BRANCH(c, label, OP_JUMP_IF_STRICT_EQUAL, left, compile_value(c, right), sense);
    c->frame.top = top;
}

static void branch_on_comparison(Compiler *c, Node *node, bool sense, Label *label)
{
    put_literal_last(node);
    const Operation *operation = &operations[node->operation];
    Node *right = node->right;
    bool is_strict = operation->jump == OP_JUMP_IF_STRICT_EQUAL;
    sense ^= is_negated(node);

    TypeName type;
    if (is_type_test(node, &type)) {
        Register value = compile_typeof_operand(c, node->left->operand, NO_REGISTER);
        BRANCH(c, label, OP_JUMP_IF_TYPEOF, value, type, sense);
        return;
    }
    int32_t integer;
    Register left = compile_lasting(c, node->left, NO_REGISTER, right->flags);
    if (is_strict) {
        branch_if_same(c, left, right, sense, label);
    } else if (is_nullish_test(node)) {
        BRANCH(c, label, sense ? OP_JUMP_IF_NULLISH : OP_JUMP_IF_NOT_NULLISH, left);
    } else if (operation->jump_with_int && is_int_literal(right, &integer)) {
        locate(c, node->position, NULL);
        BRANCH(c, label, operation->jump_with_int, left, (uint32_t)integer, sense);
    } else {
        Register value = compile_value(c, right);
        locate(c, node->position, NULL);
        BRANCH(c, label, operation->jump, left, value, sense);
    }
}

static bool is_truthy_literal(const Node *node)
{
    return node->kind == NODE_TRUE || (node->kind == NODE_NUMBER && node->number != 0) ||
           (node->kind == NODE_STRING && node->name->length > 0);
}

void compile_branch(Compiler *c, Node *node, bool sense, Label *label)
{
    if (!descend_into(c, node))
        return;
    Register top = c->frame.top;
    if (is_literal(node)) {
        if (is_truthy_literal(node) == sense)
            emit_jump(c, label);
    } else if (node->kind == NODE_UNARY && node->operation == TOKEN_NOT) {
        compile_branch(c, node->operand, !sense, label);
    } else if (node->kind == NODE_LOGICAL && node->operation != TOKEN_COALESCE) {
        branch_on_logical(c, node, sense, label);
    } else if (node->kind == NODE_BINARY && operations[node->operation].jump) {
        branch_on_comparison(c, node, sense, label);
    } else if (node->kind == NODE_OPTIONAL_CHAIN) {
        Label skip = {};
        Register value = compile_or_skip(c, node, NO_REGISTER, sense ? &skip : label);
        BRANCH(c, label, sense ? OP_JUMP_IF_TRUE : OP_JUMP_IF_FALSE, value);
        bind_label(c, &skip);
    } else {
        BRANCH(c, label, sense ? OP_JUMP_IF_TRUE : OP_JUMP_IF_FALSE, compile_glimpse(c, node, NO_REGISTER));
    }
    c->frame.top = top;
    meter_leave(c->meter);
}
