#include "cli/job.h"

// clang-format off
static STATE_GROUP(own_options, struct top_options, NULL,
    {"cumulative", 0, NULL, "rank every frame by the bytes through it", option_set_flag,
     offsetof(struct top_options, cumulative), NULL},
    {"stacks", 0, NULL, "add each row's heaviest call path", option_set_flag,
     offsetof(struct top_options, stacks), NULL});
// clang-format on

static msprint_error *run(struct job *job)
{
    const struct settings *settings = job->settings;
    const struct top_options *options = settings_of(settings, &own_options);
    struct store_settings wanted = {{settings->at[0]}, 1};
    struct selection *selection;
    TRY(job_load(job, (struct load_request){.path = settings->files[0], .trees = &wanted},
                 &selection));
    if (options->cumulative && !options->stacks)
        TRY(job_warn_of_unused(job, "own", "--cumulative, which ranks every frame"));
    struct ranking ranking;
    msprint_error *error =
        ranking_init(&ranking, selection, settings->at[0], &settings->owners, options->cumulative);
    if (!error && !(error = job_warn(job))) {
        struct answer answer = job_answer(job);
        answer_top(&answer, &ranking, *options);
    }
    ranking_deinit(&ranking);
    return error;
}

const struct command command_top = {
    .name = "top",
    .groups = {&options_at, &own_options, &options_count, &options_owners, &options_selection,
               &options_answer, &options_output, &options_reading, &options_help},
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
