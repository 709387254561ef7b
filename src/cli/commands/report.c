#include "cli/job.h"
#include "cli/suggest.h"
#include "parse/load.h"
#include "render/report/stream.h"

#include <stdlib.h>
#include <unistd.h>

struct report_settings {
    struct report_options options; /* but for the defaults */
    struct tree_choice *chosen;
    size_t chosen_capacity;
};

APPLY(set_threshold)
{
    return option_parse_percent(value, &((struct report_settings *)state)->options.threshold);
}

APPLY(set_side)
{
    struct report_options *options = &((struct report_settings *)state)->options;
    uint64_t length;
    TRY(option_parse_whole(value, REPORT_LEAST_SIDE, REPORT_MOST_SIDE, &length));
    *(option->variant == 'x' ? &options->width : &options->height) = (unsigned)length;
    return NULL;
}

APPLY(set_trees)
{
    struct report_settings *own = state;
    own->options.only_chosen_trees = strcmp(value, "all") != 0;
    own->options.chosen_count = 0;
    if (!own->options.only_chosen_trees || strcmp(value, "none") == 0)
        return NULL;
    struct text rest = text_of(value);
    do {
        if (!ARRAY_RESERVE(own->chosen, own->chosen_capacity, own->options.chosen_count + 1))
            return error_no_memory();
        own->options.chosen_trees = own->chosen;
        if (!option_parse_tree(text_split(&rest, ','), &own->chosen[own->options.chosen_count++]))
            return option_wants("all, peak, last, none, or snapshot numbers joined by commas");
    } while (rest.length);
    return NULL;
}

APPLY(set_names)
{
    ((struct report_settings *)state)->options.names = (enum report_names)option->variant;
    return NULL;
}

static void deinit(void *state)
{
    free(((struct report_settings *)state)->chosen);
}

// clang-format off
static STATE_GROUP(own_options, struct report_settings, deinit,
    {"threshold", 0, "T", "hide nodes below T percent of their snapshot", set_threshold, 0, NULL},
    {"x", 0, "N", "columns of the graph, 4 to 1000 (72)", set_side, 'x', NULL},
    {"y", 0, "N", "rows of the graph, 4 to 1000 (20)", set_side, 'y', NULL},
    {"trees", 0, "all|peak|last|none|N,...", "print only these trees", set_trees, 0, NULL},
    {"short-names", 0, NULL, "drop addresses, templates and parameters", set_names, NAMES_SHORT,
     NULL},
    {"full-names", 0, NULL, "show names whole", set_names, NAMES_FULL, NULL});
// clang-format on

static struct report_options options_of(const struct settings *settings)
{
    struct report_options options =
        ((struct report_settings *)settings_of(settings, &own_options))->options;
    if (!settings_has_option(settings, TEXT("threshold")))
        options.threshold = REPORT_DEFAULTS.threshold;
    options.width = options.width ? options.width : REPORT_DEFAULTS.width;
    options.height = options.height ? options.height : REPORT_DEFAULTS.height;
    options.arguments = text_from(buffer_text(&settings->arguments), 1);
    return options;
}

static msprint_error *report_streaming(struct job *job, const struct report_options *options,
                                       const struct selection_options *wanted)
{
    struct read_options read = job->settings->read;
    read.plan = report_stream_plan(options);
    struct collector collector;
    TRY(load_file(job->settings->files[0], &read, &collector));
    struct selection selection;
    msprint_error *error = selection_init(&selection, collector.profile, wanted);
    error = error ? error : warnings_add_all(&job->warnings, &collector.profile->warnings);
    error = error ? error : report_check(&selection, options, &job->warnings);
    if (!error)
        report_stream_write(&collector, &selection, job->out);
    selection_deinit(&selection);
    collector_deinit(&collector);
    return error;
}

static msprint_error *report_filtered(struct job *job, const struct report_options *options,
                                      const struct selection_options *wanted)
{
    struct selection *selection;
    TRY(job_load(job, (struct load_request){.path = job->settings->files[0], .selection = wanted},
                 &selection));
    TRY(report_check(selection, options, &job->warnings));
    report_write(selection, options, job->out);
    if (options->only_chosen_trees && !options->chosen_count)
        return job_warn_of_unused(job, "alloc-fn focus ignore", "a report with no trees");
    TRY(job_warn(job));
    return job_warn_of_provenance(job, selection, false);
}

/* A mistyped command arrives here as the first of two files. */
static msprint_error *suggest_command(msprint_error *error, const struct settings *settings)
{
    if (!error || access(settings->files[0], F_OK) == 0)
        return error;
    if (strcmp(settings->files[0], "help") == 0)
        return error_append(error, "; did you mean 'msprint --help'?");
    struct suggestion suggestion = {.typed = text_of(settings->files[0])};
    for (size_t i = 1; commands[i]; i++)
        suggestion_offer(&suggestion, text_of(commands[i]->name));
    if (suggestion.distance > 1)
        return error;
    return error_append(error, "; did you mean 'msprint %.*s ...'?", TEXT_ARGS(suggestion.best));
}

static msprint_error *run(struct job *job)
{
    const struct settings *settings = job->settings;
    struct report_options options = options_of(settings);
    struct selection_options wanted = settings->selection;
    wanted.as_written = true;
    TRY(suggest_command((filter_is_active(&wanted.filter) ? report_filtered : report_streaming)(
                            job, &options, &wanted),
                        settings));
    if (settings->file_count == 1)
        return NULL;
    return warnings_add(&job->warnings, "",
                        "only the first of %zu files is shown; 'msprint summary' reads them all",
                        settings->file_count);
}

const struct command command_report = {
    .name = "",
    .groups = {&own_options, &options_selection, &options_output, &options_reading, &options_help},
    .has_no_tables = true,
    .most_files = SIZE_MAX,
    .operands = "[OPTIONS] FILE",
    .question = "ms_print's report",
    .details = "Reads the heap profiles that 'valgrind --tool=massif PROGRAM' writes. FILE may\n"
               "be compressed, archived, a report that ms_print printed, or - for standard\n"
               "input. The threshold is 1 unless given. Each command has its own --help.\n",
    .examples = "  msprint massif.out.1234\n"
                "  msprint --trees=peak --short-names massif.out.1234\n"
                "  msprint top massif.out.1234\n",
    .run = run,
};
