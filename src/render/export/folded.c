#include "model/merge.h"
#include "render/formats.h"

#include <stdlib.h>

struct folding {
    const struct export_request *request;
    struct intern titles;
    struct buffer title;
    struct merge merge;
    struct tree merged; /* a node's frame is a title's number */
    uint32_t paths[LIMIT_DEPTH + 1];
};

/* By their titles, so that stacks that read alike make one line. */
static msprint_error *merge_stacks(struct folding *work, const msprint_node *root)
{
    TRY(merge_init(&work->merge, NULL, 0));
    merge_charge(&work->merge, PATH_ROOT, node_own_bytes(root));
    for (const msprint_node *node = root + 1; node < root + root->span; node++) {
        struct symbol symbol = symbol_of_frame(node_frame(node, &work->request->selection->frames),
                                               work->request->rules->naming.full_names);
        msprint_node titled = {0};
        buffer_truncate(&work->title, 0);
        symbol_write_title(&symbol, &work->title);
        TRY(buffer_check(&work->title));
        TRY(intern_add(&work->titles, buffer_text(&work->title), &titled.frame));
        uint32_t *path = &work->paths[node->depth];
        *path = path[-1];
        TRY(merge_descend(&work->merge, path, &titled));
        merge_charge(&work->merge, *path, node_own_bytes(node));
    }
    return merge_finish(&work->merge, &work->merged);
}

static void write_without_semicolons(struct text name, struct writer *out)
{
    while (name.length) {
        struct text plain = text_before(name, ';');
        writer_text(out, plain);
        writer_repeat(out, ':', plain.length < name.length);
        name = text_from(name, plain.length + 1);
    }
}

/* flamegraph.pl would take a number that ends a name for the first count of a comparison. */
static void write_name(struct text name, struct writer *out)
{
    size_t number = name.length;
    while (number && (byte_is_digit(name.data[number - 1]) || name.data[number - 1] == '.'))
        number--;
    if (number && number < name.length && name.data[number - 1] == ' ' &&
        byte_is_digit(name.data[number])) {
        write_without_semicolons(text_upto(name, number - 1), out);
        writer_byte(out, '_');
        name = text_from(name, number);
    }
    write_without_semicolons(name, out);
}

static void write_stacks(const struct intern *names, const msprint_node *root, struct writer *out)
{
    for (const msprint_node *node = root; node < root + root->span; node++) {
        uint64_t bytes = node_own_bytes(node);
        if (!bytes)
            continue;
        if (node == root)
            writer_string(out, UNATTRIBUTED " ");
        for (const msprint_node *frame = node; frame != root; frame -= frame->ascent) {
            write_name(names->strings[frame->frame], out);
            writer_byte(out, frame->depth > 1 ? ';' : ' ');
        }
        writer_number(out, bytes);
        writer_byte(out, '\n');
    }
}

static msprint_error *write_folded(const struct export_request *request, struct writer *out)
{
    struct folding *work = calloc(1, sizeof *work);
    if (!work)
        return error_no_memory();
    work->request = request;
    msprint_error *error = merge_stacks(work, request->tree->nodes);
    if (!error)
        write_stacks(&work->titles, work->merged.nodes, out);
    tree_deinit(&work->merged);
    merge_deinit(&work->merge);
    buffer_deinit(&work->title);
    intern_deinit(&work->titles);
    free(work);
    return error;
}

const struct export_format export_folded = {
    .name = "folded",
    .endings = ".folded .collapsed",
    .purpose = "the tree --at, for flamegraph.pl",
    .unused = "by own innermost",
    .content = CONTENT_TREE,
    .write = write_folded,
};
