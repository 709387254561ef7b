#include "cli/job.h"

static msprint_error *answer_survey(struct job *job, msprint_profile *profile,
                                    struct survey *survey)
{
    const struct settings *settings = job->settings;
    TRY(survey_init(survey, profile, settings->at[0], &settings->owners, settings->cumulative));
    TRY(job_take_caveats(job, profile));
    TRY(job_warn_of_patterns(job));
    struct answer answer = job_answer(job);
    answer_top(&answer, survey, (struct top_options){settings->cumulative, settings->stacks});
    return NULL;
}

static msprint_error *run(struct job *job)
{
    struct store_settings wanted = {{job->settings->at[0]}, 1};
    msprint_profile *profile;
    TRY(job_load(job->settings, job->settings->files[0], &wanted, VIEW_FOR_ANSWERS, &profile));
    struct survey survey;
    msprint_error *error = answer_survey(job, profile, &survey);
    survey_deinit(&survey);
    profile_destroy(profile);
    return error;
}

const struct command command_top = {
    .name = "top",
    .bit = FOR_TOP,
    .most_files = 1,
    .operands = "FILE",
    .question = "who owns the peak?",
    .details = "Charges each stack to its owner: the first frame, from the allocator outward,\n"
               "that is your code and not a language runtime or a container library.\n",
    .examples = "  msprint top massif.out.1234\n"
                "  msprint top --stacks --alloc-fn=xmalloc massif.out.1234\n"
                "  msprint top --at=last --by=line massif.out.1234\n",
    .run = run,
};
