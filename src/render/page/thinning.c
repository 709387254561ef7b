/*
 * The page holds a fixed number of nodes. Each tree may use an equal part of those that the trees
 * before it have left, and the chosen one has a reserve besides. A tree is expanded in both
 * directions, down to the lowest floor at which it fits its part.
 */
#include "render/page/thinning.h"

#include <stdlib.h>

enum {
    MOST_NODES = 280000,           /* of one side, at about 10 bytes each */
    CHOSEN_NODES = MOST_NODES / 3, /* of those, what is set aside for the chosen tree */
    NODES_PER_ROW = 10, /* what an owner's row counts as, since it brings names with it */
    /* A profile with more frames in its stacks keeps only about MOST_TREES, so each has room. */
    FRAMES_OF_SMALL_PROFILE = MOST_NODES / 5,
    MOST_TREES = 150,
};

/* The percentages of a tree that it can be thinned to; the page's slider has the same stops. */
static const double floors[] = {0,   0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1,
                                0.2, 0.5,   1,     2,     5,    10,   20,   50};

enum { HIGHEST_LEVEL = COUNT_OF(floors) - 1 };

/* Whether the stacks of all trees together have few frames. */
static bool is_small(const struct view *view)
{
    size_t frames = 0;
    for (size_t tree = 0; tree < view->selection->tree_count; tree++) {
        const struct samples *samples = view->trees[tree].samples;
        for (size_t i = 0; i < samples->length; i++) {
            const struct view_stack *stack = view_stack_of(view, &samples->list[i]);
            if (stack && (frames += stack->depth) > FRAMES_OF_SMALL_PROFILE)
                return false;
        }
    }
    return true;
}

void thinning_init(struct thinning *thinning, struct page *page, enum side side, size_t parts)
{
    const struct timeline *timeline = &page->chart.bands.sides[side];
    bool only_chosen = side == OLD || page->chart.is_cumulative;
    size_t trees = 0;
    for (size_t i = 0; i < timeline->point_count; i++)
        trees += timeline->points[i].tree != NULL;
    *thinning = (struct thinning){
        .timeline = timeline,
        .names = &page->sides[side],
        .whose = side == OLD ? "Baseline" : "",
        .only_chosen = only_chosen,
        .stride = is_small(timeline->view) ? 1 : trees / MOST_TREES + 1,
        .trees_left = trees,
        .nodes_left = only_chosen ? 0 : (MOST_NODES - CHOSEN_NODES) / parts,
        .chosen_nodes = CHOSEN_NODES / parts,
        .level = HIGHEST_LEVEL,
    };
}

void thinning_deinit(struct thinning *thinning)
{
    call_tree_deinit(&thinning->owners);
    call_tree_deinit(&thinning->calls[TO_CALLERS]);
    call_tree_deinit(&thinning->calls[TO_CALLEES]);
    free(thinning->samples.list);
}

/* Empty stacks stay out of the call trees, which would count them as a lump. */
static msprint_error *fill_tree(struct thinning *thinning, const struct view_tree *source)
{
    struct view *view = thinning->timeline->view;
    struct samples *samples = &thinning->samples;
    TRY(call_tree_fill(&thinning->owners, view, source, (struct call_shape){0}));
    *samples = (struct samples){.list = samples->list, .capacity = samples->capacity};
    for (size_t i = 0; i < source->samples->length; i++) {
        const struct sample *sample = &source->samples->list[i];
        const struct view_stack *stack = view_stack_of(view, sample);
        if (stack && stack->depth && sample->count == view->selection->options.count)
            TRY(samples_add(samples, *sample));
    }
    const struct view_tree kept = {.samples = samples};
    TRY(call_tree_fill(&thinning->calls[TO_CALLERS], view, &kept,
                       (struct call_shape){FROM_INNERMOST, TO_CALLERS, .skips_lines = true,
                                           .symbols = &thinning->names->lines}));
    return call_tree_fill(&thinning->calls[TO_CALLEES], view, &kept,
                          (struct call_shape){FROM_OUTERMOST, TO_CALLEES, .skips_lines = true,
                                              .symbols = &thinning->names->functions});
}

static void set_floor(struct thinning *thinning, size_t level)
{
    double exact = (double)thinning->point->tree->total * floors[level] / 100;
    uint64_t whole = (uint64_t)exact;
    thinning->level = level;
    thinning->floor = floors[level];
    thinning->least = whole + ((double)whole < exact);
}

/* Expands the nodes that reach a floor, and counts them, but gives up when they are too many. */
static msprint_error *try_floor(struct thinning *thinning, size_t level, size_t most, size_t *count)
{
    struct call_tree *both = thinning->calls;
    set_floor(thinning, level);
    *count = 0;
    FOR_EACH_CALL (node, &thinning->owners, CALL_ROOT)
        *count += thinning_keeps_row(thinning, node) ? NODES_PER_ROW : 0;
    size_t end = (size_t)number_max(both[TO_CALLERS].count, both[TO_CALLEES].count);
    for (uint32_t node = 1; node < end && *count <= most; node++)
        for (struct call_tree *calls = both; calls < both + DIRECTIONS; calls++) {
            if (node >= calls->count || calls->nodes[node].key == CALL_END ||
                call_amount(calls, node) < thinning->least)
                continue;
            TRY(call_tree_expand(calls, node));
            end = (size_t)number_max(end, calls->count);
            ++*count;
        }
    return NULL;
}

/*
 * Neighbouring trees are alike, so the search starts at the floor of the one before. If even the
 * highest floor does not fit, the deepest nodes are left out.
 */
static msprint_error *choose_floor(struct thinning *thinning, size_t most, size_t *count)
{
    size_t level = thinning->level;
    TRY(try_floor(thinning, level, most, count));
    for (size_t lower_count; *count <= most && level; level--) {
        TRY(try_floor(thinning, level - 1, most, &lower_count));
        if (lower_count > most)
            break;
        *count = lower_count;
    }
    while (*count > most && level < HIGHEST_LEVEL)
        TRY(try_floor(thinning, ++level, most, count));
    set_floor(thinning, level);
    return NULL;
}

static msprint_error *thin_tree(struct thinning *thinning)
{
    size_t trees_to_come = (thinning->trees_left + thinning->stride - 1) / thinning->stride;
    size_t part = thinning->nodes_left / (trees_to_come + 1);
    size_t reserve = thinning->point == thinning->timeline->chosen ? thinning->chosen_nodes : 0;
    size_t used;
    TRY(fill_tree(thinning, thinning->point->tree));
    TRY(choose_floor(thinning, part + reserve, &used));
    thinning->nodes_left -= (size_t)number_min(part, used - number_min(used, reserve));
    thinning->kept_trees++;
    thinning->thinned_trees += thinning->level > 0;
    thinning->has_cut_stacks |= used > part + reserve;
    if (thinning->floor > thinning->highest_floor)
        thinning->highest_floor = thinning->floor;
    return NULL;
}

/*
 * Keeps every stride-th tree, counting from the last; the peak's; the chosen one; and the first
 * point's, since whole runs are compared with that.
 */
msprint_error *thinning_next(struct thinning *thinning)
{
    const struct timeline *timeline = thinning->timeline;
    for (const struct point *point = thinning->point ? thinning->point + 1 : timeline->points;
         point < timeline->points + timeline->point_count; point++) {
        if (!point->tree)
            continue;
        bool is_wanted = --thinning->trees_left % thinning->stride == 0 ||
                         point == timeline->peak || point == timeline->points;
        thinning->point = point;
        if (point == timeline->chosen || (is_wanted && !thinning->only_chosen))
            return thin_tree(thinning);
    }
    thinning->point = NULL;
    return NULL;
}

msprint_error *thinning_describe(const struct thinning *thinning, struct warnings *notes)
{
    const char *whose = thinning->whose;
    size_t tree_count = thinning->timeline->view->selection->tree_count;
    struct numeral kept = number_grouped(thinning->kept_trees);
    if (thinning->kept_trees < tree_count && !thinning->only_chosen)
        TRY(warnings_add(notes, whose, "Only %s of the %s trees can be opened here.", kept.string,
                         number_grouped(tree_count).string));
    unsigned decimals = thinning->highest_floor < 0.01 ? 3 : 2;
    if (thinning->thinned_trees)
        TRY(warnings_add(notes, whose,
                         "To keep this page small, %s of its %s trees left out their smallest "
                         "entries, none of which reaches %s%% of its tree.",
                         number_grouped(thinning->thinned_trees).string, kept.string,
                         number_fixed(thinning->highest_floor, decimals).string));
    if (thinning->has_cut_stacks)
        TRY(warnings_add(notes, whose,
                         "Some stacks are so deep that their far ends were left out, whatever "
                         "their size."));
    return NULL;
}
