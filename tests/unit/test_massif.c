#include "support/unit.h"

#include <inttypes.h>

static void refuses(const char *input, const char *message)
{
    msprint_profile *profile;
    assert_fails(load_text(text_of(input), DEFAULT_READ, &profile), message);
    assert_true(reports_agree(text_of(input), DEFAULT_READ));
}

#define WHOLE SNAPSHOT("0", "0", "0", "empty")
#define TREE HEADER SNAPSHOT("0", "0", "9", "peak")

TEST(each_error_has_its_line_and_cause)
{
    refuses("", "in: the file is empty");
    refuses(HEADER, "in:3: there is a header but no snapshot");
    refuses("desc: x\n", "in:1: the header has no 'cmd:' line");
    refuses("cmd: x\n" WHOLE, "in:2: the header has no 'time_unit:' line");
    refuses("cmd: x\ntime_unit: h\n", "in:2: expected a time unit");
    refuses(WHOLE, "in:6: this is only part of a profile: the 'cmd:' and 'time_unit:' lines");
    refuses(HEADER SNAPSHOT("x", "0", "0", "empty"), "in:4: expected 'snapshot='");
    refuses(HEADER SNAPSHOT("0", "", "0", "empty"), "in:5: expected 'time='");
    refuses(HEADER SNAPSHOT("0", "0", "-8", "empty"), "in:6: expected 'mem_heap_B='");
    refuses(HEADER SNAPSHOT("0", "0", "1,500", "empty"), "found 'mem_heap_B=1,500'");
    refuses(HEADER SNAPSHOT("0", "0", "18446744073709551616", "empty"), "in:6: the number is past");
    refuses(HEADER SNAPSHOT("0", "1e30", "0", "empty"), "in:5: the number is past");
    refuses(HEADER SNAPSHOT("0", "0", "0", "peaky"), "in:9: expected 'heap_tree='");
    refuses(HEADER "snapshot=0\ntime=0\nmem_heap_B=18446744073709551615\nmem_heap_extra_B=0\n"
                   "mem_stacks_B=1\nheap_tree=empty\n",
            "in:8: the snapshot's total is past the limit");
    refuses(HEADER WHOLE "snapshot=1\n",
            "in:10: the file is cut short before a snapshot's 'time='");
    refuses(HEADER WHOLE "snapshot=1\nti", "cut short in this line; --salvage reads the 1 whole");
    refuses(HEADER WHOLE HEADER WHOLE, "in:10: a second profile starts here");
    refuses(WHOLE HEADER WHOLE, "in:10: a second profile starts here");
    refuses(WHOLE HEADER "junk\n", "in:10: expected the end of the file");
    refuses(TREE "n1: 9 a\n", "in:10: the file is cut short inside the tree of snapshot 0");
    refuses(TREE "n1: 9 a\n n0: 10 b\n", "in:11: the node has 10 bytes, more than");
    refuses(TREE "n1: 9 a\n n0: 1,5 b\n", "in:11: expected a tree node");
    refuses(TREE "n1: 9 a\n n0: 99999999999999999999 b\n", "in:11: the number is past");
    refuses(TREE "n18446744073709551615: 9 a\n" WHOLE, "in:11: expected a tree node");
    refuses(TREE "n0: 9 a\n\033[2J\n", "found '\\x1b[2J'");
}

TEST(files_of_other_tools_are_named)
{
    refuses("# callgrind format\nversion: 1\ncmd: a\n", "Callgrind");
    refuses("desc: I1 cache: 32768 B\ncmd: a\nevents: Ir\n", "Cachegrind");
    refuses("{\"dhatFileVersion\":2\n", "DHAT");
    refuses("v 10400 3\nX ./a\n", "heaptrack_print");
    refuses("\201rforpm\377\1", "binary MemProf");
    refuses("version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    refuses("\n<!DOCTYPE html>\n<pre>\n" HEADER WHOLE, "HTML page");
    refuses("a log\ncmd: make\n", "not a Massif profile");
}

static void assert_same_report(const char *saved, const char *clean)
{
    struct buffer got = {0};
    struct buffer wanted = {0};
    assert_ok(report_streamed(text_of(saved), DEFAULT_READ, REPORT_DEFAULTS, &got));
    assert_ok(report_streamed(text_of(clean), DEFAULT_READ, REPORT_DEFAULTS, &wanted));
    assert_text(buffer_text(&got), buffer_text(&wanted));
    buffer_deinit(&got);
    buffer_deinit(&wanted);
}

TEST(other_spellings_give_the_plain_value)
{
    assert_same_report(HEADER SNAPSHOT("00 ", "1.5e1\t", " 009 ", "peak ") "n0:009 a\r\r\n",
                       HEADER SNAPSHOT("0", "15", "9", "peak") "n0: 9 a\n");
    assert_same_report("build\ncmd: make\ndone\n" HEADER WHOLE, HEADER WHOLE);
    assert_same_report("desc: a job\nruns: 1\n" HEADER WHOLE, HEADER WHOLE);
    assert_same_report("working..." HEADER WHOLE, HEADER WHOLE);
    assert_same_report("A title\n==12== Massif\n" HEADER WHOLE, HEADER WHOLE);
    assert_same_report(SNAPSHOT("0", "0.0135", "1", "empty") "cmd: a\ntime_unit: s\n",
                       "cmd: a\ntime_unit: ms\n" SNAPSHOT("0", "14", "1", "empty"));
    assert_same_report(SNAPSHOT("0", "7", "0", "peak") "n0: 0\n" HEADER,
                       HEADER SNAPSHOT("0", "7", "0", "peak") "n0: 0\n");
}

static void assert_command(const char *input, struct text wanted)
{
    msprint_profile *profile = must_load(text_of(input));
    assert_text(buffer_text(&profile->header.command), wanted);
    profile_destroy(profile);
}

TEST(a_command_may_span_lines_and_keep_a_lone_return)
{
    assert_command("cmd: a\r\ntime_unit: i\r\n" WHOLE, TEXT("a"));
    assert_command("cmd: a\nevents: 3\ntime_unit: x\ntime_unit: i\n" WHOLE,
                   TEXT("a\nevents: 3\ntime_unit: x"));
    assert_command("cmd: a\r\ntime_unit: i\n" WHOLE, TEXT("a\r"));
    assert_command("cmd: py -c\n\n# x\nsnapshot=2\ntime_unit: i\n" WHOLE,
                   TEXT("py -c\n\n# x\nsnapshot=2"));
}

static void chain(size_t depth, struct buffer *out)
{
    buffer_append_text(out, TEXT(HEADER SNAPSHOT("0", "0", "90000", "peak")));
    for (size_t i = 0; i <= depth; i++)
        buffer_format(out, "n%d: 1 a\n", i < depth);
}

TEST(the_limits_are_exact)
{
    struct buffer input = {0};
    chain(LIMIT_DEPTH, &input);
    profile_destroy(must_load(buffer_text(&input)));
    assert_true(reports_agree(buffer_text(&input), DEFAULT_READ));
    buffer_truncate(&input, 0);
    chain(LIMIT_DEPTH + 1, &input);
    refuses(input.data, "in:10011: the tree is deeper than the limit of 10,000");

    msprint_profile *profile;
    buffer_truncate(&input, 0);
    buffer_format(&input, TREE "n0: 9%*s\n", LIMIT_LINE - 5, "a");
    profile_destroy(must_load(buffer_text(&input)));
    buffer_truncate(&input, input.length - 1);
    buffer_append_text(&input, TEXT("a\n"));
    assert_fails(load_text(buffer_text(&input), DEFAULT_READ, &profile),
                 "in:10: the line is longer than the limit of 16 MiB");
    buffer_truncate(&input, 0);
    buffer_format(&input, "cmd: %*s\n%*s\n%*s\n", 9, "a", LIMIT_LINE, "a", 9000, "a");
    assert_fails(load_text(buffer_text(&input), DEFAULT_READ, &profile), "the header is longer");

    struct collector collector;
    assert_ok(collector_init(&collector, &(struct collector_plan){0}, "in"));
    collector.profile->dropped_count = LIMIT_SNAPSHOTS - 1;
    assert_ok(collector_begin(&collector, &(struct snapshot){0}));
    assert_ok(collector_end(&collector));
    assert_fails(collector_begin(&collector, &(struct snapshot){0}), "limit of 10,000,000");
    collector_deinit(&collector);
    buffer_deinit(&input);
}

TEST(streamed_loaded_and_gzipped_agree_with_tiny_buffers)
{
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct buffer input = {0};
        struct buffer gzip = {0};
        struct buffer wanted = {0};
        struct buffer got = {0};
        random_profile(seed, STYLE_ANY, &input);
        must_gzip(buffer_text(&input), &gzip);
        struct report_options report = REPORT_DEFAULTS;
        report.threshold = (double)(seed % 40);
        report.spool_size = 1 + (size_t)(seed * 7 % 900);
        struct read_options read = {.read_size = (size_t)(seed % 50),
                                    .threads = (unsigned)seed % 9,
                                    .bytes_per_thread = 64};
        assert_ok(report_loaded(buffer_text(&input), DEFAULT_READ, report, &wanted));
        for (int form = 0; form < 3; form++) {
            buffer_truncate(&got, 0);
            assert_ok((form == 2 ? report_loaded : report_streamed)(
                buffer_text(form == 1 ? &gzip : &input), read, report, &got));
            assert_text(buffer_text(&got), buffer_text(&wanted));
        }
        buffer_deinit(&input);
        buffer_deinit(&gzip);
        buffer_deinit(&wanted);
        buffer_deinit(&got);
    }
}

TEST(damage_gives_the_same_error_and_salvage_on_any_number_of_threads)
{
    for (uint64_t seed = 0, round = 0; round < 1500; round++) {
        struct buffer input = {0};
        random_profile(round, STYLE_ANY, &input);
        size_t at = (size_t)random_below(&seed, input.length);
        if (round % 3)
            input.data[at] = "\n9n#x"[random_below(&seed, 5)];
        else
            buffer_truncate(&input, at);
        assert_true(
            reports_agree(buffer_text(&input), (struct read_options){.salvage = round % 2}));
        buffer_deinit(&input);
    }
}

TEST(a_signature_draws_the_same_warning_on_any_number_of_threads)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct buffer input = {0};
        struct buffer report = {0};
        random_profile(seed, STYLE_CONSISTENT, &input);
        /* Blank lines push the signature past the end of some thread's share. */
        for (uint64_t blanks = seed % 4 * input.length / 2; blanks; blanks--)
            buffer_append_text(&input, TEXT("\n"));
        buffer_append_text(&input, seed % 3 ? TEXT("\n-- \n") : TEXT("\nThanks\n"));
        for (uint64_t line = 0; line < seed; line++)
            buffer_append_text(&input, TEXT("This mail is for its addressee.\n"));
        assert_ok(report_loaded(buffer_text(&input), DEFAULT_READ, REPORT_DEFAULTS, &report));
        assert_holds(buffer_text(&report), "is no part of the profile");
        assert_true(reports_agree(buffer_text(&input), DEFAULT_READ));
        buffer_deinit(&input);
        buffer_deinit(&report);
    }
}

static msprint_profile *load_planned(struct text input, struct read_options options)
{
    struct collector collector;
    assert_ok(collect_text(input, &options, &collector));
    msprint_profile *profile = collector_take_profile(&collector);
    collector_deinit(&collector);
    return profile;
}

static const struct stored_tree *chosen_tree(struct tree_choice choice,
                                             const msprint_profile *profile)
{
    const struct snapshot *chosen =
        choice_find(choice, profile->snapshots, profile->snapshot_count);
    return chosen ? profile_tree(profile, chosen) : NULL;
}

TEST(keeping_only_the_chosen_trees_keeps_the_right_ones)
{
    struct store_settings wanted = {{{CHOICE_PEAK, 0}, {CHOICE_LAST, 0}, {CHOICE_NUMBER, 3}}, 3};
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct buffer input = {0};
        random_profile(seed, STYLE_ANY, &input);
        msprint_profile *all = must_load(buffer_text(&input));
        msprint_profile *few = load_planned(
            buffer_text(&input), (struct read_options){.plan = store_plan(&wanted),
                                                       .threads = seed % 4,
                                                       .bytes_per_thread = seed % 3 ? 64 : 0});
        for (size_t i = 0; i < wanted.choice_count; i++) {
            const struct stored_tree *a = chosen_tree(wanted.choices[i], all);
            const struct stored_tree *b = chosen_tree(wanted.choices[i], few);
            assert_int_equal(a ? a->snapshot.tree_index + 1 : 0,
                             b ? b->snapshot.tree_index + 1 : 0);
            for (size_t node = 0; a && b && node < a->nodes->span; node++) {
                assert_int_equal(a->nodes[node].bytes, b->nodes[node].bytes);
                assert_text(profile_label(all, &a->nodes[node]),
                            profile_label(few, &b->nodes[node]));
            }
        }
        profile_destroy(all);
        profile_destroy(few);
        buffer_deinit(&input);
    }
}

TEST(a_thinned_table_is_bounded_and_keeps_the_extremes)
{
    struct buffer input = {0};
    buffer_append_text(&input, TEXT(HEADER));
    for (uint64_t seed = 0, i = 0; i < 50000; i++)
        buffer_format(&input, SNAPSHOT("%" PRIu64, "%" PRIu64, "%" PRIu64, "%s"), i, i,
                      i == 777 ? 5000 : random_below(&seed, 5000),
                      i == 30 ? "peak\nn0: 0" : "empty");
    for (unsigned threads = 1; threads < 6; threads += 2) {
        msprint_profile *profile =
            load_planned(buffer_text(&input), (struct read_options){.plan.downsamples = true,
                                                                    .threads = threads,
                                                                    .bytes_per_thread = 64});
        assert_true(profile->snapshot_capacity < 4096);
        assert_int_equal(profile->snapshot_count + profile->dropped_count, 50000);
        assert_int_equal(snapshots_peak(profile->snapshots, profile->snapshot_count)->number, 777);
        assert_int_equal(snapshots_marked(profile->snapshots, profile->snapshot_count)->number, 30);
        assert_int_equal(profile->snapshots[profile->snapshot_count - 1].number, 49999);
        profile_destroy(profile);
    }
    buffer_deinit(&input);
}

TEST(a_node_takes_at_most_32_bytes)
{
    assert_true(sizeof(msprint_node) <= 32);
}

TEST(a_file_that_ends_in_the_rule_above_a_snapshot_may_be_cut)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct buffer input = {0};
        random_profile(seed, STYLE_CONSISTENT, &input);
        buffer_append_text(&input, seed % 2 ? TEXT("#-----------\n") : TEXT("# a note\n"));
        msprint_profile *profile = must_load(buffer_text(&input));
        assert_int_equal(profile->provenance.caveats, seed % 2 ? CAVEAT_MAY_BE_CUT : 0);
        assert_true(reports_agree(buffer_text(&input), DEFAULT_READ));
        profile_destroy(profile);
        buffer_deinit(&input);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_error_has_its_line_and_cause),
        cmocka_unit_test(files_of_other_tools_are_named),
        cmocka_unit_test(other_spellings_give_the_plain_value),
        cmocka_unit_test(a_command_may_span_lines_and_keep_a_lone_return),
        cmocka_unit_test(the_limits_are_exact),
        cmocka_unit_test(streamed_loaded_and_gzipped_agree_with_tiny_buffers),
        cmocka_unit_test(damage_gives_the_same_error_and_salvage_on_any_number_of_threads),
        cmocka_unit_test(a_signature_draws_the_same_warning_on_any_number_of_threads),
        cmocka_unit_test(keeping_only_the_chosen_trees_keeps_the_right_ones),
        cmocka_unit_test(a_thinned_table_is_bounded_and_keeps_the_extremes),
        cmocka_unit_test(a_node_takes_at_most_32_bytes),
        cmocka_unit_test(a_file_that_ends_in_the_rule_above_a_snapshot_may_be_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
