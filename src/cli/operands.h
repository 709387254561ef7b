/* Loads one profile from operands that may name many: files, a directory or an archive. */
#ifndef CLI_OPERANDS_H
#define CLI_OPERANDS_H

#include "cli/job.h"
#include "model/run_table.h"

/*
 * As job_load, but a request with no path means all of the command's operands. If they hold more
 * than one profile, these must be vgdb's snapshots of one run, and are joined.
 */
msprint_error *job_load_series(struct job *job, struct load_request request,
                               struct selection **selection);
/*
 * Loads many whole runs as one profile: see model/run_table.h. It takes each run's tree for --at
 * from within its window, and then clears both from the job's settings. A run that cannot be read
 * is one of the job's failures. With fewer than two runs, there is no selection. Deinit the table
 * even after a failure.
 */
msprint_error *job_load_runs(struct job *job, struct run_table *table,
                             struct selection **selection);
/* For a timeline: as job_load_runs if there are many whole runs, and else as job_load_series. */
msprint_error *job_load_timeline(struct job *job, struct load_request request,
                                 struct selection **selection);
/* As job_load, but from a directory it takes the profile with the largest peak, and says which. */
msprint_error *job_load_largest(struct job *job, struct load_request request,
                                struct selection **selection);

#endif
