#include "cli/job.h"

#include "cli/output.h"
#include "cli/progress.h"
#include "parse/load.h"

#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_TERMINAL_WIDTH = 80 };

struct loaded {
    msprint_profile *profile;
    struct selection selection;
    struct view view;
    struct loaded *next;
};

struct read_options job_read_options(const struct job *job, struct load_request request)
{
    const struct settings *settings = job->settings;
    struct read_options read = settings->read;
    read.plan =
        selection_plan(request.selection ? request.selection : &settings->selection, request.trees);
    read.accepts_excerpt = settings->command->accepts_excerpt || request.accepts_excerpt;
    if (request.is_old_side && settings->earlier_member)
        read.member = settings->earlier_member;
    return read;
}

msprint_error *job_adopt(struct job *job, msprint_profile *profile,
                         const struct selection_options *options, struct selection **selection)
{
    struct loaded **last = &job->loaded;
    while (*last)
        last = &(*last)->next;
    if (!(*last = calloc(1, sizeof **last))) {
        profile_destroy(profile);
        return error_no_memory();
    }
    (*last)->profile = profile;
    *selection = &(*last)->selection;
    TRY(selection_init(*selection, profile, options ? options : &job->settings->selection));
    view_init(&(*last)->view, *selection, &job->settings->owners);
    return warnings_add_all(&job->warnings, &profile->warnings);
}

msprint_error *job_load(struct job *job, struct load_request request, struct selection **selection)
{
    struct read_options read = job_read_options(job, request);
    msprint_profile *profile;
    TRY(load_profile(request.path, &read, &profile));
    return job_adopt(job, profile, request.selection, selection);
}

struct view *job_view(const struct job *job, const struct selection *selection)
{
    struct loaded *loaded = job->loaded;
    while (&loaded->selection != selection)
        loaded = loaded->next;
    return &loaded->view;
}

void job_deinit(struct job *job)
{
    for (struct loaded *next; job->loaded; job->loaded = next) {
        next = job->loaded->next;
        view_deinit(&job->loaded->view);
        selection_deinit(&job->loaded->selection);
        profile_destroy(job->loaded->profile);
        free(job->loaded);
    }
}

msprint_error *job_warn(struct job *job)
{
    const struct settings *settings = job->settings;
    for (struct loaded *each = job->loaded; each; each = each->next) {
        TRY(selection_warn(&each->selection, &job->warnings));
        if (settings->layout == LAYOUT_CSV)
            TRY(job_warn_of_provenance(job, &each->selection, true));
    }
    TRY(filter_warn(&settings->selection.filter,
                    job->loaded ? &job->loaded->selection.filter_notes : NULL, &job->warnings));
    return patterns_warn(settings->owners.own, &job->warnings);
}

/* What the file itself lacks was told when it was loaded. */
msprint_error *job_warn_of_provenance(struct job *job, const struct selection *selection,
                                      bool of_measure)
{
    unsigned added = selection->provenance.caveats & ~selection->profile->provenance.caveats;
    struct provenance untold = {.measure =
                                    of_measure ? selection->provenance.measure : MEASURE_HEAP,
                                .caveats = added & CAVEAT_FILTERED};
    return provenance_describe(&untold, profile_name(selection->profile), &job->warnings);
}

msprint_error *job_warn_of_unused(struct job *job, const char *names, const char *what)
{
    for (struct text rest = text_of(names); rest.length;) {
        struct text name = text_split(&rest, ' ');
        if (settings_has_option(job->settings, name))
            TRY(warnings_add(&job->warnings, "", "--%.*s has no effect on %s", TEXT_ARGS(name),
                             what));
    }
    return NULL;
}

struct answer job_answer(const struct job *job)
{
    return job_answer_to(job, job->out, output_is_standard(job->settings) ? STDOUT_FILENO : -1);
}

struct answer job_answer_to(const struct job *job, struct writer *out, int fd)
{
    const struct settings *settings = job->settings;
    struct answer answer = {.out = out,
                            .layout = settings->layout,
                            .style.markdown = settings->layout == LAYOUT_MARKDOWN,
                            .row_limit = settings->row_limit,
                            .shows_stacks = settings->shows_stacks,
                            .warnings = &job->warnings};
    if (settings->layout != LAYOUT_TABLE)
        return answer;
    answer.style.color = settings->color == COLOR_ALWAYS;
    if (!isatty(fd))
        return answer;
    struct winsize size = {0};
    (void)ioctl(fd, TIOCGWINSZ, &size);
    answer.style.width = size.ws_col ? size.ws_col : USUAL_TERMINAL_WIDTH;
    answer.style.unicode = setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    if (settings->color == COLOR_AUTO)
        answer.style.color =
            !(no_color && *no_color) && !(terminal && strcmp(terminal, "dumb") == 0);
    return answer;
}

/* Messages quote file names and files, which may hold anything. */
void job_complain(const char *kind, const char *message)
{
    struct buffer line = {0};
    buffer_append_printable(&line, text_of(message));
    progress_end();
    (void)fprintf(stderr, "msprint: %s%s\n", kind,
                  line.failed ? "out of memory" : buffer_string(&line));
    buffer_deinit(&line);
}
