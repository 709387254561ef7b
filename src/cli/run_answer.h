/* What `run` says when the program has ended. */
#ifndef CLI_RUN_ANSWER_H
#define CLI_RUN_ANSWER_H

#include "cli/job.h"
#include "record/outcomes.h"

struct run_result {
    const struct recording *recording;
    const struct outcomes *outcomes;
    struct selection *selection; /* of the first outcome */
    const char *path;            /* where that was saved; NULL if it cannot be read there */
    const char *directory;       /* where all were saved; NULL if only that one was */
    bool has_limits;
};

/*
 * Tells of each process that has no whole profile, and of what Valgrind could not see: as warnings,
 * or where there are limits, as failures. Sets whether there was any.
 */
msprint_error *run_answer_warn(struct job *job, const struct run_result *result, bool *is_in_doubt);
msprint_error *run_answer_write(struct job *job, const struct run_result *result,
                                const struct answer *whole);

#endif
