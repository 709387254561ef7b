/* Runs the browser on the terminal, until the user leaves. */
#ifndef TUI_SESSION_H
#define TUI_SESSION_H

#include "render/table.h"
#include "tui/browser.h"

/* Reads every tree of a profile that was opened with only some. It is called on another thread. */
struct loader {
    msprint_error *(*load)(void *context, const msprint_profile **profile);
    void *context;
};

/* The loader may be NULL. A signal that ends the screen then ends the program. */
msprint_error *session_browse(const struct browser_options *options, struct table_style style,
                              const msprint_profile *profile, const struct loader *loader);

struct live_news {
    msprint_profile *profile; /* the whole run so far, which the session takes; NULL if as before */
    const char *state;        /* a word for the title, such as "live"; it is never freed */
    bool has_ended;
};

struct live_source {
    /* Must not block. It is called about ten times a second, unless the user has paused. */
    msprint_error *(*poll)(void *context, struct live_news *news);
    void *context;
};

/* Takes over the first profile. Also returns once the run has ended, and after a signal. */
msprint_error *session_watch(const struct browser_options *options, struct table_style style,
                             msprint_profile *first, const struct live_source *source);

#endif
