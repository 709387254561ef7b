#include "analyze/ranking.h"

#include <stdlib.h>

msprint_error *ranked_rows_add(struct ranked_rows *rows, struct ranked_row row)
{
    if (!ARRAY_RESERVE(rows->list, rows->capacity, rows->count_with_empty + 1))
        return error_no_memory();
    rows->list[rows->count_with_empty++] = row;
    rows->count += row.amount > 0;
    return NULL;
}

static msprint_error *add_row(struct ranking *ranking, uint32_t node)
{
    struct call_tree *calls = &ranking->calls;
    struct ranked_row row = {.symbol = call_symbol(calls, node),
                             .via = TEXT(""),
                             .node = node,
                             .amount = call_amount(calls, node)};
    memcpy(row.amounts, calls->nodes[node].amounts, sizeof row.amounts);
    if (calls->shape.start == FROM_OWNERS) {
        const struct view_stack *stack;
        TRY(call_heaviest_via(calls, node, &stack));
        TRY(view_via(ranking->view, stack, &row.via));
    }
    return ranked_rows_add(&ranking->rows, row);
}

msprint_error *ranking_fill(struct ranking *ranking, struct view *view,
                            const struct view_tree *tree, struct call_shape shape)
{
    struct call_tree *calls = &ranking->calls;
    ranking->view = view;
    ranking->tree = tree;
    ranking->rows.count = ranking->rows.count_with_empty = 0;
    memset(ranking->unattributed, 0, sizeof ranking->unattributed);
    TRY(call_tree_fill(calls, view, tree, shape));
    ranking->rows.tree = tree;
    FOR_EACH_CALL (node, calls, CALL_ROOT)
        if (call_is_code(calls->nodes[node].key))
            TRY(add_row(ranking, node));
        else
            memcpy(ranking->unattributed, calls->nodes[node].amounts, sizeof ranking->unattributed);
    return NULL;
}

msprint_error *ranking_choose(struct ranking *ranking, struct view *view, struct tree_choice choice,
                              struct call_shape shape)
{
    const struct view_tree *tree;
    TRY(view_choose(view, choice, &tree));
    return ranking_fill(ranking, view, tree, shape);
}

void ranking_deinit(struct ranking *ranking)
{
    call_tree_deinit(&ranking->calls);
    free(ranking->rows.list);
    *ranking = (struct ranking){0};
}

msprint_error *ranking_heaviest_path(struct ranking *ranking, const struct ranked_row *row,
                                     struct call_path *path)
{
    struct call_tree *calls = &ranking->calls;
    uint32_t node = row->node;
    if (calls->shape.start == FROM_OWNERS) {
        const struct view_stack *stack;
        TRY(call_heaviest_via(calls, node, &stack));
        TRY(call_tree_expand(calls, node));
        node = call_find(calls, node, stack->via);
    }
    while (node) {
        TRY(call_path_add(path, calls, node));
        TRY(call_heaviest_child(calls, node, &node));
    }
    return NULL;
}

bool ranking_is_mostly_nameless(const struct ranking *ranking)
{
    const struct ranked_rows *rows = &ranking->rows;
    uint64_t nameless = 0;
    for (size_t i = 0; i < rows->count; i++)
        nameless += text_equals(rows->list[i].symbol.name, TEXT("???")) ? rows->list[i].amount : 0;
    return nameless > (ranking->tree->total - ranking->tree->unattributed) / 2;
}
