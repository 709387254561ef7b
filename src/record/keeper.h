/*
 * Runs a program, and tells when it has ended and when all that it started have.
 *
 * The program's parent is a process of ours, the keeper, which on Linux and FreeBSD also adopts
 * its orphans: a server that detaches itself is still waited for. We cannot do that ourselves,
 * since we may have children that are not the program's, such as the shell's `2> >(tee log)`.
 */
#ifndef RECORD_KEEPER_H
#define RECORD_KEEPER_H

#include "record/process.h"

/* What the keeper has told us so far. */
struct keeper_news {
    pid_t program;
    bool program_ended;
    int wait_status;        /* the program's, once it has ended */
    uint64_t most_resident; /* bytes, of the largest process that has ended */
};

/* Start from {0}. */
struct keeper {
    pid_t pid; /* 0 once all have ended */
    int fd;    /* ready when there is news */
    struct keeper_news news;
};

/* The program gets our streams, terminal and process group. Call signals_catch first. */
msprint_error *keeper_start(struct keeper *keeper, const char *path, char *const *arguments);
/* Takes the news, without waiting. */
void keeper_update(struct keeper *keeper);
/* Leaves running whatever still runs. */
void keeper_deinit(struct keeper *keeper);

#endif
