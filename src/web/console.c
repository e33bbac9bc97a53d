#include "base/number_text.h"
#include "builtins/collections/table.h"
#include "runtime/error_stack.h"
#include "web/console_table.h"
#include "web/inspect.h"

typedef struct Console {
    Cell cell;
    size_t group_depth;
    Table counts, stopwatches; /* by label */
} Console;

/* A line that is being written. */
typedef struct Line {
    Buffer text;
    size_t limit;
    char storage[256];
} Line;

static Console *console_of(Vm *vm)
{
    WebState *state = web_state(vm);
    if (!state->console) {
        state->console = NEW_RECORD(vm, Console);
        state->console->counts = state->console->stopwatches = MAP_TABLE;
    }
    return state->console;
}

static void line_open(Vm *vm, Line *line)
{
    line->text = BUFFER_ON(&vm->meter, line->storage);
    line->limit = web_state(vm)->host->log_room(vm);
}

static void append_indented(Vm *vm, Buffer *out, Text text, size_t width, size_t limit)
{
    for (size_t at = 0; at < text.length && out->length <= limit; at++) {
        spend_fuel(vm, 2);
        if (at == 0 || text.data[at - 1] == '\n')
            meter_fill(&vm->meter, buffer_extend(out, width), ' ', width);
        buffer_append_byte(out, text.data[at]);
    }
}

static Value line_send(Vm *vm, Line *line, LogLevel level)
{
    const WebState *state = web_state(vm);
    Buffer indented = { .meter = &vm->meter };
    bool grouped = state->console && state->console->group_depth;
    if (grouped)
        append_indented(vm, &indented, buffer_text(&line->text), 2 * state->console->group_depth,
                        line->limit);
    state->host->log(vm, level, buffer_text(grouped ? &indented : &line->text));
    buffer_release(&line->text);
    return UNDEFINED;
}

static Value print_line(Vm *vm, LogLevel level, Args args)
{
    Line line;
    line_open(vm, &line);
    inspect_arguments(vm, &line.text, args, line.limit);
    return line_send(vm, &line, level);
}

static Value console_log(Vm *vm, Args args)
{
    return print_line(vm, LOG_LOG, args);
}

static Value console_info(Vm *vm, Args args)
{
    return print_line(vm, LOG_INFO, args);
}

static Value console_warn(Vm *vm, Args args)
{
    return print_line(vm, LOG_WARN, args);
}

static Value console_error(Vm *vm, Args args)
{
    return print_line(vm, LOG_ERROR, args);
}

static Value console_debug(Vm *vm, Args args)
{
    return print_line(vm, LOG_DEBUG, args);
}

static Value console_dir(Vm *vm, Args args)
{
    Line line;
    line_open(vm, &line);
    inspect_quoted(vm, &line.text, arg(args, 0), line.limit);
    return line_send(vm, &line, LOG_LOG);
}

static Value console_table(Vm *vm, Args args)
{
    if (!is_object(arg(args, 0)))
        return console_log(vm, args);
    Line line;
    line_open(vm, &line);
    if (!table_print(vm, &line.text, as_object(arg(args, 0)), arg(args, 1), line.limit))
        return THROWN;
    return line_send(vm, &line, LOG_LOG);
}

static void open_with_heading(Vm *vm, Line *line, Text heading, Args args)
{
    line_open(vm, line);
    buffer_append_text(&line->text, heading);
    if (args.count)
        buffer_append_text(&line->text, TEXT(": "));
    inspect_arguments(vm, &line->text, args, line->limit);
}

static Value console_trace(Vm *vm, Args args)
{
    Line line;
    open_with_heading(vm, &line, TEXT("Trace"), args);
    CodeSite sites[MAX_STACK_SITES];
    stack_append_sites(&line.text, sites, capture_stack(vm, sites, MAX_STACK_SITES, UNDEFINED));
    return line_send(vm, &line, LOG_ERROR);
}

static Value console_assert(Vm *vm, Args args)
{
    if (to_boolean(arg(args, 0)))
        return UNDEFINED;
    Line line;
    open_with_heading(vm, &line, TEXT("Assertion failed"), args_from(args, 1));
    return line_send(vm, &line, LOG_ERROR);
}

static Value console_group(Vm *vm, Args args)
{
    if (args.count)
        print_line(vm, LOG_LOG, args);
    console_of(vm)->group_depth++;
    return UNDEFINED;
}

static Value console_group_end(Vm *vm, UNUSED Args args)
{
    Console *console = console_of(vm);
    console->group_depth -= console->group_depth > 0;
    return UNDEFINED;
}

/* The log is no screen, so there is nothing to clear. */
static Value console_clear(UNUSED Vm *vm, UNUSED Args args)
{
    return UNDEFINED;
}

/* ---- Counters and stopwatches ---- */

static Value label_of(Vm *vm, Args args)
{
    return arg(args, 0) == UNDEFINED ? ATOM(default) : string_or_thrown(to_string(vm, arg(args, 0)));
}

static void open_with_label(Vm *vm, Line *line, Value label)
{
    line_open(vm, line);
    inspect(vm, &line->text, label, line->limit);
    buffer_append_text(&line->text, TEXT(": "));
}

static Value warn_of_label(Vm *vm, Value label, Text problem)
{
    Line line;
    open_with_label(vm, &line, label);
    buffer_append_text(&line.text, problem);
    return line_send(vm, &line, LOG_WARN);
}

static Value console_count(Vm *vm, Args args)
{
    Value label = label_of(vm, args);
    if (is_thrown(label))
        return THROWN;
    Value *entry = table_insert(vm, &console_of(vm)->counts, label);
    Value count = entry[1] = number_value(entry[1] == EMPTY ? 1 : as_number(entry[1]) + 1);
    Line line;
    open_with_label(vm, &line, label);
    inspect(vm, &line.text, count, line.limit);
    return line_send(vm, &line, LOG_LOG);
}

static Value console_count_reset(Vm *vm, Args args)
{
    Value label = label_of(vm, args);
    if (is_thrown(label))
        return THROWN;
    table_remove(vm, &console_of(vm)->counts, label);
    return UNDEFINED;
}

static Value console_time(Vm *vm, Args args)
{
    Value label = label_of(vm, args);
    if (is_thrown(label))
        return THROWN;
    Value now = number_value(web_elapsed_ms(vm));
    Value *entry = table_insert(vm, &console_of(vm)->stopwatches, label);
    if (entry[1] != EMPTY)
        return warn_of_label(vm, label, TEXT("console.time() has already been called with this label"));
    entry[1] = now;
    return UNDEFINED;
}

static Value report_time(Vm *vm, Value label, Args extras)
{
    const Value *entry = table_find(vm, &console_of(vm)->stopwatches, label);
    if (!entry)
        return warn_of_label(vm, label, TEXT("console.time() has not been called with this label"));
    double started = as_number(entry[1]);
    char digits[NUMBER_ROUNDED_CAPACITY];
    Line line;
    open_with_label(vm, &line, label);
    buffer_append(&line.text, digits, number_to_fixed(web_elapsed_ms(vm) - started, 3, digits));
    buffer_append_text(&line.text, extras.count ? TEXT("ms ") : TEXT("ms"));
    inspect_arguments(vm, &line.text, extras, line.limit);
    return line_send(vm, &line, LOG_LOG);
}

static Value console_time_log(Vm *vm, Args args)
{
    Value label = label_of(vm, args);
    return is_thrown(label) ? THROWN : report_time(vm, label, args_from(args, 1));
}

static Value console_time_end(Vm *vm, Args args)
{
    Value label = label_of(vm, args);
    if (is_thrown(label))
        return THROWN;
    report_time(vm, label, args_from(args, args.count));
    table_remove(vm, &console_of(vm)->stopwatches, label);
    return UNDEFINED;
}

static const BuiltinProperty console_methods[] = {
    METHOD("log", console_log, 0),
    METHOD("info", console_info, 0),
    METHOD("warn", console_warn, 0),
    METHOD("error", console_error, 0),
    METHOD("debug", console_debug, 0),
    METHOD("dir", console_dir, 0),
    METHOD("dirxml", console_log, 0),
    METHOD("table", console_table, 0),
    METHOD("trace", console_trace, 0),
    METHOD("assert", console_assert, 0),
    METHOD("group", console_group, 0),
    METHOD("groupCollapsed", console_group, 0),
    METHOD("groupEnd", console_group_end, 0),
    METHOD("clear", console_clear, 0),
    METHOD("count", console_count, 0),
    METHOD("countReset", console_count_reset, 0),
    METHOD("time", console_time, 0),
    METHOD("timeLog", console_time_log, 0),
    METHOD("timeEnd", console_time_end, 0),
    TO_STRING_TAG("console"),
};

const BuiltinObject console_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(console_methods),
};
