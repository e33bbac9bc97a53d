/* `cordon journal`: what a recorded run has done, as a timeline. */
#include "cli/run/display.h"
#include "cli/run/files.h"
#include "cli/settings.h"
#include "cli/subcommands.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

enum {
    SHOWN_BYTES = 60
};

static const char usage[] =
    "Usage: cordon journal FILE [OPTIONS]\n"
    "\n"
    "Shows the calls in a journal of `cordon run --journal`, with their answers and timing.\n";

static const Flag flags[] = {
    { "full", 0, NULL, flag_set, 0, "Show long answers whole" },
};

typedef struct SeenCall {
    uint64_t number, time_us;
    cordon_text name;
    bool open;
} SeenCall;

typedef struct Timeline {
    Bytes text;
    Bytes calls; /* of SeenCall, by number */
    size_t shown_bytes;
    bool ended;
} Timeline;

static void add_duration(Bytes *out, uint64_t microseconds)
{
    if (microseconds < 1000000)
        bytes_add_format(out, "%.1f ms", (double)microseconds / 1e3);
    else
        bytes_add_format(out, "%.1f s", (double)microseconds / 1e6);
}

static void add_date(Bytes *out, uint64_t microseconds)
{
    time_t seconds = (time_t)(microseconds / 1000000);
    char date[32];
    bytes_add(out, date, strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S UTC", gmtime(&seconds)));
}

/* On one line, whatever the layout of the host's JSON. */
static void add_one_line(Bytes *out, cordon_text text, size_t limit)
{
    size_t start = out->length;
    bytes_add_excerpt(out, text, limit);
    for (size_t at = start; at < out->length; at++)
        if (out->data[at] == '\n' || out->data[at] == '\r' || out->data[at] == '\t')
            out->data[at] = ' ';
}

static void begin_line(Timeline *timeline, const cordon_journal_entry *entry, const char *what)
{
    bytes_add_format(&timeline->text, "%10.3f s  %-8s", (double)entry->time_us / 1e6, what);
}

static void add_call(Timeline *timeline, const SeenCall *call)
{
    bytes_add_format(&timeline->text, "#%" PRIu64 " ", call->number);
    add_one_line(&timeline->text, call->name, SIZE_MAX);
}

static int compare_numbers(const void *left, const void *right)
{
    uint64_t first = ((const SeenCall *)left)->number, second = ((const SeenCall *)right)->number;
    return (first > second) - (first < second);
}

static void show_settling(Timeline *timeline, const cordon_journal_entry *entry, const char *what)
{
    size_t count = BYTES_COUNT(timeline->calls, SeenCall);
    SeenCall unseen = { entry->call, entry->time_us, cordon_string("?"), false };
    SeenCall *call =
        count ? bsearch(&unseen, timeline->calls.data, count, sizeof unseen, compare_numbers) : NULL;
    call = call ? call : &unseen;
    call->open &= entry->type == CORDON_JOURNAL_CANCEL;
    begin_line(timeline, entry, what);
    add_call(timeline, call);
    bytes_add_string(&timeline->text, " after ");
    add_duration(&timeline->text, entry->time_us - call->time_us);
    bytes_add_string(&timeline->text, entry->text.length ? ": " : "");
    add_one_line(&timeline->text, entry->text, timeline->shown_bytes);
}

static void show_entry(Timeline *timeline, const cordon_journal_entry *entry)
{
    Bytes *out = &timeline->text;
    switch (entry->type) {
    case CORDON_JOURNAL_START:
        bytes_add_string(out, "run ");
        add_one_line(out, entry->text, SIZE_MAX);
        bytes_add_string(out, ", started ");
        add_date(out, entry->time_us);
        break;
    case CORDON_JOURNAL_RESTORE:
        bytes_add_string(out, "restored ");
        add_date(out, entry->time_us);
        break;
    case CORDON_JOURNAL_CALL: {
        SeenCall call = { entry->call, entry->time_us, entry->text, true };
        bytes_add(&timeline->calls, &call, sizeof call);
        begin_line(timeline, entry, "call");
        add_call(timeline, &call);
        break;
    }
    case CORDON_JOURNAL_RESOLVE:
        show_settling(timeline, entry, "answer");
        break;
    case CORDON_JOURNAL_REJECT:
        show_settling(timeline, entry, "error");
        break;
    case CORDON_JOURNAL_CANCEL:
        show_settling(timeline, entry, "cancel");
        break;
    case CORDON_JOURNAL_ABORT:
        begin_line(timeline, entry, "abort");
        add_one_line(out, entry->text, timeline->shown_bytes);
        break;
    case CORDON_JOURNAL_END:
        begin_line(timeline, entry, "end");
        bytes_add_string(out, entry->ending ? "failed: " : "succeeded");
        bytes_add_string(out, entry->ending ? cordon_error_kind_name(entry->ending) : "");
        timeline->ended = true;
        break;
    }
    bytes_add_string(out, "\n");
}

static void show_summary(Timeline *timeline, const cordon_journal_reader *reader)
{
    if (!timeline->ended)
        bytes_add_string(&timeline->text,
                         reader->length ? "The run has not ended.\n" : "Nothing has been recorded.\n");
    for (size_t i = 0; i < BYTES_COUNT(timeline->calls, SeenCall); i++) {
        const SeenCall *call = &BYTES_ITEMS(timeline->calls, SeenCall)[i];
        if (call->open) {
            add_call(timeline, call);
            bytes_add_string(&timeline->text, " has no answer, and may have taken effect.\n");
        }
    }
    if (reader->length < reader->journal.length)
        bytes_add_string(&timeline->text, "The last record is incomplete, and a restore drops it.\n");
}

int journal_main(int argc, char **argv)
{
    bool full = false;
    int first = parse_flags(argc, argv, flags, COUNT_OF(flags), usage, &full);
    if (argc - first != 1)
        fatal(EXIT_USAGE, "give one journal; see `cordon journal --help`");
    Bytes contents = {}, problem = {};
    if (!read_file(argv[first], &contents, &problem))
        fatal(EXIT_USAGE, "%s", bytes_string(&problem));

    Timeline timeline = { .shown_bytes = full ? SIZE_MAX : SHOWN_BYTES };
    cordon_journal_reader reader = { .journal = bytes_text(&contents) };
    for (cordon_journal_entry entry; cordon_journal_next(&reader, &entry);)
        show_entry(&timeline, &entry);
    if (!reader.error)
        show_summary(&timeline, &reader);
    Display display = display_open(false);
    display_text(&display, bytes_text(&timeline.text));
    display_close(&display);
    bytes_free(&timeline.text);
    bytes_free(&timeline.calls);
    bytes_free(&contents);
    if (reader.error)
        fatal(EXIT_USAGE, "%s: %s", argv[first], reader.error);
    return EXIT_SUCCESS;
}
