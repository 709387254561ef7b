#include "support/unit.h"

#include "analyze/tree_reader.h"
#include "base/width.h"
#include "render/page/axis.h"
#include "render/page/chart.h"

#include <stdlib.h>

enum { SEEDS = 300 };

struct fixture {
    struct selected all;
    struct view view;
    struct warnings warnings;
    struct export_request request;
};

static void fixture_init(struct fixture *fixture, struct text input)
{
    *fixture =
        (struct fixture){.request = {.views[NEW] = &fixture->view, .warnings = &fixture->warnings}};
    struct selection *selection = fixture->request.selection =
        must_select(&fixture->all, input, NULL);
    view_init(&fixture->view, selection, &(struct owner_rules){0});
    const struct snapshot *peak =
        choice_find((struct tree_choice){0}, selection->detailed, selection->tree_count);
    if (peak)
        assert_ok(view_read(&fixture->view, (size_t)(peak - selection->detailed),
                            &fixture->request.trees[NEW]));
}

static void fixture_deinit(struct fixture *fixture)
{
    view_deinit(&fixture->view);
    warnings_deinit(&fixture->warnings);
    selected_deinit(&fixture->all);
}

static void for_random_profiles(void (*check)(struct fixture *fixture))
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct buffer input = {0};
        random_profile(seed, seed % 2 ? STYLE_ANY : STYLE_CONSISTENT, &input);
        struct fixture fixture;
        fixture_init(&fixture, buffer_text(&input));
        check(&fixture);
        fixture_deinit(&fixture);
        buffer_deinit(&input);
    }
}

static void check_timeline(struct fixture *fixture)
{
    struct chart chart;
    assert_ok(chart_init(&chart, &fixture->request, 0));
    const struct timeline timeline = chart.bands.sides[NEW];
    assert_ptr_equal(timeline.peak->snapshot, selection_peak(&fixture->all.selection));
    assert_ptr_equal(timeline.chosen->tree, fixture->request.trees[NEW]);
    double position = 0;
    for (size_t i = 0; i < timeline.point_count; i++) {
        const struct point *point = &timeline.points[i];
        uint64_t sum = 0;
        for (size_t band = 0; band < BAND_COUNT; band++)
            sum = number_add_saturating(sum, point->bytes[band]);
        assert_int_equal(sum, snapshot_total(point->snapshot));
        assert_true(point->position >= position && point->position <= 1);
        position = point->position;
    }
    chart_deinit(&chart);
}

static void append_massif(const struct fixture *fixture, size_t capacity, struct buffer *out)
{
    struct writer writer;
    assert_ok(writer_init(&writer, capacity, drain_to_buffer, out));
    assert_ok(export_massif.write(&fixture->request, &writer));
    assert_ok(writer_flush(&writer));
    writer_deinit(&writer);
}

static void check_massif(struct fixture *fixture)
{
    struct buffer roomy = {0};
    struct buffer cramped = {0};
    append_massif(fixture, 1000, &roomy);
    append_massif(fixture, 7, &cramped);
    assert_text(buffer_text(&roomy), buffer_text(&cramped));
    buffer_deinit(&roomy);
    buffer_deinit(&cramped);
}

TEST(massif_is_the_same_with_no_room_for_its_fast_path)
{
    for_random_profiles(check_massif);
}

TEST(bands_sum_to_each_total)
{
    for_random_profiles(check_timeline);
}

TEST(a_spike_is_drawn_only_while_the_heap_shows_it)
{
    // clang-format off
    struct text input = TEXT(HEADER
        SNAPSHOT("0", "0", "50", "empty")
        SNAPSHOT("1", "10", "100", "detailed") "n1: 100 root\n n0: 100 0x1: base (a.c:1)\n"
        SNAPSHOT("2", "20", "110", "empty")
        SNAPSHOT("3", "30", "1120", "peak") "n3: 1120 root\n n0: 1000 0x2: spike (a.c:2)\n"
            " n0: 100 0x1: base (a.c:1)\n n0: 20 0x3: drip (a.c:3)\n");
    // clang-format on
    struct fixture fixture;
    fixture_init(&fixture, input);
    struct chart chart;
    assert_ok(chart_init(&chart, &fixture.request, 0));
    static const char *const names[] = {"spike", "base", "drip"};
    static const uint64_t between[] = {0, 100, 10};
    for (size_t band = 0; band < COUNT_OF(names); band++) {
        assert_text(chart.legend[band].owner.name, text_of(names[band]));
        assert_int_equal(chart.bands.sides[NEW].points[2].bytes[band], between[band]);
    }
    assert_int_equal(chart.bands.sides[NEW].points[0].bytes[BAND_UNKNOWN], 50);
    chart_deinit(&chart);
    fixture_deinit(&fixture);
}

TEST(bands_go_on_after_the_last_tree_as_far_as_the_heap_does)
{
    // clang-format off
    struct text input = TEXT(HEADER
        SNAPSHOT("0", "0", "100", "detailed") "n2: 100 root\n n0: 80 0x1: leak (a.c:1)\n"
            " n0: 20 0x2: rest (a.c:2)\n"
        SNAPSHOT("1", "10", "130", "empty")
        SNAPSHOT("2", "20", "50", "empty"));
    // clang-format on
    struct fixture fixture;
    fixture_init(&fixture, input);
    struct chart chart;
    assert_ok(chart_init(&chart, &fixture.request, 0));
    const struct point *points = chart.bands.sides[NEW].points;
    assert_int_equal(points[1].bytes[0], 80);
    assert_int_equal(points[1].bytes[BAND_UNKNOWN], 30);
    assert_in_range(points[2].bytes[0], 40, 42);
    chart_deinit(&chart);
    fixture_deinit(&fixture);
}

TEST(a_long_timeline_keeps_its_spikes_its_dips_and_the_chosen_tree)
{
    struct buffer input = {0};
    buffer_format(&input, HEADER);
    for (unsigned i = 0; i < 9000; i++) {
        unsigned heap = i == 1234 ? 900 : i == 4321 ? 1 : i == 7001 ? 50 : 100;
        bool has_tree = i / 2 == 3500;
        buffer_format(&input, SNAPSHOT("%u", "%u", "%u", "%s"), i, i, heap,
                      has_tree ? "detailed" : "empty");
        if (has_tree)
            buffer_format(&input, "n0: %u root\n", heap);
    }
    struct fixture fixture;
    fixture_init(&fixture, buffer_text(&input));
    assert_ok(view_read(&fixture.view, 1, &fixture.request.trees[NEW]));
    struct chart chart;
    assert_ok(chart_init(&chart, &fixture.request, 0));
    const struct timeline *timeline = &chart.bands.sides[NEW];
    assert_in_range(timeline->point_count, 400, 1400);
    assert_int_equal(timeline->peak->snapshot->number, 1234);
    assert_int_equal(timeline->chosen->snapshot->number, 7001);
    uint64_t lowest = UINT64_MAX;
    for (size_t i = 0; i < timeline->point_count; i++)
        lowest = number_min(lowest, timeline->points[i].snapshot->heap);
    assert_int_equal(lowest, 1);
    chart_deinit(&chart);
    fixture_deinit(&fixture);
    buffer_deinit(&input);
}

static msprint_error *sum_stack(void *sum, const struct sample *sample, const uint32_t *sites,
                                size_t depth)
{
    assert_true(sites && depth);
    *(uint64_t *)sum += sample->count == COUNT_BYTES ? sample->amount : 0;
    return NULL;
}

static void check_stacks(struct fixture *fixture)
{
    for (unsigned percent = 0; fixture->request.trees[NEW] && percent <= 100; percent += 20) {
        uint64_t sum = 0;
        fixture->request.threshold = percent;
        assert_ok(export_visit_stacks(&fixture->request, NEW, sum_stack, &sum));
        assert_int_equal(sum, fixture->request.trees[NEW]->total);
    }
}

TEST(stacks_sum_to_their_tree_at_any_threshold)
{
    for_random_profiles(check_stacks);
}

static void check_pruning(struct fixture *fixture)
{
    const struct view_tree *peak = fixture->request.trees[NEW];
    if (!peak || !snapshot_total(peak->snapshot) ||
        profile_tree(fixture->all.profile, peak->snapshot)->has_excess)
        return;
    double least = (double)snapshot_total(peak->snapshot) / 8;
    uint64_t large[2] = {0};
    uint64_t own[2];
    for (int is_pruned = 0; is_pruned < 2; is_pruned++) {
        struct tree_reader reader = tree_reader_create(&fixture->all.selection, is_pruned * 12.5);
        assert_ok(tree_reader_read(&reader, peak->snapshot));
        for (size_t i = 1; i < reader.tree.nodes->span; i++) {
            const msprint_node *node = &reader.tree.nodes[i];
            if (node_frame(node, &reader.frames)->is_lump)
                continue;
            large[is_pruned] += (double)node->bytes >= least;
            assert_true(!is_pruned || (double)node->bytes >= least * 0.999999);
        }
        own[is_pruned] = node_own_bytes(reader.tree.nodes);
        tree_reader_deinit(&reader);
    }
    assert_int_equal(large[1], large[0]);
    assert_int_equal(own[1], own[0]);
}

TEST(pruning_lumps_the_small_nodes_and_no_others)
{
    for_random_profiles(check_pruning);
}

static void assert_axis(struct axis axis, const char *wanted)
{
    struct buffer got = {0};
    for (size_t i = 0; i < axis.tick_count; i++) {
        assert_true(axis.ticks[i].position >= 0 && axis.ticks[i].position <= 1);
        buffer_format(&got, "%s ", axis.ticks[i].label.string);
    }
    buffer_append_text(&got, text_of(axis.unit));
    assert_text(buffer_text(&got), text_of(wanted));
    buffer_deinit(&got);
}

TEST(axes_have_round_numbers_in_a_fitting_unit)
{
    assert_axis(axis_of_bytes(0), "0 1 bytes");
    assert_axis(axis_of_bytes(900), "0 200 400 600 800 bytes");
    assert_axis(axis_of_bytes(1 << 20), "0.0 0.2 0.4 0.6 0.8 1.0 MiB");
    assert_axis(axis_of_bytes(UINT64_MAX), "0 5 10 15 EiB");
    assert_axis(axis_of_time(0, 150000, TIME_MILLISECONDS), "0.0 0.5 1.0 1.5 2.0 2.5 minutes");
    assert_axis(axis_of_time(4100, 9000, TIME_INSTRUCTIONS), "5 6 7 8 9 thousand instructions");
    assert_axis(axis_of_time(7, 7, TIME_MILLISECONDS), "ms");
    assert_axis(axis_of_time(UINT64_MAX - 1, UINT64_MAX, TIME_MILLISECONDS),
                "18,446,744,073,709,551,614 18,446,744,073,709,551,615 ms");
}

TEST(lines_end_between_words_and_never_inside_a_character)
{
    struct text rest = TEXT("std::vector::push\xff\xe6\xbc\xa2\xe5\xad\x97 x");
    assert_text(width_take_line(&rest, 15), TEXT("std::vector::"));
    assert_text(width_take_line(&rest, 7), TEXT("push"));
    assert_text(width_take_line(&rest, 7), TEXT("\xff\xe6\xbc\xa2"));
    assert_int_equal(width_of(rest), 4);
}

static void check_formats(struct fixture *fixture)
{
    for (size_t i = 0; export_formats[i]; i++) {
        const struct export_format *format = export_formats[i];
        if (format->content == CONTENT_TREE && !fixture->request.trees[NEW])
            continue;
        struct buffer written = {0};
        struct writer out;
        assert_ok(writer_init(&out, 4096, drain_to_buffer, &written));
        assert_ok(format->write(&fixture->request, &out));
        assert_ok(writer_flush(&out));
        if (format == &export_massif) {
            msprint_profile *again = must_load(buffer_text(&written));
            assert_int_equal(again->snapshot_count, fixture->all.profile->snapshot_count);
            assert_int_equal(again->tree_count, fixture->all.profile->tree_count);
            profile_destroy(again);
        }
        writer_deinit(&out);
        buffer_deinit(&written);
    }
}

TEST(every_format_takes_any_profile)
{
    for_random_profiles(check_formats);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(massif_is_the_same_with_no_room_for_its_fast_path),
        cmocka_unit_test(bands_sum_to_each_total),
        cmocka_unit_test(a_spike_is_drawn_only_while_the_heap_shows_it),
        cmocka_unit_test(bands_go_on_after_the_last_tree_as_far_as_the_heap_does),
        cmocka_unit_test(a_long_timeline_keeps_its_spikes_its_dips_and_the_chosen_tree),
        cmocka_unit_test(stacks_sum_to_their_tree_at_any_threshold),
        cmocka_unit_test(pruning_lumps_the_small_nodes_and_no_others),
        cmocka_unit_test(axes_have_round_numbers_in_a_fitting_unit),
        cmocka_unit_test(lines_end_between_words_and_never_inside_a_character),
        cmocka_unit_test(every_format_takes_any_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
