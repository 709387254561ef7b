#include "input/origin.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static msprint_error *read_file(struct stream *stream, char *bytes, size_t size, size_t *got)
{
    struct origin *origin = (struct origin *)stream;
    ssize_t count;
    do
        count = origin->can_seek ? pread(origin->fd, bytes, size, (off_t)origin->offset)
                                 : read(origin->fd, bytes, size);
    while (count < 0 && errno == EINTR);
    if (count < 0)
        return error_system(errno, "cannot read");
    *got = (size_t)count;
    origin->offset += *got;
    if (origin->progress)
        origin->progress->advance(origin->progress, *got);
    return NULL;
}

static msprint_error *read_memory(struct stream *stream, char *bytes, size_t size, size_t *got)
{
    struct origin *origin = (struct origin *)stream;
    struct text all = {origin->memory, (size_t)origin->size};
    struct text next = text_upto(text_from(all, (size_t)origin->offset), size);
    memcpy(bytes, next.data, next.length);
    origin->offset += next.length;
    *got = next.length;
    return NULL;
}

static msprint_error *examine(struct origin *origin)
{
    struct stat status;
    if (fstat(origin->fd, &status) != 0)
        return error_system(errno, "cannot read");
    if (S_ISDIR(status.st_mode))
        return error_create(ERROR_REFUSED, "this is a directory; name a profile in it, or read "
                                           "them all with 'msprint summary'");
    if (!S_ISREG(status.st_mode))
        return NULL;
    origin->size = (uint64_t)status.st_size;
    /* Standard input may be part read already, and the files of /proc claim to be empty. */
    origin->can_seek = origin->size && (origin->owns_fd || lseek(origin->fd, 0, SEEK_CUR) == 0);
    if (origin->can_seek && !origin->owns_fd)
        (void)lseek(origin->fd, 0, SEEK_END); /* where reading it would leave it */
    if (origin->progress)
        origin->progress->expect(origin->progress, origin->size);
    return NULL;
}

msprint_error *origin_open(struct origin *origin, const char *path, struct progress *progress)
{
    *origin = (struct origin){.stream.read = read_file, .fd = STDIN_FILENO, .progress = progress};
    if (strcmp(path, "-") != 0) {
        origin->fd = open(path, O_RDONLY | O_CLOEXEC);
        if (origin->fd < 0)
            return error_system(errno, "cannot open");
        origin->owns_fd = true;
    }
    msprint_error *error = examine(origin);
    if (error)
        origin_close(origin);
    return error;
}

void origin_open_memory(struct origin *origin, struct text memory)
{
    *origin = (struct origin){
        .stream.read = read_memory, .memory = memory.data, .can_seek = true, .size = memory.length};
}

void origin_clone(struct origin *copy, const struct origin *original, uint64_t offset)
{
    *copy = (struct origin){.stream = {.read = original->stream.read, .position = offset},
                            .memory = original->memory,
                            .fd = original->fd,
                            .can_seek = true,
                            .size = original->size,
                            .offset = offset,
                            .progress = original->progress};
}

void origin_close(struct origin *origin)
{
    stream_deinit(&origin->stream);
    if (origin->owns_fd)
        close(origin->fd);
}
