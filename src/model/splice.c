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

static msprint_error *add_nodes(struct splice *splice, const msprint_node *root,
                                const struct splice_edit *edit)
{
    for (const msprint_node *node = root; node < root + root->span;) {
        struct node_record record = node_record_of(node, &splice->source->frames);
        bool is_deepest = edit && node->depth == edit->most_depth;
        if (is_deepest)
            record.flags |= NODE_LEAF;
        if (edit && node == root) {
            record.label = edit->root_label.data;
            record.label_length = (uint32_t)edit->root_label.length;
        }
        TRY(collector_nodes(&splice->collector, &record, 1));
        node += is_deepest ? node->span : 1;
    }
    return NULL;
}

msprint_error *splice_add(struct splice *splice, size_t index, const struct splice_edit *edit)
{
    const struct snapshot *original = &splice->source->snapshots[index];
    struct snapshot added = edit ? edit->figures : *original;
    added.number = collector_count(&splice->collector);
    TRY(collector_begin(&splice->collector, &added));
    if (original->kind != SNAPSHOT_PLAIN)
        TRY(add_nodes(splice, profile_tree(splice->source, original)->nodes, edit));
    return collector_end(&splice->collector);
}

msprint_error *splice_add_all(struct splice *splice, const msprint_profile *source)
{
    splice_from(splice, source);
    for (size_t i = 0; i < source->snapshot_count; i++)
        TRY(splice_add(splice, i, NULL));
    return NULL;
}

msprint_error *splice_finish(struct splice *splice, msprint_profile **profile)
{
    TRY(collector_finish(&splice->collector));
    *profile = collector_take_profile(&splice->collector);
    return NULL;
}

msprint_error *splice_copy(const msprint_profile *source, msprint_profile **copy)
{
    struct splice splice;
    msprint_error *error = splice_init(&splice, store_plan(NULL), profile_name(source), source);
    error = error ? error : splice_add_all(&splice, source);
    error = error ? error : splice_finish(&splice, copy);
    splice_deinit(&splice);
    return error;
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
