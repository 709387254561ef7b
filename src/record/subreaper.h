/*
 * Runs a program, and tells when it has ended and when all that it started have.
 *
 * The program's parent is a process of ours, the subreaper, which on Linux and FreeBSD also adopts
 * its orphans: a server that detaches itself is still waited for. We cannot do that ourselves,
 * since we may have children that are not the program's, such as the shell's `2> >(tee log)`.
 */
#ifndef RECORD_SUBREAPER_H
#define RECORD_SUBREAPER_H

#include "record/process.h"

/* What the subreaper has told us so far. */
struct subreaper_report {
    pid_t program;
    bool program_ended;
    int wait_status;        /* the program's, once it has ended */
    uint64_t most_resident; /* bytes, of the largest process that has ended */
};

/* Start from {0}. */
struct subreaper {
    pid_t pid; /* 0 once all have ended */
    int fd;    /* ready when there is report */
    struct subreaper_report report;
};

/* The program gets our streams, terminal and process group. Call signals_catch first. */
msprint_error *subreaper_start(struct subreaper *subreaper, const char *path,
                               char *const *arguments);
/* Takes the report, without waiting. */
void subreaper_update(struct subreaper *subreaper);
/* Leaves running whatever still runs. */
void subreaper_deinit(struct subreaper *subreaper);

#endif
