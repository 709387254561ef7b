/* --help, made from the tables of commands and options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

void help_write(const struct command *command, struct writer *out);

#endif
