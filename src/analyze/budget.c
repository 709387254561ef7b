#include "analyze/budget.h"

#include "base/number.h"

#include <strings.h>

enum { PERCENT_DECIMALS = 6, FRACTION_DECIMALS = 9, BILLION = 1000000000 };

/* value * billionths / 10^9, rounded down, without overflow on the way. */
static uint64_t scale(uint64_t value, uint64_t billionths)
{
    uint64_t fraction = billionths % BILLION;
    uint64_t whole;
    if (__builtin_mul_overflow(value, billionths / BILLION, &whole))
        return UINT64_MAX;
    return number_add_saturating(whole,
                                 value / BILLION * fraction + value % BILLION * fraction / BILLION);
}

/* 0 if it is no unit. */
static uint64_t unit_size(struct text unit)
{
    static const char *const names[][3] = {
        {"", "B", "B"},     {"K", "KiB", "KB"}, {"M", "MiB", "MB"},
        {"G", "GiB", "GB"}, {"T", "TiB", "TB"},
    };
    uint64_t binary = 1;
    uint64_t decimal = 1;
    for (size_t power = 0; power < COUNT_OF(names); power++, binary *= 1024, decimal *= 1000)
        for (size_t i = 0; i < 3; i++)
            if (strlen(names[power][i]) == unit.length &&
                strncasecmp(unit.data, names[power][i], unit.length) == 0)
                return i < 2 ? binary : decimal;
    return 0;
}

static bool parse_size(struct text text, uint64_t *bytes)
{
    uint64_t whole;
    uint64_t billionths = 0;
    enum number_result result = number_take(&text, &whole);
    if (result != NUMBER_TOO_LARGE && text_starts(text, TEXT(".")))
        result = number_take_real(&text, FRACTION_DECIMALS, &billionths);
    uint64_t unit = unit_size(text_trim_start(text));
    /* "1.500" may mean fifteen hundred; it cannot mean a byte and a half. */
    return result == NUMBER_OK && unit && (unit > 1 || !billionths) &&
           !__builtin_mul_overflow(whole, unit, bytes) &&
           !__builtin_add_overflow(*bytes, scale(unit, billionths), bytes);
}

bool limit_parse(struct text text, struct limit *limit)
{
    bool is_rise = text_take(&text, TEXT("+"));
    if (is_rise && text_ends(text, TEXT("%"))) {
        limit->kind = LIMIT_RISE_PERCENT;
        return number_take_real(&text, PERCENT_DECIMALS, &limit->amount) == NUMBER_OK &&
               text.length == 1 && limit->amount <= UINT64_MAX / 10;
    }
    limit->kind = is_rise ? LIMIT_RISE_BYTES : LIMIT_BYTES;
    return parse_size(text, &limit->amount);
}

static uint64_t limit_resolve(struct limit limit, uint64_t baseline)
{
    if (!limit_is_rise(limit))
        return limit.amount;
    return number_add_saturating(baseline, limit.kind == LIMIT_RISE_BYTES
                                               ? limit.amount
                                               : scale(baseline, limit.amount * 10));
}

struct budget budget_resolve(const struct limit limits[METRIC_COUNT],
                             const struct summary *baseline)
{
    struct budget budget = {.has_baseline = baseline != NULL};
    for (size_t metric = 0; metric < METRIC_COUNT; metric++) {
        budget.is_limited[metric] = limits[metric].kind != LIMIT_NONE;
        budget.baseline[metric] = baseline ? baseline->values[metric] : 0;
        budget.limits[metric] = limit_resolve(limits[metric], budget.baseline[metric]);
    }
    return budget;
}

bool budget_is_broken(const struct budget *budget, const struct summary *summary,
                      enum metric metric)
{
    return budget->is_limited[metric] && summary->values[metric] > budget->limits[metric];
}

bool budget_is_broken_by_any(const struct budget *budget, const struct runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
            if (budget_is_broken(budget, &runs->list[i].summary, metric))
                return true;
    return false;
}

msprint_error *budget_admit(const msprint_profile *profile, const struct summary *summary)
{
    const char *cause = NULL;
    if (profile->provenance.caveats & ~(unsigned)CAVEAT_FILTERED)
        cause = "the profile may be cut short, so its true peak is unknown and no budget can pass";
    else if (!summary->values[METRIC_TOTAL])
        cause = "every snapshot is zero, so no budget can pass: Massif saw no allocation; is the "
                "program linked statically, or has it an allocator of its own?";
    return cause ? error_in_file(error_create(ERROR_REFUSED, "%s", cause), profile_name(profile))
                 : NULL;
}
