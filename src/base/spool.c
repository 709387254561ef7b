#include "base/spool.h"

#include "base/number.h"
#include "base/temporary.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static msprint_error *spool_error(int errno_value)
{
    return error_create(ERROR_SYSTEM,
                        "cannot use a temporary file in %s: %s; "
                        "set TMPDIR to a directory with room",
                        temporary_directory(), strerror(errno_value));
}

static msprint_error *spill(void *context, const char *bytes, size_t count)
{
    struct spool *spool = context;
    int failure = spool->fd < 0 ? temporary_open(temporary_directory(), &spool->fd) : 0;
    failure = failure ? failure : write_fully(spool->fd, bytes, count);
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
