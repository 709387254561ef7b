/* From a file, which may be an archive, to the one profile or all the profiles in it. */
#ifndef PARSE_LOAD_H
#define PARSE_LOAD_H

#include "parse/read.h"

/* On failure there is nothing to deinit. */
msprint_error *load_origin(struct origin *origin, const char *name,
                           const struct read_options *options, struct collector *collector);
/* The path "-" is standard input. */
msprint_error *load_file(const char *path, const struct read_options *options,
                         struct collector *collector);
/* Likewise. The caller destroys the profile, which is NULL after a failure. */
msprint_error *load_profile(const char *path, const struct read_options *options,
                            msprint_profile **profile);

struct load_listener {
    /*
     * Gets each profile, or a failure that is the listener's to destroy: one of the two is NULL.
     * An error from it ends the loading. The collector is valid during the call.
     */
    msprint_error *(*receive)(void *context, struct collector *collector, msprint_error *failure);
    void *context;
    /* Pass over the file itself, as over a member, unless it is named or begins like a profile. */
    bool may_skip;
    /* Takes back what was received under this name, which a later member has too. May be NULL. */
    void (*retract)(void *context, const char *name);
};

/* Fails only if memory runs out or the listener fails. */
msprint_error *load_each(const char *path, const struct read_options *options,
                         const struct load_listener *listener);

#endif
