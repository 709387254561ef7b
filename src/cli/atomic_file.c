/*
 * We write to a file with no name, so that no signal can leave it behind. At the end we block
 * signals, give it a name, and rename it over the target.
 *
 * A rename makes a new file, whereas the shell's > keeps the old one. So if the old file has
 * something that a new one would lose (hard links, an ACL, an owner that we may not set), we
 * reserve enough space in it and overwrite it instead.
 */
#include "cli/atomic_file.h"

#include "base/temporary.h"
#include "base/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

enum { MOST_LINKS = 40, COPY_SIZE = 64 * 1024 };

/* With its last slash; empty for the working directory. */
static struct text directory_of(const struct buffer *path)
{
    struct text whole = buffer_text(path);
    return text_upto(whole, whole.length - path_base_name(whole).length);
}

/* Unlike realpath, this gives the name of a file that is not there yet. */
static int follow_links(struct atomic_file *file)
{
    struct buffer *path = &file->target;
    for (int hops = 0; hops <= MOST_LINKS && !path->failed; hops++) {
        char link[PATH_MAX];
        ssize_t length = readlink(buffer_string(path), link, sizeof link);
        if (length <= 0)
            return 0;
        file->is_held_open |= text_ends(directory_of(path), TEXT("/fd/"));
        buffer_truncate(path, link[0] == '/' ? 0 : directory_of(path).length);
        buffer_append(path, link, (size_t)length);
    }
    return path->failed ? ENOMEM : ELOOP;
}

static sigset_t block_signals(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static int create_unnamed(const char *directory, int *fd)
{
    sigset_t before = block_signals();
    int failure = temporary_open(directory, fd);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return failure;
}

int atomic_file_begin(struct atomic_file *file, const char *path, int target_fd)
{
    file->target_fd = target_fd;
    buffer_append_text(&file->target, text_of(path));
    int failure = follow_links(file);
    struct buffer beside = {0};
    buffer_format(&beside, "%.*s.", TEXT_ARGS(directory_of(&file->target)));
    if (!failure)
        failure = beside.failed ? ENOMEM : create_unnamed(beside.data, &file->fd);
    buffer_deinit(&beside);
    /* We may be allowed to write the file, but not to create one in its directory. */
    return failure && target_fd >= 0 ? create_unnamed(temporary_directory(), &file->fd) : failure;
}

static int copy_all(int from, int to)
{
    char bytes[COPY_SIZE];
    ssize_t got;
    int failure = 0;
    for (off_t at = 0; !failure && (got = pread(from, bytes, sizeof bytes, at)); at += got)
        failure = got < 0 ? errno : write_fully(to, bytes, (size_t)got);
    return failure;
}

/* Gives the bytes a temporary name beside the target: by a link if possible, else by a copy. */
static int create_named(const struct atomic_file *file, struct buffer *name, int *fd)
{
    char self[sizeof "/proc/self/fd/2147483647"];
    (void)snprintf(self, sizeof self, "/proc/self/fd/%d", file->fd);
    struct text directory = directory_of(&file->target);
    buffer_format(name, "%.*s.msprint.%ld", TEXT_ARGS(directory), (long)getpid());
    if (!name->failed && linkat(AT_FDCWD, self, AT_FDCWD, name->data, AT_SYMLINK_FOLLOW) == 0) {
        if ((*fd = dup(file->fd)) >= 0)
            return 0;
        unlink(name->data);
    }
    buffer_append_text(name, TEXT(".XXXXXX"));
    if (name->failed)
        return ENOMEM;
    *fd = mkostemp(name->data, O_CLOEXEC);
    return *fd < 0 ? errno : copy_all(file->fd, *fd);
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* The old file is NULL if there is none. */
static int replace(const struct atomic_file *file, const struct stat *old)
{
    struct buffer name = {0};
    int fd = -1;
    int failure = create_named(file, &name, &fd);
    if (!failure)
        (void)fchmod(fd, old ? old->st_mode & 0777 : new_file_mode());
    if (!failure && old && fchown(fd, old->st_uid, old->st_gid) != 0)
        failure = EPERM;
    if (fd >= 0 && close(fd) != 0 && !failure)
        failure = errno;
    if (!failure && rename(name.data, file->target.data) != 0)
        failure = errno;
    if (failure && fd >= 0)
        unlink(name.data);
    buffer_deinit(&name);
    return failure;
}

static int reserve(int fd, off_t start, off_t length)
{
#ifdef __APPLE__
    (void)fd, (void)start, (void)length;
    return ENOTSUP;
#else
    return posix_fallocate(fd, start, length);
#endif
}

static int overwrite(const struct atomic_file *file, const struct stat *old)
{
    int fd = file->target_fd;
    off_t size = lseek(file->fd, 0, SEEK_END);
    if (size < 0)
        return errno;
    int failure = size > old->st_size ? reserve(fd, old->st_size, size - old->st_size) : 0;
    if (failure == ENOSPC || failure == EDQUOT || failure == EFBIG)
        return ftruncate(fd, old->st_size) == 0 ? failure : errno;
    failure = copy_all(file->fd, fd);
    return failure || (ftruncate(fd, size) == 0 && fsync(fd) == 0) ? failure : errno;
}

static bool has_acl(int fd)
{
#ifdef __linux__
    return fgetxattr(fd, "system.posix_acl_access", NULL, 0) > 0;
#else
    (void)fd;
    return false;
#endif
}

static int publish(const struct atomic_file *file)
{
    struct stat old;
    if (file->target_fd < 0)
        return replace(file, NULL);
    if (fstat(file->target_fd, &old) != 0)
        return errno;
    if (old.st_nlink > 1 || file->is_held_open || has_acl(file->target_fd))
        return overwrite(file, &old);
    int failure = replace(file, &old);
    /* EBUSY means that the file is a mount point, as it may be in a container. */
    bool is_forbidden =
        failure == EACCES || failure == EPERM || failure == EROFS || failure == EBUSY;
    return is_forbidden ? overwrite(file, &old) : failure;
}

int atomic_file_publish(const struct atomic_file *file)
{
    sigset_t before = block_signals();
    int failure = publish(file);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return failure;
}

void atomic_file_deinit(struct atomic_file *file)
{
    if (file->fd >= 0)
        close(file->fd);
    if (file->target_fd >= 0)
        close(file->target_fd);
    buffer_deinit(&file->target);
}
