/*
 * The baseline is read first. Each profile is then measured, and held to the limits. Unless a limit
 * needs trees, a file is read without them, and again with them only if it fails, to name the
 * owners. A baseline in a directory is likewise read again only then.
 */
#include "cli/checker.h"

#include "check/baselines.h"
#include "check/verdict.h"
#include "cli/batch.h"
#include "input/directory.h"
#include "parse/load.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { BLAMED_OWNERS = 5 };

APPLY(add_limit)
{
    return budget_add(state, (enum metric)option->variant, text_of(value));
}

APPLY(only_note)
{
    (void)state;
    return NULL;
}

static void deinit_budget(void *state)
{
    budget_deinit(state);
}

APPLY(add_program)
{
    (void)setlocale(LC_CTYPE, "");
    return patterns_add(state, option->name, value, false);
}

static void deinit_programs(void *state)
{
    patterns_destroy(*(struct pattern **)state);
}

// clang-format off
STATE_GROUP(options_programs, struct pattern *, deinit_programs,
    {"program", 0, "RE", "look only at processes whose command matches", add_program, 0, NULL});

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
    {"baseline-optional", 0, NULL, "with no baseline yet, hold to the other limits", only_note, 0,
     NULL});
// clang-format on

static const struct budget *budget_of(const struct settings *settings)
{
    return settings_of(settings, &options_limits);
}

static bool baseline_is_optional(const struct settings *settings)
{
    return settings_has_option(settings, TEXT("baseline-optional"));
}

static struct pattern *programs_of(const struct settings *settings)
{
    return *(struct pattern **)settings_of(settings, &options_programs);
}

bool checker_wants(const struct settings *settings, struct text command)
{
    struct text rest = command;
    struct text program = text_split(&rest, ' ');
    /* The script of `sh -c` names the programs that it runs, and is none of them. */
    if (text_ends(program, TEXT("sh")) && text_starts(rest, TEXT("-c ")))
        command = program;
    return !programs_of(settings) || patterns_match_name(programs_of(settings), command);
}

msprint_error *checker_validate_programs(const struct settings *settings)
{
    for (const struct pattern *each = programs_of(settings); each; each = each->next)
        if (!each->has_matched)
            return error_create(ERROR_REFUSED,
                                "--program=%s matches no process's command; 'msprint summary' "
                                "lists those of a directory",
                                each->source);
    return NULL;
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
    if (baseline_is_optional(settings) && !settings->baseline)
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
    bool has_limit = baseline_is_optional(checker->settings);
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

/* The two sides' figures and owners, each with the names that the other has for inlined frames. */
static msprint_error *compare(const struct checker *checker, struct selection *selection,
                              const msprint_profile *old_profile, struct runs *runs)
{
    const struct settings *settings = checker->settings;
    struct run *run = runs_last(runs);
    struct selection old_selection = {0};
    struct measurements sides[SIDES] = {0};
    struct measurements *old = old_profile ? &sides[OLD] : NULL;
    msprint_error *error = measurements_init(&sides[NEW], selection, checker->budget,
                                             &settings->owners, old_profile, NEW);
    if (old && !error &&
        !(error = selection_init(&old_selection, old_profile, &settings->selection)))
        error = measurements_init(old, &old_selection, checker->budget, &settings->owners,
                                  selection->profile, OLD);
    error = error ? error : verdict_note_values(run, &sides[NEW]);
    error = error ? error : verdict_reach(run, &sides[NEW], old);
    if (!error && selection->tree_count && (old || !run->baseline))
        error = verdict_blame(runs, &sides[NEW], old,
                              settings->row_limit ? settings->row_limit : BLAMED_OWNERS);
    for (enum side side = OLD; side < SIDES; side++)
        measurements_deinit(&sides[side]);
    selection_deinit(&old_selection);
    return error;
}

static bool has_owners_rise(const struct budget *budget)
{
    for (const struct limit *limit = budget->limits; limit < budget->limits + budget->count;
         limit++)
        if (limit->owners && limit_has_rise(limit))
            return true;
    return false;
}

static msprint_error *examine(const void *context, struct selection *selection, struct runs *runs)
{
    const struct checker *checker = context;
    struct run *run = runs_last(runs);
    const struct run *baseline = run->baseline = find_baseline(checker, run);
    if (!baseline || !checker->has_directory) {
        TRY(compare(checker, selection, checker->baseline_file, runs));
        return checker->has_directory && budget_rise(checker->budget)
                   ? account_for_new(checker, run, &selection->warnings)
                   : NULL;
    }
    /* Most runs pass, and then the baseline's figures are enough. */
    if (!has_owners_rise(checker->budget)) {
        TRY(compare(checker, selection, NULL, runs));
        if (!run_is_over(run) || !selection->tree_count)
            return NULL;
        warnings_deinit(&selection->warnings);
    }
    struct collector collector;
    TRY(reload(checker, baseline, &collector));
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
    return (struct batch_hooks){
        checker,        side == OLD ? examine_baseline : examine,
        checker->trees, budget_needs_trees(checker->budget) ? NULL : runs_are_over,
        side == OLD,    checker_wants};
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
    bool is_optional = baseline_is_optional(checker->settings);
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
    /* A match among the baselines does not show that the program still runs. */
    for (struct pattern *each = programs_of(settings); each; each = each->next)
        each->has_matched = false;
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
                                baseline_is_optional(checker->settings) ? &checker->job->warnings
                                                                        : NULL));
    for (size_t i = 0; i < runs->failure_count; i++)
        TRY(warnings_add(&checker->job->failures, "", "%s", runs->failures[i]->message));
    return NULL;
}

/* An expression that matches nothing, in any profile or baseline, leaves its limit nothing to hold.
 */
static msprint_error *validate_patterns(const struct checker *checker)
{
    const struct budget *budget = checker->budget;
    for (const struct limit *limit = budget->limits; limit < budget->limits + budget->count;
         limit++)
        if (limit->owners && !limit->owners->has_matched)
            return error_create(ERROR_REFUSED,
                                "--max-owner=%s matches nothing, so it cannot pass: 'msprint top' "
                                "lists the owners, and a lower --threshold for Massif shows more",
                                limit->expression);
    for (const struct pattern *focus = checker->settings->selection.filter.focus;
         focus && budget_needs_trees(budget); focus = focus->next)
        if (!focus->has_matched)
            return error_create(ERROR_REFUSED,
                                "--focus=%s matches nothing, so no limit on its stacks can pass: "
                                "'msprint top --cumulative' lists the frames",
                                focus->source);
    return NULL;
}

static msprint_error *warn(const struct checker *checker, const struct runs *runs)
{
    const struct budget *budget = checker->budget;
    struct job *job = checker->job;
    if (runs->count)
        TRY(validate_patterns(checker));
    /* Until trees are read, every pattern seems to match nothing. */
    if (runs->count && (runs_are_over(runs) || budget_needs_trees(budget)))
        TRY(job_warn(job));
    return metric_needs_trees(budget->limits[0].metric) ? NULL : batch_warn_of_filters(job);
}

/* To pair by command we need all the commands first. Any failure will come up again. */
static msprint_error *survey(struct checker *checker, const char *const *paths)
{
    for (size_t i = 0; paths[i]; i++)
        if (!operand_has_type(paths[i], S_IFREG) && !operand_has_type(paths[i], S_IFDIR))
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
