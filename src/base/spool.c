#include "base/spool.h"

#include "base/buffer.h"
#include "base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const char *temporary_directory(void)
{
    const char *directory = getenv("TMPDIR");
    return directory && *directory ? directory : "/tmp";
}

static msprint_error *spool_error(int errno_value)
{
    return error_create(ERROR_SYSTEM,
                        "cannot use a temporary file in %s: %s; "
                        "set TMPDIR to a directory with room",
                        temporary_directory(), strerror(errno_value));
}

static msprint_error *open_unlinked(int *fd)
{
#ifdef O_TMPFILE
    /* Never has a name, so not even a signal can leave it behind. Some file systems lack it. */
    *fd = open(temporary_directory(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (*fd >= 0)
        return NULL;
#endif
    struct buffer path = {0};
    buffer_format(&path, "%s/msprint.XXXXXX", temporary_directory());
    msprint_error *error = buffer_check(&path);
    if (!error) {
        *fd = mkostemp(path.data, O_CLOEXEC);
        if (*fd < 0 || unlink(path.data) != 0)
            error = spool_error(errno);
    }
    buffer_deinit(&path);
    return error;
}

static msprint_error *spill(void *context, const char *bytes, size_t count)
{
    struct spool *spool = context;
    if (spool->fd < 0)
        TRY(open_unlinked(&spool->fd));
    int failure = write_fully(spool->fd, bytes, count);
    return failure ? spool_error(failure) : NULL;
}

msprint_error *spool_init(struct spool *spool, size_t memory_limit)
{
    spool->fd = -1;
    return writer_init(&spool->writer, memory_limit, spill, spool);
}

void spool_deinit(struct spool *spool)
{
    writer_deinit(&spool->writer);
    if (spool->fd >= 0)
        close(spool->fd);
}

bool spool_has_directory(void)
{
    return access(temporary_directory(), W_OK | X_OK) == 0;
}

msprint_error *spool_read(const struct spool *spool, uint64_t start, char *bytes, size_t count)
{
    uint64_t in_file = spool->writer.drained;
    while (count && start < in_file) {
        ssize_t got =
            pread(spool->fd, bytes, (size_t)number_min(count, in_file - start), (off_t)start);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return spool_error(got ? errno : EIO);
        bytes += got;
        start += (uint64_t)got;
        count -= (size_t)got;
    }
    if (count)
        memcpy(bytes, spool->writer.data + (size_t)(start - in_file), count);
    return NULL;
}

void spool_copy(const struct spool *spool, uint64_t start, uint64_t end, struct writer *out)
{
    while (start < end && !out->error) {
        if (out->used == out->capacity)
            error_destroy(writer_flush(out));
        size_t count = (size_t)number_min(end - start, out->capacity - out->used);
        writer_fail(out, spool_read(spool, start, out->data + out->used, count));
        out->used += count;
        start += count;
    }
}
