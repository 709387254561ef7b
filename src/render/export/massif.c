#include "render/formats.h"

static void write_field(const char *key, uint64_t value, struct writer *out)
{
    writer_string(out, key);
    writer_number(out, value);
    writer_byte(out, '\n');
}

/* The start of a node's line, at the end of enough spaces to indent any. */
struct line_start {
    char text[LIMIT_DEPTH + 2 * sizeof(struct numeral)];
    size_t length; /* without the spaces */
};

static void set_figures(struct line_start *start, size_t children, uint64_t bytes)
{
    char *first = start->text + LIMIT_DEPTH;
    char *end = stpcpy(stpcpy(first, "n"), number_plain(children).string);
    start->length = (size_t)(stpcpy(stpcpy(end, ": "), number_plain(bytes).string) - first);
}

static void write_tree(const struct frames *frames, const struct tree *tree,
                       struct line_start *start, struct writer *out)
{
    uint64_t total = snapshot_total(&tree->snapshot);
    bool is_in_chain = false;
    for (const msprint_node *node = tree->nodes; node < tree->nodes + tree->nodes->span; node++) {
        /* Only a report's lump can exceed the total, and no reader accepts that of a node. */
        if (!is_in_chain)
            set_figures(start, node_child_count(node), number_min(node->bytes, total));
        writer_put(out, start->text + LIMIT_DEPTH - node->depth, node->depth + start->length);
        writer_text(out, node_frame(node, frames)->label);
        writer_byte(out, '\n');
        is_in_chain = node_passes_on(node) && node_passes_on(node + 1);
    }
}

static void write_snapshot(const struct snapshot *snapshot, struct writer *out)
{
    write_field("#-----------\nsnapshot=", snapshot->number, out);
    write_field("#-----------\ntime=", snapshot->time, out);
    write_field("mem_heap_B=", snapshot->heap, out);
    write_field("mem_heap_extra_B=", snapshot->extra, out);
    write_field("mem_stacks_B=", snapshot->stacks, out);
    writer_string(out, "heap_tree=");
    writer_text(out, snapshot_kind_name((enum snapshot_kind)snapshot->kind));
    writer_byte(out, '\n');
}

static msprint_error *write_massif(const struct export_request *request, struct writer *out)
{
    struct selection *selection = request->selection;
    const msprint_profile *profile = selection->profile;
    struct buffer header = {0};
    msprint_error *error =
        provenance_write_header(&selection->provenance, &profile->header, &header);
    writer_text(out, buffer_text(&header));
    buffer_deinit(&header);
    struct tree tree = {0};
    struct line_start start;
    memset(start.text, ' ', LIMIT_DEPTH);
    for (size_t i = 0; !error && i < selection->snapshot_count; i++) {
        const struct snapshot *snapshot = &selection->snapshots[i];
        write_snapshot(snapshot, out);
        if (snapshot->kind != SNAPSHOT_PLAIN &&
            !(error = selection_read(selection, snapshot, &tree)))
            write_tree(&selection->frames, &tree, &start, out);
    }
    tree_deinit(&tree);
    if (error || !selection_has_window(&selection->options) || !selection->snapshots->number ||
        !snapshots_marked(selection->snapshots, selection->snapshot_count))
        return error;
    return warnings_add(request->warnings, "",
                        "snapshots keep their numbers, so ms_print's report of this window will "
                        "misplace its peak mark");
}

const struct export_format export_massif = {
    .name = "massif",
    .endings = ".massif .ms .out",
    .purpose = "massif.out again, after any filters",
    .unused = "at by own innermost full-names",
    .content = CONTENT_PROFILE,
    .write = write_massif,
};
