/* Holds profiles to the limits on the command line, for `check` and for `run`. */
#ifndef CLI_CHECKER_H
#define CLI_CHECKER_H

#include "cli/job.h"

/* A command that has a checker lists all three. */
extern const struct option_group options_limits, options_baseline, options_programs;

/* Whether --program, if it was given, matches the command. */
bool checker_wants(const struct settings *settings, struct text command);
/* An error if some --program has matched none of those commands. */
msprint_error *checker_validate_programs(const struct settings *settings);

bool checker_has_limit(const struct settings *settings);
/* A usage error if there is no limit, or if the limits and the baseline do not go together. */
msprint_error *checker_validate(const struct settings *settings);

struct checker;

/*
 * Reads the baseline, so that a bad one is known early, and refuses an output, which may be NULL,
 * that is a part of it. Destroy the checker even after a failure.
 */
msprint_error *checker_create(struct job *job, const char *output, struct checker **checker);
bool checker_has_rise(const struct checker *checker);
/* Whether the baseline is a directory that has profiles. */
bool checker_has_directory(const struct checker *checker);
/* Whether the profile breaks an absolute limit, or cannot be held to one. Says nothing. */
msprint_error *checker_screen(const struct checker *checker, const msprint_profile *profile,
                              bool *fails);
/*
 * Checks the profiles at these paths, which end in NULL, and writes the verdict. Call it once. A
 * broken limit sets the job's status; a profile that is not valid for a check joins its failures.
 * If the paths are a whole suite, as a directory is, a baseline that none of them has is a failure.
 */
msprint_error *checker_run(struct checker *checker, const char *const *paths, bool is_whole_suite,
                           const struct answer *answer);
/* Accepts NULL. */
void checker_destroy(struct checker *checker);

#endif
