#include "record/exit_tree.h"

#include "base/number.h"
#include "model/merge.h"

#include <stdlib.h>

#define HEAP_ROOT " (heap allocation functions) malloc/new/new[], --alloc-fns, etc."
#define PAGES_LABEL PAGES_ROOT " mmap/mremap/brk, --alloc-fns, etc."

/* Massif's defaults. */
enum { USUAL_DEPTH = 30, USUAL_HEAP_ADMIN = 8, USUAL_ALIGNMENT = 16 };

/* "desc:" has the options that Massif took. */
static uint64_t number_option(const struct header *header, struct text name, uint64_t usual)
{
    struct text given = header_option(header, name);
    uint64_t value;
    return number_take(&given, &value) == NUMBER_OK ? value : usual;
}

/* Whether some " OPTION=" names the function. A name may hold spaces. */
static bool is_named_by(const struct header *header, struct text option, struct text function)
{
    struct text rest = buffer_text(&header->description);
    for (size_t at; function.length && (at = text_find(rest, option)) != TEXT_NOT_FOUND;) {
        rest = text_from(rest, at + option.length);
        struct text name = text_upto(rest, text_find(rest, TEXT(" --")));
        if (text_equals(text_trim_end(name), function))
            return true;
    }
    return false;
}

struct shaper {
    const msprint_profile *history;
    struct frames frames;
    struct merge merge;
    uint64_t most_addresses;
    const msprint_node **stack; /* innermost first */
};

/* Which of Valgrind's own functions Massif hides depends on its version, so follow its trees. */
static bool is_allocator(const struct shaper *shaper, const struct frame *frame)
{
    if (is_named_by(&shaper->history->header, TEXT(" --alloc-fn="), frame->function))
        return true;
    if (!text_starts(path_base_name(frame->object), TEXT("vgpreload_")) &&
        !text_equals(path_base_name(frame->file), TEXT("vg_replace_malloc.c")))
        return false;
    for (size_t i = 0; i < shaper->history->frames.count; i++)
        if (text_equals(frames_get(&shaper->history->frames, i)->label, frame->label))
            return false;
    return true;
}

/* Where the frames of the address at start end. Recursion repeats an address, and its frames. */
static size_t address_end(const struct shaper *shaper, size_t start, size_t depth)
{
    const struct frame *first = node_frame(shaper->stack[start], &shaper->frames);
    size_t end = start + 1;
    while (end < depth && shaper->stack[end]->frame != shaper->stack[start]->frame &&
           node_frame(shaper->stack[end], &shaper->frames)->address == first->address)
        end++;
    return end;
}

static msprint_error *add_stack(struct shaper *shaper, size_t depth, uint64_t bytes)
{
    uint32_t merged = STACK_EMPTY;
    uint64_t addresses = 0;
    for (size_t at = 0; at < depth && addresses < shaper->most_addresses;) {
        size_t end = address_end(shaper, at, depth);
        const struct frame *function = node_frame(shaper->stack[end - 1], &shaper->frames);
        if (!addresses && is_allocator(shaper, function)) {
            at = end;
            continue;
        }
        if (!addresses++ &&
            is_named_by(&shaper->history->header, TEXT(" --ignore-fn="), function->function))
            return NULL;
        for (; at < end; at++)
            TRY(merge_descend(&shaper->merge, &merged, shaper->stack[at]));
    }
    merge_charge(&shaper->merge, merged, bytes);
    return NULL;
}

/* The same stacks are in each tally, so this counts the blocks too. */
static msprint_error *shape(struct shaper *shaper, const msprint_node *root, struct tree *tree)
{
    msprint_error *error = merge_init(&shaper->merge, &shaper->frames, root->frame);
    for (const msprint_node *node = root; !error && node < root + root->span; node++) {
        uint64_t bytes = node_own_bytes(node);
        if (node->depth)
            shaper->stack[node->depth - 1] = node;
        error = bytes ? add_stack(shaper, node->depth, bytes) : NULL;
    }
    error = error ? error : merge_finish(&shaper->merge, tree);
    merge_deinit(&shaper->merge);
    return error;
}

/*
 * An estimate: the last snapshot's, within what the blocks can have by rounding. But Massif also
 * counts as overhead what realloc has cut off a block. So what rounding cannot explain stays too,
 * even if each byte that was freed since was a block, up to the most that the blocks can have been.
 */
static uint64_t estimate_overhead(const msprint_profile *history, uint64_t heap, uint64_t blocks)
{
    const struct snapshot *last = &history->snapshots[history->snapshot_count - 1];
    double admin = (double)number_option(&history->header, TEXT("--heap-admin="), USUAL_HEAP_ADMIN);
    double most =
        admin + (double)number_option(&history->header, TEXT("--alignment="), USUAL_ALIGNMENT) - 1;
    uint64_t least = number_round(admin * (double)blocks);
    uint64_t rounded = number_min(last->extra, number_round(most * (double)blocks));
    uint64_t freed = last->heap - number_min(heap, last->heap);
    uint64_t explained = number_add_saturating(rounded, number_round(most * (double)freed));
    uint64_t largest_heap = 0;
    for (size_t i = 0; i < history->snapshot_count; i++)
        largest_heap = number_max(largest_heap, history->snapshots[i].heap);
    uint64_t cut_off = number_min(last->extra - number_min(explained, last->extra),
                                  number_round((double)largest_heap * (double)blocks));
    return number_max(least, rounded + cut_off);
}

static msprint_error *add_snapshot(struct splice *splice, const struct shaper *shaper,
                                   struct tree *tree, uint64_t blocks)
{
    const msprint_profile *history = shaper->history;
    struct snapshot *snapshot = &tree->snapshot;
    bool is_pages = splice->collector.profile->provenance.measure == MEASURE_PAGES;
    snapshot->heap = tree->nodes->bytes;
    snapshot->extra = is_pages ? 0 : estimate_overhead(history, snapshot->heap, blocks);
    snapshot->time =
        number_max(history->snapshots[history->snapshot_count - 1].time + 1,
                   history->header.time_unit == TIME_MILLISECONDS ? snapshot->time : 0);
    splice->collector.profile->provenance.ends_at_exit = true;
    return splice_add_tree(splice, tree, &shaper->frames,
                           is_pages ? TEXT(PAGES_LABEL) : TEXT(HEAP_ROOT));
}

msprint_error *exit_tree_add(struct splice *splice, const msprint_profile *history,
                             const msprint_profile *tallies)
{
    const struct stored_tree *bytes = profile_tree(tallies, tallies->snapshots);
    const struct stored_tree *blocks = profile_tally(tallies, COUNT_BLOCKS);
    if (!bytes || !blocks)
        return NULL;
    struct shaper shaper = {
        .history = history,
        .frames = frames_overlay(&tallies->frames),
        .most_addresses = number_option(&history->header, TEXT("--depth="), USUAL_DEPTH),
        .stack = (const msprint_node **)calloc(LIMIT_DEPTH, sizeof *shaper.stack)};
    struct tree tree = {.snapshot = bytes->snapshot};
    msprint_error *error = shaper.stack ? shape(&shaper, blocks->nodes, &tree) : error_no_memory();
    uint64_t block_count = error ? 0 : tree.nodes->bytes;
    error = error ? error : shape(&shaper, bytes->nodes, &tree);
    error = error ? error : add_snapshot(splice, &shaper, &tree, block_count);
    tree_deinit(&tree);
    frames_deinit(&shaper.frames);
    free((void *)shaper.stack);
    return error;
}
