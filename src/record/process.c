#include "record/process.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

struct path path_format(const char *format, ...)
{
    struct path path;
    va_list values;
    va_start(values, format);
    int length = vsnprintf(path.string, sizeof path.string, format, values);
    va_end(values);
    if (length < 0 || (size_t)length >= sizeof path.string)
        path.string[0] = '\0';
    return path;
}

msprint_error *process_find(const char *name, struct path *found)
{
    const char *folders = getenv("PATH");
    for (struct text rest = text_of(folders ? folders : "/usr/bin:/bin"); rest.length;) {
        struct text folder = text_split(&rest, ':');
        *found = path_format("%.*s/%s", TEXT_ARGS(folder.length ? folder : TEXT(".")), name);
        struct stat status;
        if (stat(found->string, &status) == 0 && S_ISREG(status.st_mode) &&
            access(found->string, X_OK) == 0)
            return NULL;
    }
    return error_create(ERROR_REFUSED,
                        "this needs Valgrind, and '%s' is not on PATH; install the package "
                        "'valgrind'",
                        name);
}

msprint_error *process_pipe(int ends[2], bool polled)
{
    if (pipe(ends) != 0)
        return error_system(errno, "cannot make a pipe");
    (void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    (void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    if (polled)
        (void)fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return NULL;
}

pid_t process_fork(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    pid_t child = fork();
    if (child != 0)
        sigprocmask(SIG_SETMASK, &before, NULL);
    return child;
}

void process_close_streams(int kept_fd)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fd != kept_fd)
            close(fd);
}

int process_reap(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

uint64_t process_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}
