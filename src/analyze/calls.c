#include "analyze/calls.h"

#include <stdlib.h>

static msprint_error *add_row(struct calls *calls, const struct call_tree *tree, uint32_t number,
                              struct text via)
{
    const struct call_node *node = &tree->nodes[number];
    if (calls->count == CALLS_MOST_ROWS)
        return error_create(ERROR_REFUSED,
                            "the calls take more than the limit of 1,000,000 rows; ask for fewer "
                            "with --depth, --function or -n");
    if (!ARRAY_RESERVE(calls->rows, calls->capacity, calls->count + 1))
        return error_no_memory();
    struct call *row = &calls->rows[calls->count++];
    *row = (struct call){.symbol = call_symbol(tree, number),
                         .via = via,
                         .depth = (uint16_t)(node->depth - 1),
                         .is_code = call_is_code(node->key),
                         .direction = tree->shape.direction};
    memcpy(row->counts, node->amounts, sizeof row->counts);
    return NULL;
}

static msprint_error *add_below(struct calls *calls, struct call_tree *tree, uint32_t function)
{
    for (uint32_t node = function; node == function || tree->nodes[node].depth > 1;) {
        bool is_shown = tree->nodes[node].key != CALL_END && call_amount(tree, node);
        bool descends = is_shown && call_is_code(tree->nodes[node].key) &&
                        tree->nodes[node].depth <= calls->options.depth;
        if (is_shown && node != function)
            TRY(add_row(calls, tree, node, TEXT("")));
        if (descends)
            TRY(call_tree_expand(tree, node));
        node = call_next(tree, node, descends);
    }
    return NULL;
}

static msprint_error *add_functions(struct calls *calls)
{
    struct ranking *ranking = &calls->ranking;
    struct pattern *patterns = calls->options.functions;
    for (size_t i = 0, matches = 0; i < ranking->rows.count; i++) {
        const struct ranked_row *row = &ranking->rows.list[i];
        if (patterns && !patterns_match_name(patterns, row->symbol.name))
            continue;
        if (matches++ >= calls->options.most_functions) {
            calls->functions_left_out++;
            continue;
        }
        /* The two trees have the same rows, and so the same numbers for them. */
        TRY(add_row(calls, &ranking->calls, row->node, row->via));
        TRY(add_below(calls, &ranking->calls, row->node));
        TRY(add_below(calls, &calls->callees, row->node));
    }
    return NULL;
}

msprint_error *calls_init(struct calls *calls, struct view *view, struct tree_choice choice,
                          struct calls_options options)
{
    struct call_shape shape = {.start = options.functions ? FROM_ALL_FRAMES : FROM_OWNERS,
                               .hides_runtime = !options.functions,
                               .folds_recursion = true};
    calls->options = options;
    TRY(ranking_choose(&calls->ranking, view, choice, shape));
    shape.direction = TO_CALLEES;
    TRY(call_tree_fill(&calls->callees, view, calls->ranking.tree, shape));
    return error_in_file(add_functions(calls), profile_name(view->selection->profile));
}

void calls_deinit(struct calls *calls)
{
    ranking_deinit(&calls->ranking);
    call_tree_deinit(&calls->callees);
    free(calls->rows);
}
