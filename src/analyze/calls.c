/*
 * Each count has a tree of its own, which may differ in shape, so the same chain of calls is
 * followed through all of them in step. The ranked count says which chains there are.
 */
#include "analyze/calls.h"

#include <stdlib.h>

struct level {
    struct fork forks[COUNT_KINDS]; /* empty for a count that is not known */
    size_t next_branch;
};

bool calls_name_matches(struct pattern *patterns, const struct symbol *symbol)
{
    struct frame frame = FRAME_NAMED(symbol->name);
    frame.name = symbol->name;
    return patterns_match(patterns, &(struct frames){.list = &frame, .count = 1}, 0);
}

static msprint_error *add_row(struct calls *calls, const struct level *level, struct call row)
{
    if (calls->count == CALLS_MOST_ROWS)
        return error_create(ERROR_REFUSED,
                            "the calls take more than the limit of 1,000,000 rows; ask for fewer "
                            "with --depth, --function or -n");
    if (!ARRAY_RESERVE(calls->rows, calls->capacity, calls->count + 1))
        return error_no_memory();
    for (size_t count = 0; count < COUNT_KINDS; count++) {
        const struct branch *branch = fork_find(&level->forks[count], row.number);
        row.counts[count] = branch ? branch->bytes : 0;
    }
    calls->rows[calls->count++] = row;
    return NULL;
}

static msprint_error *descend(const struct calls *calls, struct level *level, uint32_t number,
                              enum direction direction)
{
    level[1].next_branch = 0;
    for (size_t count = 0; count < COUNT_KINDS; count++)
        TRY(fork_follow(&level->forks[count], fork_find(&level->forks[count], number), direction,
                        !calls->options.functions, &level[1].forks[count]));
    return NULL;
}

static msprint_error *add_side(struct calls *calls, struct level *levels, uint32_t number,
                               enum direction direction)
{
    TRY(descend(calls, levels, number, direction));
    for (uint16_t depth = 1; depth;) {
        struct level *level = &levels[depth];
        const struct fork *ranked = &level->forks[calls->ranking.selection->options.count];
        if (level->next_branch == ranked->count) {
            depth--;
            continue;
        }
        const struct branch *branch = &ranked->branches[level->next_branch++];
        if (branch->number != BRANCH_END)
            TRY(add_row(
                calls, level,
                (struct call){branch->symbol, TEXT(""), branch->number, {0}, depth, direction}));
        if (branch_is_code(branch->number) && depth < calls->options.depth) {
            TRY(descend(calls, level, branch->number, direction));
            depth++;
        }
    }
    return NULL;
}

static msprint_error *add_functions(struct calls *calls, struct level *levels, struct tree *trees)
{
    struct ranking *ranking = &calls->ranking;
    struct pattern *patterns = calls->options.functions;
    for (enum count count = COUNT_BYTES; count < COUNT_KINDS; count++) {
        for (size_t depth = 0; depth <= calls->options.depth; depth++)
            levels[depth].forks[count].owners = &ranking->owners;
        if (!ranking->knows[count])
            continue;
        TRY(selection_read_count(ranking->selection, &ranking->tree.snapshot, count,
                                 &trees[count]));
        TRY((patterns ? fork_at_frames : fork_at_owners)(&levels->forks[count],
                                                         trees[count].nodes));
    }
    for (size_t i = 0, matches = 0; i < ranking->attribution.count; i++) {
        const struct share *share = &ranking->attribution.shares[i];
        if (patterns && !calls_name_matches(patterns, &share->owner))
            continue;
        if (matches++ >= calls->options.most_functions) {
            calls->functions_left_out++;
            continue;
        }
        TRY(add_row(calls, levels,
                    (struct call){.symbol = share->owner,
                                  .via = patterns ? TEXT("") : share->via,
                                  .number = share->number}));
        TRY(add_side(calls, levels, share->number, TO_CALLERS));
        TRY(add_side(calls, levels, share->number, TO_CALLEES));
    }
    return NULL;
}

msprint_error *calls_init(struct calls *calls, struct selection *selection,
                          struct tree_choice choice, const struct owner_rules *rules,
                          struct calls_options options)
{
    *calls = (struct calls){.options = options};
    TRY(ranking_init(&calls->ranking, selection, choice, rules, options.functions != NULL));
    struct level *levels = calloc(options.depth + 1, sizeof *levels);
    if (!levels)
        return error_no_memory();
    struct tree trees[COUNT_KINDS] = {0};
    msprint_error *error = add_functions(calls, levels, trees);
    for (size_t count = 0; count < COUNT_KINDS; count++) {
        for (size_t depth = 0; depth <= options.depth; depth++)
            fork_deinit(&levels[depth].forks[count]);
        tree_deinit(&trees[count]);
    }
    free(levels);
    return error_in_file(error, profile_name(selection->profile));
}

void calls_deinit(struct calls *calls)
{
    ranking_deinit(&calls->ranking);
    free(calls->rows);
}
