#include "analyze/ranking.h"

#include "base/number.h"

#include <stdlib.h>

struct attributing {
    struct attribution *attribution;
    struct owners *owners;
    claim_visitor *also; /* may be NULL */
    void *context;
    bool is_cumulative;
};

static struct attributing begin(struct attribution *attribution, struct owners *owners,
                                const msprint_node *root)
{
    while (attribution->count)
        attribution->positions[attribution->shares[--attribution->count].number] = 0;
    attribution->count_with_empty = 0;
    attribution->total = root->bytes;
    attribution->unattributed = attribution->cut_off = attribution->concealed = 0;
    return (struct attributing){.attribution = attribution, .owners = owners};
}

/* Adds it if it is new. NULL if memory ran out. */
static struct share *find_share(struct attribution *all, uint32_t number)
{
    if (!ARRAY_RESERVE_ZEROED(all->positions, all->position_capacity, (size_t)number + 1) ||
        !ARRAY_RESERVE(all->shares, all->capacity, all->count + 1))
        return NULL;
    if (!all->positions[number]) {
        all->shares[all->count++] = (struct share){.via = TEXT(""), .number = number};
        all->positions[number] = (uint32_t)(all->count_with_empty = all->count);
    }
    return &all->shares[all->positions[number] - 1];
}

static msprint_error *add_claim(void *context, const struct claim *claim)
{
    const struct attributing *work = context;
    struct attribution *all = work->attribution;
    const struct symbols *symbols = &work->owners->symbols;
    if (work->also)
        TRY(work->also(work->context, claim));
    if (!claim->owner || node_frame(claim->end, symbols->frames)->is_lump)
        all->concealed += claim->bytes;
    if (!claim->owner) {
        all->unattributed += claim->bytes;
        all->cut_off += node_frame(claim->end, symbols->frames)->is_cut ? claim->bytes : 0;
        return NULL;
    }
    struct share *share = find_share(all, claim->number);
    if (!share)
        return error_no_memory();
    share->bytes += claim->bytes;
    /* A site in the owner's own file comes before a larger one that is misplaced. */
    struct text file = symbols->list[claim->number].file;
    int gain = share->site ? text_equals(node_frame(claim->owner, symbols->frames)->file, file) -
                                 text_equals(node_frame(share->site, symbols->frames)->file, file)
                           : 1;
    if (gain < 0 || (!gain && claim->bytes <= share->site_bytes))
        return NULL;
    share->site = claim->owner;
    share->site_bytes = claim->bytes;
    return owners_describe(work->owners, claim, &share->owner,
                           work->is_cumulative ? NULL : &share->via);
}

msprint_error *attribution_to_owners(struct attribution *attribution, struct owners *owners,
                                     const msprint_node *root)
{
    return attribution_to_owners_and(attribution, owners, root, NULL, NULL);
}

msprint_error *attribution_to_owners_and(struct attribution *attribution, struct owners *owners,
                                         const msprint_node *root, claim_visitor *visit,
                                         void *context)
{
    struct attributing work = begin(attribution, owners, root);
    work.also = visit;
    work.context = context;
    return owners_visit(owners, root, add_claim, &work);
}

/* A symbol counts again only once the walk has left the subtree in which it last did. */
static msprint_error *add_frames(struct attributing *work, const msprint_node *root,
                                 uint32_t *counted_until)
{
    const struct symbols *symbols = &work->owners->symbols;
    work->attribution->unattributed = node_own_bytes(root);
    for (uint32_t at = 1; at < root->span; at++) {
        const msprint_node *node = root + at;
        struct claim claim = {node, true, node->bytes, node, symbols_number(symbols, node), false};
        if (node_frame(node, symbols->frames)->is_lump) {
            work->attribution->unattributed += node->depth == 1 ? node->bytes : 0;
            at += node->span - 1;
        } else if (node->bytes && at >= counted_until[claim.number]) {
            counted_until[claim.number] = at + node->span;
            TRY(add_claim(work, &claim));
        }
    }
    return NULL;
}

msprint_error *attribution_to_frames(struct attribution *attribution, struct owners *owners,
                                     const msprint_node *root)
{
    struct attributing work = begin(attribution, owners, root);
    work.is_cumulative = true;
    TRY(owners_prepare(owners, root));
    TRY(symbols_cover(&owners->symbols, root));
    uint32_t *counted_until = calloc(owners->symbols.count + 1, sizeof *counted_until);
    msprint_error *error =
        counted_until ? add_frames(&work, root, counted_until) : error_no_memory();
    free(counted_until);
    return error;
}

static int compare_shares(const void *left, const void *right)
{
    const struct share *a = left;
    const struct share *b = right;
    return a->bytes != b->bytes ? number_compare(b->bytes, a->bytes)
                                : symbol_compare(&a->owner, &b->owner);
}

void attribution_sort(struct attribution *attribution)
{
    if (attribution->count)
        qsort(attribution->shares, attribution->count, sizeof *attribution->shares, compare_shares);
    for (uint32_t i = 0; i < attribution->count; i++)
        attribution->positions[attribution->shares[i].number] = i + 1;
}

void attribution_deinit(struct attribution *attribution)
{
    free(attribution->shares);
    free(attribution->positions);
}

static msprint_error *add_counts(struct ranking *ranking, enum count count,
                                 const struct attribution *counted)
{
    ranking->totals[count] = counted->total;
    ranking->unattributed[count] = counted->unattributed;
    for (size_t i = 0; i < counted->count; i++) {
        struct share *share = find_share(&ranking->attribution, counted->shares[i].number);
        if (!share)
            return error_no_memory();
        share->counts[count] = counted->shares[i].bytes;
        if (!share->site)
            share->owner = counted->shares[i].owner;
    }
    return NULL;
}

static msprint_error *rank(struct ranking *ranking, const struct snapshot *snapshot,
                           bool cumulative, struct tree *tree, struct attribution *other)
{
    struct selection *selection = ranking->selection;
    struct attribution *ranked = &ranking->attribution;
    msprint_error *(*attribute)(struct attribution *, struct owners *, const msprint_node *) =
        cumulative ? attribution_to_frames : attribution_to_owners;
    TRY(selection_read(selection, snapshot, &ranking->tree));
    TRY(attribute(ranked, &ranking->owners, ranking->tree.nodes));
    TRY(add_counts(ranking, selection->options.count, ranked));
    size_t shown = ranked->count;
    for (enum count count = COUNT_BYTES; count < COUNT_KINDS; count++) {
        ranking->knows[count] = profile_has_count(selection->profile, count);
        if (!ranking->knows[count] || count == selection->options.count)
            continue;
        TRY(selection_read_count(selection, snapshot, count, tree));
        TRY(attribute(other, &ranking->owners, tree->nodes));
        TRY(add_counts(ranking, count, other));
    }
    attribution_sort(ranked);
    ranked->count = shown;
    return NULL;
}

msprint_error *ranking_init(struct ranking *ranking, struct selection *selection,
                            struct tree_choice choice, const struct owner_rules *rules,
                            bool cumulative)
{
    *ranking = (struct ranking){.selection = selection};
    owners_init(&ranking->owners, &selection->frames, rules);
    const struct snapshot *snapshot;
    TRY(selection_choose(selection, choice, &snapshot));
    struct tree tree = {0};
    struct attribution other = {0};
    msprint_error *error = rank(ranking, snapshot, cumulative, &tree, &other);
    attribution_deinit(&other);
    tree_deinit(&tree);
    return error;
}

void ranking_deinit(struct ranking *ranking)
{
    attribution_deinit(&ranking->attribution);
    owners_deinit(&ranking->owners);
    tree_deinit(&ranking->tree);
}

bool ranking_is_mostly_nameless(const struct ranking *ranking)
{
    const struct attribution *all = &ranking->attribution;
    uint64_t nameless = 0;
    for (size_t i = 0; i < all->count; i++)
        nameless += text_equals(all->shares[i].owner.name, TEXT("???")) ? all->shares[i].bytes : 0;
    return nameless > (all->total - all->unattributed) / 2;
}
