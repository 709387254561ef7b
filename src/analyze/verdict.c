#include "analyze/verdict.h"

#include "analyze/vouch.h"

#include <stdlib.h>

msprint_error *verdict_note_values(struct run *run, const struct gauges *gauges)
{
    if (!(run->results = calloc(gauges->count, sizeof *run->results)))
        return error_no_memory();
    for (; run->result_count < gauges->count; run->result_count++)
        run->results[run->result_count].value = gauges->list[run->result_count].value;
    return NULL;
}

msprint_error *verdict_reach(struct run *run, const struct gauges *gauges,
                             const struct run *baseline)
{
    run->baseline = baseline;
    if (baseline)
        TRY(vouch_for_baseline(baseline, run, &gauges->selection->warnings));
    for (size_t i = 0; i < gauges->count; i++) {
        struct result *result = &run->results[i];
        result->is_limited = limit_resolve(
            gauges->list[i].limit, baseline ? &baseline->results[i].value : NULL, &result->most);
        if (result->is_limited && !result_is_over(result))
            TRY(vouch_for_pass(gauges->selection, &gauges->list[i], result->most));
    }
    return NULL;
}

static msprint_error *keep_rises(struct runs *runs, struct result *result,
                                 const struct gauge *gauge, const struct diff *diff, size_t most)
{
    size_t room = diff->count < most ? diff->count : most;
    struct blame *blame = result->blame = malloc(sizeof *blame + room * sizeof *blame->rows);
    if (!blame)
        return error_no_memory();
    *blame = (struct blame){gauge->snapshot_number, gauge->tree_value, 0};
    for (const struct change *row = diff->rows; row < diff->rows + diff->count; row++)
        if (row->bytes[NEW] > row->bytes[OLD] && blame->count < room)
            TRY(runs_pack_change(runs, row, &blame->rows[blame->count++]));
    return NULL;
}

msprint_error *verdict_blame(struct runs *runs, struct gauges *gauges,
                             const struct gauges *baseline, size_t most_owners)
{
    static const struct attribution nothing;
    for (size_t i = 0; i < gauges->count; i++) {
        struct result *result = &runs_last(runs)->results[i];
        const struct gauge *gauge = &gauges->list[i];
        if (!result_is_over(result))
            continue;
        TRY(gauges_find_owners(gauges, i));
        if (!gauge->has_owners)
            continue;
        struct diff diff;
        TRY(diff_owners(baseline ? &baseline->list[i].owners : &nothing, &gauge->owners,
                        gauges->rules->naming.grain, &diff));
        msprint_error *error = keep_rises(runs, result, gauge, &diff, most_owners);
        free(diff.rows);
        TRY(error);
    }
    return NULL;
}
