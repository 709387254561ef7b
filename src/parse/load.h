/* Loads the one profile of a file, which may be an archive. For many, see parse/profiles.h. */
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

#endif
