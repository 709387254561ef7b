/*
 * Runs a program, and reports when it has ended and when all of its descendants have.
 *
 * The program's parent is a helper process, the subreaper. On Linux and FreeBSD it also adopts the
 * program's orphans, so that we still wait for a server that detaches itself. The main process
 * cannot do this job, since it may have unrelated children, such as the shell's `2> >(tee log)`.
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
    int fd;    /* readable when there is a new report */
    struct subreaper_report report;
};

/* The program gets our streams, terminal and process group. Call signals_catch first. */
msprint_error *subreaper_start(struct subreaper *subreaper, const char *path,
                               char *const *arguments);
/* Reads the latest report, without waiting. */
void subreaper_update(struct subreaper *subreaper);
/* Does not stop any process that is still running. */
void subreaper_deinit(struct subreaper *subreaper);

#endif
