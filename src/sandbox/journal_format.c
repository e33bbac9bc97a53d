#include "sandbox/journal_format.h"

#include "sandbox/checksum.h"

static const char signature[8] = { 'c', 'o', 'r', 'd', 'o', 'n', 'J', 1 };

static_assert(CORDON_ERROR_RUNTIME == 2 && CORDON_ERROR_ABORTED == 10 && sizeof(JournalStart) == 72,
              "stored journals hold these numbers");

typedef struct RecordHeader {
    uint32_t length, check;
} RecordHeader;

enum {
    HAS_NUMBER = 1,
    HAS_TIME = 2,
    HAS_HASH = 4,
    HAS_TEXT = 8,
    CHECKSUM_SIZE = sizeof(uint64_t),
};

/* About 140 years in microseconds, so that a time can be made nanoseconds and added to. */
#define LATEST_TIME (INT64_C(1) << 52)

static const uint8_t members[] = {
    [ENTRY_START] = HAS_TIME | HAS_HASH | HAS_TEXT,
    [ENTRY_CALL] = HAS_NUMBER | HAS_TIME | HAS_HASH | HAS_TEXT,
    [ENTRY_WAIT] = HAS_TIME,
    [ENTRY_RESOLVE] = HAS_NUMBER | HAS_TIME | HAS_TEXT,
    [ENTRY_REJECT] = HAS_NUMBER | HAS_TIME | HAS_TEXT,
    [ENTRY_CANCEL] = HAS_NUMBER | HAS_TIME,
    [ENTRY_ABORT] = HAS_TIME | HAS_TEXT,
    [ENTRY_CLOCK] = HAS_NUMBER | HAS_TIME,
    [ENTRY_EPOCH] = HAS_TIME,
    [ENTRY_RESTORE] = HAS_TIME,
    [ENTRY_END] = HAS_NUMBER | HAS_TIME | HAS_HASH,
};

static uint32_t length_check(uint32_t length)
{
    return ~(length * 0x9E3779B1U);
}

/* ---- Writing ---- */

static void append_number(Buffer *out, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        buffer_append_byte(out, (char)(number | 0x80));
    buffer_append_byte(out, (char)number);
}

void format_begin_journal(Buffer *out)
{
    buffer_append(out, signature, sizeof signature);
}

void format_begin_record(Buffer *out)
{
    buffer_extend(out, sizeof(RecordHeader));
}

void format_append_entry(Buffer *out, Entry entry)
{
    unsigned has = members[entry.tag];
    buffer_append_byte(out, (char)entry.tag);
    if (has & HAS_NUMBER)
        append_number(out, entry.number);
    if (has & HAS_TIME)
        append_number(out, (uint64_t)entry.time);
    if (has & HAS_HASH)
        buffer_append(out, &entry.hash, sizeof entry.hash);
    if (has & HAS_TEXT) {
        append_number(out, entry.text.length);
        buffer_reserve(out, entry.text.length + CHECKSUM_SIZE);
        buffer_append_text(out, entry.text);
    }
}

uint64_t format_end_record(Buffer *out, size_t start, uint64_t previous_sum)
{
    size_t length = out->length - start - sizeof(RecordHeader);
    RecordHeader header = { (uint32_t)length, length_check((uint32_t)length) };
    memcpy(out->data + start, &header, sizeof header);
    uint64_t sum = checksum(out->meter, previous_sum, (Text){ out->data + start + sizeof header, length });
    buffer_append(out, &sum, sizeof sum);
    return sum;
}

/* ---- Reading. Within a record, `private_offset` is short of `length` by more than the checksum. ---- */

static bool fail(cordon_journal_reader *reader, const char *error)
{
    reader->error = error;
    return false;
}

static bool check_signature(cordon_journal_reader *reader)
{
    cordon_text journal = reader->journal;
    if (memcmp(journal.data, signature, MIN(journal.length, sizeof signature - 1)) != 0)
        return fail(reader, "This is not a journal");
    if (journal.length >= sizeof signature &&
        journal.data[sizeof signature - 1] != signature[sizeof signature - 1])
        return fail(reader, "The journal is of a format that this release can't read");
    return journal.length >= sizeof signature;
}

uint64_t format_last_sum(const cordon_journal_reader *reader)
{
    uint64_t sum = 0;
    if (reader->length)
        memcpy(&sum, reader->journal.data + reader->length - CHECKSUM_SIZE, sizeof sum);
    return sum;
}

static bool open_record(Meter *meter, cordon_journal_reader *reader)
{
    cordon_text journal = reader->journal;
    if (!journal.data || (reader->length == 0 && !check_signature(reader)))
        return false;
    size_t start = MAX(reader->length, sizeof signature);
    RecordHeader header;
    if (journal.length - start < sizeof header)
        return false;
    memcpy(&header, journal.data + start, sizeof header);
    if (header.check != length_check(header.length) || header.length == 0)
        return fail(reader, "The journal is damaged: a record's length fails its check");
    start += sizeof header;
    if (journal.length - start < (size_t)header.length + CHECKSUM_SIZE)
        return false;
    uint64_t sum;
    memcpy(&sum, journal.data + start + header.length, sizeof sum);
    if (sum != checksum(meter, format_last_sum(reader), (Text){ journal.data + start, header.length }))
        return fail(reader, "The journal is damaged: a record fails its checksum");
    reader->private_offset = start;
    reader->length = start + header.length + CHECKSUM_SIZE;
    return true;
}

/* NULL if the record has fewer left. */
static const char *take_bytes(cordon_journal_reader *reader, uint64_t count)
{
    if (count > reader->length - CHECKSUM_SIZE - reader->private_offset)
        return NULL;
    reader->private_offset += count;
    return reader->journal.data + reader->private_offset - count;
}

static bool take_number(cordon_journal_reader *reader, uint64_t *number)
{
    *number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const char *byte = take_bytes(reader, 1);
        if (!byte)
            return false;
        *number |= (uint64_t)(*byte & 0x7F) << shift;
        if (!(*byte & 0x80))
            return true;
    }
    return false;
}

static bool take_members(cordon_journal_reader *reader, Entry *entry)
{
    unsigned has = members[entry->tag];
    uint64_t time = 0, length = 0;
    if ((has & HAS_NUMBER && !take_number(reader, &entry->number)) ||
        (has & HAS_TIME && !take_number(reader, &time)) || time > LATEST_TIME)
        return false;
    entry->time = (int64_t)time;
    if (has & HAS_HASH) {
        const char *hash = take_bytes(reader, sizeof entry->hash);
        if (!hash)
            return false;
        memcpy(&entry->hash, hash, sizeof entry->hash);
    }
    if (has & HAS_TEXT && !take_number(reader, &length))
        return false;
    entry->text = (Text){ take_bytes(reader, length), length };
    return entry->text.data != NULL;
}

static bool is_well_formed(const Entry *entry, bool first)
{
    if (entry->tag == ENTRY_START)
        return first && entry->text.length == sizeof(JournalStart);
    return !first && (entry->tag != ENTRY_END || entry->number <= CORDON_ERROR_INVALID);
}

bool format_read_entry(Meter *meter, cordon_journal_reader *reader, Entry *entry)
{
    bool first = reader->length == 0;
    if (reader->error ||
        (reader->private_offset + CHECKSUM_SIZE >= reader->length && !open_record(meter, reader)))
        return false;
    uint8_t tag = (uint8_t)reader->journal.data[reader->private_offset++];
    *entry = (Entry){ .tag = (EntryTag)tag };
    if (tag < ENTRY_START || tag > ENTRY_END || !take_members(reader, entry) || !is_well_formed(entry, first))
        return fail(reader, "The journal is damaged: a record holds a malformed entry");
    return true;
}

static bool find_public_type(EntryTag tag, cordon_journal_entry_type *type)
{
    static const EntryTag tags[] = {
        [CORDON_JOURNAL_START] = ENTRY_START,     [CORDON_JOURNAL_CALL] = ENTRY_CALL,
        [CORDON_JOURNAL_RESOLVE] = ENTRY_RESOLVE, [CORDON_JOURNAL_REJECT] = ENTRY_REJECT,
        [CORDON_JOURNAL_CANCEL] = ENTRY_CANCEL,   [CORDON_JOURNAL_ABORT] = ENTRY_ABORT,
        [CORDON_JOURNAL_RESTORE] = ENTRY_RESTORE, [CORDON_JOURNAL_END] = ENTRY_END,
    };
    for (size_t index = 0; index < COUNT_OF(tags); index++) {
        *type = (cordon_journal_entry_type)index;
        if (tags[index] == tag)
            return true;
    }
    return false;
}

bool cordon_journal_next(cordon_journal_reader *reader, cordon_journal_entry *entry)
{
    Entry read;
    cordon_journal_entry_type type;
    do {
        if (!format_read_entry(NULL, reader, &read))
            return false;
    } while (!find_public_type(read.tag, &type));
    *entry = (cordon_journal_entry){
        .type = type,
        .time_us = (uint64_t)read.time,
        .call = read.tag == ENTRY_END ? 0 : read.number,
        .text = { read.text.data, read.tag == ENTRY_START ? RUN_ID_LENGTH : read.text.length },
        .ending = read.tag == ENTRY_END ? (cordon_error_kind)read.number : CORDON_ERROR_NONE,
    };
    return true;
}
