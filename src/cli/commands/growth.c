#include "analyze/advice.h"
#include "cli/operands.h"

#include <stdlib.h>

static msprint_error *answer_series(struct job *job, const struct owner_series *series,
                                    struct growth *growth)
{
    const struct selection *selection = series->selection;
    TRY(growth_find(series, growth));
    TRY(job_warn(job));
    if (!growth->has_enough_trees)
        TRY(warnings_add(&job->warnings, profile_name(selection->profile),
                         "too few trees to tell what grows: it takes 3 at different times, and "
                         "there are %zu; %s",
                         selection->tree_count, advice_for_trees(selection)));
    struct answer answer = job_answer(job);
    answer_growth(&answer, series, growth);
    return NULL;
}

static msprint_error *run(struct job *job)
{
    struct selection *selection;
    TRY(job_load_series(job, (struct load_request){0}, &selection));
    if (selection->provenance.caveats & CAVEAT_FRAGMENT)
        return error_in_file(
            error_create(ERROR_REFUSED, "this fragment has no table of the run, so nothing can be "
                                        "said of growth; 'msprint top' shows its owners"),
            profile_name(selection->profile));
    struct owner_series series;
    struct growth growth = {0};
    msprint_error *error = owner_series_init(&series, selection, &job->settings->owners);
    error = error ? error : answer_series(job, &series, &growth);
    free(growth.rows);
    owner_series_deinit(&series);
    return error;
}

const struct command command_growth = {
    .name = "growth",
    .groups = {&options_stacks, &options_count, &options_owners, &options_selection,
               &options_answer, &options_output, &options_reading, &options_help},
    .most_files = SIZE_MAX,
    .operands = "FILE...",
    .question = "what keeps growing?",
    .details = "Lists the owners with call paths that rise steadily through the last half of the\n"
               "run. Start-up, teardown, a spike, a step and a cache that has filled are not\n"
               "growth. Where only some of an owner's paths grow, their caller is named.\n",
    .examples = "  msprint growth massif.out.1234\n"
                "  msprint growth --to=80% --by=line massif.out.1234\n",
    .run = run,
};
