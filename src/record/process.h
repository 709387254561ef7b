/* Finding and starting other programs, with no shell between. */
#ifndef RECORD_PROCESS_H
#define RECORD_PROCESS_H

#include "base/error.h"

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/* Returned by value, so that a call can stand as an argument. */
struct path {
    char string[PATH_MAX];
};

/* Empty, which names no file, if the result is too long. */
struct path path_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* Looks on PATH for one of Valgrind's programs. The error says how to get it. */
msprint_error *process_find(const char *name, struct path *found);

/* A pipe that no other program inherits, and whose reading end does not block if asked. */
msprint_error *process_pipe(int ends[2], bool polled);
/* As fork, but the child starts with every signal blocked, so that none runs our handlers. */
pid_t process_fork(void);
/* For a background helper, so that no reader of a pipe waits for it. */
void process_close_streams(int kept_fd);
/* Waits for a child to end, and returns its wait status. */
int process_reap(pid_t child);

/* Milliseconds on a clock that is never set back. */
uint64_t process_clock(void);

#endif
