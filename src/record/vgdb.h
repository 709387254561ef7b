/*
 * Asks Massif for its data through vgdb while the program runs, without disturbing the program.
 *
 * A process notices a request only while it runs its own code. vgdb can wake a blocked process, but
 * that makes calls such as epoll_wait fail with EINTR. So by default a request stays open until the
 * process next runs. We never withdraw and repeat a request, because Valgrind prints a line at each
 * withdrawal. Once the process has answered, we let the exchange finish, so that the process does
 * not write to a broken pipe.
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
    int fd;     /* readable when vgdb prints or ends */
    ino_t fifo;
    uint64_t asked_at;    /* by process_clock */
    uint64_t answered_at; /* 0 while the process has not heard */
    char said[400];       /* the start of what vgdb printed */
};

enum vgdb_result {
    VGDB_OPEN,
    VGDB_DONE,   /* but vgdb does not know whether the files were written */
    VGDB_FAILED, /* another vgdb is connected, or the process ended or called exec */
};

/* Fails if the process could not answer. vgdb_ask checks this too. */
msprint_error *vgdb_admit(const struct target *target);
msprint_error *vgdb_ask(struct vgdb_request *request, const struct vgdb_question *question);
/* Checks on an open request, without waiting. */
enum vgdb_result vgdb_update(struct vgdb_request *request, const struct target *target);
/* Closes a request, if it is open. Waits for an exchange that has begun; else withdraws it. */
enum vgdb_result vgdb_close(struct vgdb_request *request, const struct target *target);

#endif
