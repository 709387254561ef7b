/*
 * Runs a program, and reports when it has ended and when all of its descendants have.
 *
 * The program's parent is a helper process, the subreaper. On Linux and FreeBSD it also adopts the
 * program's orphans, so that we still wait for a server that detaches itself. The main process
 * cannot do this job, since it may have unrelated children, such as the shell's `2> >(tee log)`.
 *
 * Nothing else keeps it busy or stops it, so it also sweeps the logs. And it stays in our process
 * group with its signals blocked, so it can tell whether a signal that we got went to the group.
 */
#ifndef RECORD_SUBREAPER_H
#define RECORD_SUBREAPER_H

#include "record/folder.h"

/* A signal that we got. */
struct relayed_signal {
    int number;         /* 0 for none */
    bool reached_group; /* so all in our process group have it already */
};

/* What the subreaper has told us so far. */
struct subreaper_report {
    pid_t program;
    bool program_ended;
    int wait_status;              /* the program's, once it has ended */
    uint64_t most_resident;       /* bytes, of the largest process that has ended */
    struct relayed_signal signal; /* in this report alone */
};

/* Start from {0}. */
struct subreaper {
    pid_t pid; /* 0 once all have ended */
    int fd;    /* readable when there is a new report */
    struct subreaper_report report;
};

/* The program gets our streams, terminal and process group. Call signals_catch first. */
msprint_error *subreaper_start(struct subreaper *subreaper, const char *path,
                               char *const *arguments, const struct folder *folder);
/* Reads the next report, without waiting. False if there is none. */
bool subreaper_read(struct subreaper *subreaper);
/* Asks about a signal that we got. It comes back in a report, once for a burst of its kind. */
void subreaper_ask(const struct subreaper *subreaper, int signal_number);
/* Does not stop any process that is still running. */
void subreaper_deinit(struct subreaper *subreaper);

#endif
