#include "check/baselines.h"

#include <stdlib.h>

static int compare_to_name(const void *name, const void *run)
{
    return text_compare(*(const struct text *)name, run_relative_name(run));
}

static int compare_runs(const void *a, const void *b)
{
    return text_compare(run_relative_name(a), run_relative_name(b));
}

void baselines_sort(struct runs *baselines)
{
    if (baselines->count)
        qsort(baselines->list, baselines->count, sizeof *baselines->list, compare_runs);
}

const struct run *baselines_find(const struct runs *baselines, const struct run *run,
                                 bool tries_longer_names)
{
    struct text name = buffer_text(&run->name);
    const struct run *found = NULL;
    for (size_t start = tries_longer_names ? 0 : run->relative_start;
         !found && baselines->count && start <= run->relative_start; start++) {
        struct text end = text_from(name, start);
        if (!start || start == run->relative_start || name.data[start - 1] == '/')
            found = bsearch(&end, baselines->list, baselines->count, sizeof *run, compare_to_name);
    }
    return found;
}

msprint_error *baselines_warn(const struct runs *baselines, const struct runs *runs,
                              struct warnings *warnings, size_t *pair_count)
{
    bool *is_paired = calloc(baselines->count + 1, sizeof *is_paired);
    if (!is_paired)
        return error_no_memory();
    msprint_error *error = NULL;
    *pair_count = 0;
    for (size_t i = 0; !error && i < runs->count; i++) {
        const struct run *run = &runs->list[i];
        *pair_count += run->baseline != NULL;
        if (run->baseline)
            is_paired[run->baseline - baselines->list] = true;
        else
            error = warnings_add(warnings, buffer_string(&run->name),
                                 "the baseline has no '%.*s', so only absolute limits hold for it",
                                 TEXT_ARGS(run_relative_name(run)));
    }
    for (size_t i = 0; !error && i < baselines->count; i++)
        if (!is_paired[i])
            error = warnings_add(warnings, buffer_string(&baselines->list[i].name),
                                 "only in the baseline: no profile of that name was checked");
    free(is_paired);
    return error;
}
