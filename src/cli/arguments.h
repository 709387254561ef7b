/* Turns the command line into settings. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/settings.h"

/* Deinit the settings even after a failure. */
msprint_error *arguments_parse(struct settings *settings, int argc, char **argv);

#endif
