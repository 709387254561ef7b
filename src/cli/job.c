#include "cli/job.h"

#include "parse/load.h"

msprint_error *job_load(const struct job *job, const char *path,
                        const struct store_settings *choices, enum view_purpose purpose,
                        msprint_profile **profile)
{
    const struct settings *settings = job->settings;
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
