#include "parse/tree_builder.h"

#include <stdlib.h>

msprint_error *tree_builder_init(struct tree_builder *builder, struct collector *collector,
                                 const char *root_name)
{
    *builder = (struct tree_builder){.collector = collector};
    struct frame root = FRAME_NAMED(text_of(root_name));
    TRY(frames_add_parts(&collector->profile->frames, &root, &builder->root_frame));
    return merge_init(&builder->merge, NULL, builder->root_frame);
}

void tree_builder_deinit(struct tree_builder *builder)
{
    merge_deinit(&builder->merge);
    free(builder->other_counts.list);
    *builder = (struct tree_builder){0};
}

msprint_error *tree_builder_descend(struct tree_builder *builder, uint32_t *stack,
                                    const struct frame *parts)
{
    uint32_t frame;
    TRY(frames_add_parts(&builder->collector->profile->frames, parts, &frame));
    return tree_builder_descend_listed(builder, stack, frame);
}

msprint_error *tree_builder_descend_listed(struct tree_builder *builder, uint32_t *stack,
                                           uint32_t frame)
{
    return merge_descend(&builder->merge, stack, &(msprint_node){.frame = frame});
}

msprint_error *tree_builder_leave_root(struct tree_builder *builder, uint32_t *stack)
{
    return *stack == STACK_EMPTY
               ? tree_builder_descend(builder, stack, &FRAME_NAMED(TEXT("(no caller known)")))
               : NULL;
}

msprint_error *tree_builder_charge(struct tree_builder *builder, uint32_t stack, enum count count,
                                   uint64_t amount)
{
    if (__builtin_add_overflow(builder->totals[count], amount, &builder->totals[count]))
        return error_create(ERROR_DAMAGED, "the snapshot's total is past the limit of 2^64 - 1");
    builder->has_stacks |= stack != STACK_EMPTY;
    merge_charge(&builder->merge, stack, count == COUNT_BYTES ? amount : 0);
    return count == COUNT_BYTES ? NULL
                                : samples_add(&builder->other_counts,
                                              (struct sample){amount, stack, (uint8_t)count});
}

/* Gives the samples the numbers that their stacks have in the profile. */
static msprint_error *yield_other_counts(struct tree_builder *builder)
{
    struct samples *samples = &builder->other_counts;
    uint32_t *new_stacks;
    msprint_error *error = stacks_import(&builder->collector->profile->stacks,
                                         &builder->merge.stacks, NULL, &new_stacks);
    for (size_t i = 0; !error && i < samples->length; i++)
        samples->list[i].stack = new_stacks[samples->list[i].stack];
    free(new_stacks);
    builder->collector->other_counts = samples;
    return error;
}

msprint_error *tree_builder_begin(struct tree_builder *builder, const struct snapshot *snapshot,
                                  bool has_stacks)
{
    struct collector *collector = builder->collector;
    TRY(collector_begin(collector, snapshot));
    msprint_node root = {.bytes = snapshot->heap,
                         .frame = builder->root_frame,
                         .flags = has_stacks ? NODE_LAST : NODE_LAST | NODE_LEAF};
    struct node_record record = node_record_of(&root, &collector->profile->frames);
    return collector_nodes(collector, &record, 1);
}

static msprint_error *yield_callers(struct tree_builder *builder, struct tree *tree)
{
    struct collector *collector = builder->collector;
    TRY(merge_finish(&builder->merge, tree));
    for (size_t i = 1; i < tree->nodes->span; i++) {
        struct node_record record = node_record_of(&tree->nodes[i], &collector->profile->frames);
        TRY(collector_nodes(collector, &record, 1));
    }
    if (collector->tree_wanted)
        TRY(yield_other_counts(builder));
    return collector_end(collector);
}

msprint_error *tree_builder_end(struct tree_builder *builder)
{
    struct tree tree = {0};
    msprint_error *error = yield_callers(builder, &tree);
    tree_deinit(&tree);
    return error;
}

msprint_error *tree_builder_yield(struct tree_builder *builder, uint64_t time)
{
    struct snapshot snapshot = {.number = collector_count(builder->collector),
                                .time = time,
                                .heap = builder->totals[COUNT_BYTES],
                                .kind = SNAPSHOT_DETAILED};
    TRY(tree_builder_begin(builder, &snapshot, builder->has_stacks));
    return tree_builder_end(builder);
}

msprint_error *tree_builder_describe(msprint_profile *profile, enum measure measure)
{
    struct header *header = &profile->header;
    profile->provenance.measure = measure;
    header->time_unit = TIME_BYTES;
    buffer_truncate(&header->description, 0);
    buffer_truncate(&header->command, 0);
    TRY(provenance_write_description(&profile->provenance, &header->description));
    buffer_append_text(&header->command, TEXT("(unknown)"));
    return buffer_check(&header->command);
}
