/* Loads one profile from operands that may name many: files, a directory or an archive. */
#ifndef CLI_OPERANDS_H
#define CLI_OPERANDS_H

#include "cli/job.h"

/*
 * As job_load, but a request with no path means all of the command's operands. If they hold more
 * than one profile, these must be vgdb's snapshots of one run, and are joined.
 */
msprint_error *job_load_series(struct job *job, struct load_request request,
                               struct selection **selection);
/* As job_load, but from a directory it takes the profile with the largest peak, and says which. */
msprint_error *job_load_largest(struct job *job, struct load_request request,
                                struct selection **selection);

/* The first path, and how many follow. */
void operands_write_name(const char *const *paths, size_t count, struct buffer *name);
/* False if one of the command's operands is a pipe. */
bool operands_can_be_read_again(const struct settings *settings);

#endif
