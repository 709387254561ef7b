#include "cli/options.h"

#include "base/number.h"

#include <stdlib.h>

enum {
    FOR_ANSWERS = FOR_SUMMARY | FOR_TOP | FOR_GROWTH | FOR_DIFF | FOR_CHECK,
    FOR_OWNERS = FOR_TOP | FOR_GROWTH | FOR_DIFF | FOR_CHECK | FOR_EXPORT,
    FOR_ALL = FOR_REPORT | FOR_ANSWERS | FOR_EXPORT,
    MOST_THREADS = 1024,
};

#define APPLY(name)                                                                                \
    static msprint_error *name(struct settings *settings,                                          \
                               const struct option *option __attribute__((unused)),                \
                               const char *value __attribute__((unused)))

static msprint_error *wants(const char *what)
{
    return error_create(ERROR_USAGE, "takes %s", what);
}

static bool parse_whole(struct text text, uint64_t least, uint64_t most, uint64_t *number)
{
    return number_take(&text, number) == NUMBER_OK && !text.length && *number >= least &&
           *number <= most;
}

/* Digits with at most one dot, then an optional '%'. */
static bool parse_percent(const char *value, double *percent)
{
    char *end;
    *percent = strtod(value, &end);
    return end > value && end == value + strspn(value, "0123456789.") &&
           (!*end || strcmp(end, "%") == 0) && *percent <= 100;
}

/* The option's value lists the words, joined by '|'. */
static msprint_error *parse_word(const struct option *option, const char *value, int *index)
{
    struct text words = text_of(option->value);
    for (*index = 0; words.length; ++*index)
        if (text_equals(text_split(&words, '|'), text_of(value)))
            return NULL;
    return wants(option->value);
}

static bool parse_choice(struct text text, struct tree_choice *choice)
{
    *choice = (struct tree_choice){.kind = text_equals(text, TEXT("peak"))   ? CHOICE_PEAK
                                           : text_equals(text, TEXT("last")) ? CHOICE_LAST
                                                                             : CHOICE_NUMBER};
    return choice->kind != CHOICE_NUMBER || parse_whole(text, 0, UINT64_MAX, &choice->number);
}

APPLY(set_threshold)
{
    settings->has_threshold = true;
    return parse_percent(value, &settings->report.threshold) ? NULL
                                                             : wants("a percentage from 0 to 100");
}

APPLY(set_side)
{
    uint64_t length;
    if (!parse_whole(text_of(value), REPORT_LEAST_SIDE, REPORT_MOST_SIDE, &length))
        return wants("a whole number from 4 to 1000");
    *(option->variant == 'x' ? &settings->report.width : &settings->report.height) =
        (unsigned)length;
    return NULL;
}

APPLY(set_trees)
{
    struct report_options *report = &settings->report;
    report->only_chosen_trees = strcmp(value, "all") != 0;
    report->chosen_count = 0;
    if (!report->only_chosen_trees || strcmp(value, "none") == 0)
        return NULL;
    struct text rest = text_of(value);
    do {
        if (!ARRAY_RESERVE(settings->chosen_trees, settings->chosen_capacity,
                           report->chosen_count + 1))
            return error_no_memory();
        report->chosen_trees = settings->chosen_trees;
        if (!parse_choice(text_split(&rest, ','), &settings->chosen_trees[report->chosen_count++]))
            return wants("all, peak, last, none, or snapshot numbers joined by commas");
    } while (rest.length);
    return NULL;
}

APPLY(set_names)
{
    settings->report.names = (enum report_names)option->variant;
    settings->owners.full_names = option->variant == NAMES_FULL;
    return NULL;
}

APPLY(add_at)
{
    size_t most = settings->command->bit == FOR_DIFF ? 2 : 1;
    if (settings->at_count == most && most > 1)
        return wants("two snapshots at most");
    settings->at_count += settings->at_count < most;
    return parse_choice(text_of(value), &settings->at[settings->at_count - 1])
               ? NULL
               : wants("peak, last or a snapshot's number");
}

APPLY(set_grain)
{
    int grain;
    TRY(parse_word(option, value, &grain));
    settings->owners.grain = (enum grain)grain;
    return NULL;
}

APPLY(add_pattern)
{
    struct filter *filter = &settings->view.filter;
    struct pattern **list = option->variant == 'a'   ? &filter->allocators
                            : option->variant == 'f' ? &filter->focus
                            : option->variant == 'i' ? &filter->ignore
                                                     : &settings->owners.own;
    return patterns_add(list, option->name, value, list == &filter->allocators);
}

APPLY(set_bound)
{
    struct time_bound *bound = option->variant == 'f' ? &settings->view.from : &settings->view.to;
    bound->kind = text_ends(text_of(value), TEXT("%")) ? BOUND_PERCENT : BOUND_TIME;
    bool is_valid = bound->kind == BOUND_PERCENT
                        ? parse_percent(value, &bound->percent)
                        : parse_whole(text_of(value), 0, UINT64_MAX, &bound->time);
    return is_valid ? NULL : wants("a whole time in the file's unit, or a share of the run (40%)");
}

APPLY(set_limit)
{
    return limit_parse(text_of(value), &settings->limits[option->variant])
               ? NULL
               : wants("a size (5000000, 64MiB, 1.5GB) or a rise over --baseline (+5%, +1MiB)");
}

APPLY(set_layout)
{
    if (settings->layout != LAYOUT_TABLE && (int)settings->layout != option->variant)
        return error_create(ERROR_USAGE, "cannot go with another form of output");
    settings->layout = (enum layout)option->variant;
    return NULL;
}

APPLY(set_row_limit)
{
    uint64_t limit;
    if (!parse_whole(text_of(value), 0, UINT64_MAX, &limit))
        return wants("a number of rows, or 0 for all");
    settings->row_limit = limit && limit < SIZE_MAX ? (size_t)limit : SIZE_MAX;
    return NULL;
}

APPLY(set_color)
{
    int mode;
    TRY(parse_word(option, value, &mode));
    settings->color = (enum color_mode)mode;
    return NULL;
}

APPLY(set_source)
{
    settings->read.source = source_named(value);
    return settings->read.source ? NULL : wants(option->value);
}

APPLY(set_member)
{
    settings->earlier_member = settings->read.member;
    settings->read.member = value;
    return NULL;
}

APPLY(set_threads)
{
    uint64_t threads;
    if (!parse_whole(text_of(value), 1, MOST_THREADS, &threads))
        return wants("a whole number from 1 to 1024");
    settings->read.threads = (unsigned)threads;
    return NULL;
}

/* For these two, the variant is the offset of a member of the settings. */
APPLY(set_flag)
{
    *(bool *)((char *)settings + option->variant) = true;
    return NULL;
}

APPLY(set_string)
{
    *(const char **)(void *)((char *)settings + option->variant) = value;
    return *value ? NULL : wants("a value that is not empty");
}

#define AT(member) ((int)offsetof(struct settings, member))

const struct option options[] = {
    {"threshold", 0, FOR_REPORT | FOR_EXPORT, "T", "hide nodes below T percent of their snapshot",
     set_threshold, 0},
    {"x", 0, FOR_REPORT, "N", "columns of the graph, 4 to 1000 (72)", set_side, 'x'},
    {"y", 0, FOR_REPORT, "N", "rows of the graph, 4 to 1000 (20)", set_side, 'y'},
    {"trees", 0, FOR_REPORT, "all|peak|last|none|N,...", "print only these trees", set_trees, 0},
    {"short-names", 0, FOR_REPORT, NULL, "drop addresses, templates and parameters", set_names,
     NAMES_SHORT},
    {"max-total", 0, FOR_CHECK, "SIZE", "limit on the peak of heap + extra + stacks", set_limit,
     METRIC_TOTAL},
    {"max-heap", 0, FOR_CHECK, "SIZE", "limit on the most heap asked for", set_limit, METRIC_HEAP},
    {"max-stacks", 0, FOR_CHECK, "SIZE", "limit on the most stack", set_limit, METRIC_STACKS},
    {"max-final", 0, FOR_CHECK, "SIZE", "limit on the last snapshot's total", set_limit,
     METRIC_FINAL},
    {"baseline", 0, FOR_CHECK, "FILE", "the profile that +5% or +1MiB is measured from", set_string,
     AT(baseline)},
    {"format", 0, FOR_EXPORT, "html|svg|folded|pprof|json|csv|massif",
     "what to write (by default, from the name after -o)", set_string, AT(export_format)},
    {"at", 0, FOR_TOP | FOR_DIFF | FOR_EXPORT, "peak|last|N", "the tree to look at (peak)", add_at,
     0},
    {"cumulative", 0, FOR_TOP, NULL, "rank every frame by the bytes through it", set_flag,
     AT(cumulative)},
    {"stacks", 0, FOR_TOP, NULL, "add each row's heaviest call path", set_flag, AT(stacks)},
    {"by", 0, FOR_OWNERS, "function|line|file|object", "what an owner is (function)", set_grain, 0},
    {"own", 0, FOR_OWNERS, "RE", "only matching frames are your code", add_pattern, 'o'},
    {"full-names", 0, FOR_REPORT | FOR_OWNERS, NULL, "show names whole", set_names, NAMES_FULL},
    {"alloc-fn", 0, FOR_ALL, "RE", "charge this function's bytes to its callers", add_pattern, 'a'},
    {"focus", 0, FOR_ALL, "RE", "keep only stacks with a matching frame", add_pattern, 'f'},
    {"ignore", 0, FOR_ALL, "RE", "drop stacks with a matching frame", add_pattern, 'i'},
    {"from", 0, FOR_ALL, "TIME", "start at this time, or share of the run (40%)", set_bound, 'f'},
    {"to", 0, FOR_ALL, "TIME", "end at this time, or share of the run", set_bound, 't'},
    {"json", 0, FOR_ANSWERS, NULL, "print JSON", set_layout, LAYOUT_JSON},
    {"csv", 0, FOR_ANSWERS, NULL, "print CSV", set_layout, LAYOUT_CSV},
    {"markdown", 0, FOR_CHECK, NULL, "print Markdown, for a pull request", set_layout,
     LAYOUT_MARKDOWN},
    {"rows", 'n', FOR_ANSWERS, "N", "at most N rows, 0 for all (20 in a table)", set_row_limit, 0},
    {"color", 0, FOR_ALL, "auto|always|never", "when tables use color (auto)", set_color, 0},
    {"output", 'o', FOR_ALL, "FILE", "write to FILE, whole or not at all; .gz compresses",
     set_string, AT(output)},
    {"member", 0, FOR_ALL, "NAME", "the profile to take from an archive", set_member, 0},
    {"input-format", 0, FOR_ALL, "memprof|maps", "read a MemProf dump or a memory map", set_source,
     0},
    {"salvage", 0, FOR_ALL, NULL, "use the whole snapshots of a damaged file", set_flag,
     AT(read.salvage)},
    {"threads", 0, FOR_ALL, "N", "use at most N threads (all processors)", set_threads, 0},
    {"help", 'h', FOR_ALL, NULL, "print this help", set_flag, AT(wants_help)},
    {"version", 0, FOR_ALL, NULL, "print the version", set_flag, AT(wants_version)},
    {0},
};
