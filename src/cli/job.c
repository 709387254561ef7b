#include "cli/job.h"

#include "cli/output.h"
#include "parse/load.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_TERMINAL_WIDTH = 80 };

msprint_error *job_load(const struct settings *settings, const char *path,
                        const struct store_settings *choices, enum view_purpose purpose,
                        msprint_profile **profile)
{
    struct read_options read = settings->read;
    /* Which trees a window holds is known only at the end of the file. */
    read.plan = store_plan(view_has_window(&settings->view) ? NULL : choices);
    struct collector collector;
    *profile = NULL;
    TRY(load_file(path, &read, &collector));
    msprint_error *error = view_apply(&settings->view, purpose, collector.profile);
    if (!error)
        *profile = collector_take_profile(&collector);
    collector_deinit(&collector);
    return error;
}

msprint_error *job_take_warnings(struct job *job, const msprint_profile *profile)
{
    return warnings_add_all(&job->warnings, &profile->warnings);
}

msprint_error *job_warn_of_patterns(struct job *job)
{
    const struct settings *settings = job->settings;
    TRY(patterns_warn(settings->view.filter.allocators, &job->warnings));
    TRY(patterns_warn(settings->view.filter.focus, &job->warnings));
    TRY(patterns_warn(settings->view.filter.ignore, &job->warnings));
    return patterns_warn(settings->owners.own, &job->warnings);
}

msprint_error *job_warn_of_measure(struct job *job, const msprint_profile *profile)
{
    if (profile->provenance.measure == MEASURE_HEAP)
        return NULL;
    return warnings_add(&job->warnings, profile_name(profile), "the bytes are %s",
                        measure_meaning(profile->provenance.measure));
}

msprint_error *job_take_caveats(struct job *job, const msprint_profile *profile)
{
    TRY(job_take_warnings(job, profile));
    return job->settings->layout == LAYOUT_CSV ? job_warn_of_measure(job, profile) : NULL;
}

msprint_error *job_compare_measures(struct warnings *warnings, const msprint_profile *old,
                                    const msprint_profile *new)
{
    if (old->provenance.measure == new->provenance.measure)
        return NULL;
    return warnings_add(warnings, "", "the two sides measure different things: %s is %s; %s is %s",
                        profile_name(old), measure_meaning(old->provenance.measure),
                        profile_name(new), measure_meaning(new->provenance.measure));
}

struct answer job_answer(const struct job *job)
{
    const struct settings *settings = job->settings;
    struct answer answer = {.out = job->out,
                            .layout = settings->layout,
                            .style.markdown = settings->layout == LAYOUT_MARKDOWN,
                            .row_limit = settings->row_limit,
                            .warnings = &job->warnings};
    if (settings->layout != LAYOUT_TABLE)
        return answer;
    answer.style.color = settings->color == COLOR_ALWAYS;
    if (!output_is_standard(settings) || !isatty(STDOUT_FILENO))
        return answer;
    struct winsize size = {0};
    (void)ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    answer.style.width = size.ws_col ? size.ws_col : USUAL_TERMINAL_WIDTH;
    answer.style.unicode = setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    if (settings->color == COLOR_AUTO)
        answer.style.color =
            !(no_color && *no_color) && !(terminal && strcmp(terminal, "dumb") == 0);
    return answer;
}
