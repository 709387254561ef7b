/*
 * One visitor serves all of these. It can pass each profile to a function, and add it to a table of
 * runs. A timeline is tried as a series, which fails at its second whole run, and is then read as
 * runs on all threads. A pipe can be read only once, so there the visitor does both.
 */
#include "cli/operands.h"

#include "base/number.h"
#include "cli/output.h"
#include "input/directory.h"
#include "model/series.h"
#include "parse/load.h"
#include "parse/profiles.h"

struct reading {
    const struct settings *settings;
    struct read_options options;
    /* Gets the profiles in order, and owns them. Without it, files are read on all threads. */
    msprint_error *(*take)(void *context, msprint_profile *profile);
    void *context;
    size_t count;                /* of those, and of the failures among them */
    msprint_error *refusal;      /* why they cannot be used */
    struct run_table *table;     /* if NULL, a refusal ends the reading */
    struct run_table file_table; /* the current file's runs, unless each thread has its own */
};

static struct run_table *table_of(struct reading *reading, const struct profile_file *file)
{
    return reading->take ? &reading->file_table : file->state;
}

/* Takes over the error, which may be NULL. */
static msprint_error *refuse(struct reading *reading, msprint_error *error)
{
    reading->refusal = error_first(reading->refusal, error);
    return reading->refusal && !reading->table ? error_copy(reading->refusal) : NULL;
}

static msprint_error *add_run(struct run_table *table, const struct settings *settings,
                              const msprint_profile *profile)
{
    struct selection selection;
    msprint_error *failure = selection_init(&selection, profile, &settings->selection);
    const struct snapshot *snapshot = failure ? NULL : selection_peak(&selection);
    /* A run that allocated nothing may have no tree, and needs none. */
    if (snapshot && (selection.tree_count || snapshot->heap || settings->at->kind != CHOICE_PEAK))
        failure = selection_choose(&selection, *settings->at, &snapshot);
    msprint_error *error =
        failure ? run_table_add_failure(table, failure) : run_table_add(table, profile, snapshot);
    if (!failure && !error)
        error = error_first(warnings_add_all(&table->warnings, &profile->warnings),
                            warnings_add_all(&table->warnings, &selection.warnings));
    selection_deinit(&selection);
    return error;
}

static msprint_error *visit(void *context, struct profile_file *file, struct collector *collector,
                            msprint_error *failure)
{
    struct reading *reading = context;
    struct run_table *table = table_of(reading, file);
    if (reading->table && failure)
        TRY(run_table_add_failure(table, failure));
    else if (reading->table)
        TRY(add_run(table, reading->settings, collector->profile));
    if (!reading->take)
        return NULL;
    reading->count++;
    if (failure)
        return refuse(reading, reading->table ? error_copy(failure) : failure);
    return refuse(reading, reading->refusal ? NULL
                                            : reading->take(reading->context,
                                                            collector_take_profile(collector)));
}

static void retract(void *context, struct profile_file *file, const char *name)
{
    struct reading *reading = context;
    run_table_retract(table_of(reading, file), name);
    if (reading->take && !reading->refusal)
        reading->refusal = error_in_file(
            error_create(ERROR_REFUSED, "the archive has two members of this name"), name);
}

static void reset_table(void *table)
{
    run_table_deinit(table);
    *(struct run_table *)table = (struct run_table){0};
}

static msprint_error *end_file(void *context, struct profile_file *file)
{
    struct reading *reading = context;
    if (!file->visit_count)
        return NULL;
    TRY(output_spare(reading->settings->output, file->path));
    TRY(reading->table ? run_table_move(reading->table, table_of(reading, file)) : NULL);
    reset_table(&reading->file_table);
    return NULL;
}

static msprint_error *read_paths(struct reading *reading, const char *const *paths, size_t count)
{
    struct profile_visitor visitor = {
        .context = reading, .visit = visit, .retract = retract, .end_file = end_file};
    if (!reading->take) {
        visitor.state_size = sizeof(struct run_table);
        visitor.deinit_state = reset_table;
        return profiles_visit(paths, count, &reading->options, &visitor);
    }
    for (size_t i = 0; i < count; i++) {
        size_t before = reading->count;
        TRY(profiles_visit(&paths[i], 1, &reading->options, &visitor));
        TRY(refuse(reading, reading->count > before
                                ? NULL
                                : error_in_file(
                                      error_create(ERROR_REFUSED, "the directory holds no profile"),
                                      paths[i])));
    }
    return NULL;
}

static void reading_deinit(struct reading *reading)
{
    error_destroy(reading->refusal);
    run_table_deinit(&reading->file_table);
}

static msprint_error *write_name(const char *const *paths, size_t count, struct buffer *name)
{
    buffer_append_text(name, text_of(paths[0]));
    if (count > 1)
        buffer_format(name, " and %zu more", count - 1);
    return buffer_check(name);
}

static msprint_error *adopt_runs(struct job *job, struct run_table *table,
                                 struct selection **selection)
{
    struct settings *settings = job->settings;
    size_t read = 0;
    for (size_t i = 0; i < table->count; i++) {
        const msprint_error *failure = table->columns[i].failure;
        read += !failure;
        TRY(failure ? warnings_add(&job->failures, "", "%s", failure->message) : NULL);
    }
    if (!read || table->count < 2)
        return NULL;
    struct buffer name = {0};
    msprint_error *error = write_name(settings->files, settings->file_count, &name);
    error = error ? error : run_table_finish(table, buffer_string(&name));
    buffer_deinit(&name);
    TRY(error);
    msprint_profile *profile = table->profile;
    table->profile = NULL;
    if (selection_has_window(&settings->selection))
        profile->provenance.caveats |= CAVEAT_WINDOW;
    settings->selection.from = settings->selection.to = (struct time_bound){0};
    settings->at[0] = (struct tree_choice){0};
    job->has_answer = true;
    TRY(job_adopt(job, profile, NULL, selection));
    return view_learn_names(job_view(job, *selection), profile, false);
}

static msprint_error *read_runs(struct job *job, struct run_table *table)
{
    const struct settings *settings = job->settings;
    const struct store_settings trees = {{*settings->at}, 1};
    struct reading reading = {
        settings, job_read_options(job, (struct load_request){.trees = &trees}), .table = table};
    msprint_error *error = read_paths(&reading, settings->files, settings->file_count);
    reading_deinit(&reading);
    return error;
}

msprint_error *job_load_runs(struct job *job, struct run_table *table, struct selection **selection)
{
    *selection = NULL;
    TRY(read_runs(job, table));
    return adopt_runs(job, table, selection);
}

static msprint_error *add_to_series(void *series, msprint_profile *profile)
{
    return series_add(series, profile);
}

/* Joining needs nodes, which are not kept for a pipe, since that is mostly one profile. */
static msprint_error *add_from_pipe(void *series, msprint_profile *profile)
{
    if (!((struct series *)series)->count)
        return series_add(series, profile);
    profile_destroy(profile);
    return error_create(ERROR_REFUSED, "an archive of vgdb's snapshots cannot come through a pipe");
}

/* For profiles that are no series. The refusal stands unless they are many runs. */
static msprint_error *adopt_as_runs(struct job *job, struct run_table *table,
                                    const msprint_error *refusal, struct selection **selection)
{
    bool has_any = false;
    bool has_whole_run = false;
    for (size_t i = 0; i < table->count; i++) {
        has_any |= !table->columns[i].failure;
        has_whole_run |= !table->columns[i].failure && !table->columns[i].is_one_moment;
    }
    if (table->count < 2 || !has_whole_run)
        return error_copy(table->count < 2 || has_any ? refusal : table->columns->failure);
    TRY(adopt_runs(job, table, selection));
    for (size_t i = 0; i < table->count; i++)
        if (table->columns[i].failure)
            TRY(warnings_add(&job->warnings, table->columns[i].name,
                             "this run could not be read, and is left out"));
    return NULL;
}

/* Reads a series, or if there is a table many runs. The request has the plan for a series. */
static msprint_error *load_many(struct job *job, struct load_request request,
                                struct reading *reading, struct run_table *table,
                                struct selection **selection)
{
    const struct settings *settings = job->settings;
    const char *const *paths = request.path ? &request.path : settings->files;
    size_t count = request.path ? 1 : settings->file_count;
    for (size_t i = 0; i < count; i++)
        if (!operand_can_be_read_again(paths[i]))
            reading->table = table;
    msprint_error *error = read_paths(reading, paths, count);
    if (table && reading->refusal && !reading->table) {
        error_destroy(error);
        error = read_runs(job, table);
    }
    TRY(error);
    if (table && reading->refusal)
        return adopt_as_runs(job, table, reading->refusal, selection);
    struct buffer name = {0};
    msprint_profile *profile;
    error = write_name(paths, count, &name);
    error = error ? error
                  : series_join(reading->context, job_read_options(job, request).plan,
                                buffer_string(&name), &profile);
    buffer_deinit(&name);
    return error ? error : job_adopt(job, profile, request.selection, selection);
}

static msprint_error *load_operands(struct job *job, struct load_request request,
                                    struct run_table *table, struct selection **selection)
{
    const struct settings *settings = job->settings;
    const char *path = request.path ? request.path : settings->files[0];
    struct series series = {0};
    struct reading reading = {settings, job_read_options(job, request), add_to_series,
                              .context = &series};
    bool is_one_file =
        (request.path || settings->file_count == 1) && !operand_has_type(path, S_IFDIR);
    bool is_pipe = is_one_file && !operand_can_be_read_again(path);
    msprint_error *choices = NULL; /* says what an archive has */
    if (is_pipe && table && !reading.options.member) {
        reading.take = add_from_pipe;
    } else {
        /* A single file is loaded directly, which is faster, unless it is an archive of many. */
        if (is_one_file) {
            msprint_profile *profile;
            bool is_archive = false;
            struct read_options options = reading.options;
            options.has_members = &is_archive;
            if (!(choices = load_profile(path, &options, &profile)))
                return job_adopt(job, profile, request.selection, selection);
            if (choices->kind != ERROR_REFUSED || !is_archive || is_pipe ||
                (options.member && !table))
                return choices;
        }
        reading.options.plan = store_plan(NULL);
        reading.options.accepts_excerpt = false;
    }
    msprint_error *error = load_many(job, request, &reading, table, selection);
    if (choices && error && reading.count < 2)
        error = error_first(error_copy(choices), error);
    else if (choices)
        error = error_append(error, "; %s", choices->cause);
    error_destroy(choices);
    reading_deinit(&reading);
    series_deinit(&series);
    return error;
}

msprint_error *job_load_series(struct job *job, struct load_request request,
                               struct selection **selection)
{
    return load_operands(job, request, NULL, selection);
}

msprint_error *job_load_timeline(struct job *job, struct load_request request,
                                 struct selection **selection)
{
    struct run_table table = {0};
    msprint_error *error = load_operands(job, request, &table, selection);
    run_table_deinit(&table);
    return error;
}

static msprint_error *keep_if_largest(void *context, msprint_profile *profile)
{
    msprint_profile **largest = context;
    bool is_larger = !*largest || profile_peak(profile) > profile_peak(*largest);
    profile_destroy(is_larger ? *largest : profile);
    if (is_larger)
        *largest = profile;
    return NULL;
}

msprint_error *job_load_largest(struct job *job, struct load_request request,
                                struct selection **selection)
{
    if (!operand_has_type(request.path, S_IFDIR))
        return job_load(job, request, selection);
    msprint_profile *largest = NULL;
    struct reading reading = {job->settings, job_read_options(job, request), keep_if_largest,
                              .context = (void *)&largest};
    msprint_error *error = read_paths(&reading, &request.path, 1);
    reading_deinit(&reading);
    if (error) {
        profile_destroy(largest);
        return error;
    }
    TRY(job_adopt(job, largest, request.selection, selection));
    struct buffer words = {0};
    if (reading.count == 1)
        buffer_format(&words, "%s is the only profile there", profile_name(largest));
    else
        buffer_format(&words, "%s is the largest of %s profiles", profile_name(largest),
                      number_grouped(reading.count).string);
    struct answer answer = job_answer(job);
    if (answer.layout == LAYOUT_TABLE)
        table_paragraph(&answer.style, TONE_PLAIN, answer.out, "%s.", buffer_string(&words));
    else
        error = warnings_add(&job->warnings, "", "%s", buffer_string(&words));
    error = error_first(error, buffer_check(&words));
    buffer_deinit(&words);
    return error;
}
