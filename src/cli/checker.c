/*
 * The baseline is read first, and its figures are kept. Each profile is then measured, and held to
 * the limits. Most pass, and need no more. Trees are read, on both sides, only for a limit that is
 * on them, to name the owners behind a failure, or to recognize a program that was renamed.
 */
#include "cli/checker.h"

#include "check/baselines.h"
#include "check/identity.h"
#include "check/verdict.h"
#include "cli/batch.h"
#include "input/directory.h"
#include "parse/load.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { BLAMED_OWNERS = 5 };

APPLY(add_limit)
{
    if (option->variant == METRIC_OWNER)
        option_prepare_for_patterns();
    return budget_add(state, (enum metric)option->variant, text_of(value));
}

static void deinit_budget(void *state)
{
    budget_deinit(state);
}

// clang-format off
OPTION_GROUP(options_programs,
    {"program", 0, "RE", "look only at processes whose command matches", option_add_pattern,
     offsetof(struct settings, programs), NULL});

STATE_GROUP(options_limits, struct budget, deinit_budget,
    {"max-total", 0, "SIZE", "limit on the peak of heap + extra + stacks", add_limit, METRIC_TOTAL,
     NULL},
    {"max-heap", 0, "SIZE", "limit on the most heap asked for", add_limit, METRIC_HEAP, NULL},
    {"max-stacks", 0, "SIZE", "limit on the most stack", add_limit, METRIC_STACKS, NULL},
    {"max-final", 0, "SIZE", "limit on the last snapshot's total", add_limit, METRIC_FINAL, NULL},
    {"max-growth", 0, "SIZE", "limit on what is gained in the last half", add_limit, METRIC_GROWTH,
     NULL},
    {"max-owner", 0, "RE=SIZE", "limit on the most that matching owners hold", add_limit,
     METRIC_OWNER, NULL},
    {"max-allocated", 0, "SIZE", "limit on all the bytes ever allocated", add_limit,
     METRIC_ALLOCATED, NULL},
    {"max-allocations", 0, "N", "limit on the number of allocations", add_limit,
     METRIC_ALLOCATIONS, NULL});

OPTION_GROUP(options_baseline,
    {"baseline", 0, "FILE", "the profile, or directory, that a rise is from", option_set_string,
     offsetof(struct settings, baseline), NULL},
    {"baseline-optional", 0, NULL, "with no baseline yet, hold to the other limits",
     option_set_flag, offsetof(struct settings, baseline_is_optional), NULL});
// clang-format on

static const struct budget *budget_of(const struct settings *settings)
{
    return settings_of(settings, &options_limits);
}

bool checker_wants(const struct settings *settings, struct text command)
{
    static const char *const shells[] = {"sh",   "ash", "bash", "csh",  "dash",
                                         "fish", "ksh", "mksh", "tcsh", "zsh"};
    struct text rest = command;
    struct text program = text_split(&rest, ' ');
    /* The script of `sh -c` names the programs that it runs, and is none of them. */
    for (size_t i = 0; i < COUNT_OF(shells) && text_starts(rest, TEXT("-c ")); i++)
        if (text_equals(path_base_name(program), text_of(shells[i])))
            command = program;
    return !settings->programs || patterns_match_name(settings->programs, command);
}

/* An expression that matches nothing leaves a limit nothing to hold. */
static msprint_error *validate_matches(const struct pattern *list, const char *rest)
{
    for (; list; list = list->next)
        if (!list->has_matched)
            return error_create(ERROR_REFUSED, "--%s=%s matches %s", list->option, list->source,
                                rest);
    return NULL;
}

static void forget_matches(struct pattern *list)
{
    for (; list; list = list->next)
        list->has_matched = false;
}

msprint_error *checker_validate_programs(const struct settings *settings)
{
    return validate_matches(settings->programs,
                            "no process's command; 'msprint summary' lists those of a directory");
}

bool checker_has_limit(const struct settings *settings)
{
    return budget_of(settings)->count > 0;
}

msprint_error *checker_validate(const struct settings *settings)
{
    const struct limit *rise = budget_rise(budget_of(settings));
    if (rise && !settings->baseline)
        return error_create(ERROR_USAGE, "--max-%s is a rise, which needs --baseline=FILE",
                            metric_name(rise->metric));
    if (settings->baseline_is_optional && !settings->baseline)
        return error_create(ERROR_USAGE, "--baseline-optional needs --baseline=FILE");
    return checker_has_limit(settings)
               ? NULL
               : error_create(ERROR_USAGE, "no limit was given; try --max-total=64MiB");
}

/* A baseline that is one file stays loaded. Of a directory, only the figures are kept. */
struct checker {
    struct job *job;
    const struct settings *settings;
    const struct budget *budget;
    struct store_settings chosen_trees;
    const struct store_settings *trees;
    struct runs baselines;
    bool has_directory;
    struct runs survey; /* the profiles with their baselines, if any is paired by command */
    const msprint_profile *baseline_file; /* the job's */
    bool tries_longer_names; /* a wildcard may have given the operands: see baselines_find */
};

static msprint_error *reload(const struct checker *checker, const struct run *run,
                             struct collector *collector)
{
    struct read_options options = checker->settings->read;
    const char *name = buffer_string(&run->name);
    options.plan = selection_plan(&checker->settings->selection, checker->trees);
    options.member = name[run->path_length] ? name + run->path_length + 1 : NULL;
    options.threads = 1;
    char *path = strndup(name, run->path_length);
    msprint_error *error = path ? load_file(path, &options, collector) : error_no_memory();
    free(path);
    return error;
}

/* For a run that a directory of baselines lacks. */
static msprint_error *account_for_new(const struct checker *checker, const struct run *run,
                                      struct warnings *warnings)
{
    bool has_limit = checker->settings->baseline_is_optional;
    for (size_t i = 0; i < run->result_count; i++)
        has_limit |= run->results[i].is_limited;
    struct text name = run_is_numbered(run) ? buffer_text(&run->command) : run_relative_name(run);
    if (has_limit)
        return warnings_add(warnings, buffer_string(&run->name),
                            "the baseline has no '%.*s', so only absolute limits hold for it",
                            TEXT_ARGS(name));
    return error_create(ERROR_REFUSED,
                        "the baseline has no '%.*s', so no limit holds for it; add an absolute "
                        "limit, or give --baseline-optional",
                        TEXT_ARGS(name));
}

static const struct run *find_baseline(const struct checker *checker, struct run *run)
{
    if (!checker->has_directory)
        return checker->baselines.list;
    const struct run *paired = baselines_paired(&checker->survey, run);
    if (!paired)
        return baselines_find(&checker->baselines, run, checker->tries_longer_names);
    run->is_lesser = paired->is_lesser;
    return paired->baseline;
}

/* An owner's figure depends on the names that the other side gives to inlined frames. */
static bool has_owners_rise(const struct budget *budget)
{
    for (size_t i = 0; i < budget->count; i++)
        if (budget->limits[i].owners && limit_has_rise(&budget->limits[i]))
            return true;
    return false;
}

static bool may_be_other_program(const struct checker *checker, const struct run *run)
{
    return run->baseline && budget_rise(checker->budget) &&
           identity_names_differ(run->baseline, run);
}

/* A run and its baseline. The old profile is NULL unless it is loaded. */
struct comparison {
    const msprint_profile *old_profile;
    struct selection old_selection;
    struct measurements sides[SIDES];
};

static msprint_error *judge(const struct checker *checker, struct selection *selection,
                            struct comparison *both, struct runs *runs)
{
    const struct settings *settings = checker->settings;
    struct run *run = runs_last(runs);
    struct measurements *new = &both->sides[NEW];
    struct measurements *old = NULL;
    bool needs_old = has_owners_rise(checker->budget) && both->old_profile;
    TRY(measurements_init(new, selection, checker->budget, &settings->owners, both->old_profile,
                          NEW));
    TRY(verdict_note_values(run, new));
    TRY(needs_old ? NULL : verdict_reach(run, new, NULL));
    if (needs_old || (both->old_profile && run_is_over(run) && selection->tree_count)) {
        old = &both->sides[OLD];
        TRY(selection_init(&both->old_selection, both->old_profile, &settings->selection));
        TRY(measurements_init(old, &both->old_selection, checker->budget, &settings->owners,
                              selection->profile, OLD));
        TRY(verdict_reach(run, new, old));
    }
    runs->need_trees |= run_is_over(run) || may_be_other_program(checker, run);
    if (!run_is_over(run) && may_be_other_program(checker, run))
        return identity_validate(both->old_profile, selection->profile);
    if (!selection->tree_count || (run->baseline && !old))
        return NULL;
    return verdict_blame(runs, new, old, settings->row_limit ? settings->row_limit : BLAMED_OWNERS);
}

static msprint_error *compare(const struct checker *checker, struct selection *selection,
                              const msprint_profile *old_profile, struct runs *runs)
{
    struct comparison both = {.old_profile = old_profile};
    msprint_error *error = judge(checker, selection, &both, runs);
    for (enum side side = OLD; side < SIDES; side++)
        measurements_deinit(&both.sides[side]);
    selection_deinit(&both.old_selection);
    return error;
}

static msprint_error *examine(const void *context, struct selection *selection, struct runs *runs)
{
    const struct checker *checker = context;
    const struct budget *budget = checker->budget;
    struct run *run = runs_last(runs);
    run->baseline = find_baseline(checker, run);
    if (!run->baseline || !checker->has_directory) {
        TRY(compare(checker, selection, checker->baseline_file, runs));
        return checker->has_directory && budget_rise(budget)
                   ? account_for_new(checker, run, &selection->warnings)
                   : NULL;
    }
    if (!has_owners_rise(budget) && !may_be_other_program(checker, run) &&
        !(selection->tree_count && verdict_breaks_summary(budget, run))) {
        TRY(compare(checker, selection, NULL, runs));
        if (!run_is_over(run) || !selection->tree_count)
            return NULL;
        /* A figure of its trees is over, and they must be read again with the baseline's names. */
        warnings_deinit(&selection->warnings);
    }
    struct collector collector;
    TRY(reload(checker, run->baseline, &collector));
    msprint_error *error = compare(checker, selection, collector.profile, runs);
    collector_deinit(&collector);
    return error;
}

static msprint_error *examine_baseline(const void *context, struct selection *selection,
                                       struct runs *runs)
{
    const struct checker *checker = context;
    struct measurements measurements;
    msprint_error *error = measurements_init(&measurements, selection, checker->budget,
                                             &checker->settings->owners, NULL, OLD);
    error = error ? error : verdict_note_values(runs_last(runs), &measurements);
    measurements_deinit(&measurements);
    return error;
}

static struct batch_hooks hooks_for(const struct checker *checker, enum side side)
{
    return (struct batch_hooks){.context = checker,
                                .examine = side == OLD ? examine_baseline : examine,
                                .trees = checker->trees,
                                .tries_without_trees = !budget_needs_trees(checker->budget),
                                .is_old_side = side == OLD,
                                .wants = checker_wants};
}

static msprint_error *load_baseline_file(struct checker *checker)
{
    struct selection *selection;
    TRY(job_load(checker->job,
                 (struct load_request){.path = checker->settings->baseline,
                                       .trees = checker->trees,
                                       .is_old_side = true},
                 &selection));
    checker->baseline_file = selection->profile;
    TRY(runs_add(&checker->baselines, selection));
    return examine_baseline(checker, selection, &checker->baselines);
}

static msprint_error *load_baseline_directory(struct checker *checker, const char *output)
{
    const char *paths[] = {checker->settings->baseline, NULL};
    struct batch_hooks hooks = hooks_for(checker, OLD);
    struct settings with_output = *checker->settings;
    with_output.output = output;
    TRY(batch_collect(&with_output, paths, &hooks, &checker->baselines));
    if (checker->baselines.failure_count)
        return error_copy(checker->baselines.failures[0]);
    baselines_sort(&checker->baselines);
    checker->has_directory = checker->baselines.count > 0;
    return warnings_add_all(&checker->job->warnings, &checker->baselines.warnings);
}

/* A link that leads nowhere is there, and is a fault, like an empty file. */
static bool is_missing(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && lstat(path, &status) != 0 && errno == ENOENT;
}

static msprint_error *load_baselines(struct checker *checker, const char *output)
{
    const char *path = checker->settings->baseline;
    bool is_optional = checker->settings->baseline_is_optional;
    if (operand_has_type(path, S_IFDIR))
        TRY(load_baseline_directory(checker, output));
    else if (!is_optional || !is_missing(path))
        TRY(load_baseline_file(checker));
    if (checker->baselines.count)
        return NULL;
    if (is_optional)
        return warnings_add(&checker->job->warnings, path,
                            "there is no baseline yet, so only absolute limits hold");
    return error_in_file(error_create(ERROR_REFUSED, "no Massif profile was found here; for a "
                                                     "first run, add --baseline-optional"),
                         path);
}

msprint_error *checker_create(struct job *job, const char *output, struct checker **checker)
{
    if (!(*checker = malloc(sizeof **checker)))
        return error_no_memory();
    const struct settings *settings = job->settings;
    **checker = (struct checker){.job = job, .settings = settings, .budget = budget_of(settings)};
    (*checker)->trees = measurements_plan((*checker)->budget, &(*checker)->chosen_trees);
    if (settings->baseline)
        TRY(load_baselines(*checker, output));
    /* A match among the baselines does not show that the program or the function is still there. */
    forget_matches(settings->programs);
    forget_matches(settings->selection.filter.focus);
    for (size_t i = 0; i < (*checker)->budget->count; i++)
        forget_matches((*checker)->budget->limits[i].owners);
    return NULL;
}

bool checker_has_rise(const struct checker *checker)
{
    return checker->baselines.count && budget_rise(checker->budget);
}

bool checker_has_directory(const struct checker *checker)
{
    return checker->has_directory;
}

msprint_error *checker_screen(const struct checker *checker, const msprint_profile *profile,
                              bool *fails)
{
    return verdict_screen(checker->budget, profile, &checker->settings->selection,
                          &checker->settings->owners, fails);
}

static msprint_error *account_for_pairs(const struct checker *checker, struct runs *runs,
                                        bool is_whole_suite)
{
    bool has_pair = false;
    for (size_t i = 0; i < runs->count; i++)
        has_pair |= runs->list[i].baseline != NULL;
    if (runs->failure_count || !budget_rise(checker->budget))
        return NULL;
    if (!has_pair)
        return error_in_file(
            error_create(ERROR_REFUSED,
                         "no profile has the name or the program of one here, so no rise was "
                         "checked; record both sides in the same way"),
            checker->settings->baseline);
    /* Whoever names files asks about those alone. */
    if (checker->tries_longer_names && !is_whole_suite)
        return NULL;
    TRY(baselines_find_unpaired(&checker->baselines, runs,
                                checker->settings->baseline_is_optional ? &checker->job->warnings
                                                                        : NULL));
    for (size_t i = 0; i < runs->failure_count; i++)
        TRY(warnings_add(&checker->job->failures, "", "%s", runs->failures[i]->message));
    return NULL;
}

static msprint_error *validate_patterns(const struct checker *checker, const struct runs *runs)
{
    const struct budget *budget = checker->budget;
    /* The run that has the owner may be among those that failed. */
    TRY(runs->failure_count ? NULL : baselines_find_lost_owner(runs, budget));
    for (size_t i = 0; i < budget->count; i++)
        TRY(validate_matches(budget->limits[i].owners,
                             "nothing, so it cannot pass: 'msprint top' lists the owners, and a "
                             "lower --threshold for Massif shows more"));
    return validate_matches(
        budget_needs_trees(budget) ? checker->settings->selection.filter.focus : NULL,
        "nothing, so no limit on its stacks can pass: 'msprint top --cumulative' lists the frames");
}

static msprint_error *warn(const struct checker *checker, const struct runs *runs)
{
    const struct budget *budget = checker->budget;
    struct job *job = checker->job;
    if (runs->count)
        TRY(validate_patterns(checker, runs));
    /* Until trees are read, every pattern seems to match nothing. */
    if (runs->count && (runs_are_over(runs) || budget_needs_trees(budget)))
        TRY(job_warn(job));
    return metric_needs_trees(budget->limits[0].metric) ? NULL : batch_warn_of_filters(job);
}

/* To pair by command we need all the commands first. Any failure will come up again. */
static msprint_error *survey(struct checker *checker, const char *const *paths)
{
    for (size_t i = 0; paths[i]; i++)
        if (!operand_can_be_read_again(paths[i]))
            return NULL;
    struct batch_hooks hooks = {.trees = &(struct store_settings){.choice_count = 0},
                                .wants = checker_wants};
    TRY(batch_collect(checker->settings, paths, &hooks, &checker->survey));
    return baselines_pair(&checker->baselines, &checker->survey, checker->tries_longer_names);
}

msprint_error *checker_run(struct checker *checker, const char *const *paths, bool is_whole_suite,
                           const struct answer *answer)
{
    struct job *job = checker->job;
    struct runs runs;
    struct batch_hooks hooks = hooks_for(checker, NEW);
    checker->tries_longer_names = paths[1] || !operand_has_type(paths[0], S_IFDIR);
    if (checker->has_directory && baselines_have_numbers(&checker->baselines))
        TRY(survey(checker, paths));
    msprint_error *error = batch_read(job, paths, &hooks, &runs);
    if (!runs.failure_count && (!error || error->kind == ERROR_REFUSED))
        error = error_first(checker_validate_programs(checker->settings), error);
    if (!error && checker->has_directory)
        error = account_for_pairs(checker, &runs, is_whole_suite);
    error = error ? error : warn(checker, &runs);
    if (!error && runs_are_over(&runs))
        job->status = STATUS_OVER_BUDGET;
    if (!error && runs.count) {
        job->has_answer = true;
        answer_check(answer, &runs, checker->budget);
    }
    runs_deinit(&runs);
    return error;
}

void checker_destroy(struct checker *checker)
{
    if (!checker)
        return;
    runs_deinit(&checker->baselines);
    runs_deinit(&checker->survey);
    free(checker);
}
