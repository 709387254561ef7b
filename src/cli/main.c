#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/job.h"
#include "cli/output.h"
#include "cli/progress.h"

#include <stdio.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#define COMMAND_ADDRESS(name) &command_##name,
const struct command *const commands[] = {COMMANDS(COMMAND_ADDRESS) NULL};

static void complain_of_all(const char *kind, struct warnings *messages)
{
    for (const char *each = NULL; (each = warnings_next(messages, each));)
        job_complain(kind, each);
    warnings_deinit(messages);
}

static msprint_error *run_command(struct job *job)
{
    const struct settings *settings = job->settings;
    const struct command *command = settings->command;
    bool has_table = settings->layout == LAYOUT_TABLE && !command->has_no_tables;
    if (settings->color == COLOR_ALWAYS && !has_table)
        TRY(job_warn_of_unused(job, "color", "output that is not a table"));
    return command->run(job);
}

static msprint_error *run(struct job *job)
{
    const struct settings *settings = job->settings;
    bool is_about_us = settings->wants_help || settings->wants_version;
    for (size_t i = 0; !is_about_us && i <= settings->file_count; i++)
        TRY(output_spare(settings->output,
                         i < settings->file_count ? settings->files[i] : settings->baseline));
    struct output output;
    msprint_error *error = output_open(&output, is_about_us ? NULL : settings->output);
    job->out = output.writer;
    if (!error && settings->wants_help)
        help_write(settings->command, job->out);
    else if (!error && settings->wants_version)
        writer_string(job->out, "msprint " MSPRINT_VERSION "\n");
    else if (!error)
        error = run_command(job);
    job->out = NULL;
    bool keep = !error && (job->has_answer || !warnings_next(&job->failures, NULL));
    return error_first(error, output_close(&output, keep));
}

/* Trees of many megabytes are made and freed in turn. Handing each back costs a third of the time.
 */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    enum { MOST_KEPT = 16 * 1024 * 1024 };
    mallopt(M_MMAP_THRESHOLD, MOST_KEPT);
    mallopt(M_TRIM_THRESHOLD, 4 * MOST_KEPT);
#endif
}

int main(int argc, char **argv)
{
    keep_freed_memory();
    struct settings settings;
    struct job job = {.settings = &settings};
    msprint_error *error = arguments_parse(&settings, argc, argv);
    if (!error) {
        settings.read.progress = settings.command->takes_program ? NULL : progress_begin();
        error = run(&job);
    }
    progress_end();

    int status = job.status;
    if (!job.status_is_final && (error || warnings_next(&job.failures, NULL)))
        status = error && error->kind == ERROR_USAGE ? STATUS_USAGE : STATUS_FAILED;
    complain_of_all("warning: ", &job.warnings);
    complain_of_all("", &job.failures);
    if (error)
        job_complain("", error->message);
    if (error && error->kind == ERROR_USAGE)
        (void)fprintf(stderr, "Try 'msprint %s%s--help'.\n", settings.command->name,
                      *settings.command->name ? " " : "");
    error_destroy(error);
    job_deinit(&job);
    settings_deinit(&settings);
    return status;
}
