#include "support/unit.h"

#define HEAD(mode, lifetimes, unit)                                                                \
    "{\"dhatFileVersion\":2,\"mode\":\"" mode "\",\"bklt\":" lifetimes ",\"tu\":\"" unit           \
    "\",\"cmd\":\"./demo\",\"tg\":4000,\"te\":9000,\n"
#define HEAP HEAD("heap", "true", "instrs")
#define FIGURES "\"tb\":900,\"tbk\":9,\"mb\":1,\"gb\":500,\"gbk\":5,\"eb\":200,\"ebk\":2"
#define POINT(stack) "{" FIGURES ",\"fs\":[" stack "]}"
#define BODY(points, frames) "\"pps\":[\n" points "],\n\"ftbl\":[\"[root]\"," frames "]}\n"
/* Its points start on line 3. */
#define WITH_POINTS(points) HEAP BODY(points, "\"0x1: f (a.c:1)\",\"0x2: main (a.c:2)\"")
#define WHOLE WITH_POINTS(POINT("1,2"))

static void assert_refused(struct text input, const char *part)
{
    msprint_profile *profile;
    assert_fails(load_text(input, DEFAULT_READ, &profile), part);
}

#ifdef HAVE_JANSSON

static bool is_stack_of(const msprint_profile *profile, uint32_t stack, const msprint_node *node)
{
    for (; stack && node->depth; stack = profile->stacks.links[stack].callee, node -= node->ascent)
        if (profile->stacks.links[stack].frame != node->frame)
            return false;
    return !stack && !node->depth;
}

/* Of the stacks that pass through the node with this index. */
static void assert_counts(const msprint_profile *profile, size_t tree, size_t node, uint64_t bytes,
                          uint64_t blocks, uint64_t allocated_bytes, uint64_t allocated_blocks)
{
    const struct stored_tree *stored = &profile->trees[tree];
    uint64_t sums[COUNT_KINDS] = {0};
    for (size_t i = 0; i < stored->samples.length; i++) {
        const struct sample *sample = &stored->samples.list[i];
        for (uint32_t at = sample->stack;; at = profile->stacks.links[at].callee) {
            sums[sample->count] +=
                is_stack_of(profile, at, &stored->nodes[node]) ? sample->amount : 0;
            if (!at)
                break;
        }
    }
    assert_int_equal(stored->nodes[node].bytes, bytes);
    assert_int_equal(sums[COUNT_BYTES], bytes);
    assert_int_equal(sums[COUNT_BLOCKS], blocks);
    assert_int_equal(sums[COUNT_ALLOCATED_BYTES], allocated_bytes);
    assert_int_equal(sums[COUNT_ALLOCATED_BLOCKS], allocated_blocks);
}

static void assert_reads_as_whole(struct text input, struct read_options options)
{
    msprint_profile *profile;
    assert_ok(load_text(input, options, &profile));
    assert_int_equal(profile->trees[0].nodes->span, 3);
    assert_counts(profile, 0, 2, 500, 5, 900, 9);
    assert_null(warnings_next(&profile->warnings, NULL));
    profile_destroy(profile);
}

TEST(the_peak_and_the_exit_both_carry_the_runs_totals)
{
    msprint_profile *profile = must_load(TEXT(WITH_POINTS(
        POINT("1,2") ",{\"tb\":70,\"tbk\":7,\"gb\":0,\"gbk\":0,\"eb\":0,\"ebk\":0,\"fs\":[2]}")));
    assert_int_equal(profile->snapshot_count, 2);
    assert_int_equal(profile->snapshots[0].kind, SNAPSHOT_MARKED);
    assert_int_equal(profile->snapshots[0].time, 4000);
    assert_int_equal(profile->snapshots[1].time, 9000);
    assert_true(profile->provenance.ends_at_exit && profile->provenance.has_no_timeline);
    assert_text(buffer_text(&profile->header.command), TEXT("./demo"));
    assert_counts(profile, 0, 0, 500, 5, 970, 16);
    assert_counts(profile, 1, 0, 200, 2, 970, 16);
    assert_counts(profile, 1, 3, 0, 0, 70, 7);
    profile_destroy(profile);
}

TEST(a_run_that_allocated_nothing_has_every_count)
{
    msprint_profile *profile = must_load(TEXT(WITH_POINTS("")));
    assert_counts(profile, 1, 0, 0, 0, 0, 0);
    profile_destroy(profile);
}

TEST(each_profilers_frames_give_their_parts)
{
    static const char *const cases[][2] = {
        {"0xA: f(int) (a.c:5)", " 0xA: f(int) (a.c:5)"},
        {"0xa: a::B<T>::c (a/src/b.rs:185:45)", " 0xA: a::B<T>::c (a/src/b.rs:185)"},
        {"0xa: a::b (C:\\\\a\\\\b.rs:3:4)", " 0xA: a::b (C:\\a\\b.rs:3)"},
        {"0xa: start (?\?\?:0:0)", " 0xA: start"},
        {"0xA: f (caf\351.c:1)", " 0xA: f (caf\\xe9.c:1)"},
        {"0xA: f\\u000a\\u0000 (caf\\u00e9.c:1)", " 0xA: f\\x0a\\x00 (caf\303\251.c:1)"},
        {"0xA: malloc (in /lib/vgpreload_dhat-amd64-linux.so)", " (no caller known)"},
        {"0xA: malloc (vg_replace_malloc.c:381)", " (no caller known)"},
        {"0xa: <dhat::Alloc as core::alloc::GlobalAlloc>::alloc (lib.rs:1:2)",
         " (no caller known)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer input = {0};
        buffer_format(&input, HEAP BODY(POINT("1"), "\"%s\""), cases[i][0]);
        msprint_profile *profile = must_load(buffer_text(&input));
        assert_text(profile_label(profile, profile->trees[0].nodes + 1), text_of(cases[i][1]));
        profile_destroy(profile);
        buffer_deinit(&input);
    }
}

TEST(microseconds_become_milliseconds_and_an_unknown_unit_is_not_guessed)
{
    msprint_profile *profile =
        must_load(TEXT(HEAD("rust-heap", "true", "\302\265s") BODY(POINT("1"), "\"f\"")));
    assert_int_equal(profile->header.time_unit, TIME_MILLISECONDS);
    assert_int_equal(profile->snapshots[1].time, 9);
    profile_destroy(profile);
    profile = must_load(TEXT(HEAD("heap", "true", "ticks") BODY(POINT("1"), "\"f\"")));
    assert_int_equal(profile->snapshots[1].time, 0);
    assert_holds(buffer_text(&profile->warnings.messages), "'ticks', is unknown");
    profile_destroy(profile);
}

TEST(without_lifetimes_nothing_is_called_live)
{
    msprint_profile *profile = must_load(
        TEXT(HEAD("heap", "false", "instrs") BODY("{\"tb\":64,\"tbk\":2,\"fs\":[1]}", "\"f\"")));
    assert_int_equal(profile->snapshot_count, 1);
    assert_int_equal(profile->provenance.measure, MEASURE_ALLOCATED);
    assert_false(profile->provenance.ends_at_exit);
    assert_counts(profile, 0, 1, 64, 2, 64, 2);
    profile_destroy(profile);
}

TEST(modes_that_are_not_of_the_heap_are_refused_with_their_totals)
{
    assert_refused(TEXT(HEAD("copy", "false", "instrs") BODY(POINT("1"), "\"f\"")),
                   "(bytes copied: 900; copies: 9)");
    assert_refused(TEXT(HEAD("rust-ad-hoc", "false", "instrs") BODY(POINT("1"), "\"f\"")),
                   "(units: 900; events: 9)");
    assert_refused(TEXT(HEAP "\"bsu\":\"words\"," BODY(POINT("1"), "\"f\"")), "(units: 900;");
}

TEST(sums_that_cannot_be_draw_a_warning)
{
    msprint_profile *profile = must_load(
        TEXT(WITH_POINTS("{\"tb\":9,\"tbk\":1,\"gb\":0,\"gbk\":0,\"eb\":9,\"ebk\":1,\"fs\":[1]}")));
    assert_holds(buffer_text(&profile->warnings.messages), "contradict");
    profile_destroy(profile);
}

TEST(order_spelling_and_surroundings_do_not_matter)
{
    assert_reads_as_whole(
        TEXT("\r\n {\"ftbl\" : [\"f\", \"g\"], \"new\": {\"a\": [null]}, \"pps\": [" POINT(
            "0, 1") "], \"te\": 9e3, \"tg\": 4000.0, \"cmd\": \"\", \"tu\": \"ms\", "
                    "\"bklt\": true, \"mode\": \"heap\", \"dhatFileVersion\": 2}"),
        DEFAULT_READ);
    assert_reads_as_whole(TEXT("                                                  " WHOLE),
                          DEFAULT_READ);
    assert_reads_as_whole(
        TEXT(WITH_POINTS("{\"tl\":18446744073709551615," FIGURES ",\"fs\":[1,2]}")), DEFAULT_READ);
    struct text logged = TEXT("==1== {start}\n" WHOLE "==1== Total: 900 bytes\n");
    assert_reads_as_whole(logged, DEFAULT_READ);
    assert_reads_as_whole(TEXT("{\"level\":\"info\"}\n" WHOLE), DEFAULT_READ);
    assert_reads_as_whole(logged, (struct read_options){.source = &source_dhat});
    assert_reads_as_whole(TEXT(WHOLE), (struct read_options){.source = &source_maps});
}

TEST(damage_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {WITH_POINTS(POINT("1") ",\n" POINT("3")), "in:4: \"fs\" holds the index 3, past"},
        {WITH_POINTS(POINT("4294967297")), "in:3: \"fs\" holds the index 4294967297"},
        {WITH_POINTS(POINT("-1")), "in:3: \"fs\" holds a negative number"},
        {WITH_POINTS(POINT("1.5")), "in:3: \"fs\" holds a fraction"},
        {WITH_POINTS(POINT("\"1\"")), "in:3: \"fs\" holds something other than a number"},
        {WITH_POINTS("{\"tb\":-9}"), "in:3: \"tb\" holds a negative number"},
        {WITH_POINTS("{\"tb\":18446744073709551616}"), "in:3: \"tb\" holds a number too large"},
        {WITH_POINTS("{\"tb\":9}"), "in:3: \"tbk\" is missing"},
        {WITH_POINTS("{\"tb\":9,\"tbk\":1,\"fs\":[]}"), "in:3: \"gb\" is missing"},
        {WITH_POINTS("{" FIGURES "}"), "in:3: the program point has no array \"fs\""},
        {WITH_POINTS("{\"tb\":1,\n\"tb\":2}"), "in:4: bad JSON: duplicate"},
        {WITH_POINTS("7"), "in:3: \"pps\" holds something other than an object"},
        {WITH_POINTS(POINT("1") ","), "in:3: bad JSON"},
        {WITH_POINTS(POINT("1") "\n" POINT("1")), "in:4: bad JSON: ']' expected"},
        {HEAP BODY("", "7"), "in:4: \"ftbl\" holds something other than a string"},
        {HEAP "\"pps\":{},\n\"ftbl\":[]}", "in:2: \"pps\" holds something other than an array"},
        {HEAP "\"pps\":[]}", "in:2: \"ftbl\" is missing"},
        {HEAP "\"te\":1}", "in:2: bad JSON: duplicate"},
        {HEAP "7:1}", "in:2: bad JSON: string or"},
        {HEAD("heap", "1", "ms") BODY("", "\"f\""),
         "in:1: \"bklt\" holds something other than true or false"},
        {"{\"dhatFileVersion\":1}", "in:1: this is version 1 of DHAT's format"},
        {WHOLE WHOLE, "in:5: a second DHAT profile"},
        {WHOLE "]", "in:5: expected nothing after the JSON"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(text_of(cases[i][0]), cases[i][1]);
#define LARGEST                                                                                    \
    "{\"tb\":9223372036854775807,\"tbk\":1,\"gb\":0,\"gbk\":0,\"eb\":0,\"ebk\":0,\"fs\":[]}"
    assert_refused(TEXT(WITH_POINTS(LARGEST "," LARGEST "," LARGEST)), "sum of \"tb\" is past");
}

TEST(a_cut_anywhere_is_called_that)
{
    struct text whole = text_trim_end(TEXT(WHOLE));
    for (size_t length = strlen("{\"dhatFileVersion\":"); length < whole.length; length++)
        assert_refused(text_upto(whole, length), "cut short");
}

static void append_stack(struct buffer *input, size_t depth)
{
    buffer_truncate(input, 0);
    buffer_append_text(input, TEXT(HEAP "\"ftbl\":[\"f\"],\"pps\":[{" FIGURES ",\"fs\":[0"));
    while (--depth)
        buffer_append_text(input, TEXT(",0"));
    buffer_append_text(input, TEXT("]}]}"));
}

TEST(stacks_frames_and_values_are_limited)
{
    struct buffer input = {0};
    append_stack(&input, LIMIT_DEPTH);
    msprint_profile *profile = must_load(buffer_text(&input));
    assert_int_equal(profile->trees[0].nodes[LIMIT_DEPTH].depth, LIMIT_DEPTH);
    profile_destroy(profile);
    append_stack(&input, LIMIT_DEPTH + 1);
    assert_refused(buffer_text(&input), "in:2: the stack is deeper than the limit");
    buffer_truncate(&input, 0);
    buffer_append_text(&input, TEXT(HEAP "\"pps\":["));
    for (size_t i = 0; i < 6000000; i++)
        buffer_append_text(&input, TEXT("{},"));
    assert_refused(buffer_text(&input), "in:1: the DHAT file has so many JSON values");
    buffer_truncate(&input, 0);
    buffer_append_text(&input, TEXT(HEAP "\"ftbl\":["));
    for (size_t i = 0; i < 500000; i++)
        buffer_append_text(&input, TEXT("0,"));
    buffer_append_text(&input, TEXT("0]}"));
    assert_refused(buffer_text(&input), "in:2: the frame table is longer than the limit");
    buffer_deinit(&input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_peak_and_the_exit_both_carry_the_runs_totals),
        cmocka_unit_test(a_run_that_allocated_nothing_has_every_count),
        cmocka_unit_test(each_profilers_frames_give_their_parts),
        cmocka_unit_test(microseconds_become_milliseconds_and_an_unknown_unit_is_not_guessed),
        cmocka_unit_test(without_lifetimes_nothing_is_called_live),
        cmocka_unit_test(modes_that_are_not_of_the_heap_are_refused_with_their_totals),
        cmocka_unit_test(sums_that_cannot_be_draw_a_warning),
        cmocka_unit_test(order_spelling_and_surroundings_do_not_matter),
        cmocka_unit_test(damage_is_named_with_its_line),
        cmocka_unit_test(a_cut_anywhere_is_called_that),
        cmocka_unit_test(stacks_frames_and_values_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

TEST(a_build_without_jansson_says_so)
{
    assert_refused(TEXT(WHOLE), "built without DHAT support");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_build_without_jansson_says_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
