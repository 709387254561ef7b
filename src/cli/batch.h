/* Reads every profile that the operands name, in directories and archives too, on all threads. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "cli/job.h"

/* What a command adds to the reading. Its functions are called from several threads at once. */
struct batch_hooks {
    const void *context;
    /* If set, called for each profile once its run is the last. An error makes it a failure. */
    msprint_error *(*examine)(const void *context, struct selection *selection, struct runs *runs);
    const struct store_settings *trees; /* NULL for all */
    /* A file that can be read twice is first read with no trees, and again if its runs need them.
     */
    bool tries_without_trees;
    bool is_old_side; /* of a comparison */
    /* A profile whose command this refuses is passed over. */
    bool (*wants)(const struct settings *settings, struct text command);
};

/*
 * The paths end in NULL, and the runs come in the order of the files. The hooks may be NULL. Deinit
 * the runs even after a failure.
 */
msprint_error *batch_collect(const struct settings *settings, const char *const *paths,
                             const struct batch_hooks *hooks, struct runs *runs);
/* The same, but finding nothing is an error, and the warnings and failures go to the job too. */
msprint_error *batch_read(struct job *job, const char *const *paths,
                          const struct batch_hooks *hooks, struct runs *runs);
/* Warns that filters have no effect, for answers that use only the snapshots' totals. */
msprint_error *batch_warn_of_filters(struct job *job);

#endif
