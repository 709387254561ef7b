#include "cli/run_answer.h"
#include "cli/run_files.h"
#include "cli/saving.h"

#include <stdlib.h>
#include <unistd.h>

enum { USUAL_CHECKPOINT_INTERVAL = 10000, STATUS_CANNOT_EXECUTE = 126, STATUS_NOT_FOUND = 127 };

struct run_settings {
    const char *output;
    uint64_t checkpoint_interval;
    bool wakes;
    size_t tool;
    const char **valgrind_options;
    size_t valgrind_option_count;
    size_t valgrind_option_capacity;
};

APPLY(set_checkpoint)
{
    return option_parse_seconds(value, &((struct run_settings *)state)->checkpoint_interval);
}

APPLY(set_tool)
{
    return option_parse_word(option, value, &((struct run_settings *)state)->tool);
}

APPLY(add_valgrind_option)
{
    struct run_settings *own = state;
    if (!ARRAY_RESERVE(own->valgrind_options, own->valgrind_option_capacity,
                       own->valgrind_option_count + 1))
        return error_no_memory();
    own->valgrind_options[own->valgrind_option_count++] = value;
    return NULL;
}

static void deinit_settings(void *state)
{
    free((void *)((struct run_settings *)state)->valgrind_options);
}

// clang-format off
static STATE_GROUP(own_options, struct run_settings, deinit_settings,
    {"output", 'o', "FILE", "the largest process's profile; DIR/ keeps all", saving_set_path,
     offsetof(struct run_settings, output), NULL},
    {"checkpoint", 0, "SECONDS", "save the history this often, 0 for never (10)", set_checkpoint, 0,
     NULL},
    {"wake", 0, NULL, "wake a blocked process for it; may cause EINTR", option_set_flag,
     offsetof(struct run_settings, wakes), NULL},
    {"tool", 0, "massif|dhat", "DHAT counts blocks, and has no timeline", set_tool, 0, NULL},
    {"valgrind-arg", 0, "ARG", "an option for Valgrind; repeats, and overrides", add_valgrind_option,
     0, NULL});
// clang-format on

static void tell_of_lingering(const struct target_list *processes)
{
    struct buffer words = {0};
    buffer_append_text(&words, TEXT("the program has ended; waiting for what it left running"));
    for (size_t i = 0; i < processes->count; i++)
        buffer_format(&words, "%s %ld", i ? "," : ":", (long)processes->targets[i].pid);
    buffer_append_text(&words, TEXT(" (Ctrl-C is passed on)"));
    job_complain("", buffer_string(&words));
    buffer_deinit(&words);
}

static struct recording_request request_of(const struct settings *settings)
{
    const struct run_settings *own = settings_of(settings, &own_options);
    const struct budget *budget = settings_of(settings, &options_limits);
    bool has_stacks = budget_limits(budget, METRIC_STACKS);
    return (struct recording_request){
        .valgrind = {(enum valgrind_tool)own->tool, own->valgrind_options,
                     own->valgrind_option_count, settings->files, settings->file_count, has_stacks},
        .checkpoint_interval = settings_has_option(settings, TEXT("checkpoint"))
                                   ? own->checkpoint_interval
                                   : USUAL_CHECKPOINT_INTERVAL,
        .wakes = own->wakes,
        .needs_only_stacks = has_stacks && budget->count == 1,
        .wants_all = !settings->programs,
        .on_lingering = tell_of_lingering};
}

static bool needs_checker(const struct settings *settings)
{
    return checker_has_limit(settings) || settings->baseline || settings->baseline_is_optional;
}

static msprint_error *validate(const struct settings *settings)
{
    struct recording_request request = request_of(settings);
    TRY(valgrind_check(&request.valgrind));
    if (!needs_checker(settings))
        return NULL;
    TRY(checker_validate(settings));
    if (valgrind_option(&request.valgrind, "--xtree-memory"))
        return error_create(ERROR_USAGE, "a limit cannot be held with --xtree-memory or its file, "
                                         "since the last allocation could go unseen");
    const struct budget *budget = settings_of(settings, &options_limits);
    if (request.valgrind.tool == TOOL_MASSIF &&
        (budget_limits(budget, METRIC_ALLOCATED) || budget_limits(budget, METRIC_ALLOCATIONS)))
        return error_create(ERROR_USAGE, "Massif does not count allocations; add --tool=dhat");
    if (request.valgrind.tool == TOOL_DHAT && request.valgrind.measures_stacks)
        return error_create(ERROR_USAGE, "DHAT measures no stack, which --max-stacks needs");
    if (request.valgrind.tool == TOOL_DHAT && budget_limits(budget, METRIC_GROWTH))
        return error_create(ERROR_USAGE, "DHAT has no timeline, which --max-growth needs");
    return NULL;
}

struct work {
    struct job *job;
    struct recording_request request;
    struct checker *checker;
    struct recording recording;
    struct outcomes outcomes;
    struct run_files files;
};

static void note_checkpoint(void *context, pid_t pid, uint64_t peak)
{
    run_files_note_checkpoint(&((struct work *)context)->files, pid, peak);
}

static bool wants(void *context, struct text command)
{
    return checker_wants(((struct work *)context)->job->settings, command);
}

static msprint_error *record_and_save(struct work *work)
{
    struct job *job = work->job;
    TRY(recording_run(&work->recording, &work->request));
    job->status = recording_status(&work->recording);
    job->status_is_final = job->status != STATUS_DONE;
    TRY(outcomes_collect(&work->outcomes, &work->recording));
    return run_files_save(&work->files, &work->outcomes);
}

/* One file has the baseline of one program, so a rise in any other would go unseen. */
static msprint_error *refuse_other_programs(const struct work *work)
{
    const struct outcome *first = work->outcomes.list;
    if (!checker_has_rise(work->checker) ||
        (work->files.directory && checker_has_directory(work->checker)))
        return NULL;
    for (const struct outcome *each = first; each < first + work->outcomes.count; each++)
        if (each->is_wanted && log_is_of_own_program(each->log) &&
            strcmp(outcome_command(each), outcome_command(first)) != 0)
            return error_create(ERROR_REFUSED,
                                "one profile cannot be the baseline of both '%s' and '%s'; record "
                                "both sides with -o DIR/, or choose one with --program=RE",
                                outcome_command(first), outcome_command(each));
    return NULL;
}

static msprint_error *check_limits(struct work *work, const struct answer *answer)
{
    const struct intern *to_check = &work->files.to_check;
    TRY(refuse_other_programs(work));
    const char **paths = (const char **)calloc(to_check->count + 1, sizeof *paths);
    if (!paths)
        return error_no_memory();
    for (size_t i = 0; i < to_check->count; i++)
        paths[i] = to_check->strings[i].data;
    writer_byte(answer->out, '\n');
    msprint_error *error = checker_run(work->checker, paths, work->files.directory != NULL, answer);
    free((void *)paths);
    return error;
}

static msprint_error *to_standard_error(void *context, const char *bytes, size_t count)
{
    (void)context;
    (void)write_fully(STDERR_FILENO, bytes, count);
    return NULL;
}

static msprint_error *conclude(struct work *work)
{
    struct job *job = work->job;
    struct run_result result = {
        .recording = &work->recording,
        .outcomes = &work->outcomes,
        .selection = work->files.first,
        .path = *work->files.first_path.string ? work->files.first_path.string : NULL,
        .directory = *work->files.rescue_folder.string ? work->files.rescue_folder.string
                                                       : work->files.directory,
        .has_limits = work->checker && job->status == STATUS_DONE};
    result.directory = work->files.directory ? result.directory : NULL;
    bool is_in_doubt;
    TRY(run_answer_warn(job, &result, &is_in_doubt));
    if (!result.selection) {
        /* Valgrind has said why it could not start the program. */
        if (job->status == STATUS_CANNOT_EXECUTE || job->status == STATUS_NOT_FOUND)
            return NULL;
        return error_create(ERROR_REFUSED, "Valgrind left no profile");
    }
    struct writer out;
    TRY(writer_init(&out, WRITER_CAPACITY, to_standard_error, NULL));
    struct answer answer = job_answer_to(job, &out, STDERR_FILENO);
    msprint_error *error = run_answer_write(job, &result, &answer);
    error = error ? error : checker_validate_programs(job->settings);
    if (!error && result.has_limits)
        error = is_in_doubt ? error_create(ERROR_REFUSED,
                                           "not all was measured, so no limit can pass; "
                                           "--program=RE holds only some commands to the limits")
                            : check_limits(work, &answer);
    if (!error && job->status != STATUS_OVER_BUDGET)
        error = job_warn(job);
    error = error_first(error, writer_flush(&out));
    writer_deinit(&out);
    return error;
}

static msprint_error *run(struct job *job)
{
    const struct settings *settings = job->settings;
    const struct run_settings *own = settings_of(settings, &own_options);
    struct work work = {.job = job, .request = request_of(settings)};
    if (work.request.valgrind.tool == TOOL_DHAT)
        TRY(job_warn_of_unused(job, "checkpoint wake", "DHAT, which writes only at exit"));
    msprint_error *error =
        needs_checker(settings) ? checker_create(job, own->output, &work.checker) : NULL;
    work.request.on_checkpoint = note_checkpoint;
    work.request.wants = wants;
    work.request.context = &work;
    work.files =
        (struct run_files){.job = job, .recording = &work.recording, .checker = work.checker};
    if (!error)
        error = run_files_prepare(&work.files, own->output,
                                  valgrind_tool_name(work.request.valgrind.tool));
    if (!error && work.checker && !own->output && checker_has_directory(work.checker) &&
        checker_has_rise(work.checker))
        error = error_create(ERROR_USAGE, "a directory of baselines needs -o DIR/, or -o FILE");
    error = error ? error : record_and_save(&work);
    error = error ? error : conclude(&work);
    recording_deinit(&work.recording);
    outcomes_deinit(&work.outcomes);
    run_files_deinit(&work.files);
    checker_destroy(work.checker);
    return error;
}

const struct command command_run = {
    .name = "run",
    .groups = {&own_options, &options_limits, &options_baseline, &options_programs, &options_table,
               &options_owners, &options_help},
    .most_files = SIZE_MAX,
    .takes_program = true,
    .operands = "PROGRAM [ARGS...]",
    .question = "record a program: who holds its memory?",
    .details = "Runs PROGRAM and its children under Valgrind, and saves the profile of the\n"
               "largest process as massif.out.PID. Then prints, on standard error, the peak's\n"
               "owners, what grows and what was still held at exit. Limits apply to every\n"
               "process. It exits with the program's status, or with check's if that is 0.\n",
    .examples = "  msprint run ./cache\n"
                "  msprint run -o cache.massif.gz --max-heap=64MiB ./cache\n"
                "  msprint run -o new/ --baseline=old/ --max-heap=+5% make check\n",
    .validate = validate,
    .run = run,
};
