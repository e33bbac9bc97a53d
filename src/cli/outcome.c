#include "cli/outcome.h"

static void write_error(Bytes *out, const cordon_error *error)
{
    bytes_add_string(out, "{\"kind\":\"");
    bytes_add_string(out, cordon_error_kind_name(error->kind));
    bytes_add_string(out, "\",\"name\":");
    bytes_add_quoted(out, error->name);
    bytes_add_string(out, ",\"message\":");
    bytes_add_quoted(out, error->message);
    if (error->line) {
        bytes_add_string(out, ",\"line\":");
        bytes_add_number(out, error->line);
        bytes_add_string(out, ",\"column\":");
        bytes_add_number(out, error->column);
    }
    if (error->frame.length) {
        bytes_add_string(out, ",\"frame\":");
        bytes_add_quoted(out, error->frame);
    }
    if (error->stack.length) {
        bytes_add_string(out, ",\"stack\":");
        bytes_add_quoted(out, error->stack);
    }
    bytes_add_string(out, "}");
}

static void write_stats(Bytes *out, const cordon_stats *stats)
{
    bytes_add_string(out, "{\"wallUs\":");
    bytes_add_number(out, stats->wall_us);
    bytes_add_string(out, ",\"computeUs\":");
    bytes_add_number(out, stats->compute_us);
    bytes_add_string(out, ",\"peakBytes\":");
    bytes_add_number(out, stats->peak_bytes);
    bytes_add_string(out, ",\"calls\":");
    bytes_add_number(out, stats->calls);
    bytes_add_string(out, "}");
}

void write_outcome_members(Bytes *out, const cordon_outcome *outcome)
{
    if (!outcome->ok) {
        bytes_add_string(out, "\"ok\":false,\"error\":");
        write_error(out, &outcome->error);
    } else if (outcome->value.data) {
        bytes_add_string(out, "\"ok\":true,\"value\":");
        bytes_add_text(out, outcome->value);
    } else {
        bytes_add_string(out, "\"ok\":true");
    }
    bytes_add_string(out, ",\"pending\":[");
    for (size_t i = 0; i < outcome->pending_count; i++) {
        if (i)
            bytes_add_string(out, ",");
        bytes_add_number(out, outcome->pending[i]);
    }
    bytes_add_string(out, "],\"stats\":");
    write_stats(out, &outcome->stats);
}

void write_log_members(Bytes *out, const cordon_event *log)
{
    bytes_add_string(out, "\"level\":");
    bytes_add_quoted(out, log->name);
    bytes_add_string(out, ",\"text\":");
    bytes_add_quoted(out, log->text);
}

void write_description(Bytes *out, const cordon_options *options)
{
    size_t length = cordon_describe(options, NULL, 0);
    cordon_describe(options, bytes_reserve(out, length + 1), length + 1);
    out->length += length;
}

cordon_outcome failed_outcome(cordon_error_kind kind, cordon_text message)
{
    return (cordon_outcome){ .error = { .kind = kind, .name = cordon_string("Error"), .message = message } };
}
