#include "support/unit.h"

#define TITLES "  n        time(i)         total(B)   useful-heap(B) extra-heap(B)    stacks(B)\n"
#define HEAD(arguments, count, list)                                                               \
    "Command:            ./demo\nMassif arguments:   (none)\nms_print arguments: " arguments       \
    "\nNumber of snapshots: " count "\n Detailed snapshots: [" list "]\n" TITLES
#define ROW(number) number " 5 1,000 1,000 0 0\n"
#define ROOT "100.00% (1,000B) (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n"
#define ONE_TREE HEAD("x", "1", "0") ROW("0") ROOT
#define WHOLE_CHILD "->100.00% (1,000B) 0x1: f (a.c:1)\n"
#define LUMP(places, threshold)                                                                    \
    " in " places "+ places, all below ms_print's threshold (" threshold "%)\n"

static msprint_error *print(struct text input, double threshold, struct buffer *out)
{
    struct report_options options = REPORT_DEFAULTS;
    options.threshold = threshold;
    buffer_truncate(out, 0);
    return report_streamed(input, DEFAULT_READ, options, out);
}

static void print_random(uint64_t seed, double threshold, struct buffer *out)
{
    struct buffer raw = {0};
    random_profile(seed, STYLE_CONSISTENT, &raw);
    assert_ok(print(buffer_text(&raw), threshold, out));
    buffer_deinit(&raw);
}

static void assert_prints(struct text input, double threshold, struct text wanted)
{
    struct buffer out = {0};
    assert_ok(print(input, threshold, &out));
    assert_text(buffer_text(&out), wanted);
    buffer_deinit(&out);
}

static void assert_shows(struct text input, const char *part)
{
    struct buffer out = {0};
    assert_ok(print(input, 1, &out));
    assert_holds(buffer_text(&out), part);
    buffer_deinit(&out);
}

static void assert_refused(struct text input, const char *part)
{
    msprint_profile *profile;
    assert_fails(load_text(input, DEFAULT_READ, &profile), part);
}

/* Each run of white space becomes one space; a line feed stays if it is to be kept. */
static void squeeze(struct text text, bool keeps_lines, struct buffer *out)
{
    buffer_truncate(out, 0);
    while (text.length) {
        for (struct text line = text_split(&text, '\n'); line.length;) {
            struct text word = text_split(&line, ' ');
            if (word.length)
                buffer_format(out, "%.*s ", TEXT_ARGS(word));
        }
        buffer_append(out, "\n", keeps_lines);
    }
}

TEST(a_report_read_back_prints_what_the_profile_would)
{
    static const double thresholds[] = {0, 0.25, 1, 12.5, 100};
    struct buffer report = {0};
    struct buffer wanted = {0};
    for (uint64_t seed = 0; seed < 400; seed++) {
        size_t first = seed % COUNT_OF(thresholds);
        print_random(seed, thresholds[first], &report);
        for (size_t i = first; i < COUNT_OF(thresholds); i++) {
            print_random(seed, thresholds[i], &wanted);
            assert_prints(buffer_text(&report), thresholds[i], buffer_text(&wanted));
        }
        assert_true(reports_agree(buffer_text(&report), DEFAULT_READ));
    }
    buffer_deinit(&report);
    buffer_deinit(&wanted);
}

TEST(without_indentation_it_prints_the_same_or_names_the_doubt)
{
    struct buffer report = {0};
    struct buffer pasted = {0};
    struct buffer again = {0};
    unsigned doubts = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        print_random(seed, 1, &report);
        squeeze(buffer_text(&report), seed % 2, &pasted);
        /* A last root that has bytes and no child looks just like a cut. */
        if (text_ends(text_trim_end(buffer_text(&pasted)), TEXT("etc.")))
            continue;
        assert_ok(print(buffer_text(&pasted), 1, &again));
        if (text_contains(buffer_text(&again), TEXT("more than one tree fits in snapshot"))) {
            doubts++;
            continue;
        }
        squeeze(buffer_text(&again), false, &pasted);
        squeeze(buffer_text(&report), false, &again);
        assert_text(buffer_text(&pasted), buffer_text(&again));
    }
    assert_in_range(doubts, 1, 100);
    buffer_deinit(&report);
    buffer_deinit(&pasted);
    buffer_deinit(&again);
}

static void assert_never_misread(struct text damaged, struct text whole)
{
    struct buffer out = {0};
    msprint_error *error = print(damaged, 1, &out);
    if (error)
        assert_true(error->line > 0);
    else if (!text_contains(buffer_text(&out), TEXT("\nwarning: ")))
        assert_text(buffer_text(&out), whole);
    error_destroy(error);
    buffer_deinit(&out);
}

TEST(a_report_that_is_cut_or_lacks_a_line_never_passes_for_another)
{
    struct buffer report = {0};
    struct buffer holed = {0};
    for (uint64_t seed = 0; seed < 40; seed++) {
        print_random(seed, 1, &report);
        struct text whole = buffer_text(&report);
        if (whole.length > 8000)
            continue;
        for (size_t lost = 1; lost < 300; lost++)
            assert_never_misread(text_upto(whole, whole.length - lost), whole);
        for (struct text rest = text_from(whole, text_find(whole, TEXT("Number"))); rest.length;) {
            struct text start = text_upto(whole, whole.length - rest.length);
            assert_never_misread(start, whole);
            /* A lone lump or a stem can go without a trace; a row or a frame cannot. */
            struct text line = text_split(&rest, '\n');
            bool leaves_trace = text_contains(line, TEXT("0x")) ||
                                text_contains(line, TEXT("etc.")) ||
                                (line.length && byte_is_digit(line.data[line.length - 1]));
            buffer_truncate(&holed, 0);
            buffer_format(&holed, "%.*s%.*s", TEXT_ARGS(start), TEXT_ARGS(rest));
            if (leaves_trace)
                assert_never_misread(buffer_text(&holed), whole);
        }
    }
    buffer_deinit(&report);
    buffer_deinit(&holed);
}

/* Apart from its lumps of lost bytes, a salvaged tree is the start of the whole one. */
static void assert_starts_tree(const msprint_profile *part, const msprint_profile *whole)
{
    const struct stored_tree *tree = &part->trees[part->tree_count - 1];
    const msprint_node *wanted = whole->trees[part->tree_count - 1].nodes;
    const msprint_node *end = wanted + wanted->span;
    for (const msprint_node *node = tree->nodes; node < tree->nodes + tree->nodes->span; node++) {
        struct text label = profile_label(part, node);
        if (text_contains(label, TEXT(" place")))
            continue;
        while (wanted < end && text_contains(profile_label(whole, wanted), TEXT(" place")))
            wanted++;
        assert_true(wanted < end && wanted->bytes == node->bytes && wanted->depth == node->depth);
        assert_text(label, profile_label(whole, wanted++));
    }
    assert_true(tree->nodes->span == 1 || !node_own_bytes(tree->nodes));
}

TEST(salvage_keeps_the_start_of_a_tree_and_all_its_bytes)
{
    struct buffer report = {0};
    unsigned cut_trees = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        print_random(seed, 1, &report);
        msprint_profile *whole = must_load(buffer_text(&report));
        for (size_t length = 0; length < report.length && length < 8000; length++) {
            if (report.data[length] != '\n')
                continue;
            msprint_profile *part;
            error_destroy(load_text((struct text){report.data, length + 1},
                                    (struct read_options){.salvage = true}, &part));
            if (part && part->tree_count) {
                assert_starts_tree(part, whole);
                cut_trees +=
                    text_contains(buffer_text(&part->warnings.messages), TEXT("cut short"));
            }
            profile_destroy(part);
        }
        profile_destroy(whole);
    }
    assert_true(cut_trees > 100);
    buffer_deinit(&report);
}

TEST(an_excerpt_says_what_is_missing)
{
    assert_refused(TEXT(HEAD("x", "3", "") ROW("0") "...\n" ROW("2")),
                   "in:9: this is an excerpt of a report: it has 2 of its 3 snapshots; --salvage");
    assert_refused(TEXT(HEAD("x", "2", "1") ROW("0") ROW("1")), "in:8: this is an excerpt");
    assert_refused(TEXT(HEAD("x", "0", "")), "it has 0 of its 0 snapshots");
    assert_refused(TEXT(HEAD("x", "1", "4") ROW("0")), "lists a detailed snapshot 4");
    assert_refused(TEXT(TITLES ROW("0")), "no 'Number of snapshots:' line");
    assert_refused(TEXT("see\nMassif arguments: x\n"), "in:2: this is only an excerpt");
    assert_shows(TEXT(HEAD("x", "1", "0") ROW("0") WHOLE_CHILD "  \n"), "root line is missing");
    assert_refused(TEXT(ONE_TREE "->60.00% (600B) f\n| \n"), "in:9: the tree is cut short");
    assert_refused(TEXT(ONE_TREE WHOLE_CHILD "  ...\n  ->60.00% (600B) g\n\n"),
                   "in:9: this node's children sum to only 600 bytes");
    assert_shows(TEXT(ONE_TREE WHOLE_CHILD "  ->60.00% (600B) g\n\n"),
                 "children sum to less than their parent in snapshot 0");
}

TEST(another_table_does_not_complete_an_excerpt)
{
    assert_refused(TEXT(HEAD("x", "3", "") ROW("0") ROW("1") "and before:\n" TITLES ROW("0")),
                   "it has 2 of its 3 snapshots");
}

TEST(changed_figures_are_refused)
{
    assert_refused(TEXT(HEAD("x", "2", "") ROW("0") "1 5 1,000 900 0 0\n"),
                   "in:8: a row's total is not the sum of its heap, extra and stacks: the row is "
                   "cut or was changed; --salvage reads what is there");
    assert_refused(TEXT(ONE_TREE "->50.00% (1,000B) f\n"), "in:9: 1000 bytes are not that");
    assert_refused(TEXT(ONE_TREE "->100.00% (1,000B) in 2+ places, all bel"),
                   "in:9: the tree is cut");
    assert_refused(TEXT(HEAD("x", "18446744073709551616", "")), "in:4: the number is past");
}

TEST(a_second_report_is_an_error_that_salvage_passes)
{
    struct text two = TEXT(HEAD("x", "1", "") ROW("0") HEAD("x", "1", "") ROW("0"));
    assert_refused(two, "in:12: a second report");
    msprint_profile *profile;
    assert_ok(load_text(two, (struct read_options){.salvage = true}, &profile));
    assert_int_equal(profile->snapshot_count, 1);
    profile_destroy(profile);
}

TEST(text_after_the_report_may_quote_it)
{
    assert_shows(TEXT(ONE_TREE WHOLE_CHILD "\nSo:\n" ROOT WHOLE_CHILD ROW("1")),
                 ROOT WHOLE_CHILD "  \n");
    assert_shows(TEXT("Command: a Massif arguments: b Number of snapshots: 1 Detailed snapshots: "
                      "[0] n time(B) total(B) useful-heap(B) extra-heap(B) stacks(B) 0 5 8 8 0 0 "
                      "100.00% (8B) root ->100.00% (8B) 0x1: f(int) (a.c:1) Why (oh why)?"),
                 "(8B) 0x1: f(int) (a.c:1)\n");
}

TEST(a_name_may_look_like_part_of_the_layout)
{
    assert_shows(
        TEXT(HEAD("x", "1", "0") ROW("0") "100.00% (1,000B) curB : bytes\n" WHOLE_CHILD "  \n"),
        "B) curB : bytes\n");
    assert_shows(TEXT(ONE_TREE "->100.00% (1,000B) 0x1: f (in /1) x/a.so)\n  \n"), "x/a.so)\n");
    assert_shows(TEXT(ONE_TREE "->100.00% (1,000B) Command: operator| (a.c:1) |\n  \n"),
                 "B) Command: operator| (a.c:1) |\n");
}

TEST(hidden_children_may_precede_massifs_own_lump)
{
#define TREE                                                                                       \
    "->99.50% (995B) in 9 places, all below massif's threshold (1.00%)\n  \n"                      \
    "->00.50% (5B)" LUMP("3", "01.00") "\n"
    assert_shows(TEXT(ONE_TREE TREE), TREE);
}

static double report_threshold(struct text report)
{
    msprint_profile *profile = must_load(report);
    double threshold = profile->provenance.report_threshold;
    profile_destroy(profile);
    return threshold;
}

TEST(the_threshold_is_exact_when_the_arguments_agree_with_the_lumps)
{
#define FOLDED(arguments)                                                                          \
    HEAD(arguments, "1", "0") ROW("0") ROOT "->100.00% (1,000B)" LUMP("90", "02.13")
    assert_true(report_threshold(TEXT(FOLDED("--threshold=9 x --threshold=2.126%"))) == 2.126);
    assert_true(report_threshold(TEXT(FOLDED("--threshold 2.134 x"))) == 2.134);
    assert_true(report_threshold(TEXT(FOLDED("--threshold=9 x"))) == 2.13);
    assert_true(report_threshold(TEXT(ONE_TREE WHOLE_CHILD "  \n")) == 0);
    assert_true(report_threshold(TEXT(HEAD("--threshold=9", "1", "0") ROW("0") ROOT
                                      "->100.00% (1,000B) in 90+ places, all\n\n")) == 9);
}

static void start_tree(struct buffer *out, const char *titles, unsigned total)
{
    buffer_format(out, "Number of snapshots: 1\n%s0 0 %u %u 0 0\n100.00%% (%uB) root\n", titles,
                  total, total, total);
}

TEST(depth_is_limited)
{
    struct buffer report = {0};
    start_tree(&report, &TITLES[2], 1);
    for (int depth = 1; depth <= LIMIT_DEPTH; depth++)
        buffer_append_text(&report, TEXT("->100.00% (1B) f (a.c:1)\n"));
    profile_destroy(must_load(buffer_text(&report)));
    buffer_append_text(&report, TEXT("->100.00% (1B) f (a.c:1)\n"));
    assert_refused(buffer_text(&report), "in:10005: the tree is deeper than the limit");
    buffer_deinit(&report);
}

/* Chains of even sizes can be broken in countless ways, and none sums to an odd root. */
TEST(the_search_is_bounded)
{
    enum { TOTAL = 1000000001 };
    struct buffer report = {0};
    uint64_t seed = 1;
    start_tree(&report, TITLES, TOTAL);
    for (unsigned chain = 0; chain < 40; chain++) {
        unsigned bytes = 2 * (4000000 - 90000 * chain - (unsigned)random_below(&seed, 9000));
        for (int depth = 0; depth < 20; depth++)
            buffer_format(&report, "->%.2f%% (%uB) f | ", 100.0 * bytes / TOTAL, bytes);
    }
    buffer_append_text(&report, TEXT("->00.00% (0B)" LUMP("1", "00.01")));
    assert_refused(buffer_text(&report),
                   "in:4: this tree has lost its indentation, and the "
                   "search for a shape that fits its sizes reached its limit");
    buffer_deinit(&report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_read_back_prints_what_the_profile_would),
        cmocka_unit_test(without_indentation_it_prints_the_same_or_names_the_doubt),
        cmocka_unit_test(a_report_that_is_cut_or_lacks_a_line_never_passes_for_another),
        cmocka_unit_test(salvage_keeps_the_start_of_a_tree_and_all_its_bytes),
        cmocka_unit_test(an_excerpt_says_what_is_missing),
        cmocka_unit_test(another_table_does_not_complete_an_excerpt),
        cmocka_unit_test(changed_figures_are_refused),
        cmocka_unit_test(a_second_report_is_an_error_that_salvage_passes),
        cmocka_unit_test(text_after_the_report_may_quote_it),
        cmocka_unit_test(a_name_may_look_like_part_of_the_layout),
        cmocka_unit_test(hidden_children_may_precede_massifs_own_lump),
        cmocka_unit_test(the_threshold_is_exact_when_the_arguments_agree_with_the_lumps),
        cmocka_unit_test(depth_is_limited),
        cmocka_unit_test(the_search_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
