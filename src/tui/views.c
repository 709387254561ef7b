#include "tui/views.h"

#include "analyze/slices.h"
#include "render/answers/answer.h"
#include "render/answers/prose.h"

#include <inttypes.h>
#include <stdlib.h>

static msprint_error *fill_calls(struct rows *rows, const struct rows_request *request)
{
    TRY(rows_fill(rows, request));
    return rows_rank(rows, request);
}

static void write_mark(const struct analysis *analysis, struct tree_pair trees, struct buffer *out)
{
    if (trees.marked == NO_TREE)
        return;
    const struct snapshot *marked = &analysis->selection.detailed[trees.marked];
    struct text run = profile_run_name(analysis->selection.profile, marked);
    if (run.length)
        buffer_format(out, " (since %.*s)", TEXT_ARGS(path_base_name(run)));
    else
        buffer_format(out, " (since snapshot %" PRIu64 ")", marked->number);
}

static const char *why_nothing_is_held(const struct analysis *analysis, bool is_live)
{
    (void)analysis;
    (void)is_live;
    return "Nothing is held here in this snapshot";
}

/* As in `top`, the stack is a row among the owners. */
static msprint_error *fill_owners(struct rows *rows, const struct rows_request *request)
{
    const struct selection *selection = &request->analysis->selection;
    struct row stack = row_named(ROW_END, "(stack)");
    stack.bytes = prose_stack_bytes(selection, request->trees[NEW]->snapshot);
    if (request->trees[OLD])
        stack.marked_bytes = prose_stack_bytes(selection, request->trees[OLD]->snapshot);
    TRY(rows_fill(rows, request));
    if (stack.bytes || stack.marked_bytes)
        TRY(rows_add(rows, stack));
    rows->whole = number_add_saturating(rows->whole, stack.bytes);
    rows->marked_whole = number_add_saturating(rows->marked_whole, stack.marked_bytes);
    return rows_rank(rows, request);
}

/* An owner counts as 0 in a tree that does not show it, even if a lump may hide it. */
static void slice_owner(const struct analysis *analysis, const struct row *row, uint64_t *values,
                        size_t count)
{
    const struct selection *selection = &analysis->selection;
    const struct history *history = &analysis->growth.history;
    uint32_t owner = call_find(&history->paths, CALL_ROOT, row->key);
    const uint64_t *sizes = history_sizes(history, &owner, 1);
    struct slices slices = {.count = count,
                            .start = selection->snapshots->time,
                            .end = selection->detailed[selection->tree_count - 1].time};
    slices.values = values;
    for (size_t tree = 0; tree < selection->tree_count; tree++)
        slices_add(&slices, selection->detailed[tree].time, sizes[tree]);
    slices_end(&slices);
}

static struct row row_of_grower(const struct analysis *analysis, const struct grower *grower)
{
    const struct call_tree *paths = &analysis->growth.history.paths;
    uint32_t owner = grower->largest_path;
    while (paths->nodes[owner].depth > 1)
        owner = paths->nodes[owner].parent;
    struct row row =
        owner ? row_of_node(analysis, paths, owner) : row_named(ROW_LUMP, UNATTRIBUTED);
    row.symbol = grower->owner;
    row.via = grower->via;
    row.grower = grower;
    return row;
}

/* The rows of `growth`, in its order, each with what its paths hold in the shown tree. */
static msprint_error *fill_growers(struct rows *rows, const struct rows_request *request)
{
    const struct analysis *analysis = request->analysis;
    const struct growth *growth = &analysis->growth;
    size_t shown = (size_t)(request->trees[NEW] - analysis->view.trees);
    rows->count = rows->folded_count = 0;
    rows->whole = request->trees[NEW]->total;
    for (size_t i = 0; i < growth->count + growth->stopped_count; i++) {
        struct row row = row_of_grower(analysis, &growth->rows[i]);
        row.bytes = grower_sizes(growth, row.grower)[shown];
        TRY(rows_add(rows, row));
    }
    return NULL;
}

/* Below a row of `growth`, the owner's other paths would only mislead. */
static msprint_error *fill_growing_calls(struct rows *rows, const struct rows_request *request)
{
    const struct growth *growth = &request->analysis->growth;
    const struct grower *chosen = NULL;
    for (size_t i = 0; !chosen && i < growth->count + growth->stopped_count; i++) {
        struct row row = row_of_grower(request->analysis, &growth->rows[i]);
        chosen = row_is_chosen(&row, request->place->steps) ? row.grower : NULL;
    }
    struct rows_request narrower = *request;
    struct view_tree trees[SIDES];
    for (enum side side = OLD; chosen && side < SIDES; side++) {
        if (!request->trees[side])
            continue;
        trees[side] = *request->trees[side];
        trees[side].samples = &rows->subsets[side];
        narrower.trees[side] = &trees[side];
        TRY(history_samples(&growth->history, chosen->paths, chosen->path_count,
                            (size_t)(request->trees[side] - request->analysis->view.trees),
                            &rows->subsets[side]));
    }
    return fill_calls(rows, &narrower);
}

/* The growth of a row is over this window, whichever snapshots are shown and marked. */
static void write_growth_window(const struct analysis *analysis, struct tree_pair trees,
                                struct buffer *out)
{
    const struct growth *growth = &analysis->growth;
    const struct snapshot *detailed = analysis->selection.detailed;
    if (growth->gain)
        buffer_format(out, " (from snapshot %" PRIu64 " to %" PRIu64 ")",
                      detailed[growth->first_tree].number, detailed[growth->last_tree].number);
    else
        write_mark(analysis, trees, out);
}

static const char *why_nothing_grows(const struct analysis *analysis, bool is_live)
{
    if (analysis->selection.profile->run_names)
        return "Whole runs are not tested for growth; in Owners, m shows the change from one";
    if (!selection_has_timeline(&analysis->selection) && !is_live)
        return "The profile has no timeline, so nothing can be said of growth";
    return analysis->growth.has_enough_trees ? answer_growth_verdict(&analysis->growth)
                                             : "There are too few trees to tell what grows";
}

static void slice_grower(const struct analysis *analysis, const struct row *row, uint64_t *values,
                         size_t count)
{
    growth_slice(&analysis->growth, grower_sizes(&analysis->growth, row->grower), values, count);
}

static struct tree_pair ends_of_growth(const struct analysis *analysis, size_t shown)
{
    const struct growth *growth = &analysis->growth;
    return growth->has_enough_trees ? (struct tree_pair){growth->last_tree, growth->first_tree}
                                    : (struct tree_pair){shown, NO_TREE};
}

/* A list of the children of a node. */
#define CALL_LIST(title, filler, slicer)                                                           \
    {                                                                                              \
        .name_title = (title),                                                                     \
        .mark_message = "Marked: [ and ] now show the change from here. m here unmarks.",          \
        .fill = (filler), .write_period = write_mark, .why_empty = why_nothing_is_held,            \
        .slice = (slicer),                                                                         \
    }

static const struct list_ops owners = CALL_LIST("OWNER", fill_owners, slice_owner);
static const struct list_ops callers = CALL_LIST("CALLER", fill_calls, NULL);
static const struct list_ops growing_callers = CALL_LIST("CALLER", fill_growing_calls, NULL);
static const struct list_ops callees = CALL_LIST("CALL", fill_calls, NULL);

static const struct list_ops growers = {
    .name_title = "OWNER",
    .change_title = "GAIN",
    .mark_message = "Marked: a row's callers now show their change from here.",
    .fill = fill_growers,
    .write_period = write_growth_window,
    .why_empty = why_nothing_grows,
    .slice = slice_grower,
};

const struct view_ops views[VIEW_COUNT] = {
    {
        .name = "Owners",
        .root_name = "All owners",
        .shape = {FROM_OWNERS, TO_CALLERS, .hides_runtime = true, .folds_recursion = true},
        .top = &owners,
        .below = &callers,
        .searches_all_depths = true,
    },
    {
        .name = "Growth",
        .root_name = "What grows",
        .shape = {FROM_OWNERS, TO_CALLERS, .hides_runtime = true, .folds_recursion = true},
        .top = &growers,
        .below = &growing_callers,
        .own_trees = ends_of_growth,
    },
    {
        .name = "From main",
        .root_name = "All stacks",
        .shape = {FROM_MAIN, TO_CALLEES, .hides_runtime = true, .folds_recursion = true},
        .top = &callees,
        .below = &callees,
        .searches_all_depths = true,
    },
};
