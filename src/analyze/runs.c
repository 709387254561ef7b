#include "analyze/runs.h"

#include "base/number.h"

#include <stdlib.h>

msprint_error *runs_add(struct runs *runs, const msprint_profile *profile,
                        const struct summary *summary)
{
    if (!ARRAY_RESERVE(runs->list, runs->capacity, runs->count + 1))
        return error_no_memory();
    struct run *run = &runs->list[runs->count++];
    *run = (struct run){.time_unit = profile->header.time_unit,
                        .measure = profile->provenance.measure,
                        .summary = *summary};
    buffer_append_text(&run->name, buffer_text(&profile->name));
    buffer_append_text(&run->command, buffer_text(&profile->header.command));
    return error_first(buffer_check(&run->name), buffer_check(&run->command));
}

msprint_error *runs_add_failure(struct runs *runs, msprint_error *failure)
{
    if (!ARRAY_RESERVE(runs->failures, runs->failure_capacity, runs->failure_count + 1))
        return failure;
    runs->failures[runs->failure_count++] = failure;
    return NULL;
}

msprint_error *runs_move(struct runs *runs, struct runs *more)
{
    if (!ARRAY_RESERVE(runs->list, runs->capacity, runs->count + more->count) ||
        !ARRAY_RESERVE(runs->failures, runs->failure_capacity,
                       runs->failure_count + more->failure_count))
        return error_no_memory();
    for (size_t i = 0; i < more->count; i++)
        runs->list[runs->count++] = more->list[i];
    for (size_t i = 0; i < more->failure_count; i++)
        runs->failures[runs->failure_count++] = more->failures[i];
    more->count = more->failure_count = 0;
    return warnings_add_all(&runs->warnings, &more->warnings);
}

static int compare_peaks(const void *left, const void *right)
{
    const struct run *a = left;
    const struct run *b = right;
    int order = number_compare(b->summary.values[METRIC_TOTAL], a->summary.values[METRIC_TOTAL]);
    return order ? order : text_compare(buffer_text(&a->name), buffer_text(&b->name));
}

void runs_sort_by_peak(struct runs *runs)
{
    if (runs->count)
        qsort(runs->list, runs->count, sizeof *runs->list, compare_peaks);
}

void runs_deinit(struct runs *runs)
{
    for (size_t i = 0; i < runs->count; i++) {
        struct run *run = &runs->list[i];
        for (size_t metric = 0; run->blames && metric < METRIC_COUNT; metric++) {
            free(run->blames[metric].rows);
            intern_deinit(&run->blames[metric].strings);
        }
        free(run->blames);
        buffer_deinit(&run->name);
        buffer_deinit(&run->command);
    }
    for (size_t i = 0; i < runs->failure_count; i++)
        error_destroy(runs->failures[i]);
    free(runs->list);
    free((void *)runs->failures);
    warnings_deinit(&runs->warnings);
    *runs = (struct runs){0};
}

msprint_error *run_blame(struct run *run, enum metric metric, const struct snapshot *snapshot,
                         const struct diff *diff, size_t most_rows)
{
    if (!run->blames && !(run->blames = calloc(METRIC_COUNT, sizeof *run->blames)))
        return error_no_memory();
    size_t room = diff->count < most_rows ? diff->count : most_rows;
    struct blame *blame = &run->blames[metric];
    *blame = (struct blame){
        .is_known = true, .snapshot = *snapshot, .rows = calloc(room + 1, sizeof *blame->rows)};
    if (!blame->rows)
        return error_no_memory();
    for (size_t i = 0; i < diff->count && blame->count < room; i++) {
        struct change row = diff->rows[i];
        if (row.bytes[NEW] < row.bytes[OLD])
            continue;
        TRY(intern_keep(&blame->strings, &row.owner.name));
        TRY(intern_keep(&blame->strings, &row.owner.file));
        TRY(intern_keep(&blame->strings, &row.owner.object));
        blame->rows[blame->count++] = row;
    }
    return NULL;
}
