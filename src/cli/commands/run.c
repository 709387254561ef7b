#include "cli/checker.h"
#include "cli/output.h"
#include "cli/run_answer.h"
#include "cli/saving.h"
#include "record/assemble.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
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
    return (struct recording_request){
        .valgrind = {(enum valgrind_tool)own->tool, own->valgrind_options,
                     own->valgrind_option_count, settings->files, settings->file_count},
        .checkpoint_interval = settings_has_option(settings, TEXT("checkpoint"))
                                   ? own->checkpoint_interval
                                   : USUAL_CHECKPOINT_INTERVAL,
        .wakes = own->wakes,
        .on_lingering = tell_of_lingering};
}

static bool needs_checker(const struct settings *settings)
{
    return checker_has_limit(settings) || settings->baseline ||
           settings_has_option(settings, TEXT("baseline-optional"));
}

static msprint_error *validate(const struct settings *settings)
{
    struct recording_request request = request_of(settings);
    TRY(valgrind_check(&request.valgrind));
    if (!needs_checker(settings))
        return NULL;
    TRY(checker_validate(settings));
    const char *vgdb = valgrind_option(&request.valgrind, "--vgdb=");
    if ((vgdb && strcmp(vgdb, "no") == 0) || valgrind_option(&request.valgrind, "--vgdb-prefix="))
        return error_create(ERROR_USAGE, "a limit cannot be held with --vgdb=no or --vgdb-prefix, "
                                         "since a process that is killed would go unseen");
    const struct budget *budget = settings_of(settings, &options_limits);
    if (request.valgrind.tool == TOOL_MASSIF &&
        (budget_limits(budget, METRIC_ALLOCATED) || budget_limits(budget, METRIC_ALLOCATIONS)))
        return error_create(ERROR_USAGE, "Massif does not count allocations; add --tool=dhat");
    if (request.valgrind.tool == TOOL_DHAT && budget_limits(budget, METRIC_GROWTH))
        return error_create(ERROR_USAGE, "DHAT has no timeline, which --max-growth needs");
    return NULL;
}

struct work {
    struct job *job;
    struct recording_request request;
    const char *file;      /* from -o; NULL for a name that ends in the process's number */
    const char *directory; /* from -o; NULL to keep only the largest */
    struct checker *checker;
    struct recording recording;
    struct outcomes outcomes;
    struct intern to_check; /* the paths of the profiles that the limits apply to */
    struct path largest_path;
    struct run_result result;
};

static bool has_limits(const struct work *work)
{
    return work->checker && work->job->status == STATUS_DONE;
}

static struct path path_in_directory(const struct work *work, pid_t pid)
{
    const char *directory = work->directory ? work->directory : "";
    bool needs_slash = *directory && !text_ends(text_of(directory), TEXT("/"));
    return path_format("%s%s%s.out.%ld", directory, needs_slash ? "/" : "",
                       valgrind_tool_name(work->request.valgrind.tool), (long)pid);
}

static msprint_error *spare_inputs(const struct settings *settings, const char *file)
{
    TRY(output_spare(file, settings->baseline));
    for (size_t i = 0; i < settings->file_count; i++)
        if (i || strchr(settings->files[0], '/'))
            TRY(output_spare(file, settings->files[i]));
    return NULL;
}

static msprint_error *prepare_place(struct work *work, const char *output)
{
    struct stat status;
    bool exists = output && stat(output, &status) == 0;
    if (output && (exists ? S_ISDIR(status.st_mode) : text_ends(text_of(output), TEXT("/")))) {
        work->directory = output;
        if (!exists && mkdir(output, 0777) != 0)
            return error_in_file(error_system(errno, "cannot make the directory"), output);
    } else if (output) {
        work->file = output;
        TRY(spare_inputs(work->job->settings, output));
        return saving_probe(output);
    }
    msprint_error *error = saving_probe(path_in_directory(work, 0).string);
    msprint_error *named = error ? error_create(error->kind, "%s", error->cause) : NULL;
    error_destroy(error);
    return error_in_file(named, output ? output : "the current directory");
}

static msprint_error *write_profile(const struct work *work, const struct outcome *outcome,
                                    const msprint_profile *profile, const char *path)
{
    if (work->request.valgrind.tool == TOOL_MASSIF)
        return saving_write(profile, path);
    return saving_copy(folder_file(&work->recording.folder, VALGRIND_PROFILE, outcome->pid).string,
                       path);
}

static bool can_be_read_back(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           !text_starts(text_of(path), TEXT("/dev/std")) &&
           !text_starts(text_of(path), TEXT("/dev/fd/"));
}

/* The checker reads files, so what went to a pipe or a device is written once more for it. */
static msprint_error *keep_for_check(struct work *work, const struct outcome *outcome,
                                     const msprint_profile *profile, struct path path)
{
    if (!can_be_read_back(path.string)) {
        path = folder_file(&work->recording.folder, "process", outcome->pid);
        TRY(write_profile(work, outcome, profile, path.string));
    }
    struct text name = text_of(path.string);
    return intern_keep(&work->to_check, &name);
}

static msprint_error *save_largest(struct work *work)
{
    const struct outcome *outcome = work->outcomes.list;
    work->largest_path =
        work->file ? path_format("%s", work->file) : path_in_directory(work, outcome->pid);
    const char *path = work->largest_path.string;
    msprint_profile *profile;
    TRY(assemble_profile(&work->recording, outcome, path, &profile));
    TRY(job_adopt(work->job, profile, NULL, &work->result.selection));
    /* The run may have taken hours, so its answer is given even if it cannot be saved. */
    msprint_error *error = write_profile(work, outcome, profile, path);
    work->result.path = !error && can_be_read_back(path) ? path : NULL;
    if (!error)
        return work->checker ? keep_for_check(work, outcome, profile, work->largest_path) : NULL;
    msprint_error *failure = warnings_add(&work->job->failures, "", "%s", error->message);
    error_destroy(error);
    return failure;
}

/* One that breaks a limit is kept even without -o DIR/, so that it can be looked into. */
static msprint_error *save_other(struct work *work, const struct outcome *outcome)
{
    struct path path = path_in_directory(work, outcome->pid);
    msprint_profile *profile;
    TRY(assemble_profile(&work->recording, outcome, path.string, &profile));
    bool is_over = false;
    msprint_error *error =
        has_limits(work) ? checker_screen(work->checker, profile, &is_over) : NULL;
    if (!error && (is_over || work->directory))
        error = write_profile(work, outcome, profile, path.string);
    if (!error && is_over)
        error = keep_for_check(work, outcome, profile, path);
    profile_destroy(profile);
    return error;
}

static msprint_error *record_and_save(struct work *work)
{
    struct job *job = work->job;
    TRY(recording_run(&work->recording, &work->request));
    /* Where nobody reads the answer, the profile and the status still count. */
    (void)signal(SIGPIPE, SIG_IGN);
    job->status = recording_status(&work->recording);
    job->status_is_final = job->status != STATUS_DONE;
    TRY(outcomes_collect(&work->outcomes, &work->recording));
    if (work->outcomes.profile_count)
        TRY(save_largest(work));
    for (size_t i = 1; (work->directory || has_limits(work)) && i < work->outcomes.profile_count;
         i++)
        TRY(save_other(work, &work->outcomes.list[i]));
    /* An empty file for each lost process keeps a later check of the directory from passing. */
    for (size_t i = work->outcomes.profile_count; work->directory && i < work->outcomes.count; i++)
        TRY(saving_write_nothing(path_in_directory(work, work->outcomes.list[i].pid).string));
    return NULL;
}

static msprint_error *check_limits(struct work *work, const struct answer *answer)
{
    for (size_t i = 0; i < work->outcomes.count; i++)
        if (work->outcomes.list[i].kind != OUTCOME_WHOLE)
            return error_create(ERROR_REFUSED,
                                "the peak of process %ld is not known, so no limit can pass",
                                (long)work->outcomes.list[i].pid);
    if (work->recording.checkpoints.most_before_exec > work->outcomes.list->peak)
        return error_create(ERROR_REFUSED, "the peak was lost at an exec, so no limit can pass");
    const char **paths = (const char **)calloc(work->to_check.count + 1, sizeof *paths);
    if (!paths)
        return error_no_memory();
    for (size_t i = 0; i < work->to_check.count; i++)
        paths[i] = work->to_check.strings[i].data;
    writer_byte(answer->out, '\n');
    msprint_error *error = checker_run(work->checker, paths, answer);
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
    TRY(run_answer_warn(job, &work->result));
    if (!work->result.selection) {
        /* Valgrind has said why it could not start the program. */
        if (job->status == STATUS_CANNOT_EXECUTE || job->status == STATUS_NOT_FOUND)
            return NULL;
        return error_create(ERROR_REFUSED, "Valgrind left no profile");
    }
    struct writer out;
    TRY(writer_init(&out, WRITER_CAPACITY, to_standard_error, NULL));
    struct answer answer = job_answer_to(job, &out, STDERR_FILENO);
    msprint_error *error = run_answer_write(job, &work->result, &answer);
    if (!error && has_limits(work) && work->to_check.count)
        error = check_limits(work, &answer);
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
    error = error ? error : prepare_place(&work, own->output);
    if (!error && work.checker && !work.file && checker_pairs_by_name(work.checker))
        error =
            error_create(ERROR_USAGE, "a directory of baselines is matched by name; give -o FILE");
    work.result = (struct run_result){
        .recording = &work.recording, .outcomes = &work.outcomes, .directory = work.directory};
    error = error ? error : record_and_save(&work);
    error = error ? error : conclude(&work);
    recording_deinit(&work.recording);
    outcomes_deinit(&work.outcomes);
    intern_deinit(&work.to_check);
    checker_destroy(work.checker);
    return error;
}

const struct command command_run = {
    .name = "run",
    .groups = {&own_options, &options_limits, &options_baseline, &options_owners, &options_table,
               &options_help},
    .most_files = SIZE_MAX,
    .takes_program = true,
    .operands = "PROGRAM [ARGS...]",
    .question = "record a program: who holds its memory?",
    .details = "Runs it and its children under Valgrind, and saves the profile of the largest\n"
               "process, as massif.out.PID. Then prints, on standard error, the peak's owners,\n"
               "what grows and what was still held at exit. Limits hold for every process.\n"
               "The status is the program's; if that is 0, it is check's for any limits.\n",
    .examples = "  msprint run ./cache\n"
                "  msprint run -o cache.massif.gz --max-heap=64MiB ./cache\n",
    .validate = validate,
    .run = run,
};
