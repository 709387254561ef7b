#include "render/formats.h"

static void write_field(const char *key, uint64_t value, struct writer *out)
{
    writer_string(out, key);
    writer_number(out, value);
    writer_byte(out, '\n');
}

static void write_tree(const msprint_profile *profile, const struct tree *tree, struct writer *out)
{
    uint64_t total = snapshot_total(&tree->snapshot);
    for (const msprint_node *node = tree->nodes; node < tree->nodes + tree->nodes->span; node++) {
        writer_repeat(out, ' ', node->depth);
        writer_byte(out, 'n');
        writer_number(out, node_child_count(node));
        writer_text(out, TEXT(": "));
        /* Only a report's lump can exceed the total, and no reader accepts that of a node. */
        writer_number(out, node->bytes < total ? node->bytes : total);
        writer_text(out, profile_label(profile, node));
        writer_byte(out, '\n');
    }
}

static void write_snapshot(const msprint_profile *profile, const struct snapshot *snapshot,
                           struct writer *out)
{
    const struct tree *tree = profile_tree(profile, snapshot);
    write_field("#-----------\nsnapshot=", snapshot->number, out);
    write_field("#-----------\ntime=", snapshot->time, out);
    write_field("mem_heap_B=", snapshot->heap, out);
    write_field("mem_heap_extra_B=", snapshot->extra, out);
    write_field("mem_stacks_B=", snapshot->stacks, out);
    writer_string(out, "heap_tree=");
    writer_text(out,
                snapshot_kind_name(tree ? (enum snapshot_kind)snapshot->kind : SNAPSHOT_PLAIN));
    writer_byte(out, '\n');
    if (tree)
        write_tree(profile, tree, out);
}

msprint_error *export_massif(const struct export_request *request, struct writer *out)
{
    const msprint_profile *profile = request->profile;
    writer_text(out, buffer_text(&profile->header.description));
    writer_string(out, "cmd: ");
    writer_text(out, buffer_text(&profile->header.command));
    writer_format(out, "\ntime_unit: %s\n", time_unit_name(profile->header.time_unit));
    /* A comment, so that the export's report is the filtered report. */
    if (profile->is_filtered)
        writer_string(out, "# msprint: " EXPORT_FILTER_NOTE "\n");
    for (size_t i = 0; i < profile->snapshot_count; i++)
        write_snapshot(profile, &profile->snapshots[i], out);
    return NULL;
}
