#include "cli/operands.h"

static msprint_error *run(struct job *job)
{
    struct selection *selection;
    TRY(job_load_series(job, (struct load_request){0}, &selection));
    if (selection->provenance.caveats & CAVEAT_FRAGMENT)
        return error_in_file(
            error_create(ERROR_REFUSED, "this fragment has no table of the run, so nothing can be "
                                        "said of growth; 'msprint top' shows its owners"),
            profile_name(selection->profile));
    struct growth growth = {0};
    struct answer answer = job_answer(job);
    msprint_error *error = growth_init(&growth, job_view(job, selection));
    error = error ? error : job_warn(job);
    if (!error && !growth.has_enough_trees)
        error = warnings_add(&job->warnings, profile_name(selection->profile),
                             "too few trees to tell what grows: it takes 3 at different times, and "
                             "there are %zu; %s",
                             selection->tree_count, selection_advice_for_trees(selection));
    if (!error)
        answer_growth(&answer, &growth);
    growth_deinit(&growth);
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
