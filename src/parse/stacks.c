#include "parse/stacks.h"

#include <stdlib.h>

msprint_error *stacks_init(struct stacks *stacks, struct text root_label)
{
    *stacks = (struct stacks){0};
    msprint_node root = {0};
    TRY(intern_add(&stacks->labels, root_label, &root.label));
    return merge_init(&stacks->merge, &root);
}

void stacks_deinit(struct stacks *stacks)
{
    merge_deinit(&stacks->merge);
    intern_deinit(&stacks->labels);
    *stacks = (struct stacks){0};
}

msprint_error *stacks_descend(struct stacks *stacks, uint32_t *at, struct text label)
{
    msprint_node like = {0};
    TRY(intern_add(&stacks->labels, label, &like.label));
    return merge_descend(&stacks->merge, at, &like, 0);
}

msprint_error *stacks_charge(struct stacks *stacks, uint32_t at, uint64_t bytes)
{
    if (__builtin_add_overflow(stacks->bytes, bytes, &stacks->bytes))
        return error_create(ERROR_DAMAGED, "the snapshot's total is past the limit of 2^64 - 1");
    merge_charge(&stacks->merge, at, bytes);
    return NULL;
}

static msprint_error *yield_tree(const struct stacks *stacks, const msprint_node *root,
                                 struct collector *collector)
{
    for (const msprint_node *node = root; node < root + root->span; node++) {
        struct text label = stacks->labels.strings[node->label];
        struct node_record record = {node->bytes, label.data, (uint32_t)label.length, node->depth,
                                     node->flags};
        TRY(collector_nodes(collector, &record, 1));
    }
    return collector_end(collector);
}

msprint_error *stacks_yield(struct stacks *stacks, uint64_t time, struct collector *collector)
{
    struct snapshot snapshot = {.number = collector_count(collector),
                                .time = time,
                                .heap = stacks->bytes,
                                .kind = SNAPSHOT_DETAILED};
    TRY(collector_begin(collector, &snapshot));
    msprint_node *nodes;
    TRY(merge_finish(&stacks->merge, &stacks->labels, &nodes));
    msprint_error *error = yield_tree(stacks, nodes, collector);
    free(nodes);
    return error;
}

msprint_error *stacks_describe(struct header *header, enum measure measure)
{
    header->time_unit = TIME_BYTES;
    buffer_format(&header->description, "desc: (the bytes are %s)\n", measure_meaning(measure));
    buffer_append_text(&header->command, TEXT("(unknown)"));
    return error_first(buffer_check(&header->description), buffer_check(&header->command));
}
