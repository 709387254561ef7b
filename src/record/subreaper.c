#include "record/subreaper.h"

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

/* Every signal stays blocked here, so the subreaper outlives the main process. */
static _Noreturn void run_subreaper(int fd, const char *path, char *const *arguments)
{
    adopt_orphans();
    struct subreaper_report report = {0};
    report.program = fork();
    if (report.program < 0)
        _exit(1);
    if (report.program == 0) {
        signals_restore_in_child();
        execv(path, arguments);
        _exit(STATUS_CANNOT_EXECUTE);
    }
    process_detach(fd);
    (void)!write(fd, &report, sizeof report);
    int status;
    for (pid_t ended; (ended = wait(&status)) > 0 || errno == EINTR;) {
        struct rusage usage;
        if (getrusage(RUSAGE_CHILDREN, &usage) == 0)
            report.most_resident = (uint64_t)usage.ru_maxrss * MAXRSS_UNIT;
        if (ended == report.program && !report.program_ended) {
            report.program_ended = true;
            report.wait_status = status;
        }
        (void)!write(fd, &report, sizeof report);
    }
    _exit(0);
}

msprint_error *subreaper_start(struct subreaper *subreaper, const char *path,
                               char *const *arguments)
{
    int ends[2];
    TRY(process_pipe(ends, false));
    pid_t pid = process_fork();
    if (pid == 0) {
        close(ends[0]);
        run_subreaper(ends[1], path, arguments);
    }
    int failure = pid < 0 ? errno : EAGAIN;
    close(ends[1]);
    *subreaper = (struct subreaper){.pid = pid, .fd = ends[0]};
    if (pid > 0 && read(ends[0], &subreaper->report, sizeof subreaper->report) > 0) {
        (void)fcntl(ends[0], F_SETFL, O_NONBLOCK);
        return NULL;
    }
    if (pid > 0)
        (void)process_reap(pid);
    close(ends[0]);
    *subreaper = (struct subreaper){0};
    return error_system(failure, "cannot start a process");
}

void subreaper_update(struct subreaper *subreaper)
{
    if (!subreaper->pid)
        return;
    ssize_t got;
    /* A write of this size to a pipe is never split. */
    while ((got = read(subreaper->fd, &subreaper->report, sizeof subreaper->report)) > 0)
        continue;
    if (got == 0) {
        (void)process_reap(subreaper->pid);
        subreaper_deinit(subreaper);
    }
}

void subreaper_deinit(struct subreaper *subreaper)
{
    if (subreaper->pid)
        close(subreaper->fd);
    subreaper->pid = 0;
    subreaper->fd = -1;
}
