#include "cli/batch.h"
#include "cli/job.h"

#include <stdlib.h>

enum { BLAMED_OWNERS = 5 };

/* The tree that explains each metric. Stack has none. */
static const struct tree_choice explaining_tree[METRIC_COUNT] = {
    [METRIC_TOTAL] = {.kind = CHOICE_PEAK},
    [METRIC_HEAP] = {.kind = CHOICE_MOST_HEAP},
    [METRIC_FINAL] = {.kind = CHOICE_LAST},
};

struct checking {
    const struct settings *settings;
    struct store_settings trees;
    struct budget budget;
    msprint_profile *baseline;
    struct survey baseline_surveys[METRIC_COUNT];
};

static msprint_error *validate(const struct settings *settings)
{
    bool has_limit = false;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        has_limit |= settings->limits[metric].kind != LIMIT_NONE;
        if (limit_is_rise(settings->limits[metric]) && !settings->baseline)
            return error_create(ERROR_USAGE, "--max-%s is a rise, which needs --baseline=FILE",
                                metric_name(metric));
    }
    return has_limit ? NULL
                     : error_create(ERROR_USAGE, "no limit was given; try --max-total=64MiB");
}

static bool has_owners(const struct settings *settings, enum metric metric)
{
    return metric != METRIC_STACKS && settings->limits[metric].kind != LIMIT_NONE;
}

static msprint_error *blame(const struct checking *work, msprint_profile *profile,
                            enum metric metric, struct run *run)
{
    const struct settings *settings = work->settings;
    struct survey survey;
    struct diff diff = {0};
    msprint_error *error =
        survey_init(&survey, profile, explaining_tree[metric], &settings->owners, false);
    if (!error)
        error = diff_owners(&work->baseline_surveys[metric].attribution, &survey.attribution,
                            settings->owners.grain, &diff);
    if (!error)
        error = run_blame(run, metric, &survey.tree->snapshot, &diff,
                          settings->row_limit ? settings->row_limit : BLAMED_OWNERS);
    free(diff.rows);
    survey_deinit(&survey);
    return error;
}

static msprint_error *examine(const void *context, msprint_profile *profile, struct runs *runs)
{
    const struct checking *work = context;
    struct run *run = &runs->list[runs->count - 1];
    if (work->baseline)
        TRY(job_compare_measures(&runs->warnings, work->baseline, profile));
    if (work->budget.is_limited[METRIC_STACKS] && !run->outline.values[METRIC_STACKS])
        TRY(warnings_add(&runs->warnings, profile_name(profile),
                         "no stack was measured, so --max-stacks cannot fail; run Massif with "
                         "--stacks=yes"));
    for (enum metric metric = 0; profile->tree_count && metric < METRIC_COUNT; metric++)
        if (has_owners(work->settings, metric) &&
            budget_is_broken(&work->budget, &run->outline, metric))
            TRY(blame(work, profile, metric, run));
    return NULL;
}

static bool wants_trees(const void *context, const struct runs *runs)
{
    return budget_is_broken_by_any(&((const struct checking *)context)->budget, runs);
}

static msprint_error *load_baseline(struct job *job, struct checking *work)
{
    const struct settings *settings = job->settings;
    TRY(job_load(job->settings, settings->baseline, &work->trees, VIEW_FOR_ANSWERS,
                 &work->baseline));
    struct outline outline = outline_of(work->baseline);
    TRY(budget_admit(work->baseline, &outline));
    TRY(job_take_warnings(job, work->baseline));
    work->budget = budget_resolve(settings->limits, &outline);
    for (enum metric metric = 0; work->baseline->tree_count && metric < METRIC_COUNT; metric++)
        if (has_owners(settings, metric))
            TRY(survey_init(&work->baseline_surveys[metric], work->baseline,
                            explaining_tree[metric], &settings->owners, false));
    return NULL;
}

static msprint_error *check(struct job *job, struct checking *work, struct runs *runs)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (has_owners(job->settings, metric))
            work->trees.choices[work->trees.choice_count++] = explaining_tree[metric];
    if (job->settings->baseline)
        TRY(load_baseline(job, work));
    else
        work->budget = budget_resolve(job->settings->limits, NULL);
    struct batch_hooks hooks = {work, budget_admit, wants_trees, &work->trees, examine};
    TRY(batch_read(job, &hooks, runs));
    job->over_budget = budget_is_broken_by_any(&work->budget, runs);
    if (job->over_budget)
        TRY(job_warn_of_patterns(job));
    job->has_answer = runs->count > 0;
    struct answer answer = job_answer(job);
    if (job->has_answer)
        answer_check(&answer, runs, &work->budget);
    return NULL;
}

static msprint_error *run(struct job *job)
{
    struct checking work = {.settings = job->settings};
    struct runs runs = {0};
    msprint_error *error = check(job, &work, &runs);
    runs_deinit(&runs);
    for (size_t metric = 0; metric < METRIC_COUNT; metric++)
        survey_deinit(&work.baseline_surveys[metric]);
    profile_destroy(work.baseline);
    return error;
}

const struct command command_check = {
    .name = "check",
    .bit = FOR_CHECK,
    .most_files = SIZE_MAX,
    .operands = "FILE...",
    .question = "is it within budget?",
    .details = "Exits 3 if a limit is broken, and shows the 5 owners most responsible (-n).\n"
               "SIZE is 5000000, 64MiB or 1.5GB (K, M and G alone are binary), or a rise over\n"
               "--baseline: +5%, +1MiB. An all-zero profile, or one that is cut, never passes.\n",
    .examples = "  msprint check --max-total=64MiB massif.out.*\n"
                "  msprint check --baseline=main.massif --max-heap=+5% --markdown new.massif\n",
    .validate = validate,
    .run = run,
};
