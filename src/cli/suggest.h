/* The nearest right word to a mistyped one. */
#ifndef CLI_SUGGEST_H
#define CLI_SUGGEST_H

#include "base/text.h"

/* Start from {.typed = word}. */
struct suggestion {
    struct text typed;
    struct text best; /* empty until a word is offered */
    size_t distance;  /* in letters added, dropped, changed or swapped */
};

void suggestion_offer(struct suggestion *suggestion, struct text word);

#endif
