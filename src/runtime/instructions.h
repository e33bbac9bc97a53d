/* The instructions, and the cases of instructions, that are too long or too rare for the interpreter's loop.
 * opcodes.def says what each does. All act for the current frame. */
#pragma once

#include "runtime/interpreter.h"
#include "runtime/iteration.h"

CHECKED Value load_constant(Vm *vm, uint32_t index);
/* A string constant that is a variable's name. */
Key constant_name(Vm *vm, uint32_t index);

CHECKED Value accumulate_values(Vm *vm, Value left, Value right);

CHECKED Value get_element(Vm *vm, Value base, Value name);
CHECKED Value get_element_to_update(Vm *vm, Value base, Value name, Value *converted);
CHECKED bool set_element(Vm *vm, Value base, Value name, Value value);
CHECKED Value delete_element(Vm *vm, Value base, Value name);
CHECKED Value has_element(Vm *vm, Value name, Value base);
CHECKED Value get_super(Vm *vm, Value base, Value name, Value receiver);
CHECKED bool set_super(Vm *vm, Value base, Value name, Value value, Value receiver);

CHECKED bool define_element(Vm *vm, Object *object, Value name, Value value);
CHECKED bool define_method(Vm *vm, Object *object, Value name, Value function, unsigned flags);
CHECKED bool name_function(Vm *vm, Object *function, Value name, unsigned flags);
CHECKED bool copy_properties(Vm *vm, Object *target, Value source, const Value *excluded, uint32_t count);
CHECKED Value clone_object(Vm *vm, Value source, uint32_t extra);
void append_values(Vm *vm, Array *array, const Value *values, uint32_t count);
CHECKED Value clone_array(Vm *vm, Value iterable, uint32_t extra);
CHECKED bool append_spread(Vm *vm, Array *array, Value iterable);
CHECKED Value new_regexp(Vm *vm, uint32_t index);
CHECKED Value make_class(Vm *vm, Object *constructor, Value heritage);

CHECKED Value call_spread(Vm *vm, const Value *base);
CHECKED Value construct_spread(Vm *vm, const Value *base);
Value throw_needs_new(Vm *vm) COLD;
Value coerce_this(Vm *vm, Value receiver);
Value new_arguments(Vm *vm, bool has_callee);
Value new_rest(Vm *vm, uint32_t first);
Value rest_of_arguments(Vm *vm, Value arguments, uint32_t first);
CHECKED Value derived_result(Vm *vm, Value returned, Value receiver);
Value throw_constant_error(Vm *vm, ErrorType type, uint32_t message) COLD;

CHECKED Value iterator_rest(Vm *vm, Iterator *iterator);
CHECKED bool unpack(Vm *vm, Value *registers, Value iterable, uint32_t count);
CHECKED bool get_iterator(Vm *vm, Iterator *iterator, Value iterable, bool async);

/* The handler that covers the frame's `pc`, or NULL. */
const Handler *find_handler(Vm *vm, const Frame *frame);

static inline Unit *current_unit(const Vm *vm)
{
    return frame_closure(vm->frame)->routine->unit;
}
