/* The table of options, which drives parsing and --help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/command.h"

struct option {
    const char *name; /* without its dashes */
    char letter;      /* or 0 */
    unsigned commands;
    const char *value; /* how --help shows its value; NULL if it takes none */
    const char *help;
    /* An error says what the value should be, in words that follow the option's name. */
    msprint_error *(*apply)(struct settings *settings, const struct option *option,
                            const char *value);
    int variant; /* for an apply that serves several options */
};

/* The last has no name. */
extern const struct option options[];

#endif
