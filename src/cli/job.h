/* One run of a command, and the steps that commands share between their arguments and answers. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/command.h"
#include "cli/settings.h"

enum exit_status { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_OVER_BUDGET };

struct job {
    struct settings *settings;
    struct writer *out;       /* write only once nothing but the writing can fail */
    struct warnings warnings; /* shown on standard error at the end */
    struct warnings failures; /* likewise: the errors of files that were passed over */
    bool has_answer;          /* for the other files, in spite of those failures */
    int status;               /* to exit with, unless something failed */
    bool status_is_final;     /* even then: it is that of a program which failed */
    struct loaded *loaded;    /* what job_load gave */
};

/* What to load. All but the path may be left zero. */
struct load_request {
    const char *path;
    const struct store_settings *trees;        /* those that are sure to be there; NULL for all */
    const struct selection_options *selection; /* NULL for the command line's */
    bool is_old_side;                          /* of a comparison */
    bool accepts_excerpt;                      /* even if the command as a whole does not */
};

/* The selection, and its profile, last as long as the job. */
msprint_error *job_load(struct job *job, struct load_request request, struct selection **selection);
/* The two halves of job_load. The second takes over a profile; NULL is as in a request. */
struct read_options job_read_options(const struct job *job, struct load_request request);
msprint_error *job_adopt(struct job *job, msprint_profile *profile,
                         const struct selection_options *options, struct selection **selection);
/* The view of one of those selections, under the command line's rules for owners. */
struct view *job_view(const struct job *job, const struct selection *selection);
void job_deinit(struct job *job);

/* Prints "msprint: KIND MESSAGE" on standard error now. The kind is "warning: " or empty. */
void job_complain(const char *kind, const char *message);

/*
 * Gathers the warnings of what was loaded, and of patterns that matched nothing. Call it after the
 * trees are read and before writing, so that JSON holds them.
 */
msprint_error *job_warn(struct job *job);
/* For output that cannot say so itself: warns of filters, and of bytes that are not live heap. */
msprint_error *job_warn_of_provenance(struct job *job, const struct selection *selection,
                                      bool of_measure);
/* Warns of each of these options, joined by spaces, that was given: it "has no effect on" that. */
msprint_error *job_warn_of_unused(struct job *job, const char *names, const char *what);
/* How to print an answer, given the options and the terminal. */
struct answer job_answer(const struct job *job);
/* Likewise, for a writer of the caller's that goes to this file descriptor. */
struct answer job_answer_to(const struct job *job, struct writer *out, int fd);

#endif
