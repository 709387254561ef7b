#include "cli/job.h"

#include <stdlib.h>

struct comparison {
    msprint_profile *profiles[SIDES]; /* the second is NULL if one file is both sides */
    struct survey sides[SIDES];
    struct diff diff;
};

static msprint_error *validate(const struct settings *settings)
{
    if (settings->file_count == 1 && settings->at_count < 2)
        return error_create(ERROR_USAGE, "diff takes two files, or one with --at=A --at=B");
    if (settings->file_count == 2 && strcmp(settings->files[0], "-") == 0 &&
        strcmp(settings->files[1], "-") == 0)
        return error_create(ERROR_USAGE, "only one side can be standard input");
    return NULL;
}

static msprint_error *compare(struct job *job, struct comparison *work)
{
    const struct settings *settings = job->settings;
    const struct tree_choice at[SIDES] = {settings->at[0], settings->at[settings->at_count == 2]};
    for (size_t i = 0; i < settings->file_count; i++) {
        struct store_settings wanted = {{at[i], at[NEW]}, settings->file_count == 1 ? 2 : 1};
        struct settings for_side = *settings;
        if (i == OLD && settings->file_count == 2 && settings->earlier_member)
            for_side.read.member = settings->earlier_member;
        TRY(job_load(&for_side, settings->files[i], &wanted, VIEW_FOR_ANSWERS, &work->profiles[i]));
    }
    for (size_t side = OLD; side < SIDES; side++)
        TRY(survey_init(&work->sides[side],
                        work->profiles[side < settings->file_count ? side : OLD], at[side],
                        &settings->owners, false));
    TRY(diff_owners(&work->sides[OLD].attribution, &work->sides[NEW].attribution,
                    settings->owners.grain, &work->diff));

    for (size_t i = 0; i < settings->file_count; i++)
        TRY(job_take_caveats(job, work->profiles[i]));
    TRY(job_compare_measures(&job->warnings, work->sides[OLD].profile, work->sides[NEW].profile));
    TRY(job_warn_of_patterns(job));
    struct answer answer = job_answer(job);
    answer_diff(&answer, work->sides, &work->diff);
    return NULL;
}

static msprint_error *run(struct job *job)
{
    struct comparison work = {0};
    msprint_error *error = compare(job, &work);
    free(work.diff.rows);
    for (size_t side = OLD; side < SIDES; side++)
        survey_deinit(&work.sides[side]);
    for (size_t side = OLD; side < SIDES; side++)
        profile_destroy(work.profiles[side]);
    return error;
}

const struct command command_diff = {
    .name = "diff",
    .bit = FOR_DIFF,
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
