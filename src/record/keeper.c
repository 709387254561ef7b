#include "record/keeper.h"

#include "record/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/prctl.h>
#elif defined(__FreeBSD__)
#include <sys/procctl.h>
#endif

#ifdef __APPLE__
enum { MAXRSS_UNIT = 1 };
#else
enum { MAXRSS_UNIT = 1024 };
#endif

enum { STATUS_CANNOT_EXECUTE = 126 };

static void adopt_orphans(void)
{
#if defined(__linux__)
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L);
#elif defined(__FreeBSD__)
    (void)procctl(P_PID, getpid(), PROC_REAP_ACQUIRE, NULL);
#endif
}

/* Every signal stays blocked here, so the keeper outlives whoever reads its news. */
static _Noreturn void keep(int fd, const char *path, char *const *arguments)
{
    adopt_orphans();
    struct keeper_news news = {0};
    news.program = fork();
    if (news.program < 0)
        _exit(1);
    if (news.program == 0) {
        signals_restore_in_child();
        execv(path, arguments);
        _exit(STATUS_CANNOT_EXECUTE);
    }
    process_detach(fd);
    (void)!write(fd, &news, sizeof news);
    int status;
    for (pid_t ended; (ended = wait(&status)) > 0 || errno == EINTR;) {
        struct rusage usage;
        if (getrusage(RUSAGE_CHILDREN, &usage) == 0)
            news.most_resident = (uint64_t)usage.ru_maxrss * MAXRSS_UNIT;
        if (ended == news.program && !news.program_ended) {
            news.program_ended = true;
            news.wait_status = status;
        }
        (void)!write(fd, &news, sizeof news);
    }
    _exit(0);
}

msprint_error *keeper_start(struct keeper *keeper, const char *path, char *const *arguments)
{
    int ends[2];
    TRY(process_pipe(ends, false));
    pid_t pid = process_fork();
    if (pid == 0) {
        close(ends[0]);
        keep(ends[1], path, arguments);
    }
    int failure = pid < 0 ? errno : EAGAIN;
    close(ends[1]);
    *keeper = (struct keeper){.pid = pid, .fd = ends[0]};
    if (pid > 0 && read(ends[0], &keeper->news, sizeof keeper->news) > 0) {
        (void)fcntl(ends[0], F_SETFL, O_NONBLOCK);
        return NULL;
    }
    if (pid > 0)
        (void)process_reap(pid);
    close(ends[0]);
    *keeper = (struct keeper){0};
    return error_system(failure, "cannot start a process");
}

void keeper_update(struct keeper *keeper)
{
    if (!keeper->pid)
        return;
    ssize_t got;
    /* A write of this size to a pipe is never split. */
    while ((got = read(keeper->fd, &keeper->news, sizeof keeper->news)) > 0)
        continue;
    if (got == 0) {
        (void)process_reap(keeper->pid);
        keeper_deinit(keeper);
    }
}

void keeper_deinit(struct keeper *keeper)
{
    if (keeper->pid)
        close(keeper->fd);
    keeper->pid = 0;
    keeper->fd = -1;
}
