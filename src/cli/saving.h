/* What `run` and `watch` share: the saving of a profile, and what they say of it. */
#ifndef CLI_SAVING_H
#define CLI_SAVING_H

#include "cli/job.h"

/* An apply whose variant is the offset of a string, for -o. */
msprint_error *saving_set_path(void *state, const struct option *option, const char *value);

/* The error that saving there would meet, as far as it can be known now. Changes nothing. */
msprint_error *saving_probe(const char *path);
/* As massif.out, whole or not at all. */
msprint_error *saving_write(const msprint_profile *profile, const char *path);
msprint_error *saving_write_nothing(const char *path);
msprint_error *saving_copy(const char *from, const char *path);

/* Writes what grows, as one part of a longer answer, and sets whether anything does. */
msprint_error *saving_tell_growth(const struct job *job, struct selection *selection,
                                  const struct answer *answer, bool *grows);
/* Writes where the profile is, and a command with these words to try on it. */
void saving_tell_next(const struct answer *answer, const char *path, const char *words);

#endif
