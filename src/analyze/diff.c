#include "analyze/diff.h"

#include "analyze/tail_calls.h"
#include "base/number.h"

#include <stdlib.h>

msprint_error *diff_prepare(struct view *const views[SIDES])
{
    const msprint_profile *old = views[OLD]->selection->profile;
    const msprint_profile *new = views[NEW]->selection->profile;
    if (old->provenance.measure != new->provenance.measure)
        TRY(warnings_add(&views[NEW]->selection->warnings, "",
                         "the two sides measure different things: %s is %s; %s is %s",
                         profile_name(old), measure_meaning(old->provenance.measure),
                         profile_name(new), measure_meaning(new->provenance.measure)));
    TRY(view_learn_names(views[NEW], old, false));
    return views[OLD] == views[NEW] ? NULL : view_learn_names(views[OLD], new, true);
}

msprint_error *diff_init(struct diff *diff, struct view *const views[SIDES],
                         const struct view_tree *const trees[SIDES])
{
    struct naming naming = views[NEW]->rules.naming;
    for (enum side side = OLD; side < SIDES; side++) {
        diff->by_name[side] =
            (struct symbols){.sites = &views[side]->sites, .naming = {BY_NAME, naming.full_names}};
        TRY(ranking_fill(&diff->sides[side], views[side], trees[side],
                         (struct call_shape){.lower_symbols = &diff->by_name[side]}));
    }
    TRY(changes_pair(&diff->sides[OLD].rows, &diff->sides[NEW].rows, naming.granularity,
                     &diff->changes));
    if (naming.granularity == BY_FUNCTION)
        TRY(tail_calls_restore(diff->sides, &diff->changes));
    changes_rank(&diff->changes, trees);
    return NULL;
}

void diff_deinit(struct diff *diff)
{
    for (enum side side = OLD; side < SIDES; side++) {
        ranking_deinit(&diff->sides[side]);
        symbols_deinit(&diff->by_name[side]);
    }
    free(diff->changes.rows);
    intern_deinit(&diff->names);
    free(diff->children);
}

struct change diff_main_cause(const struct diff *diff, bool is_rise)
{
    const struct view_tree *old = diff->sides[OLD].tree;
    const struct view_tree *new = diff->sides[NEW].tree;
    const struct change others[] = {
        {SYMBOL_NAMED(UNATTRIBUTED), .bytes = {old->unattributed, new->unattributed}},
        {SYMBOL_NAMED("(overhead)"), .bytes = {old->snapshot->extra, new->snapshot->extra}},
        {SYMBOL_NAMED("(stack)"), .bytes = {old->snapshot->stacks, new->snapshot->stacks}},
    };
    /* No filter can say whose the last two are. */
    bool is_filtered = diff->sides[NEW].view->selection->provenance.caveats & CAVEAT_FILTERED;
    size_t count = diff->changes.count;
    struct change best = {.owner = SYMBOL_NAMED(UNATTRIBUTED)};
    for (size_t i = 0; i < count + (is_filtered ? 1 : COUNT_OF(others)); i++) {
        const struct change *each = i < count ? &diff->changes.rows[i] : &others[i - count];
        if ((each->bytes[NEW] > each->bytes[OLD]) == is_rise && !each->only_crosses_threshold &&
            change_size(each->bytes) > change_size(best.bytes))
            best = *each;
    }
    best.caller = SYMBOL_NAMED("");
    return best;
}

/* Gives the pair of children, one on each side or CALL_ROOT, that have this child's name. */
static msprint_error *find_pair(struct diff *diff, enum side side, uint32_t child, uint32_t **pair)
{
    uint32_t name;
    TRY(intern_add(&diff->names, call_symbol(&diff->sides[side].calls, child).name, &name));
    if (!ARRAY_RESERVE_ZEROED(diff->children, diff->child_capacity, diff->names.count))
        return error_no_memory();
    *pair = diff->children[name];
    return NULL;
}

static uint64_t amount_at(const struct diff *diff, const uint32_t nodes[SIDES], enum side side)
{
    return nodes[side] ? call_amount(&diff->sides[side].calls, nodes[side]) : 0;
}

/* Moves the nodes to their callers that gained most on the larger side; to CALL_ROOT if none did.
 */
static msprint_error *follow_change(struct diff *diff, uint32_t nodes[SIDES], enum side larger)
{
    uint32_t best[SIDES] = {0};
    uint64_t most = 0;
    uint32_t *pair;
    for (int pass = 0; pass < 2; pass++)
        for (enum side side = OLD; side < SIDES; side++) {
            struct call_tree *tree = &diff->sides[side].calls;
            if (!nodes[side])
                continue;
            TRY(call_tree_expand(tree, nodes[side]));
            FOR_EACH_CALL (child, tree, nodes[side]) {
                if (!call_is_code(tree->nodes[child].key))
                    continue;
                TRY(find_pair(diff, side, child, &pair));
                if (!pass) {
                    pair[side] = child;
                    continue;
                }
                uint64_t more = amount_at(diff, pair, larger);
                uint64_t gain = more - number_min(more, amount_at(diff, pair, !larger));
                if (gain > most)
                    memcpy(best, pair, sizeof best);
                most = number_max(most, gain);
                pair[OLD] = pair[NEW] = CALL_ROOT;
            }
        }
    memcpy(nodes, best, sizeof best);
    return NULL;
}

msprint_error *diff_path(struct diff *diff, const struct change *row, struct call_path *path)
{
    enum side larger = row->bytes[NEW] > row->bytes[OLD] ? NEW : OLD;
    for (uint32_t nodes[SIDES] = {row->nodes[OLD], row->nodes[NEW]}; nodes[larger];) {
        enum side shown = amount_at(diff, nodes, NEW) ? NEW : OLD;
        TRY(call_path_add(path, &diff->sides[shown].calls, nodes[shown]));
        path->frames[path->length - 1].old_amount = amount_at(diff, nodes, OLD);
        path->frames[path->length - 1].amount = amount_at(diff, nodes, NEW);
        TRY(follow_change(diff, nodes, larger));
    }
    return NULL;
}

/* It is the user's first frame from where the path holds little but the stacks that changed. */
msprint_error *diff_find_caller(struct diff *diff, struct change *row)
{
    struct call_path path = {0};
    msprint_error *error = diff_path(diff, row, &path);
    uint64_t changed = 0;
    size_t end = 0;
    for (; !error && end < path.length; end++) {
        const uint64_t amounts[] = {path.frames[end].old_amount, path.frames[end].amount};
        if (change_size(amounts) <= change_size(row->bytes) / 2)
            break;
        changed = number_max(amounts[OLD], amounts[NEW]);
    }
    for (size_t at = 0; at < end; at++) {
        const struct path_frame *frame = &path.frames[at];
        uint64_t amount = number_max(frame->old_amount, frame->amount);
        if (amount - amount / 10 > changed ||
            (at && (!frame->is_users || text_equals(frame->symbol.name, TEXT("???")))))
            continue;
        row->caller = at ? frame->symbol : row->caller;
        break;
    }
    free(path.frames);
    return error;
}
