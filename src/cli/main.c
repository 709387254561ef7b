#include "cli/help.h"
#include "cli/output.h"
#include "cli/progress.h"

#include <stdio.h>

const struct command *const commands[] = {
    &command_report, &command_summary, &command_top,    &command_growth,
    &command_diff,   &command_check,   &command_export, NULL,
};

/* Messages quote file names and files, which may hold anything. */
static void complain(const char *kind, const char *message)
{
    struct buffer line = {0};
    buffer_append_printable(&line, text_of(message));
    progress_end();
    (void)fprintf(stderr, "msprint: %s%s\n", kind,
                  line.failed ? "out of memory" : buffer_string(&line));
    buffer_deinit(&line);
}

static void complain_of_all(const char *kind, struct warnings *messages)
{
    for (const char *each = NULL; (each = warnings_next(messages, each));)
        complain(kind, each);
    warnings_deinit(messages);
}

static msprint_error *run(struct job *job)
{
    const struct settings *settings = job->settings;
    struct output output;
    msprint_error *error = output_open(&output, settings);
    job->out = output.writer;
    if (!error && settings->wants_help)
        help_write(settings->command, job->out);
    else if (!error && settings->wants_version)
        writer_string(job->out, "msprint " MSPRINT_VERSION "\n");
    else if (!error)
        error = settings->command->run(job);
    job->out = NULL;
    bool keep = !error && (job->has_answer || !warnings_next(&job->failures, NULL));
    return error_first(error, output_close(&output, keep));
}

int main(int argc, char **argv)
{
    struct settings settings;
    struct job job = {.settings = &settings};
    msprint_error *error = settings_parse(&settings, argc, argv);
    if (!error) {
        settings.read.progress = progress_begin();
        error = run(&job);
    }
    progress_end();

    enum exit_status status = job.over_budget ? STATUS_OVER_BUDGET : STATUS_DONE;
    if (error || warnings_next(&job.failures, NULL))
        status = error && error->kind == ERROR_USAGE ? STATUS_USAGE : STATUS_FAILED;
    complain_of_all("warning: ", &job.warnings);
    complain_of_all("", &job.failures);
    if (error)
        complain("", error->message);
    if (status == STATUS_USAGE)
        (void)fprintf(stderr, "Try 'msprint %s%s--help'.\n", settings.command->name,
                      *settings.command->name ? " " : "");
    error_destroy(error);
    settings_deinit(&settings);
    return (int)status;
}
