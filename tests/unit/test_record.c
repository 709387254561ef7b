#include "support/unit.h"

#include "record/assemble.h"
#include "record/checkpoints.h"
#include "record/watcher.h"

static void checkpoints_take_at_most_a_twentieth_of_the_time(void **state)
{
    (void)state;
    assert_int_equal(checkpoint_pause(10000, 0), 10000);
    assert_int_equal(checkpoint_pause(10000, 400), 10000);
    assert_int_equal(checkpoint_pause(10000, 3000), 60000);
}

static void a_long_series_stays_even_and_keeps_its_ends_and_peak(void **state)
{
    (void)state;
    enum { KEPT = 50, TAKEN = 5000, PEAK_TIME = 1234 };
    struct snapshot table[KEPT];
    size_t count = 0;
    for (uint64_t time = 0; time < TAKEN; time++) {
        if (count == KEPT) {
            size_t dropped = watcher_snapshot_to_drop(table, count--);
            memmove(table + dropped, table + dropped + 1, (count - dropped) * sizeof *table);
        }
        table[count++] = (struct snapshot){.time = time, .heap = time == PEAK_TIME ? 2 : 1};
    }
    assert_int_equal(table[0].time, 0);
    assert_int_equal(table[KEPT - 1].time, TAKEN - 1);
    bool has_peak = false;
    for (size_t i = 1; i < KEPT; i++) {
        has_peak |= table[i].time == PEAK_TIME;
        assert_in_range(table[i].time - table[i - 1].time, 1, 3 * TAKEN / KEPT);
    }
    assert_true(has_peak);
}

static void a_series_keeps_its_trees_when_its_pile_is_rebuilt(void **state)
{
    (void)state;
    enum { TAKEN = 3 * WATCHER_MOST_SNAPSHOTS + 7 };
    static struct watcher watcher;
    for (uint64_t time = 1; time <= TAKEN; time++) {
        struct collector one;
        struct collector_plan plan = store_plan(NULL);
        struct snapshot snapshot = {.time = time, .heap = time, .kind = SNAPSHOT_DETAILED};
        struct node_record root = {time, " root", 5, 0, NODE_LEAF | NODE_LAST};
        assert_null(collector_init(&one, &plan, ""));
        assert_null(collector_begin(&one, &snapshot));
        assert_null(collector_nodes(&one, &root, 1));
        assert_null(collector_end(&one));
        assert_null(collector_finish(&one));
        assert_null(watcher_add(&watcher, one.profile));
        collector_deinit(&one);
        assert_in_range(collector_count(&watcher.pile.collector), 1, 2 * WATCHER_MOST_SNAPSHOTS);
    }
    msprint_profile *series;
    assert_null(watcher_copy(&watcher, SIZE_MAX, STORE_NODES, &series));
    assert_int_equal(series->snapshot_count, WATCHER_MOST_SNAPSHOTS);
    assert_int_equal(series->snapshots[0].time, 1);
    assert_int_equal(series->snapshots[WATCHER_MOST_SNAPSHOTS - 1].time, TAKEN);
    for (size_t i = 0; i < series->snapshot_count; i++)
        assert_int_equal(profile_tree(series, &series->snapshots[i])->nodes->bytes,
                         series->snapshots[i].time);
    profile_destroy(series);
    watcher_deinit(&watcher);
}

static void a_saved_header_has_no_private_path_and_no_line_break(void **state)
{
    (void)state;
    struct header header = {0};
    buffer_append_text(&header.description,
                       TEXT("desc: --depth=5 --massif-out-file=/tmp/msprint-a/profile.%p "
                            "--alloc-fn=a\nb --xtree-memory-file=mine.ms\n"));
    buffer_append_text(&header.command, TEXT("sh -c a\nb"));
    assert_null(assemble_tidy_header(&header));
    assert_string_equal(header.description.data,
                        "desc: --depth=5 --alloc-fn=a b --xtree-memory-file=mine.ms\n");
    assert_string_equal(header.command.data, "sh -c a b");
    buffer_deinit(&header.description);
    buffer_deinit(&header.command);
}

static void a_program_is_the_systems_only_in_its_directories(void **state)
{
    (void)state;
    struct log log = {.start = &log};
    buffer_append_text(&log.executable, TEXT("/lib/cpp"));
    assert_false(log_is_of_own_program(&log));
    buffer_truncate(&log.executable, 0);
    buffer_append_text(&log.executable, TEXT("/libxml2/runtest"));
    assert_true(log_is_of_own_program(&log));
    buffer_deinit(&log.executable);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checkpoints_take_at_most_a_twentieth_of_the_time),
        cmocka_unit_test(a_long_series_stays_even_and_keeps_its_ends_and_peak),
        cmocka_unit_test(a_series_keeps_its_trees_when_its_pile_is_rebuilt),
        cmocka_unit_test(a_saved_header_has_no_private_path_and_no_line_break),
        cmocka_unit_test(a_program_is_the_systems_only_in_its_directories),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
