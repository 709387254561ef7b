#include "cli/operands.h"
#include "cli/screen.h"
#include "cli/sources.h"
#include "tui/terminal.h"

static msprint_error *run(struct job *job)
{
    struct selection *selection;
    TRY(error_append(terminal_check(), "; 'msprint top', 'growth', 'calls' and 'annotate' print "
                                       "what browse would show"));
    TRY(job_load_timeline(job, (struct load_request){0}, &selection));
    TRY(screen_browse(job, selection->profile));
    return job_warn(job);
}

const struct command command_browse = {
    .name = "browse",
    .groups = {&options_at, &options_sources, &options_selection, &options_owners, &options_count,
               &options_reading, &options_help},
    .most_files = SIZE_MAX,
    .operands = "FILE...",
    .question = "explore it on a full screen",
    .details = "Shows the timeline and the owners. Enter goes to a row's callers, s to its line,\n"
               "and Tab to what grows; ? lists the keys. Many runs are one timeline.\n",
    .examples = "  msprint browse massif.out.1234\n"
                "  msprint browse --at=last --source-dir=src massif.out.1234\n",
    .accepts_excerpt = true,
    .run = run,
};
