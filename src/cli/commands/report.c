#include "cli/job.h"
#include "cli/suggest.h"
#include "parse/load.h"
#include "render/report/stream.h"

#include <unistd.h>

static msprint_error *warn(struct job *job, const msprint_profile *profile)
{
    const struct settings *settings = job->settings;
    TRY(job_take_warnings(job, profile));
    TRY(job_warn_of_patterns(job));
    TRY(report_warn(profile, &settings->report, &job->warnings));
    if (profile->is_filtered)
        TRY(warnings_add(&job->warnings, "",
                         "the trees are filtered; the graph, the table and the totals behind "
                         "the percentages are still the whole run's"));
    if (settings->file_count > 1)
        TRY(warnings_add(&job->warnings, "",
                         "only the first of %zu files is shown; 'msprint summary' reads them all",
                         settings->file_count));
    return NULL;
}

static msprint_error *report_streaming(struct job *job)
{
    const struct settings *settings = job->settings;
    struct read_options read = settings->read;
    read.plan = report_stream_plan(&settings->report);
    struct collector collector;
    TRY(load_file(settings->files[0], &read, &collector));
    msprint_error *error = view_apply(&settings->view, VIEW_AS_WRITTEN, collector.profile);
    error = error ? error : warn(job, collector.profile);
    if (!error)
        report_stream_write(&collector, job->out);
    collector_deinit(&collector);
    return error;
}

static msprint_error *report_filtered(struct job *job)
{
    msprint_profile *profile;
    TRY(job_load(job->settings, job->settings->files[0], NULL, VIEW_AS_WRITTEN, &profile));
    msprint_error *error = warn(job, profile);
    if (!error)
        report_write(profile, &job->settings->report, job->out);
    profile_destroy(profile);
    return error;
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
        suggestion_offer(&suggestion, commands[i]->name);
    if (suggestion.distance > 1)
        return error;
    return error_append(error, "; did you mean 'msprint %s ...'?", suggestion.best);
}

static msprint_error *run(struct job *job)
{
    bool is_filtered = filter_is_active(&job->settings->view.filter);
    return suggest_command(is_filtered ? report_filtered(job) : report_streaming(job),
                           job->settings);
}

const struct command command_report = {
    .name = "",
    .bit = FOR_REPORT,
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
