#include "cli/run/files.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SHOWN_BYTES = 24
};

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

static const char *file_label(const char *path)
{
    return is_standard_input(path) ? "standard input" : path;
}

const char *read_to_end(int descriptor, Bytes *contents)
{
    struct stat status;
    size_t size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    while (size <= MAX_FILE_BYTES && contents->length <= MAX_FILE_BYTES) {
        char *place = bytes_reserve(contents, contents->length ? 1 : size + 1);
        ssize_t count = read(descriptor, place, contents->capacity - contents->length);
        if (count <= 0)
            return count ? strerror(errno) : NULL;
        contents->length += (size_t)count;
    }
    return "it is larger than 1 GiB";
}

static bool refuse_file(const char *path, const char *failure, Bytes *problem)
{
    bytes_add_format(problem, "can't read %s: %s", file_label(path), failure);
    return false;
}

bool read_file(const char *path, Bytes *contents, Bytes *problem)
{
    int descriptor = is_standard_input(path) ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    const char *failure = descriptor < 0 ? strerror(errno) : read_to_end(descriptor, contents);
    if (descriptor > STDIN_FILENO)
        close(descriptor);
    return !failure || refuse_file(path, failure, problem);
}

bool read_text_file(const char *path, Bytes *contents, Bytes *problem)
{
    if (!read_file(path, contents, problem))
        return false;
    cordon_text text = bytes_text(contents);
    if (text_starts_with(text, cordon_string("\xFF\xFE")) ||
        text_starts_with(text, cordon_string("\xFE\xFF")))
        return refuse_file(path, "it is UTF-16; save it as UTF-8", problem);
    bytes_drop(contents, text.length - text_without_byte_order_mark(text).length);
    return true;
}

/* ---- What is wrong with a text ---- */

static void add_position(Bytes *problem, cordon_text text, size_t offset)
{
    size_t line = 1, column = 1;
    for (size_t at = 0; at < offset; at++) {
        bool starts_character = (text.data[at] & 0xC0) != 0x80;
        line += text.data[at] == '\n';
        column = text.data[at] == '\n' ? 1 : column + starts_character;
    }
    bytes_add_format(problem, " at line %zu, column %zu", line, column);
}

static bool check_utf8(cordon_text text, Bytes *problem)
{
    size_t valid = cordon_utf8_length(text);
    if (valid < text.length) {
        bytes_add_string(problem, "it has a byte that is not UTF-8");
        add_position(problem, text, valid);
    }
    return valid == text.length;
}

static void add_json_mistake(Bytes *problem, const cordon_json_reader *reader)
{
    cordon_text text = reader->text, rest = { text.data + reader->offset, text.length - reader->offset };
    size_t before = reader->offset;
    while (before && isspace((unsigned char)text.data[before - 1]))
        before--;
    if (before && text.data[before - 1] == ',' && rest.length && (*rest.data == ']' || *rest.data == '}')) {
        bytes_add_string(problem, "a trailing comma");
        add_position(problem, text, before - 1);
        return;
    }
    bytes_add_string(problem, reader->error);
    add_position(problem, text, reader->offset);
    size_t shown = 0;
    while (shown < rest.length && shown <= SHOWN_BYTES && (unsigned char)rest.data[shown] >= ' ')
        shown++;
    bytes_add_string(problem, shown ? ", before: " : "");
    bytes_add_excerpt(problem, (cordon_text){ rest.data, shown }, SHOWN_BYTES);
}

bool check_json(cordon_text text, Bytes *problem)
{
    if (!check_utf8(text, problem))
        return false;
    cordon_json_reader reader;
    cordon_json_open(&reader, text);
    while (!reader.error)
        if (cordon_json_next(&reader).type == CORDON_JSON_END)
            return true;
    add_json_mistake(problem, &reader);
    return false;
}

bool read_utf8_file(const char *path, Bytes *contents, Bytes *problem)
{
    if (!read_text_file(path, contents, problem))
        return false;
    Bytes fault = {};
    bool valid = check_utf8(bytes_text(contents), &fault) || refuse_file(path, bytes_string(&fault), problem);
    bytes_free(&fault);
    return valid;
}

bool check_json_file(const char *path, cordon_text contents, Bytes *problem)
{
    Bytes fault = {};
    if (check_json(contents, &fault))
        return true;
    bytes_add_format(problem, "%s is not valid JSON: %s", file_label(path),
                     contents.length ? bytes_string(&fault) : "it is empty");
    bytes_free(&fault);
    return false;
}
