#include "cli/operands.h"

static msprint_error *validate(const struct settings *settings)
{
    if (settings->file_count == 1 && settings->at_count < 2)
        return error_create(ERROR_USAGE, "diff takes two files, or one with --at=A --at=B");
    if (settings->file_count == 2 && strcmp(settings->files[0], "-") == 0 &&
        strcmp(settings->files[1], "-") == 0)
        return error_create(ERROR_USAGE, "only one side can be standard input");
    return NULL;
}

static msprint_error *run(struct job *job)
{
    const struct settings *settings = job->settings;
    const struct tree_choice at[SIDES] = {settings->at[0], settings->at[settings->at_count == 2]};
    bool has_two_files = settings->file_count == 2;
    struct selection *selection = NULL;
    struct view *views[SIDES];
    const struct view_tree *trees[SIDES];
    for (size_t side = OLD; side < SIDES; side++) {
        struct store_settings wanted = {{at[side], at[NEW]}, has_two_files ? 1 : 2};
        if (side < settings->file_count)
            TRY(job_load_series(job,
                                (struct load_request){settings->files[side], &wanted, NULL,
                                                      .is_old_side = has_two_files && side == OLD},
                                &selection));
        views[side] = job_view(job, selection);
        TRY(view_choose(views[side], at[side], &trees[side]));
    }
    struct diff diff = {0};
    struct answer answer = job_answer(job);
    msprint_error *error = diff_init(&diff, views, trees);
    if (!error && !(error = job_warn(job)))
        answer_diff(&answer, &diff);
    diff_deinit(&diff);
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
