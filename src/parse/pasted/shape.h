/* Decides how to find the shape of a report's trees, and whether each is whole. */
#ifndef PARSE_PASTED_SHAPE_H
#define PARSE_PASTED_SHAPE_H

#include "parse/pasted/nodes.h"

/* Something to warn of once, with the first few snapshots or lines that it concerns. */
struct mentions {
    uint64_t first[8];
    size_t count;
};

void mentions_add(struct mentions *mentions, uint64_t number);
/* If there are any, warns with "WHAT in UNIT 1, 2, 3: CONSEQUENCE". */
msprint_error *mentions_warn(const struct mentions *mentions, msprint_profile *profile,
                             const char *what, const char *unit, const char *consequence);

/* Start from {0}. */
struct shaper {
    bool has_indentation; /* as the table's titles show */
    uint64_t steps_used;
    struct mentions ambiguous;
    struct mentions unproven;
    struct mentions short_sums;
};

/* Leaves the tree linked. It is interrupted if other text stood between its lines. */
msprint_error *shaper_shape(struct shaper *shaper, struct printed_tree *tree, uint64_t snapshot,
                            bool is_interrupted);
msprint_error *shaper_warn(const struct shaper *shaper, msprint_profile *profile);

#endif
