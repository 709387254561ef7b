#include "analyze/budget.h"
#include "analyze/growth.h"
#include "analyze/survey.h"
#include "analyze/view.h"
#include "support/unit.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct owner_rules by_function = {0};

/* The frames, from the allocator outward, are joined by line feeds. */
static void owns(const char *stack, const char *owner)
{
    struct buffer input = {0};
    buffer_append_text(&input, TEXT(HEADER SNAPSHOT("0", "0", "9", "peak") "n1: 9 root\n"));
    for (struct text rest = text_of(stack); rest.length;) {
        struct text frame = text_split(&rest, '\n');
        buffer_format(&input, "n%d: 9 %.*s\n", rest.length > 0, TEXT_ARGS(frame));
    }
    msprint_profile *profile = must_load(buffer_text(&input));
    struct survey survey;
    assert_ok(survey_init(&survey, profile, (struct tree_choice){0}, &by_function, false));
    assert_text(survey.attribution.count ? survey.attribution.shares->owner.name : TEXT("nobody"),
                text_of(owner));
    survey_deinit(&survey);
    profile_destroy(profile);
    buffer_deinit(&input);
}

#define THEN_MINE "\n0xF: mine (mine.c:1)"

TEST(runtimes_and_containers_own_nothing)
{
    owns("allocate (new_allocator.h:137)\nmine (mine.c:1)", "mine");
    owns("0x1: strdup (strdup.c:42)" THEN_MINE, "mine");
    owns("0x1: _IO_file_doallocate (filedoalloc.c:101)" THEN_MINE, "mine");
    owns("0x1: ??? (in /lib/libc-2.31.so)\n0x2: ???" THEN_MINE, "mine");
    owns("0x1: std::__1::vector<int>::reserve(unsigned long) (in /bin/a)" THEN_MINE, "mine");
    owns("0xF: allocate (allocator.h:9)\n0xF: push_back (vector:1)" THEN_MINE, "mine");
    owns("0x1: <i32 as core::fmt::Display>::fmt (num.rs:1)" THEN_MINE, "mine");
    owns("0x1: <[u8]>::to_vec (slice.rs:1)" THEN_MINE, "mine");
    owns("0x1: alloc::raw_vec::finish_grow (in /bin/a)" THEN_MINE, "mine");
    owns("0x1: _ZN5alloc7raw_vec11finish_grow17h308f662c1e01f5efE (in /bin/a)" THEN_MINE, "mine");
    owns("0x1: _gfortran_internal_pack (in /bin/a)" THEN_MINE, "mine");
    owns("0x1: QArrayData::allocate(int) (qarraydata.cpp:1)" THEN_MINE, "mine");
    owns("0x1: grow(int) (qtext.cpp:1)\n0x2: QText::add() (qtext.cpp:9)" THEN_MINE, "mine");
    owns("0x1: g_malloc (gmem.c:1)\n0x2: ??? (in /lib/libglib-2.0.so.0)" THEN_MINE, "mine");
    owns("0x1: boost::f() (in /bin/a)\n0x2: absl::g() (a.h:1)\n0x3: Eigen::h() (b.h:1)" THEN_MINE,
         "mine");
}

TEST(look_alikes_are_the_users)
{
    owns("0x1: core::Engine::load() (engine.cpp:3)" THEN_MINE, "core::Engine::load");
    owns("0x1: core::Engine::load() (in /bin/a)" THEN_MINE, "core::Engine::load");
    owns("0x1: __mesh_MOD_build (mesh.f90:3)" THEN_MINE, "__mesh_MOD_build");
    owns("0x1: QPSolver::init() (qpsolver.cpp:3)" THEN_MINE, "QPSolver::init");
    owns("0x1: clone (pthread_pool.c:3)" THEN_MINE, "clone");
    owns("0x1: getline (reader.c:3)" THEN_MINE, "getline");
    owns("0x1: QRSolver::run() (solver.cpp:3)" THEN_MINE, "QRSolver::run");
    owns("0x1: Vector::grow() (vector.h:3)" THEN_MINE, "Vector::grow");
    owns("0x1: <alloc::vec::Vec<u8> as a::Pack>::pack (a.rs:3)" THEN_MINE,
         "<alloc::vec::Vec as a::Pack>::pack");
    owns("0x1: ??? (in /opt/libcodec.so)" THEN_MINE, "???");
}

TEST(inlined_frames_follow_their_host_unless_their_file_is_the_users)
{
    owns("0xF: helper (util.h:3)" THEN_MINE, "helper");
    owns("0x1: helper (unknown.h:3)\n0x1: std::f() (a.h:1)" THEN_MINE, "mine");
    owns("0x1: operator() (mine.c:3)\n0x1: std::f() (a.h:1)" THEN_MINE, "mine/operator()");
    owns("0x1: grow (mod.rs:3)\n0x1: alloc::f (mod.rs:1)\n0x2: a::b (mod.rs:1)", "a::b");
}

TEST(a_stack_without_a_users_frame_goes_to_its_innermost_name_unless_it_was_cut)
{
    owns("0x1: ??? (in /lib/libstdc++.so.6)\n0x2: call_init (dl-init.c:1)", "call_init");
    owns("0x1: ???", "???");
    owns("0x1: strdup (strdup.c:4)\nin 2 places, all below massif's threshold (1.00%)", "nobody");
}

static msprint_profile *random_view(uint64_t seed, enum profile_style style,
                                    const struct view *view)
{
    struct buffer input = {0};
    random_profile(seed, style, &input);
    msprint_profile *profile = must_load(buffer_text(&input));
    assert_ok(view_apply(view, VIEW_FOR_ANSWERS, profile));
    buffer_deinit(&input);
    return profile;
}

TEST(rows_and_the_remainder_sum_to_the_root)
{
    for (uint64_t seed = 0; seed < 400; seed++) {
        msprint_profile *profile = random_view(seed, STYLE_ANY, &(struct view){0});
        struct owners *owners;
        assert_ok(owners_create(profile, &(struct owner_rules){.grain = seed % 4}, &owners));
        for (size_t tree = 0; tree < profile->tree_count; tree++) {
            struct attribution rows;
            assert_ok(owners_attribute(owners, &profile->trees[tree], &rows));
            uint64_t sum = rows.unattributed;
            for (size_t i = 0; i < rows.count; i++)
                sum += rows.shares[i].bytes;
            assert_int_equal(sum, profile->trees[tree].nodes->bytes);
            free(rows.shares);
            assert_ok(owners_accumulate(owners, &profile->trees[tree], &rows));
            assert_true(!rows.count || rows.shares->bytes <= sum);
            free(rows.shares);
        }
        owners_destroy(owners);
        profile_destroy(profile);
    }
}

TEST(focus_and_ignore_split_the_root_and_alloc_fn_keeps_it)
{
    struct view views[4] = {0};
    assert_ok(patterns_add(&views[1].filter.focus, "focus", "store", false));
    assert_ok(patterns_add(&views[2].filter.ignore, "ignore", "store", false));
    assert_ok(patterns_add(&views[3].filter.allocators, "alloc-fn", "xmalloc|load", true));
    for (uint64_t seed = 0; seed < 300; seed++) {
        msprint_profile *profiles[4];
        for (size_t i = 0; i < 4; i++)
            profiles[i] = random_view(seed, STYLE_ANY, &views[i]);
        for (size_t tree = 0; tree < profiles[0]->tree_count; tree++) {
            const msprint_node *root = profiles[3]->trees[tree].nodes;
            assert_int_equal(root->bytes, profiles[0]->trees[tree].nodes->bytes);
            assert_int_equal(root->bytes, profiles[1]->trees[tree].nodes->bytes +
                                              profiles[2]->trees[tree].nodes->bytes);
            for (const msprint_node *node = root; node < root + root->span; node++)
                assert_false(text_contains(profile_label(profiles[3], node), TEXT(": load ")));
        }
        for (size_t i = 0; i < 4; i++)
            profile_destroy(profiles[i]);
    }
    patterns_destroy(views[1].filter.focus);
    patterns_destroy(views[2].filter.ignore);
    patterns_destroy(views[3].filter.allocators);
}

static void assert_antisymmetric(const struct attribution *a, const struct attribution *b)
{
    struct diff forth;
    struct diff back;
    assert_ok(diff_owners(a, a, BY_FUNCTION, &forth));
    assert_int_equal(forth.count, 0);
    free(forth.rows);
    assert_ok(diff_owners(a, b, BY_FUNCTION, &forth));
    assert_ok(diff_owners(b, a, BY_FUNCTION, &back));
    assert_int_equal(forth.count, back.count);
    uint64_t change = b->unattributed - a->unattributed;
    for (size_t i = 0; i < forth.count; i++) {
        assert_text(forth.rows[i].owner.name, back.rows[i].owner.name);
        assert_int_equal(forth.rows[i].bytes[OLD], back.rows[i].bytes[NEW]);
        assert_int_equal(forth.rows[i].bytes[NEW], back.rows[i].bytes[OLD]);
        change += forth.rows[i].bytes[NEW] - forth.rows[i].bytes[OLD];
    }
    assert_int_equal(change, b->total - a->total);
    free(forth.rows);
    free(back.rows);
}

TEST(a_diff_with_itself_is_empty_and_swapping_negates)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        msprint_profile *profile = random_view(seed, STYLE_CONSISTENT, &(struct view){0});
        struct survey peak = {0};
        struct survey last = {0};
        if (profile->tree_count) {
            assert_ok(survey_init(&peak, profile, (struct tree_choice){0}, &by_function, false));
            assert_ok(survey_init(&last, profile, (struct tree_choice){CHOICE_LAST, 0},
                                  &by_function, false));
            assert_antisymmetric(&peak.attribution, &last.attribution);
        }
        survey_deinit(&peak);
        survey_deinit(&last);
        profile_destroy(profile);
    }
}

/* Each digit is one owner's thousands of bytes in a tree; a '-' is a snapshot with no tree. */
static uint64_t growth_of(const char *series)
{
    struct buffer input = {0};
    buffer_append_text(&input, TEXT(HEADER));
    for (int i = 0; series[i]; i++) {
        int bytes = series[i] == '-' ? 0 : (series[i] - '0') * 1000;
        buffer_format(&input, SNAPSHOT("%d", "%d", "%d", "%s"), i, i * 100, bytes,
                      series[i] == '-' ? "empty" : "detailed");
        if (series[i] != '-')
            buffer_format(&input, "n1: %d root\n n0: %d 0x1: f (a.c:1)\n", bytes, bytes);
    }
    msprint_profile *profile = must_load(buffer_text(&input));
    struct owners *owners;
    struct history history;
    struct growth growth;
    assert_ok(owners_create(profile, &by_function, &owners));
    assert_ok(history_init(&history, profile, owners));
    assert_ok(growth_find(&history, &growth));
    uint64_t result = growth.count ? growth.rows->growth : 0;
    free(growth.rows);
    history_deinit(&history);
    owners_destroy(owners);
    profile_destroy(profile);
    buffer_deinit(&input);
    return result;
}

TEST(only_a_steady_rise_is_growth)
{
    assert_int_equal(growth_of("123456789"), 4000);
    assert_int_equal(growth_of("123"), 2000);
    assert_true(growth_of("11223344556677889950") > 0);      /* then teardown */
    assert_true(growth_of("1122334455966778899") > 0);       /* with a spike */
    assert_int_equal(growth_of("19"), 0);                    /* too few trees */
    assert_int_equal(growth_of("159999999999"), 0);          /* start-up */
    assert_int_equal(growth_of("00112345678999999"), 0);     /* a cache that fills */
    assert_int_equal(growth_of("00----1-8-----------9"), 0); /* the same, with few trees */
    assert_int_equal(growth_of("111111119111"), 0);          /* a spike */
    assert_int_equal(growth_of("11119"), 0);                 /* one at the very end */
    assert_int_equal(growth_of("111111111999"), 0);          /* one step */
    assert_int_equal(growth_of("00000000001248---"), 0);     /* one whose fall has no tree */
    assert_int_equal(growth_of("123456787654321"), 0);
}

static uint64_t limit_of(const char *string, uint64_t baseline)
{
    struct limit limits[METRIC_COUNT] = {0};
    if (!limit_parse(text_of(string), limits))
        return 0;
    return budget_resolve(limits, &(struct outline){.values = {baseline}}).limits[0];
}

TEST(sizes_and_rises_are_exact)
{
    assert_int_equal(limit_of("5000000", 0), 5000000);
    assert_int_equal(limit_of("64MiB", 0), 64 << 20);
    assert_int_equal(limit_of("64m", 0), 64 << 20);
    assert_int_equal(limit_of("1.5GB", 0), 1500000000);
    assert_int_equal(limit_of("0.1 kB", 0), 100);
    assert_int_equal(limit_of("+1K", 10), 1034);
    assert_int_equal(limit_of("+5%", 1000), 1050);
    assert_int_equal(limit_of("+0.1%", 1999), 2000);
    assert_int_equal(limit_of("+300%", UINT64_MAX / 2), UINT64_MAX);
    static const char *const wrong[] = {"", "5%", "-1", "1.5", "1,000", "5X", "M", "99999999999T"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(limit_of(wrong[i], 1), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runtimes_and_containers_own_nothing),
        cmocka_unit_test(look_alikes_are_the_users),
        cmocka_unit_test(inlined_frames_follow_their_host_unless_their_file_is_the_users),
        cmocka_unit_test(
            a_stack_without_a_users_frame_goes_to_its_innermost_name_unless_it_was_cut),
        cmocka_unit_test(rows_and_the_remainder_sum_to_the_root),
        cmocka_unit_test(focus_and_ignore_split_the_root_and_alloc_fn_keeps_it),
        cmocka_unit_test(a_diff_with_itself_is_empty_and_swapping_negates),
        cmocka_unit_test(only_a_steady_rise_is_growth),
        cmocka_unit_test(sizes_and_rises_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
