/*
 * Valgrind's logs, by which we know every process of a recording: forked, aborted or killed.
 *
 * Valgrind opens a log when it starts a program, as PID.1, and another when a process forks, as
 * PID.2. An exec would overwrite PID.1, so each log is given a name of its own as soon as it
 * appears; Valgrind goes on writing to it there. That leaves a log for each program that a process
 * has run, in order. Valgrind takes far longer to start a program than we take to look again.
 */
#ifndef RECORD_LOGS_H
#define RECORD_LOGS_H

#include "record/folder.h"
#include "record/objects.h"

/* Where Valgrind is to open them, within the folder. */
#define LOGS_PATTERN FOLDER_INBOX "/%p.%n"

struct log {
    pid_t pid;
    pid_t parent_pid;
    uint64_t number; /* in the order in which the logs were opened */
    bool is_of_fork; /* the process still runs its parent's program */
    /* The log that saw the program start: this one, unless it is of a fork. */
    const struct log *start;
    struct buffer command;
    struct buffer complaint; /* Valgrind's words on a crash or on giving up, as whole lines */
    struct buffer unhandled; /* its words on the first system call that it does not know */
    bool has_finished;       /* Valgrind came to its end, after it had written the profile */
    bool is_cut;             /* within a line, as on a full disk */

    /* Only where the program started. */
    struct buffer executable; /* of a script, the interpreter; empty if unknown */
    bool sees_malloc;         /* Valgrind's own malloc was loaded */
    bool lacks_dwarf5;        /* it met debug information that it cannot read */
    uint64_t object_bytes;    /* the size of the files whose symbols it read */
};

/* Start from {0}. */
struct logs {
    struct log *list; /* by process, and then in order */
    size_t count;
    size_t capacity;
    struct objects objects; /* of them all */
};

/* Renames the logs that have appeared. The count is of those so far, and starts at 0. */
void logs_sweep(const struct folder *folder, uint64_t *count);
/* Deinit them even after a failure. */
msprint_error *logs_read(struct logs *logs, const struct folder *folder);
void logs_deinit(struct logs *logs);

/* Whether it runs a shell, or a program like env that is there to start another. */
bool log_is_of_launcher(const struct log *log);
/* Whether it runs a program that is not installed with the system. */
bool log_is_of_own_program(const struct log *log);

#endif
