/* The table of commands. Each has a file of its own, cmd_NAME.c. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/settings.h"

/* Bits, so that an option can list the commands that take it. */
enum command_bit {
    FOR_REPORT = 1,
    FOR_SUMMARY = 2,
    FOR_TOP = 4,
    FOR_GROWTH = 8,
    FOR_DIFF = 16,
    FOR_CHECK = 32,
    FOR_EXPORT = 64,
};

enum exit_status { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_OVER_BUDGET };

/* One run of a command. */
struct job {
    const struct settings *settings;
    struct writer *out;       /* write only once nothing but the writing can fail */
    struct warnings warnings; /* shown on standard error at the end */
    struct warnings failures; /* likewise: the errors of files that were passed over */
    bool has_answer;          /* for the other files, in spite of those failures */
    bool over_budget;
};

struct command {
    const char *name; /* empty for the report */
    enum command_bit bit;
    size_t most_files;
    const char *operands;
    const char *question;
    const char *details;  /* lines for --help */
    const char *examples; /* likewise */
    /* Refuses settings that make no sense together, before any file is touched. May be NULL. */
    msprint_error *(*validate)(const struct settings *settings);
    msprint_error *(*run)(struct job *job);
};

extern const struct command command_report, command_summary, command_top, command_growth,
    command_diff, command_check, command_export;

/* The report comes first, and NULL last. */
extern const struct command *const commands[];

#endif
