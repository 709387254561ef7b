/* Holds profiles to the limits on the command line, for `check` and for `run`. */
#ifndef CLI_CHECKER_H
#define CLI_CHECKER_H

#include "cli/job.h"

/* A command that has a checker lists both. */
extern const struct option_group options_limits, options_baseline;

bool checker_has_limit(const struct settings *settings);
/* A usage error if there is no limit, or if the limits and the baseline do not go together. */
msprint_error *checker_validate(const struct settings *settings);

struct checker;

/*
 * Reads the baseline, so that a bad one is known early, and refuses an output, which may be NULL,
 * that is a part of it. Destroy the checker even after a failure.
 */
msprint_error *checker_create(struct job *job, const char *output, struct checker **checker);
/* Whether a rise is measured from the profile of the same name in a directory. */
bool checker_pairs_by_name(const struct checker *checker);
/* Whether the profile is known to break an absolute limit. Says nothing. */
msprint_error *checker_screen(const struct checker *checker, const msprint_profile *profile,
                              bool *is_over);
/*
 * Checks the profiles at these paths, which end in NULL, and writes the verdict. Call it once. A
 * broken limit sets the job's status; a profile that is not valid for a check joins its failures.
 */
msprint_error *checker_run(struct checker *checker, const char *const *paths,
                           const struct answer *answer);
/* Accepts NULL. */
void checker_destroy(struct checker *checker);

#endif
