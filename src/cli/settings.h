/* What the command line asked for. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "analyze/budget.h"
#include "analyze/owners.h"
#include "analyze/view.h"
#include "parse/read.h"
#include "render/answers/answer.h"
#include "render/report/report.h"

enum color_mode { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* The strings are the program's arguments. */
struct settings {
    const struct command *command;
    bool wants_help;
    bool wants_version;
    const char **files;
    size_t file_count;
    const char *output; /* NULL for standard output */

    struct read_options read;   /* all but its plan */
    const char *earlier_member; /* of the last two --member; diff takes it for its old side */
    struct view view;
    struct owner_rules owners;
    struct tree_choice at[2]; /* the peak, unless given */
    size_t at_count;

    struct report_options report;
    bool has_threshold;
    struct buffer echoed_arguments;
    struct tree_choice *chosen_trees;
    size_t chosen_capacity;

    enum layout layout;
    enum color_mode color;
    size_t row_limit; /* 0 if not given */
    bool cumulative;
    bool stacks;
    struct limit limits[METRIC_COUNT];
    const char *baseline;
    const char *export_format; /* NULL if not given */
};

/* Deinit the settings even after a failure. */
msprint_error *settings_parse(struct settings *settings, int argc, char **argv);
void settings_deinit(struct settings *settings);

#endif
