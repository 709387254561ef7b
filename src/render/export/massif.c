#include "analyze/tree_reader.h"
#include "render/formats.h"

static void write_field(const char *key, uint64_t value, struct writer *out)
{
    writer_string(out, key);
    writer_number(out, value);
    writer_byte(out, '\n');
}

enum { USUAL_DEPTH = 64 };

/* For the usual line, copies of a fixed size are faster; their excess is written over. */
static void write_line(size_t depth, size_t children, const struct numeral *size, struct text label,
                       struct writer *out)
{
    static const char start[] = {'n', '0', ':', ' '};
    if (depth <= USUAL_DEPTH && children < 10 &&
        out->capacity - out->used > USUAL_DEPTH + sizeof start + sizeof *size + label.length) {
        char *at = (char *)memset(out->data + out->used, ' ', USUAL_DEPTH) + depth;
        memcpy(at, start, sizeof start);
        at[1] = (char)('0' + children);
        memcpy(at + sizeof start, size, sizeof *size);
        at += sizeof start + size->length;
        out->used = (size_t)(at - out->data) + label.length + 1;
        memcpy(at, label.data, label.length);
        at[label.length] = '\n';
        return;
    }
    writer_repeat(out, ' ', depth);
    writer_byte(out, 'n');
    writer_number(out, children);
    writer_text(out, TEXT(": "));
    writer_put(out, size->string, size->length);
    writer_text(out, label);
    writer_byte(out, '\n');
}

static void write_tree(const struct frames *frames, const struct tree *tree, struct writer *out)
{
    uint64_t total = snapshot_total(&tree->snapshot);
    struct numeral size = {0};
    for (const msprint_node *node = tree->nodes; node < tree->nodes + tree->nodes->span; node++) {
        /* Only a report's lump can exceed the total, and no reader accepts that of a node. */
        if (!node->depth || node->bytes != node[-1].bytes)
            size = number_plain(number_min(node->bytes, total));
        write_line(node->depth, node_child_count(node), &size, node_frame(node, frames)->label,
                   out);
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
    struct provenance provenance = selection->provenance;
    provenance.stated_snapshots = provenance.stated_snapshots ? selection->snapshot_count : 0;
    msprint_error *error = provenance_write_header(&provenance, &profile->header, &header);
    writer_text(out, buffer_text(&header));
    buffer_deinit(&header);
    struct tree_reader reader = tree_reader_create(selection, request->threshold);
    for (size_t i = 0; !error && i < selection->snapshot_count; i++) {
        const struct snapshot *snapshot = &selection->snapshots[i];
        write_snapshot(snapshot, out);
        if (snapshot->kind != SNAPSHOT_PLAIN && !(error = tree_reader_read(&reader, snapshot)))
            write_tree(&reader.frames, &reader.tree, out);
    }
    tree_reader_deinit(&reader);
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
