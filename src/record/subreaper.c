#include "record/subreaper.h"

#include "record/logs.h"
#include "record/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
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

enum { STATUS_CANNOT_EXECUTE = 126, SIGNAL_NUMBERS = 32 };
/* Milliseconds. timeout(1) signals its child and then the group, which is to count as once. */
enum { TICK = 10, TIME_FOR_BURST = 50, TIME_TO_BE_ASKED = 10000 };

/* When the subreaper got a signal itself, and when it was asked about it; 0 if it has not. */
struct signal_times {
    uint64_t seen;
    uint64_t asked;
};

static void adopt_orphans(void)
{
#if defined(__linux__)
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L);
    /* Or `pkill msprint` would seem to have reached the whole group. */
    (void)prctl(PR_SET_NAME, "subreaper", 0L, 0L, 0L);
#elif defined(__FreeBSD__)
    (void)procctl(P_PID, getpid(), PROC_REAP_ACQUIRE, NULL);
#endif
}

static void tell(int fd, const struct subreaper_report *report)
{
    (void)!write(fd, report, sizeof *report);
}

/* False once there is no child left. */
static bool reap_ended(int fd, struct subreaper_report *report)
{
    int status;
    pid_t ended;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
        struct rusage usage;
        if (getrusage(RUSAGE_CHILDREN, &usage) == 0)
            report->most_resident = (uint64_t)usage.ru_maxrss * MAXRSS_UNIT;
        if (ended == report->program && !report->program_ended) {
            report->program_ended = true;
            report->wait_status = status;
        }
        tell(fd, report);
    }
    return ended == 0;
}

static void answer_questions(int fd, struct subreaper_report report, struct signal_times *times)
{
    uint64_t now = process_clock();
    sigset_t pending;
    sigpending(&pending);
    for (int number = 1; number < SIGNAL_NUMBERS; number++) {
        struct signal_times *time = &times[number];
        if (sigismember(&pending, number) == 1 && number != SIGCHLD) {
            /* To ignore a signal is to discard it. */
            (void)signal(number, signal(number, SIG_IGN));
            time->seen = now;
        }
        if (!time->asked || now < time->asked + TIME_FOR_BURST)
            continue;
        report.signal =
            (struct relayed_signal){number, time->seen && now < time->seen + TIME_TO_BE_ASKED};
        tell(fd, &report);
        *time = (struct signal_times){0};
    }
}

/* Every signal stays blocked here, so the subreaper outlives the main process. */
static _Noreturn void run_subreaper(int fd, const char *path, char *const *arguments,
                                    const struct folder *folder)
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
    process_close_streams(fd);
    tell(fd, &report);
    struct signal_times times[SIGNAL_NUMBERS] = {0};
    struct pollfd questions = {.fd = fd, .events = POLLIN};
    for (uint64_t log_count = 0; reap_ended(fd, &report);) {
        unsigned char number = 0;
        if (poll(&questions, 1, TICK) > 0 && read(fd, &number, 1) <= 0)
            questions.fd = -1;
        if (number && number < SIGNAL_NUMBERS && !times[number].asked)
            times[number].asked = process_clock();
        answer_questions(fd, report, times);
        logs_sweep(folder, &log_count);
    }
    _exit(0);
}

msprint_error *subreaper_start(struct subreaper *subreaper, const char *path,
                               char *const *arguments, const struct folder *folder)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return error_system(errno, "cannot make a pipe");
    (void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    (void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t pid = process_fork();
    if (pid == 0) {
        close(ends[0]);
        run_subreaper(ends[1], path, arguments, folder);
    }
    int failure = pid < 0 ? errno : EAGAIN;
    close(ends[1]);
    *subreaper = (struct subreaper){.pid = pid, .fd = ends[0]};
    if (pid > 0 && read(ends[0], &subreaper->report, sizeof subreaper->report) > 0) {
        (void)fcntl(ends[0], F_SETFL, O_NONBLOCK);
        /* It may end just as we ask. The program has its own handlers by now. */
        (void)signal(SIGPIPE, SIG_IGN);
        return NULL;
    }
    if (pid > 0)
        (void)process_reap(pid);
    close(ends[0]);
    *subreaper = (struct subreaper){0};
    return error_system(failure, "cannot start a process");
}

bool subreaper_read(struct subreaper *subreaper)
{
    if (!subreaper->pid)
        return false;
    /* A write of this size is never split. */
    ssize_t got = read(subreaper->fd, &subreaper->report, sizeof subreaper->report);
    if (got == 0 || (got < 0 && errno == ECONNRESET)) {
        (void)process_reap(subreaper->pid);
        subreaper_deinit(subreaper);
    }
    return got > 0;
}

void subreaper_ask(const struct subreaper *subreaper, int signal_number)
{
    (void)!write(subreaper->fd, &(unsigned char){(unsigned char)signal_number}, 1);
}

void subreaper_deinit(struct subreaper *subreaper)
{
    if (subreaper->pid)
        close(subreaper->fd);
    subreaper->pid = 0;
    subreaper->fd = -1;
}
