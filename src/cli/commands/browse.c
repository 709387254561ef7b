#include "cli/operands.h"
#include "cli/screen.h"
#include "cli/sources.h"
#include "tui/terminal.h"

#include <sys/stat.h>

/* A file this large is shown once its chosen tree is read, and read again behind the screen. */
enum { LARGE_FILE_BYTES = 32 << 20 };

static msprint_error *load_all(void *job, const msprint_profile **profile)
{
    struct selection *selection;
    TRY(job_load_series(job, (struct load_request){0}, &selection));
    *profile = selection->profile;
    return NULL;
}

static msprint_error *browse_large_file(struct job *job)
{
    const struct settings *settings = job->settings;
    struct store_settings wanted = {{settings->at[0], {CHOICE_PEAK, 0}}, 2};
    struct selection *selection;
    TRY(job_load_series(job, (struct load_request){.trees = &wanted}, &selection));
    /* The second reading has nothing new to say, and must not draw its progress. */
    struct settings quiet = *settings;
    quiet.read.progress = NULL;
    struct job again = {.settings = &quiet};
    msprint_error *error =
        screen_browse(job, selection->profile, &(struct loader){load_all, &again});
    warnings_deinit(&again.warnings);
    job_deinit(&again);
    return error;
}

static bool is_large_file(const struct settings *settings)
{
    struct stat status;
    return settings->file_count == 1 && !selection_has_window(&settings->selection) &&
           strcmp(settings->files[0], "-") != 0 && stat(settings->files[0], &status) == 0 &&
           S_ISREG(status.st_mode) && status.st_size >= LARGE_FILE_BYTES;
}

static msprint_error *run(struct job *job)
{
    const msprint_profile *profile;
    TRY(error_append(terminal_check(), "; 'msprint top', 'growth', 'calls' and 'annotate' print "
                                       "what browse would show"));
    if (is_large_file(job->settings)) {
        TRY(browse_large_file(job));
    } else {
        TRY(load_all(job, &profile));
        TRY(screen_browse(job, profile, NULL));
    }
    return job_warn(job);
}

const struct command command_browse = {
    .name = "browse",
    .groups = {&options_at, &options_sources, &options_count, &options_owners, &options_selection,
               &options_reading, &options_help},
    .most_files = SIZE_MAX,
    .operands = "FILE...",
    .question = "explore it on a full screen",
    .details = "Shows the timeline and the owners. Enter goes to a row's callers, s to its line,\n"
               "and Tab to what grows; ? lists the keys. Several files are one series.\n",
    .examples = "  msprint browse massif.out.1234\n"
                "  msprint browse --at=last --source-dir=src massif.out.1234\n",
    .run = run,
};
