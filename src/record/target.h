/*
 * Processes that run under Valgrind, known by the FIFOs through which vgdb reaches them:
 * PREFIX-from-vgdb-to-PID-by-USER-on-HOST. A process that is killed leaves its FIFOs behind.
 */
#ifndef RECORD_TARGET_H
#define RECORD_TARGET_H

#include "base/buffer.h"
#include "record/process.h"

struct target {
    pid_t pid;
    /* All three point into one allocation. The user and host are from the process's environment. */
    char *prefix;
    const char *user;
    const char *host;
};

/* Start from {0}. */
struct target_list {
    struct target *targets;
    size_t count;
    size_t capacity;
};

/* Adds the processes that have FIFOs with this prefix, dead ones too, and sorts by number. */
msprint_error *target_list_add(struct target_list *list, const char *prefix);
/* Likewise for Valgrind's default prefix, and those of `msprint run`. */
msprint_error *target_list_add_usual(struct target_list *list);
/* Likewise for this process's own prefix, on systems that reveal it. */
msprint_error *target_list_add_beside(struct target_list *list, pid_t pid);
/* Keeps those that run the tool, and that have this process id unless it is 0. */
void target_list_keep(struct target_list *list, pid_t only, const char *tool);
/* Moves one out of the list, which is left with an empty target in its place. */
struct target target_list_take(struct target_list *list, size_t index);
void target_list_deinit(struct target_list *list);
void target_deinit(struct target *target);

struct path target_fifo(const struct target *target);

/*
 * False if the process can no longer open its own FIFOs, because it changed its user or its root. A
 * request would then freeze it, and closing the request would kill it. Only Linux lets us check;
 * elsewhere this is always true.
 */
bool target_can_answer(const struct target *target);

bool target_has_ended(pid_t pid);
/* Whether it is alive and, as far as the system tells, runs this tool of Valgrind's. */
bool target_runs(pid_t pid, const char *tool);
/* Appends the program and its arguments, if the system tells them. */
void target_describe(pid_t pid, struct buffer *command);

#endif
