#include "cli/operands.h"

static msprint_error *warn_of_no_answer(const struct selection *selection,
                                        struct warnings *warnings)
{
    msprint_error *disorder = growth_check_order(selection);
    msprint_error *error =
        disorder ? warnings_add(warnings, "", "%s", disorder->message)
                 : warnings_add(warnings, profile_name(selection->profile),
                                "too few trees to tell what grows: it takes 3 at different times, "
                                "and there are %zu; %s",
                                selection->tree_count, selection_advice_for_trees(selection));
    error_destroy(disorder);
    return error;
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
    struct growth growth = {0};
    struct answer answer = job_answer(job);
    msprint_error *error = growth_init(&growth, job_view(job, selection));
    error = error ? error : job_warn(job);
    if (!error && !growth.has_enough_trees)
        error = warn_of_no_answer(selection, &job->warnings);
    if (!error && growth.stopped_count && answer.layout == LAYOUT_CSV)
        error = warnings_add(&job->warnings, "",
                             "CSV has only the paths that keep growing; --json also has the %zu "
                             "that rose and have stopped",
                             growth.stopped_count);
    if (!error)
        answer_growth(&answer, &growth);
    growth_deinit(&growth);
    return error;
}

const struct command command_growth = {
    .name = "growth",
    .groups = {&options_stacks, &options_selection, &options_answer, &options_output,
               &options_owners, &options_count, &options_reading, &options_help},
    .most_files = SIZE_MAX,
    .operands = "FILE...",
    .question = "what keeps growing?",
    .details = "Lists the call paths that gained memory in the last half of the run: first those\n"
               "that keep growing, then those that have stopped, such as a step or a full cache.\n"
               "Start-up, teardown and spikes are left out.\n",
    .examples = "  msprint growth massif.out.1234\n"
                "  msprint growth --to=80% --by=line massif.out.1234\n",
    .run = run,
};
