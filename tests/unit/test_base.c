#include "base/intern.h"
#include "base/number.h"
#include "base/schedule.h"
#include "base/spool.h"
#include "support/unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

TEST(fixed_point_equals_printf_even_on_ties)
{
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i++) {
        uint64_t divisor = i % 2 ? 8000 : 1 + random_below(&seed, 1000000);
        double value = (double)random_below(&seed, UINT64_C(1) << i % 50) / (double)divisor;
        char wanted[64];
        (void)snprintf(wanted, sizeof wanted, "%.*f", i % 4, value);
        assert_string_equal(number_fixed(value, (unsigned)i % 4).string, wanted);
    }
}

TEST(integers_are_grouped_in_threes)
{
    assert_string_equal(number_grouped(0).string, "0");
    assert_string_equal(number_grouped(999).string, "999");
    assert_string_equal(number_grouped(1000).string, "1,000");
    assert_string_equal(number_grouped(UINT64_MAX).string, "18,446,744,073,709,551,615");
    assert_int_equal(number_grouped(UINT64_MAX).length, 26);
    assert_string_equal(number_plain(UINT64_MAX).string, "18446744073709551615");
}

TEST(sizes_never_show_1024_of_a_unit)
{
    assert_string_equal(number_size(1023).string, "1023 B");
    assert_string_equal(number_size(1536).string, "1.5 KiB");
    assert_string_equal(number_size(1048575).string, "1.0 MiB");
    assert_string_equal(number_size(UINT64_MAX).string, "16.0 EiB");
}

static uint64_t real(const char *string, int scale, enum number_result wanted)
{
    struct text text = text_of(string);
    uint64_t value;
    assert_int_equal(number_take_real(&text, scale, &value), wanted);
    return value;
}

TEST(reals_are_scaled_and_rounded_exactly)
{
    assert_int_equal(real("1.25", 3, NUMBER_OK), 1250);
    assert_int_equal(real("0.0135", 3, NUMBER_OK), 14);
    assert_int_equal(real("1e+06", 0, NUMBER_OK), 1000000);
    assert_int_equal(real("15E-1", 0, NUMBER_OK), 2);
    assert_int_equal(real("18446744073709551615", 0, NUMBER_OK), UINT64_MAX);
    real("18446744073709551615.5", 0, NUMBER_TOO_LARGE);
    real("1e20", 0, NUMBER_TOO_LARGE);
    real(".", 0, NUMBER_MISSING);
}

TEST(printable_text_escapes_controls_and_broken_utf8)
{
    struct buffer out = {0};
    buffer_append_printable(&out,
                            TEXT("a\033\0\xc3\xa9\xe9\xc2\x9b\xed\xa0\x80\xf0\x9f\x98\x80\xe2"));
    assert_text(buffer_text(&out), TEXT("a\\x1b\\x00\xc3\xa9\\xe9\\xc2\\x9b\\xed\\xa0\\x80"
                                        "\xf0\x9f\x98\x80\\xe2"));
    buffer_deinit(&out);
}

TEST(printable_text_escapes_bidirectional_controls_and_not_their_neighbours)
{
    static const struct {
        unsigned code;
        bool is_control;
    } cases[] = {{0x200D, false}, {0x200E, true}, {0x200F, true},  {0x2010, false}, {0x2027, false},
                 {0x2028, true},  {0x202A, true}, {0x202E, true},  {0x202F, false}, {0x2065, false},
                 {0x2066, true},  {0x2069, true}, {0x206A, false}, {0x302E, false}};
    char escape[TEXT_ESCAPE_SIZE];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        unsigned code = cases[i].code;
        const char bytes[] = {(char)(0xE0 | code >> 12), (char)(0x80 | (code >> 6 & 0x3F)),
                              (char)(0x80 | (code & 0x3F))};
        struct text text = {bytes, sizeof bytes};
        assert_int_equal(text_next_printable(&text, escape).data == escape, cases[i].is_control);
    }
    assert_text(text_next_printable(&TEXT("\xd8\x9c"), escape), TEXT("\\xd8"));
}

TEST(an_error_keeps_the_first_place_that_it_is_given)
{
    msprint_error *error = error_at_line(error_create(ERROR_DAMAGED, "bad %d", 1), 7);
    error = error_append(error_in_file(error_in_file(error_at_line(error, 9), "a"), "b"), "; so");
    assert_string_equal(error->message, "a:7: bad 1; so");
    assert_string_equal(error->cause, "bad 1; so");
    error_destroy(error);
}

TEST(an_index_gives_each_number_of_a_hash_once_as_it_grows_and_wraps_around)
{
    static const uint32_t hashes[] = {UINT32_MAX, 1, UINT32_MAX - 1};
    struct index index = {0};
    for (uint32_t count = 0; count < 600; count++) {
        uint32_t hash = hashes[count % COUNT_OF(hashes)];
        uint64_t wanted = 0;
        uint64_t sum = 0;
        assert_ok(index_add(&index, hash, count));
        for (uint32_t number = count % COUNT_OF(hashes); number <= count;
             number += COUNT_OF(hashes))
            wanted += number + 1;
        FOR_EACH_CANDIDATE (slot, &index, hash)
            sum += slot->number + 1;
        assert_int_equal(sum, wanted);
        assert_null(index_seek(&index, 2, 2));
    }
    free(index.slots);
}

TEST(interning_tells_apart_strings_that_differ_only_in_the_middle)
{
    struct intern set = {0};
    for (uint32_t i = 0; i < 2 * 5000; i++) {
        char string[80];
        (void)snprintf(string, sizeof string, "the same sixteen %05" PRIu32 " and the same end",
                       i % 5000);
        uint32_t number;
        assert_ok(intern_add(&set, text_of(string), &number));
        assert_int_equal(number, i % 5000);
        assert_string_equal(set.strings[number].data, string);
    }
    intern_deinit(&set);
}

TEST(interning_many_at_once_gives_the_numbers_that_one_at_a_time_does)
{
    enum { LONGEST = 120 };
    struct intern one_by_one = {0};
    struct intern at_once = {0};
    for (size_t length = 1; length <= LONGEST; length++) {
        for (size_t at = 0; at < length; at++) {
            char plain[LONGEST];
            char changed[LONGEST];
            memset(plain, 'a', length);
            memset(changed, 'a', length);
            changed[at] = 'b';
            const struct text strings[] = {{plain, length}, {changed, length}, {plain, length}};
            uint32_t numbers[COUNT_OF(strings)];
            assert_ok(intern_add_all(&at_once, strings, COUNT_OF(strings), numbers));
            for (size_t i = 0; i < COUNT_OF(strings); i++) {
                uint32_t number;
                assert_ok(intern_add(&one_by_one, strings[i], &number));
                assert_int_equal(numbers[i], number);
            }
        }
    }
    intern_deinit(&one_by_one);
    intern_deinit(&at_once);
}

TEST(a_spool_gives_back_any_range_from_memory_or_file)
{
    struct text all = TEXT("abcdefghijklmnopqrstuvwxyz");
    struct spool spool;
    assert_ok(spool_init(&spool, 7));
    writer_text(&spool.writer, text_upto(all, 3));
    writer_text(&spool.writer, text_from(all, 3));
    assert_true(spool.fd >= 0);
    for (size_t start = 0; start <= all.length; start++) {
        for (size_t end = start; end <= all.length; end++) {
            struct buffer copy = {0};
            struct writer out;
            assert_ok(writer_init(&out, 5, drain_to_buffer, &copy));
            spool_copy(&spool, start, end, &out);
            assert_ok(writer_flush(&out));
            assert_text(buffer_text(&copy), text_from(text_upto(all, end), start));
            writer_deinit(&out);
            buffer_deinit(&copy);
        }
    }
    spool_deinit(&spool);
}

static void count_call(void *context, size_t index)
{
    ((int *)context)[index]++;
}

TEST(each_job_runs_once_on_any_number_of_threads)
{
    int calls[500] = {0};
    for (unsigned threads = 0; threads < 5; threads++)
        schedule_each(COUNT_OF(calls), threads, count_call, calls);
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_int_equal(calls[i], 5);
}

struct counter {
    int next;
    int slots[RELAY_SLOTS];
};

static bool count_up(void *context, size_t slot)
{
    struct counter *counter = context;
    counter->slots[slot] = counter->next++;
    return counter->next < 1000;
}

TEST(a_relay_keeps_the_order_and_can_be_stopped_early)
{
    for (int wanted = 0; wanted <= 1000; wanted += 250) {
        struct counter counter = {0};
        struct relay *relay = relay_create(count_up, &counter);
        assert_non_null(relay);
        for (int i = 0; i < wanted; i++)
            assert_int_equal(counter.slots[relay_take(relay)], i);
        relay_destroy(relay);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_point_equals_printf_even_on_ties),
        cmocka_unit_test(integers_are_grouped_in_threes),
        cmocka_unit_test(sizes_never_show_1024_of_a_unit),
        cmocka_unit_test(reals_are_scaled_and_rounded_exactly),
        cmocka_unit_test(printable_text_escapes_controls_and_broken_utf8),
        cmocka_unit_test(printable_text_escapes_bidirectional_controls_and_not_their_neighbours),
        cmocka_unit_test(an_error_keeps_the_first_place_that_it_is_given),
        cmocka_unit_test(an_index_gives_each_number_of_a_hash_once_as_it_grows_and_wraps_around),
        cmocka_unit_test(interning_tells_apart_strings_that_differ_only_in_the_middle),
        cmocka_unit_test(interning_many_at_once_gives_the_numbers_that_one_at_a_time_does),
        cmocka_unit_test(a_spool_gives_back_any_range_from_memory_or_file),
        cmocka_unit_test(each_job_runs_once_on_any_number_of_threads),
        cmocka_unit_test(a_relay_keeps_the_order_and_can_be_stopped_early),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
