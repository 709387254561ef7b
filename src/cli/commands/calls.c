#include "cli/operands.h"

enum { FUNCTION_DEPTH = 1, OWNER_DEPTH = 3 };

APPLY(set_depth)
{
    return option_parse_whole(value, 1, CALLS_MOST_DEPTH, state);
}

// clang-format off
static STATE_GROUP(own_options, uint64_t, NULL,
    {"depth", 0, "N", "follow N calls (1 with --function, else 3)", set_depth, 0, NULL});
// clang-format on

static msprint_error *run(struct job *job)
{
    const struct settings *settings = job->settings;
    struct store_settings wanted = {{settings->at[0]}, 1};
    struct selection *selection;
    TRY(job_load_series(job, (struct load_request){.trees = &wanted}, &selection));
    struct answer answer = job_answer(job);
    struct calls_options options = {settings->functions,
                                    (size_t) * (uint64_t *)settings_of(settings, &own_options),
                                    answer_shown(&answer, SIZE_MAX)};
    if (!options.depth)
        options.depth = options.functions ? FUNCTION_DEPTH : OWNER_DEPTH;
    struct calls calls = {0};
    msprint_error *error = calls_init(&calls, job_view(job, selection), settings->at[0], options);
    error = error ? error : patterns_warn(options.functions, &job->warnings);
    if (!error && !(error = job_warn(job)))
        answer_calls(&answer, &calls);
    calls_deinit(&calls);
    return error;
}

const struct command command_calls = {
    .name = "calls",
    .groups = {&options_functions, &own_options, &options_at, &options_selection, &options_answer,
               &options_output, &options_owners, &options_count, &options_reading, &options_help},
    .most_files = SIZE_MAX,
    .operands = "FILE...",
    .question = "who calls an owner?",
    .details = "Shows the callers and callees of each matching function, with their bytes.\n"
               "Without --function, it shows the callers of each owner.\n",
    .examples = "  msprint calls massif.out.1234\n"
                "  msprint calls --function=serve --depth=2 massif.out.1234\n",
    .accepts_excerpt = true,
    .run = run,
};
