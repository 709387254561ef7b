/* Shared by `run` and `watch`: saves a profile, and tells the user about it. */
#ifndef CLI_SAVING_H
#define CLI_SAVING_H

#include "cli/job.h"

/* Handles -o. The option's variant is the offset of the string to set. */
msprint_error *saving_set_path(void *state, const struct option *option, const char *value);

/* Checks that the path can be written, without changing anything. */
msprint_error *saving_probe(const char *path);
/* As massif.out, whole or not at all. */
msprint_error *saving_write(const msprint_profile *profile, const char *path);
msprint_error *saving_write_nothing(const char *path);
msprint_error *saving_copy(const char *from, const char *path);

/* Writes what grows, as one part of a longer answer, and sets whether anything does. */
msprint_error *saving_tell_growth(const struct job *job, struct selection *selection,
                                  const struct answer *answer, bool *grows);
/* Writes where the profile is, and suggests `msprint WORDS PATH` as the next step. */
void saving_tell_next(const struct answer *answer, const char *path, const char *words);

#endif
