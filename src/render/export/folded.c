#include "analyze/diff.h"
#include "model/merge.h"
#include "render/formats.h"

#include <stdlib.h>

struct folding {
    const struct export_request *request;
    struct intern titles;
    struct buffer title;
    struct merge merge;
    struct tree merged;       /* a node's frame is a title's number */
    uint64_t (*bytes)[SIDES]; /* by path */
    size_t capacity;
    uint32_t paths[LIMIT_DEPTH + 1];
};

static msprint_error *charge(struct folding *work, enum side side, const msprint_node *node)
{
    uint32_t path = work->paths[node->depth];
    uint64_t bytes = node_own_bytes(node);
    if (!ARRAY_RESERVE_ZEROED(work->bytes, work->capacity, (size_t)path + 1))
        return error_no_memory();
    work->bytes[path][side] += bytes;
    /* The lines go in the order of the new side. */
    merge_charge(&work->merge, path, side == NEW ? bytes : 0);
    return NULL;
}

/* By their titles, so that stacks that read alike make one line. */
static msprint_error *merge_stacks(struct folding *work, enum side side,
                                   const struct selection *selection, const msprint_node *root)
{
    TRY(charge(work, side, root));
    for (const msprint_node *node = root + 1; node < root + root->span; node++) {
        struct symbol symbol = symbol_of_frame(node_frame(node, &selection->frames),
                                               work->request->rules->naming.full_names);
        msprint_node titled = {0};
        buffer_truncate(&work->title, 0);
        symbol_write_title(&symbol, &work->title);
        TRY(buffer_check(&work->title));
        TRY(intern_add(&work->titles, buffer_text(&work->title), &titled.frame));
        uint32_t *path = &work->paths[node->depth];
        *path = path[-1];
        TRY(merge_descend(&work->merge, path, &titled));
        TRY(charge(work, side, node));
    }
    return NULL;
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

static void write_stack(const struct folding *work, const msprint_node *end,
                        const uint64_t bytes[SIDES], struct writer *out)
{
    if (!end->depth)
        writer_string(out, UNATTRIBUTED " ");
    for (const msprint_node *frame = end; frame->depth; frame -= frame->ascent) {
        write_name(work->titles.strings[frame->frame], out);
        writer_byte(out, frame->depth > 1 ? ';' : ' ');
    }
    for (enum side side = work->request->baseline ? OLD : NEW; side < SIDES; side++) {
        writer_number(out, bytes[side]);
        writer_byte(out, side == OLD ? ' ' : '\n');
    }
}

static msprint_error *fold(struct folding *work, struct writer *out)
{
    const struct export_request *request = work->request;
    TRY(merge_init(&work->merge, NULL, 0));
    TRY(merge_stacks(work, NEW, request->selection, request->tree->nodes));
    if (request->baseline)
        TRY(merge_stacks(work, OLD, request->baseline, request->baseline_tree->nodes));
    TRY(merge_finish(&work->merge, &work->merged));
    /* Every path was charged, so each has a node. */
    uint32_t count = work->merged.nodes->span;
    uint32_t *paths = calloc(count, sizeof *paths);
    if (!paths)
        return error_no_memory();
    for (uint32_t path = 0; path < count; path++)
        paths[work->merge.positions[path]] = path;
    for (uint32_t i = 0; i < count; i++)
        if (work->bytes[paths[i]][OLD] || work->bytes[paths[i]][NEW])
            write_stack(work, &work->merged.nodes[i], work->bytes[paths[i]], out);
    free(paths);
    return NULL;
}

static msprint_error *write_folded(const struct export_request *request, struct writer *out)
{
    struct folding *work = calloc(1, sizeof *work);
    if (!work)
        return error_no_memory();
    work->request = request;
    msprint_error *error = fold(work, out);
    free(work->bytes);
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
    .takes_baseline = true,
    .write = write_folded,
};
