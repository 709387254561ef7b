/* The regular expressions of one repeatable option, such as --focus. */
#ifndef ANALYZE_PATTERN_H
#define ANALYZE_PATTERN_H

#include "base/warnings.h"
#include "model/frame.h"

#include <regex.h>
#include <stdatomic.h>

struct pattern {
    regex_t compiled;
    const char *option;
    const char *source;
    bool names_whole_function;
    atomic_bool has_matched; /* by any thread, in any profile */
    struct pattern *next;
};

/* A list starts as NULL. The two strings must outlive it. */
msprint_error *patterns_add(struct pattern **list, const char *option, const char *source,
                            bool names_whole_function);
void patterns_destroy(struct pattern *list);

/*
 * Whether any matches the frame's whole short name, or else is found in that, the file or the
 * object. The frame also answers to the given name, which may be a longer one for it.
 */
bool patterns_match(struct pattern *list, const struct frame *frame, struct text name);
/* Whether any is found in a name. */
bool patterns_match_name(struct pattern *list, struct text name);
bool pattern_is_found_in(const struct pattern *pattern, struct text text);
/* Warns once of each that has never matched, and adds the advice. */
msprint_error *patterns_warn_with(struct pattern *list, const char *advice,
                                  struct warnings *warnings);

static inline msprint_error *patterns_warn(struct pattern *list, struct warnings *warnings)
{
    return patterns_warn_with(list, "", warnings);
}

#endif
