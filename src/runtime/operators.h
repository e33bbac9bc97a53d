/* The operators in full. The interpreter handles only their commonest cases itself. */
#pragma once

#include "compiler/code.h"
#include "runtime/vm.h"

typedef enum BinaryOperator {
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_POWER,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_SHIFT_RIGHT_UNSIGNED,
} BinaryOperator;

typedef enum Relation {
    RELATION_LESS,
    RELATION_LESS_EQUAL,
    RELATION_GREATER,
    RELATION_GREATER_EQUAL,
} Relation;

CHECKED Value add_values(Vm *vm, Value left, Value right);
CHECKED Value apply_operator(Vm *vm, BinaryOperator operation, Value left, Value right);
/* `delta` is 1 or -1. */
CHECKED Value increment_value(Vm *vm, Value value, int delta);
CHECKED Value negate_value(Vm *vm, Value value);
CHECKED Value bit_not_value(Vm *vm, Value value);
/* Number::exponentiate. */
double number_power(double base, double exponent);

CHECKED Answer compare_values(Vm *vm, Relation relation, Value left, Value right);
CHECKED Answer loosely_equal(Vm *vm, Value left, Value right);
bool strictly_equal(Vm *vm, Value left, Value right);
bool same_value(Vm *vm, Value left, Value right);
bool same_value_zero(Vm *vm, Value left, Value right);

TypeName type_of(Value value);
/* The string that `typeof` gives. */
Value type_name_value(TypeName type);
