/* For callers that want nothing of the collector but its profile. */
#ifndef PARSE_LOAD_PROFILE_H
#define PARSE_LOAD_PROFILE_H

#include "parse/load.h"

/* As load_file. The caller destroys the profile, which is NULL after a failure. */
static inline msprint_error *load_profile(const char *path, const struct read_options *options,
                                          msprint_profile **profile)
{
    struct collector collector;
    *profile = NULL;
    TRY(load_file(path, options, &collector));
    *profile = collector_take_profile(&collector);
    collector_deinit(&collector);
    return NULL;
}

#endif
