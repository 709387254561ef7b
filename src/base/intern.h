/* A set of strings, each stored once and numbered from 0 in the order in which they came. */
#ifndef BASE_INTERN_H
#define BASE_INTERN_H

#include "base/index.h"

struct intern_block;

/* Start from {0}. */
struct intern {
    struct text *strings; /* by number; each is followed by a NUL, and never moves */
    size_t count;
    size_t capacity;
    struct index index;
    uint32_t *guesses; /* for intern_add_all: each a number + 1, or 0 */
    size_t guess_count;
    struct intern_block *blocks;
};

msprint_error *intern_add(struct intern *set, struct text string, uint32_t *number);
/* Adds nothing. */
bool intern_find(const struct intern *set, struct text string, uint32_t *number);
/* A faster intern_add for many strings, most of which are in the set already. */
msprint_error *intern_add_all(struct intern *set, const struct text *strings, size_t count,
                              uint32_t *numbers);
/* Adds the string, and makes it point at the copy. */
msprint_error *intern_keep(struct intern *set, struct text *string);
void intern_deinit(struct intern *set);

#endif
