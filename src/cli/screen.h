/* Runs the browser on the terminal, for `browse` and `watch`. Both list options_sources. */
#ifndef CLI_SCREEN_H
#define CLI_SCREEN_H

#include "cli/job.h"

/* Whether standard input and output are a terminal on which it can be drawn. */
bool screen_is_available(void);

/* Returns when the user leaves. A signal that ends the screen then ends the program. */
msprint_error *screen_browse(struct job *job, const msprint_profile *profile);

struct live_news {
    msprint_profile *profile; /* the whole run so far, which the screen takes; NULL if as before */
    const char *state;        /* a word for the title, such as "live"; it is never freed */
    bool has_ended;
};

struct live_source {
    /* Must not block. It is called about ten times a second, unless the user has paused. */
    msprint_error *(*poll)(void *context, struct live_news *news);
    void *context;
};

/* Takes over the first profile. Also returns once the run has ended, and after a signal. */
msprint_error *screen_watch(struct job *job, msprint_profile *first,
                            const struct live_source *source);

#endif
