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

#define UNPAIRED "only the baseline has this profile, so it was not checked"

msprint_error *baselines_find_unpaired(const struct runs *baselines, struct runs *runs,
                                       struct warnings *warnings)
{
    bool *is_paired = calloc(baselines->count + 1, sizeof *is_paired);
    if (!is_paired)
        return error_no_memory();
    for (size_t i = 0; i < runs->count; i++)
        if (runs->list[i].baseline)
            is_paired[runs->list[i].baseline - baselines->list] = true;
    msprint_error *error = NULL;
    for (size_t i = 0; !error && i < baselines->count; i++) {
        const char *name = buffer_string(&baselines->list[i].name);
        if (is_paired[i])
            continue;
        error = warnings
                    ? warnings_add(warnings, name, UNPAIRED)
                    : runs_add_failure(
                          runs, error_in_file(error_create(ERROR_REFUSED, UNPAIRED
                                                           "; if it is gone for good, remove it "
                                                           "or give --baseline-optional"),
                                              name));
    }
    free(is_paired);
    return error;
}
