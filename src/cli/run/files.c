#include "cli/run/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool check_json_file(const char *path, cordon_text contents, Bytes *problem)
{
    Bytes fault = { 0 };
    if (check_json(contents, &fault))
        return true;
    bytes_add_format(problem, "%s is not valid JSON: %s", file_label(path),
                     contents.length ? bytes_string(&fault) : "it is empty");
    bytes_free(&fault);
    return false;
}
