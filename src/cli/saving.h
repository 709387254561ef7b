/* Shared by `run` and `watch`: saves a profile so that it is never lost, and tells the user. */
#ifndef CLI_SAVING_H
#define CLI_SAVING_H

#include "cli/job.h"
#include "record/process.h"

/* Handles -o. The option's variant is the offset of the string to set. */
msprint_error *saving_set_path(void *state, const struct option *option, const char *value);
/* Checks that the path can be written, without changing anything. */
msprint_error *saving_probe(const char *path);
/* False for a pipe, a device or a standard stream, and for a file that is not there. */
bool saving_can_read_back(const char *path);

struct saved {
    const msprint_profile *profile;
    const char *dhat_file; /* to copy in place of the profile; NULL to write massif.out */
};

/* Whole or not at all. */
msprint_error *saving_write(struct saved saved, const char *path);
/*
 * Likewise, for a name that the user did not choose, which replaces no file: if it is taken, the
 * path gains ".2", ".3" and so on.
 */
msprint_error *saving_write_new(struct saved saved, struct path *path);
/*
 * After saving has failed with this error, which it takes over, writes the profile under the name
 * in a new folder wherever there is room, and adds a failure to the job. The folder starts empty,
 * and is used again. The path is left empty if there is room nowhere.
 */
msprint_error *saving_rescue(struct job *job, msprint_error *error, struct saved saved,
                             const char *name, struct path *folder, struct path *path);

/*
 * Writes the history so far beside the output, for the case that we are killed. The partial file's
 * path starts empty, and is used again. A failure only leaves the older file.
 */
void saving_write_partial(const msprint_profile *profile, const char *output, struct path *partial);

/* Writes what grows, as one part of a longer answer, and sets whether anything rose. */
msprint_error *saving_tell_growth(const struct job *job, struct selection *selection,
                                  const struct answer *answer, bool *grows);
/* Writes where the profile is, and suggests `msprint WORDS PATH` as the next step. */
void saving_tell_next(const struct answer *answer, const char *path, const char *words);

#endif
