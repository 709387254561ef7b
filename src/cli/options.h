/* Options come in groups, which drive parsing, --help and so completion. A command lists its
 * groups. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/settings.h"

struct option {
    const char *name;  /* without its dashes */
    char letter;       /* or 0 */
    const char *value; /* how --help shows its value; NULL if it takes none */
    const char *help;
    /* An error says what the value should be, in words that follow the option's name. */
    msprint_error *(*apply)(void *state, const struct option *option, const char *value);
    size_t variant; /* for an apply that serves several options; often an offset in the state */
    /* In place of value, for the names in some table: the one at this index, or NULL past the last.
     */
    const char *(*choice)(size_t index);
};

/* clang-format off */
extern const struct option_group
    options_at,        /* --at */
    options_count,     /* --count */
    options_functions, /* --function */
    options_stacks,    /* --stacks */
    options_owners,    /* --by, --own, --innermost, --full-names */
    options_selection, /* the filters and the window */
    options_answer,    /* --json, --csv, --rows */
    options_markdown,  /* --markdown */
    options_output,    /* --color, --output */
    options_table,     /* --rows, --color: for a command with an -o of its own */
    options_reading,   /* --member, --input-format, --salvage, --threads */
    options_help;      /* --help, --version */
/* clang-format on */

/* Each defines a group from its rows: one that fills in the settings, or a state of its own. */
#define OPTION_GROUP(name, ...)                                                                    \
    const struct option_group name = {(const struct option[]){__VA_ARGS__, {0}}, 0, NULL}
#define STATE_GROUP(name, type, deinit, ...)                                                       \
    const struct option_group name = {(const struct option[]){__VA_ARGS__, {0}}, sizeof(type),     \
                                      deinit}

/* Starts the definition of an apply. */
#define APPLY(name)                                                                                \
    static msprint_error *name(void *state, const struct option *option __attribute__((unused)),   \
                               const char *value __attribute__((unused)))

/* Applies whose variant is the offset of a bool, or of a string. */
msprint_error *option_set_flag(void *state, const struct option *option, const char *value);
msprint_error *option_set_string(void *state, const struct option *option, const char *value);
/* Applies for the settings, whose variant is the offset of a list of patterns, or an enum layout.
 */
msprint_error *option_add_pattern(void *state, const struct option *option, const char *value);
msprint_error *option_set_layout(void *state, const struct option *option, const char *value);

/* For applies. */
/* Sets the locale, so that a dot matches a whole character. It costs start-up time. */
void option_prepare_for_patterns(void);
msprint_error *option_wants(const char *what);
msprint_error *option_parse_whole(const char *value, uint64_t least, uint64_t most,
                                  uint64_t *number);
msprint_error *option_parse_percent(const char *value, double *percent);
/* Such as "2" or "0.5". */
msprint_error *option_parse_seconds(const char *value, uint64_t *milliseconds);
/* "peak", "last" or a number. */
bool option_parse_tree(struct text text, struct tree_choice *choice);
/* Which of the option's choices, or of the words that its value joins with '|'. */
msprint_error *option_parse_word(const struct option *option, const char *value, size_t *index);
/* Appends its value as --help shows it. */
void option_write_value(const struct option *option, struct buffer *out);

#endif
