/* The steps that commands share between their arguments and their answer. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/command.h"

/*
 * Loads a file and applies the time window and the filters. Only the chosen trees are sure to be
 * there, or every tree if choices is NULL. The caller destroys the profile.
 */
msprint_error *job_load(const struct settings *settings, const char *path,
                        const struct store_settings *choices, enum view_purpose purpose,
                        msprint_profile **profile);

/* Each is called just before writing, so that JSON holds every warning. First, for each profile: */
msprint_error *job_take_warnings(struct job *job, const msprint_profile *profile);
/* Then once, for the patterns that have matched nothing: */
msprint_error *job_warn_of_patterns(struct job *job);

/* For output that cannot say so itself: warns if the bytes are not live heap. */
msprint_error *job_warn_of_measure(struct job *job, const msprint_profile *profile);
/* As job_take_warnings, and for CSV, which cannot say it, also what the bytes are. */
msprint_error *job_take_caveats(struct job *job, const msprint_profile *profile);
/* For comparisons: warns if the bytes of the two sides are of different kinds. */
msprint_error *job_compare_measures(struct warnings *warnings, const msprint_profile *old,
                                    const msprint_profile *new);
/* How to print an answer, given the options and the terminal. Call it after all matching. */
struct answer job_answer(const struct job *job);

#endif
