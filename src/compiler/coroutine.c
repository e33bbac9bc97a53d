/* `await`, `yield` and `yield*`. */
#include "compiler/emitter.h"

void emit_await(Compiler *c, Register dest, Register value)
{
    EMIT(c, OP_AWAIT, dest, value, c->frame.top);
}

void compile_yield(Compiler *c, const Node *node, Register dest)
{
    bool is_async = c->frame.function->is_async;
    Label returned = {};
    Label resumed = {};
    Register received = scratch(c, dest);
    Register value = received;
    if (node->operand)
        value = compile_using(c, node->operand, received);
    else
        EMIT(c, OP_LOAD_UNDEFINED, value);
    locate(c, node->position, NULL);
    if (is_async) {
        emit_await(c, received, value);
        value = received;
    }
    BRANCH(c, &returned, OP_YIELD, received, value, c->frame.top);
    emit_jump(c, &resumed);
    bind_label(c, &returned);
    if (is_async)
        emit_await(c, received, received);
    emit_return(c, received);
    bind_label(c, &resumed);
    emit_move(c, dest, received);
}

static void check_result(Compiler *c, Register result, bool is_async)
{
    if (is_async)
        emit_await(c, result, result);
    EMIT(c, OP_REQUIRE_ITERATOR_RESULT, result);
}

void branch_if_done(Compiler *c, Register result, bool is_async, bool sense, Label *label)
{
    check_result(c, result, is_async);
    Register done = new_register(c);
    emit_get_field(c, done, result, ascii_name(c, "done"));
    BRANCH(c, label, sense ? OP_JUMP_IF_TRUE : OP_JUMP_IF_FALSE, done);
    c->frame.top = done;
}

/* Calls a method of the iterator, or jumps if it has none. */
static void call_if_present(Compiler *c, Register result, Register iterator, const char *method,
                            Register argument, Label *absent)
{
    emit_get_field(c, result, iterator, ascii_name(c, method));
    BRANCH(c, absent, OP_JUMP_IF_NULLISH, result);
    emit_call(c, result, result, iterator, argument);
}

void emit_close_iterator(Compiler *c, Register iterator, bool is_async)
{
    Label end = {};
    Register result = new_register(c);
    call_if_present(c, result, iterator, "return", NO_REGISTER, &end);
    check_result(c, result, is_async);
    bind_label(c, &end);
    c->frame.top = result;
}

/* The state of a `yield*`, which passes each way of resuming on to the inner iterator. */
typedef struct Delegation {
    Register iterator, received, result;
    Label check, yield;
    bool is_async;
} Delegation;

static void delegate_throw(Compiler *c, Delegation *delegation)
{
    Label absent = {};
    call_if_present(c, delegation->result, delegation->iterator, "throw", delegation->received, &absent);
    emit_jump(c, &delegation->check);
    bind_label(c, &absent);
    emit_close_iterator(c, delegation->iterator, delegation->is_async);
    emit_throw(c, ERROR_TYPE, ascii_constant(c, "The iterator does not provide a 'throw' method"));
}

static void delegate_return(Compiler *c, Delegation *delegation)
{
    Label absent = {};
    Register result = delegation->result;
    call_if_present(c, result, delegation->iterator, "return", delegation->received, &absent);
    branch_if_done(c, result, delegation->is_async, false, &delegation->yield);
    emit_get_field(c, result, result, ascii_name(c, "value"));
    emit_return(c, result);
    bind_label(c, &absent);
    if (delegation->is_async)
        emit_await(c, delegation->received, delegation->received);
    emit_return(c, delegation->received);
}

void compile_yield_star(Compiler *c, const Node *node, Register dest)
{
    bool is_async = c->frame.function->is_async;
    Register iterator = new_registers(c, 4);
    Register received = iterator + 2;
    Register result = iterator + 3;
    Delegation delegation = {
        .iterator = iterator, .received = received, .result = result, .is_async = is_async
    };
    Label next = {};
    Label returned = {};
    Label done = {};
    Register subject = compile_using(c, node->operand, result);
    locate(c, node->position, node->operand);
    EMIT(c, OP_GET_ITERATOR, iterator, subject, is_async);
    locate(c, node->position, NULL);
    EMIT(c, OP_LOAD_UNDEFINED, received);

    bind_entry(c, &next);
    emit_call(c, result, iterator + 1, iterator, received);
    bind_entry(c, &delegation.check);
    branch_if_done(c, result, is_async, true, &done);
    bind_entry(c, &delegation.yield);
    if (is_async)
        emit_get_field(c, result, result, ascii_name(c, "value"));
    uint32_t start = here(c);
    BRANCH(c, &returned, is_async ? OP_YIELD : OP_YIELD_RESULT, received, result, c->frame.top);
    emit_jump(c, &next);
    bind_label(c, &returned);
    if (is_async)
        emit_await(c, received, received);
    uint32_t end = here(c);
    delegate_return(c, &delegation);
    bind_handler(c, start, end, received);
    delegate_throw(c, &delegation);
    bind_label(c, &done);
    emit_get_field(c, dest, result, ascii_name(c, "value"));
}
