#include "cli/batch.h"

#include "base/schedule.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "input/directory.h"
#include "parse/load.h"

#include <stdlib.h>

/* With fewer files than this for each thread, a thread would cost more than it saves. */
enum { FILES_PER_THREAD = 4 };

/* What is read is gathered after so many files: until then, each holds far more than its runs. */
enum { FILES_PER_ROUND = 512 };

struct batch {
    const struct settings *settings;
    const struct batch_hooks *hooks;
    struct file_list files;
    size_t *operand_lengths; /* by file: of the path that it was found under */
    size_t length_capacity;
    unsigned threads_per_file;
    struct reading *readings; /* of this round's files */
};

struct reading {
    const struct batch *batch;
    const struct listed_file *file;
    size_t operand_length;
    struct runs runs;
    msprint_error *error;
};

static void place_run(const struct reading *reading, struct run *run)
{
    struct text name = buffer_text(&run->name);
    struct text relative = path_base_name(name);
    run->path_length = strlen(reading->file->path);
    if (reading->file->was_found) {
        relative = text_from(name, reading->operand_length);
        text_take(&relative, TEXT("/"));
    } else if (name.length > run->path_length) {
        relative = text_from(name, run->path_length + 1);
        text_take(&relative, TEXT("./"));
    }
    run->relative_start = name.length - relative.length;
}

static msprint_error *add_run(struct reading *reading, struct selection *selection)
{
    const struct batch_hooks *hooks = reading->batch->hooks;
    struct runs *runs = &reading->runs;
    TRY(runs_add(runs, selection));
    place_run(reading, runs_last(runs));
    msprint_error *failure = hooks ? hooks->examine(hooks->context, selection, runs) : NULL;
    if (failure) {
        runs_drop_last(runs);
        return runs_add_failure(runs, error_in_file(failure, profile_name(selection->profile)));
    }
    TRY(warnings_add_all(&runs->warnings, &selection->profile->warnings));
    return selection_warn(selection, &runs->warnings);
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

static void retract(void *context, const char *name)
{
    runs_retract(&((struct reading *)context)->runs, name);
}

static msprint_error *read_once(struct reading *reading, bool with_trees)
{
    const struct batch *batch = reading->batch;
    const struct settings *settings = batch->settings;
    struct read_options options = settings->read;
    const struct batch_hooks *hooks = batch->hooks;
    options.threads = batch->threads_per_file;
    if (hooks && hooks->is_old_side && settings->earlier_member)
        options.member = settings->earlier_member;
    if (hooks && with_trees)
        options.plan = selection_plan(&settings->selection, hooks->trees);
    options.plan.downsamples =
        !selection_has_window(&settings->selection) && (!hooks || hooks->trees);
    struct load_listener listener = {.receive = receive,
                                     .context = reading,
                                     .may_skip = reading->file->was_found,
                                     .retract = retract};
    return load_each(reading->file->path, &options, &listener);
}

static msprint_error *read_listed(struct reading *reading)
{
    const struct batch_hooks *hooks = reading->batch->hooks;
    const struct listed_file *file = reading->file;
    if (file->failure)
        return runs_add_failure(
            &reading->runs, error_in_file(error_system(file->failure, "cannot list"), file->path));
    if (!hooks || (hooks->wants_trees && operand_has_type(file->path, S_IFREG))) {
        TRY(read_once(reading, false));
        if (!hooks || !hooks->wants_trees(&reading->runs))
            return NULL;
        runs_deinit(&reading->runs);
    }
    return read_once(reading, true);
}

static void read_file(void *context, size_t index)
{
    struct reading *reading = &((const struct batch *)context)->readings[index];
    reading->error = read_listed(reading);
    progress_file_done();
}

static msprint_error *read_round(struct batch *batch, size_t first, size_t count, struct runs *runs)
{
    unsigned threads = batch->settings->read.threads;
    unsigned readers =
        count / FILES_PER_THREAD < threads ? (unsigned)(count / FILES_PER_THREAD) : threads;
    batch->threads_per_file = readers ? threads / readers : threads;
    for (size_t i = 0; i < count; i++)
        batch->readings[i] = (struct reading){.batch = batch,
                                              .file = &batch->files.files[first + i],
                                              .operand_length = batch->operand_lengths[first + i]};
    schedule_each(count, readers, read_file, batch);
    msprint_error *error = NULL;
    for (struct reading *each = batch->readings; each < batch->readings + count; each++) {
        error = error_first(error, each->error);
        /* The output may lie in a directory that was walked, but must not be a profile there. */
        if (!error && (each->runs.count || each->runs.failure_count))
            error = output_spare(batch->settings->output, each->file->path);
        error = error ? error : runs_move(runs, &each->runs);
        runs_deinit(&each->runs);
    }
    return error;
}

static msprint_error *list_and_read(struct batch *batch, const char *const *paths,
                                    struct runs *runs)
{
    for (size_t listed = 0; *paths; paths++) {
        TRY(file_list_add(&batch->files, *paths));
        if (!ARRAY_RESERVE(batch->operand_lengths, batch->length_capacity, batch->files.count))
            return error_no_memory();
        while (listed < batch->files.count)
            batch->operand_lengths[listed++] = strlen(*paths);
    }
    size_t count = batch->files.count;
    if (!(batch->readings = malloc(FILES_PER_ROUND * sizeof *batch->readings)))
        return error_no_memory();
    progress_count_files(count);
    for (size_t first = 0; first < count; first += FILES_PER_ROUND)
        TRY(read_round(batch, first, (size_t)number_min(count - first, FILES_PER_ROUND), runs));
    return NULL;
}

msprint_error *batch_collect(const struct settings *settings, const char *const *paths,
                             const struct batch_hooks *hooks, struct runs *runs)
{
    struct batch batch = {.settings = settings, .hooks = hooks};
    *runs = (struct runs){0};
    msprint_error *error = list_and_read(&batch, paths, runs);
    free(batch.readings);
    free(batch.operand_lengths);
    file_list_deinit(&batch.files);
    return error;
}

msprint_error *batch_read(struct job *job, const char *const *paths,
                          const struct batch_hooks *hooks, struct runs *runs)
{
    TRY(batch_collect(job->settings, paths, hooks, runs));
    for (size_t i = 0; i < runs->failure_count; i++)
        TRY(warnings_add(&job->failures, "", "%s", runs->failures[i]->message));
    if (!runs->count && !runs->failure_count)
        return error_in_file(error_create(ERROR_REFUSED, "no Massif profile was found here"),
                             paths[0]);
    TRY(warnings_add_all(&job->warnings, &runs->warnings));
    return hooks ? NULL : batch_warn_of_filters(job);
}

msprint_error *batch_warn_of_filters(struct job *job)
{
    return job_warn_of_unused(job, "alloc-fn focus ignore",
                              "these totals, which are still the whole run's");
}
