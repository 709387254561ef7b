#include "check/budget.h"
#include "support/unit.h"

/* What the values, joined by '&', allow together; 0 if one is refused. */
static uint64_t most_of(enum metric metric, const char *values, uint64_t baseline)
{
    struct budget budget = {0};
    struct text rest = text_of(values);
    msprint_error *error;
    uint64_t most = 0;
    do
        error = budget_add(&budget, metric, text_split(&rest, '&'));
    while (!error && rest.length);
    if (!error) {
        assert_int_equal(budget.count, 1);
        assert_true(limit_resolve(budget.limits, &baseline, &most));
    }
    error_destroy(error);
    budget_deinit(&budget);
    return most;
}

static uint64_t bytes_of(const char *values, uint64_t baseline)
{
    return most_of(METRIC_HEAP, values, baseline);
}

TEST(sizes_and_rises_are_exact)
{
    assert_int_equal(bytes_of("5000000", 0), 5000000);
    assert_int_equal(bytes_of("64MiB", 0), 64 << 20);
    assert_int_equal(bytes_of("64m", 0), 64 << 20);
    assert_int_equal(bytes_of("1.5GB", 0), 1500000000);
    assert_int_equal(bytes_of("0.1 kB", 0), 100);
    assert_int_equal(bytes_of("+1K", 10), 1034);
    assert_int_equal(bytes_of("+5%", 1000), 1050);
    assert_int_equal(bytes_of("+0.1%", 1999), 2000);
    assert_int_equal(bytes_of("+300%", UINT64_MAX / 2), UINT64_MAX);
    static const char *const wrong[] = {"", "5%", "-1", "1.5", "1,000", "5X", "M", "99999999999T"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(bytes_of(wrong[i], 1), 0);
}

TEST(the_lowest_limit_holds_in_any_order)
{
    assert_int_equal(bytes_of("+5%&1M", 1000), 1050);
    assert_int_equal(bytes_of("1M&+5%", 1000), 1050);
    assert_int_equal(bytes_of("7&+5%&9", 1000), 7);
    assert_int_equal(bytes_of("+20&+5%&+30", 1000), 1020);
    assert_int_equal(bytes_of("+1%&+20&+5%", 1000), 1010);
}

TEST(a_number_of_allocations_has_no_unit)
{
    assert_int_equal(most_of(METRIC_ALLOCATIONS, "100&+5%", 20), 21);
    assert_int_equal(most_of(METRIC_ALLOCATIONS, "1K", 20), 0);
}

TEST(an_owner_is_split_at_the_last_sign_and_limits_keep_their_order)
{
    struct budget budget = {0};
    assert_ok(budget_add(&budget, METRIC_OWNER, TEXT("operator==+1K")));
    assert_ok(budget_add(&budget, METRIC_OWNER, TEXT("b=2")));
    assert_ok(budget_add(&budget, METRIC_TOTAL, TEXT("3")));
    assert_int_equal(budget.count, 3);
    assert_int_equal(budget.limits[0].metric, METRIC_TOTAL);
    assert_string_equal(budget.limits[1].expression, "operator=");
    assert_string_equal(budget.limits[2].expression, "b");
    assert_false(limit_resolve(&budget.limits[1], NULL, &(uint64_t){0}));
    budget_deinit(&budget);
    static const char *const wrong[] = {"a", "=1", "a=", "(=1"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(most_of(METRIC_OWNER, wrong[i], 1), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_and_rises_are_exact),
        cmocka_unit_test(the_lowest_limit_holds_in_any_order),
        cmocka_unit_test(a_number_of_allocations_has_no_unit),
        cmocka_unit_test(an_owner_is_split_at_the_last_sign_and_limits_keep_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
