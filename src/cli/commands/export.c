#include "cli/operands.h"
#include "cli/output.h"
#include "render/formats.h"

#include <unistd.h>

struct export_settings {
    const struct export_format *format; /* NULL if not given */
    double threshold;
    bool shows_command;
};

static const char *format_name(size_t index)
{
    return export_formats[index] ? export_formats[index]->name : NULL;
}

APPLY(set_format)
{
    size_t index;
    TRY(option_parse_word(option, value, &index));
    ((struct export_settings *)state)->format = export_formats[index];
    return NULL;
}

APPLY(set_threshold)
{
    return option_parse_percent(value, &((struct export_settings *)state)->threshold);
}

// clang-format off
static STATE_GROUP(own_options, struct export_settings, NULL,
    {"format", 0, "", "what to write (by default, from the name after -o)", set_format, 0,
     format_name},
    {"threshold", 0, "T", "hide nodes below T percent of their snapshot", set_threshold, 0, NULL},
    {"show-command", 0, NULL, "keep the program's arguments (html, svg, pprof)", option_set_flag,
     offsetof(struct export_settings, shows_command), NULL});

static OPTION_GROUP(options_old_side,
    {"baseline", 0, "OLD", "show the change from this profile (html, folded)", option_set_string,
     offsetof(struct settings, baseline), NULL});
// clang-format on

static const struct export_format *format_of(const struct settings *settings)
{
    const struct export_settings *own = settings_of(settings, &own_options);
    return own->format || !settings->output ? own->format : export_format_of_path(settings->output);
}

static msprint_error *no_format(const struct settings *settings)
{
    msprint_error *error =
        output_is_standard(settings)
            ? error_create(ERROR_USAGE, "give -o a name such as heap.html, or give --format")
            : error_create(ERROR_USAGE, "the name '%s' does not tell the format", settings->output);
    for (size_t i = 0; format_name(i); i++)
        error = error_append(error, "%s%s", i ? "|" : "; --format takes ", format_name(i));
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
    if (format == &export_massif && settings->selection.count != COUNT_BYTES)
        return error_create(ERROR_USAGE,
                            "massif holds only live bytes, so it takes no other --count");
    for (struct text rest = text_of(format->unused); rest.length;) {
        struct text name = text_split(&rest, ' ');
        if (settings_has_option(settings, name))
            return error_create(ERROR_USAGE, "--%.*s has no effect on %s", TEXT_ARGS(name),
                                format->name);
    }
    if (settings->baseline && !format->takes_baseline)
        return error_create(ERROR_USAGE, "%s cannot show a --baseline; html and folded can",
                            format->name);
    if (settings->baseline && strcmp(settings->baseline, "-") == 0 &&
        strcmp(settings->files[0], "-") == 0)
        return error_create(ERROR_USAGE, "only one side can be standard input");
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

/* Reads the tree only if the format shows one. */
static msprint_error *load_side(struct job *job, enum side side,
                                const struct selection_options *wanted,
                                struct export_request *request)
{
    const struct settings *settings = job->settings;
    enum export_content content = format_of(settings)->content;
    bool is_picture = content == CONTENT_PICTURE;
    struct tree_choice at = settings->at[side == NEW && settings->at_count == 2];
    const struct store_settings chosen = {{at}, 1};
    struct load_request load = {side == OLD ? settings->baseline : NULL,
                                content == CONTENT_TREE ? &chosen : NULL, wanted, side == OLD,
                                .accepts_excerpt = content == CONTENT_TREE && !settings->baseline};
    bool takes_runs = is_picture && !settings->baseline;
    TRY((takes_runs ? job_load_timeline : job_load_series)(job, load, &request->selection));
    request->at[side] = at = takes_runs ? *job->settings->at : at;
    request->views[side] = job_view(job, request->selection);
    if (side == NEW && settings->baseline) {
        TRY(diff_prepare(request->views));
        TRY(view_choose(request->views[OLD], *settings->at, &request->trees[OLD]));
    }
    if (side == NEW &&
        (content == CONTENT_TREE || (is_picture && (request->selection->tree_count ||
                                                    settings->at_count || settings->baseline))))
        TRY(view_choose(request->views[side], at, &request->trees[side]));
    /* A picture has notes for these, and the copies name their measure. */
    return is_picture ? NULL
                      : job_warn_of_provenance(job, request->selection, content == CONTENT_TREE);
}

static msprint_error *run(struct job *job)
{
    const struct settings *settings = job->settings;
    const struct export_format *format = format_of(settings);
    enum export_content content = format->content;
    const struct export_settings *own = settings_of(settings, &own_options);
    struct export_request request = {.has_threshold =
                                         settings_has_option(settings, TEXT("threshold")),
                                     .threshold = own->threshold,
                                     .shows_command = own->shows_command,
                                     .operands = settings->files,
                                     .operand_count = settings->file_count,
                                     .baseline = settings->baseline,
                                     .warnings = &job->warnings};
    struct selection_options wanted = settings->selection;
    wanted.as_written = content == CONTENT_PROFILE;
    wanted.keeps_tallies = content == CONTENT_TABLE;
    if (settings->baseline)
        TRY(load_side(job, OLD, &wanted, &request));
    TRY(load_side(job, NEW, &wanted, &request));
    TRY(write_format(job, format, &request));
    return export_complete_warnings(&request);
}

static void write_formats(struct writer *out)
{
    for (const struct export_format *const *format = export_formats; *format; format++)
        writer_format(out, "  %-7s %-19s %s\n", (*format)->name, (*format)->endings,
                      (*format)->purpose);
}

const struct command command_export = {
    .name = "export",
    .groups = {&own_options, &options_old_side, &options_at, &options_output, &options_selection,
               &options_owners, &options_count, &options_reading, &options_help},
    .has_no_tables = true,
    .most_files = SIZE_MAX,
    .operands = "FILE... -o OUT",
    .question = "a picture, a page, or another tool's format",
    .details = "The format is --format, or comes from the name after -o. A further .gz\n"
               "compresses. Without -o, the export goes to standard output.\n"
               "\n",
    .write_more_details = write_formats,
    .examples = "  msprint export massif.out.1234 -o heap.html\n"
                "  msprint export --baseline=before.massif after.massif -o change.html\n"
                "  msprint export massif.out.1234 --format=folded | flamegraph.pl >peak.svg\n"
                "  msprint export massif.out.1234 --threshold=0.5 -o small.massif.gz\n",
    .validate = validate,
    .run = run,
};
