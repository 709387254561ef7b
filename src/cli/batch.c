#include "cli/batch.h"

#include "cli/output.h"
#include "parse/profiles.h"

/* Each file's state is a struct runs of its own, which end_file moves to this one. */
struct batch {
    const struct settings *settings;
    const struct batch_hooks *hooks;
    struct runs *runs;
};

static msprint_error *add_run(const struct batch_hooks *hooks, const struct profile_file *file,
                              struct selection *selection)
{
    struct runs *runs = file->state;
    TRY(runs_add(runs, selection));
    struct run *run = runs_last(runs);
    struct text name = buffer_text(&run->name);
    run->path_length = strlen(file->path);
    run->relative_start = name.length - profile_file_relative_name(file, name).length;
    msprint_error *failure =
        hooks && hooks->examine ? hooks->examine(hooks->context, selection, runs) : NULL;
    if (failure) {
        runs_drop_last(runs);
        return runs_add_failure(runs, error_in_file(failure, profile_name(selection->profile)));
    }
    TRY(warnings_add_all(&runs->warnings, &selection->profile->warnings));
    return selection_warn(selection, &runs->warnings);
}

static msprint_error *visit(void *context, struct profile_file *file, struct collector *collector,
                            msprint_error *failure)
{
    const struct batch *batch = context;
    if (!failure && batch->hooks &&
        !batch->hooks->wants(batch->settings, buffer_text(&collector->profile->header.command)))
        return NULL;
    struct selection selection = {0};
    if (!failure)
        failure = selection_init(&selection, collector->profile, &batch->settings->selection);
    msprint_error *error =
        failure ? runs_add_failure(file->state, failure) : add_run(batch->hooks, file, &selection);
    selection_deinit(&selection);
    return error;
}

static void retract(void *context, struct profile_file *file, const char *name)
{
    (void)context;
    runs_retract(file->state, name);
}

static bool needs_trees(void *context, const struct profile_file *file)
{
    (void)context;
    return ((const struct runs *)file->state)->need_trees;
}

static msprint_error *end_file(void *context, struct profile_file *file)
{
    const struct batch *batch = context;
    struct runs *runs = file->state;
    /* The output may lie in a directory that was walked, but must not be a profile there. */
    if (runs->count || runs->failure_count)
        TRY(output_spare(batch->settings->output, file->path));
    return runs_move(batch->runs, runs);
}

static void deinit_state(void *runs)
{
    runs_deinit(runs);
}

msprint_error *batch_collect(const struct settings *settings, const char *const *paths,
                             const struct batch_hooks *hooks, struct runs *runs)
{
    *runs = (struct runs){0};
    struct read_options options = settings->read;
    struct profile_visitor visitor = {
        .context = &(struct batch){settings, hooks, runs},
        .state_size = sizeof *runs,
        .visit = visit,
        .retract = retract,
        .needs_trees = hooks && hooks->tries_without_trees ? needs_trees : NULL,
        .quick_plan = options.plan,
        .end_file = end_file,
        .deinit_state = deinit_state,
    };
    if (hooks)
        options.plan = selection_plan(&settings->selection, hooks->trees);
    if (hooks && hooks->is_old_side && settings->earlier_member)
        options.member = settings->earlier_member;
    options.plan.downsamples = visitor.quick_plan.downsamples =
        !selection_has_window(&settings->selection) && (!hooks || hooks->trees);
    size_t count = 0;
    while (paths[count])
        count++;
    return profiles_visit(paths, count, &options, &visitor);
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
