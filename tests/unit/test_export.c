#include "support/unit.h"

#include "analyze/invert.h"
#include "analyze/prune.h"
#include "render/page/chart.h"
#include "render/xml.h"

enum { SEEDS = 300 };

struct fixture {
    msprint_profile *profile;
    struct owner_rules rules;
    struct warnings warnings;
    struct history history;
    struct export_request request;
};

static void fixture_init(struct fixture *fixture, struct text input)
{
    *fixture = (struct fixture){.profile = must_load(input)};
    struct export_request *request = &fixture->request;
    assert_ok(view_apply(&(struct view){0}, VIEW_FOR_ANSWERS, fixture->profile));
    *request =
        (struct export_request){.profile = fixture->profile,
                                .tree = choice_find((struct tree_choice){0}, fixture->profile),
                                .rules = &fixture->rules,
                                .warnings = &fixture->warnings,
                                .history = &fixture->history};
    assert_ok(owners_create(fixture->profile, &fixture->rules, &request->owners));
    assert_ok(history_init(&fixture->history, fixture->profile, request->owners));
}

static void fixture_deinit(struct fixture *fixture)
{
    history_deinit(&fixture->history);
    owners_destroy(fixture->request.owners);
    profile_destroy(fixture->profile);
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
    struct timeline timeline;
    assert_ok(timeline_init(&timeline, &fixture->history, fixture->request.tree, 0));
    assert_ptr_equal(timeline.peak->snapshot, profile_peak(fixture->profile));
    assert_ptr_equal(timeline.chosen->tree, fixture->request.tree);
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
    timeline_deinit(&timeline);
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
        assert_text(chart.bands[band].owner.name, text_of(names[band]));
        assert_int_equal(chart.timeline.points[2].bytes[band], between[band]);
    }
    assert_int_equal(chart.timeline.points[0].bytes[BAND_UNKNOWN], 50);
    chart_deinit(&chart);
    fixture_deinit(&fixture);
}

/* The inverted node that a stack ends at, found the slow way. */
static const msprint_node *follow(const struct inversion *inversion, const struct sites *sites,
                                  const msprint_node *frame)
{
    const msprint_node *at = inversion->nodes;
    for (; frame->depth; frame -= frame->ascent) {
        const msprint_node *found = at;
        FOR_EACH_CHILD (child, at)
            found = child->label == sites_number(sites, frame) ? child : found;
        assert_ptr_not_equal(found, at);
        at = found;
    }
    return at;
}

static void check_inversion(struct fixture *fixture)
{
    const msprint_profile *profile = fixture->profile;
    struct sites sites;
    struct inversion inversion = {0};
    assert_ok(sites_init(&sites, profile, profile->trees, profile->tree_count, false));
    for (size_t i = 0; i < profile->tree_count; i++) {
        const msprint_node *root = profile->trees[i].nodes;
        assert_ok(invert_tree(&inversion, &sites, root, true, 0));
        uint64_t *ending = test_calloc(inversion.count, sizeof *ending);
        for (const msprint_node *node = root; node < root + root->span; node++)
            if (node_own_bytes(node))
                ending[follow(&inversion, &sites, node) - inversion.nodes] += node_own_bytes(node);
        for (size_t at = 0; at < inversion.count; at++)
            assert_int_equal(node_own_bytes(&inversion.nodes[at]), ending[at]);
        test_free(ending);
    }
    inversion_deinit(&inversion);
    sites_deinit(&sites);
}

TEST(inverting_keeps_every_stack)
{
    for_random_profiles(check_inversion);
}

TEST(inverting_raises_its_floor_when_stacks_share_no_callers)
{
    enum { TEETH = 3000 };
    struct buffer input = {0};
    buffer_format(&input, HEADER SNAPSHOT("0", "0", "3000", "peak") "n1: 3000 root\n");
    for (unsigned i = 0; i < TEETH; i++)
        buffer_format(&input, "n%d: %u f%u\n", i + 1 < TEETH, TEETH - i, i);
    msprint_profile *profile = must_load(buffer_text(&input));
    struct sites sites;
    struct inversion inversion = {0};
    assert_ok(sites_init(&sites, profile, profile->trees, 1, false));
    assert_ok(invert_tree(&inversion, &sites, profile->trees->nodes, false, 1));
    assert_true(inversion.floor > 1);
    assert_int_equal(inversion.count, 1);
    inversion_deinit(&inversion);
    sites_deinit(&sites);
    profile_destroy(profile);
    buffer_deinit(&input);
}

static void check_pruning(struct fixture *fixture)
{
    const struct tree *tree = fixture->request.tree;
    if (!tree || !snapshot_total(&tree->snapshot))
        return;
    double least = (double)snapshot_total(&tree->snapshot) / 8;
    uint64_t large_before = 0;
    uint64_t own_before = node_own_bytes(tree->nodes);
    for (int pass = 0; pass < 2; pass++) {
        uint64_t large = 0;
        for (size_t i = 1; i < tree->nodes->span; i++) {
            const msprint_node *node = &tree->nodes[i];
            if (frame_parse(profile_label(fixture->profile, node)).is_lump)
                continue;
            large += (double)node->bytes >= least;
            assert_true(!pass || (double)node->bytes >= least * 0.999999);
        }
        assert_true(!pass || large == large_before);
        large_before = large;
        assert_ok(prune_profile(fixture->profile, 12.5));
    }
    assert_int_equal(node_own_bytes(tree->nodes), own_before);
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
    assert_text(xml_take_line(&rest, 15), TEXT("std::vector::"));
    assert_text(xml_take_line(&rest, 7), TEXT("push"));
    assert_text(xml_take_line(&rest, 7), TEXT("\xff\xe6\xbc\xa2"));
    assert_int_equal(xml_columns(rest), 4);
}

static void check_formats(struct fixture *fixture)
{
    for (const struct export_format *format = export_formats; format->name; format++) {
        if (format->content == CONTENT_TREE && !fixture->request.tree)
            continue;
        struct buffer written = {0};
        struct writer out;
        assert_ok(writer_init(&out, 4096, drain_to_buffer, &written));
        assert_ok(format->write(&fixture->request, &out));
        assert_ok(writer_flush(&out));
        if (format->write == export_massif) {
            msprint_profile *again = must_load(buffer_text(&written));
            assert_int_equal(again->snapshot_count, fixture->profile->snapshot_count);
            assert_int_equal(again->tree_count, fixture->profile->tree_count);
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
        cmocka_unit_test(bands_sum_to_each_total),
        cmocka_unit_test(a_spike_is_drawn_only_while_the_heap_shows_it),
        cmocka_unit_test(inverting_keeps_every_stack),
        cmocka_unit_test(inverting_raises_its_floor_when_stacks_share_no_callers),
        cmocka_unit_test(pruning_lumps_the_small_nodes_and_no_others),
        cmocka_unit_test(axes_have_round_numbers_in_a_fitting_unit),
        cmocka_unit_test(lines_end_between_words_and_never_inside_a_character),
        cmocka_unit_test(every_format_takes_any_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
