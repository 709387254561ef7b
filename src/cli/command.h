/* A command is a file in commands/ that defines command_NAME, and a row here. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/options.h"

/* In the order of --help. */
// clang-format off
#define COMMANDS(X) \
    X(report) \
    X(run) \
    X(summary) \
    X(top) \
    X(calls) \
    X(annotate) \
    X(browse) \
    X(growth) \
    X(diff) \
    X(check) \
    X(watch) \
    X(export)
// clang-format on

struct job;

struct command {
    const char *name; /* empty for the report */
    const char *operands;
    const char *question;
    const char *details;                            /* lines for --help */
    const char *examples;                           /* likewise */
    void (*write_more_details)(struct writer *out); /* may be NULL */
    const struct option_group *groups[MOST_OPTION_GROUPS];
    size_t most_files;
    bool needs_no_file;
    bool has_no_tables;
    bool compares; /* its operands are two sides, each of which can have an --at and a --member */
    bool accepts_excerpt; /* of a report, since it looks at one tree */
    bool takes_program;   /* its options end at its first operand */
    /* Refuses settings that make no sense together, before any file is touched. May be NULL. */
    msprint_error *(*validate)(const struct settings *settings);
    msprint_error *(*run)(struct job *job);
};

#define COMMAND_DECLARATION(name) extern const struct command command_##name;
COMMANDS(COMMAND_DECLARATION)
/* The report comes first, and NULL last. */
extern const struct command *const commands[];

#endif
