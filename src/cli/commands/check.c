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

APPLY(set_limit)
{
    return limit_parse(text_of(value), (struct limit *)state + option->variant)
               ? NULL
               : option_wants(
                     "a size (5000000, 64MiB, 1.5GB) or a rise over --baseline (+5%, +1MiB)");
}

// clang-format off
static STATE_GROUP(options_limits, struct limit[METRIC_COUNT], NULL,
    {"max-total", 0, "SIZE", "limit on the peak of heap + extra + stacks", set_limit, METRIC_TOTAL,
     NULL},
    {"max-heap", 0, "SIZE", "limit on the most heap asked for", set_limit, METRIC_HEAP, NULL},
    {"max-stacks", 0, "SIZE", "limit on the most stack", set_limit, METRIC_STACKS, NULL},
    {"max-final", 0, "SIZE", "limit on the last snapshot's total", set_limit, METRIC_FINAL, NULL});

static OPTION_GROUP(options_baseline,
    {"baseline", 0, "FILE", "the profile that +5% or +1MiB is measured from", option_set_string,
     offsetof(struct settings, baseline), NULL});

static OPTION_GROUP(options_markdown,
    {"markdown", 0, NULL, "print Markdown, for a pull request", option_set_layout, LAYOUT_MARKDOWN,
     NULL});
// clang-format on

static const struct limit *limits_of(const struct settings *settings)
{
    return settings_of(settings, &options_limits);
}

struct checking {
    const struct settings *settings;
    struct store_settings trees;
    struct budget budget;
    struct selection *baseline;
    struct ranking baseline_rankings[METRIC_COUNT];
};

static msprint_error *validate(const struct settings *settings)
{
    bool has_limit = false;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        has_limit |= limits_of(settings)[metric].kind != LIMIT_NONE;
        if (limit_is_rise(limits_of(settings)[metric]) && !settings->baseline)
            return error_create(ERROR_USAGE, "--max-%s is a rise, which needs --baseline=FILE",
                                metric_name(metric));
    }
    return has_limit ? NULL
                     : error_create(ERROR_USAGE, "no limit was given; try --max-total=64MiB");
}

static bool has_owners(const struct settings *settings, enum metric metric)
{
    return metric != METRIC_STACKS && limits_of(settings)[metric].kind != LIMIT_NONE;
}

static msprint_error *blame(const struct checking *work, struct selection *selection,
                            enum metric metric, struct run *run)
{
    const struct settings *settings = work->settings;
    struct ranking ranking;
    struct diff diff = {0};
    msprint_error *error =
        ranking_init(&ranking, selection, explaining_tree[metric], &settings->owners, false);
    if (!error)
        error = diff_owners(&work->baseline_rankings[metric].attribution, &ranking.attribution,
                            settings->owners.naming.grain, &diff);
    if (!error)
        error = run_blame(run, metric, &ranking.tree.snapshot, &diff,
                          settings->row_limit ? settings->row_limit : BLAMED_OWNERS);
    free(diff.rows);
    ranking_deinit(&ranking);
    return error;
}

static msprint_error *examine(const void *context, struct selection *selection, struct runs *runs)
{
    const struct checking *work = context;
    struct run *run = &runs->list[runs->count - 1];
    if (work->baseline)
        TRY(job_compare_measures(&runs->warnings, work->baseline->profile, selection->profile));
    if (work->budget.is_limited[METRIC_STACKS] && !run->summary.values[METRIC_STACKS])
        TRY(warnings_add(&runs->warnings, profile_name(selection->profile),
                         "no stack was measured, so --max-stacks cannot fail; run Massif with "
                         "--stacks=yes"));
    for (enum metric metric = 0; selection->tree_count && metric < METRIC_COUNT; metric++)
        if (has_owners(work->settings, metric) &&
            budget_is_broken(&work->budget, &run->summary, metric))
            TRY(blame(work, selection, metric, run));
    return NULL;
}

static bool wants_trees(const void *context, const struct runs *runs)
{
    return budget_is_broken_by_any(&((const struct checking *)context)->budget, runs);
}

static msprint_error *load_baseline(struct job *job, struct checking *work)
{
    const struct settings *settings = job->settings;
    TRY(job_load(job, (struct load_request){settings->baseline, &work->trees, NULL, true},
                 &work->baseline));
    struct summary summary = summary_of(work->baseline);
    TRY(budget_admit(work->baseline->profile, &summary));
    work->budget = budget_resolve(limits_of(settings), &summary);
    for (enum metric metric = 0; work->baseline->tree_count && metric < METRIC_COUNT; metric++)
        if (has_owners(settings, metric))
            TRY(ranking_init(&work->baseline_rankings[metric], work->baseline,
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
        work->budget = budget_resolve(limits_of(job->settings), NULL);
    struct batch_hooks hooks = {work, budget_admit, wants_trees, &work->trees, examine};
    TRY(batch_read(job, &hooks, runs));
    job->status = budget_is_broken_by_any(&work->budget, runs) ? STATUS_OVER_BUDGET : STATUS_DONE;
    if (job->status)
        TRY(job_warn(job));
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
        ranking_deinit(&work.baseline_rankings[metric]);
    return error;
}

const struct command command_check = {
    .name = "check",
    .groups = {&options_limits, &options_baseline, &options_owners, &options_selection,
               &options_answer, &options_markdown, &options_output, &options_reading,
               &options_help},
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
