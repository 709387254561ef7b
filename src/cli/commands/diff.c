#include "cli/operands.h"

static msprint_error *validate(const struct settings *settings)
{
    size_t pipes = 0;
    for (size_t i = 0; i < settings->file_count; i++)
        pipes += strcmp(settings->files[i], "-") == 0;
    if (settings->file_count > 2 && (settings->at_count == 2 || settings->earlier_member))
        return error_create(ERROR_USAGE, "many runs take only one --at and one --member");
    return pipes > 1 ? error_create(ERROR_USAGE, "only one side can be standard input") : NULL;
}

static msprint_error *compare_runs(struct job *job, struct run_table *table)
{
    struct selection *selection;
    TRY(job_load_runs(job, table, &selection));
    if (!selection && warnings_next(&job->failures, NULL))
        return NULL;
    if (!selection)
        return error_create(ERROR_USAGE, "diff takes two files or more, a folder or an archive of "
                                         "runs, or one file with --at=A --at=B");
    struct view *view = job_view(job, selection);
    TRY(view_read_all(view));
    TRY(job_warn(job));
    struct answer answer = job_answer(job);
    answer_runs(&answer, table, view);
    return NULL;
}

static msprint_error *compare_two(struct job *job)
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
    }
    TRY(diff_prepare(views));
    for (size_t side = OLD; side < SIDES; side++)
        TRY(view_choose(views[side], at[side], &trees[side]));
    struct diff diff = {0};
    struct answer answer = job_answer(job);
    msprint_error *error = diff_init(&diff, views, trees);
    if (!error && !(error = job_warn(job)))
        answer_diff(&answer, &diff);
    diff_deinit(&diff);
    return error;
}

static msprint_error *run(struct job *job)
{
    if (job->settings->file_count == 2 || job->settings->at_count == 2)
        return compare_two(job);
    struct run_table table = {0};
    msprint_error *error = compare_runs(job, &table);
    run_table_deinit(&table);
    return error;
}

const struct command command_diff = {
    .name = "diff",
    .groups = {&options_at, &options_stacks, &options_selection, &options_answer, &options_markdown,
               &options_output, &options_owners, &options_count, &options_reading, &options_help},
    .compares = true,
    .most_files = SIZE_MAX,
    .operands = "OLD NEW...",
    .question = "what changed?",
    .details = "Shows which owners gained or lost memory between two peaks, or two snapshots of\n"
               "one file. The builds may differ. Given three files or more, a directory or an\n"
               "archive, it shows a row for each run, and which owner caused each step.\n",
    .examples = "  msprint diff before.massif after.massif\n"
                "  msprint diff nightly.tar.gz\n"
                "  msprint diff --at=last before.massif after.massif\n"
                "  msprint diff --at=peak --at=last massif.out.1234\n",
    .validate = validate,
    .run = run,
};
