/* What is counted of a stack's blocks: those that are live, or all that the run allocated. */
#ifndef MODEL_COUNT_H
#define MODEL_COUNT_H

#include "base/number.h"

enum count {
    COUNT_BYTES,
    COUNT_BLOCKS,
    COUNT_ALLOCATED_BYTES,
    COUNT_ALLOCATED_BLOCKS,
    COUNT_KINDS
};

struct count_words {
    const char *key;   /* in JSON and CSV: "allocated_bytes" */
    const char *title; /* of a column */
    const char *noun;  /* "allocated bytes" */
    const char *unit;  /* "B" or "blocks" */
};

const struct count_words *count_words(enum count count);

static inline bool count_is_of_bytes(enum count count)
{
    return count == COUNT_BYTES || count == COUNT_ALLOCATED_BYTES;
}

/* For people: "13.9 MiB", or "1,234" blocks. */
static inline struct numeral count_briefly(enum count count, uint64_t amount)
{
    return count_is_of_bytes(count) ? number_size(amount) : number_grouped(amount);
}

#endif
