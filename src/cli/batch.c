#include "cli/batch.h"

#include "base/schedule.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "input/directory.h"
#include "parse/load.h"

#include <stdlib.h>
#include <sys/stat.h>

/* With fewer files than this for each thread, a thread would cost more than it saves. */
enum { FILES_PER_THREAD = 4 };

struct batch {
    const struct settings *settings;
    const struct batch_hooks *hooks;
    struct file_list files;
    unsigned threads_per_file;
    struct reading *readings; /* by file */
};

struct reading {
    const struct batch *batch;
    struct runs runs;
    msprint_error *error;
};

static msprint_error *add_run(struct reading *reading, struct selection *selection)
{
    const struct batch_hooks *hooks = reading->batch->hooks;
    struct summary summary = summary_of(selection);
    msprint_error *failure = hooks ? hooks->admit(selection->profile, &summary) : NULL;
    if (failure)
        return runs_add_failure(&reading->runs, failure);
    TRY(runs_add(&reading->runs, selection->profile, &summary));
    TRY(warnings_add_all(&reading->runs.warnings, &selection->profile->warnings));
    if (hooks)
        TRY(hooks->examine(hooks->context, selection, &reading->runs));
    return selection_warn(selection, &reading->runs.warnings);
}

static msprint_error *receive(void *context, struct collector *collector, msprint_error *failure)
{
    struct reading *reading = context;
    struct selection selection = {0};
    if (!failure)
        failure =
            selection_init(&selection, collector->profile, &reading->batch->settings->selection);
    msprint_error *error =
        failure ? runs_add_failure(&reading->runs, failure) : add_run(reading, &selection);
    selection_deinit(&selection);
    return error;
}

static msprint_error *read_once(struct reading *reading, const struct listed_file *file,
                                bool with_trees)
{
    const struct batch *batch = reading->batch;
    struct read_options options = batch->settings->read;
    options.threads = batch->threads_per_file;
    if (with_trees)
        options.plan = selection_plan(&batch->settings->selection, batch->hooks->trees);
    options.plan.downsamples = !selection_has_window(&batch->settings->selection);
    struct load_listener listener = {
        .receive = receive, .context = reading, .may_skip = file->was_found};
    return load_each(file->path, &options, &listener);
}

static bool can_read_twice(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static msprint_error *read_listed(struct reading *reading, const struct listed_file *file)
{
    const struct batch_hooks *hooks = reading->batch->hooks;
    if (file->failure)
        return runs_add_failure(
            &reading->runs, error_in_file(error_system(file->failure, "cannot list"), file->path));
    if (!hooks || can_read_twice(file->path)) {
        TRY(read_once(reading, file, false));
        if (!hooks || !hooks->wants_trees(hooks->context, &reading->runs))
            return NULL;
        runs_deinit(&reading->runs);
    }
    return read_once(reading, file, true);
}

static void read_file(void *context, size_t index)
{
    const struct batch *batch = context;
    struct reading *reading = &batch->readings[index];
    reading->batch = batch;
    reading->error = read_listed(reading, &batch->files.files[index]);
    progress_file_done();
}

static msprint_error *read_files(struct batch *batch, struct runs *runs)
{
    size_t count = batch->files.count;
    unsigned threads = batch->settings->read.threads;
    batch->readings = calloc(count + 1, sizeof *batch->readings);
    if (!batch->readings)
        return error_no_memory();
    unsigned readers =
        count / FILES_PER_THREAD < threads ? (unsigned)(count / FILES_PER_THREAD) : threads;
    batch->threads_per_file = readers ? threads / readers : threads;
    progress_count_files(count);
    schedule_each(count, readers, read_file, batch);
    msprint_error *error = NULL;
    for (size_t i = 0; i < count; i++) {
        error = error_first(error, batch->readings[i].error);
        /* The output may lie in a directory that was walked, but must not be a profile there. */
        if (!error && (batch->readings[i].runs.count || batch->readings[i].runs.failure_count))
            error = output_spare(batch->settings, batch->files.files[i].path);
        error = error ? error : runs_move(runs, &batch->readings[i].runs);
        runs_deinit(&batch->readings[i].runs);
    }
    free(batch->readings);
    return error;
}

static msprint_error *list_and_read(struct batch *batch, const char *const *paths,
                                    struct runs *runs)
{
    for (; *paths; paths++)
        TRY(file_list_add(&batch->files, *paths));
    return read_files(batch, runs);
}

msprint_error *batch_read(struct job *job, const char *const *paths,
                          const struct batch_hooks *hooks, struct runs *runs)
{
    struct batch batch = {.settings = job->settings, .hooks = hooks};
    *runs = (struct runs){0};
    msprint_error *error = list_and_read(&batch, paths, runs);
    file_list_deinit(&batch.files);
    TRY(error);
    for (size_t i = 0; i < runs->failure_count; i++)
        TRY(warnings_add(&job->failures, "", "%s", runs->failures[i]->message));
    if (!runs->count && !runs->failure_count)
        return error_in_file(error_create(ERROR_REFUSED, "no Massif profile was found here"),
                             paths[0]);
    TRY(warnings_add_all(&job->warnings, &runs->warnings));
    return job_warn_of_unused(job, "alloc-fn focus ignore",
                              "these totals, which are still the whole run's");
}
