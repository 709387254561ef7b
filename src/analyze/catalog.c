#include "analyze/catalog.h"

#include <stdlib.h>

static msprint_error *describe(struct catalog *catalog, struct catalog_entry *entry,
                               struct text label, struct buffer *scratch)
{
    entry->is_used = true;
    entry->frame = frame_parse(label);
    buffer_truncate(scratch, 0);
    frame_short_name(&entry->frame, scratch);
    TRY(buffer_check(scratch));
    entry->name = buffer_text(scratch);
    TRY(intern_keep(&catalog->strings, &entry->name));
    TRY(intern_keep(&catalog->strings, &entry->frame.object));
    TRY(intern_keep(&catalog->strings, &entry->frame.file));
    return intern_add(&catalog->strings, entry->frame.file, &entry->file_number);
}

/* Backwards, so that a caller, which follows its callee, is known first. */
static msprint_error *add_tree(struct catalog *catalog, const msprint_profile *profile,
                               const msprint_node *root, struct buffer *scratch)
{
    for (const msprint_node *node = root + root->span - 1; node > root; node--) {
        struct catalog_entry *entry = &catalog->entries[node->label];
        if (entry->is_used)
            continue;
        TRY(describe(catalog, entry, profile_label(profile, node), scratch));
        entry->host = node->label;
        const struct catalog_entry *caller =
            node->span > 1 ? &catalog->entries[node[1].label] : NULL;
        /* Frames that share an address were inlined into the last of them. */
        if (caller && entry->frame.address && caller->frame.address == entry->frame.address)
            entry->host = caller->host;
    }
    return NULL;
}

msprint_error *catalog_init(struct catalog *catalog, const msprint_profile *profile)
{
    size_t count = profile->labels.count;
    *catalog =
        (struct catalog){.entries = calloc(count + 1, sizeof *catalog->entries), .count = count};
    if (!catalog->entries)
        return error_no_memory();
    struct buffer scratch = {0};
    msprint_error *error = NULL;
    for (size_t i = 0; !error && i < profile->tree_count; i++)
        error = add_tree(catalog, profile, profile->trees[i].nodes, &scratch);
    buffer_deinit(&scratch);
    if (error)
        catalog_deinit(catalog);
    return error;
}

void catalog_deinit(struct catalog *catalog)
{
    free(catalog->entries);
    intern_deinit(&catalog->strings);
    *catalog = (struct catalog){0};
}
