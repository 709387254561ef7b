#include "analyze/history.h"

#include <stdlib.h>

/* The sizes that were last asked for. */
struct history_sum {
    uint64_t *sizes; /* by tree */
    uint32_t *trees; /* those that are not 0 */
    size_t count;
};

/* Visits every sample that counts. The first pass counts them by stack, and the second places them.
 */
static void distribute(struct history *history, bool places)
{
    const struct view *view = history->view;
    for (uint32_t tree = 0; tree < view->selection->tree_count; tree++) {
        const struct samples *samples = view->trees[tree].samples;
        for (size_t i = 0; i < samples->length; i++) {
            const struct sample *sample = &samples->list[i];
            const struct view_stack *stack = view_stack_of(view, sample);
            if (!stack || sample->count != view->selection->options.count)
                continue;
            size_t number = (size_t)(stack - view->stacks);
            if (!places) {
                history->starts[number + 2]++;
                if (sample->amount > history->peaks.list[number].amount)
                    history->peaks.list[number] = *sample;
                continue;
            }
            size_t at = history->starts[number + 1]++;
            history->trees[at] = tree;
            history->amounts[at] = sample->amount;
        }
    }
}

/* A counting sort, which keeps each stack's samples in the order of their trees. */
static msprint_error *sort_by_stack(struct history *history)
{
    size_t stacks = history->view->stack_count;
    struct samples *peaks = &history->peaks;
    history->starts = calloc(stacks + 2, sizeof *history->starts);
    peaks->list = calloc(stacks + 1, sizeof *peaks->list);
    if (!history->starts || !peaks->list)
        return error_no_memory();
    distribute(history, false);
    for (size_t i = 0; i < stacks; i++)
        history->starts[i + 2] += history->starts[i + 1];
    history->trees = calloc(history->starts[stacks + 1] + 1, sizeof *history->trees);
    history->amounts = calloc(history->starts[stacks + 1] + 1, sizeof *history->amounts);
    if (!history->trees || !history->amounts)
        return error_no_memory();
    distribute(history, true);
    for (size_t i = 0; i < stacks; i++)
        if (peaks->list[i].amount)
            peaks->list[peaks->length++] = peaks->list[i];
    return NULL;
}

msprint_error *history_fill(struct history *history, struct view *view)
{
    size_t tree_count = view->selection->tree_count;
    history->view = view;
    TRY(view_read_all(view));
    struct history_sum *sum = history->sum = calloc(1, sizeof *sum);
    if (!sum || !(sum->sizes = calloc(tree_count + 1, sizeof *sum->sizes)) ||
        !(sum->trees = calloc(tree_count + 1, sizeof *sum->trees)))
        return error_no_memory();
    TRY(sort_by_stack(history));
    return call_tree_fill(&history->paths, view, &(struct view_tree){.samples = &history->peaks},
                          EXACT_PATHS);
}

void history_deinit(struct history *history)
{
    call_tree_deinit(&history->paths);
    free(history->peaks.list);
    free(history->starts);
    free(history->trees);
    free(history->amounts);
    if (history->sum) {
        free(history->sum->sizes);
        free(history->sum->trees);
    }
    free(history->sum);
    *history = (struct history){0};
}

static void add_stack(const struct history *history, const struct sample *peak)
{
    struct history_sum *sum = history->sum;
    size_t stack = (size_t)(view_stack_of(history->view, peak) - history->view->stacks);
    for (size_t at = history->starts[stack]; at < history->starts[stack + 1]; at++) {
        uint32_t tree = history->trees[at];
        if (!sum->sizes[tree])
            sum->trees[sum->count++] = tree;
        sum->sizes[tree] += history->amounts[at];
    }
}

const uint64_t *history_sizes(const struct history *history, const uint32_t *nodes, size_t count)
{
    const struct call_tree *paths = &history->paths;
    struct history_sum *sum = history->sum;
    while (sum->count)
        sum->sizes[sum->trees[--sum->count]] = 0;
    for (size_t i = 0; i < count; i++) {
        const struct call_node *node = &paths->nodes[nodes[i]];
        for (size_t at = node->first_cursor; at < node->first_cursor + node->cursor_count; at++)
            add_stack(history, &paths->samples[paths->cursors[at].sample]);
    }
    return sum->sizes;
}

size_t history_last_tree(const struct history *history)
{
    size_t last = 0;
    for (size_t i = 0; i < history->sum->count; i++)
        last = (size_t)number_max(last, history->sum->trees[i]);
    return last;
}

msprint_error *history_samples(const struct history *history, const uint32_t *nodes, size_t count,
                               size_t tree, struct samples *samples)
{
    const struct call_tree *paths = &history->paths;
    *samples = (struct samples){.list = samples->list, .capacity = samples->capacity};
    for (size_t i = 0; i < count; i++) {
        const struct call_node *node = &paths->nodes[nodes[i]];
        for (size_t at = node->first_cursor; at < node->first_cursor + node->cursor_count; at++) {
            struct sample sample = paths->samples[paths->cursors[at].sample];
            size_t stack = (size_t)(view_stack_of(history->view, &sample) - history->view->stacks);
            for (size_t each = history->starts[stack]; each < history->starts[stack + 1]; each++) {
                sample.amount = history->trees[each] == tree ? history->amounts[each] : 0;
                TRY(samples_add(samples, sample));
            }
        }
    }
    return NULL;
}
