#include "analyze/growth.h"
#include "analyze/ranking.h"
#include "support/unit.h"

#include <inttypes.h>
#include <stdlib.h>

#define OWNERS ((struct call_shape){0})

/* The frames, from the allocator outward, are joined by line feeds. */
static void owns(const char *stack, const char *owner)
{
    struct buffer input = {0};
    buffer_append_text(&input, TEXT(HEADER SNAPSHOT("0", "0", "9", "peak") "n1: 9 root\n"));
    for (struct text rest = text_of(stack); rest.length;) {
        struct text frame = text_split(&rest, '\n');
        buffer_format(&input, "n%d: 9 %.*s\n", rest.length > 0, TEXT_ARGS(frame));
    }
    struct selected all;
    struct ranking ranking = {0};
    must_select(&all, buffer_text(&input), NULL);
    assert_ok(ranking_choose(&ranking, &all.view, (struct tree_choice){0}, OWNERS));
    assert_text(ranking.rows.count ? ranking.rows.list->symbol.name : TEXT("nobody"),
                text_of(owner));
    ranking_deinit(&ranking);
    selected_deinit(&all);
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
    owns("0x1: <[shop::Item]>::to_vec_in::<alloc::alloc::Global> (in /bin/a)" THEN_MINE, "mine");
    owns("0x1: <shop::Item as alloc::string::ToString>::to_string "
         "(library/alloc/src/string.rs:9)" THEN_MINE,
         "mine");
    owns("0x1: <a::Row as alloc::vec::SpecFromElem>::from_elem (in /bin/a)" THEN_MINE, "mine");
    owns("0x1: alloc::raw_vec::finish_grow (in /bin/a)" THEN_MINE, "mine");
    owns("0x1: _ZN5alloc7raw_vec11finish_grow17h308f662c1e01f5efE (in /bin/a)" THEN_MINE, "mine");
    owns("0x1: _gfortran_internal_pack (in /bin/a)" THEN_MINE, "mine");
    owns("0x1: QArrayData::allocate(int) (qarraydata.cpp:1)" THEN_MINE, "mine");
    owns("0x4900000: grow(int) (qtext.cpp:1)\n0x4900010: QText::add() (qtext.cpp:9)" THEN_MINE,
         "mine");
    owns("0x1: QImage::scaled(int) (qimage.h:1)" THEN_MINE, "mine");
    owns("0x4900000: __strdup (a.c:1)\n0x2: __emutls_get_address (emutls.c:1)" THEN_MINE, "mine");
    owns("0x4900000: fopencookie@@GLIBC_2.2.5 (unlisted.c:205)" THEN_MINE, "mine");
    owns("0x4900000: mbstowcs (mbstowcs.c:33)" THEN_MINE, "mine");
    owns("0x4900000: register_printf_specifier (reg-printf.c:50)" THEN_MINE, "mine");
    owns("0x1: g_malloc (gmem.c:1)\n0x2: ??? (in /lib/libglib-2.0.so.0)" THEN_MINE, "mine");
    owns("0x1: boost::f() (in /bin/a)\n0x2: absl::g() (a.h:1)\n0x3: Eigen::h() (b.h:1)" THEN_MINE,
         "mine");
}

TEST(look_alikes_are_the_users)
{
    owns("0x1: core::Engine::load() (engine.cpp:3)" THEN_MINE, "core::Engine::load");
    owns("0x1: core::Engine::load() (in /bin/a)" THEN_MINE, "core::Engine::load");
    owns("0x1: __mesh_MOD_build (mesh.f90:3)" THEN_MINE, "mesh::build");
    owns("0x1: QPSolver::init() (qpsolver.cpp:3)" THEN_MINE, "QPSolver::init");
    owns("0x1: QLearner::step() (qlearner.cpp:3)" THEN_MINE, "QLearner::step");
    owns("0x1: __build_index (index.c:3)" THEN_MINE, "__build_index");
    owns("0x1: slurp (/home/a/fileops.c:3)" THEN_MINE, "slurp");
    owns("0x1: slurp (/build/glibc-2.31/libio/fileops.c:3)" THEN_MINE, "mine");
    owns("0xF: reshape (/home/a/geo/Matrix.h:3)" THEN_MINE, "reshape");
    owns("0x1: clone (pthread_pool.c:3)" THEN_MINE, "clone");
    owns("0x1: getline (reader.c:3)" THEN_MINE, "getline");
    owns("0x1: QRSolver::run() (solver.cpp:3)" THEN_MINE, "QRSolver::run");
    owns("0x1: new_heap (heap.c:3)" THEN_MINE, "new_heap");
    owns("0x1: new_heap (arena.c:3)" THEN_MINE, "mine");
    owns("0x1: call_init (sip.c:3)" THEN_MINE, "call_init");
    owns("0x1: preallocate_rows (rows.c:3)" THEN_MINE, "preallocate_rows");
    owns("0x1: Vector::grow() (vector.h:3)" THEN_MINE, "Vector::grow");
    owns("0x1: <alloc::vec::Vec<u8> as a::Pack>::pack (a.rs:3)" THEN_MINE,
         "<alloc::vec::Vec as a::Pack>::pack");
    owns("0x1: <a::Row as core::convert::Into<u8>>::into (a.rs:3)" THEN_MINE,
         "<a::Row as core::convert::Into>::into");
    owns("0x1: alloc_node (tree.c:3)" THEN_MINE, "alloc_node");
    owns("0x1: itemMap (items.c:3)" THEN_MINE, "itemMap");
    owns("0x1: main.(*Server).Load (server.go:3)" THEN_MINE, "main.(*Server).Load");
    owns("0x1: -[Deck fill:] (Deck.m:3)" THEN_MINE, "-[Deck fill:]");
}

TEST(wrappers_libraries_and_frames_with_no_name_are_passed)
{
    owns("0x1: xmalloc (util.c:3)" THEN_MINE, "mine");
    owns("0x1: ngx_alloc (a.c:3)\n0x2: ngx_palloc (b.c:3)" THEN_MINE, "mine");
    owns("0x1: sqlite3MallocZero (in /bin/a)" THEN_MINE, "mine");
    owns("0x1: db::Arena::AllocateSlow(unsigned long) (arena.cc:3)" THEN_MINE, "mine");
    owns("0x1: ??? (in /opt/libcodec.so)" THEN_MINE, "mine");
    owns("0x1: png_create (in /usr/lib/libpng16.so.16)" THEN_MINE, "mine");
    owns("0x1: runtime.newobject (malloc.go:3)" THEN_MINE, "mine");
    owns("0x1: __shapes_MOD___copy_shapes_Mesh (shapes.f90:16)" THEN_MINE, "mine");
    /* With nothing better further out, the best of them owns. */
    owns("0x1: xmalloc (util.c:3)\n0x2: ??? (in /bin/a)", "xmalloc");
    owns("0x1: png_create (in /usr/lib/libpng16.so.16)\n0x2: ??? (in /bin/a)", "png_create");
}

TEST(inlined_frames_follow_their_host_unless_their_file_is_the_users)
{
    owns("0xF: helper (util.h:3)" THEN_MINE, "helper");
    owns("0x1: helper (unknown.h:3)\n0x1: std::f() (a.h:1)" THEN_MINE, "mine");
    owns("0x1: Image (image.h:3)\n0x1: std::f() (a.h:1)" THEN_MINE, "Image");
    owns("0xF: mesh (/home/a/mesh.h:3)\n0xF: construct (/usr/include/c++/12/tuple:1)" THEN_MINE,
         "mesh");
    owns("0xF: mesh (/home/a/mesh.h:3)\n0xF: make (/usr/include/lib/make.h:1)" THEN_MINE, "mesh");
    owns("0x1: mesh (/src/mesh.h:3)\n0x1: std::f() (/usr/include/c++/12/tuple:1)" THEN_MINE,
         "mesh");
    owns("0x1: helper (/build/gcc/a/b.h:3)\n0x1: std::f() (/build/gcc/c.cc:1)" THEN_MINE, "mine");
    owns("0xF: fold<a::{closure_env" THEN_MINE, "mine");
    owns("0x1: operator() (mine.c:3)\n0x1: std::f() (a.h:1)" THEN_MINE, "mine/operator()");
    owns("0x1: tally (main.rs:3)\n0x1: core::iter::f (a.rs:1)\n0x2: a::b (main.rs:9)", "tally");
    owns("0x1: grow (mod.rs:3)\n0x1: alloc::f (mod.rs:1)\n0x2: a::b (mod.rs:1)", "a::b");
}

#define THEN_SHOP "\n0xF: shop::main (main.rs:3)"

TEST(what_is_inlined_into_a_rust_dependency_or_from_its_file_is_the_dependencys)
{
    owns("0x1: add_node (object.rs:2)\n0x1: json::Object::insert (object.rs:3)" THEN_SHOP,
         "shop::main");
    owns("0x1: add_node (node.rs:2)\n0x1: json::Parser::run (parser.rs:3)" THEN_SHOP, "shop::main");
    owns("0x1: json::Parser::run (parser.rs:3)\n0xF: parse (parser.rs:9)" THEN_SHOP, "shop::main");
    owns("0x1: json::Parser::run (parser.rs:3)\n0xF: load (stock.rs:9)" THEN_SHOP, "load");
    owns("0x1: json::run (lib.rs:3)\n0xF: load (lib.rs:9)" THEN_SHOP, "load");
    owns("0x1: tally (main.rs:9)\n0x1: json::visit (visit.rs:3)" THEN_SHOP, "tally");
}

TEST(a_stack_without_a_users_frame_goes_to_its_innermost_name_unless_it_is_lumped)
{
    owns("0x1: ??? (in /lib/libstdc++.so.6)\n0x2: call_init (dl-init.c:1)",
         "(C++ runtime start-up)");
    owns("0x1: ??? (in /lib/libgfortran.so.5)\n0x2: call_init (dl-init.c:1)", "(library start-up)");
    owns(
        "0x1: g_malloc (gmem.c:1)\n0x2: ??? (in /lib/libglib-2.0.so)\n0x3: call_init (dl-init.c:1)",
        "(library start-up)");
    owns("0x1: _dl_new_object (dl-object.c:1)\n0x2: _dl_map_object (dl-load.c:1)",
         "_dl_new_object");
    owns("0x1: _GLOBAL__sub_I_eh_alloc.cc (in /bin/static)", "(C++ runtime start-up)");
    owns("0x1: ???", "???");
    owns("0x1: xmalloc (a.c:4)\nin 2 places, all below massif's threshold (1.00%)", "xmalloc");
    owns("0x1: xmalloc (a.c:4)\nin 1 place, lost where the text was cut", "xmalloc");
    owns("0x1: strdup (strdup.c:4)\nin 1 place, lost where the text was cut", "strdup");
    owns("0x1: strdup (strdup.c:4)\nin 2 places, all below massif's threshold (1.00%)", "nobody");
}

static struct selection *select_random(struct selected *selected, uint64_t seed,
                                       enum profile_style style)
{
    struct buffer input = {0};
    random_profile(seed, style, &input);
    must_select(selected, buffer_text(&input), NULL);
    buffer_deinit(&input);
    return &selected->selection;
}

/* Expands every node, whose children must then hold all that it does. */
static void assert_parts_sum(struct call_tree *tree)
{
    for (uint32_t node = CALL_ROOT; node < tree->count; node++) {
        uint64_t sum = 0;
        assert_ok(call_tree_expand(tree, node));
        FOR_EACH_CALL (child, tree, node)
            sum += call_amount(tree, child);
        assert_int_equal(sum, tree->nodes[node].key == CALL_END ? 0 : call_amount(tree, node));
    }
}

TEST(rows_sum_to_the_root_and_callers_and_callees_to_their_row)
{
    static const struct call_shape shapes[] = {
        {.start = FROM_OWNERS, .is_by_site = true},
        {.start = FROM_OWNERS, .direction = TO_CALLEES, .hides_runtime = true},
        {.start = FROM_MAIN, .direction = TO_CALLEES, .folds_recursion = true},
        {.start = FROM_INNERMOST},
        {.start = FROM_OUTERMOST, .direction = TO_CALLEES},
    };
    struct call_tree calls = {0};
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct selected all;
        struct selection *selection = select_random(&all, seed, STYLE_ANY);
        view_init(&all.view, selection, &(struct owner_rules){.naming.granularity = seed % 4});
        for (size_t i = 0; i < selection->tree_count; i++) {
            const struct view_tree *tree;
            assert_ok(view_read(&all.view, i, &tree));
            assert_int_equal(tree->total, all.profile->trees[i].nodes->bytes);
            assert_ok(call_tree_fill(&calls, &all.view, tree, shapes[seed % COUNT_OF(shapes)]));
            assert_parts_sum(&calls);
            assert_ok(call_tree_fill(&calls, &all.view, tree,
                                     (struct call_shape){.start = FROM_ALL_FRAMES}));
            FOR_EACH_CALL (row, &calls, CALL_ROOT)
                assert_true(call_amount(&calls, row) <= tree->total);
        }
        selected_deinit(&all);
    }
    call_tree_deinit(&calls);
}

static struct changes changes_of(const struct ranking *old, const struct ranking *new)
{
    struct changes changes;
    assert_ok(changes_find(&old->rows, &new->rows, BY_FUNCTION, &changes));
    return changes;
}

static void assert_antisymmetric(const struct ranking *a, const struct ranking *b)
{
    struct changes none = changes_of(a, a);
    struct changes forth = changes_of(a, b);
    struct changes back = changes_of(b, a);
    assert_int_equal(none.count, 0);
    assert_int_equal(forth.count, back.count);
    uint64_t change = b->tree->unattributed - a->tree->unattributed;
    for (size_t i = 0; i < forth.count; i++) {
        assert_text(forth.rows[i].owner.name, back.rows[i].owner.name);
        assert_int_equal(forth.rows[i].bytes[OLD], back.rows[i].bytes[NEW]);
        assert_int_equal(forth.rows[i].bytes[NEW], back.rows[i].bytes[OLD]);
        change += forth.rows[i].bytes[NEW] - forth.rows[i].bytes[OLD];
    }
    assert_int_equal(change, b->tree->total - a->tree->total);
    free(none.rows);
    free(forth.rows);
    free(back.rows);
}

TEST(a_diff_with_itself_is_empty_and_swapping_negates)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct selected all;
        struct ranking peak = {0};
        struct ranking last = {0};
        if (select_random(&all, seed, STYLE_CONSISTENT)->tree_count) {
            assert_ok(ranking_choose(&peak, &all.view, (struct tree_choice){0}, OWNERS));
            assert_ok(
                ranking_choose(&last, &all.view, (struct tree_choice){CHOICE_LAST, 0}, OWNERS));
            assert_antisymmetric(&peak, &last);
        }
        ranking_deinit(&peak);
        ranking_deinit(&last);
        selected_deinit(&all);
    }
}

/* Each digit is one owner's thousands of bytes in a tree; a '-' is a snapshot with no tree. */
static void grows(const char *digits, const char *wanted)
{
    struct buffer input = {0};
    buffer_append_text(&input, TEXT(HEADER));
    for (int i = 0; digits[i]; i++) {
        int bytes = digits[i] == '-' ? 0 : (digits[i] - '0') * 1000;
        buffer_format(&input, SNAPSHOT("%d", "%d", "%d", "%s"), i, i * 100, bytes,
                      digits[i] == '-' ? "empty" : "detailed");
        if (digits[i] != '-')
            buffer_format(&input, "n1: %d root\n n0: %d 0x1: f (a.c:1)\n", bytes, bytes);
    }
    struct selected all;
    struct growth growth = {0};
    must_select(&all, buffer_text(&input), NULL);
    assert_ok(growth_init(&growth, &all.view));
    struct buffer got = {0};
    if (growth.gain)
        buffer_format(&got, "%s %d", grower_shape_key(growth.rows), (int)growth.gain / 1000);
    if (strcmp(buffer_string(&got), wanted) != 0)
        fail_msg("%s: got '%s', wanted '%s'", digits, buffer_string(&got), wanted);
    buffer_deinit(&got);
    growth_deinit(&growth);
    selected_deinit(&all);
    buffer_deinit(&input);
}

TEST(a_leak_keeps_growing_whatever_its_pace)
{
    grows("123456789", "growing 4");
    grows("123", "growing 2");
    grows("12345677", "growing 3");                                 /* a last tree at exit */
    grows("112233445566778899950", "growing 3");                    /* then teardown */
    grows("1111222233334444555566667777888899995500", "growing 4"); /* in two stages */
    grows("1122334455966778899", "growing 4");                      /* with a spike */
    grows("991122233344455566677", "growing 3");                    /* a larger one at start-up */
    grows("123344444444444444567", "growing 3");                    /* a long pause */
    grows("000000000000000123456", "growing 6");                    /* a late start */
    grows("111111111111222233469", "growing 8");                    /* ever faster */
    grows("011133335555777799999", "growing 4");                    /* in bursts */
    grows("111222244444448888888", "growing 4");                    /* an array that doubles */
}

TEST(a_step_or_a_full_cache_has_stopped_and_still_counts)
{
    grows("111111111999", "stopped 8");
    grows("00112345678999999", "stopped 3");
    grows("11119", "too_late 8");
    grows("147147258147258369", "stopped 1"); /* teeth, seen at shifting phases */
}

TEST(start_up_spikes_and_teeth_gain_nothing)
{
    grows("19", ""); /* too few trees */
    grows("159999999999", "");
    grows("111111119111", "");
    grows("11111111111111111111191", "");
    grows("123456787654321", "");
    grows("1234567812345678912345678", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runtimes_and_containers_own_nothing),
        cmocka_unit_test(look_alikes_are_the_users),
        cmocka_unit_test(wrappers_libraries_and_frames_with_no_name_are_passed),
        cmocka_unit_test(inlined_frames_follow_their_host_unless_their_file_is_the_users),
        cmocka_unit_test(
            what_is_inlined_into_a_rust_dependency_or_from_its_file_is_the_dependencys),
        cmocka_unit_test(
            a_stack_without_a_users_frame_goes_to_its_innermost_name_unless_it_is_lumped),
        cmocka_unit_test(rows_sum_to_the_root_and_callers_and_callees_to_their_row),
        cmocka_unit_test(a_diff_with_itself_is_empty_and_swapping_negates),
        cmocka_unit_test(a_leak_keeps_growing_whatever_its_pace),
        cmocka_unit_test(a_step_or_a_full_cache_has_stopped_and_still_counts),
        cmocka_unit_test(start_up_spikes_and_teeth_gain_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
