/* setTimeout() and its kin, as Node has them: each gives an object that can also stand for a number. */
#include "web/timers.h"

#include "builtins/collections/table.h"
#include "runtime/promise.h"

typedef struct Timer {
    Branded branded;
    int64_t due, delay;
    uint64_t sequence;
    int64_t id;
    uint32_t position; /* in the queue, from 1; 0 if it is not queued */
    bool repeats, unreferenced, cleared, numbered;
    TimerFunction fire;
    Value data;
    Vector *arguments; /* NULL if there are none */
} Timer;

typedef struct Timers {
    Cell cell;
    ValueList queue; /* a binary heap */
    uint32_t referenced;
    uint64_t sequence;
    int64_t last_id;
    bool closed;
    Table by_number; /* the timers whose number a script has asked for */
} Timers;

enum {
    LONGEST_DELAY_MS = INT32_MAX
};

static Timers *timers_of(Vm *vm)
{
    WebState *state = web_state(vm);
    if (!state->timers) {
        state->timers = NEW_RECORD(vm, Timers);
        state->timers->by_number = MAP_TABLE;
    }
    return state->timers;
}

/* ---- The queue ---- */

static Timer *queued(const Timers *timers, uint32_t position)
{
    return (Timer *)as_object(timers->queue.values[position - 1]);
}

static void place(Timers *timers, Timer *timer, uint32_t position)
{
    timers->queue.values[position - 1] = object_value(timer);
    timer->position = position;
}

static bool fires_before(const Timer *left, const Timer *right)
{
    return left->due != right->due ? left->due < right->due : left->sequence < right->sequence;
}

/* Fills the gap at `position` with `timer`, which then rises or sinks to where it belongs. */
static void settle(Timers *timers, Timer *timer, uint32_t position)
{
    for (; position > 1 && fires_before(timer, queued(timers, position / 2)); position /= 2)
        place(timers, queued(timers, position / 2), position);
    while (position <= timers->queue.count / 2) {
        uint32_t child = position * 2;
        if (child < timers->queue.count && fires_before(queued(timers, child + 1), queued(timers, child)))
            child++;
        if (!fires_before(queued(timers, child), timer))
            break;
        place(timers, queued(timers, child), position);
        position = child;
    }
    place(timers, timer, position);
}

static void enqueue(Vm *vm, Timers *timers, Timer *timer)
{
    list_push(vm, &timers->queue, object_value(timer));
    settle(timers, timer, timers->queue.count);
    timers->referenced += !timer->unreferenced;
}

static void dequeue(Timers *timers, Timer *timer)
{
    if (!timer->position)
        return;
    Timer *last = queued(timers, timers->queue.count);
    timers->queue.values[--timers->queue.count] = EMPTY;
    if (last != timer)
        settle(timers, last, timer->position);
    timer->position = 0;
    timers->referenced -= !timer->unreferenced;
}

static void schedule(Vm *vm, Timer *timer)
{
    Timers *timers = timers_of(vm);
    dequeue(timers, timer);
    if (timer->cleared || timers->closed || (timer->repeats && vm->web_state->finished))
        return;
    timer->due = web_state(vm)->host->elapsed(vm, CLOCK_COARSE) + timer->delay;
    timer->sequence = timers->sequence++;
    enqueue(vm, timers, timer);
}

static void forget_number(Vm *vm, Timer *timer)
{
    if (timer->numbered)
        table_remove(vm, &timers_of(vm)->by_number, integer_value(timer->id));
    timer->numbered = false;
}

static void clear(Vm *vm, Timer *timer)
{
    timer->cleared = true;
    dequeue(timers_of(vm), timer);
    forget_number(vm, timer);
}

/* ---- For the event loop ---- */

static const Timers *existing_timers(const Vm *vm)
{
    return vm->web_state ? vm->web_state->timers : NULL;
}

int64_t timers_next_due(const Vm *vm)
{
    const Timers *timers = existing_timers(vm);
    return timers && timers->queue.count ? queued(timers, 1)->due : NO_TIMER;
}

bool timers_are_needed(const Vm *vm)
{
    const Timers *timers = existing_timers(vm);
    return timers && timers->referenced > 0;
}

bool timers_fire_next(Vm *vm)
{
    Timers *timers = timers_of(vm);
    Timer *timer = queued(timers, 1);
    if (timer->repeats) {
        schedule(vm, timer);
    } else {
        dequeue(timers, timer);
        forget_number(vm, timer);
    }
    if (timer->fire)
        return timer->fire(vm, timer->data);
    const Vector *arguments = timer->arguments;
    return !is_thrown(call_function(vm, timer->data, object_value(timer),
                                    arguments ? arguments->values : NULL,
                                    arguments ? arguments->capacity : 0));
}

void timers_cancel_intervals(Vm *vm)
{
    web_state(vm)->finished = true;
    Timers *timers = vm->web_state->timers;
    if (!timers)
        return;
    ValueList all = timers->queue;
    timers->queue = (ValueList){};
    timers->referenced = 0;
    for (uint32_t index = 0; index < all.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Timer *timer = (Timer *)as_object(all.values[index]);
        timer->position = 0;
        if (!timer->repeats)
            enqueue(vm, timers, timer);
    }
}

void timers_close(Vm *vm)
{
    timers_of(vm)->closed = true;
}

void timers_cancel_all(Vm *vm)
{
    Timers *timers = timers_of(vm);
    timers->closed = true;
    while (timers->queue.count) {
        spend_fuel(vm, FUEL_PER_STEP);
        dequeue(timers, queued(timers, timers->queue.count));
    }
}

/* ---- Setting and clearing ---- */

static Value timer_number(Vm *vm, Object *object)
{
    Timer *timer = (Timer *)object;
    if (timer->position && !timer->numbered) {
        table_insert(vm, &timers_of(vm)->by_number, integer_value(timer->id))[1] = object_value(timer);
        timer->numbered = true;
    }
    return integer_value(timer->id);
}

static const Brand timer_brand = { .name = "Timeout", .to_plain = timer_number };

static Timer *timer_new(Vm *vm, double delay_ms, Value data)
{
    Timer *timer = NEW_INSTANCE(vm, Timer, WEB(TIMER_PROTOTYPE), KIND_BRANDED);
    timer->branded.brand = &timer_brand;
    timer->id = ++timers_of(vm)->last_id;
    timer->delay = (int64_t)MIN(delay_ms, (double)LONGEST_DELAY_MS) * 1000;
    timer->data = data;
    return timer;
}

void timer_set_native(Vm *vm, double delay_ms, TimerFunction fire, Value data)
{
    Timer *timer = timer_new(vm, delay_ms >= 1 ? delay_ms : 1, data);
    timer->fire = fire;
    timer->unreferenced = true;
    schedule(vm, timer);
}

static bool require_callback(Vm *vm, Value callback)
{
    if (is_callable(callback))
        return true;
    throw_type_error(vm, "The \"callback\" argument must be of type function. Received %s",
                     describe_value(vm, callback));
    return false;
}

static Value start_timer(Vm *vm, Value callback, double delay_ms, Args arguments, bool repeats)
{
    Timer *timer = timer_new(vm, delay_ms, callback);
    timer->repeats = repeats;
    if (arguments.count) {
        timer->arguments = vector_new(vm, arguments.count);
        meter_move(&vm->meter, timer->arguments->values, arguments.values, arguments.count * sizeof(Value));
    }
    schedule(vm, timer);
    return object_value(timer);
}

/* As in Node, a delay that is too short, too long or not a number is a millisecond. */
static Value start_delayed(Vm *vm, Args args, bool repeats)
{
    double delay_ms;
    if (!require_callback(vm, arg(args, 0)) || !to_number(vm, arg(args, 1), &delay_ms))
        return THROWN;
    bool in_range = delay_ms >= 1 && delay_ms <= LONGEST_DELAY_MS;
    return start_timer(vm, arg(args, 0), in_range ? delay_ms : 1, args_from(args, 2), repeats);
}

Value set_timeout(Vm *vm, Args args)
{
    return start_delayed(vm, args, false);
}

Value set_interval(Vm *vm, Args args)
{
    return start_delayed(vm, args, true);
}

Value set_immediate(Vm *vm, Args args)
{
    if (!require_callback(vm, arg(args, 0)))
        return THROWN;
    return start_timer(vm, arg(args, 0), 0, args_from(args, 1), false);
}

Value clear_timer(Vm *vm, Args args)
{
    Value handle = arg(args, 0);
    if (is_string(handle))
        handle = number_value(string_to_number(vm, flat_string(vm, handle)));
    if (is_number(handle)) {
        const Value *entry = table_find(vm, &timers_of(vm)->by_number, handle);
        handle = entry ? entry[1] : UNDEFINED;
    }
    if (has_brand(handle, &timer_brand))
        clear(vm, (Timer *)as_object(handle));
    return UNDEFINED;
}

static bool run_microtask(Vm *vm, UNUSED PromiseState state, Value callback, UNUSED Value first,
                          UNUSED Value second)
{
    return !is_thrown(call0(vm, callback, UNDEFINED));
}

Value queue_microtask(Vm *vm, Args args)
{
    if (!require_callback(vm, arg(args, 0)))
        return THROWN;
    job_enqueue(vm, run_microtask, PROMISE_FULFILLED, arg(args, 0), UNDEFINED, UNDEFINED);
    return UNDEFINED;
}

/* ---- A timer's methods ---- */

static Timer *this_timer(Vm *vm, Args args, const char *method)
{
    if (has_brand(this_arg(args), &timer_brand))
        return (Timer *)as_object(this_arg(args));
    throw_incompatible_receiver(vm, method, this_arg(args));
    return NULL;
}

static Value set_unreferenced(Vm *vm, Timer *timer, bool unreferenced)
{
    if (!timer)
        return THROWN;
    if (timer->position)
        timers_of(vm)->referenced += (uint32_t)(timer->unreferenced - unreferenced);
    timer->unreferenced = unreferenced;
    return object_value(timer);
}

static Value timer_ref(Vm *vm, Args args)
{
    return set_unreferenced(vm, this_timer(vm, args, "Timeout.prototype.ref"), false);
}

static Value timer_unref(Vm *vm, Args args)
{
    return set_unreferenced(vm, this_timer(vm, args, "Timeout.prototype.unref"), true);
}

static Value timer_has_ref(Vm *vm, Args args)
{
    Timer *timer = this_timer(vm, args, "Timeout.prototype.hasRef");
    return timer ? boolean_value(!timer->unreferenced) : THROWN;
}

static Value timer_refresh(Vm *vm, Args args)
{
    Timer *timer = this_timer(vm, args, "Timeout.prototype.refresh");
    if (timer)
        schedule(vm, timer);
    return object_or_thrown(timer);
}

static Value timer_close(Vm *vm, Args args)
{
    Timer *timer = this_timer(vm, args, "Timeout.prototype.close");
    if (timer)
        clear(vm, timer);
    return object_or_thrown(timer);
}

static Value timer_to_primitive(Vm *vm, Args args)
{
    Timer *timer = this_timer(vm, args, "Timeout.prototype[Symbol.toPrimitive]");
    return timer ? timer_number(vm, &timer->branded.object) : THROWN;
}

static const BuiltinProperty timer_methods[] = {
    METHOD("ref", timer_ref, 0),
    METHOD("unref", timer_unref, 0),
    METHOD("hasRef", timer_has_ref, 0),
    METHOD("refresh", timer_refresh, 0),
    METHOD("close", timer_close, 0),
    SYMBOL_ALIAS(dispose, "close"),
    SYMBOL_METHOD(toPrimitive, timer_to_primitive, 0, PROPERTY_HIDDEN),
};

const BuiltinObject timer_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(timer_methods),
};
