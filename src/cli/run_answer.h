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
};

/* Adds a warning for each process that did not leave a whole profile, and for a blind spot. */
msprint_error *run_answer_warn(struct job *job, const struct run_result *result);
msprint_error *run_answer_write(struct job *job, const struct run_result *result,
                                const struct answer *whole);

#endif
