/*
 * Saves each process's history from time to time. Massif writes only at exit, so this is all that
 * is left of a process that gets SIGKILL, as from the kernel when memory runs out.
 */
#ifndef RECORD_CHECKPOINTS_H
#define RECORD_CHECKPOINTS_H

#include "record/folder.h"
#include "record/vgdb.h"

#include <poll.h>

/* The two files of a checkpoint, as kinds for folder_file. */
#define CHECKPOINT_HISTORY "history"
#define CHECKPOINT_SNAPSHOT "snapshot"

/* Each idle process ties up a vgdb. Past this many, a process waits for another to end. */
enum { CHECKPOINTS_MOST_PROCESSES = 256 };

struct checkpointed {
    struct target target;
    struct vgdb_request request;
    uint64_t due; /* by process_clock */
};

/* Set the first six, and the rest to zero. */
struct checkpoints {
    const struct folder *folder;
    const char *vgdb;
    uint64_t interval; /* milliseconds */
    bool wakes;
    void (*on_kept)(void *context, pid_t pid, uint64_t peak);
    void *context;
    struct checkpointed *processes;
    size_t count;
    size_t capacity;
};

/* Takes over a live process, unless it is known already. */
msprint_error *checkpoints_follow(struct checkpoints *checkpoints, struct target *target);
/* Requests the checkpoints that are due, keeps finished ones, and forgets ended processes. */
void checkpoints_update(struct checkpoints *checkpoints);
/* Fills in what to wait for, and returns how many: at most CHECKPOINTS_MOST_PROCESSES. */
size_t checkpoints_fds(const struct checkpoints *checkpoints, struct pollfd *fds);
/* Closes the requests. The checkpoints stay in the folder. */
void checkpoints_deinit(struct checkpoints *checkpoints);

/* Whether the process had a checkpoint before an exec, with more than a shell's heap in it. */
bool checkpoints_saw_more_before_exec(const struct checkpoints *checkpoints, pid_t pid);

/* How long to wait after a checkpoint that stopped the process for cost milliseconds. */
uint64_t checkpoint_pause(uint64_t interval, uint64_t cost);

#endif
