/* Reads every profile that the operands name, in directories and archives too, on all threads. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "cli/job.h"

/* What a command adds to the reading. Its functions are called from several threads at once. */
struct batch_hooks {
    const void *context;
    /* An error makes the profile a failure in place of a run. */
    msprint_error *(*admit)(const msprint_profile *profile, const struct summary *summary);
    /* Whether these runs of one file need trees. If so, and it can be, the file is read again. */
    bool (*wants_trees)(const void *context, const struct runs *runs);
    const struct store_settings *trees;
    /* For each profile, whose run is the last of the runs. */
    msprint_error *(*examine)(const void *context, struct selection *selection, struct runs *runs);
};

/*
 * The runs come in the order of the files, and their warnings and failures go to the job too.
 * The hooks may be NULL. Deinit the runs even after a failure.
 */
msprint_error *batch_read(struct job *job, const char *const *paths,
                          const struct batch_hooks *hooks, struct runs *runs);

#endif
