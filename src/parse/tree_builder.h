/* For sources that list stacks in no order: gathers them into one snapshot and its tree. */
#ifndef PARSE_TREE_BUILDER_H
#define PARSE_TREE_BUILDER_H

#include "model/collector.h"
#include "model/merge.h"

struct tree_builder {
    struct collector *collector;
    struct merge merge;
    uint64_t totals[COUNT_KINDS];
    struct samples other_counts;
    uint32_t root_frame;
    bool has_stacks;
};

/* Deinit it even after a failure. */
msprint_error *tree_builder_init(struct tree_builder *builder, struct collector *collector,
                                 const char *root_name);
/* Accepts one that is all zero. */
void tree_builder_deinit(struct tree_builder *builder);

/* Moves *stack, which starts as STACK_EMPTY, one frame outward. The caller keeps to LIMIT_DEPTH. */
msprint_error *tree_builder_descend(struct tree_builder *builder, uint32_t *stack,
                                    const struct frame *parts);
/* Likewise, through a frame that is in the profile's table already. */
msprint_error *tree_builder_descend_listed(struct tree_builder *builder, uint32_t *stack,
                                           uint32_t frame);
/* Gives a stack that has no frame one that says so. */
msprint_error *tree_builder_leave_root(struct tree_builder *builder, uint32_t *stack);
/* Ends a stack here. */
msprint_error *tree_builder_charge(struct tree_builder *builder, uint32_t stack, enum count count,
                                   uint64_t amount);
/* Yields the collector's next snapshot. Only the deinit can follow. */
msprint_error *tree_builder_yield(struct tree_builder *builder, uint64_t time);

/*
 * In place of that, for a source that knows the snapshot before its stacks. It gives those between
 * the two calls, and need not unless collector->tree_wanted.
 */
msprint_error *tree_builder_begin(struct tree_builder *builder, const struct snapshot *snapshot,
                                  bool has_stacks);
msprint_error *tree_builder_end(struct tree_builder *builder);

/* Writes the header of a source that names no command and has no clock, or writes it anew. */
msprint_error *tree_builder_describe(msprint_profile *profile, enum measure measure);

#endif
