/* Reads the files that the command line names. The path "-" is standard input.
 *
 * Each function returns false if the file can't be used, having added to `problem` a message that names it.
 */
#pragma once

#include "cli/bytes.h"

enum {
    MAX_FILE_BYTES = 1 << 30
};

/* Reads into the empty `contents`. Unlike the others, it returns NULL, or why it stopped short. */
const char *read_to_end(int descriptor, Bytes *contents);

/* Reads any bytes into the empty `contents`. */
bool read_file(const char *path, Bytes *contents, Bytes *problem);

/* Reads UTF-8 text into the empty `contents`, without its byte-order mark. */
bool read_text_file(const char *path, Bytes *contents, Bytes *problem);

/* The same, but bytes that aren't UTF-8 are refused, where the engine would take each for U+FFFD. */
bool read_utf8_file(const char *path, Bytes *contents, Bytes *problem);

/* If `text` isn't JSON, adds what is wrong and where to `problem`, and returns false. */
bool check_json(cordon_text text, Bytes *problem);

/* Checks that the `contents` read from `path` are JSON. */
bool check_json_file(const char *path, cordon_text contents, Bytes *problem);
