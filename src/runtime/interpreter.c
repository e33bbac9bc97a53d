/* The interpreter's loop.
 *
 * Calls between closures stay in it. Its state is `pc`, `r`, `caches` and `frame`, which must stay in machine
 * registers, so a handler keeps these rules:
 *   - only the common case is written here, and the rest is one call out of line;
 *   - it never takes the address of that state;
 *   - it saves `pc` before anything that can throw, allocate, poll or call, as errors and stops read it
 * there;
 *   - it writes its destination last.
 * Fuel is spent at backward jumps and at calls, in proportion to the code that they lead to.
 */
#include "runtime/arguments.h"
#include "runtime/dispatch.h"
#include "runtime/fast_paths.h"
#include "runtime/globals.h"
#include "runtime/instructions.h"
#include "runtime/module.h"

/* `{}` and `[]` are made in order to be filled. */
enum {
    EMPTY_LITERAL_SLOTS = 4
};

static ALWAYS_INLINE Value *boxed(Value box)
{
    return &((Box *)as_internal(box))->value;
}

static ALWAYS_INLINE Value *captures_of(const Value *registers)
{
    return ((Closure *)as_object(registers[REGISTER_CALLEE]))->captures;
}

static ALWAYS_INLINE Iterator *iterator_at(Value *registers)
{
    return (Iterator *)registers;
}

static ALWAYS_INLINE Value quick_field(const Vm *vm, const Cache *cache, Value base)
{
    if (likely(is_object(base))) {
        const Object *object = as_object(base);
        return object->shape == cache->own ? object->slots[cache->own_slot]
                                           : cache_read_other(vm, cache, object->shape, object);
    }
    const Shape *shape = vm->instance_shapes[INTRINSIC_STRING_PROTOTYPE];
    bool known = is_string(base) && shape == cache->other && cache->epoch == vm->prototype_epoch;
    return known ? cache->holder->slots[cache->other_slot] : EMPTY;
}

static ALWAYS_INLINE Value quick_step(Iterator *iterator)
{
    if (unlikely(!is_int(iterator->next)))
        return EMPTY;
    uint32_t index = key_index(iterator->next);
    Value value = EMPTY;
    if (likely(is_object(iterator->object)))
        value = index < as_array(iterator->object)->capacity ? as_array(iterator->object)->elements[index]
                                                             : EMPTY;
    else if (is_string(iterator->object))
        value = quick_character(as_string(iterator->object), index);
    if (likely(value != EMPTY))
        iterator->next++;
    return value;
}

/* It may have written some of the registers when it gives up. */
static ALWAYS_INLINE bool quick_unpack(Vm *vm, Value *registers, Value iterable, uint32_t count)
{
    if (unlikely(!iterates_by_index(vm, iterable) || count > as_array(iterable)->capacity))
        return false;
    const Value *elements = as_array(iterable)->elements;
    for (uint32_t index = 0; index < count; index++) {
        if (unlikely(elements[index] == EMPTY))
            return false;
        registers[index] = elements[index];
    }
    return true;
}

static ALWAYS_INLINE Value shaped_object(Vm *vm, Shape *shape, const Value *values, uint32_t extra)
{
    Object *object = object_allocate(vm, shape, sizeof(Object), shape->count + MIN(extra, 64U));
    for (uint32_t slot = 0, count = shape->count; slot < count; slot++)
        ((Value *)(object + 1))[slot] = values[slot];
    return object_value(object);
}

/* What a frame that ends with `value` gives its caller. */
static ALWAYS_INLINE Value final_value(const Frame *frame, Value value)
{
    if (frame->flags & FRAME_RESUMED)
        coroutine_finish(frame->coroutine);
    return (frame->flags & FRAME_CONSTRUCT) && !is_object(value) ? frame->registers[REGISTER_THIS] : value;
}

Value interpret(Vm *vm, bool throwing)
{
#ifndef PORTABLE_DISPATCH
    static const void *const handlers[OPCODE_COUNT] = {
#define OP(name, a, b, c, d) &&handle_##name,
#include "compiler/opcodes.def"
#undef OP
    };
#endif
    Frame *frame = vm->frame;
    const Word *pc = frame->pc;
    Value *r = frame->registers;
    Cache *caches = frame->caches;
    if (likely(!throwing))
        DISPATCH();

unwind:
    for (;; vm->frame = --frame) {
        const Handler *handler = find_handler(vm, frame);
        const Routine *routine = frame_closure(frame)->routine;
        if (handler) {
            frame->pc = routine->entry + handler->target;
            LOAD_FRAME();
            r[handler->exception_register] = take_exception(vm);
            DISPATCH();
        }
        if ((routine->flags & (CODE_ASYNC | CODE_GENERATOR)) == CODE_ASYNC) {
            Value promise = final_value(frame, finish_async(vm, frame, THROWN));
            LEAVE(promise);
        }
        if (frame->flags & FRAME_RESUMED)
            coroutine_finish(frame->coroutine);
        if (frame->flags & FRAME_ENTRY) {
            vm->frame = frame - 1;
            return THROWN;
        }
    }

poll:
    SAVE_PC();
    vm->meter.hooks->poll(&vm->meter);
    DISPATCH();

#ifdef PORTABLE_DISPATCH
dispatch:
    switch (*pc) {
    default:
#else
    {
#endif
        // clang-format off

        /* ---- Loads ---- */

        CASE(MOVE) { RESULT(r[B]); }
        CASE(MOVE_TWO) {
            r[A] = r[B];
            r[C] = r[D];
            NEXT();
        }
        CASE(LOAD_INT) { RESULT(int_value(WIDE(B))); }
        CASE(LOAD_CONSTANT) {
            CONSTANT(constant, B);
            RESULT(constant);
        }
        CASE(LOAD_UNDEFINED) { RESULT(UNDEFINED); }
        CASE(FILL_UNDEFINED) {
            for (Value *place = &r[A], *end = place + B; place != end; place++)
                *place = UNDEFINED;
            NEXT();
        }
        CASE(LOAD_NULL) { RESULT(NULL_VALUE); }
        CASE(LOAD_TRUE) { RESULT(TRUE_VALUE); }
        CASE(LOAD_FALSE) { RESULT(FALSE_VALUE); }
        CASE(LOAD_EMPTY) { RESULT(EMPTY); }

        /* ---- Variables ---- */

        CASE(CHECK_INITIALIZED) {
            if (unlikely(r[A] == EMPTY))
                RAISE(throw_uninitialized(vm, constant_name(vm, INDEX(B))));
            NEXT();
        }
        CASE(NEW_BOX) {
            SAVE_PC();
            RESULT(internal_value(box_new(vm, r[B])));
        }
        CASE(NEW_EMPTY_BOX) {
            SAVE_PC();
            RESULT(internal_value(box_new(vm, EMPTY)));
        }
        CASE(GET_BOX) { RESULT(*boxed(r[B])); }
        CASE(GET_BOX_CHECKED) {
            TRY_QUICKLY(*boxed(r[B]));
            RAISE(throw_uninitialized(vm, constant_name(vm, INDEX(C))));
        }
        CASE(SET_BOX) {
            *boxed(r[A]) = r[B];
            NEXT();
        }
        CASE(GET_CAPTURE) { RESULT(captures_of(r)[B]); }
        CASE(GET_CAPTURED_BOX) { RESULT(*boxed(captures_of(r)[B])); }
        CASE(GET_CAPTURED_BOX_CHECKED) {
            TRY_QUICKLY(*boxed(captures_of(r)[B]));
            RAISE(throw_uninitialized(vm, constant_name(vm, INDEX(C))));
        }
        CASE(SET_CAPTURED_BOX) {
            *boxed(captures_of(r)[A]) = r[B];
            NEXT();
        }
        CASE(GET_GLOBAL) {
            const Value *slot = cached_global(&caches[B]);
            TRY_QUICKLY(slot ? *slot : EMPTY);
            COMPUTE(get_global(vm, &caches[B], true));
        }
        CASE(GET_GLOBAL_OR_UNDEFINED) { COMPUTE(get_global(vm, &caches[B], false)); }
        CASE(SET_GLOBAL) {
            Value *slot = cached_global(&caches[B]);
            if (unlikely(!slot))
                PERFORM(set_global(vm, &caches[B], r[A]));
            *slot = r[A];
            NEXT();
        }
        CASE(HAS_GLOBAL) { COMPUTE(has_global(vm, constant_name(vm, INDEX(B)))); }
        CASE(DELETE_GLOBAL) { COMPUTE(delete_global(vm, constant_name(vm, INDEX(B)))); }
        CASE(DECLARE_GLOBAL) { PERFORM(declare_global(vm, constant_name(vm, INDEX(B)), C, &r[A])); }
        CASE(JUMP_IF_SCOPE_HAS) {
            JUMP_IF_ANSWER(scope_has(vm, as_object(r[A]), constant_name(vm, INDEX(B))), ANSWER_YES, C);
        }

        /* ---- Operators ---- */

        CASE(ADD) {
            TRY_QUICKLY(quick_add(r[B], r[C]));
            COMPUTE(is_string(r[B]) && is_string(r[C]) ? string_concat(vm, r[B], r[C]) : add_values(vm, r[B], r[C]));
        }
        CASE(ADD_INT) { ARITHMETIC(OPERATOR_ADD, int_value(WIDE(C))); }
        CASE(SUBTRACT) { ARITHMETIC(OPERATOR_SUBTRACT, r[C]); }
        CASE(SUBTRACT_INT) { ARITHMETIC(OPERATOR_SUBTRACT, int_value(WIDE(C))); }
        CASE(MULTIPLY) { ARITHMETIC(OPERATOR_MULTIPLY, r[C]); }
        CASE(MULTIPLY_INT) { ARITHMETIC(OPERATOR_MULTIPLY, int_value(WIDE(C))); }
        CASE(DIVIDE) { ARITHMETIC(OPERATOR_DIVIDE, r[C]); }
        CASE(DIVIDE_INT) { ARITHMETIC(OPERATOR_DIVIDE, int_value(WIDE(C))); }
        CASE(REMAINDER) { ARITHMETIC(OPERATOR_REMAINDER, r[C]); }
        CASE(REMAINDER_INT) { ARITHMETIC(OPERATOR_REMAINDER, int_value(WIDE(C))); }
        CASE(POWER) { ARITHMETIC(OPERATOR_POWER, r[C]); }
        CASE(BIT_AND) { ARITHMETIC(OPERATOR_BIT_AND, r[C]); }
        CASE(BIT_AND_INT) { ARITHMETIC(OPERATOR_BIT_AND, int_value(WIDE(C))); }
        CASE(BIT_OR) { ARITHMETIC(OPERATOR_BIT_OR, r[C]); }
        CASE(BIT_OR_INT) { ARITHMETIC(OPERATOR_BIT_OR, int_value(WIDE(C))); }
        CASE(BIT_XOR) { ARITHMETIC(OPERATOR_BIT_XOR, r[C]); }
        CASE(SHIFT_LEFT) { ARITHMETIC(OPERATOR_SHIFT_LEFT, r[C]); }
        CASE(SHIFT_LEFT_INT) { ARITHMETIC(OPERATOR_SHIFT_LEFT, int_value(WIDE(C))); }
        CASE(SHIFT_RIGHT) { ARITHMETIC(OPERATOR_SHIFT_RIGHT, r[C]); }
        CASE(SHIFT_RIGHT_INT) { ARITHMETIC(OPERATOR_SHIFT_RIGHT, int_value(WIDE(C))); }
        CASE(SHIFT_RIGHT_UNSIGNED) { ARITHMETIC(OPERATOR_SHIFT_RIGHT_UNSIGNED, r[C]); }
        CASE(SHIFT_RIGHT_UNSIGNED_INT) { ARITHMETIC(OPERATOR_SHIFT_RIGHT_UNSIGNED, int_value(WIDE(C))); }
        CASE(LESS) { COMPARE(RELATION_LESS, <); }
        CASE(LESS_EQUAL) { COMPARE(RELATION_LESS_EQUAL, <=); }
        CASE(GREATER) { COMPARE(RELATION_GREATER, >); }
        CASE(GREATER_EQUAL) { COMPARE(RELATION_GREATER_EQUAL, >=); }
        CASE(EQUAL) { COMPUTE(answer_value(loosely_equal(vm, r[B], r[C]))); }
        CASE(NOT_EQUAL) {
            SAVE_PC();
            Answer equal = loosely_equal(vm, r[B], r[C]);
            COMPUTE(equal == ANSWER_THROWN ? THROWN : boolean_value(equal == ANSWER_NO));
        }
        CASE(STRICT_EQUAL) {
            SAVE_PC();
            RESULT(boolean_value(is_strictly_equal(vm, r[B], r[C])));
        }
        CASE(STRICT_NOT_EQUAL) {
            SAVE_PC();
            RESULT(boolean_value(!is_strictly_equal(vm, r[B], r[C])));
        }
        CASE(STRICT_EQUAL_INT) { RESULT(boolean_value(equals_int(r[B], WIDE(C)) == D)); }
        CASE(IS_TYPEOF) { RESULT(boolean_value(has_type(r[B], (TypeName)C) == D)); }
        CASE(IS_NULLISH) { RESULT(boolean_value(is_nullish(r[B]) == C)); }
        CASE(IN) { COMPUTE(has_element(vm, r[B], r[C])); }
        CASE(INSTANCE_OF) { COMPUTE(answer_value(instance_of(vm, r[B], r[C]))); }
        CASE(INCREMENT) {
            TRY_QUICKLY(quick_add(r[B], int_value(1)));
            COMPUTE(increment_value(vm, r[B], 1));
        }
        CASE(DECREMENT) {
            TRY_QUICKLY(quick_subtract(r[B], int_value(1)));
            COMPUTE(increment_value(vm, r[B], -1));
        }
        CASE(NEGATE) {
            TRY_QUICKLY(quick_multiply(r[B], int_value(-1)));
            COMPUTE(negate_value(vm, r[B]));
        }
        CASE(BIT_NOT) {
            TRY_QUICKLY(quick_bitwise(OPERATOR_BIT_XOR, r[B], int_value(-1)));
            COMPUTE(bit_not_value(vm, r[B]));
        }
        CASE(NOT) { RESULT(boolean_value(!to_boolean(r[B]))); }
        CASE(TYPEOF) { RESULT(type_name_value(type_of(r[B]))); }
        CASE(TO_NUMBER) {
            double number = 0;
            COMPUTE(to_number(vm, r[B], &number) ? number_value(number) : THROWN);
        }
        CASE(TO_NUMERIC) {
            TRY_QUICKLY(is_number(r[B]) ? r[B] : EMPTY);
            COMPUTE(to_numeric(vm, r[B]));
        }
        CASE(TO_OBJECT) { COMPUTE(object_or_thrown(to_object(vm, r[B]))); }
        CASE(TO_PROPERTY_KEY) {
            if (likely(!is_object(r[B])))
                RESULT(r[B]);
            COMPUTE(to_primitive(vm, r[B], HINT_STRING));
        }
        CASE(TO_TEMPLATE_PART) {
            if (likely(!is_object(r[B]) && !is_symbol(r[B])))
                RESULT(r[B]);
            COMPUTE(string_or_thrown(to_string_slowly(vm, r[B])));
        }
        CASE(ACCUMULATE) {
            if (likely(is_string(r[A])) && likely(is_string(r[B])))
                COMPUTE(string_accumulate(vm, r[A], r[B]));
            TRY_QUICKLY(quick_add(r[A], r[B]));
            COMPUTE(accumulate_values(vm, r[A], r[B]));
        }
        CASE(SHARE) {
            if (is_string(r[B]) && (as_string(r[B])->cell.flags & STRING_UNSHARED))
                as_string(r[B])->cell.flags &= (uint8_t)~STRING_UNSHARED;
            RESULT(r[B]);
        }
        CASE(CONCAT) { COMPUTE(string_concat_values(vm, &r[B], C)); }

        /* ---- Jumps ---- */

        CASE(JUMP) { JUMP_BY(WIDE(A)); }
        CASE(JUMP_IF_TRUE) { JUMP_IF(to_boolean(r[A]), B); }
        CASE(JUMP_IF_FALSE) { JUMP_IF(!to_boolean(r[A]), B); }
        CASE(JUMP_IF_NULLISH) { JUMP_IF(is_nullish(r[A]), B); }
        CASE(JUMP_IF_NOT_NULLISH) { JUMP_IF(!is_nullish(r[A]), B); }
        CASE(JUMP_IF_UNDEFINED) { JUMP_IF(r[A] == UNDEFINED, B); }
        CASE(JUMP_IF_NOT_UNDEFINED) { JUMP_IF(r[A] != UNDEFINED, B); }
        CASE(JUMP_IF_NULL) { JUMP_IF((r[A] == NULL_VALUE) == C, B); }
        CASE(JUMP_IF_EMPTY) { JUMP_IF((r[A] == EMPTY) == C, B); }
        CASE(JUMP_IF_TYPEOF) { JUMP_IF(has_type(r[A], (TypeName)B) == D, C); }
        CASE(JUMP_IF_LESS) { COMPARE_AND_JUMP(RELATION_LESS, <, r[B]); }
        CASE(JUMP_IF_LESS_INT) { COMPARE_AND_JUMP(RELATION_LESS, <, int_value(WIDE(B))); }
        CASE(JUMP_IF_LESS_EQUAL) { COMPARE_AND_JUMP(RELATION_LESS_EQUAL, <=, r[B]); }
        CASE(JUMP_IF_LESS_EQUAL_INT) { COMPARE_AND_JUMP(RELATION_LESS_EQUAL, <=, int_value(WIDE(B))); }
        CASE(JUMP_IF_GREATER) { COMPARE_AND_JUMP(RELATION_GREATER, >, r[B]); }
        CASE(JUMP_IF_GREATER_INT) { COMPARE_AND_JUMP(RELATION_GREATER, >, int_value(WIDE(B))); }
        CASE(JUMP_IF_GREATER_EQUAL) { COMPARE_AND_JUMP(RELATION_GREATER_EQUAL, >=, r[B]); }
        CASE(JUMP_IF_GREATER_EQUAL_INT) { COMPARE_AND_JUMP(RELATION_GREATER_EQUAL, >=, int_value(WIDE(B))); }
        CASE(JUMP_IF_EQUAL) {
            if (both_ints(r[A], r[B]))
                JUMP_IF((r[A] == r[B]) == D, C);
            JUMP_IF_ANSWER(loosely_equal(vm, r[A], r[B]), D, C);
        }
        CASE(JUMP_IF_STRICT_EQUAL) {
            SAVE_PC();
            JUMP_IF(is_strictly_equal(vm, r[A], r[B]) == D, C);
        }
        CASE(JUMP_IF_STRICT_EQUAL_INT) { JUMP_IF(equals_int(r[A], WIDE(B)) == D, C); }
        CASE(JUMP_IF_STRICT_EQUAL_STRING) {
            CONSTANT(atom, B);
            if (likely(r[A] == atom || !may_equal_atom(r[A], atom)))
                JUMP_IF((r[A] == atom) == D, C);
            SAVE_PC();
            JUMP_IF(strictly_equal(vm, atom, r[A]) == D, C);
        }
        CASE(SWITCH) {
            Value subject = is_double(r[A]) ? number_value(as_double(r[A]) + 0.0) : r[A];
            uint64_t arm = (uint64_t)((int64_t)as_int(subject) - WIDE(B));
            JUMP_BY(is_int(subject) && arm < C ? read_wide(pc + LENGTH + arm * WORDS_TARGET) : LENGTH + C * WORDS_TARGET);
        }

        /* ---- Properties ---- */

        CASE(GET_FIELD) {
            Cache *cache = &caches[C];
            if (likely(is_object(r[B]))) {
                const Object *object = as_object(r[B]);
                if (likely(object->shape == cache->own))
                    RESULT(object->slots[cache->own_slot]);
                TRY_QUICKLY(cache_read_other(vm, cache, object->shape, object));
            }
        get_uncached:;
            Value getter = is_object(r[B]) ? cache_getter(vm, &caches[C], as_object(r[B])) : EMPTY;
            if (getter == EMPTY)
                COMPUTE(get_field(vm, r[B], &caches[C]));
            if (!is_kind(getter, KIND_CLOSURE))
                COMPUTE(call_getter(vm, getter, r[B]));
            Value *base = frame->top;
            base[REGISTER_CALLEE] = getter;
            base[REGISTER_THIS] = r[B];
            CALL_AT(base, getter, 0);
        }
        CASE(GET_LENGTH) {
            if (is_kind(r[B], KIND_ARRAY))
                RESULT(integer_value(as_array(r[B])->length));
            if (is_string(r[B]))
                RESULT(int_value((int32_t)as_string(r[B])->length));
            if (is_kind(r[B], KIND_TYPED_ARRAY) && has_usual_length(vm, (View *)as_object(r[B])))
                RESULT(integer_value((int64_t)view_length((View *)as_object(r[B]))));
            TRY_QUICKLY(quick_field(vm, &caches[C], r[B]));
            goto get_uncached;
        }
        CASE(GET_METHOD) {
            Value receiver = r[B];
            Value method = quick_field(vm, &caches[C], receiver);
            if (unlikely(method == EMPTY)) {
                SAVE_PC();
                if (is_thrown(method = get_field(vm, receiver, &caches[C])))
                    goto unwind;
            }
            r[A + 1] = receiver;
            RESULT(method);
        }
        CASE(SET_FIELD) {
            if (likely(is_object(r[A]) && cache_write(vm, &caches[C], as_object(r[A]), r[B])))
                NEXT();
            PERFORM(set_field(vm, r[A], &caches[C], r[B]));
        }
        CASE(GET_ELEMENT) {
            if (likely(is_int(r[C])))
                TRY_QUICKLY(quick_get_element(r[B], (uint32_t)r[C]));
            COMPUTE(get_element(vm, r[B], r[C]));
        }
        CASE(GET_ELEMENT_TO_UPDATE) {
            if (likely(is_int(r[C])))
                TRY_QUICKLY(quick_get_element(r[B], (uint32_t)(r[D] = r[C])));
            COMPUTE(get_element_to_update(vm, r[B], r[C], &r[D]));
        }
        CASE(GET_ELEMENT_INT) {
            TRY_QUICKLY(quick_get_element(r[B], C));
            COMPUTE(get_element(vm, r[B], int_value(C)));
        }
        CASE(SET_ELEMENT) {
            if (likely(is_int(r[B]) && is_object(r[A]) && quick_set_element(vm, as_object(r[A]), (uint32_t)r[B], r[C])))
                NEXT();
            PERFORM(set_element(vm, r[A], r[B], r[C]));
        }
        CASE(DELETE) { COMPUTE(delete_element(vm, r[B], r[C])); }
        CASE(GET_PROTOTYPE) { RESULT(object_or_null(as_object(r[B])->shape->prototype)); }
        CASE(GET_SUPER) { COMPUTE(get_super(vm, r[B], r[C], r[D])); }
        CASE(GET_SUPER_FIELD) {
            TRY_QUICKLY(quick_field(vm, &caches[C], r[B]));
            COMPUTE(get_super_field(vm, r[B], &caches[C], r[D]));
        }
        CASE(SET_SUPER) { PERFORM(set_super(vm, r[A], r[B], r[C], r[D])); }
        CASE(REQUIRE_COERCIBLE) {
            if (unlikely(is_nullish(r[A])))
                RAISE(throw_nullish_access(vm, r[A], EMPTY, false, current_subject(vm)));
            NEXT();
        }
        CASE(NEW_PRIVATE_NAME) {
            COMPUTE(symbol_value(symbol_new(vm, as_string(constant_name(vm, INDEX(B))), SYMBOL_PRIVATE)));
        }
        CASE(GET_PRIVATE) {
            if (likely(caches[D].key == r[C]))
                TRY_QUICKLY(quick_field(vm, &caches[D], r[B]));
            COMPUTE(get_private(vm, r[B], r[C], &caches[D]));
        }
        CASE(SET_PRIVATE) {
            if (likely(caches[D].key == r[B] && is_object(r[A]) && cache_write(vm, &caches[D], as_object(r[A]), r[C])))
                NEXT();
            PERFORM(set_private(vm, r[A], r[B], &caches[D], r[C]));
        }
        CASE(DEFINE_PRIVATE) {
            if (likely(caches[D].key == r[B] && cache_write(vm, &caches[D], as_object(r[A]), r[C])))
                NEXT();
            PERFORM(define_private(vm, as_object(r[A]), r[B], &caches[D], r[C]));
        }
        CASE(HAS_PRIVATE) { COMPUTE(has_private(vm, r[B], r[C])); }

        /* ---- Literals and classes ---- */

        CASE(NEW_OBJECT) {
            SAVE_PC();
            RESULT(object_value(object_new(vm, B ? B : EMPTY_LITERAL_SLOTS)));
        }
        CASE(NEW_SHAPED_OBJECT) {
            CONSTANT(shape, C);
            SAVE_PC();
            RESULT(shaped_object(vm, as_internal(shape), &r[B], D));
        }
        CASE(DEFINE_FIELD) {
            if (likely(cache_write(vm, &caches[C], as_object(r[A]), r[B])))
                NEXT();
            PERFORM(define_field(vm, as_object(r[A]), &caches[C], r[B]));
        }
        CASE(DEFINE_ELEMENT) { PERFORM(define_element(vm, as_object(r[A]), r[B], r[C])); }
        CASE(DEFINE_METHOD) { PERFORM(define_method(vm, as_object(r[A]), r[B], r[C], D)); }
        CASE(NAME_FUNCTION) { PERFORM(name_function(vm, as_object(r[A]), r[B], C)); }
        CASE(SET_PROTOTYPE) {
            if (!is_object(r[B]) && r[B] != NULL_VALUE)
                NEXT();
            PERFORM(object_set_prototype(vm, as_object(r[A]), is_object(r[B]) ? as_object(r[B]) : NULL) != ANSWER_THROWN);
        }
        CASE(COPY_PROPERTIES) { PERFORM(copy_properties(vm, as_object(r[A]), r[B], &r[C], D)); }
        CASE(CLONE_OBJECT) { COMPUTE(clone_object(vm, r[B], C)); }
        CASE(NEW_ARRAY) {
            SAVE_PC();
            RESULT(object_value(C ? array_from_values(vm, &r[B], C) : array_new(vm, EMPTY_LITERAL_SLOTS)));
        }
        CASE(CLONE_ARRAY) { COMPUTE(clone_array(vm, r[B], C)); }
        CASE(APPEND) {
            SAVE_PC();
            append_values(vm, as_array(r[A]), &r[B], C);
            NEXT();
        }
        CASE(APPEND_SPREAD) { PERFORM(append_spread(vm, as_array(r[A]), r[B])); }
        CASE(NEW_REGEXP) { COMPUTE(new_regexp(vm, INDEX(B))); }
        CASE(NEW_CLOSURE) {
            CONSTANT(routine, B);
            SAVE_PC();
            RESULT(object_value(closure_new(vm, as_internal(routine), r, captures_of(r))));
        }
        CASE(MAKE_CLASS) { COMPUTE(make_class(vm, as_object(r[B]), r[C])); }

        /* ---- Calls ---- */

        CASE(CALL) {
            Value *base = &r[B];
            Value function = base[REGISTER_CALLEE];
            base[REGISTER_THIS] = UNDEFINED;
            CALL_AT(base, function, C);
        }
        CASE(CALL_METHOD) {
            Value *base = &r[B];
            Value function = base[REGISTER_CALLEE];
            CALL_AT(base, function, C);
        }
        CASE(CALL_REGISTER) {
            Value *base = &r[B];
            Value function = base[REGISTER_CALLEE] = r[D];
            base[REGISTER_THIS] = UNDEFINED;
            CALL_AT(base, function, C);
        }
        CASE(CALL_WITH_LAST) {
            Value *base = &r[B];
            Value function = base[REGISTER_CALLEE];
            base[REGISTER_THIS + C] = r[D];
            base[REGISTER_THIS] = UNDEFINED;
            CALL_AT(base, function, C);
        }
        CASE(CALL_METHOD_WITH_LAST) {
            Value *base = &r[B];
            Value function = base[REGISTER_CALLEE];
            base[REGISTER_THIS + C] = r[D];
            CALL_AT(base, function, C);
        }
        CASE(CALL_SPREAD) { COMPUTE(call_spread(vm, &r[B])); }
        CASE(NEW) {
            r[B + REGISTER_THIS] = r[B];
            goto construct;
        }
        CASE(NEW_SUPER) {
            construct:;
            Value *base = &r[B];
            Value target = base[REGISTER_THIS];
            if (unlikely(!is_constructor(*base)))
                RAISE(throw_not_constructor(vm, *base, current_subject(vm)));
            if (as_object(*base)->cell.kind != KIND_CLOSURE)
                COMPUTE(((NativeFunction *)as_object(*base))->construct(vm, (Args){ base + REGISTER_FIRST_PARAMETER, C }));
            frame->pc = pc + LENGTH;
            Routine *routine = ((Closure *)as_object(*base))->routine;
            Value receiver = constructor_receiver(vm, routine, as_object(target), &caches[D]);
            Frame *pushed = is_thrown(receiver) ? NULL : push_frame(vm, frame, routine, base, C, FRAME_CONSTRUCT);
            if (unlikely(!pushed))
                goto unwind;
            base[REGISTER_THIS] = receiver;
            pushed->result = &r[A];
            pushed->new_target = target;
            frame = pushed;
            START_ROUTINE(routine, base);
        }
        CASE(NEW_SPREAD) { COMPUTE(construct_spread(vm, &r[B])); }
        CASE(JUMP_IF_NOT_EVAL) { JUMP_IF(r[A] != object_value(vm->intrinsics[INTRINSIC_EVAL]), B); }
        CASE(COMPILE_EVAL) { COMPUTE(compile_direct_eval(vm, r[B], (Closure *)as_object(r[C]))); }
        CASE(RETURN) {
            Value value = r[A];
            if (unlikely(frame->flags > FRAME_ENTRY))
                value = final_value(frame, value);
            LEAVE(value);
        }
        CASE(RETURN_UNDEFINED) {
            Value value = final_value(frame, UNDEFINED);
            LEAVE(value);
        }

        /* ---- Prologues ---- */

        CASE(REQUIRE_NEW) {
            if (unlikely(!(frame->flags & FRAME_CONSTRUCT)))
                RAISE(throw_needs_new(vm));
            NEXT();
        }
        CASE(COERCE_THIS) {
            if (unlikely(!is_object(r[REGISTER_THIS]))) {
                SAVE_PC();
                r[REGISTER_THIS] = coerce_this(vm, r[REGISTER_THIS]);
            }
            NEXT();
        }
        CASE(GET_NEW_TARGET) { RESULT(frame->flags & FRAME_CONSTRUCT ? frame->new_target : UNDEFINED); }
        CASE(NEW_ARGUMENTS) { COMPUTE(new_arguments(vm, B)); }
        CASE(NEW_REST) { COMPUTE(new_rest(vm, B)); }
        CASE(REST_OF_ARGUMENTS) { COMPUTE(rest_of_arguments(vm, r[B], C)); }
        CASE(MAP_ARGUMENT) {
            arguments_tie((Arguments *)as_object(r[A]), B, r[C]);
            NEXT();
        }
        CASE(DERIVED_RESULT) {
            TRY_QUICKLY(r[B] == UNDEFINED ? r[C] : EMPTY);
            COMPUTE(derived_result(vm, r[B], r[C]));
        }

        /* ---- Exceptions ---- */

        CASE(THROW) { RAISE(throw_value(vm, r[A])); }
        CASE(RETHROW) { RAISE(vm->exception = r[A]); }
        CASE(THROW_ERROR) { RAISE(throw_constant_error(vm, (ErrorType)A, INDEX(B))); }

        /* ---- Iteration ---- */

        CASE(ITERATE) {
            if (unlikely(!iterates_by_index(vm, r[B])))
                PERFORM(iterator_open_subject(vm, iterator_at(&r[A]), r[B], true));
            *iterator_at(&r[A]) = (Iterator){ r[B], int_value(0) };
            NEXT();
        }
        CASE(ITERATE_KEYS) { PERFORM(iterator_open_keys(vm, iterator_at(&r[A]), r[B])); }
        CASE(FOR_NEXT) {
            Value value = quick_step(iterator_at(&r[B]));
            if (unlikely(value == EMPTY)) {
                SAVE_PC();
                if (is_thrown(value = iterator_step(vm, iterator_at(&r[B]))))
                    goto unwind;
                if (value == EMPTY)
                    NEXT();
            }
            r[A] = value;
            JUMP_BY(WIDE(C));
        }
        CASE(ITERATOR_STEP) {
            TRY_QUICKLY(quick_step(iterator_at(&r[B])));
            SAVE_PC();
            Value value = iterator_step(vm, iterator_at(&r[B]));
            COMPUTE(value != EMPTY ? value : UNDEFINED);
        }
        CASE(ITERATOR_SKIP) { PERFORM(iterator_skip(vm, iterator_at(&r[A])) != ANSWER_THROWN); }
        CASE(ITERATOR_REST) { COMPUTE(iterator_rest(vm, iterator_at(&r[B]))); }
        CASE(ITERATOR_CLOSE) {
            PERFORM(is_int(iterator_at(&r[A])->next) || iterator_close(vm, iterator_at(&r[A])));
        }
        CASE(ITERATOR_ABANDON) {
            SAVE_PC();
            iterator_abandon(vm, iterator_at(&r[A]));
            NEXT();
        }
        CASE(UNPACK) {
            Value iterable = r[B];
            if (likely(quick_unpack(vm, &r[A], iterable, C)))
                NEXT();
            PERFORM(unpack(vm, &r[A], iterable, C));
        }
        CASE(GET_ITERATOR) { PERFORM(get_iterator(vm, iterator_at(&r[A]), r[B], C)); }
        CASE(REQUIRE_ITERATOR_RESULT) {
            if (unlikely(!is_object(r[A])))
                RAISE(throw_bad_iterator_result(vm, r[A]));
            NEXT();
        }

        /* ---- Coroutines ---- */

        CASE(START_GENERATOR) {
            SAVE_PC();
            Value generator = start_generator(vm, frame, A);
            if (unlikely(is_thrown(generator)))
                goto unwind;
            LEAVE(generator);
        }
        CASE(YIELD) {
            SAVE_PC();
            coroutine_save(vm, frame, C, COROUTINE_YIELDED);
            LEAVE(r[B]);
        }
        CASE(YIELD_RESULT) {
            SAVE_PC();
            coroutine_save(vm, frame, C, COROUTINE_YIELDED_RESULT);
            LEAVE(r[B]);
        }
        CASE(AWAIT) {
            SAVE_PC();
            Value promise = suspend_on(vm, frame, r[B], C);
            if (unlikely(is_thrown(promise)))
                goto unwind;
            LEAVE(promise);
        }
        CASE(ASYNC_RETURN) {
            SAVE_PC();
            Value promise = final_value(frame, finish_async(vm, frame, r[A]));
            LEAVE(promise);
        }

        /* ---- Resources ---- */

        CASE(ADD_RESOURCE) { PERFORM(resource_add(vm, &r[A], r[B], C)); }
        CASE(POP_RESOURCE) {
            SAVE_PC();
            JUMP_IF(!resource_pop(vm, &r[A], &r[B]), C);
        }
        CASE(SUPPRESS_ERROR) { COMPUTE(r[A] == EMPTY ? r[B] : suppressed_error_new(vm, r[B], r[A])); }

        /* ---- Modules ---- */

        CASE(IMPORT) { COMPUTE(module_import(vm, current_unit(vm), r[B], r[C])); }
        CASE(IMPORT_META) { COMPUTE(module_import_meta(vm, current_unit(vm))); }
        CASE(IMPORT_NAMESPACE) {
            CONSTANT(specifier, B);
            COMPUTE(module_import_namespace(vm, current_unit(vm), as_string(specifier)));
        }
        CASE(IMPORT_BINDING) {
            CONSTANT(specifier, B);
            CONSTANT(name, C);
            COMPUTE(module_import_binding(vm, current_unit(vm), as_string(specifier), as_string(name)));
        }
        CASE(EXPORTED_BINDING) { COMPUTE(module_exported_binding(vm, current_unit(vm), B)); }
        CASE(START_MODULE) {
            SAVE_PC();
            Value coroutine = start_module(vm, frame, A);
            LEAVE(coroutine);
        }
        CASE(DECLARE_MAIN) {
            current_unit(vm)->main = r[A];
            NEXT();
        }
        // clang-format on
    }
    unreachable();
}
