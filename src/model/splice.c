#include "model/splice.h"

msprint_error *splice_init(struct splice *splice, struct collector_plan plan, const char *name,
                           const msprint_profile *like)
{
    *splice = (struct splice){0};
    TRY(collector_init(&splice->collector, &plan, name));
    msprint_profile *profile = splice->collector.profile;
    profile->provenance = like->provenance;
    profile->header.time_unit = like->header.time_unit;
    buffer_append_text(&profile->header.description, buffer_text(&like->header.description));
    buffer_append_text(&profile->header.command, buffer_text(&like->header.command));
    TRY(buffer_check(&profile->header.description));
    return buffer_check(&profile->header.command);
}

void splice_deinit(struct splice *splice)
{
    collector_deinit(&splice->collector);
}

void splice_from(struct splice *splice, const msprint_profile *source)
{
    splice->source = source;
}

/* A table that is still being filled has only the labels of its newest frames. */
static struct text label_of(const struct frames *frames, uint32_t number)
{
    return number < frames->first + frames->count ? frames_get(frames, number)->label
                                                  : frames->labels.strings[number];
}

msprint_error *splice_add_tree(struct splice *splice, const struct tree *tree,
                               const struct frames *frames, struct text root_label)
{
    struct snapshot added = tree->snapshot;
    added.number = collector_count(&splice->collector);
    TRY(collector_begin(&splice->collector, &added));
    for (size_t i = 0; tree->nodes && i < tree->nodes->span; i++) {
        const msprint_node *node = &tree->nodes[i];
        struct text label = i ? label_of(frames, node->frame) : root_label;
        struct node_record record = {node->bytes, label.data, (uint32_t)label.length, node->depth,
                                     node->flags};
        TRY(collector_nodes(&splice->collector, &record, 1));
    }
    return collector_end(&splice->collector);
}

msprint_error *splice_add(struct splice *splice, size_t index)
{
    const msprint_profile *source = splice->source;
    struct tree tree = {.snapshot = source->snapshots[index]};
    if (tree.snapshot.kind != SNAPSHOT_PLAIN)
        tree.nodes = profile_tree(source, &tree.snapshot)->nodes;
    return splice_add_tree(splice, &tree, &source->frames,
                           tree.nodes ? label_of(&source->frames, tree.nodes->frame) : TEXT(""));
}

msprint_error *splice_add_all(struct splice *splice, const msprint_profile *source)
{
    splice_from(splice, source);
    for (size_t i = 0; i < source->snapshot_count; i++)
        TRY(splice_add(splice, i));
    return NULL;
}

msprint_error *splice_finish(struct splice *splice, msprint_profile **profile)
{
    TRY(collector_finish(&splice->collector));
    *profile = collector_take_profile(&splice->collector);
    return NULL;
}

static struct text options_of(const msprint_profile *profile)
{
    return text_trim_end(provenance_without_keys(buffer_text(&profile->header.description)));
}

const char *splice_mismatch(const msprint_profile *a, const msprint_profile *b)
{
    if (!text_equals(buffer_text(&a->header.command), buffer_text(&b->header.command)))
        return "commands";
    if (a->header.time_unit != b->header.time_unit)
        return "units of time";
    if (!text_equals(options_of(a), options_of(b)))
        return "options for Massif";
    return a->provenance.measure != b->provenance.measure ? "measures" : NULL;
}
