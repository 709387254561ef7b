#include "record/vgdb.h"

#include "base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

/* Milliseconds. */
enum {
    TIME_TO_HEAR = 300,    /* a running process answers within this time */
    TIME_TO_WRITE = 60000, /* for a process that was stopped while it answered */
    TICK = 20,
};

static _Noreturn void become_vgdb(const struct vgdb_question *question, int out)
{
    /* Ctrl-C and Ctrl-Z must not interrupt vgdb. If we die, SIGINT makes it detach. */
    (void)setpgid(0, 0);
    (void)signal(SIGINT, SIG_DFL);
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGINT);
    sigdelset(&blocked, SIGTERM);
#ifdef __linux__
    (void)prctl(PR_SET_PDEATHSIG, (long)SIGINT, 0L, 0L, 0L);
#endif
    (void)dup2(out, STDOUT_FILENO);
    (void)dup2(out, STDERR_FILENO);
    /* vgdb makes the FIFOs' names from its own environment, which has to be like the target's. */
    (void)setenv("LOGNAME", question->target->user, 1);
    (void)setenv("HOST", question->target->host, 1);

    struct path prefix = path_format("--vgdb-prefix=%s", question->target->prefix);
    struct path pid = path_format("--pid=%ld", (long)question->target->pid);
    const char *arguments[10] = {question->vgdb, prefix.string, pid.string,
                                 question->wakes ? "--max-invoke-ms=100" : "--max-invoke-ms=0"};
    const char **next = arguments + 4;
    if (question->history) {
        *next++ = "all_snapshots";
        *next++ = question->history;
        *next++ = "-c";
    }
    *next++ = "detailed_snapshot";
    *next = question->snapshot;
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    execv(question->vgdb, (char *const *)arguments);
    _exit(1);
}

static ino_t fifo_of(const struct target *target)
{
    struct stat status;
    return stat(target_fifo(target).string, &status) == 0 ? status.st_ino : 0;
}

msprint_error *vgdb_admit(const struct target *target)
{
    if (!target_can_answer(target))
        return error_create(ERROR_REFUSED,
                            "process %ld has changed its user or its root directory, so a snapshot "
                            "would freeze it; start it as the user that it runs as",
                            (long)target->pid);
    return NULL;
}

msprint_error *vgdb_ask(struct vgdb_request *request, const struct vgdb_question *question)
{
    TRY(vgdb_admit(question->target));
    (void)unlink(question->snapshot);
    int ends[2];
    TRY(process_pipe(ends, true));
    ino_t fifo = fifo_of(question->target);
    pid_t vgdb = process_fork();
    if (vgdb == 0)
        become_vgdb(question, ends[1]);
    int failure = errno;
    close(ends[1]);
    if (vgdb < 0) {
        close(ends[0]);
        return error_system(failure, "cannot start vgdb");
    }
    *request = (struct vgdb_request){
        .vgdb = vgdb, .fd = ends[0], .fifo = fifo, .asked_at = process_clock()};
    return NULL;
}

/* False once vgdb has ended. It prints nothing until the process has answered. */
static bool read_output(struct vgdb_request *request)
{
    char words[sizeof request->said];
    ssize_t got;
    while ((got = read(request->fd, words, sizeof words)) > 0) {
        size_t used = strlen(request->said);
        memcpy(request->said + used, words,
               (size_t)number_min((uint64_t)got, sizeof request->said - 1 - used));
        if (!request->answered_at)
            request->answered_at = process_clock();
    }
    return got != 0;
}

static enum vgdb_result reap(struct vgdb_request *request)
{
    int status = process_reap(request->vgdb);
    close(request->fd);
    request->vgdb = 0;
    return status == 0 ? VGDB_DONE : VGDB_FAILED;
}

static void await_news(const struct vgdb_request *request)
{
    (void)poll(&(struct pollfd){.fd = request->fd, .events = POLLIN}, 1, TICK);
}

/*
 * On SIGINT vgdb detaches from the process, whereas SIGKILL would leave the process stopped. vgdb
 * can miss a SIGINT that arrives just before it blocks, so repeat it until vgdb ends.
 */
static enum vgdb_result withdraw(struct vgdb_request *request)
{
    do {
        (void)kill(request->vgdb, SIGINT);
        await_news(request);
    } while (read_output(request));
    (void)reap(request);
    return VGDB_FAILED;
}

enum vgdb_result vgdb_update(struct vgdb_request *request, const struct target *target)
{
    if (!read_output(request))
        return reap(request);
    /* After exit or exec, vgdb would wait for ever at a FIFO that nobody reads. */
    if (target_has_ended(target->pid) ||
        (!request->answered_at && fifo_of(target) != request->fifo))
        return withdraw(request);
    return VGDB_OPEN;
}

enum vgdb_result vgdb_close(struct vgdb_request *request, const struct target *target)
{
    if (!request->vgdb)
        return VGDB_FAILED;
    enum vgdb_result result;
    while ((result = vgdb_update(request, target)) == VGDB_OPEN) {
        if (process_clock() > (request->answered_at ? request->answered_at + TIME_TO_WRITE
                                                    : request->asked_at + TIME_TO_HEAR))
            return withdraw(request);
        await_news(request);
    }
    return result;
}
