#include "check/measure.h"

#include "analyze/steps.h"

#include <stdlib.h>

static struct tree_choice explaining_tree(enum metric metric)
{
    return (struct tree_choice){.kind = metric == METRIC_TOTAL  ? CHOICE_PEAK
                                        : metric == METRIC_HEAP ? CHOICE_MOST_HEAP
                                                                : CHOICE_LAST};
}

const struct store_settings *measurements_plan(const struct budget *budget,
                                               struct store_settings *trees)
{
    /* For a rise, the peak's functions may have to show that both sides are one program. */
    *trees = (struct store_settings){{{.kind = CHOICE_PEAK}}, budget_rise(budget) != NULL};
    for (size_t i = 0; i < budget->count; i++) {
        enum metric metric = budget->limits[i].metric;
        struct tree_choice choice = explaining_tree(metric);
        if (metric == METRIC_GROWTH || metric == METRIC_OWNER)
            return NULL;
        /* The metrics that share a tree are neighbours. */
        if (metric != METRIC_STACKS &&
            (!trees->choice_count || trees->choices[trees->choice_count - 1].kind != choice.kind))
            trees->choices[trees->choice_count++] = choice;
    }
    return trees;
}

static void note_tree(struct measurement *measurement, struct view *view,
                      const struct view_tree *tree)
{
    enum metric metric = measurement->limit->metric;
    measurement->view = view;
    measurement->owners_tree = *tree;
    measurement->has_owners = true;
    measurement->snapshot_number = tree->snapshot->number;
    measurement->tree_value = metric_needs_trees(metric) ? measurement->figure.value
                              : metric == METRIC_HEAP    ? tree->snapshot->heap
                                                         : snapshot_total(tree->snapshot);
}

static msprint_error *measure_allocations(struct measurements *all, struct measurement *measurement)
{
    struct selection *selection = all->view.selection;
    enum metric metric = measurement->limit->metric;
    struct selection_options options = {
        .filter = selection->options.filter,
        .count = metric == METRIC_ALLOCATED ? COUNT_ALLOCATED_BYTES : COUNT_ALLOCATED_BLOCKS};
    const struct view_tree *tree;
    TRY(selection_init(&measurement->counted, selection->profile, &options));
    TRY(validate_figure(&measurement->counted, metric));
    view_init(&measurement->counted_view, &measurement->counted, &all->view.rules);
    measurement->counted_view.sites.frames = all->view.sites.frames;
    TRY(view_choose(&measurement->counted_view, explaining_tree(metric), &tree));
    measurement->figure =
        (struct figure){tree->total,
                        {[BLIND_MISSING] = number_add_saturating(tree->total, tree->missing),
                         [BLIND_LUMPS] = tree->total + tree->untested}};
    measurement->counted.filter_notes.most_untested = 0;
    note_tree(measurement, &measurement->counted_view, tree);
    return selection_warn(&measurement->counted, &selection->warnings);
}

/*
 * The matching stacks' bytes in one tree, and what may come on top. Nearly every tree has lumps,
 * and all of them are seldom one owner's, so of the recording's own only one hidden stack is added.
 */
static msprint_error *sum_tree(const struct view *view, const struct view_tree *tree,
                               struct owner_matcher *matcher, struct figure *figure)
{
    uint64_t recorded = validate_recorded_threshold(view->selection->profile);
    uint64_t seen = 0;
    uint64_t later = 0;
    uint64_t one_stack = 0;
    for (size_t i = 0; i < tree->samples->length; i++) {
        const struct sample *sample = &tree->samples->list[i];
        const struct view_stack *stack = view_stack_of(view, sample);
        bool matches;
        if (!stack || sample->count != COUNT_BYTES)
            continue;
        TRY(owner_matcher_test(matcher, view, stack, &matches));
        /* Growth, which has no pattern, is a matter of whole paths, and any lump hides some. */
        const struct frame *lump =
            stack->owner.is_in_doubt || !matcher->pattern ? view_lump(view, stack) : NULL;
        if (matches)
            seen += sample->amount;
        else if (stack->owner.has_cut_name || (lump && validate_lump_is_later(lump, recorded)))
            later += sample->amount;
        else if (lump)
            one_stack = number_max(one_stack, view_most_in_place(tree, lump, sample->amount));
    }
    *figure = (struct figure){seen,
                              {[BLIND_LATER_LUMPS] = seen + later,
                               [BLIND_MISSING] = number_add_saturating(seen + later, tree->missing),
                               [BLIND_LUMPS] = seen + number_max(one_stack, tree->untested)}};
    return NULL;
}

/* Finds the most of each part of the figure in any tree. */
static msprint_error *sum_trees(struct view *view, struct measurement *measurement, uint64_t *sizes)
{
    struct figure *most = &measurement->figure;
    for (size_t i = 0; i < view->selection->tree_count; i++) {
        const struct view_tree *tree;
        struct figure sums;
        TRY(view_read(view, i, &tree));
        TRY(sum_tree(view, tree, &measurement->matcher, &sums));
        measurement->tree = sums.value > most->value ? i : measurement->tree;
        if (sizes)
            sizes[i] = sums.value;
        most->value = number_max(most->value, sums.value);
        for (size_t spot = 0; spot < BLIND_SPOTS; spot++)
            most->bounds[spot] = number_max(most->bounds[spot], sums.bounds[spot]);
    }
    /* The bounds say all that its warning would. */
    view->selection->filter_notes.most_untested = 0;
    return NULL;
}

static uint64_t find_tooth(const uint64_t *sizes, size_t count, uint64_t most)
{
    enum { LEAST_FALLS = 3 };
    size_t falls = 0;
    uint64_t largest = 0;
    for (size_t i = 1; i < count; i++) {
        if (sizes[i] < sizes[i - 1])
            falls += sizes[i - 1] - sizes[i] > most / 4;
        else if (falls)
            largest = number_max(largest, sizes[i] - sizes[i - 1]);
    }
    return falls >= LEAST_FALLS ? largest : 0;
}

static msprint_error *measure_owners(struct view *view, struct measurement *measurement)
{
    const struct selection *selection = view->selection;
    const struct view_tree *tree;
    struct figure nearest;
    measurement->matcher.pattern = measurement->limit->owners;
    TRY(view_choose(view, explaining_tree(METRIC_HEAP), &tree));
    TRY(sum_tree(view, tree, &measurement->matcher, &nearest));
    /* What the heap gained above its largest tree may all be the owner's. */
    measurement->figure.bounds[BLIND_NO_TREE] = number_add_saturating(
        nearest.value, summary_of(selection).values[METRIC_HEAP] - tree->snapshot->heap);
    uint64_t *sizes = calloc(selection->tree_count, sizeof *sizes);
    msprint_error *error = sizes ? sum_trees(view, measurement, sizes) : error_no_memory();
    if (!error) {
        measurement->tooth = find_tooth(sizes, selection->tree_count, measurement->figure.value);
        measurement->usual = upper_quartile(sizes, selection->tree_count);
    }
    free(sizes);
    return error;
}

static msprint_error *keep_matching(struct view *view, struct measurement *measurement)
{
    struct view_tree tree = view->trees[measurement->tree];
    for (size_t i = 0; i < tree.samples->length; i++) {
        const struct view_stack *stack = view_stack_of(view, &tree.samples->list[i]);
        bool matches = false;
        TRY(stack ? owner_matcher_test(&measurement->matcher, view, stack, &matches) : NULL);
        TRY(matches ? samples_add(&measurement->matching, tree.samples->list[i]) : NULL);
    }
    tree.samples = &measurement->matching;
    note_tree(measurement, view, &tree);
    return NULL;
}

/* Adds to the rows what lumps gained or hid, and what the heap gained after its last tree. */
static msprint_error *bound_growth(const struct growth *growth, struct figure *figure)
{
    const struct view *view = growth->history.view;
    const struct selection *selection = view->selection;
    struct trend_window window = growth->window;
    uint64_t *sizes = calloc(selection->snapshot_count, sizeof *sizes);
    if (!sizes)
        return error_no_memory();
    for (size_t i = 0; i < selection->tree_count; i++)
        sizes[i] = view->trees[i].unattributed + view->trees[i].untested;
    window.trees = NULL;
    uint64_t owned = 0;
    for (size_t i = 0; i < growth->count + growth->stopped_count; i++) {
        const struct grower *row = &growth->rows[i];
        const uint64_t *held = grower_sizes(growth, row);
        /* A path that was hidden at first may have started from nothing. */
        uint64_t most = held[row->ends[OLD]] ? 0 : held[row->ends[NEW]];
        uint64_t hidden = view->trees[row->ends[OLD]].most_hidden;
        most = number_min(most, number_add_saturating(row->growth, hidden));
        if (row->number != CALL_LUMP)
            owned = number_add_saturating(owned, number_max(row->growth, most));
    }
    figure->bounds[BLIND_LUMPS] = number_add_saturating(owned, trend_find(&window, sizes, 0).gain);
    free(sizes);
    const struct snapshot *last_tree = &selection->detailed[selection->tree_count - 1];
    uint64_t last = selection->snapshots[selection->snapshot_count - 1].heap;
    figure->bounds[BLIND_NO_TREE] =
        number_add_saturating(growth->gain, last - number_min(last, last_tree->heap));
    return NULL;
}

static msprint_error *add_growth(struct measurement *measurement, const struct growth *growth)
{
    const struct selection *selection = growth->history.view->selection;
    struct figure *figure = &measurement->figure;
    /* A process that `run` saw end after a few allocations has gained at most what it kept. */
    if (!growth->has_enough_trees && selection->provenance.ends_at_exit &&
        !selection_has_window(&selection->options) &&
        selection->tree_count + 1 >= selection->snapshot_count) {
        figure->value = selection->snapshots[selection->snapshot_count - 1].heap;
        return NULL;
    }
    if (!growth->has_enough_trees)
        return error_create(ERROR_REFUSED,
                            "too few trees to tell what grows, so --max-growth cannot pass: there "
                            "are %zu; %s",
                            selection->tree_count, selection_advice_for_trees(selection));
    for (size_t i = 0; i < growth->count + growth->stopped_count; i++) {
        const struct grower *row = &growth->rows[i];
        TRY(ranked_rows_add(&measurement->growers, (struct ranked_row){.symbol = row->owner,
                                                                       .via = row->via,
                                                                       .caller = &row->caller,
                                                                       .amount = row->growth}));
    }
    measurement->has_owners = true;
    measurement->tree_value = figure->value = growth->gain;
    for (size_t spot = 0; spot < BLIND_SPOTS; spot++)
        figure->bounds[spot] = number_add_saturating(figure->bounds[spot], growth->gain);
    return bound_growth(growth, figure);
}

static msprint_error *measure_growth(struct view *view, struct measurement *measurement)
{
    TRY(growth_check_order(view->selection));
    TRY(sum_trees(view, measurement, NULL));
    TRY(growth_init(&measurement->growth, view));
    return add_growth(measurement, &measurement->growth);
}

static msprint_error *measure(struct measurements *all, struct measurement *measurement)
{
    enum metric metric = measurement->limit->metric;
    if (metric == METRIC_ALLOCATED || metric == METRIC_ALLOCATIONS)
        return measure_allocations(all, measurement);
    TRY(validate_figure(all->view.selection, metric));
    if (metric_needs_trees(metric))
        return (metric == METRIC_GROWTH ? measure_growth : measure_owners)(&all->view, measurement);
    measurement->figure.value = summary_of(all->view.selection).values[metric];
    return NULL;
}

msprint_error *measurements_init(struct measurements *all, struct selection *selection,
                                 const struct budget *budget, const struct owner_rules *rules,
                                 const msprint_profile *other, enum side side)
{
    *all = (struct measurements){.list = calloc(budget->count, sizeof *all->list)};
    view_init(&all->view, selection, rules);
    msprint_error *error = all->list ? validate_profile(selection) : error_no_memory();
    if (!error)
        error = view_learn_names(&all->view, other ? other : selection->profile, side == OLD);
    while (!error && all->count < budget->count) {
        struct measurement *measurement = &all->list[all->count];
        measurement->limit = &budget->limits[all->count++];
        error = measure(all, measurement);
    }
    return error_in_file(error, profile_name(selection->profile));
}

msprint_error *measurements_find_owners(struct measurements *all, size_t index)
{
    struct measurement *measurement = &all->list[index];
    enum metric metric = measurement->limit->metric;
    const struct view_tree *tree;
    if (measurement->has_owners || metric == METRIC_STACKS || !all->view.selection->tree_count)
        return NULL;
    if (metric == METRIC_OWNER)
        return keep_matching(&all->view, measurement);
    TRY(view_choose(&all->view, explaining_tree(metric), &tree));
    note_tree(measurement, &all->view, tree);
    return NULL;
}

void measurements_deinit(struct measurements *all)
{
    for (struct measurement *each = all->list; all->count; each++, all->count--) {
        free(each->matcher.by_site);
        free(each->matching.list);
        free(each->growers.list);
        growth_deinit(&each->growth);
        view_deinit(&each->counted_view);
        selection_deinit(&each->counted);
    }
    free(all->list);
    view_deinit(&all->view);
}
