/* What the command line asked for. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "analyze/owner.h"
#include "analyze/selection.h"
#include "parse/read.h"
#include "render/answers/answer.h"

enum color_mode { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

enum { MOST_OPTION_GROUPS = 16 };

struct option_group {
    const struct option *options; /* the last has no name */
    /* Of the state that they fill in, which starts as zero. With 0, that is the settings. */
    size_t state_size;
    void (*deinit)(void *state); /* may be NULL */
};

/* The strings are the program's arguments. */
struct settings {
    const struct command *command;
    const struct option_group *const *groups; /* the command's */
    bool wants_help;
    bool wants_version;
    const char **files; /* the operands, and then NULL */
    size_t file_count;
    const char *output;   /* NULL for standard output */
    const char *baseline; /* an input that an option named, or NULL */
    bool baseline_is_optional;

    struct read_options read;   /* all but its plan */
    const char *earlier_member; /* the first of two --member, for a comparison's old side */
    struct selection_options selection;
    struct owner_rules owners;
    struct pattern *functions; /* --function */
    struct pattern *programs;  /* --program */
    struct tree_choice at[2];  /* the peak, unless given */
    size_t at_count;

    enum layout layout;
    enum color_mode color;
    bool shows_stacks;
    size_t row_limit; /* 0 if not given */

    struct buffer arguments; /* each after a space, for the report to echo */
    struct intern given;     /* the names of the options */
    void *states[MOST_OPTION_GROUPS];
};

void settings_deinit(struct settings *settings);

/* The state that one of the command's groups of options filled in. */
void *settings_of(const struct settings *settings, const struct option_group *group);
bool settings_has_option(const struct settings *settings, struct text name);

#endif
