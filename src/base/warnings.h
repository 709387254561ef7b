/* Messages that do not stop the work, kept in order for whoever shows them. */
#ifndef BASE_WARNINGS_H
#define BASE_WARNINGS_H

#include "base/buffer.h"

/* Start from {0}. */
struct warnings {
    struct buffer messages; /* each ends in a NUL */
};

/* The message is "FILE: ...", or has no prefix if file is empty. */
msprint_error *warnings_add(struct warnings *warnings, const char *file, const char *format, ...)
    PRINTF_LIKE(3, 4);
msprint_error *warnings_add_all(struct warnings *warnings, const struct warnings *more);
/* The first message if previous is NULL, else the one after it; NULL after the last. */
const char *warnings_next(const struct warnings *warnings, const char *previous);
void warnings_deinit(struct warnings *warnings);

#endif
