#include "model/run_table.h"

#include "base/number.h"

#include <stdlib.h>

static void column_deinit(struct run_column *column)
{
    free(column->name);
    buffer_deinit(&column->command);
    error_destroy(column->failure);
    stored_tree_deinit(&column->tree);
}

static struct run_column *add_column(struct run_table *table, const char *name)
{
    if (!ARRAY_RESERVE(table->columns, table->capacity, table->count + 1))
        return NULL;
    struct run_column *column = &table->columns[table->count];
    *column = (struct run_column){.name = strdup(name)};
    table->count += column->name != NULL;
    return column->name ? column : NULL;
}

/* Adds the stacks of a profile, and renumbers those of the columns from the first on. */
static msprint_error *share_stacks(struct run_table *table, const msprint_profile *source,
                                   size_t first)
{
    const struct intern *labels = &source->frames.labels;
    if (!table->profile && !(table->profile = profile_create("")))
        return error_no_memory();
    uint32_t *frames = calloc(labels->count + 1, sizeof *frames);
    uint32_t *stacks = NULL;
    msprint_error *error =
        frames ? frames_add_labels(&table->profile->frames, labels->strings, labels->count, frames)
               : error_no_memory();
    error =
        error ? error : stacks_import(&table->profile->stacks, &source->stacks, frames, &stacks);
    for (size_t i = first; !error && i < table->count; i++) {
        struct samples *samples = &table->columns[i].tree.samples;
        for (size_t at = 0; at < samples->length; at++)
            samples->list[at].stack = stacks[samples->list[at].stack];
    }
    free(frames);
    free(stacks);
    return error;
}

msprint_error *run_table_add(struct run_table *table, const msprint_profile *run,
                             const struct snapshot *snapshot)
{
    const struct stored_tree *tree = profile_tree(run, snapshot);
    struct run_column *column = add_column(table, profile_name(run));
    if (!column)
        return error_no_memory();
    column->provenance = run->provenance;
    column->is_one_moment = run->snapshot_count + run->dropped_count == 1;
    column->snapshot_number = snapshot->number;
    column->tree.snapshot = tree ? tree->snapshot : *snapshot;
    buffer_append_text(&column->command, buffer_text(&run->header.command));
    if (tree) {
        struct samples *samples = &column->tree.samples;
        *samples = tree->samples;
        samples->capacity = samples->length + 1;
        if (!(samples->list = calloc(samples->capacity, sizeof *samples->list)))
            return error_no_memory();
        for (size_t i = 0; i < samples->length; i++)
            samples->list[i] = tree->samples.list[i];
        column->tree.has_excess = tree->has_excess;
    }
    TRY(buffer_check(&column->command));
    return share_stacks(table, run, table->count - 1);
}

msprint_error *run_table_add_failure(struct run_table *table, msprint_error *failure)
{
    struct run_column *column = add_column(table, failure->file);
    if (!column)
        return failure;
    column->failure = failure;
    return NULL;
}

void run_table_retract(struct run_table *table, const char *name)
{
    size_t kept = 0;
    for (size_t i = 0; i < table->count; i++)
        if (strcmp(table->columns[i].name, name) == 0)
            column_deinit(&table->columns[i]);
        else
            table->columns[kept++] = table->columns[i];
    table->count = kept;
}

static int compare_names(const void *left, const void *right)
{
    return text_compare_naturally(text_of(((const struct run_column *)left)->name),
                                  text_of(((const struct run_column *)right)->name));
}

msprint_error *run_table_move(struct run_table *table, struct run_table *more)
{
    size_t first = table->count;
    if (!more->count)
        return NULL;
    if (!ARRAY_RESERVE(table->columns, table->capacity, first + more->count))
        return error_no_memory();
    qsort(more->columns, more->count, sizeof *more->columns, compare_names);
    memcpy(table->columns + first, more->columns, more->count * sizeof *more->columns);
    table->count += more->count;
    more->count = 0;
    TRY(warnings_add_all(&table->warnings, &more->warnings));
    return more->profile ? share_stacks(table, more->profile, first) : NULL;
}

/* The number of a name without its digits, which are what differs from night to night. */
static msprint_error *number_pattern(struct intern *patterns, const char *name, uint32_t *number)
{
    struct buffer pattern = {0};
    for (; *name; name++)
        buffer_append(&pattern, name, !byte_is_digit(*name));
    msprint_error *error = buffer_check(&pattern);
    error = error ? error : intern_add(patterns, buffer_text(&pattern), number);
    buffer_deinit(&pattern);
    return error;
}

/* A run that could not be read goes with one that is named like it, or else with the first. */
static msprint_error *group_failures(struct run_table *table)
{
    struct intern patterns = {0};
    uint32_t *groups = calloc(table->count, sizeof *groups); /* by pattern */
    msprint_error *error = groups ? NULL : error_no_memory();
    for (int is_failure = 0; is_failure <= 1; is_failure++)
        for (size_t i = 0; !error && i < table->count; i++) {
            struct run_column *column = &table->columns[i];
            uint32_t pattern;
            if ((column->failure != NULL) != is_failure ||
                (error = number_pattern(&patterns, column->name, &pattern)))
                continue;
            column->group = groups[pattern] = is_failure ? groups[pattern] : column->group;
        }
    free(groups);
    intern_deinit(&patterns);
    return error;
}

/* Gives how many groups there are, and how many runs are alone in theirs. */
static msprint_error *group_by(struct run_table *table, bool has_arguments, size_t *count,
                               size_t *alone)
{
    struct intern titles = {0};
    size_t *sizes = calloc(table->count, sizeof *sizes);
    msprint_error *error = sizes ? NULL : error_no_memory();
    *alone = 0;
    for (size_t i = 0; !error && i < table->count; i++) {
        struct run_column *column = &table->columns[i];
        struct text command = buffer_text(&column->command);
        column->place = i;
        column->title = command_program(command);
        if (has_arguments)
            column->title = text_from(command, (size_t)(column->title.data - command.data));
        if (column->failure || (error = intern_add(&titles, column->title, &column->group)))
            continue;
        size_t size = ++sizes[column->group];
        *alone = *alone + (size == 1) - (size == 2);
    }
    *count = titles.count;
    intern_deinit(&titles);
    free(sizes);
    return error;
}

/* Arguments that recur tell the tests of one binary apart. Others may be a date or a seed. */
static msprint_error *group_by_program(struct run_table *table)
{
    size_t count;
    size_t alone;
    TRY(group_by(table, true, &count, &alone));
    TRY(alone ? group_by(table, false, &count, &alone) : NULL);
    bool all_differ = count > 1 && alone == count;
    if (!all_differ)
        return group_failures(table);
    for (size_t i = 0; i < table->count; i++)
        table->columns[i].group = 0;
    return warnings_add(&table->warnings, "",
                        "no two runs are of one program, so they are taken for builds of one");
}

static int compare_groups(const void *left, const void *right)
{
    const struct run_column *a = left;
    const struct run_column *b = right;
    return a->group != b->group ? number_compare(a->group, b->group)
                                : number_compare(a->place, b->place);
}

static msprint_error *add_snapshot(msprint_profile *profile, struct run_column *column)
{
    size_t place = column->place = profile->tree_count;
    struct snapshot *snapshot = &column->tree.snapshot;
    snapshot->number = snapshot->time = snapshot->tree_index = (uint32_t)place;
    snapshot->kind = SNAPSHOT_DETAILED;
    profile->snapshots[profile->snapshot_count++] = *snapshot;
    profile->trees[profile->tree_count++] = column->tree;
    column->tree = (struct stored_tree){0};
    profile->provenance.caveats |= column->provenance.caveats;
    if (column->provenance.report_threshold > profile->provenance.report_threshold)
        profile->provenance.report_threshold = column->provenance.report_threshold;
    profile->run_names[place] = text_of(column->name);
    return intern_keep(&profile->run_name_texts, &profile->run_names[place]);
}

msprint_error *run_table_finish(struct run_table *table, const char *name)
{
    msprint_profile *profile = table->profile;
    const struct run_column *first = NULL;
    TRY(group_by_program(table));
    qsort(table->columns, table->count, sizeof *table->columns, compare_groups);
    profile->snapshots = calloc(table->count, sizeof *profile->snapshots);
    profile->trees = calloc(table->count, sizeof *profile->trees);
    profile->run_names = calloc(table->count, sizeof *profile->run_names);
    if (!profile->snapshots || !profile->trees || !profile->run_names)
        return error_no_memory();
    for (struct run_column *each = table->columns; each < table->columns + table->count; each++) {
        if (each->failure)
            continue;
        if (!first) {
            first = each;
            profile->provenance.measure = each->provenance.measure;
            buffer_append_text(&profile->header.command, buffer_text(&each->command));
        }
        if (each->provenance.measure != profile->provenance.measure)
            return error_create(ERROR_REFUSED,
                                "the runs measure different things: %s is %s; %s is %s",
                                first->name, measure_meaning(first->provenance.measure), each->name,
                                measure_meaning(each->provenance.measure));
        TRY(add_snapshot(profile, each));
    }
    buffer_append_text(&profile->name, text_of(name));
    TRY(error_first(buffer_check(&profile->name), buffer_check(&profile->header.command)));
    TRY(warnings_add_all(&profile->warnings, &table->warnings));
    return profile_complete_frames(profile);
}

void run_table_deinit(struct run_table *table)
{
    for (size_t i = 0; i < table->count; i++)
        column_deinit(&table->columns[i]);
    free(table->columns);
    profile_destroy(table->profile);
    warnings_deinit(&table->warnings);
}
