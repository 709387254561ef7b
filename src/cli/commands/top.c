#include "cli/operands.h"
#include "render/answers/prose.h"

// clang-format off
static STATE_GROUP(own_options, bool, NULL,
    {"cumulative", 0, NULL, "rank every frame by the bytes through it", option_set_flag,
     0, NULL});
// clang-format on

static msprint_error *run(struct job *job)
{
    const struct settings *settings = job->settings;
    bool cumulative = *(const bool *)settings_of(settings, &own_options);
    struct store_settings wanted = {{settings->at[0]}, 1};
    struct selection *selection;
    TRY(job_load_largest(job, (struct load_request){.path = settings->files[0], .trees = &wanted},
                         &selection));
    if (cumulative && !settings->shows_stacks)
        TRY(job_warn_of_unused(job, "own innermost", "--cumulative, which ranks every frame"));
    struct ranking ranking = {0};
    struct call_shape shape = EXACT_PATHS;
    shape.start = cumulative ? FROM_ALL_FRAMES : FROM_OWNERS;
    msprint_error *error =
        ranking_choose(&ranking, job_view(job, selection), settings->at[0], shape);
    if (!error && settings->layout != LAYOUT_TABLE && !cumulative &&
        ranking_is_mostly_nameless(&ranking))
        error = warnings_add(&job->warnings, profile_name(selection->profile), "%s",
                             prose_advice_for_stripped_code(settings->owners.naming));
    if (!error && !(error = job_warn(job))) {
        struct answer answer = job_answer(job);
        answer_top(&answer, &ranking);
    }
    ranking_deinit(&ranking);
    return error;
}

const struct command command_top = {
    .name = "top",
    .groups = {&options_at, &own_options, &options_stacks, &options_selection, &options_answer,
               &options_output, &options_owners, &options_count, &options_reading, &options_help},
    .most_files = 1,
    .operands = "FILE",
    .question = "who owns the peak?",
    .details = "Shows who holds the memory at the peak. Each stack is charged to its owner: the\n"
               "first function of your own code, going outward from the allocator. VIA is the\n"
               "wrapper, library or runtime function that the owner called.\n",
    .examples = "  msprint top massif.out.1234\n"
                "  msprint top --stacks --alloc-fn=pool_get massif.out.1234\n"
                "  msprint top --at=last --by=line massif.out.1234\n",
    .accepts_excerpt = true,
    .run = run,
};
