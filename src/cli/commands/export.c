#include "analyze/prune.h"
#include "cli/job.h"
#include "cli/output.h"
#include "cli/suggest.h"
#include "render/formats.h"

#include <unistd.h>

static const struct export_format *format_of(const struct settings *settings)
{
    if (settings->export_format)
        return export_format_named(settings->export_format);
    return settings->output ? export_format_of_path(settings->output) : NULL;
}

static msprint_error *no_format(const struct settings *settings)
{
    const char *typed = settings->export_format;
    msprint_error *error;
    if (typed)
        error = error_create(ERROR_USAGE, "there is no format '%s'", typed);
    else if (output_is_standard(settings))
        error = error_create(ERROR_USAGE, "give -o a name such as heap.html, or give --format");
    else
        error =
            error_create(ERROR_USAGE, "the name '%s' does not tell the format", settings->output);

    struct suggestion suggestion = {.typed = text_of(typed ? typed : "")};
    for (const struct export_format *format = export_formats; format->name; format++) {
        error = error_append(error, "%s%s", format == export_formats ? "; --format takes " : "|",
                             format->name);
        suggestion_offer(&suggestion, format->name);
    }
    if (typed && suggestion.distance <= 2)
        error = error_append(error, "; did you mean '%s'?", suggestion.best);
    return error;
}

static msprint_error *validate(const struct settings *settings)
{
    const struct export_format *format = format_of(settings);
    if (!format)
        return no_format(settings);
    if (format->is_gzipped && output_is_standard(settings) && isatty(STDOUT_FILENO))
        return error_create(ERROR_USAGE, "%s is binary, and not for a terminal; give -o FILE",
                            format->name);
    return NULL;
}

static msprint_error *load(const struct job *job, enum export_content content,
                           msprint_profile **profile)
{
    const struct settings *settings = job->settings;
    const struct store_settings chosen = {{settings->at[0]}, content == CONTENT_TREE};
    bool needs_every_tree = content == CONTENT_PROFILE || content == CONTENT_PICTURE;
    bool needs_settling = content == CONTENT_TREE || content == CONTENT_PICTURE;
    return job_load(job->settings, settings->files[0], needs_every_tree ? NULL : &chosen,
                    needs_settling ? VIEW_FOR_ANSWERS : VIEW_AS_WRITTEN, profile);
}

static msprint_error *prepare_trees(const struct settings *settings, enum export_content content,
                                    msprint_profile *profile, const struct tree **tree)
{
    bool is_picture = content == CONTENT_PICTURE;
    /* A picture finds its owners in whole trees, and applies the threshold as it draws. */
    if (settings->has_threshold && !is_picture)
        TRY(prune_profile(profile, settings->report.threshold));
    if (content == CONTENT_TREE || (is_picture && (profile->tree_count || settings->at_count)))
        return view_choose_tree(profile, settings->at[0], tree);
    return NULL;
}

static msprint_error *warn(struct job *job, enum export_content content,
                           const msprint_profile *profile)
{
    TRY(job_take_warnings(job, profile));
    if (content != CONTENT_TABLE)
        TRY(job_warn_of_patterns(job));
    if (content == CONTENT_PICTURE)
        return NULL; /* it says the rest in its own notes */
    if (profile->is_filtered)
        TRY(warnings_add(&job->warnings, "", EXPORT_FILTER_NOTE));
    if (content == CONTENT_TREE)
        TRY(job_warn_of_measure(job, profile));
    if (profile->is_window && strcmp(format_of(job->settings)->name, "massif") == 0 &&
        profile->snapshots->number && profile_marked(profile))
        TRY(warnings_add(&job->warnings, "",
                         "snapshots keep their numbers, so ms_print's report of this window will "
                         "misplace its peak mark"));
    if (content != CONTENT_TREE && job->settings->at_count)
        TRY(warnings_add(&job->warnings, "",
                         "--at has no effect on this format; --from and --to choose snapshots"));
    return NULL;
}

static msprint_error *write_format(const struct job *job, const struct export_format *format,
                                   const struct export_request *request)
{
    const char *path = job->settings->output;
    bool output_compresses = path && text_ends(text_of(path), TEXT(".gz"));
    if (!format->is_gzipped || output_compresses)
        return format->write(request, job->out);
    struct deflater deflater;
    TRY(deflater_init(&deflater, job->out));
    msprint_error *error = format->write(request, &deflater.writer);
    deflater_finish(&deflater);
    return error;
}

static msprint_error *export_profile(struct job *job, const struct export_format *format,
                                     msprint_profile *profile)
{
    const struct settings *settings = job->settings;
    struct history history = {0};
    struct export_request request = {.profile = profile,
                                     .rules = &settings->owners,
                                     .has_threshold = settings->has_threshold,
                                     .threshold = settings->report.threshold,
                                     .warnings = &job->warnings,
                                     .history = &history};
    TRY(prepare_trees(settings, format->content, profile, &request.tree));
    msprint_error *error = NULL;
    if (format->content == CONTENT_PICTURE) {
        TRY(owners_create(profile, request.rules, &request.owners));
        error = history_init(&history, profile, request.owners);
    }
    error = error ? error : warn(job, format->content, profile);
    error = error ? error : write_format(job, format, &request);
    history_deinit(&history);
    owners_destroy(request.owners);
    return error;
}

static msprint_error *run(struct job *job)
{
    const struct export_format *format = format_of(job->settings);
    msprint_profile *profile;
    TRY(load(job, format->content, &profile));
    msprint_error *error = export_profile(job, format, profile);
    profile_destroy(profile);
    return error;
}

const struct command command_export = {
    .name = "export",
    .bit = FOR_EXPORT,
    .most_files = 1,
    .operands = "FILE -o OUT",
    .question = "a picture, a page, or another tool's format",
    .details = "The format is --format, or comes from the name after -o. A further .gz\n"
               "compresses. Without -o, the export goes to standard output.\n"
               "\n"
               "  html    .html .htm          one page: timeline, flame graph, owners, tree\n"
               "  svg     .svg                the timeline, stacked by owner\n"
               "  folded  .folded .collapsed  the tree --at, for flamegraph.pl\n"
               "  pprof   .pb.gz .pprof       the tree --at, for go tool pprof\n"
               "  json    .json               every snapshot and tree\n"
               "  csv     .csv                the table of snapshots\n"
               "  massif  .massif .ms .out    massif.out again, after any filters\n",
    .examples = "  msprint export massif.out.1234 -o heap.html\n"
                "  msprint export massif.out.1234 --format=folded | flamegraph.pl >peak.svg\n"
                "  msprint export massif.out.1234 --threshold=0.5 -o small.massif.gz\n",
    .validate = validate,
    .run = run,
};
