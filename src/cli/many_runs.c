#include "cli/many_runs.h"

#include "cli/operands.h"
#include "cli/output.h"
#include "parse/profiles.h"

/* Each file's state is a table of its own, which end_file moves to this one. */
struct reading {
    const struct settings *settings;
    struct run_table *table;
};

static msprint_error *choose(const struct settings *settings, struct selection *selection,
                             const msprint_profile *profile, const struct snapshot **snapshot)
{
    TRY(selection_init(selection, profile, &settings->selection));
    *snapshot = selection_peak(selection);
    /* A run that allocated nothing may have no tree, and needs none. */
    if (!selection->tree_count && !(*snapshot)->heap && settings->at->kind == CHOICE_PEAK)
        return NULL;
    return selection_choose(selection, *settings->at, snapshot);
}

static msprint_error *visit(void *context, struct profile_file *file, struct collector *collector,
                            msprint_error *failure)
{
    const struct reading *reading = context;
    struct run_table *table = file->state;
    struct selection selection = {0};
    const struct snapshot *snapshot = NULL;
    if (!failure)
        failure = choose(reading->settings, &selection, collector->profile, &snapshot);
    msprint_error *error = failure ? run_table_add_failure(table, failure)
                                   : run_table_add(table, collector->profile, snapshot);
    if (!failure && !error)
        error = error_first(warnings_add_all(&table->warnings, &collector->profile->warnings),
                            warnings_add_all(&table->warnings, &selection.warnings));
    selection_deinit(&selection);
    return error;
}

static void retract(void *context, struct profile_file *file, const char *name)
{
    (void)context;
    run_table_retract(file->state, name);
}

static msprint_error *end_file(void *context, struct profile_file *file)
{
    const struct reading *reading = context;
    if (file->visit_count)
        TRY(output_spare(reading->settings->output, file->path));
    return run_table_move(reading->table, file->state);
}

static void deinit_state(void *table)
{
    run_table_deinit(table);
}

static msprint_error *read_runs(const struct job *job, struct run_table *table)
{
    const struct settings *settings = job->settings;
    const struct store_settings trees = {{*settings->at}, 1};
    struct read_options read = job_read_options(job, (struct load_request){.trees = &trees});
    struct profile_visitor visitor = {.context = &(struct reading){settings, table},
                                      .state_size = sizeof *table,
                                      .visit = visit,
                                      .retract = retract,
                                      .end_file = end_file,
                                      .deinit_state = deinit_state};
    return profiles_visit(settings->files, settings->file_count, &read, &visitor);
}

static msprint_error *adopt_runs(struct job *job, struct run_table *table,
                                 struct selection **selection)
{
    const struct settings *settings = job->settings;
    size_t read = 0;
    for (size_t i = 0; i < table->count; i++) {
        const msprint_error *failure = table->columns[i].failure;
        read += !failure;
        TRY(failure ? warnings_add(&job->failures, "", "%s", failure->message) : NULL);
    }
    if (!read || table->count < 2)
        return NULL;
    struct buffer name = {0};
    operands_write_name(settings->files, settings->file_count, &name);
    msprint_error *error = buffer_check(&name);
    error = error ? error : run_table_finish(table, buffer_string(&name));
    buffer_deinit(&name);
    TRY(error);
    msprint_profile *profile = table->profile;
    table->profile = NULL;
    if (selection_has_window(&settings->selection))
        profile->provenance.caveats |= CAVEAT_WINDOW;
    job->later_settings = *settings;
    job->later_settings.selection.from = job->later_settings.selection.to = (struct time_bound){0};
    job->later_settings.at[0] = (struct tree_choice){0};
    job->settings = &job->later_settings;
    job->has_answer = true;
    TRY(job_adopt(job, profile, NULL, selection));
    return view_learn_names(job_view(job, *selection), profile, false);
}

msprint_error *job_load_runs(struct job *job, struct run_table *table, struct selection **selection)
{
    *selection = NULL;
    TRY(read_runs(job, table));
    return adopt_runs(job, table, selection);
}

msprint_error *job_load_timeline(struct job *job, struct load_request request,
                                 struct selection **selection)
{
    msprint_error *refusal = job_load_series(job, request, selection);
    if (!refusal || !operands_can_be_read_again(job->settings))
        return refusal;
    struct run_table table = {0};
    msprint_error *error = read_runs(job, &table);
    bool has_whole_run = false;
    bool has_any = false;
    for (size_t i = 0; i < table.count; i++) {
        has_whole_run |= !table.columns[i].failure && !table.columns[i].is_one_moment;
        has_any |= !table.columns[i].failure;
    }
    if (!error && !has_any && table.count > 1) {
        error_destroy(refusal);
        refusal = error_copy(table.columns->failure);
    }
    if (!error && has_whole_run && table.count > 1) {
        error_destroy(refusal);
        refusal = NULL;
        error = adopt_runs(job, &table, selection);
    }
    for (size_t i = 0; !refusal && !error && i < table.count; i++)
        if (table.columns[i].failure)
            error = warnings_add(&job->warnings, table.columns[i].name,
                                 "this run could not be read, and is left out");
    run_table_deinit(&table);
    return error_first(refusal, error);
}
