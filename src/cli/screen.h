/* The full-screen browser, as `browse` and `watch` open it. Both list options_sources. */
#ifndef CLI_SCREEN_H
#define CLI_SCREEN_H

#include "cli/job.h"
#include "tui/session.h"

/* Whether standard input and output are a terminal on which it can be drawn. */
bool screen_is_available(void);

/* As session_browse and session_watch, with the job's settings. */
msprint_error *screen_browse(struct job *job, const msprint_profile *profile,
                             const struct loader *loader);
msprint_error *screen_watch(struct job *job, msprint_profile *first,
                            const struct live_source *source);

#endif
