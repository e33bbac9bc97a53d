/* Calls from native code. */
#include "runtime/interpreter.h"
#include "runtime/object_storage.h"
#include "runtime/runtime.h"

/* Makes the collector see a call's operands above the current frame. Returns the `top` to restore. */
static Value *cover(Vm *vm, Value *base, uint32_t count)
{
    Value *top = vm->frame->top;
    vm->frame->top = MAX(top, base + REGISTER_FIRST_PARAMETER + count);
    return top;
}

bool prepare_frame(Vm *vm, Routine *routine, Value *base, uint32_t count)
{
    Value *top = cover(vm, base, count);
    if (!routine->caches)
        routine_link(vm, routine);
    bool has_room = stacks_extend(vm, base + routine->frame_size);
    vm->frame->top = top;
    return has_room;
}

static ALWAYS_INLINE Value enter_closure(Vm *vm, Value *base, uint32_t count, uint32_t flags, Value target)
{
    Routine *routine = ((Closure *)as_object(base[REGISTER_CALLEE]))->routine;
    spend_fuel(vm, routine->fuel);
    Frame *frame = push_frame(vm, vm->frame, routine, base, count, FRAME_ENTRY | flags);
    if (unlikely(!frame))
        return THROWN;
    frame->pc = routine->entry;
    frame->new_target = target;
    return interpret(vm, false);
}

static Value enter_native(Vm *vm, NativeCall call, Value *base, uint32_t count)
{
    Value *top = cover(vm, base, count);
    spend_fuel(vm, 4 * (size_t)FUEL_PER_STEP);
    Value result = THROWN;
    if (likely(vm->frame->top <= vm->register_watermark) || stacks_extend(vm, vm->frame->top))
        result = call(vm, (Args){ base + REGISTER_FIRST_PARAMETER, count });
    vm->frame->top = top;
    return result;
}

Value call_in_place(Vm *vm, Value *base, uint32_t count)
{
    if (unlikely(!enter_recursion(vm)))
        return THROWN;
    Value function = base[REGISTER_CALLEE];
    Value result;
    if (likely(is_kind(function, KIND_CLOSURE)))
        result = enter_closure(vm, base, count, 0, UNDEFINED);
    else if (is_callable(function))
        result = enter_native(vm, ((NativeFunction *)as_object(function))->call, base, count);
    else
        result = throw_not_callable(vm, function, UNDEFINED, NO_SUBJECT);
    leave_recursion(vm);
    return result;
}

/* Copies a call's operands above the current frame, or throws and gives NULL. */
static Value *lay_out(Vm *vm, Value function, Value receiver, const Value *arguments, uint32_t count)
{
    Value *base = vm->frame->top;
    if (unlikely(count > MAX_ARGUMENTS)) {
        throw_stack_overflow(vm);
        return NULL;
    }
    Value *top = base + REGISTER_FIRST_PARAMETER + count;
    if (unlikely(top > vm->register_watermark) && !stacks_extend(vm, top))
        return NULL;
    base[REGISTER_CALLEE] = function;
    base[REGISTER_THIS] = receiver;
    meter_move(&vm->meter, base + REGISTER_FIRST_PARAMETER, arguments, count * sizeof(Value));
    return base;
}

Value call_function(Vm *vm, Value function, Value receiver, const Value *arguments, uint32_t count)
{
    Value *base = lay_out(vm, function, receiver, arguments, count);
    Value result = base ? call_in_place(vm, base, count) : THROWN;
    /* Until the callee's frame covers them, the copies are hidden from the collector. */
    keep_alive(arguments);
    return result;
}

Value invoke(Vm *vm, Value receiver, Key key, const Value *arguments, uint32_t count)
{
    Value method = value_get(vm, receiver, key);
    return is_thrown(method) ? THROWN : call_function(vm, method, receiver, arguments, count);
}

static Value prototype_of_target(Vm *vm, Object *target, Cache *cache)
{
    if (likely(cache && target->shape == cache->own))
        return target->slots[cache->own_slot];
    if (cache && target->cell.kind == KIND_CLOSURE) {
        int32_t slot = storage_find(vm, target, ATOM(prototype));
        if (slot != NOT_FOUND && !has_tag(target->slots[slot], TAG_INTERNAL) &&
            observe(target->shape, (uint32_t)slot)) {
            cache->own = target->shape;
            cache->own_slot = (uint16_t)slot;
        }
    }
    return EMPTY;
}

Value constructor_receiver(Vm *vm, const Routine *routine, Object *target, Cache *cache)
{
    if (routine->flags & CODE_DERIVED)
        return EMPTY;
    Value prototype = prototype_of_target(vm, target, cache);
    Shape *shape = prototype != EMPTY ? ((Closure *)target)->routine->instance_shape : NULL;
    if (unlikely(!shape || object_value(shape->prototype) != prototype)) {
        shape = shape_from_constructor(vm, object_value(target), INTRINSIC_OBJECT_PROTOTYPE, KIND_OBJECT);
        if (!shape)
            return THROWN;
        if (target->cell.kind == KIND_CLOSURE)
            ((Closure *)target)->routine->instance_shape = shape;
    }
    return object_value(object_allocate(vm, shape, sizeof(Object), shape->expected_slots));
}

static Value construct_checked(Vm *vm, Value constructor, Value target, const Value *arguments,
                               uint32_t count)
{
    if (!is_kind(constructor, KIND_CLOSURE)) {
        Value *base = lay_out(vm, constructor, target, arguments, count);
        return base ? enter_native(vm, ((NativeFunction *)as_object(constructor))->construct, base, count)
                    : THROWN;
    }
    Value receiver =
        constructor_receiver(vm, ((Closure *)as_object(constructor))->routine, as_object(target), NULL);
    Value *base = is_thrown(receiver) ? NULL : lay_out(vm, constructor, receiver, arguments, count);
    return base ? enter_closure(vm, base, count, FRAME_CONSTRUCT, target) : THROWN;
}

Value construct(Vm *vm, Value constructor, Value target, const Value *arguments, uint32_t count)
{
    if (!is_constructor(constructor))
        return throw_not_constructor(vm, constructor, NO_SUBJECT);
    if (!enter_recursion(vm))
        return THROWN;
    Value result = construct_checked(vm, constructor, target, arguments, count);
    leave_recursion(vm);
    keep_alive(arguments);
    return result;
}

uint32_t capture_stack(Vm *vm, CodeSite *sites, uint32_t capacity, Value above)
{
    const Frame *frame = vm->frame;
    if (!frame)
        return 0;
    if (is_kind(above, KIND_CLOSURE)) {
        while (frame->caches && frame->registers[REGISTER_CALLEE] != above)
            frame--;
        frame -= frame->caches != NULL;
    }
    uint32_t count = 0;
    for (; frame->caches && count < capacity; frame--) {
        Routine *routine = frame_closure(frame)->routine;
        /* A frame that has not yet saved its place may show that of an earlier call. */
        size_t word = ((uintptr_t)frame->pc - (uintptr_t)routine->entry) / sizeof(Word) - 1;
        sites[count++] = (CodeSite){ routine, word < routine->code->word_count ? (uint32_t)word : 0 };
    }
    return count;
}
