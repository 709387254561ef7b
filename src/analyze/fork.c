/*
 * A strand is some stacks that run together, with the frame that they have reached. Inward it only
 * moves; outward it splits where the tree does. The strands at one symbol are a branch. Under
 * recursion a stack has a strand at each call, so strands are taken in pre-order, and one that lies
 * within another of its branch adds no bytes.
 */
#include "analyze/fork.h"

#include "base/number.h"

#include <stdlib.h>

#define NO_STRAND SIZE_MAX

struct strand {
    const msprint_node *at;  /* the end, or a node inward of it */
    const msprint_node *end; /* with is_subtree, as in a claim */
    uint64_t bytes;
    size_t next; /* in its branch */
    uint32_t number;
    bool is_subtree;
};

void fork_deinit(struct fork *fork)
{
    free(fork->branches);
    free(fork->strands);
    free(fork->positions);
}

static const struct frame *frame_at(const struct fork *fork, const msprint_node *node)
{
    return node_frame(node, fork->owners->symbols.frames);
}

static uint32_t slot_of(uint32_t number)
{
    return number + 2;
}

const struct branch *fork_find(const struct fork *fork, uint32_t number)
{
    uint32_t slot = slot_of(number);
    return slot < fork->position_capacity && fork->positions[slot]
               ? &fork->branches[fork->positions[slot] - 1]
               : NULL;
}

const struct branch *fork_find_stack(const struct fork *fork, const msprint_node *end)
{
    for (size_t i = 0; i < fork->strand_count; i++) {
        const struct strand *strand = &fork->strands[i];
        if (end >= strand->end && end < strand->end + (strand->is_subtree ? strand->end->span : 1))
            return fork_find(fork, strand->number);
    }
    return NULL;
}

static void begin(struct fork *fork, bool may_overlap)
{
    while (fork->count)
        fork->positions[slot_of(fork->branches[--fork->count].number)] = 0;
    fork->strand_count = 0;
    fork->may_overlap = may_overlap;
}

static msprint_error *add(struct fork *fork, struct strand strand)
{
    if (!strand.bytes)
        return NULL;
    if (!ARRAY_RESERVE(fork->strands, fork->strand_capacity, fork->strand_count + 1))
        return error_no_memory();
    fork->strands[fork->strand_count++] = strand;
    return NULL;
}

static msprint_error *number_at(struct fork *fork, const msprint_node *node, uint32_t *number)
{
    *number = node->depth ? BRANCH_LUMP : BRANCH_END;
    return node->depth && !frame_at(fork, node)->is_lump
               ? symbols_find(&fork->owners->symbols, node, number)
               : NULL;
}

static msprint_error *join_branch(struct fork *fork, size_t index)
{
    const struct symbols *symbols = &fork->owners->symbols;
    struct strand *strand = &fork->strands[index];
    uint32_t slot = slot_of(strand->number);
    if (!ARRAY_RESERVE_ZEROED(fork->positions, fork->position_capacity, (size_t)slot + 1) ||
        !ARRAY_RESERVE(fork->branches, fork->capacity, fork->count + 1))
        return error_no_memory();
    if (!fork->positions[slot]) {
        fork->branches[fork->count++] =
            (struct branch){.number = strand->number,
                            .symbol = branch_is_code(strand->number) ? symbols->list[strand->number]
                                                                     : SYMBOL_NAMED(UNATTRIBUTED),
                            .counted_until = strand->end,
                            .first_strand = NO_STRAND};
        fork->positions[slot] = (uint32_t)fork->count;
    }
    struct branch *branch = &fork->branches[fork->positions[slot] - 1];
    strand->next = branch->first_strand;
    branch->first_strand = index;
    if (fork->may_overlap && strand->end < branch->counted_until)
        return NULL;
    branch->counted_until = strand->end + (strand->is_subtree ? strand->end->span : 1);
    branch->bytes += strand->bytes;
    if (strand->bytes > branch->line_bytes && branch->symbol.file.length &&
        symbols->naming.grain == BY_FUNCTION) {
        branch->line_bytes = strand->bytes;
        branch->symbol.line = frame_at(fork, strand->at)->line;
    }
    return NULL;
}

static int compare_strands(const void *left, const void *right)
{
    const struct strand *a = left;
    const struct strand *b = right;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    return a->is_subtree != b->is_subtree ? b->is_subtree - a->is_subtree
                                          : (a->at > b->at) - (a->at < b->at);
}

static int compare_branches(const void *left, const void *right)
{
    const struct branch *a = left;
    const struct branch *b = right;
    int order = number_compare(b->bytes, a->bytes);
    order = order ? order : symbol_compare(&a->symbol, &b->symbol);
    return order ? order : number_compare(a->number, b->number);
}

static msprint_error *finish(struct fork *fork)
{
    if (!fork->strand_count)
        return NULL;
    if (fork->may_overlap)
        qsort(fork->strands, fork->strand_count, sizeof *fork->strands, compare_strands);
    for (size_t i = 0; i < fork->strand_count; i++)
        TRY(join_branch(fork, i));
    qsort(fork->branches, fork->count, sizeof *fork->branches, compare_branches);
    for (uint32_t i = 0; i < fork->count; i++)
        fork->positions[slot_of(fork->branches[i].number)] = i + 1;
    return NULL;
}

static msprint_error *add_claim(void *fork, const struct claim *claim)
{
    return add(fork, (struct strand){.at = claim->owner ? claim->owner : claim->end,
                                     .end = claim->end,
                                     .bytes = claim->bytes,
                                     .number = claim->owner ? claim->number : BRANCH_LUMP,
                                     .is_subtree = claim->is_subtree});
}

msprint_error *fork_at_owners(struct fork *fork, const msprint_node *root)
{
    begin(fork, false);
    TRY(owners_visit(fork->owners, root, add_claim, fork));
    return finish(fork);
}

static struct strand strand_through(const msprint_node *node)
{
    return (struct strand){.at = node, .end = node, .bytes = node->bytes, .is_subtree = true};
}

msprint_error *fork_at_frames(struct fork *fork, const msprint_node *root)
{
    begin(fork, true);
    for (const msprint_node *node = root + 1; node < root + root->span;) {
        struct strand strand = strand_through(node);
        uint32_t callee;
        TRY(number_at(fork, node, &strand.number));
        TRY(number_at(fork, node - node->ascent, &callee));
        if (branch_is_code(strand.number) && strand.number != callee)
            TRY(add(fork, strand));
        node += branch_is_code(strand.number) ? 1 : node->span;
    }
    return finish(fork);
}

static bool is_runtime(const struct fork *fork, const msprint_node *node)
{
    return frame_at(fork, node)->code == CODE_RUNTIME;
}

/* entries[depth] is where the stack would start if it ended at that depth. */
static msprint_error *add_entries(struct fork *fork, const msprint_node *root,
                                  const msprint_node **entries)
{
    for (const msprint_node *node = root; node < root + root->span;) {
        const struct frame *frame = frame_at(fork, node);
        const msprint_node *inner = node->depth > 1 ? entries[node->depth - 1] : node;
        bool is_past_entry = text_equals(frame_at(fork, inner)->name, TEXT("main")) ||
                             (frame_at(fork, inner)->code >= CODE_LIBRARY &&
                              frame->code < CODE_LIBRARY && !frame->is_lump);
        bool is_lump = node->depth && frame->is_lump;
        struct strand strand = {.at = is_past_entry ? inner : node,
                                .end = node,
                                .bytes = is_lump ? node->bytes : node_own_bytes(node),
                                .is_subtree = is_lump};
        entries[node->depth] = strand.at;
        if (strand.bytes)
            TRY(number_at(fork, strand.at, &strand.number));
        strand.number = node->depth ? strand.number : BRANCH_LUMP;
        TRY(add(fork, strand));
        node += is_lump ? node->span : 1;
    }
    return finish(fork);
}

msprint_error *fork_at_entries(struct fork *fork, const msprint_node *root)
{
    begin(fork, false);
    const msprint_node **entries = malloc((LIMIT_DEPTH + 1) * sizeof *entries);
    msprint_error *error = entries ? add_entries(fork, root, entries) : error_no_memory();
    free((void *)entries);
    return error;
}

/* One strand's way to its next frame. */
struct move {
    struct fork *next;
    uint32_t from; /* the symbol that it leaves */
    bool hides_runtime;
};

static msprint_error *stops_at(struct move move, const msprint_node *node, uint32_t *number,
                               bool *stops)
{
    TRY(number_at(move.next, node, number));
    *stops = !branch_is_code(*number) ||
             (*number != move.from && !(move.hides_runtime && is_runtime(move.next, node)));
    return NULL;
}

static msprint_error *move_inward(struct move move, struct strand strand)
{
    for (bool stops = false; !stops;) {
        strand.at -= strand.at->ascent;
        TRY(stops_at(move, strand.at, &strand.number, &stops));
    }
    return add(move.next, strand);
}

static msprint_error *move_outward(struct move move, struct strand strand)
{
    const msprint_node *from = strand.at;
    uint32_t number;
    bool stops;
    for (const msprint_node *node = strand.end; node != from; node -= node->ascent) {
        TRY(stops_at(move, node, &number, &stops));
        strand.at = stops ? node : strand.at;
        strand.number = stops ? number : strand.number;
    }
    if (strand.at != from)
        return add(move.next, strand);
    const msprint_node *end = strand.end;
    for (const msprint_node *node = end; node < end + (strand.is_subtree ? end->span : 1);) {
        struct strand part = strand_through(node);
        TRY(stops_at(move, node, &part.number, &stops));
        stops = stops && node != end;
        if (!stops)
            part = (struct strand){node, node, node_own_bytes(node), 0, BRANCH_END, false};
        TRY(add(move.next, part));
        node += stops ? node->span : 1;
    }
    return NULL;
}

msprint_error *fork_follow(const struct fork *fork, const struct branch *branch,
                           enum direction direction, bool hides_runtime, struct fork *next)
{
    begin(next, fork->may_overlap);
    for (size_t i = branch ? branch->first_strand : NO_STRAND; i != NO_STRAND;
         i = fork->strands[i].next) {
        struct strand strand = fork->strands[i];
        /* A stack that is all runtime code would otherwise show nothing. */
        struct move move = {next, strand.number, hides_runtime && !is_runtime(fork, strand.at)};
        TRY(direction == TO_CALLERS ? move_outward(move, strand) : move_inward(move, strand));
    }
    return finish(next);
}
