#include "support/unit.h"

#include "analyze/invert.h"
#include "analyze/prune.h"
#include "base/width.h"
#include "render/page/axis.h"
#include "render/page/chart.h"

#include <stdlib.h>

enum { SEEDS = 300 };

struct fixture {
    struct selected all;
    struct owner_rules rules;
    struct warnings warnings;
    struct tree peak;
    struct export_request request;
};

static void fixture_init(struct fixture *fixture, struct text input)
{
    *fixture =
        (struct fixture){.request = {.rules = &fixture->rules, .warnings = &fixture->warnings}};
    struct selection *selection = fixture->request.selection =
        must_select(&fixture->all, input, NULL);
    const struct snapshot *peak =
        choice_find((struct tree_choice){0}, selection->detailed, selection->tree_count);
    if (peak)
        assert_ok(selection_read(selection, peak, &fixture->peak));
    fixture->request.tree = peak ? &fixture->peak : NULL;
}

static void fixture_deinit(struct fixture *fixture)
{
    tree_deinit(&fixture->peak);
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
    const struct bands timeline = chart.sides[NEW].timeline;
    assert_ptr_equal(timeline.peak->snapshot, selection_peak(&fixture->all.selection));
    assert_int_equal(timeline.chosen->tree ? timeline.chosen->tree->tree_index : 0,
                     fixture->peak.snapshot.tree_index);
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
        assert_text(chart.bands[band].owner.name, text_of(names[band]));
        assert_int_equal(chart.sides[NEW].timeline.points[2].bytes[band], between[band]);
    }
    assert_int_equal(chart.sides[NEW].timeline.points[0].bytes[BAND_UNKNOWN], 50);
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
    const struct point *points = chart.sides[NEW].timeline.points;
    assert_int_equal(points[1].bytes[0], 80);
    assert_int_equal(points[1].bytes[BAND_UNKNOWN], 30);
    assert_in_range(points[2].bytes[0], 40, 42);
    chart_deinit(&chart);
    fixture_deinit(&fixture);
}

struct listing {
    struct stacks stacks;
    const msprint_node *root;
};

static msprint_error *list_claim(void *listing, const struct claim *claim)
{
    return stacks_add_claim(&((struct listing *)listing)->stacks, ((struct listing *)listing)->root,
                            claim);
}

/* The caller frees the list. */
static struct stacks stacks_of(const msprint_node *root, const struct frames *frames)
{
    struct listing listing = {.root = root};
    struct owners owners;
    owners_init(&owners, frames, &(struct owner_rules){0});
    assert_ok(owners_visit(&owners, root, list_claim, &listing));
    owners_deinit(&owners);
    return listing.stacks;
}

/* The inverted node that a stack ends at, found the slow way. */
static const msprint_node *follow(const struct inversion *inversion, const struct symbols *lines,
                                  const msprint_node *frame)
{
    const msprint_node *at = inversion->nodes;
    for (; frame->depth && at->frame != INVERT_DROPPED; frame -= frame->ascent) {
        const msprint_node *found = at;
        FOR_EACH_CHILD (child, at)
            if (found == at && (child->frame == INVERT_DROPPED ||
                                symbols_number(lines, child) == symbols_number(lines, frame)))
                found = child;
        assert_ptr_not_equal(found, at);
        at = found;
    }
    return at;
}

static void check_inversion(struct fixture *fixture)
{
    struct selection *selection = &fixture->all.selection;
    struct symbols lines = {.frames = &selection->frames, .naming.grain = BY_LINE};
    struct inversion inversion = {0};
    for (size_t i = 0; i < selection->tree_count; i++) {
        assert_ok(selection_read(selection, &selection->detailed[i], &fixture->peak));
        const msprint_node *root = fixture->peak.nodes;
        assert_ok(symbols_cover(&lines, root));
        struct stacks stacks = stacks_of(root, &selection->frames);
        assert_ok(invert_tree(&inversion, &lines, root, &stacks, i % 2 ? root->bytes / 8 : 0));
        assert_int_equal(inversion.stacks.count, stacks.count);
        /* Each owner's bytes have a weight of their own, so that they cannot pass for another's. */
        uint64_t *ending = test_calloc(inversion.count, sizeof *ending);
        for (const struct stack *each = stacks.list; each < stacks.list + stacks.count; each++)
            ending[follow(&inversion, &lines, root + each->end) - inversion.nodes] +=
                each->bytes * (each->owner + 2U);
        for (size_t at = 0; at < inversion.count; at++) {
            uint64_t bytes = 0;
            for (const struct stack *each = stacks_from(&inversion.stacks, at);
                 each < stacks_from(&inversion.stacks, at + 1); each++) {
                bytes += each->bytes;
                ending[at] -= each->bytes * (each->owner + 2U);
            }
            assert_int_equal(node_own_bytes(&inversion.nodes[at]), bytes);
            assert_int_equal(ending[at], 0);
        }
        free(stacks.list);
        test_free(ending);
    }
    inversion_deinit(&inversion);
    symbols_deinit(&lines);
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
    struct symbols lines = {.frames = &profile->frames};
    struct inversion inversion = {0};
    assert_ok(symbols_cover(&lines, profile->trees->nodes));
    struct stacks stacks = stacks_of(profile->trees->nodes, &profile->frames);
    assert_ok(invert_tree(&inversion, &lines, profile->trees->nodes, &stacks, 1));
    free(stacks.list);
    assert_true(inversion.floor > 1);
    assert_int_equal(inversion.count, 2);
    assert_int_equal(inversion.nodes[1].frame, INVERT_DROPPED);
    inversion_deinit(&inversion);
    symbols_deinit(&lines);
    profile_destroy(profile);
    buffer_deinit(&input);
}

static void check_pruning(struct fixture *fixture)
{
    struct tree *tree = &fixture->peak;
    struct frames *frames = &fixture->all.selection.frames;
    if (!tree->nodes || !snapshot_total(&tree->snapshot))
        return;
    double least = (double)snapshot_total(&tree->snapshot) / 8;
    uint64_t large_before = 0;
    uint64_t own_before = node_own_bytes(tree->nodes);
    for (int pass = 0; pass < 2; pass++) {
        uint64_t large = 0;
        for (size_t i = 1; i < tree->nodes->span; i++) {
            const msprint_node *node = &tree->nodes[i];
            if (node_frame(node, frames)->is_lump)
                continue;
            large += (double)node->bytes >= least;
            assert_true(!pass || (double)node->bytes >= least * 0.999999);
        }
        assert_true(!pass || large == large_before);
        large_before = large;
        assert_ok(prune_tree(12.5, frames, tree));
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
    assert_text(width_take_line(&rest, 15), TEXT("std::vector::"));
    assert_text(width_take_line(&rest, 7), TEXT("push"));
    assert_text(width_take_line(&rest, 7), TEXT("\xff\xe6\xbc\xa2"));
    assert_int_equal(width_of(rest), 4);
}

static void check_formats(struct fixture *fixture)
{
    for (size_t i = 0; export_formats[i]; i++) {
        const struct export_format *format = export_formats[i];
        if (format->content == CONTENT_TREE && !fixture->request.tree)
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
        cmocka_unit_test(inverting_keeps_every_stack),
        cmocka_unit_test(inverting_raises_its_floor_when_stacks_share_no_callers),
        cmocka_unit_test(pruning_lumps_the_small_nodes_and_no_others),
        cmocka_unit_test(axes_have_round_numbers_in_a_fitting_unit),
        cmocka_unit_test(lines_end_between_words_and_never_inside_a_character),
        cmocka_unit_test(every_format_takes_any_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
