#include "support/unit.h"

#define MIB(id, count, average) "MIB:" id "/" count "/" average "/1/1/0.00/0/0/5.00/5/5/0/0/0/0\n"
#define STACK(id) "Stack for id " id ":\n #0 0xa in malloc /m.c:1\n #1 0x" id " in f /a.c:2:3\n\n"

static msprint_error *load(struct text input, bool salvage, msprint_profile **profile)
{
    struct read_options options = {.source = &source_memprof, .salvage = salvage};
    return load_text(input, options, profile);
}

static void assert_refused(struct text input, const char *part)
{
    msprint_profile *profile;
    assert_fails(load(input, false, &profile), part);
}

TEST(a_snapshot_holds_what_its_dump_adds)
{
    msprint_profile *profile;
    assert_ok(load(TEXT(MIB("1", "1", "100.00") MIB("2", "3", "10.33") STACK("1") STACK("7") STACK(
                       "2") MIB("1", "2", "100.00") MIB("2", "3", "10.33") STACK("2") STACK("1")),
                   false, &profile));
    assert_int_equal(profile->provenance.measure, MEASURE_MEMPROF);
    assert_int_equal(profile->snapshot_count, 2);
    assert_int_equal(profile->snapshots[0].heap, 131);
    assert_int_equal(profile->snapshots[1].heap, 100);
    assert_int_equal(profile->snapshots[1].time, 231);
    const msprint_node *root = profile->trees[1].nodes;
    assert_int_equal(root->span, 2);
    assert_text(profile_label(profile, root + 1), TEXT(" 0x1: f (a.c:2)"));
    profile_destroy(profile);
}

TEST(a_total_that_falls_by_rounding_adds_nothing)
{
    msprint_profile *profile;
    assert_ok(load(TEXT(MIB("1", "1000", "8.00") STACK("1") MIB("1", "1001", "7.99") STACK("1")),
                   false, &profile));
    assert_int_equal(profile->snapshots[1].heap, 0);
    profile_destroy(profile);
}

TEST(blocks_are_counted_like_bytes)
{
    msprint_profile *profile;
    assert_ok(load(TEXT(MIB("1", "3", "8.00") STACK("1") MIB("1", "5", "8.00") STACK("1")
                            MIB("1", "5", "8.00") STACK("1")),
                   false, &profile));
    assert_int_equal(profile->trees[0].samples.totals[COUNT_BLOCKS], 3);
    assert_int_equal(profile->trees[1].samples.totals[COUNT_BLOCKS], 2);
    assert_int_equal(profile->trees[2].samples.totals[COUNT_BLOCKS], 0);
    assert_false(profile_has_count(profile, COUNT_ALLOCATED_BYTES));
    profile_destroy(profile);
}

TEST(a_stack_with_no_record_hides_blocks_unless_it_is_memprofs_own)
{
    static const struct {
        const char *stack;
        bool hides;
    } cases[] = {
        {"1:\n#0 0xa in malloc\n#1 0xb in hoard /a.c:3\n", true},
        {"1:\n#0 0xa (/demo+0x1)\n#1 0xb (/lib/libc.so.6+0x2)\n#2 0xc (/demo+0x3)\n", true},
        {"1:\n#0 0xa in malloc\n#1 0xb in getdelim (/lib/libc.so.6+0x2)\n", true},
        {"5:\n#0 0xa in malloc\n#1 0xb in __vasprintf_internal vasprintf.c:45\n", true},
        {"5:\n#0 0xa in malloc\n", true},
        {"3:\n#0 0xa in malloc\n#1 0xb in __vasprintf_internal vasprintf.c:45\n", false},
        {"3:\n#0 0xa (/demo+0x1)\n#1 0xb (/lib/libc.so.6+0x2)\n#2 0xc (<unknown module>)\n", false},
        {"8:\n#0 0xa in __interceptor_pthread_create (/demo+0x1)\n#1 0xb in main /a.c:3\n", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer dump = {0};
        buffer_format(&dump, MIB("9", "1", "8.00") STACK("9") "Stack for id %s\n", cases[i].stack);
        msprint_profile *profile;
        assert_ok(load(buffer_text(&dump), false, &profile));
        assert_int_equal(profile->provenance.caveats, cases[i].hides ? CAVEAT_UNDERCOUNT : 0);
        assert_int_equal(warnings_next(&profile->warnings, NULL) != NULL, cases[i].hides);
        profile_destroy(profile);
        buffer_deinit(&dump);
    }
}

TEST(frames_become_massifs_labels)
{
    static const char *const cases[][2] = {
        {"#1 0xab in f /src/a.c:5:46", " 0xAB: f (a.c:5)"},
        {"#1 0xab in f(int, char) const /my src/a b.c:5", " 0xAB: f(int, char) const (a b.c:5)"},
        {"#1 0xab in operator/(A, A) lib/./a.cc:7:1", " 0xAB: operator/(A, A) (a.cc:7)"},
        {"#1 0xab in f a.c", " 0xAB: f (a.c:0)"},
        {"#1 0xab in g() (/lib/c++ (old).so+0x4c) (BuildId: 78)",
         " 0xAB: g() (in /lib/c++ (old).so)"},
        {"#1 0xab  (/lib/libc.so.6+0x7e427)", " 0xAB: ??? (in /lib/libc.so.6)"},
        {"#9 1.5 #1 0xab  (<unknown module>)", " 0xAB: ???"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer dump = {0};
        buffer_format(&dump, MIB("1", "1", "8.00") "Stack for id 1:\n#0 0xa in malloc\n%s\n",
                      cases[i][0]);
        msprint_profile *profile;
        assert_ok(load(buffer_text(&dump), false, &profile));
        assert_text(profile_label(profile, profile->trees[0].nodes + 1), text_of(cases[i][1]));
        profile_destroy(profile);
        buffer_deinit(&dump);
    }
}

TEST(damage_is_named)
{
    assert_refused(TEXT("a log\n"), "in:1: not a MemProf text dump");
    assert_refused(TEXT(MIB("1", "1", "8.00")), "in:1: the last dump is cut short");
    assert_refused(TEXT("MIB:1/1/8.00/8/8\n" STACK("1")), "in:1: expected the figures");
    assert_refused(TEXT(STACK("1")), "in:1: no record comes before this stack");
    assert_refused(TEXT(MIB("1", "1", "8.00") STACK("2")), "no 'Stack for id 1:'");
    assert_refused(TEXT(MIB("1", "1", "8.00") STACK("1") STACK("1")), "in:6: a second stack");
    assert_refused(TEXT(MIB("1", "1", "8.00") STACK("1") "#3 0x3\n"), "in:6: expected frame #2");
    assert_refused(TEXT("Memory allocation stack id = 1\n" STACK("1")), "no 'alloc_count' line");
    assert_refused(TEXT(MIB("1", "2", "8.00") STACK("1") MIB("1", "1", "8.00") STACK("1")),
                   "from another process; --salvage reads the 1 whole snapshot");
    assert_refused(TEXT(MIB("1", "9223372036854775808", "2.00") STACK("1")), "past the limit");
}

TEST(salvage_keeps_the_whole_dumps)
{
    msprint_profile *profile;
    assert_ok(load(TEXT(MIB("1", "1", "8.00") STACK("1") "MIB:1/2/8"), true, &profile));
    assert_int_equal(profile->snapshot_count, 1);
    assert_true(profile->provenance.caveats & CAVEAT_SALVAGED);
    profile_destroy(profile);
}

TEST(depth_is_limited)
{
    struct buffer dump = {0};
    buffer_append_text(&dump, TEXT(MIB("1", "1", "8.00") "Stack for id 1:\n"));
    for (unsigned frame = 0; frame <= LIMIT_DEPTH; frame++)
        buffer_format(&dump, "#%u 0x%x\n", frame, frame);
    msprint_profile *profile;
    assert_ok(load(buffer_text(&dump), false, &profile));
    assert_int_equal(profile->trees[0].nodes[LIMIT_DEPTH].depth, LIMIT_DEPTH);
    profile_destroy(profile);
    buffer_append_text(&dump, TEXT("#10001 0x1\n"));
    assert_refused(buffer_text(&dump), "in:10004: the stack is deeper than the limit");
    buffer_deinit(&dump);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_holds_what_its_dump_adds),
        cmocka_unit_test(a_total_that_falls_by_rounding_adds_nothing),
        cmocka_unit_test(blocks_are_counted_like_bytes),
        cmocka_unit_test(a_stack_with_no_record_hides_blocks_unless_it_is_memprofs_own),
        cmocka_unit_test(frames_become_massifs_labels),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(salvage_keeps_the_whole_dumps),
        cmocka_unit_test(depth_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
