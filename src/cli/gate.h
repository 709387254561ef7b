/* Holds profiles to the limits on the command line, for `check` and for `run`. */
#ifndef CLI_GATE_H
#define CLI_GATE_H

#include "cli/job.h"

/* A command that has a gate lists both. */
extern const struct option_group options_limits, options_baseline;

bool gate_has_limit(const struct settings *settings);
/* A usage error if there is no limit, or if the limits and the baseline do not go together. */
msprint_error *gate_validate(const struct settings *settings);

struct gate;

/*
 * Reads the baseline, so that a bad one is known early, and refuses an output, which may be NULL,
 * that is a part of it. Destroy the gate even after a failure.
 */
msprint_error *gate_create(struct job *job, const char *output, struct gate **gate);
/* Whether a rise is measured from the profile of the same name in a directory. */
bool gate_pairs_by_name(const struct gate *gate);
/* Whether the profile is known to break an absolute limit. Says nothing. */
msprint_error *gate_screen(const struct gate *gate, const msprint_profile *profile, bool *is_over);
/*
 * Checks the profiles at these paths, which end in NULL, and writes the verdict. Call it once. A
 * broken limit sets the job's status; a profile that cannot be vouched for joins its failures.
 */
msprint_error *gate_check(struct gate *gate, const char *const *paths, const struct answer *answer);
/* Accepts NULL. */
void gate_destroy(struct gate *gate);

#endif
