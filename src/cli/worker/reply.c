#include "cli/worker/reply.h"

#include "cli/outcome.h"
#include "cli/worker/base64.h"

static inline Bytes *begin_message(Output *output, const char *type, cordon_text id)
{
    bytes_add_string(&output->buffer, "{\"type\":\"");
    bytes_add_string(&output->buffer, type);
    bytes_add_string(&output->buffer, "\",\"id\":");
    bytes_add_text(&output->buffer, id);
    return &output->buffer;
}

static void write_call_members(Bytes *out, const cordon_event *event)
{
    bytes_add_string(out, "\"call\":");
    bytes_add_number(out, event->call);
    if (event->type == CORDON_EVENT_CANCEL)
        return;
    if (event->id.length) {
        bytes_add_string(out, ",\"callId\":");
        bytes_add_quoted(out, event->id);
    }
    bytes_add_string(out, ",\"name\":");
    bytes_add_quoted(out, event->name);
    bytes_add_string(out, ",\"args\":");
    bytes_add_text(out, event->text);
}

static void write_record_members(Bytes *out, const cordon_event *event)
{
    bytes_add_string(out, "\"offset\":");
    bytes_add_number(out, event->offset);
    bytes_add_string(out, ",\"data\":\"");
    base64_append(out, event->text);
    bytes_add_string(out, "\"");
}

void send_event(Output *output, cordon_text id, const cordon_event *event)
{
    static const struct {
        const char *type;
        void (*write_members)(Bytes *out, const cordon_event *event);
    } forms[] = {
        [CORDON_EVENT_LOG] = { "log", write_log_members },
        [CORDON_EVENT_CALL] = { "call", write_call_members },
        [CORDON_EVENT_CANCEL] = { "cancel", write_call_members },
        [CORDON_EVENT_RECORD] = { "record", write_record_members },
        [CORDON_EVENT_UNKNOWN] = { "unknown", write_call_members },
    };
    Bytes *out = begin_message(output, forms[event->type].type, id);
    bytes_add_string(out, ",");
    forms[event->type].write_members(out, event);
    bytes_add_string(out, "}\n");
}

void send_done(Output *output, cordon_text id, const cordon_outcome *outcome)
{
    Bytes *out = begin_message(output, "done", id);
    bytes_add_string(out, ",");
    write_outcome_members(out, outcome);
    bytes_add_string(out, "}\n");
}

void send_notice(Output *output, const char *type, cordon_text id)
{
    bytes_add_string(begin_message(output, type, id), "}\n");
}

void send_error(Output *output, cordon_text message)
{
    bytes_add_string(&output->buffer, "{\"type\":\"error\",\"message\":");
    bytes_add_quoted(&output->buffer, message);
    bytes_add_string(&output->buffer, "}\n");
}
