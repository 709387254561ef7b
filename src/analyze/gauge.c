#include "analyze/gauge.h"

#include "analyze/advice.h"
#include "analyze/growth.h"
#include "analyze/vouch.h"

#include <stdlib.h>

/* A rise of this part of the heap is told of, even where it is no growth. */
enum { NOTABLE_RISE = 5 };

static struct tree_choice explaining_tree(enum metric metric)
{
    return (struct tree_choice){.kind = metric == METRIC_TOTAL  ? CHOICE_PEAK
                                        : metric == METRIC_HEAP ? CHOICE_MOST_HEAP
                                                                : CHOICE_LAST};
}

const struct store_settings *gauges_plan(const struct budget *budget, struct store_settings *trees)
{
    *trees = (struct store_settings){0};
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

static msprint_error *add_owner(struct gauge *gauge, const struct share *share)
{
    struct attribution *owners = &gauge->owners;
    if (!ARRAY_RESERVE(owners->shares, owners->capacity, owners->count + 1))
        return error_no_memory();
    owners->shares[owners->count++] = *share;
    owners->count_with_empty = owners->count;
    return NULL;
}

/* What a function has in common with its inlined copies: its last name, and the place. */
struct copy_key {
    uint64_t line;
    uint64_t file_number;
    char name[48];
};

static struct copy_key copy_key_of(const struct frame *frame)
{
    struct copy_key key = {frame->line, frame->file_number, ""};
    struct text name = text_from(frame->name, text_find_last(frame->name, ':') + 1);
    memcpy(key.name, name.data, text_upto(name, sizeof key.name).length);
    return key;
}

static int compare_copy_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct copy_key));
}

/* Valgrind names an inlined Cache::put only "put", and a limit on the one must hold the other. */
static msprint_error *find_methods(struct gauge *gauge, const struct frames *frames)
{
    if (!(gauge->methods = calloc(frames->count + 1, sizeof *gauge->methods)))
        return error_no_memory();
    for (uint32_t i = 0; i < frames->count; i++)
        if (frames->list[i].line && text_contains(frames->list[i].name, TEXT("::")) &&
            pattern_is_found_in(gauge->limit->owners, frames->list[i].name))
            gauge->methods[gauge->method_count++] = copy_key_of(&frames->list[i]);
    qsort(gauge->methods, gauge->method_count, sizeof *gauge->methods, compare_copy_keys);
    return NULL;
}

static bool is_copy_of_method(const struct gauge *gauge, const struct frame *frame)
{
    if (!gauge->method_count || text_contains(frame->name, TEXT("::")))
        return false;
    struct copy_key key = copy_key_of(frame);
    return bsearch(&key, gauge->methods, gauge->method_count, sizeof key, compare_copy_keys);
}

/* An owner that is no code answers to its name too. */
static bool owner_matches(const struct gauge *gauge, const struct frames *frames,
                          const msprint_node *site, const struct symbol *owner)
{
    struct pattern *pattern = gauge->limit->owners;
    if (!pattern)
        return false;
    if (is_copy_of_method(gauge, node_frame(site, frames)) ||
        (symbol_is_no_code(owner) && pattern_is_found_in(pattern, owner->name))) {
        pattern->has_matched = true;
        return true;
    }
    return patterns_match(pattern, frames, site->frame);
}

static msprint_error *rank(const struct gauges *gauges, struct gauge *gauge,
                           struct selection *selection, struct tree_choice choice)
{
    TRY(ranking_init(&gauge->ranking, selection, choice, gauges->rules, false));
    const struct attribution *all = &gauge->ranking.attribution;
    const struct snapshot *snapshot = &gauge->ranking.tree.snapshot;
    enum metric metric = gauge->limit->metric;
    gauge->has_owners = true;
    gauge->owners.concealed = all->concealed;
    gauge->snapshot_number = snapshot->number;
    gauge->tree_value = metric_needs_trees(metric) ? gauge->value
                        : metric == METRIC_HEAP    ? snapshot->heap
                                                   : snapshot_total(snapshot);
    for (const struct share *share = all->shares; share < all->shares + all->count; share++)
        if (!gauge->limit->owners ||
            owner_matches(gauge, &selection->frames, share->site, &share->owner))
            TRY(add_owner(gauge, share));
    return NULL;
}

/* What was allocated is of the whole run, whatever the window. */
static msprint_error *read_allocated(const struct gauges *gauges, struct gauge *gauge)
{
    struct selection *selection = gauges->selection;
    struct selection_options options = {.filter = selection->options.filter,
                                        .count = gauge->limit->metric == METRIC_ALLOCATED
                                                     ? COUNT_ALLOCATED_BYTES
                                                     : COUNT_ALLOCATED_BLOCKS};
    TRY(selection_init(&gauge->counted, selection->profile, &options));
    TRY(vouch_for_figure(&gauge->counted, gauge->limit->metric));
    TRY(rank(gauges, gauge, &gauge->counted, explaining_tree(gauge->limit->metric)));
    gauge->value = gauge->tree_value = gauge->ranking.attribution.total;
    gauge->value_with_later_lumps = gauge->value;
    gauge->missing = gauge->counted.most_missing;
    return selection_warn(&gauge->counted, &selection->warnings);
}

/* One tree's bytes, by how they stand to the owners of a limit. */
struct owner_sums {
    const struct gauge *gauge;
    const struct selection *selection;
    const struct symbols *symbols;
    uint8_t *matches; /* by frame: 0 until it is tested, and then 1 + whether it matches */
    size_t capacity;
    uint64_t matched;
    uint64_t lumped;
    uint64_t lumped_later;
};

static msprint_error *add_claim(void *context, const struct claim *claim)
{
    struct owner_sums *sums = context;
    const struct frames *frames = &sums->selection->frames;
    if (!ARRAY_RESERVE_ZEROED(sums->matches, sums->capacity, frames->count))
        return error_no_memory();
    uint8_t uncached = 0;
    uint8_t *match = &uncached;
    if (claim->owner) {
        const struct symbol *owner = &sums->symbols->list[claim->number];
        match = symbol_is_no_code(owner) ? match : &sums->matches[claim->owner->frame];
        if (!*match)
            *match = 1 + owner_matches(sums->gauge, frames, claim->owner, owner);
    }
    const struct frame *end = node_frame(claim->end, frames);
    if (*match > 1) {
        sums->matched += claim->bytes;
    } else if (claim->has_cut_name) {
        sums->lumped_later += claim->bytes;
    } else if (end->is_lump) {
        sums->lumped += claim->bytes;
        sums->lumped_later += vouch_for_lump(sums->selection->profile, end) ? 0 : claim->bytes;
    }
    return NULL;
}

/* Finds the most that the limit's owners hold in any tree. */
static msprint_error *read_trees(const struct gauges *gauges, struct gauge *gauge)
{
    struct selection *selection = gauges->selection;
    struct owners owners;
    struct owner_sums sums = {.gauge = gauge, .selection = selection, .symbols = &owners.symbols};
    struct tree tree = {0};
    /* How rows are named must not change the figure. */
    struct owner_rules rules = *gauges->rules;
    rules.naming = (struct naming){0};
    owners_init(&owners, &selection->frames, &rules);
    msprint_error *error = NULL;
    for (size_t i = 0; !error && i < selection->tree_count; i++) {
        sums.matched = sums.lumped = sums.lumped_later = 0;
        error = selection_read(selection, &selection->detailed[i], &tree);
        error = error ? error : owners_visit(&owners, tree.nodes, add_claim, &sums);
        if (!i || sums.matched > gauge->value)
            gauge->snapshot_number = selection->detailed[i].number;
        gauge->value = number_max(gauge->value, sums.matched);
        gauge->value_with_lumps = number_max(gauge->value_with_lumps, sums.matched + sums.lumped);
        gauge->value_with_later_lumps =
            number_max(gauge->value_with_later_lumps, sums.matched + sums.lumped_later);
    }
    gauge->missing = selection->most_missing;
    owners_deinit(&owners);
    tree_deinit(&tree);
    free(sums.matches);
    return error;
}

static msprint_error *read_owners(const struct gauges *gauges, struct gauge *gauge)
{
    /* This refuses a profile with no tree, and warns of a peak with none. */
    const struct snapshot *peak;
    TRY(selection_choose(gauges->selection, (struct tree_choice){.kind = CHOICE_PEAK}, &peak));
    TRY(find_methods(gauge, &gauges->selection->frames));
    return read_trees(gauges, gauge);
}

static msprint_error *read_growth(const struct gauges *gauges, struct gauge *gauge)
{
    struct selection *selection = gauges->selection;
    struct growth growth;
    TRY(read_trees(gauges, gauge));
    TRY(owner_series_init(&gauge->series, selection, gauges->rules));
    TRY(growth_find(&gauge->series, &growth));
    msprint_error *error = NULL;
    if (!growth.has_enough_trees)
        error = error_create(ERROR_REFUSED,
                             "too few trees to tell what grows, so --max-growth cannot pass: there "
                             "are %zu; %s",
                             selection->tree_count, advice_for_trees(selection));
    for (size_t i = 0; !error && i < growth.count; i++) {
        const struct grower *row = &growth.rows[i];
        gauge->value = number_add_saturating(gauge->value, row->growth);
        error = add_owner(
            gauge, &(struct share){.owner = row->owner, .via = row->via, .bytes = row->growth});
    }
    uint64_t rise = growth.heap[NEW] - number_min(growth.heap[NEW], growth.heap[OLD]);
    if (!error && rise > growth.heap[NEW] / NOTABLE_RISE && rise / 2 > gauge->value)
        error =
            warnings_add(&selection->warnings, profile_name(selection->profile),
                         "the heap rose by %s B in the %zu trees that were judged, but mostly not "
                         "steadily, so --max-growth does not count that",
                         number_grouped(rise).string, growth.trees_fitted);
    free(growth.rows);
    gauge->has_owners = true;
    gauge->tree_value = gauge->value;
    /* The figure is by definition what `growth` finds in the file that Massif wrote. */
    gauge->value_with_lumps = gauge->value;
    gauge->value_with_later_lumps =
        number_add_saturating(gauge->value, gauge->value_with_later_lumps);
    return error;
}

static msprint_error *read_gauge(const struct gauges *gauges, struct gauge *gauge)
{
    enum metric metric = gauge->limit->metric;
    if (metric == METRIC_ALLOCATED || metric == METRIC_ALLOCATIONS)
        return read_allocated(gauges, gauge);
    TRY(vouch_for_figure(gauges->selection, metric));
    if (metric_needs_trees(metric))
        return metric == METRIC_GROWTH ? read_growth(gauges, gauge) : read_owners(gauges, gauge);
    gauge->value = summary_of(gauges->selection).values[metric];
    return NULL;
}

msprint_error *gauges_init(struct gauges *gauges, struct selection *selection,
                           const struct budget *budget, const struct owner_rules *rules)
{
    *gauges = (struct gauges){selection, rules, calloc(budget->count, sizeof *gauges->list), 0};
    msprint_error *error = gauges->list ? vouch_for_profile(selection) : error_no_memory();
    while (!error && gauges->count < budget->count) {
        struct gauge *gauge = &gauges->list[gauges->count];
        gauge->limit = &budget->limits[gauges->count++];
        error = read_gauge(gauges, gauge);
    }
    return error_in_file(error, profile_name(selection->profile));
}

msprint_error *gauges_find_owners(struct gauges *gauges, size_t index)
{
    struct gauge *gauge = &gauges->list[index];
    enum metric metric = gauge->limit->metric;
    if (gauge->has_owners || metric == METRIC_STACKS || !gauges->selection->tree_count)
        return NULL;
    return rank(gauges, gauge, gauges->selection,
                metric == METRIC_OWNER ? (struct tree_choice){CHOICE_NUMBER, gauge->snapshot_number}
                                       : explaining_tree(metric));
}

void gauges_deinit(struct gauges *gauges)
{
    for (size_t i = 0; i < gauges->count; i++) {
        struct gauge *gauge = &gauges->list[i];
        free(gauge->methods);
        attribution_deinit(&gauge->owners);
        owner_series_deinit(&gauge->series);
        ranking_deinit(&gauge->ranking);
        selection_deinit(&gauge->counted);
    }
    free(gauges->list);
}
