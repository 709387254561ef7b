#include "analyze/view.h"

#include "analyze/shared_names.h"

#include <stdlib.h>

void view_init(struct view *view, struct selection *selection, const struct owner_rules *rules)
{
    *view = (struct view){.selection = selection,
                          .rules = *rules,
                          .sites.frames = &selection->profile->frames,
                          .sites.program =
                              command_program(buffer_text(&selection->profile->header.command)),
                          .symbols = {.sites = &view->sites, .naming = rules->naming}};
}

void view_deinit(struct view *view)
{
    symbols_deinit(&view->symbols);
    sites_deinit(&view->sites);
    free(view->named_frames.list);
    free(view->trees);
    free(view->by_stack);
    free(view->stacks);
    free(view->steps);
    stacks_deinit(&view->vias);
    intern_deinit(&view->texts);
}

msprint_error *view_learn_names(struct view *view, const msprint_profile *other, bool yields)
{
    const struct frames *own = &view->selection->profile->frames;
    view->named_frames = (struct frames){.count = own->count, .file_count = own->file_count};
    view->sites.frames = &view->named_frames;
    return shared_names_complete(view->selection->profile, other, yields, &view->named_frames.list);
}

/* Even sites that one pattern drops meet the others, so that none seems to match nothing. */
static msprint_error *test_new_sites(struct view *view)
{
    struct selection *selection = view->selection;
    for (; view->tested_sites < view->sites.count; view->tested_sites++) {
        struct site *site = &view->sites.list[view->tested_sites];
        site->is_users = view->rules.own ? patterns_match(view->rules.own, site->frame, site->name)
                                         : site->code >= CODE_LIBRARY;
        TRY(filter_test(&selection->options.filter, &selection->filter_notes, site->frame,
                        site->name, &site->matches));
    }
    return NULL;
}

/* Puts the stack's sites after the view's steps, without yet counting them among those. */
static msprint_error *find_sites(struct view *view, uint32_t stack, size_t *depth)
{
    const msprint_profile *profile = view->selection->profile;
    const struct stack_link *links = profile->stacks.links;
    size_t length = 0;
    for (uint32_t at = stack; at; at = links[at].callee)
        length++;
    if ((view->steps_walked += length) > VIEW_MOST_STEPS)
        return error_create(ERROR_REFUSED,
                            "the distinct stacks have more frames than the limit of 100,000,000; "
                            "give Massif a smaller --depth or a larger --threshold");
    if (!ARRAY_RESERVE(view->steps, view->step_capacity, view->step_count + length + 1))
        return error_no_memory();
    uint32_t *steps = view->steps + view->step_count;
    for (*depth = length; length--; stack = links[stack].callee)
        steps[length] = links[stack].frame;
    TRY(sites_of_stack(&view->sites, steps, *depth));
    return test_new_sites(view);
}

/* Sets *entry if the filters drop the stack. Otherwise --alloc-fn may shorten it. */
static msprint_error *apply_filters(struct view *view, uint32_t *steps, size_t *depth,
                                    uint64_t amount, uint32_t *entry)
{
    const struct filter *filter = &view->selection->options.filter;
    struct filter_notes *notes = &view->selection->filter_notes;
    const struct site *site = NULL;
    struct filter_walk walk = {0};
    unsigned matches = filter->focus ? 0 : MATCHES_FOCUS;
    size_t start = 0;
    for (size_t at = 0; at < *depth; at++) {
        site = &view->sites.list[steps[at]];
        if ((matches |= site->matches) & MATCHES_IGNORE) {
            *entry = VIEW_DROPPED;
            return NULL;
        }
        if (site->matches & MATCHES_ALLOCATOR) {
            filter_note_cut(notes, &walk, site->name, amount);
            start = at + 1;
        }
        if (filter->allocators && site->code >= CODE_LIBRARY)
            TRY(filter_note_function(notes, &walk, site->frame, site->name, site->matches));
    }
    if (!(matches & MATCHES_FOCUS))
        *entry = site && site->frame->is_lump ? VIEW_UNTESTED : VIEW_DROPPED;
    *depth -= start;
    memmove(steps, steps + start, *depth * sizeof *steps);
    return NULL;
}

static struct site_stack sites_of(const struct view *view, const struct view_stack *stack)
{
    return (struct site_stack){view->sites.list, view->steps + stack->first, stack->depth};
}

static msprint_error *find_owner(struct view *view, struct view_stack *stack)
{
    const uint32_t *steps = view->steps + stack->first;
    stack->owner = owner_of(sites_of(view, stack), &view->rules,
                            view->selection->provenance.measure == MEASURE_PAGES);
    stack->owner_site = stack->owner.is_known ? steps[stack->owner.at] : NO_SITE;
    for (size_t at = 0; stack->owner.is_known && at <= stack->owner.at; at++)
        TRY(stacks_extend(&view->vias, &stack->via, steps[at]));
    if (!stack->owner.overhead)
        return NULL;
    uint32_t *known = &view->overhead_sites[stack->owner.overhead];
    if (!*known) {
        TRY(sites_add(&view->sites, overhead_frame((enum overhead)stack->owner.overhead), known));
        view->tested_sites = ++*known;
    }
    stack->owner_site = *known - 1;
    return NULL;
}

static msprint_error *add_stack(struct view *view, const struct sample *sample)
{
    const struct selection_options *options = &view->selection->options;
    uint32_t *entry = &view->by_stack[sample->stack];
    size_t depth = 0;
    TRY(find_sites(view, sample->stack, &depth));
    if (filter_is_active(&options->filter))
        TRY(apply_filters(view, view->steps + view->step_count, &depth,
                          sample->count == options->count ? sample->amount : 0, entry));
    if (*entry != VIEW_UNREAD)
        return NULL;
    /* No profiler gives a lump callers, but the format allows it. */
    for (size_t at = 0; at + 1 < depth; at++)
        if (view->sites.list[view->steps[view->step_count + at]].frame->is_lump)
            depth = at + 1;
    struct view_stack stack = {.first = (uint32_t)view->step_count, .depth = (uint16_t)depth};
    TRY(find_owner(view, &stack));
    if (!ARRAY_RESERVE(view->stacks, view->stack_capacity, view->stack_count + 1))
        return error_no_memory();
    view->step_count += depth;
    *entry = (uint32_t)view->stack_count + VIEW_FIRST_KEPT;
    view->stacks[view->stack_count++] = stack;
    return NULL;
}

/* A label rounds its percentage to hundredths. */
uint64_t view_most_in_place(const struct view_tree *tree, const struct frame *lump, uint64_t amount)
{
    if (lump->threshold == NO_THRESHOLD)
        return amount;
    double share = ((double)lump->threshold + 0.5) / 10000;
    return number_min(amount, number_round((double)snapshot_total(tree->snapshot) * share));
}

static void add_to_sums(const struct view *view, const struct view_stack *stack, uint64_t amount,
                        struct view_tree *tree)
{
    const struct frame *lump = view_lump(view, stack);
    if (lump)
        tree->most_hidden = number_max(tree->most_hidden, view_most_in_place(tree, lump, amount));
    if (!stack->owner.is_known || stack->owner.is_in_doubt)
        tree->concealed += amount;
    if (stack->owner.is_known)
        return;
    tree->unattributed += amount;
    tree->stackless += stack->depth ? 0 : amount;
    tree->cut_off += lump && lump->is_cut ? amount : 0;
}

static msprint_error *read_tree(struct view *view, size_t index)
{
    struct selection *selection = view->selection;
    enum count count = selection->options.count;
    const struct snapshot *snapshot = &selection->detailed[index];
    const struct stored_tree *stored = profile_tree(selection->profile, snapshot);
    const struct samples *samples = &stored->samples;
    struct view_tree tree = {.snapshot = snapshot, .samples = samples};
    for (size_t i = 0; i < samples->length; i++) {
        const struct sample *sample = &samples->list[i];
        if (view->by_stack[sample->stack] == VIEW_UNREAD)
            TRY(add_stack(view, sample));
        const struct view_stack *stack = view_stack_of(view, sample);
        tree.totals[sample->count] += stack ? sample->amount : 0;
        if (sample->count == count && stack)
            add_to_sums(view, stack, sample->amount, &tree);
        else if (sample->count == count && view->by_stack[sample->stack] == VIEW_UNTESTED)
            tree.untested += sample->amount;
    }
    tree.total = tree.totals[count];
    tree.missing = snapshot->heap - number_min(snapshot->heap, samples->totals[count]);
    view->trees[index] = tree;
    struct filter_notes *notes = &selection->filter_notes;
    notes->most_untested = number_max(notes->most_untested, tree.untested);
    if (tree.missing && !selection->first_with_missing)
        selection->first_with_missing = snapshot;
    if (stored->has_excess && !selection->first_with_excess)
        selection->first_with_excess = snapshot;
    return NULL;
}

msprint_error *view_read(struct view *view, size_t index, const struct view_tree **tree)
{
    const msprint_profile *profile = view->selection->profile;
    if (!view->trees)
        view->trees = calloc(view->selection->tree_count, sizeof *view->trees);
    if (!view->by_stack)
        view->by_stack = calloc(stacks_count(&profile->stacks), sizeof *view->by_stack);
    if (!view->trees || !view->by_stack)
        return error_no_memory();
    *tree = &view->trees[index];
    return (*tree)->snapshot ? NULL : error_in_file(read_tree(view, index), profile_name(profile));
}

msprint_error *view_read_all(struct view *view)
{
    const struct view_tree *tree;
    for (size_t i = 0; i < view->selection->tree_count; i++)
        TRY(view_read(view, i, &tree));
    return NULL;
}

msprint_error *view_choose(struct view *view, struct tree_choice choice,
                           const struct view_tree **tree)
{
    const struct snapshot *snapshot;
    TRY(selection_choose(view->selection, choice, &snapshot));
    return view_read(view, (size_t)(snapshot - view->selection->detailed), tree);
}

uint64_t view_sum_cut_short(const struct view *view, const struct view_tree *tree)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < tree->samples->length; i++) {
        const struct sample *sample = &tree->samples->list[i];
        const struct view_stack *stack = view_stack_of(view, sample);
        if (stack && sample->count == view->selection->options.count && !stack->owner.overhead &&
            stack_is_cut_short(sites_of(view, stack)))
            sum += sample->amount;
    }
    return sum;
}

msprint_error *view_via(struct view *view, const struct view_stack *stack, struct text *via)
{
    struct buffer names = {0};
    owner_write_via(sites_of(view, stack), stack->owner.at, &view->rules, &names);
    *via = names.length ? buffer_text(&names) : TEXT("");
    msprint_error *error =
        names.length && !names.failed ? intern_keep(&view->texts, via) : buffer_check(&names);
    buffer_deinit(&names);
    return error;
}
