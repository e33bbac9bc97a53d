/* `--journal FILE`: the file that holds a run's journal, locked for as long as the run lasts. */
#pragma once

#include "cli/bytes.h"

/* All zeros is none. */
typedef struct JournalFile {
    const char *path;
    int descriptor;
    Bytes contents; /* as it was found */
    bool written;
} JournalFile;

/* Creates or opens the file, locks it, and reads it. False, with a message in `problem`, if it can't. */
bool journal_file_open(JournalFile *file, const char *path, Bytes *problem);

/* Returns when the record is on the disk. False, with a message in `problem`, if it may not be. */
bool journal_file_store(JournalFile *file, const cordon_event *record, Bytes *problem);

void journal_file_close(JournalFile *file);
