/* The groups of options that commands share. */
#include "cli/options.h"

enum { MOST_THREADS = 1024 };

#define AT(member) offsetof(struct settings, member)

APPLY(add_at)
{
    struct settings *settings = state;
    if (settings->at_count == COUNT_OF(settings->at))
        return option_wants("two snapshots at most");
    struct tree_choice *choice = &settings->at[settings->at_count++];
    if (!text_ends(text_of(value), TEXT("%")))
        return option_parse_tree(text_of(value), choice)
                   ? NULL
                   : option_wants("peak, last, a snapshot's number, or a share of the run (40%)");
    double percent;
    TRY(option_parse_percent(value, &percent));
    *choice = (struct tree_choice){CHOICE_PERCENT, number_round(percent * CHOICE_PARTS_IN_PERCENT)};
    return NULL;
}

APPLY(set_granularity)
{
    size_t index;
    TRY(option_parse_word(option, value, &index));
    ((struct settings *)state)->owners.naming.granularity = (enum granularity)index;
    return NULL;
}

APPLY(set_count)
{
    size_t count;
    TRY(option_parse_word(option, value, &count));
    ((struct settings *)state)->selection.count = (enum count)count;
    return NULL;
}

APPLY(set_bound)
{
    struct time_bound *bound = (void *)((char *)state + option->variant);
    bound->kind = text_ends(text_of(value), TEXT("%")) ? BOUND_PERCENT : BOUND_TIME;
    msprint_error *error = bound->kind == BOUND_PERCENT
                               ? option_parse_percent(value, &bound->percent)
                               : option_parse_whole(value, 0, UINT64_MAX, &bound->time);
    return error_first(
        error ? option_wants("a whole time in the file's unit, or a share of the run (40%)") : NULL,
        error);
}

APPLY(set_row_limit)
{
    uint64_t limit = 0;
    msprint_error *error = option_parse_whole(value, 0, UINT64_MAX, &limit);
    ((struct settings *)state)->row_limit = limit && limit < SIZE_MAX ? (size_t)limit : SIZE_MAX;
    return error_first(error ? option_wants("a number of rows, or 0 for all") : NULL, error);
}

APPLY(set_color)
{
    size_t mode;
    TRY(option_parse_word(option, value, &mode));
    ((struct settings *)state)->color = (enum color_mode)mode;
    return NULL;
}

static const char *source_name(size_t index)
{
    return named_sources[index] ? named_sources[index]->name : NULL;
}

APPLY(set_source)
{
    size_t index;
    TRY(option_parse_word(option, value, &index));
    ((struct settings *)state)->read.source = named_sources[index];
    return NULL;
}

APPLY(set_member)
{
    struct settings *settings = state;
    if (settings->earlier_member)
        return option_wants("two members at most");
    settings->earlier_member = settings->read.member;
    settings->read.member = value;
    return NULL;
}

APPLY(set_threads)
{
    uint64_t threads;
    TRY(option_parse_whole(value, 1, MOST_THREADS, &threads));
    ((struct settings *)state)->read.threads = (unsigned)threads;
    return NULL;
}

// clang-format off
OPTION_GROUP(options_at,
    {"at", 0, "peak|last|N|P%", "the tree to look at (peak)", add_at, 0, NULL});

OPTION_GROUP(options_owners,
    {"by", 0, "function|line|file|object|address", "what to group by (function)", set_granularity, 0, NULL},
    {"own", 0, "RE", "only matching frames are your code", option_add_pattern, AT(owners.own), NULL},
    {"innermost", 0, NULL, "let wrappers, libraries and ??? be owners", option_set_flag,
     AT(owners.innermost), NULL},
    {"full-names", 0, NULL, "keep parameters and template arguments in names", option_set_flag, AT(owners.naming.full_names),
     NULL});

OPTION_GROUP(options_functions,
    {"function", 0, "RE", "show the functions whose names match", option_add_pattern,
     AT(functions), NULL});

OPTION_GROUP(options_stacks,
    {"stacks", 0, NULL, "show each row's heaviest call path", option_set_flag,
     AT(shows_stacks), NULL});

OPTION_GROUP(options_count,
    {"count", 0, "bytes|blocks|allocated-bytes|allocated-blocks",
     "what to rank (bytes); Massif records only bytes", set_count, 0, NULL});

OPTION_GROUP(options_selection,
    {"focus", 0, "RE", "keep only stacks with a matching frame", option_add_pattern,
     AT(selection.filter.focus), NULL},
    {"ignore", 0, "RE", "drop stacks with a matching frame", option_add_pattern,
     AT(selection.filter.ignore), NULL},
    {"alloc-fn", 0, "RE", "treat as an allocator: charge its callers", option_add_pattern,
     AT(selection.filter.allocators), NULL},
    {"from", 0, "TIME", "start at this time, or share of the run (40%)", set_bound,
     AT(selection.from), NULL},
    {"to", 0, "TIME", "end at this time, or share of the run", set_bound, AT(selection.to), NULL});

OPTION_GROUP(options_answer,
    {"json", 0, NULL, "print JSON", option_set_layout, LAYOUT_JSON, NULL},
    {"csv", 0, NULL, "print CSV", option_set_layout, LAYOUT_CSV, NULL},
    {"rows", 'n', "N", "at most N rows, 0 for all (20 in a table)", set_row_limit, 0, NULL});

OPTION_GROUP(options_markdown,
    {"markdown", 0, NULL, "print Markdown, for a pull request", option_set_layout, LAYOUT_MARKDOWN,
     NULL});

OPTION_GROUP(options_output,
    {"output", 'o', "FILE", "write to FILE; a name that ends in .gz is compressed",
     option_set_string, AT(output), NULL},
    {"color", 0, "auto|always|never", "when tables use color (auto)", set_color, 0, NULL});

OPTION_GROUP(options_table,
    {"rows", 'n', "N", "at most N rows in each table, 0 for all", set_row_limit, 0, NULL},
    {"color", 0, "auto|always|never", "when tables use color (auto)", set_color, 0, NULL});

OPTION_GROUP(options_reading,
    {"member", 0, "NAME", "the profile to take from an archive", set_member, 0, NULL},
    {"salvage", 0, NULL, "use the whole snapshots of a damaged file", option_set_flag,
     AT(read.salvage), NULL},
    {"threads", 0, "N", "use at most N threads (all processors)", set_threads, 0, NULL},
    {"input-format", 0, "", "read a file that is not Massif's", set_source, 0, source_name});

OPTION_GROUP(options_help,
    {"help", 'h', NULL, "print this help", option_set_flag, AT(wants_help), NULL},
    {"version", 0, NULL, "print the version", option_set_flag, AT(wants_version), NULL});
// clang-format on
