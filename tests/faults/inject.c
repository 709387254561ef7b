/*
 * Linked into the command with --wrap, to fail its allocations, reads and writes one at a time.
 * FAULT=N fails the Nth of them. The file that FAULT_MARK names is made if the run gets that far.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_due(int errno_value)
{
    static atomic_long calls;
    const char *chosen = getenv("FAULT");
    const char *mark = getenv("FAULT_MARK");
    if (!chosen || !mark || ++calls != strtol(chosen, NULL, 10))
        return false;
    close(open(mark, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    errno = errno_value;
    return true;
}

/* NOLINTBEGIN(bugprone-*,cert-*): the linker chooses these names. */
#define WRAP(type, name, parameters, arguments, errno_value, failure)                              \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return is_due(errno_value) ? failure : __real_##name arguments;                            \
    }

WRAP(void *, malloc, (size_t size), (size), ENOMEM, NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), ENOMEM, NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), ENOMEM, NULL)
WRAP(ssize_t, read, (int fd, void *to, size_t size), (fd, to, size), EIO, -1)
WRAP(ssize_t, write, (int fd, const void *from, size_t size), (fd, from, size), ENOSPC, -1)
#ifdef __GLIBC__
WRAP(ssize_t, pread64, (int fd, void *to, size_t size, off_t at), (fd, to, size, at), EIO, -1)
#endif
/* NOLINTEND(bugprone-*,cert-*) */
