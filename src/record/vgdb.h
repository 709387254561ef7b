/*
 * Asking Massif for its data while the program runs, through vgdb, without disturbing the program.
 *
 * A process hears a request only while it runs its own code. vgdb can wake one that is blocked,
 * but that makes calls such as epoll_wait fail with EINTR, so by default a request just stays open
 * until the process next runs. Withdrawing it makes Valgrind print a line, so it is never renewed.
 * Once the process has answered, the talk is left to end, lest it write to a broken pipe.
 */
#ifndef RECORD_VGDB_H
#define RECORD_VGDB_H

#include "record/target.h"

struct vgdb_question {
    const char *vgdb; /* the program's path */
    const struct target *target;
    /* Where the process is to write: absolute paths with no white space. */
    const char *history;  /* Massif's snapshots so far; NULL for none */
    const char *snapshot; /* one detailed snapshot, taken now */
    bool wakes;
};

/* Start from {0}. */
struct vgdb_request {
    pid_t vgdb; /* 0 unless the request is open */
    int fd;     /* ready when there is news */
    ino_t fifo;
    uint64_t asked_at;    /* by process_clock */
    uint64_t answered_at; /* 0 while the process has not heard */
    char said[400];       /* the start of what vgdb printed */
};

enum vgdb_result {
    VGDB_OPEN,
    VGDB_DONE,   /* but vgdb does not know whether the files were written */
    VGDB_FAILED, /* as when another vgdb is talking, or the process has ended or run exec */
};

/* Refuses a process that could not answer, as asking does too. */
msprint_error *vgdb_admit(const struct target *target);
msprint_error *vgdb_ask(struct vgdb_request *request, const struct vgdb_question *question);
/* Takes the news of an open request, without waiting. */
enum vgdb_result vgdb_update(struct vgdb_request *request, const struct target *target);
/* Closes a request, if it is open: lets a talk end, or else withdraws it. */
enum vgdb_result vgdb_close(struct vgdb_request *request, const struct target *target);

#endif
