/* Log lines wait in one buffer, each after a header, until the host has read them. */
#include <inttypes.h>
#include <stdio.h>

#include "sandbox/run.h"

typedef struct LineHeader {
    uint64_t length : 56;
    uint64_t level : 8;
} LineHeader;

static const char *const level_names[] = {
    [LOG_LOG] = "log", [LOG_INFO] = "info", [LOG_WARN] = "warn", [LOG_ERROR] = "error", [LOG_DEBUG] = "debug",
};

static void append_line(Run *run, LogLevel level, Text line)
{
    Logs *logs = &run->logs;
    if (is_replaying(run))
        return;
    if (logs->read == logs->written)
        logs->lines.length = logs->written = logs->released = logs->read = 0;
    LineHeader header = { .length = line.length, .level = level };
    buffer_reserve(&logs->lines, sizeof header + line.length);
    buffer_append(&logs->lines, &header, sizeof header);
    buffer_append_text(&logs->lines, line);
    logs->written = logs->lines.length;
    if (!is_recording(run))
        logs->released = logs->written;
}

size_t logs_room(Vm *vm)
{
    const Logs *logs = &run_of(vm)->logs;
    return logs->dropped ? 0 : logs->room;
}

void logs_write(Vm *vm, LogLevel level, Text line)
{
    Run *run = run_of(vm);
    if (line.length >= logs_room(vm)) {
        run->logs.dropped++;
        return;
    }
    run->logs.room -= line.length + 1;
    append_line(run, level, line);
}

void logs_warn(Run *run, Text line)
{
    append_line(run, LOG_WARN, line);
}

void logs_close(Logs *logs, uint64_t limit)
{
    logs->released = logs->written;
    if (logs->dropped)
        (void)snprintf(logs->last_line, sizeof logs->last_line,
                       "%" PRIu64 " log %s dropped: the limit is %" PRIu64 " bytes", logs->dropped,
                       logs->dropped == 1 ? "line was" : "lines were", limit);
}

static bool give_line(cordon_event *event, LogLevel level, cordon_text text)
{
    *event =
        (cordon_event){ .type = CORDON_EVENT_LOG, .name = cordon_string(level_names[level]), .text = text };
    return true;
}

bool logs_next(Logs *logs, cordon_event *event)
{
    if (logs->read < logs->released) {
        LineHeader header;
        const char *start = logs->lines.data + logs->read;
        memcpy(&header, start, sizeof header);
        logs->read += sizeof header + header.length;
        return give_line(event, (LogLevel)header.level,
                         (cordon_text){ start + sizeof header, header.length });
    }
    if (!logs->dropped || !logs->last_line[0])
        return false;
    logs->dropped = 0;
    return give_line(event, LOG_WARN, cordon_string(logs->last_line));
}
