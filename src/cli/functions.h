/* --function, which chooses the functions of `calls` and `annotate`. */
#ifndef CLI_FUNCTIONS_H
#define CLI_FUNCTIONS_H

#include "cli/options.h"

extern const struct option_group options_functions;

/* For a command that lists the group; NULL if the option was not given. */
struct pattern *functions_chosen(const struct settings *settings);

#endif
