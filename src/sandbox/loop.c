/* The event loop. Choosing a turn looks at the real clock and the inbox; taking one looks at neither. */
#include "sandbox/run.h"
#include "web/inspect.h"
#include "web/timers.h"

enum {
    /* What a run that is only waiting at its deadline is given to say how it ended. */
    GRACE_NANOSECONDS = 2 * NANOSECONDS_PER_MS,
    QUOTED_REJECTION_BYTES = 500,
};

typedef enum Turn {
    TURN_MESSAGE,
    TURN_REPLAYED_MESSAGE,
    TURN_REPLAYED_WAIT,
    TURN_TIMER,
    TURN_EARLY_TIMER,   /* nothing else is left to wait for, so the clock jumps */
    TURN_OVERDUE_TIMER, /* the same, for one that is due after the deadline */
    TURN_WAIT,
    TURN_FINISH,
    TURN_DEADLOCK,
    TURN_TIMEOUT,
} Turn;

/* When the first timer is really due. */
static int64_t next_due(const Run *run)
{
    int64_t due = run->web.timers ? timers_next_due(run->vm) : NO_TIMER;
    return due == NO_TIMER ? NEVER : due * 1000;
}

static bool has_work_left(const Run *run)
{
    return run->phase == PHASE_RUNNING || run->calls.awaited ||
           (run->web.timers && timers_are_needed(run->vm));
}

static Turn turn_at_deadline(const Run *run)
{
    bool only_waits =
        run->phase == PHASE_DRAINING && run->calls.awaited && !run->inbox && !run->calls.unsent.first;
    return only_waits ? TURN_FINISH : TURN_TIMEOUT;
}

static Turn recorded_turn(Run *run)
{
    switch (run->journal->next.tag) {
    case ENTRY_RESOLVE:
    case ENTRY_REJECT:
    case ENTRY_ABORT:
        return TURN_REPLAYED_MESSAGE;
    case ENTRY_CALL:
    case ENTRY_WAIT:
        return TURN_REPLAYED_WAIT;
    case ENTRY_TIMER:
        return TURN_TIMER;
    case ENTRY_EARLY_TIMER:
        return TURN_EARLY_TIMER;
    case ENTRY_OVERDUE_TIMER:
        return TURN_OVERDUE_TIMER;
    case ENTRY_END:
        return run->phase == PHASE_RUNNING && !is_aborted(run) ? TURN_DEADLOCK : TURN_FINISH;
    default:
        journal_diverge(run, "the script reads the clock or cancels a call at other points");
    }
}

static Turn choose_turn(Run *run)
{
    if (run->abort_requested)
        return run->inbox ? TURN_MESSAGE : TURN_FINISH;
    if (!has_work_left(run))
        return TURN_FINISH;
    int64_t now = clock_real(&run->clock), due = next_due(run);
    bool has_unsent = calls_next_unsent(&run->calls) != NULL;
    if (now >= run->clock.deadline)
        return turn_at_deadline(run);
    if (run->inbox && run->inbox->arrived <= due)
        return TURN_MESSAGE;
    /* Calls go out before a timer fires, or a script that polls with timers would keep them in for ever. */
    if (has_unsent && now >= run->calls.hold_until)
        return TURN_WAIT;
    if (due <= now)
        return TURN_TIMER;
    if (run->calls.awaited)
        return TURN_WAIT;
    if (run->phase == PHASE_RUNNING)
        return due == NEVER ? TURN_DEADLOCK : TURN_WAIT;
    return due < run->clock.deadline ? TURN_EARLY_TIMER : TURN_OVERDUE_TIMER;
}

static void deliver(Run *run, MessageType type, uint64_t call, Text text)
{
    if (type != MESSAGE_ABORT) {
        calls_answer(run, calls_find(&run->calls, call), type, text);
        return;
    }
    timers_cancel_all(run->vm);
    calls_abort(run, text);
}

static void take_message(Run *run)
{
    Message *message = run->inbox;
    run->inbox = message->next;
    run->calls.answering = calls_find(&run->calls, message->call);
    if (is_recording(run)) {
        static const EntryTag tags[] = { [MESSAGE_RESOLVE] = ENTRY_RESOLVE,
                                         [MESSAGE_REJECT] = ENTRY_REJECT,
                                         [MESSAGE_ABORT] = ENTRY_ABORT };
        journal_append(run, (Entry){ .tag = tags[message->type],
                                     .number = message->call,
                                     .time = clock_real(&run->clock) / 1000,
                                     .text = { message->text, message->length } });
        journal_seal(run);
    }
    deliver(run, message->type, message->call, (Text){ message->text, message->length });
    run->calls.answering = NULL;
    if (message->type != MESSAGE_ABORT)
        heap_return_outside(run->vm, message);
}

static void replay_message(Run *run)
{
    Entry entry = run->journal->next;
    if (entry.tag == ENTRY_ABORT) {
        run->abort_requested = true;
        run->abort_text = entry.text;
        journal_advance(run);
        deliver(run, MESSAGE_ABORT, 0, entry.text);
        return;
    }
    Call *call = calls_find(&run->calls, entry.number);
    if (!call || (call->state != CALL_SENT && call->state != CALL_ABANDONED))
        journal_diverge(run, "it answers a call that the script is not waiting for");
    call_set_state(&run->calls, call, call->promise ? CALL_ANSWERED : CALL_CLOSED);
    journal_advance(run);
    deliver(run, entry.tag == ENTRY_RESOLVE ? MESSAGE_RESOLVE : MESSAGE_REJECT, entry.number, entry.text);
}

static void fire_timer(Run *run, Turn turn)
{
    static const EntryTag tags[] = { [TURN_TIMER] = ENTRY_TIMER,
                                     [TURN_EARLY_TIMER] = ENTRY_EARLY_TIMER,
                                     [TURN_OVERDUE_TIMER] = ENTRY_OVERDUE_TIMER };
    int64_t due = timers_next_due(run->vm);
    if (is_replaying(run) && due == NO_TIMER)
        journal_diverge(run, "it fires a timer that the script has not set");
    if (is_replaying(run))
        journal_advance(run);
    else if (is_recording(run))
        journal_append(run, (Entry){ .tag = tags[turn] });
    clock_reach(&run->clock, due, turn != TURN_TIMER);
    if (turn == TURN_EARLY_TIMER)
        run->calls.hold_until = due * 1000;
    if (turn == TURN_OVERDUE_TIMER) {
        run->phase = PHASE_OVERDUE;
        timers_close(run->vm);
    }
    if (!timers_fire_next(run->vm))
        end_with_pending_exception(run);
}

static void suspend(Run *run)
{
    Clock *clock = &run->clock;
    int64_t due = next_due(run);
    clock->lead = 0;
    clock->wake_at = MIN(due, clock->deadline);
    bool held = run->calls.unsent.first && run->calls.hold_until && clock_real(clock) < run->calls.hold_until;
    if (is_recording(run))
        journal_record_wait(run, !held);
    if (held)
        clock->wake_at = MIN(clock->wake_at, run->calls.hold_until);
    else
        calls_hand_out(run);
    request_release_inputs(run);
}

[[noreturn]] static void end_in_deadlock(Run *run)
{
    Vm *vm = run->vm;
    Buffer message = { .meter = &vm->meter };
    buffer_append_text(&message,
                       TEXT("The script awaits a promise that is still pending and can never settle: "
                            "no host call is in flight and no timer is set."));
    CodeSite site = {};
    const Promise *unhandled = first_unhandled_rejection(vm, &site);
    if (unhandled) {
        buffer_append_text(&message, TEXT(" The cause may be a rejection that nothing handled: "));
        inspect(vm, &message, unhandled->result, message.length + QUOTED_REJECTION_BYTES);
    }
    end_with_message(run, CORDON_ERROR_DEADLOCK, &message, site);
}

static void finish(Run *run)
{
    if (is_aborted(run)) {
        journal_note_ending(run, CORDON_ERROR_ABORTED);
        end_at_limit(run, CORDON_ERROR_ABORTED);
    }
    if (run->calls.awaited)
        run->clock.deadline = clock_real(&run->clock) + GRACE_NANOSECONDS;
    script_finish(run);
    journal_note_ending(run, CORDON_ERROR_NONE);
    run->outcome.ok = true;
}

/* False when the step is over. */
static bool take_turn(Run *run, Turn turn)
{
    run->clock.read_this_turn = false;
    switch (turn) {
    case TURN_MESSAGE:
        take_message(run);
        return true;
    case TURN_REPLAYED_MESSAGE:
        replay_message(run);
        return true;
    case TURN_REPLAYED_WAIT:
        journal_replay_wait(run);
        return true;
    case TURN_TIMER:
    case TURN_EARLY_TIMER:
    case TURN_OVERDUE_TIMER:
        fire_timer(run, turn);
        return true;
    case TURN_WAIT:
        suspend(run);
        return false;
    case TURN_FINISH:
        finish(run);
        return false;
    case TURN_DEADLOCK:
        end_in_deadlock(run);
    case TURN_TIMEOUT:
        break;
    }
    end_at_limit(run, CORDON_ERROR_TIMEOUT);
}

void loop_enter(Vm *vm)
{
    Run *run = run_of(vm);
    if (run->phase == PHASE_NEW) {
        run->phase = PHASE_RUNNING;
        if (run->options.record || run->options.journal.length)
            journal_open(run);
        script_begin(run);
    }
    do {
        spend_fuel(vm, (size_t)8 * FUEL_PER_STEP);
        if (vm->jobs && !jobs_run(vm))
            end_with_pending_exception(run);
    } while (take_turn(run, is_replaying(run) ? recorded_turn(run) : choose_turn(run)));
}
