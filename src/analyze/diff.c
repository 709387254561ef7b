/*
 * The owners of both sides are sorted by a key that survives a rebuild, and each run of equal keys
 * is one row. A key that one side has twice is made more exact until the two are told apart.
 */
#include "analyze/diff.h"

#include "base/number.h"

#include <stdlib.h>

struct keyed_row {
    struct symbol key;
    const struct ranked_row *row;
    enum side side;
    enum { KEY_LOOSE, KEY_PLACED, KEY_EXACT } exactness;
};

/*
 * Lines move, and builds lie in different folders, so an object or a file goes by its base
 * name, unless that is ambiguous.
 */
static struct symbol key_of(const struct symbol *owner, enum granularity granularity)
{
    bool is_path = text_equals(owner->name, owner->object) || text_equals(owner->name, owner->file);
    bool is_unnamed = text_equals(owner->name, TEXT("???"));
    return (struct symbol){.name = is_path ? path_base_name(owner->name) : owner->name,
                           .file = path_base_name(owner->file),
                           .object = is_unnamed ? path_base_name(owner->object) : TEXT(""),
                           .line = granularity == BY_LINE ? owner->line : 0,
                           .address = owner->address};
}

static int compare_keys(const void *left, const void *right)
{
    const struct keyed_row *a = left;
    const struct keyed_row *b = right;
    int order = symbol_compare(&a->key, &b->key);
    order = order ? order : (int)a->side - (int)b->side;
    return order ? order : symbol_compare(&a->row->symbol, &b->row->symbol);
}

static void refine_key(struct keyed_row *keyed)
{
    const struct symbol *owner = &keyed->row->symbol;
    bool is_last_step = ++keyed->exactness == KEY_EXACT;
    keyed->key.file = owner->file;
    keyed->key.object = is_last_step ? owner->object : path_base_name(owner->object);
    keyed->key.name = is_last_step ? owner->name : keyed->key.name;
}

/* Without the folders that only lead to it, as in "build/../". */
static struct text inside_project(struct text path)
{
    for (size_t dots; (dots = text_find(path, TEXT("./"))) != TEXT_NOT_FOUND;)
        path = text_from(path, dots + strlen("./"));
    return path;
}

/* Relative paths are the same in every build, unless one has more of its folders. */
static bool may_be_one_file(struct text a, struct text b)
{
    if (text_starts(a, TEXT("/")) || text_starts(b, TEXT("/")))
        return true;
    a = inside_project(a);
    b = inside_project(b);
    return text_ends(a, b) || text_ends(b, a);
}

/* How many rows from here have its key. */
static size_t take_run(struct keyed_row *all, size_t count)
{
    /* A function whose file is unknown on one side is the only one of its name on the other. */
    if (count > 1 && !all->key.file.length && all[0].side != all[1].side &&
        all->key.line == all[1].key.line && all[1].key.file.length &&
        text_equals(all->key.name, all[1].key.name) &&
        (count == 2 || !text_equals(all->key.name, all[2].key.name)))
        return 2;
    for (;;) {
        size_t length = 1;
        while (length < count && symbol_compare(&all->key, &all[length].key) == 0)
            length++;
        if (all->exactness == KEY_EXACT || length < 2 ||
            (length == 2 && all[0].side != all[1].side &&
             may_be_one_file(all[0].row->symbol.file, all[1].row->symbol.file)))
            return length;
        for (size_t i = 0; i < length; i++)
            refine_key(&all[i]);
        qsort(all, length, sizeof *all, compare_keys);
    }
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;
    int order = (change_size(b->bytes) > 0) - (change_size(a->bytes) > 0);
    order = order ? order : a->only_crosses_threshold - b->only_crosses_threshold;
    order = order ? order : number_compare(change_size(b->bytes), change_size(a->bytes));
    return order ? order : symbol_compare(&a->owner, &b->owner);
}

static void pair_up(struct keyed_row *all, size_t count,
                    const struct ranked_rows *const sides[SIDES], struct changes *changes)
{
    for (size_t first = 0, next = 0; first < count; first = next) {
        struct change change = {.via = TEXT(""), .caller = SYMBOL_NAMED("")};
        uint64_t most = 0;
        for (size_t end = first + take_run(all + first, count - first); next < end; next++) {
            const struct ranked_row *row = all[next].row;
            enum side side = all[next].side;
            change.owner = row->amount || !change.bytes[OLD] ? row->symbol : change.owner;
            change.via = row->amount ? row->via : change.via;
            if (row->caller && side == NEW && row->amount > most) {
                change.caller = *row->caller;
                most = row->amount;
            }
            change.nodes[side] = row->node;
            change.bytes[side] += row->amount;
            for (size_t kind = 0; kind < COUNT_KINDS; kind++)
                change.counts[kind][side] += row->amounts[kind];
        }
        enum side lacking = change.bytes[OLD] ? NEW : OLD;
        change.may_be_hidden = !change.bytes[lacking] && sides[lacking]->tree &&
                               sides[lacking]->tree->concealed > change.bytes[!lacking] / 10;
        changes->rows[changes->count_with_unchanged++] = change;
        changes->count += change.bytes[OLD] != change.bytes[NEW];
    }
}

/* A row that a side's threshold can hide whole has not changed, if that side's lumps gained it. */
static void find_crossings(const struct view_tree *const trees[SIDES], struct changes *changes)
{
    for (enum side side = OLD; trees[OLD] && trees[NEW] && side < SIDES; side++) {
        uint64_t lumps = trees[side]->unattributed;
        uint64_t gained = lumps - number_min(lumps, trees[!side]->unattributed);
        for (struct change *row = changes->rows; row < changes->rows + changes->count; row++) {
            uint64_t bytes = row->bytes[!side];
            if (row->bytes[side] || bytes > number_min(gained, trees[side]->most_hidden))
                continue;
            row->only_crosses_threshold = true;
            gained -= bytes;
        }
    }
}

msprint_error *changes_find(const struct ranked_rows *old, const struct ranked_rows *new,
                            enum granularity granularity, struct changes *changes)
{
    const struct ranked_rows *const sides[SIDES] = {old, new};
    size_t count = old->count_with_empty + new->count_with_empty;
    *changes = (struct changes){.rows = calloc(count + 1, sizeof *changes->rows)};
    struct keyed_row *all = changes->rows ? calloc(count + 1, sizeof *all) : NULL;
    if (!all)
        return error_no_memory();
    struct keyed_row *next = all;
    for (enum side side = OLD; side < SIDES; side++)
        for (size_t i = 0; i < sides[side]->count_with_empty; i++) {
            const struct ranked_row *row = &sides[side]->list[i];
            *next++ = (struct keyed_row){key_of(&row->symbol, granularity), row, side, KEY_LOOSE};
        }
    qsort(all, count, sizeof *all, compare_keys);
    pair_up(all, count, sides, changes);
    free(all);
    qsort(changes->rows, changes->count_with_unchanged, sizeof *changes->rows, compare_changes);
    find_crossings((const struct view_tree *[]){old->tree, new->tree}, changes);
    qsort(changes->rows, changes->count, sizeof *changes->rows, compare_changes);
    return NULL;
}

msprint_error *diff_share_names(struct view *const views[SIDES])
{
    TRY(view_learn_names(views[NEW], views[OLD]->selection->profile, false));
    return views[OLD] == views[NEW]
               ? NULL
               : view_learn_names(views[OLD], views[NEW]->selection->profile, true);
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
    TRY(changes_find(&diff->sides[OLD].rows, &diff->sides[NEW].rows, naming.granularity,
                     &diff->changes));
    return diff_compare_measures(&views[NEW]->selection->warnings, views[OLD]->selection->profile,
                                 views[NEW]->selection->profile);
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

msprint_error *diff_compare_measures(struct warnings *warnings, const msprint_profile *old,
                                     const msprint_profile *new)
{
    if (old->provenance.measure == new->provenance.measure)
        return NULL;
    return warnings_add(warnings, "", "the two sides measure different things: %s is %s; %s is %s",
                        profile_name(old), measure_meaning(old->provenance.measure),
                        profile_name(new), measure_meaning(new->provenance.measure));
}
