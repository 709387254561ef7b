#include "base/temporary.h"

#include "base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

const char *temporary_directory(void)
{
    const char *directory = getenv("TMPDIR");
    return directory && *directory ? directory : "/tmp";
}

int temporary_open(const char *directory, int *fd)
{
#ifdef O_TMPFILE
    /* Never has a name, so not even a signal can leave it behind. Some file systems lack it. */
    *fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (*fd >= 0)
        return 0;
#endif
    struct buffer path = {0};
    buffer_format(&path, "%s/.msprint.XXXXXX", directory);
    *fd = path.failed ? -1 : mkostemp(path.data, O_CLOEXEC);
    int failure = *fd >= 0 ? 0 : path.failed ? ENOMEM : errno;
    if (*fd >= 0)
        (void)unlink(path.data);
    buffer_deinit(&path);
    return failure;
}
