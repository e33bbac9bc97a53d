#include "cli/run/journal_file.h"

#include "cli/run/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    OWNER_ONLY = S_IRUSR | S_IWUSR
};

/* Returns NULL, or what went wrong. No child inherits a lock of this kind, so a command that outlives a
 * killed run doesn't keep the next one out. */
static const char *lock_and_read(JournalFile *file)
{
    struct stat status;
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    if (fcntl(file->descriptor, F_SETLK, &(struct flock){ .l_type = F_WRLCK, .l_whence = SEEK_SET }) != 0)
        return errno == EAGAIN || errno == EACCES ? "another run is using it" : strerror(errno);
    return read_to_end(file->descriptor, &file->contents);
}

bool journal_file_open(JournalFile *file, const char *path, Bytes *problem)
{
    *file = (JournalFile){ .path = path, .descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, OWNER_ONLY) };
    const char *failure = lock_and_read(file);
    if (failure)
        bytes_add_format(problem, "can't use the journal %s: %s", path, failure);
    return !failure;
}

/* A new file survives a power cut only once its folder has been synced too. */
static bool sync_folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    char *copy = must_have(slash ? strndup(path, (size_t)(slash - path) + 1) : strdup("."));
    int folder = open(copy, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = folder >= 0 && fsync(folder) == 0;
    if (folder >= 0)
        close(folder);
    free(copy);
    return synced;
}

/* The file may have been made by someone else's `touch`, and may end in an incomplete record. That must be
 * gone from the disk before a new one is written over it, or a second crash could leave a mixture of the two.
 */
static bool prepare_for_writing(JournalFile *file, uint64_t length)
{
    file->written = true;
    int descriptor = file->descriptor;
    bool has_remnant = file->contents.length > length;
    return fchmod(descriptor, OWNER_ONLY) == 0 &&
           (!has_remnant || (ftruncate(descriptor, (off_t)length) == 0 && fsync(descriptor) == 0)) &&
           lseek(descriptor, (off_t)length, SEEK_SET) >= 0 && (length > 0 || sync_folder_of(file->path));
}

bool journal_file_store(JournalFile *file, const cordon_event *record, Bytes *problem)
{
    const char *failure = NULL;
    if (record->offset + record->text.length > MAX_FILE_BYTES)
        failure = "it would be larger than 1 GiB";
    else if ((!file->written && !prepare_for_writing(file, record->offset)) ||
             !write_all(file->descriptor, record->text) || fsync(file->descriptor) != 0)
        failure = strerror(errno);
    if (failure)
        bytes_add_format(problem,
                         "can't write the journal %s: %s. The run was stopped, and can be continued.",
                         file->path, failure);
    return !failure;
}

void journal_file_close(JournalFile *file)
{
    if (file->path && file->descriptor >= 0)
        close(file->descriptor);
    bytes_free(&file->contents);
}
