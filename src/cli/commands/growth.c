#include "cli/job.h"

#include <stdlib.h>

static msprint_error *warn(struct job *job, const msprint_profile *profile,
                           const struct growth *growth)
{
    TRY(job_take_caveats(job, profile));
    TRY(job_warn_of_patterns(job));
    if (growth->has_enough_trees)
        return NULL;
    return warnings_add(&job->warnings, profile_name(profile),
                        "too few trees to tell what grows: it takes 3 at different times, and "
                        "there are %zu; run Massif with --detailed-freq=1",
                        profile->tree_count);
}

static msprint_error *answer_history(struct job *job, const struct history *history)
{
    struct growth growth;
    TRY(growth_find(history, &growth));
    msprint_error *error = warn(job, history->profile, &growth);
    if (!error) {
        struct answer answer = job_answer(job);
        answer_growth(&answer, history, &growth);
    }
    free(growth.rows);
    return error;
}

static msprint_error *run(struct job *job)
{
    msprint_profile *profile;
    TRY(job_load(job->settings, job->settings->files[0], NULL, VIEW_FOR_ANSWERS, &profile));
    struct owners *owners;
    struct history history = {0};
    msprint_error *error = owners_create(profile, &job->settings->owners, &owners);
    error = error ? error : history_init(&history, profile, owners);
    error = error ? error : answer_history(job, &history);
    history_deinit(&history);
    owners_destroy(owners);
    profile_destroy(profile);
    return error;
}

const struct command command_growth = {
    .name = "growth",
    .bit = FOR_GROWTH,
    .most_files = 1,
    .operands = "FILE",
    .question = "what keeps growing?",
    .details = "Lists the owners that rise steadily through the last half of the run. Start-up,\n"
               "teardown, a spike and a cache that fills and stays full are not growth.\n"
               "Massif's --detailed-freq=1 gives it more trees to go on.\n",
    .examples = "  msprint growth massif.out.1234\n"
                "  msprint growth --to=80% --by=line massif.out.1234\n",
    .run = run,
};
