#include "check/verdict.h"

#include <stdlib.h>

msprint_error *verdict_note_values(struct run *run, const struct measurements *measurements)
{
    free(run->results);
    run->result_count = 0;
    if (!(run->results = calloc(measurements->count, sizeof *run->results)))
        return error_no_memory();
    for (; run->result_count < measurements->count; run->result_count++)
        run->results[run->result_count].value = measurements->list[run->result_count].figure.value;
    return NULL;
}

bool verdict_breaks_summary(const struct budget *budget, const struct run *run)
{
    for (size_t i = 0; i < budget->count && !metric_needs_trees(budget->limits[i].metric); i++) {
        uint64_t most;
        limit_resolve(&budget->limits[i], &run->baseline->results[i].value, &most);
        if (run->summary.values[budget->limits[i].metric] > most)
            return true;
    }
    return false;
}

/* Trees catch the top of a sawtooth only by luck. If its usual size holds, one tooth is allowed. */
static msprint_error *allow_for_teeth(const struct measurement *old, const struct measurement *new,
                                      struct result *result, struct selection *selection)
{
    uint64_t top = number_add_saturating(old->figure.value, old->tooth);
    uint64_t most;
    if (!old->tooth || !limit_has_rise(new->limit) ||
        !limit_resolve(new->limit, &old->usual, &most) || new->usual > most)
        return NULL;
    limit_resolve(new->limit, &top, &result->most);
    return warnings_add(&selection->warnings, profile_name(selection->profile),
                        "%s keeps rising and falling, and its usual size holds, so its limit "
                        "allows for %s B that the baseline's trees may have missed",
                        new->limit->expression, number_grouped(old->tooth).string);
}

msprint_error *verdict_reach(struct run *run, const struct measurements *measurements,
                             const struct measurements *old)
{
    const struct run *baseline = run->baseline;
    if (baseline)
        TRY(validate_baseline(baseline, run));
    for (size_t i = 0; i < measurements->count; i++) {
        const struct measurement *measurement = &measurements->list[i];
        struct result *result = &run->results[i];
        if (baseline)
            result->old_value =
                number_max(old ? old->list[i].figure.value : 0, baseline->results[i].value);
        result->is_limited =
            limit_resolve(measurement->limit, baseline ? &result->old_value : NULL, &result->most);
        if (old && result_is_over(result))
            TRY(allow_for_teeth(&old->list[i], measurement, result, measurements->view.selection));
        if (!result->is_limited || result_is_over(result))
            continue;
        TRY(validate_pass(measurement->limit, &measurement->figure, result->most));
        if (baseline && limit_has_rise(measurement->limit))
            TRY(validate_rise(baseline, run, measurement->limit->metric));
    }
    return NULL;
}

static msprint_error *keep_rises(struct runs *runs, struct result *result,
                                 const struct measurement *measurement, struct diff *diff,
                                 size_t most)
{
    const struct changes *changes = &diff->changes;
    size_t room = changes->count < most ? changes->count : most;
    struct blame *blame = result->blame = malloc(sizeof *blame + room * sizeof *blame->rows);
    if (!blame)
        return error_no_memory();
    *blame = (struct blame){measurement->snapshot_number, measurement->tree_value, 0};
    for (struct change *row = changes->rows; row < changes->rows + changes->count; row++) {
        if (row->bytes[NEW] <= row->bytes[OLD] || row->only_crosses_threshold ||
            blame->count == room)
            continue;
        TRY(measurement->view ? diff_find_caller(diff, row) : NULL);
        TRY(runs_pack_change(runs, row, &blame->rows[blame->count++]));
    }
    return NULL;
}

/* With no old owners, the change is from nothing. */
static msprint_error *compare(struct diff *diff, const struct measurement *old,
                              const struct measurement *new, enum granularity granularity)
{
    static const struct ranked_rows no_rows;
    static const struct samples no_samples;
    static const struct view_tree no_tree = {.samples = &no_samples};
    if (!new->view)
        return changes_find(old ? &old->growers : &no_rows, &new->growers, granularity,
                            &diff->changes);
    bool has_old = old && old->view;
    return diff_init(
        diff, (struct view *[]){has_old ? old->view : new->view, new->view},
        (const struct view_tree *[]){has_old ? &old->owners_tree : &no_tree, &new->owners_tree});
}

msprint_error *verdict_blame(struct runs *runs, struct measurements *measurements,
                             struct measurements *old, size_t most_owners)
{
    for (size_t i = 0; i < measurements->count; i++) {
        struct result *result = &runs_last(runs)->results[i];
        const struct measurement *measurement = &measurements->list[i];
        if (!result_is_over(result))
            continue;
        TRY(measurements_find_owners(measurements, i));
        TRY(old ? measurements_find_owners(old, i) : NULL);
        if (!measurement->has_owners)
            continue;
        struct diff diff = {0};
        msprint_error *error = compare(&diff, old ? &old->list[i] : NULL, measurement,
                                       measurements->view.rules.naming.granularity);
        error = error ? error : keep_rises(runs, result, measurement, &diff, most_owners);
        diff_deinit(&diff);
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
        error =
            error ? error : measurements_init(&measurements, &selection, &one, rules, NULL, NEW);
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
