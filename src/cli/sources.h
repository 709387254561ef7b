/* --source-dir, and the source code that it leads to. */
#ifndef CLI_SOURCES_H
#define CLI_SOURCES_H

#include "analyze/listing.h"
#include "cli/options.h"

extern const struct option_group options_sources;

/*
 * For a command that lists the group. The code lasts as long as the settings, and the folders are
 * searched only once some is asked for. The profile's path, which may be NULL, tells its age.
 */
struct source_reader sources_reader(const struct settings *settings, const char *profile_path);

#endif
