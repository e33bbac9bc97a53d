#include "cli/run/display.h"

#include "cli/outcome.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define PLAIN "0"
#define BOLD "1"
#define DIM "2"
#define BOLD_RED "1;31"
#define RED "31"
#define GREEN "32"
#define YELLOW "33"
#define CYAN "36"

/* Deeper parts of a result stay on one line, so that indenting can't multiply its size without bound. */
enum {
    MAX_INDENTED_DEPTH = 32
};

static Screen screen_open(int descriptor)
{
    const char *no_colour = getenv("NO_COLOR");
    const char *kind = getenv("TERM");
    bool terminal = isatty(descriptor);
    bool wanted = !(no_colour && *no_colour) && !(kind && strcmp(kind, "dumb") == 0);
    return (Screen){ .descriptor = descriptor, .terminal = terminal, .colour = terminal && wanted };
}

/* The length of the control character at the start of `text`, whose code goes to `*code`, or 0. Those that
 * reverse the direction of text count too. */
static size_t control_length(const uint8_t *text, size_t length, unsigned *code)
{
    *code = text[0];
    if (text[0] < ' ' || text[0] == 0x7F)
        return text[0] != '\n' && text[0] != '\t';
    if (text[0] == 0xC2 && length >= 2) {
        *code = text[1];
        return *code < 0xA0 ? 2 : 0;
    }
    if (text[0] != 0xE2 || length < 3)
        return 0;
    *code = 0x2000 | (text[1] & 0x3FU) << 6 | (text[2] & 0x3FU);
    return (*code >= 0x202A && *code <= 0x202E) || (*code >= 0x2066 && *code <= 0x2069) ? 3 : 0;
}

/* The escape is JSON's, so a result stays valid. */
static void print(Screen *screen, cordon_text text)
{
    size_t copied = 0;
    for (size_t at = 0; screen->terminal && at < text.length; at++) {
        unsigned code;
        size_t length = control_length((const uint8_t *)text.data + at, text.length - at, &code);
        if (!length)
            continue;
        bytes_add(&screen->text, text.data + copied, at - copied);
        bytes_add_format(&screen->text, "\\u%04x", code);
        copied = at + length;
        at = copied - 1;
    }
    if (copied < text.length)
        bytes_add(&screen->text, text.data + copied, text.length - copied);
}

static void set_style(Screen *screen, const char *style)
{
    if (screen->colour)
        bytes_add_format(&screen->text, "\033[%sm", style);
}

static void print_styled(Screen *screen, const char *style, cordon_text text)
{
    if (style)
        set_style(screen, style);
    print(screen, text);
    if (style)
        set_style(screen, PLAIN);
}

/* ---- The result ---- */

static const char *token_style(cordon_json_type type)
{
    switch (type) {
    case CORDON_JSON_KEY:
        return CYAN;
    case CORDON_JSON_STRING:
        return GREEN;
    case CORDON_JSON_NUMBER:
    case CORDON_JSON_TRUE:
    case CORDON_JSON_FALSE:
        return YELLOW;
    case CORDON_JSON_NULL:
        return DIM;
    default:
        return NULL;
    }
}

static void print_indented(Screen *screen, cordon_text json)
{
    cordon_json_reader reader;
    cordon_json_open(&reader, json);
    bool just_opened = false, after_key = false;
    do {
        uint32_t depth = reader.depth;
        cordon_json_token token =
            depth < MAX_INDENTED_DEPTH ? cordon_json_next(&reader) : cordon_json_next_whole(&reader);
        bool closes = reader.depth < depth;
        if (after_key)
            bytes_add_string(&screen->text, ": ");
        else if (depth && !(just_opened && closes))
            bytes_add_format(&screen->text, "%s\n%*s", just_opened || closes ? "" : ",",
                             2 * (int)(depth - closes), "");
        print_styled(screen, token_style(token.type), token.text);
        just_opened = reader.depth > depth;
        after_key = token.type == CORDON_JSON_KEY;
    } while (reader.depth && !reader.error);
}

static void print_json(Screen *screen, cordon_text json)
{
    if (screen->terminal)
        print_indented(screen, json);
    else
        print(screen, json);
    bytes_add_string(&screen->text, "\n");
}

/* ---- Errors ---- */

/* Takes the first line off `text`. */
static cordon_text take_line(cordon_text *text)
{
    const char *end = memchr(text->data, '\n', text->length);
    cordon_text line = { text->data, end ? (size_t)(end - text->data) : text->length };
    size_t taken = line.length + (end != NULL);
    *text = (cordon_text){ text->data + taken, text->length - taken };
    return line;
}

static void print_frame(Screen *screen, cordon_text frame)
{
    while (frame.length) {
        cordon_text line = take_line(&frame);
        bytes_add_string(&screen->text, "    ");
        print_styled(screen, frame.length ? NULL : BOLD_RED, line);
        bytes_add_string(&screen->text, "\n");
    }
}

/* Leaves out the stack's heading, which repeats the message, and a lone frame, which repeats the position. */
static void print_stack(Screen *screen, cordon_text stack)
{
    const char marker[] = "\n    at ";
    const char *first = stack.length ? memmem(stack.data, stack.length, marker, sizeof marker - 1) : NULL;
    if (!first)
        return;
    cordon_text frames = { first + 1, stack.length - (size_t)(first + 1 - stack.data) };
    if (!memchr(frames.data, '\n', frames.length))
        return;
    print_styled(screen, DIM, frames);
    bytes_add_string(&screen->text, "\n");
}

static void print_error(Screen *screen, const cordon_error *error, const char *source)
{
    set_style(screen, BOLD_RED);
    bytes_add_format(&screen->text, "error[%s]: ", cordon_error_kind_name(error->kind));
    set_style(screen, PLAIN ";" BOLD);
    if (error->name.length && !text_is(error->name, "Error")) {
        print(screen, error->name);
        bytes_add_string(&screen->text, ": ");
    }
    print(screen, error->message);
    set_style(screen, PLAIN);
    bytes_add_string(&screen->text, "\n");
    if (error->line) {
        bytes_add_string(&screen->text, "  --> ");
        print(screen, cordon_string(source));
        bytes_add_format(&screen->text, ":%u:%u\n", error->line, error->column);
    }
    print_frame(screen, error->frame);
    print_stack(screen, error->stack);
}

/* ---- The display ---- */

Display display_open(bool json)
{
    return (
        Display){ .output = screen_open(STDOUT_FILENO), .errors = screen_open(STDERR_FILENO), .json = json };
}

void display_log(Display *display, const cordon_event *log)
{
    if (display->json) {
        bytes_add_string(&display->logs, display->logs.length ? ",{" : "{");
        write_log_members(&display->logs, log);
        bytes_add_string(&display->logs, "}");
        return;
    }
    const char *style = text_is(log->name, "error") ? RED : text_is(log->name, "warn") ? YELLOW : NULL;
    print_styled(&display->errors, style, log->text);
    bytes_add_string(&display->errors.text, "\n");
}

void display_diagnostics(Display *display, cordon_text text)
{
    print(&display->errors, text);
}

void display_text(Display *display, cordon_text text)
{
    print(&display->output, text);
}

static void print_done_object(Display *display, const cordon_outcome *outcome)
{
    Bytes done = {};
    bytes_add_string(&done, "{\"type\":\"done\",");
    write_outcome_members(&done, outcome);
    bytes_add_string(&done, ",\"logs\":[");
    bytes_add_text(&done, bytes_text(&display->logs));
    bytes_add_string(&done, "]}");
    print_json(&display->output, bytes_text(&done));
    bytes_free(&done);
}

void display_outcome(Display *display, const cordon_outcome *outcome, const char *source)
{
    if (display->json) {
        print_done_object(display, outcome);
        return;
    }
    if (outcome->ok) {
        if (outcome->value.data)
            print_json(&display->output, outcome->value);
        return;
    }
    print_error(&display->errors, &outcome->error, source);
    if (outcome->pending_count)
        bytes_add_format(&display->errors.text,
                         "note: %zu host call%s unanswered, and may have taken effect\n",
                         outcome->pending_count, outcome->pending_count == 1 ? " was" : "s were");
}

void display_flush(Display *display)
{
    write_all(display->errors.descriptor, bytes_text(&display->errors.text));
    if (!write_all(display->output.descriptor, bytes_text(&display->output.text)) && errno != EPIPE)
        fatal(EXIT_FAILURE, "can't write the result: %s", strerror(errno));
    display->errors.text.length = display->output.text.length = 0;
}

void display_close(Display *display)
{
    display_flush(display);
    bytes_free(&display->output.text);
    bytes_free(&display->errors.text);
    bytes_free(&display->logs);
}
