/*
 * A leak often shares its constructor with a large data set, and drowns in their sum. So each call
 * path is measured by itself (analyze/trend.h). Paths nest, and are taken from the longest in. A
 * path stands in the place of its extensions if that names them more briefly, or if they do not
 * show its gain. The paths that are left make a row for each owner and caller.
 */
#include "analyze/growth.h"

#include "analyze/slices.h"

#include <stdlib.h>

enum kind { GROWING, STOPPED, KINDS };

/* So many of a path's largest siblings are tried as the one that it trades with. */
enum { MOST_PARTNERS = 16 };

/* What was found at a node of the paths, and beyond it. */
struct finding {
    struct trend trend; /* of the node's own sizes */
    uint64_t gains[KINDS];
    uint64_t chosen_size;  /* of the paths that stand for those gains */
    uint64_t largest_gain; /* of one of them */
    bool is_chosen;
};

static enum kind kind_of(enum trend_shape shape)
{
    return shape == TREND_GROWING ? GROWING : STOPPED;
}

static uint64_t gain_of(const struct finding *finding)
{
    return number_add_saturating(finding->gains[GROWING], finding->gains[STOPPED]);
}

static void choose(struct finding *finding, enum trend_shape shape, uint64_t gain)
{
    finding->trend.shape = shape;
    finding->gains[GROWING] = shape == TREND_GROWING ? gain : 0;
    finding->largest_gain = gain;
    finding->gains[STOPPED] = shape == TREND_GROWING ? 0 : gain;
    finding->chosen_size = finding->trend.size;
    finding->is_chosen = true;
}

/* Whether the sums of two series, or the first by itself, vary by under a tenth of the gain. */
static bool stay_level(const struct growth *growth, const uint64_t *sizes, const uint64_t *others,
                       struct trend trend)
{
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t tree = growth->window.first; tree <= trend.end; tree++) {
        uint64_t sum = sizes[tree] + (others ? others[tree] : 0);
        bool is_shown = sizes[tree] && (!others || others[tree]);
        uint64_t hidden = is_shown ? 0 : growth->window.trees[tree].most_hidden;
        least = number_min(least, number_add_saturating(sum, hidden));
        most = number_max(most, sum);
    }
    return most - number_min(most, least) < trend.gain / 10;
}

/* As when a cache replaces the entries that another path loaded. */
static bool only_trades(const struct growth *growth, uint32_t node, const struct finding *findings)
{
    const struct history *history = &growth->history;
    const struct call_tree *paths = &history->paths;
    uint32_t parent = paths->nodes[node].parent;
    struct trend trend = findings[node].trend;
    if (paths->nodes[parent].child_count == 1 || !trend.gain)
        return false;
    if (findings[parent].trend.gain < trend.gain / 10 &&
        stay_level(growth, history_sizes(history, &parent, 1), NULL, trend))
        return true;
    memcpy(growth->sizes, history_sizes(history, &node, 1),
           (trend.end + 1) * sizeof *growth->sizes);
    for (uint32_t i = 0; i < paths->nodes[parent].child_count && i < MOST_PARTNERS; i++) {
        uint32_t sibling = paths->nodes[parent].first_child + i;
        if (findings[sibling].trend.gain)
            continue;
        const uint64_t *sizes = history_sizes(history, &sibling, 1);
        if (call_amount(paths, sibling) - sizes[trend.end] > trend.gain / 2 &&
            stay_level(growth, growth->sizes, sizes, trend))
            return true;
    }
    return false;
}

/* Its children have been measured. */
static struct trend measure(const struct growth *growth, uint32_t node,
                            const struct finding *findings)
{
    const struct call_tree *paths = &growth->history.paths;
    if (node && paths->nodes[node].child_count == 1)
        return findings[paths->nodes[node].first_child].trend;
    uint64_t most = paths->nodes[node].child_count ? 0 : UINT64_MAX;
    FOR_EACH_CALL (child, paths, node)
        most = number_add_saturating(most, findings[child].trend.size);
    const uint64_t *sizes = history_sizes(&growth->history, &node, 1);
    struct trend_window window = growth->window;
    if (node && history_last_tree(&growth->history) < window.late)
        return (struct trend){.end = (uint32_t)window.last, .shape = TREND_STOPPED};
    window.trees = node ? window.trees : NULL;
    return trend_find(&window, sizes, most);
}

static void add_part(struct finding *finding, const struct finding *part)
{
    for (enum kind kind = GROWING; kind < KINDS; kind++)
        finding->gains[kind] = number_add_saturating(finding->gains[kind], part->gains[kind]);
    finding->chosen_size = number_add_saturating(finding->chosen_size, part->chosen_size);
    finding->largest_gain = number_max(finding->largest_gain, part->largest_gain);
}

/* An owner's stacks lie in several places of a tree, and each may have been hidden at first. */
static uint64_t gain_by_surfacing(const struct growth *growth, uint32_t owner)
{
    const struct view_tree *first = &growth->history.view->trees[growth->window.first];
    const struct call_tree *paths = &growth->history.paths;
    uint64_t hidden = 0;
    if (paths->nodes[owner].child_count == 1 || !first->most_hidden)
        return 0;
    FOR_EACH_CALL (via, paths, owner)
        if (!history_sizes(&growth->history, &via, 1)[growth->window.first])
            hidden = number_add_saturating(hidden,
                                           number_min(first->most_hidden, call_amount(paths, via)));
    return number_min(hidden, first->concealed);
}

/* Its children have been weighed. */
static void weigh(const struct growth *growth, uint32_t node, struct finding *findings)
{
    const struct call_tree *paths = &growth->history.paths;
    struct finding *finding = &findings[node];
    FOR_EACH_CALL (child, paths, node) {
        if (findings[child].gains[GROWING] && only_trades(growth, child, findings))
            choose(&findings[child], TREND_TRADED, gain_of(&findings[child]));
        add_part(finding, &findings[child]);
    }
    uint64_t own = finding->trend.gain;
    uint64_t parts = gain_of(finding);
    if (own > parts && paths->nodes[node].depth == 1)
        own -= number_min(own - parts, gain_by_surfacing(growth, node));
    enum kind kind = kind_of(finding->trend.shape);
    bool is_briefer = parts && finding->gains[kind] == parts &&
                      finding->chosen_size >= finding->trend.size - finding->trend.size / 10;
    /* Many paths that each rise once are a leak, but a step and a small leak are not a large one.
     */
    bool is_sum_of_steps =
        kind == GROWING && finding->gains[STOPPED] > own / 2 && finding->largest_gain <= own / 4;
    uint32_t lump = call_find(paths, node, CALL_LUMP);
    bool is_in_lump = lump && parts < own / 2 && findings[lump].trend.gain > own / 2;
    if (own && (!parts || is_in_lump || is_briefer || is_sum_of_steps))
        choose(finding, finding->trend.shape, number_max(own, parts));
}

/* Sets *node to the path's extension that gained most, or else is largest; CALL_ROOT at its end. */
static msprint_error *extend(struct call_tree *paths, const struct finding *findings, size_t count,
                             uint32_t *node)
{
    uint32_t best = CALL_ROOT;
    for (enum kind kind = GROWING; !best && kind < KINDS; kind++)
        FOR_EACH_CALL (child, paths, *node)
            if (child < count &&
                findings[child].gains[kind] > (best ? findings[best].gains[kind] : 0))
                best = child;
    if (!best)
        return call_heaviest_child(paths, *node, node);
    *node = best;
    return NULL;
}

/* Adds a row with no paths yet. */
static struct grower *add_row(struct growth *growth, enum trend_shape shape, uint64_t gain)
{
    struct grower *row = &growth->rows[growth->count + growth->stopped_count];
    ++*(shape == TREND_GROWING ? &growth->count : &growth->stopped_count);
    growth->gain = number_add_saturating(growth->gain, gain);
    *row = (struct grower){.number = CALL_LUMP,
                           .owner = SYMBOL_NAMED(UNATTRIBUTED),
                           .via = TEXT(""),
                           .caller = SYMBOL_NAMED(""),
                           .shape = shape,
                           .growth = gain,
                           .ends = {growth->first_tree, growth->last_tree}};
    return row;
}

/* The caller is the first frame that a person can open, from where the path ends. */
static msprint_error *add_path(struct growth *growth, uint32_t node, const struct finding *findings,
                               size_t count)
{
    struct call_tree *paths = &growth->history.paths;
    struct view *view = growth->history.view;
    struct grower *row = add_row(growth, findings[node].trend.shape, gain_of(&findings[node]));
    row->ends[NEW] = findings[node].trend.end;
    row->largest_path = node;
    for (bool needs_caller = paths->nodes[node].depth > 2; node;) {
        const struct site *site = &view->sites.list[paths->nodes[node].site];
        if (needs_caller && site->is_users && !site->frame->is_nameless) {
            row->caller = call_symbol(paths, node);
            needs_caller = false;
        }
        row->deepest_path = node;
        TRY(extend(paths, findings, count, &node));
    }
    const struct view_stack *stack;
    TRY(call_heaviest_via(paths, row->deepest_path, &stack));
    TRY(symbols_find(&view->symbols, stack->owner_site, &row->number));
    row->owner = symbols_place(&view->symbols, row->number, stack->owner_site);
    return view_via(view, stack, &row->via);
}

/* What the whole heap gained beyond the rows lay in lumps, at one end of the window or both. */
static void add_unattributed(struct growth *growth, const struct finding *findings)
{
    struct trend whole = findings[CALL_ROOT].trend;
    uint32_t lump = call_find(&growth->history.paths, CALL_ROOT, CALL_LUMP);
    if (whole.gain <= growth->gain)
        return;
    uint64_t gain = whole.gain - growth->gain;
    struct trend own = lump ? findings[lump].trend : (struct trend){0};
    bool is_in_lumps = own.gain >= gain - gain / 2 && gain > whole.gain / 10;
    add_row(growth, is_in_lumps ? own.shape : TREND_STOPPED, gain)->largest_path = lump;
}

static int compare_callers(const struct grower *a, const struct grower *b)
{
    int order = (int)a->shape - (int)b->shape;
    order = order ? order : number_compare(a->number, b->number);
    order = order ? order : text_compare(a->caller.name, b->caller.name);
    return order ? order : text_compare(a->caller.file, b->caller.file);
}

static int compare_paths(const void *left, const void *right)
{
    const struct grower *a = left;
    const struct grower *b = right;
    int order = compare_callers(a, b);
    order = order ? order : number_compare(b->growth, a->growth);
    return order ? order : number_compare(a->largest_path, b->largest_path);
}

/* Joins the rows of one shape, owner and caller, which have one path each so far. */
static void join_rows(struct growth *growth)
{
    size_t count = growth->count + growth->stopped_count;
    qsort(growth->rows, count, sizeof *growth->rows, compare_paths);
    growth->count = growth->stopped_count = 0;
    struct grower *row = NULL;
    for (size_t i = 0; i < count; i++) {
        struct grower path = growth->rows[i];
        if (row && compare_callers(row, &path) == 0) {
            row->growth = number_add_saturating(row->growth, path.growth);
        } else {
            row = row ? row + 1 : growth->rows;
            *row = path;
            row->paths = &growth->paths[i];
            ++*(row->shape == TREND_GROWING ? &growth->count : &growth->stopped_count);
        }
        growth->paths[i] = path.largest_path;
        row->path_count += path.largest_path != CALL_ROOT;
    }
}

static int compare_growers(const void *left, const void *right)
{
    const struct grower *a = left;
    const struct grower *b = right;
    int order = (int)kind_of(a->shape) - (int)kind_of(b->shape);
    order = order ? order : number_compare(b->growth, a->growth);
    order = order ? order : symbol_compare(&a->owner, &b->owner);
    return order ? order : compare_callers(a, b);
}

static msprint_error *make_rows(struct growth *growth, struct finding *findings)
{
    const struct call_tree *paths = &growth->history.paths;
    size_t count = paths->count;
    size_t most_rows = 1; /* a path that is chosen later replaces at least one of these */
    for (uint32_t node = (uint32_t)count; node--;) {
        findings[node].trend = measure(growth, node, findings);
        if (node && call_is_code(paths->nodes[node].key))
            weigh(growth, node, findings);
        most_rows += findings[node].is_chosen;
    }
    growth->last_tree = findings->trend.end;
    growth->rows = calloc(most_rows, sizeof *growth->rows);
    growth->paths = calloc(most_rows, sizeof *growth->paths);
    if (!growth->rows || !growth->paths)
        return error_no_memory();
    for (uint32_t node = call_next(paths, CALL_ROOT, true); node;
         node = call_next(paths, node, gain_of(&findings[node]) && !findings[node].is_chosen))
        if (findings[node].is_chosen)
            TRY(add_path(growth, node, findings, count));
    add_unattributed(growth, findings);
    join_rows(growth);
    qsort(growth->rows, growth->count + growth->stopped_count, sizeof *growth->rows,
          compare_growers);
    return NULL;
}

static void measure_between(const struct snapshot *first, const struct snapshot *last,
                            struct growth *growth)
{
    growth->from = first->time;
    growth->to = last->time;
    growth->heap[OLD] = first->heap;
    growth->heap[NEW] = last->heap;
    growth->stacks[OLD] = first->stacks;
    growth->stacks[NEW] = last->stacks;
}

static const struct snapshot *first_back_in_time(const struct selection *selection)
{
    for (size_t i = 1; i < selection->snapshot_count; i++)
        if (selection->snapshots[i].time < selection->snapshots[i - 1].time)
            return &selection->snapshots[i];
    return NULL;
}

msprint_error *growth_check_order(const struct selection *selection)
{
    const struct snapshot *earlier = first_back_in_time(selection);
    if (!earlier)
        return NULL;
    return error_in_file(error_create(ERROR_REFUSED,
                                      "time goes back at snapshot %s, as if two runs were joined, "
                                      "so nothing can be said of growth; split the file there",
                                      number_plain(earlier->number).string),
                         profile_name(selection->profile));
}

msprint_error *growth_init(struct growth *growth, struct view *view)
{
    const struct selection *selection = view->selection;
    struct call_tree *paths = &growth->history.paths;
    TRY(history_fill(&growth->history, view));
    /* From one run to the next, call paths change with the build. */
    growth->has_enough_trees =
        selection_has_timeline(selection) && !selection->profile->run_names &&
        !first_back_in_time(selection) &&
        trend_choose_window(&growth->window, selection->detailed, selection->tree_count,
                            selection->snapshots->time);
    if (!growth->has_enough_trees) {
        const struct snapshot *last = &selection->snapshots[selection->snapshot_count - 1];
        const struct snapshot *first = selection->snapshots;
        while (first + 1 < last && first[1].time <= selection->snapshots->time / 2 + last->time / 2)
            first++;
        measure_between(first, last, growth);
        return NULL;
    }
    growth->window.trees = view->trees;
    growth->first_tree = growth->window.first;
    /* The extensions of a single stack have nothing to add. */
    for (uint32_t node = 1; node < paths->count; node++)
        if (call_is_code(paths->nodes[node].key) && paths->nodes[node].cursor_count > 1)
            TRY(call_tree_expand(paths, node));
    struct finding *findings = calloc(paths->count, sizeof *findings);
    growth->sizes = calloc(selection->tree_count, sizeof *growth->sizes);
    msprint_error *error =
        findings && growth->sizes ? make_rows(growth, findings) : error_no_memory();
    measure_between(&selection->detailed[growth->first_tree],
                    &selection->detailed[growth->last_tree], growth);
    free(findings);
    return error;
}

void growth_deinit(struct growth *growth)
{
    history_deinit(&growth->history);
    free(growth->rows);
    free(growth->paths);
    free(growth->sizes);
    *growth = (struct growth){0};
}

size_t growth_count_notable_stops(const struct growth *growth)
{
    enum { MOST_ROWS = 5, LEAST_PARTS = 1000 };
    size_t count = (size_t)number_min(growth->stopped_count, MOST_ROWS);
    while (count &&
           growth->rows[growth->count + count - 1].growth < growth->heap[NEW] / LEAST_PARTS)
        count--;
    return count;
}

void growth_slice(const struct growth *growth, const uint64_t *sizes, uint64_t *values,
                  size_t count)
{
    const struct selection *selection = growth->history.view->selection;
    struct slices slices = {.values = values,
                            .count = count,
                            .start = selection->snapshots->time,
                            .end = selection->detailed[selection->tree_count - 1].time};
    for (size_t tree = 0; tree < selection->tree_count; tree++)
        if (growth_knows_size(growth, sizes, tree))
            slices_add(&slices, selection->detailed[tree].time, sizes[tree]);
    slices_end(&slices);
}

msprint_error *grower_path(const struct growth *growth, const struct grower *grower,
                           struct call_path *path)
{
    const struct call_tree *paths = &growth->history.paths;
    size_t start = path->length;
    for (uint32_t node = grower->deepest_path; paths->nodes[node].depth > 1;
         node = paths->nodes[node].parent) {
        const uint64_t *sizes = history_sizes(&growth->history, &node, 1);
        size_t last = growth->history.view->selection->tree_count - 1;
        while (last && !sizes[last])
            last--;
        TRY(call_path_add(path, paths, node));
        path->frames[path->length - 1].amount = sizes[last];
    }
    for (size_t low = start, high = path->length; low + 1 < high; low++, high--) {
        struct path_frame outer = path->frames[low];
        path->frames[low] = path->frames[high - 1];
        path->frames[high - 1] = outer;
    }
    return NULL;
}

const char *grower_shape_key(const struct grower *grower)
{
    static const char *const keys[] = {"growing", "stopped", "too_late", "traded"};
    return keys[grower->shape];
}

const char *grower_shape_words(const struct grower *grower)
{
    static const char *const words[] = {"", "stopped", "too late to tell", "replaces another path"};
    return words[grower->shape];
}
