#include "cli/operands.h"

#include <stdlib.h>

static msprint_error *validate(const struct settings *settings)
{
    if (settings->file_count == 1 && settings->at_count < 2)
        return error_create(ERROR_USAGE, "diff takes two files, or one with --at=A --at=B");
    if (settings->file_count == 2 && strcmp(settings->files[0], "-") == 0 &&
        strcmp(settings->files[1], "-") == 0)
        return error_create(ERROR_USAGE, "only one side can be standard input");
    return NULL;
}

static msprint_error *compare(struct job *job, struct ranking sides[SIDES], struct diff *diff,
                              struct diff_stacks *stacks)
{
    const struct settings *settings = job->settings;
    const struct tree_choice at[SIDES] = {settings->at[0], settings->at[settings->at_count == 2]};
    bool has_two_files = settings->file_count == 2;
    struct selection *selection = NULL;
    for (size_t side = OLD; side < SIDES; side++) {
        struct store_settings wanted = {{at[side], at[NEW]}, has_two_files ? 1 : 2};
        if (side < settings->file_count)
            TRY(job_load_series(job,
                                (struct load_request){settings->files[side], &wanted, NULL,
                                                      has_two_files && side == OLD},
                                &selection));
        TRY(ranking_init(&sides[side], selection, at[side], &settings->owners, false));
    }
    TRY(diff_owners(&sides[OLD].attribution, &sides[NEW].attribution, settings->owners.naming.grain,
                    diff));
    if (settings->shows_stacks)
        TRY(diff_stacks_init(stacks, sides, diff));
    TRY(job_warn(job));
    TRY(diff_compare_measures(&job->warnings, sides[OLD].selection->profile,
                              sides[NEW].selection->profile));
    struct answer answer = job_answer(job);
    answer_diff(&answer, sides, diff, settings->shows_stacks ? stacks : NULL);
    return NULL;
}

static msprint_error *run(struct job *job)
{
    struct ranking sides[SIDES] = {0};
    struct diff diff = {0};
    struct diff_stacks stacks = {0};
    msprint_error *error = compare(job, sides, &diff, &stacks);
    diff_stacks_deinit(&stacks);
    free(diff.rows);
    for (size_t side = OLD; side < SIDES; side++)
        ranking_deinit(&sides[side]);
    return error;
}

const struct command command_diff = {
    .name = "diff",
    .groups = {&options_at, &options_stacks, &options_count, &options_owners, &options_selection,
               &options_answer, &options_output, &options_reading, &options_help},
    .compares = true,
    .most_files = 2,
    .operands = "OLD NEW",
    .question = "what changed?",
    .details = "The change in each owner's bytes between two peaks, or two snapshots of one\n"
               "file. Owners are matched by name and file, so the builds may differ.\n",
    .examples = "  msprint diff before.massif after.massif\n"
                "  msprint diff --at=last before.massif after.massif\n"
                "  msprint diff --at=peak --at=last massif.out.1234\n",
    .validate = validate,
    .run = run,
};
