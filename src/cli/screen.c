#include "cli/screen.h"

#include "cli/progress.h"
#include "cli/sources.h"
#include "tui/terminal.h"

#include <unistd.h>

bool screen_is_available(void)
{
    msprint_error *error = terminal_check();
    bool is_available = !error && isatty(STDIN_FILENO);
    error_destroy(error);
    return is_available;
}

static struct browser_options options_of(const struct job *job, bool is_live)
{
    const struct settings *settings = job->settings;
    return (struct browser_options){
        .selection = settings->selection,
        .owners = settings->owners,
        .at = settings->at[0],
        .sources = sources_reader(settings, is_live ? NULL : settings->files[0]),
        .warnings = &job->warnings,
        .is_live = is_live};
}

msprint_error *screen_browse(struct job *job, const msprint_profile *profile,
                             const struct loader *loader)
{
    struct browser_options options = options_of(job, false);
    progress_end();
    return session_browse(&options, job_answer_to(job, NULL, STDOUT_FILENO).style, profile, loader);
}

msprint_error *screen_watch(struct job *job, msprint_profile *first,
                            const struct live_source *source)
{
    struct browser_options options = options_of(job, true);
    progress_end();
    return session_watch(&options, job_answer_to(job, NULL, STDOUT_FILENO).style, first, source);
}
