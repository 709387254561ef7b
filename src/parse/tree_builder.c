#include "parse/tree_builder.h"

#include <stdlib.h>

msprint_error *tree_builder_init(struct tree_builder *builder, struct text root_label)
{
    *builder = (struct tree_builder){0};
    msprint_node root = {0};
    TRY(intern_add(&builder->labels, root_label, &root.label));
    return merge_init(&builder->merge, &root);
}

void tree_builder_deinit(struct tree_builder *builder)
{
    merge_deinit(&builder->merge);
    intern_deinit(&builder->labels);
    *builder = (struct tree_builder){0};
}

msprint_error *tree_builder_descend(struct tree_builder *builder, uint32_t *at, struct text label)
{
    msprint_node like = {0};
    TRY(intern_add(&builder->labels, label, &like.label));
    return merge_descend(&builder->merge, at, &like, 0);
}

msprint_error *tree_builder_charge(struct tree_builder *builder, uint32_t at, uint64_t bytes)
{
    if (__builtin_add_overflow(builder->bytes, bytes, &builder->bytes))
        return error_create(ERROR_DAMAGED, "the snapshot's total is past the limit of 2^64 - 1");
    merge_charge(&builder->merge, at, bytes);
    return NULL;
}

static msprint_error *yield_tree(const struct tree_builder *builder, const msprint_node *root,
                                 struct collector *collector)
{
    for (const msprint_node *node = root; node < root + root->span; node++) {
        struct text label = builder->labels.strings[node->label];
        struct node_record record = {node->bytes, label.data, (uint32_t)label.length, node->depth,
                                     node->flags};
        TRY(collector_nodes(collector, &record, 1));
    }
    return collector_end(collector);
}

msprint_error *tree_builder_yield(struct tree_builder *builder, uint64_t time,
                                  struct collector *collector)
{
    struct snapshot snapshot = {.number = collector_count(collector),
                                .time = time,
                                .heap = builder->bytes,
                                .kind = SNAPSHOT_DETAILED};
    TRY(collector_begin(collector, &snapshot));
    msprint_node *nodes;
    TRY(merge_finish(&builder->merge, &builder->labels, &nodes));
    msprint_error *error = yield_tree(builder, nodes, collector);
    free(nodes);
    return error;
}

msprint_error *tree_builder_describe(msprint_profile *profile, enum measure measure)
{
    struct header *header = &profile->header;
    profile->provenance.measure = measure;
    header->time_unit = TIME_BYTES;
    buffer_format(&header->description, "desc: (the bytes are %s)\n", measure_meaning(measure));
    buffer_append_text(&header->command, TEXT("(unknown)"));
    return error_first(buffer_check(&header->description), buffer_check(&header->command));
}
