/*
 * Each tree is written in both directions, as chains of nodes that have the same bytes. The
 * children of a node that are below the floor become one entry, so every figure that is kept is
 * exact. Wherever stacks end or are left out, their bytes are given by owner, from which the page's
 * script adds up any owner's part of any node.
 */
#include "render/page/trees.h"

#include "render/page/thinning.h"

#include <stdlib.h>

struct tree_writer {
    struct page *page;
    enum side side;
    struct thinning tree;
    struct owner_sum {
        bool has_row;       /* in the last tree that had it; only such owners' bytes are written */
        uint64_t bytes;     /* at the end of this chain */
    } * sums;               /* by the view's symbol */
    uint32_t *chain_owners; /* those that have bytes at the end of this chain */
    size_t chain_owner_count;
};

/*
 * The stack that gives a node's frame. From the outermost caller, a node merges the instances of a
 * template, so there it is the largest. From the allocator, any will do.
 */
static const struct view_stack *stack_to_show(const struct call_tree *calls, uint32_t number)
{
    const struct call_node *node = &calls->nodes[number];
    const struct call_cursor *cursors = calls->cursors + node->first_cursor;
    size_t count = calls->shape.direction == TO_CALLEES ? node->cursor_count : 1;
    const struct sample *largest = &calls->samples[cursors->sample];
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        const struct sample *sample = &calls->samples[cursors[i].sample];
        largest = sample->amount > most ? sample : largest;
        most = number_max(most, sample->amount);
    }
    return view_stack_of(calls->view, largest);
}

static void open_chain(struct json *json, uint64_t depth, uint64_t bytes)
{
    json_open(json, NULL, '[');
    json_number(json, NULL, depth);
    json_number(json, NULL, bytes);
    json_open(json, NULL, '[');
}

/* Adds a node's stacks to those that end with this chain. Returns their bytes. */
static uint64_t add_by_owner(struct tree_writer *writer, const struct call_tree *calls,
                             uint32_t number)
{
    const struct call_node *node = &calls->nodes[number];
    const struct call_cursor *cursors = calls->cursors + node->first_cursor;
    for (size_t i = 0; i < node->cursor_count; i++) {
        const struct sample *sample = &calls->samples[cursors[i].sample];
        const struct view_stack *stack = view_stack_of(calls->view, sample);
        if (!stack->owner.is_known)
            continue;
        uint32_t owner = bands_owner_symbol(calls->view, stack);
        if (!writer->sums[owner].has_row)
            continue;
        if (!writer->sums[owner].bytes)
            writer->chain_owners[writer->chain_owner_count++] = owner;
        writer->sums[owner].bytes += sample->amount;
    }
    return call_amount(calls, number);
}

/* Writes the owners of the bytes that end with the chain, and clears their sums. */
static void close_chain(struct tree_writer *writer, uint64_t bytes)
{
    struct json *json = writer->page->json;
    bool has_pairs =
        writer->chain_owner_count && writer->sums[writer->chain_owners[0]].bytes != bytes;
    json_close(json, ']');
    if (has_pairs)
        json_open(json, NULL, '[');
    while (writer->chain_owner_count) {
        uint32_t owner = writer->chain_owners[--writer->chain_owner_count];
        json_number(json, NULL, page_owner_number(writer->page, writer->side, owner));
        if (has_pairs)
            json_number(json, NULL, writer->sums[owner].bytes);
        writer->sums[owner].bytes = 0;
    }
    if (has_pairs)
        json_close(json, ']');
    json_close(json, ']');
}

static void write_left_out(struct tree_writer *writer, const struct call_tree *calls,
                           uint32_t parent)
{
    uint64_t bytes = 0;
    FOR_EACH_CALL (child, calls, parent)
        if (calls->nodes[child].key != CALL_END && !thinning_keeps(&writer->tree, calls, child))
            bytes += add_by_owner(writer, calls, child);
    if (!bytes)
        return;
    open_chain(writer->page->json, calls->nodes[parent].depth + 1U, bytes);
    close_chain(writer, bytes);
}

/* A chain goes on for as long as a node passes all of its bytes to one child. Returns its end. */
static uint32_t write_chain(struct tree_writer *writer, const struct call_tree *calls,
                            uint32_t node)
{
    const struct view_stack *stack = stack_to_show(calls, node);
    const uint32_t *sites = calls->view->steps + stack->first;
    open_chain(writer->page->json, calls->nodes[node].depth, call_amount(calls, node));
    for (;; node = calls->nodes[node].first_child) {
        uint32_t depth = calls->nodes[node].depth;
        size_t at = calls->shape.direction == TO_CALLERS ? depth - 1 : stack->depth - depth;
        json_number(writer->page->json, NULL,
                    page_frame_number(writer->page, writer->side, sites[at]));
        if (calls->nodes[node].child_count > 1 ||
            !thinning_keeps(&writer->tree, calls, calls->nodes[node].first_child))
            break;
    }
    uint32_t end = call_find(calls, node, CALL_END);
    close_chain(writer, end ? add_by_owner(writer, calls, end) : 0);
    return node;
}

static void write_calls(struct tree_writer *writer, const char *key, const struct call_tree *calls)
{
    json_open(writer->page->json, key, '[');
    write_left_out(writer, calls, CALL_ROOT);
    for (uint32_t node = call_next(calls, CALL_ROOT, true); node;) {
        bool is_written = thinning_keeps(&writer->tree, calls, node);
        if (is_written) {
            node = write_chain(writer, calls, node);
            write_left_out(writer, calls, node);
        }
        node = call_next(calls, node, is_written);
    }
    json_close(writer->page->json, ']');
}

static msprint_error *write_row(struct tree_writer *writer, uint32_t node)
{
    struct page *page = writer->page;
    struct call_tree *owners = &writer->tree.owners;
    struct symbol symbol = call_symbol(owners, node);
    const struct view_stack *stack;
    struct text via;
    TRY(call_heaviest_via(owners, node, &stack));
    TRY(view_via(owners->view, stack, &via));
    json_open(page->json, NULL, '[');
    json_number(page->json, NULL, page_owner_number(page, writer->side, owners->nodes[node].key));
    json_number(page->json, NULL, call_amount(owners, node));
    json_number(page->json, NULL, symbol.line);
    TRY(page_write_whole_name(page, &owners->view->sites.list[owners->nodes[node].site],
                              symbol.name));
    while (via.length)
        page_write_text(page, NULL, text_split(&via, '\n'));
    json_close(page->json, ']');
    return NULL;
}

static msprint_error *write_rows(struct tree_writer *writer)
{
    const struct call_tree *owners = &writer->tree.owners;
    size_t count = 0;
    json_open(writer->page->json, "rows", '[');
    FOR_EACH_CALL (node, owners, CALL_ROOT) {
        if (!call_is_code(owners->nodes[node].key) || !call_amount(owners, node))
            continue;
        count++;
        writer->sums[owners->nodes[node].key].has_row = thinning_keeps_row(&writer->tree, node);
        if (thinning_keeps_row(&writer->tree, node))
            TRY(write_row(writer, node));
    }
    json_close(writer->page->json, ']');
    json_number(writer->page->json, "ownerCount", count);
    return NULL;
}

static msprint_error *write_tree(struct tree_writer *writer)
{
    struct json *json = writer->page->json;
    const struct thinning *tree = &writer->tree;
    const struct view_tree *whole = tree->point->tree;
    json_open(json, NULL, '{');
    json_number(json, "point", (uint64_t)(tree->point - tree->timeline->points));
    json_number(json, "bytes", whole->total);
    json_literal(json, "floor", number_fixed(tree->floor, 3).string);
    json_number(json, "mostHidden", number_max(whole->most_hidden, tree->least));
    json_number(json, "unattributed", whole->unattributed);
    TRY(write_rows(writer));
    write_calls(writer, "callers", &tree->calls[TO_CALLERS]);
    write_calls(writer, "callees", &tree->calls[TO_CALLEES]);
    json_close(json, '}');
    return NULL;
}

static msprint_error *write_trees(struct tree_writer *writer)
{
    json_open(writer->page->json, "trees", '[');
    TRY(thinning_next(&writer->tree));
    while (writer->tree.point) {
        TRY(write_tree(writer));
        TRY(thinning_next(&writer->tree));
    }
    json_close(writer->page->json, ']');
    return thinning_describe(&writer->tree, &writer->page->chart.notes);
}

msprint_error *page_write_trees(struct page *page, enum side side, size_t parts)
{
    size_t owner_count = page->chart.bands.sides[side].view->symbols.count;
    struct tree_writer writer = {
        .page = page,
        .side = side,
        .sums = calloc(owner_count + 1, sizeof *writer.sums),
        .chain_owners = calloc(owner_count + 1, sizeof *writer.chain_owners),
    };
    thinning_init(&writer.tree, page, side, parts);
    msprint_error *error =
        writer.sums && writer.chain_owners ? write_trees(&writer) : error_no_memory();
    thinning_deinit(&writer.tree);
    free(writer.sums);
    free(writer.chain_owners);
    return error;
}
