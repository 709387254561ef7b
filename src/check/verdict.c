#include "check/verdict.h"

#include <stdlib.h>

msprint_error *verdict_note_values(struct run *run, const struct measurements *measurements)
{
    if (!(run->results = calloc(measurements->count, sizeof *run->results)))
        return error_no_memory();
    for (; run->result_count < measurements->count; run->result_count++)
        run->results[run->result_count].value = measurements->list[run->result_count].figure.value;
    return NULL;
}

msprint_error *verdict_reach(struct run *run, const struct measurements *measurements,
                             const struct run *baseline)
{
    run->baseline = baseline;
    if (baseline)
        TRY(validate_baseline(baseline, run));
    for (size_t i = 0; i < measurements->count; i++) {
        const struct measurement *measurement = &measurements->list[i];
        struct result *result = &run->results[i];
        result->is_limited = limit_resolve(
            measurement->limit, baseline ? &baseline->results[i].value : NULL, &result->most);
        if (!result->is_limited || result_is_over(result))
            continue;
        TRY(validate_pass(measurement->limit, &measurement->figure, result->most));
        if (baseline && limit_has_rise(measurement->limit))
            TRY(validate_rise(baseline, run, measurement->limit->metric));
    }
    return NULL;
}

static msprint_error *keep_rises(struct runs *runs, struct result *result,
                                 const struct measurement *measurement, const struct changes *diff,
                                 size_t most)
{
    size_t room = diff->count < most ? diff->count : most;
    struct blame *blame = result->blame = malloc(sizeof *blame + room * sizeof *blame->rows);
    if (!blame)
        return error_no_memory();
    *blame = (struct blame){measurement->snapshot_number, measurement->tree_value, 0};
    for (const struct change *row = diff->rows; row < diff->rows + diff->count; row++)
        if (row->bytes[NEW] > row->bytes[OLD] && blame->count < room)
            TRY(runs_pack_change(runs, row, &blame->rows[blame->count++]));
    return NULL;
}

msprint_error *verdict_blame(struct runs *runs, struct measurements *measurements,
                             const struct measurements *baseline, size_t most_owners)
{
    static const struct ranked_rows nothing;
    for (size_t i = 0; i < measurements->count; i++) {
        struct result *result = &runs_last(runs)->results[i];
        const struct measurement *measurement = &measurements->list[i];
        if (!result_is_over(result))
            continue;
        TRY(measurements_find_owners(measurements, i));
        if (!measurement->has_owners)
            continue;
        struct changes diff;
        msprint_error *error =
            changes_find(baseline ? &baseline->list[i].owners : &nothing, &measurement->owners,
                         measurements->view.rules.naming.granularity, &diff);
        error = error ? error : keep_rises(runs, result, measurement, &diff, most_owners);
        free(diff.rows);
        TRY(error);
    }
    return NULL;
}

msprint_error *verdict_screen(const struct budget *budget, const msprint_profile *profile,
                              const struct selection_options *options,
                              const struct owner_rules *rules, bool *fails)
{
    /* One limit at a time, since a rise is not held here, and its figure need not be known. */
    for (size_t i = 0; i < budget->count && !*fails; i++) {
        const struct budget one = {.limits = &budget->limits[i], .count = 1};
        struct selection selection;
        struct measurements measurements = {0};
        uint64_t most;
        if (!limit_resolve(one.limits, NULL, &most))
            continue;
        msprint_error *error = selection_init(&selection, profile, options);
        error = error ? error : measurements_init(&measurements, &selection, &one, rules);
        error = error ? error : validate_pass(one.limits, &measurements.list->figure, most);
        *fails = error || measurements.list->figure.value > most;
        measurements_deinit(&measurements);
        selection_deinit(&selection);
        if (error && error->kind != ERROR_REFUSED)
            return error;
        error_destroy(error);
    }
    return NULL;
}
