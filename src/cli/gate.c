#include "cli/gate.h"

#include "cli/batch.h"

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
STATE_GROUP(options_limits, struct limit[METRIC_COUNT], NULL,
    {"max-total", 0, "SIZE", "limit on the peak of heap + extra + stacks", set_limit, METRIC_TOTAL,
     NULL},
    {"max-heap", 0, "SIZE", "limit on the most heap asked for", set_limit, METRIC_HEAP, NULL},
    {"max-stacks", 0, "SIZE", "limit on the most stack", set_limit, METRIC_STACKS, NULL},
    {"max-final", 0, "SIZE", "limit on the last snapshot's total", set_limit, METRIC_FINAL, NULL});

OPTION_GROUP(options_baseline,
    {"baseline", 0, "FILE", "the profile that +5% or +1MiB is measured from", option_set_string,
     offsetof(struct settings, baseline), NULL});
// clang-format on

static const struct limit *limits_of(const struct settings *settings)
{
    return settings_of(settings, &options_limits);
}

struct gate {
    struct job *job;
    const struct settings *settings;
    struct store_settings trees;
    struct budget budget;
    struct selection *baseline;
    struct ranking baseline_rankings[METRIC_COUNT];
};

bool gate_has_limit(const struct settings *settings)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (limits_of(settings)[metric].kind != LIMIT_NONE)
            return true;
    return false;
}

msprint_error *gate_validate(const struct settings *settings)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (limit_is_rise(limits_of(settings)[metric]) && !settings->baseline)
            return error_create(ERROR_USAGE, "--max-%s is a rise, which needs --baseline=FILE",
                                metric_name(metric));
    return gate_has_limit(settings)
               ? NULL
               : error_create(ERROR_USAGE, "no limit was given; try --max-total=64MiB");
}

static bool has_owners(const struct settings *settings, enum metric metric)
{
    return metric != METRIC_STACKS && limits_of(settings)[metric].kind != LIMIT_NONE;
}

static msprint_error *blame(const struct gate *work, struct selection *selection,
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
    const struct gate *work = context;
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
    return budget_is_broken_by_any(&((const struct gate *)context)->budget, runs);
}

static msprint_error *load_baseline(struct job *job, struct gate *work)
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

msprint_error *gate_create(struct job *job, struct gate **gate)
{
    struct gate *work = *gate = calloc(1, sizeof *work);
    if (!work)
        return error_no_memory();
    work->job = job;
    work->settings = job->settings;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (has_owners(job->settings, metric))
            work->trees.choices[work->trees.choice_count++] = explaining_tree[metric];
    work->budget = budget_resolve(limits_of(job->settings), NULL);
    return job->settings->baseline ? load_baseline(job, work) : NULL;
}

msprint_error *gate_check(struct gate *gate, const char *const *paths, const struct answer *answer)
{
    struct job *job = gate->job;
    struct runs runs;
    struct batch_hooks hooks = {gate, budget_admit, wants_trees, &gate->trees, examine};
    msprint_error *error = batch_read(job, paths, &hooks, &runs);
    if (!error && budget_is_broken_by_any(&gate->budget, &runs)) {
        job->status = STATUS_OVER_BUDGET;
        error = job_warn(job);
    }
    if (!error && runs.count) {
        job->has_answer = true;
        answer_check(answer, &runs, &gate->budget);
    }
    runs_deinit(&runs);
    return error;
}

void gate_destroy(struct gate *gate)
{
    for (size_t metric = 0; gate && metric < METRIC_COUNT; metric++)
        ranking_deinit(&gate->baseline_rankings[metric]);
    free(gate);
}
