/* Signals as events, which a loop takes one at a time. There is one catcher for the process. */
#ifndef RECORD_SIGNALS_H
#define RECORD_SIGNALS_H

#include "base/error.h"

#include <poll.h>
#include <stdbool.h>
#include <sys/types.h>

/* Catches the signals by which users and supervisors end or command a process. */
msprint_error *signals_catch(void);
/* Restores the earlier handlers, and drops any signals that are still waiting. */
void signals_release(void);
/* Ignores Ctrl-C and hang-ups until signals_release. */
void signals_ignore_terminal(void);
/* In a child that will run the user's program, restores the handlers and mask that we inherited. */
void signals_restore_in_child(void);

/* The number of a signal that is waiting, or 0. */
int signals_take(void);
/* Sleeps until a signal is waiting or one of fds is ready. fds needs room for one more. */
void signals_wait(struct pollfd *fds, size_t count, int most_milliseconds);
/* Whether the signal is meant to end a process. */
bool signal_is_ending(int number);

#endif
