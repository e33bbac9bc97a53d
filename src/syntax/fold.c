/* Builds operator nodes, and works out at once those whose operands are numbers. */
#include <math.h>

#include "syntax/parsing.h"

/* Folding leaves the conversion of other numbers to the runtime. */
static bool fits_32_bits(double number)
{
    return number >= INT32_MIN && number <= UINT32_MAX;
}

static bool fold_bitwise(TokenKind operation, double left, double right, double *result)
{
    if (!fits_32_bits(left) || !fits_32_bits(right))
        return false;
    uint32_t a = (uint32_t)(int64_t)left;
    uint32_t b = (uint32_t)(int64_t)right;
    switch (operation) {
    case TOKEN_BIT_OR:
        *result = (int32_t)(a | b);
        return true;
    case TOKEN_BIT_XOR:
        *result = (int32_t)(a ^ b);
        return true;
    case TOKEN_BIT_AND:
        *result = (int32_t)(a & b);
        return true;
    case TOKEN_SHIFT_LEFT:
        *result = (int32_t)(a << (b & 31));
        return true;
    case TOKEN_SHIFT_RIGHT:
        *result = (int32_t)a >> (b & 31);
        return true;
    case TOKEN_SHIFT_RIGHT_UNSIGNED:
        *result = a >> (b & 31);
        return true;
    default:
        return false;
    }
}

static bool fold_numbers(TokenKind operation, double left, double right, double *result)
{
    switch (operation) {
    case TOKEN_PLUS:
        *result = left + right;
        break;
    case TOKEN_MINUS:
        *result = left - right;
        break;
    case TOKEN_STAR:
        *result = left * right;
        break;
    case TOKEN_SLASH:
        if (right == 0)
            return false;
        *result = left / right;
        break;
    default:
        return fold_bitwise(operation, left, right, result);
    }
    /* No NaN becomes a constant, since its bits differ between machines. */
    return !isnan(*result);
}

Node *make_binary(Parser *p, TokenKind operation, Node *left, Node *right, uint32_t position)
{
    double result;
    if (left->kind == NODE_NUMBER && right->kind == NODE_NUMBER &&
        fold_numbers(operation, left->number, right->number, &result)) {
        left->number = result;
        return left;
    }
    bool is_logical = operation >= TOKEN_COALESCE && operation <= TOKEN_AND;
    Node *node = new_pair(p, is_logical ? NODE_LOGICAL : NODE_BINARY, left, right, position);
    node->operation = (uint8_t)operation;
    left->next = node;
    return node;
}

Node *make_unary(Parser *p, TokenKind operation, Node *operand, uint32_t position)
{
    if (operand->kind == NODE_NUMBER) {
        if (operation == TOKEN_NOT)
            return new_node(p, operand->number == 0 ? NODE_TRUE : NODE_FALSE, position);
        if (operation == WORD_VOID)
            return new_node(p, NODE_UNDEFINED, position);
        if (operation == TOKEN_MINUS) {
            operand->number = -operand->number;
            operand->position = position;
            return operand;
        }
    }
    Node *node = new_wrapper(p, NODE_UNARY, operand, position);
    node->operation = (uint8_t)operation;
    return node;
}
