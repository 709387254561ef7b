/*
 * What takes every tree to know: each owner's bytes over time, and what grows. It has a selection
 * of its own, so it can be made on another thread while the browser answers keys.
 */
#ifndef TUI_HISTORY_H
#define TUI_HISTORY_H

#include "analyze/growth.h"

struct history {
    struct selection selection;
    struct owner_series series;
    struct growth growth;
    struct named_owner *by_name;
    size_t named_count;
};

/* The profile and the patterns must outlive it. On failure *history is NULL. */
msprint_error *history_create(const msprint_profile *profile,
                              const struct selection_options *options,
                              const struct owner_rules *rules, struct history **history);
/* Accepts NULL. */
void history_destroy(struct history *history);

/* The number of an owner in the series; false if no tree shows it. */
bool history_find(const struct history *history, const struct symbol *owner, uint32_t *number);

/* What stays of a symbol from one tree to the next: the heaviest line of a function may change. */
static inline struct symbol symbol_identity(struct symbol symbol, enum grain grain)
{
    symbol.line = grain == BY_FUNCTION ? 0 : symbol.line;
    return symbol;
}

#endif
