#include "render/formats.h"

#include <stdlib.h>

#define EXPORT_ADDRESS(name) &export_##name,
const struct export_format *const export_formats[] = {EXPORT_FORMATS(EXPORT_ADDRESS) NULL};

/* As Valgrind names its files: massif.out.1234. */
static bool has_valgrinds_name(struct text name)
{
    uint64_t process;
    return text_take(&name, TEXT("massif.out.")) && number_take(&name, &process) == NUMBER_OK &&
           !name.length;
}

const struct export_format *export_format_of_path(const char *path)
{
    struct text name = path_base_name(text_of(path));
    if (text_ends(name, TEXT(".gz")))
        name.length -= strlen(".gz");
    for (const struct export_format *const *format = export_formats; *format; format++)
        for (struct text endings = text_of((*format)->endings); endings.length;)
            if (text_ends(name, text_split(&endings, ' ')))
                return *format;
    return has_valgrinds_name(name) ? &export_massif : NULL;
}

enum count export_count(const struct selection *selection)
{
    enum count count = selection->options.count;
    if (selection->provenance.measure != MEASURE_ALLOCATED)
        return count;
    return count_is_of_bytes(count) ? COUNT_ALLOCATED_BYTES : COUNT_ALLOCATED_BLOCKS;
}

bool export_has_count(const struct selection *selection, enum count count)
{
    bool is_live = count == COUNT_BYTES || count == COUNT_BLOCKS;
    return profile_has_count(selection->profile, count) &&
           !(is_live && selection->provenance.measure == MEASURE_ALLOCATED);
}

struct text export_command(const struct export_request *request, const msprint_profile *profile)
{
    return request->shows_command ? buffer_text(&profile->header.command)
                                  : command_program(buffer_text(&profile->header.command));
}

// clang-format off
#define NAME_ONLY(words) \
    {.name = {words, sizeof(words) - 1}, .function = {"", 0}, .file = {"", 0}, .object = {"", 0}}
// clang-format on

static const struct frame lump_frame = NAME_ONLY("(below threshold)");
static const struct frame unattributed_frame = NAME_ONLY(UNATTRIBUTED);

/*
 * Gives each sample the depth of its first node that is below the threshold, and leaves it 0 if
 * there is none. As in Massif, callers are told apart by address, and each count is judged alone.
 */
static msprint_error *find_cuts(struct call_tree *calls, const struct view_tree *tree,
                                double threshold, uint16_t *cuts)
{
    uint64_t totals[COUNT_KINDS];
    memcpy(totals, tree->samples->totals, sizeof totals);
    totals[calls->ranked] = snapshot_total(tree->snapshot);
    for (uint32_t number = 1; number < calls->count; number++) {
        const struct call_node *node = &calls->nodes[number];
        bool goes_on = false;
        for (size_t i = 0; call_is_code(node->key) && i < node->cursor_count; i++) {
            uint32_t sample = calls->cursors[node->first_cursor + i].sample;
            uint8_t count = calls->samples[sample].count;
            if ((double)node->amounts[count] * 100 >= threshold * (double)totals[count])
                goes_on = true;
            else if (!cuts[sample])
                cuts[sample] = (uint16_t)node->depth;
        }
        if (goes_on)
            TRY(call_tree_expand(calls, number));
    }
    return NULL;
}

static msprint_error *visit_samples(struct view *view, const struct samples *samples,
                                    const uint16_t *cuts, stack_visitor *visit, void *context)
{
    uint32_t lump;
    uint32_t unattributed;
    TRY(sites_add(&view->sites, &lump_frame, &lump));
    TRY(sites_add(&view->sites, &unattributed_frame, &unattributed));
    uint32_t *sites = malloc((LIMIT_DEPTH + 1) * sizeof *sites);
    if (!sites)
        return error_no_memory();
    msprint_error *error = NULL;
    for (size_t i = 0; !error && i < samples->length; i++) {
        const struct view_stack *stack = view_stack_of(view, &samples->list[i]);
        if (!stack)
            continue;
        size_t depth = cuts[i] ? cuts[i] - 1U : stack->depth;
        memcpy(sites, view->steps + stack->first, depth * sizeof *sites);
        if (cuts[i] || !depth)
            sites[depth++] = cuts[i] ? lump : unattributed;
        error = visit(context, &samples->list[i], sites, depth);
    }
    free(sites);
    return error;
}

msprint_error *export_visit_stacks(const struct export_request *request, enum side side,
                                   stack_visitor *visit, void *context)
{
    struct view *view = request->views[side];
    const struct view_tree *tree = request->trees[side];
    uint16_t *cuts = calloc(tree->samples->length + 1, sizeof *cuts);
    if (!cuts)
        return error_no_memory();
    msprint_error *error = NULL;
    if (request->threshold > 0) {
        struct symbols addresses = {.sites = &view->sites, .naming = {BY_ADDRESS, true}};
        struct call_tree calls = {0};
        error = call_tree_fill(&calls, view, tree,
                               (struct call_shape){.start = FROM_INNERMOST, .symbols = &addresses});
        error = error ? error : find_cuts(&calls, tree, request->threshold, cuts);
        call_tree_deinit(&calls);
        symbols_deinit(&addresses);
    }
    error = error ? error : visit_samples(view, tree->samples, cuts, visit, context);
    free(cuts);
    return error;
}

msprint_error *export_complete_warnings(const struct export_request *request)
{
    if (request->views[OLD])
        TRY(selection_warn(request->views[OLD]->selection, request->warnings));
    TRY(selection_warn(request->selection, request->warnings));
    TRY(filter_warn(&request->selection->options.filter, &request->selection->filter_notes,
                    request->warnings));
    return request->views[NEW] ? patterns_warn(request->views[NEW]->rules.own, request->warnings)
                               : NULL;
}
