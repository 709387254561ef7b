/* Loads operands that hold many whole runs, as one profile: see model/run_table.h. */
#ifndef CLI_MANY_RUNS_H
#define CLI_MANY_RUNS_H

#include "cli/job.h"
#include "model/run_table.h"

/*
 * Takes each run's tree for --at, from within its window; the job's settings then have neither. A
 * run that cannot be read is one of the job's failures. With fewer than two runs, there is no
 * selection. Deinit the table even after a failure.
 */
msprint_error *job_load_runs(struct job *job, struct run_table *table,
                             struct selection **selection);
/* For a timeline: as job_load_runs if there are many whole runs, and else as job_load_series. */
msprint_error *job_load_timeline(struct job *job, struct load_request request,
                                 struct selection **selection);

#endif
