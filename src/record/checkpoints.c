#include "record/checkpoints.h"

#include "base/number.h"
#include "parse/load.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define NEW_HISTORY "new-history"
#define NEW_SNAPSHOT "new-snapshot"
/* A hard link to the FIFO as it was at the checkpoint, so that its inode cannot be reused. */
#define OLD_FIFO "fifo"
#define BEFORE_EXEC "before-exec"

enum { MOST_PERCENT = 5, SHELL_BYTES = 1024 * 1024 };

uint64_t checkpoint_pause(uint64_t interval, uint64_t cost)
{
    return number_max(interval, cost * (100 / MOST_PERCENT));
}

static struct path file_of(const struct checkpoints *checkpoints,
                           const struct checkpointed *process, const char *kind)
{
    return folder_file(checkpoints->folder, kind, process->target.pid);
}

msprint_error *checkpoints_follow(struct checkpoints *checkpoints, struct target *target)
{
    for (size_t i = 0; i < checkpoints->count; i++) {
        struct checkpointed *known = &checkpoints->processes[i];
        if (known->target.pid != target->pid)
            continue;
        /* An exec with another environment renames the FIFOs. */
        struct target old = known->target;
        known->target = *target;
        *target = old;
        return NULL;
    }
    if (checkpoints->count == CHECKPOINTS_MOST_PROCESSES)
        return NULL;
    if (!ARRAY_RESERVE(checkpoints->processes, checkpoints->capacity, checkpoints->count + 1))
        return error_no_memory();
    checkpoints->processes[checkpoints->count++] =
        (struct checkpointed){.target = *target, .due = process_clock() + checkpoints->interval};
    *target = (struct target){0};
    return NULL;
}

/* Returns whether the file is whole. */
static bool read_peak(const char *path, uint64_t *peak)
{
    msprint_profile *profile;
    error_destroy(load_profile(path, &(struct read_options){0}, &profile));
    bool is_whole = profile != NULL;
    *peak = is_whole ? profile_peak(profile) : 0;
    profile_destroy(profile);
    return is_whole;
}

static void keep(const struct checkpoints *checkpoints, const struct checkpointed *process)
{
    struct path history = file_of(checkpoints, process, NEW_HISTORY);
    struct path snapshot = file_of(checkpoints, process, NEW_SNAPSHOT);
    uint64_t now;
    uint64_t before;
    if (!read_peak(snapshot.string, &now) || !read_peak(history.string, &before))
        return;
    (void)rename(history.string, file_of(checkpoints, process, CHECKPOINT_HISTORY).string);
    (void)rename(snapshot.string, file_of(checkpoints, process, CHECKPOINT_SNAPSHOT).string);
    (void)link(target_fifo(&process->target).string,
               file_of(checkpoints, process, OLD_FIFO).string);
    checkpoints->on_kept(checkpoints->context, process->target.pid, number_max(now, before));
}

/* New FIFOs mean an exec, after which the checkpoint is of another program. */
static void drop_if_stale(const struct checkpoints *checkpoints, const struct checkpointed *process)
{
    struct path old_fifo = file_of(checkpoints, process, OLD_FIFO);
    struct stat then;
    struct stat now;
    if (stat(old_fifo.string, &then) != 0 ||
        stat(target_fifo(&process->target).string, &now) != 0 || then.st_ino == now.st_ino)
        return;
    const char *const kinds[] = {CHECKPOINT_HISTORY, CHECKPOINT_SNAPSHOT};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct path file = file_of(checkpoints, process, kinds[i]);
        uint64_t peak;
        if (read_peak(file.string, &peak) && peak > SHELL_BYTES)
            (void)rename(file.string, file_of(checkpoints, process, BEFORE_EXEC).string);
        (void)unlink(file.string);
    }
    (void)unlink(old_fifo.string);
}

bool checkpoints_saw_more_before_exec(const struct checkpoints *checkpoints, pid_t pid)
{
    return access(folder_file(checkpoints->folder, BEFORE_EXEC, pid).string, F_OK) == 0;
}

static void ask(const struct checkpoints *checkpoints, struct checkpointed *process)
{
    struct path history = file_of(checkpoints, process, NEW_HISTORY);
    struct path snapshot = file_of(checkpoints, process, NEW_SNAPSHOT);
    struct vgdb_question question = {checkpoints->vgdb, &process->target, history.string,
                                     snapshot.string, checkpoints->wakes};
    /* A failed checkpoint must not fail the run. */
    error_destroy(vgdb_ask(&process->request, &question));
    process->due = process_clock() + checkpoints->interval;
}

static void update(struct checkpoints *checkpoints, struct checkpointed *process)
{
    drop_if_stale(checkpoints, process);
    if (!process->request.vgdb) {
        if (process_clock() >= process->due)
            ask(checkpoints, process);
        return;
    }
    if (vgdb_update(&process->request, &process->target) == VGDB_OPEN)
        return;
    uint64_t now = process_clock();
    uint64_t cost = process->request.answered_at ? now - process->request.answered_at : 0;
    process->due = now + checkpoint_pause(checkpoints->interval, cost);
    keep(checkpoints, process);
}

static void forget(struct checkpoints *checkpoints, struct checkpointed *process)
{
    drop_if_stale(checkpoints, process);
    if (process->request.vgdb) {
        (void)vgdb_close(&process->request, &process->target);
        keep(checkpoints, process);
    }
    target_deinit(&process->target);
}

void checkpoints_update(struct checkpoints *checkpoints)
{
    for (size_t i = checkpoints->count; i-- > 0;) {
        struct checkpointed *process = &checkpoints->processes[i];
        if (!target_has_ended(process->target.pid)) {
            update(checkpoints, process);
            continue;
        }
        forget(checkpoints, process);
        *process = checkpoints->processes[--checkpoints->count];
    }
}

size_t checkpoints_fds(const struct checkpoints *checkpoints, struct pollfd *fds)
{
    size_t count = 0;
    for (size_t i = 0; i < checkpoints->count; i++)
        if (checkpoints->processes[i].request.vgdb)
            fds[count++] =
                (struct pollfd){.fd = checkpoints->processes[i].request.fd, .events = POLLIN};
    return count;
}

void checkpoints_deinit(struct checkpoints *checkpoints)
{
    for (size_t i = 0; i < checkpoints->count; i++)
        forget(checkpoints, &checkpoints->processes[i]);
    free(checkpoints->processes);
    checkpoints->processes = NULL;
    checkpoints->count = checkpoints->capacity = 0;
}
