#include "tui/history.h"

#include <stdlib.h>

struct named_owner {
    struct symbol identity;
    uint32_t number;
};

static int compare_names(const void *a, const void *b)
{
    return symbol_compare(&((const struct named_owner *)a)->identity,
                          &((const struct named_owner *)b)->identity);
}

static msprint_error *fill(struct history *history, const msprint_profile *profile,
                           const struct selection_options *options, const struct owner_rules *rules)
{
    const struct owner_series *series = &history->series;
    TRY(selection_init(&history->selection, profile, options));
    TRY(owner_series_init(&history->series, &history->selection, rules));
    if (selection_has_timeline(&history->selection))
        TRY(growth_find(series, &history->growth));
    if (!(history->by_name = calloc(series->owner_count + 1, sizeof *history->by_name)))
        return error_no_memory();
    for (uint32_t number = 0; number < series->owner_count; number++)
        if (series->of_owners.starts[number] != series->of_owners.starts[number + 1])
            history->by_name[history->named_count++] = (struct named_owner){
                symbol_identity(series->symbols[number], rules->naming.grain), number};
    qsort(history->by_name, history->named_count, sizeof *history->by_name, compare_names);
    return NULL;
}

msprint_error *history_create(const msprint_profile *profile,
                              const struct selection_options *options,
                              const struct owner_rules *rules, struct history **history)
{
    *history = calloc(1, sizeof **history);
    msprint_error *error = *history ? fill(*history, profile, options, rules) : error_no_memory();
    if (error) {
        history_destroy(*history);
        *history = NULL;
    }
    return error;
}

void history_destroy(struct history *history)
{
    if (!history)
        return;
    free(history->by_name);
    free(history->growth.rows);
    owner_series_deinit(&history->series);
    selection_deinit(&history->selection);
    free(history);
}

bool history_find(const struct history *history, const struct symbol *owner, uint32_t *number)
{
    struct named_owner key = {symbol_identity(*owner, history->series.owners.rules.naming.grain),
                              0};
    const struct named_owner *found =
        bsearch(&key, history->by_name, history->named_count, sizeof key, compare_names);
    *number = found ? found->number : 0;
    return found != NULL;
}
