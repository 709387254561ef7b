#include "check/budget.h"

#include "base/number.h"

#include <stdlib.h>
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
    /* An exponent would be read as the fraction's alone. */
    if (text_contains(text, TEXT("e")) || text_contains(text, TEXT("E")))
        return false;
    enum number_result result = number_take(&text, &whole);
    if (result != NUMBER_TOO_LARGE && text_starts(text, TEXT(".")))
        result = number_take_real(&text, FRACTION_DECIMALS, &billionths);
    uint64_t unit = unit_size(text_trim_start(text));
    /* "1.500" may mean fifteen hundred; it cannot mean a byte and a half. */
    return result == NUMBER_OK && unit && (unit > 1 || !billionths) &&
           !__builtin_mul_overflow(whole, unit, bytes) &&
           !__builtin_add_overflow(*bytes, scale(unit, billionths), bytes);
}

static bool parse_bound(struct text text, enum metric metric, enum bound *bound, uint64_t *amount)
{
    *bound = text_take(&text, TEXT("+")) ? BOUND_RISE : BOUND_ABSOLUTE;
    if (*bound == BOUND_RISE && text_ends(text, TEXT("%"))) {
        *bound = BOUND_RISE_PERCENT;
        return number_take_real(&text, PERCENT_DECIMALS, amount) == NUMBER_OK && text.length == 1 &&
               *amount <= UINT64_MAX / 10;
    }
    return metric == METRIC_ALLOCATIONS ? number_take(&text, amount) == NUMBER_OK && !text.length
                                        : parse_size(text, amount);
}

bool limit_resolve(const struct limit *limit, const uint64_t *baseline, uint64_t *most)
{
    const uint64_t *amounts = limit->amounts;
    *most = limit->has[BOUND_ABSOLUTE] ? amounts[BOUND_ABSOLUTE] : UINT64_MAX;
    if (!baseline)
        return limit->has[BOUND_ABSOLUTE];
    uint64_t rise = limit->has[BOUND_RISE] ? amounts[BOUND_RISE] : UINT64_MAX;
    if (limit->has[BOUND_RISE_PERCENT])
        rise = number_min(rise, scale(*baseline, amounts[BOUND_RISE_PERCENT] * 10));
    *most = number_min(*most, number_add_saturating(*baseline, rise));
    return true;
}

/* Adds it in its place if it is new. */
static msprint_error *find_limit(struct budget *budget, enum metric metric, struct text expression,
                                 size_t *at)
{
    for (*at = 0; *at < budget->count && budget->limits[*at].metric <= metric; ++*at) {
        const struct limit *limit = &budget->limits[*at];
        if (limit->metric == metric &&
            (!limit->expression || text_equals(text_of(limit->expression), expression)))
            return NULL;
    }
    if (!ARRAY_RESERVE(budget->limits, budget->capacity, budget->count + 1))
        return error_no_memory();
    struct limit *limit = &budget->limits[*at];
    memmove(limit + 1, limit, (budget->count++ - *at) * sizeof *limit);
    *limit = (struct limit){.metric = metric};
    if (metric != METRIC_OWNER)
        return NULL;
    limit->expression = strndup(expression.data, expression.length);
    return limit->expression ? patterns_add(&limit->owners, "max-owner", limit->expression, false)
                             : error_no_memory();
}

msprint_error *budget_add(struct budget *budget, enum metric metric, struct text value)
{
    struct text expression = TEXT("");
    if (metric == METRIC_OWNER) {
        size_t sign = text_find_last(value, '=');
        if (sign == TEXT_NOT_FOUND || !sign)
            return error_create(ERROR_USAGE, "takes an expression, '=' and a size (parse=1MiB)");
        expression = text_upto(value, sign);
        value = text_from(value, sign + 1);
    }
    enum bound bound;
    uint64_t amount;
    if (!parse_bound(value, metric, &bound, &amount))
        return error_create(
            ERROR_USAGE, "takes %s",
            metric == METRIC_ALLOCATIONS
                ? "a whole number (100000) or a rise over --baseline (+5%, +100)"
                : "a size (5000000, 64MiB, 1.5GB) or a rise over --baseline (+5%, +1MiB)");
    size_t at;
    TRY(find_limit(budget, metric, expression, &at));
    struct limit *limit = &budget->limits[at];
    limit->amounts[bound] = limit->has[bound] ? number_min(limit->amounts[bound], amount) : amount;
    limit->has[bound] = true;
    return NULL;
}

void budget_deinit(struct budget *budget)
{
    for (size_t i = 0; i < budget->count; i++) {
        patterns_destroy(budget->limits[i].owners);
        free(budget->limits[i].expression);
    }
    free(budget->limits);
}

bool budget_limits(const struct budget *budget, enum metric metric)
{
    for (size_t i = 0; i < budget->count; i++)
        if (budget->limits[i].metric == metric)
            return true;
    return false;
}

bool budget_needs_trees(const struct budget *budget)
{
    return budget->count && metric_needs_trees(budget->limits[budget->count - 1].metric);
}

const struct limit *budget_rise(const struct budget *budget)
{
    for (size_t i = 0; i < budget->count; i++)
        if (limit_has_rise(&budget->limits[i]))
            return &budget->limits[i];
    return NULL;
}
