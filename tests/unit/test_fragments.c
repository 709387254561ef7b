/* Pieces of a report, and what pasting does to them. */
#include "support/unit.h"

#define TITLES "  n        time(i)         total(B)   useful-heap(B) extra-heap(B)    stacks(B)\n"
#define COUNT(count, list) "Number of snapshots: " count "\n Detailed snapshots: [" list "]\n"
#define ROW(number) "  " number " 5 1,250 1,000 250 0\n"
#define ROOT "80.00% (1,000B) (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n"
#define LOAD "->56.00% (700B) 0x1: load (a.c:1)\n"
#define OPEN "->56.00% (700B) 0x2: open (a.c:2)\n"
#define MAIN "->56.00% (700B) 0x3: main (a.c:3)\n"
#define FIRST_BRANCH LOAD "| " OPEN "|   " MAIN "|     \n"
#define PRINT "->24.00% (300B) 0x4: print (a.c:4)\n"
#define CALLER "->24.00% (300B) 0x5: main (a.c:5)\n"
#define LAST_BRANCH PRINT "  " CALLER "    \n"
#define BRANCHES FIRST_BRANCH LAST_BRANCH
#define WHOLE "1000(700 load(700 open(700 main)) 300 print(300 main))"

#define SALVAGE ((struct read_options){.salvage = true})

static void append_shape(struct buffer *out, const msprint_profile *profile,
                         const struct stored_tree *tree)
{
    const msprint_node *nodes = tree->nodes;
    buffer_format(out, "%u", (unsigned)nodes->bytes);
    for (size_t i = 1; i < nodes->span; i++) {
        struct text label = text_trim(profile_label(profile, &nodes[i]));
        struct text name = text_split(&label, ' ');
        if (text_equals(name, TEXT("...")))
            name = TEXT("gap");
        else if (text_ends(name, TEXT(":")))
            name = text_starts(label, TEXT("main (")) ? TEXT("main") : text_before(label, '(');
        else
            name = text_contains(label, TEXT("was cut")) ? TEXT("cut") : TEXT("lump");
        buffer_format(out, "%s%u %.*s", nodes[i].depth > nodes[i - 1].depth ? "(" : " ",
                      (unsigned)nodes[i].bytes, TEXT_ARGS(text_trim(name)));
        unsigned next_depth = i + 1 < nodes->span ? nodes[i + 1].depth : 0;
        for (unsigned depth = nodes[i].depth; depth > next_depth; depth--)
            buffer_append_text(out, TEXT(")"));
    }
}

/* The first tree, as "BYTES NAME(CALLERS)". A warning holds the words, unless they are NULL. */
static unsigned assert_reads(const char *input, struct read_options options, const char *shape,
                             const char *warning)
{
    msprint_profile *profile;
    assert_ok(load_text(text_of(input), options, &profile));
    assert_true(profile->tree_count > 0);
    struct buffer got = {0};
    append_shape(&got, profile, profile->trees);
    assert_text(buffer_text(&got), text_of(shape));
    if (warning)
        assert_holds(buffer_text(&profile->warnings.messages), warning);
    else
        assert_text(buffer_text(&profile->warnings.messages), TEXT(""));
    unsigned caveats = profile->provenance.caveats;
    buffer_deinit(&got);
    profile_destroy(profile);
    return caveats;
}

static void assert_fragment(const char *input, const char *shape, const char *warning)
{
    assert_int_equal(assert_reads(input, DEFAULT_READ, shape, warning), CAVEAT_FRAGMENT);
}

static void assert_refused(const char *input, struct read_options options, const char *cause)
{
    msprint_profile *profile;
    assert_fails(load_text(text_of(input), options, &profile), cause);
}

static void assert_salvages(const char *input, const char *cause, const char *shape)
{
    assert_refused(input, DEFAULT_READ, cause);
    assert_true(assert_reads(input, SALVAGE, shape, cause) & CAVEAT_SALVAGED);
}

TEST(a_tree_is_read_with_or_without_what_precedes_it)
{
    assert_fragment(TITLES ROW("7") ROOT BRANCHES, WHOLE, "without the rest of its table");
    assert_fragment("Why?\n" ROW("7") ROOT BRANCHES, WHOLE, "without the rest of its table");
    assert_fragment(COUNT("9", "2, 7") "...\n" TITLES ROW("7") ROOT BRANCHES, WHOLE, "one tree");
    assert_refused(COUNT("9", "0, 7") TITLES ROW("0") ROOT BRANCHES, DEFAULT_READ, "1 of its 9");
    assert_fragment(ROW("7") BRANCHES, WHOLE, "the root line is missing above line 2");
    assert_fragment(ROW("7") "Look:\n" ROOT BRANCHES "Thanks\n", WHOLE, "without its row");
    assert_fragment(BRANCHES, WHOLE, "1,000 bytes, which were about 80% of the snapshot");
    assert_fragment("> ->56.00% (700B) : load (a.c:1)\n> |\n> ->24.00% (300B) : main (a.c:5)\n",
                    "1000(700 load 300 main)", "root line is missing");
}

TEST(spaces_at_the_ends_of_a_trees_lines_are_padding)
{
    assert_fragment("->56.00% (700B) 0x1: load (a.c:1)   \n|      \n"
                    "->24.00% (300B) 0x5: main (a.c:5)\n      \n",
                    "1000(700 load 300 main)", "root line is missing");
}

TEST(prose_that_quotes_a_tree_is_not_the_profile)
{
    assert_reads(ROOT LOAD "Command: a\nMassif arguments: b\n" COUNT("1", "0") TITLES ROW("0")
                     ROOT BRANCHES,
                 DEFAULT_READ, WHOLE, NULL);
    assert_fragment("It takes 50% (600B) of it, in\n" OPEN "as here:\n" ROOT BRANCHES, WHOLE,
                    "part of another tree in line 2");
    assert_fragment(ROOT BRANCHES "What is this?\n" OPEN, WHOLE, "another tree in line 10");
    assert_refused("80.00% (1,000B): most of it\n->56.00% (700B): most of that\n", SALVAGE,
                   "not a Massif profile");
    assert_salvages(ROOT BRANCHES "and after:\n" ROOT BRANCHES, "in:10: another tree", WHOLE);
    assert_salvages(TITLES ROW("7") ROOT BRANCHES "and after:\n" TITLES ROW("5") ROOT BRANCHES,
                    "in:14: another tree", WHOLE);
}

TEST(what_a_cut_took_is_a_lump)
{
    assert_salvages(ROOT LOAD "| " OPEN, "in:3: the tree is cut short",
                    "1000(700 load(700 open(700 cut)) 300 cut)");
    assert_salvages(ROOT FIRST_BRANCH, "cut short", "1000(700 load(700 open(700 main)) 300 cut)");
    assert_salvages(ROOT LOAD "| ->56.00% (700B) 0x2: op", "cut short",
                    "1000(700 load(700 cut) 300 cut)");
    assert_salvages(ROOT LOAD "| " OPEN "| " MAIN "|\n", "cut short",
                    "1000(700 load(700 open(700 main)) 300 cut)");
    assert_salvages(LOAD "| " OPEN, "cut short", "700(700 load(700 open(700 cut)))");
    assert_fragment(ROOT FIRST_BRANCH PRINT "\n", "1000(700 load(700 open(700 main)) 300 print)",
                    "callers may be cut off");
    assert_salvages(PRINT "  " MAIN "    \n", "sum to too much", "300(300 print(300 cut))");
    assert_refused(ROOT, SALVAGE, "cut short");
    assert_refused(ROOT "|\n", SALVAGE, "in:1: the tree is cut short");
}

TEST(after_a_gap_only_nodes_whose_branch_is_certain_are_kept)
{
    assert_salvages(ROOT LOAD "| ...\n|   " MAIN "|     \n" LAST_BRANCH, "in:4: lines are left out",
                    "1000(700 load(700 gap(700 main)) 300 print(300 main))");
    /* These 300 bytes may as well be the end of the second branch, whose start is in the gap. */
    assert_salvages(ROOT LOAD "| ...\n|     " CALLER, "left out",
                    "1000(700 load(700 cut) 300 cut)");
    assert_salvages(ROOT LOAD "| ...\n|     " CALLER "|\n" LAST_BRANCH, "left out",
                    "1000(700 load(300 gap(300 main) 400 cut) 300 print(300 main))");
    assert_salvages("|   " MAIN "|     \n" LAST_BRANCH, "in:1: the text starts deep inside a tree",
                    "300(300 print(300 main))");
    assert_refused("| " OPEN "|   " MAIN, SALVAGE, "starts deep inside a tree");
    assert_salvages(ROOT LOAD "| " OPEN "...\n" CALLER CALLER, "left out",
                    "1000(700 load(700 open(700 cut)) 300 cut)");
    /* With leading spaces lost, this could be the caller of a child that is in the gap. */
    assert_salvages(ROOT LOAD "| " OPEN "...\n" CALLER, "left out",
                    "1000(700 load(700 open(700 cut)) 300 cut)");
    /* As grep leaves it; but callers that have lost their bars sum to too much. */
    assert_salvages(LOAD PRINT "->08.00% (100B) 0x6: log (a.c:6)\n", "no whole tree fits",
                    "1100(700 load(700 cut) 300 print(300 cut) 100 log(100 cut))");
    assert_salvages(LOAD PRINT, "cut short", "700(700 load(700 cut))");
    assert_refused(ROOT LOAD OPEN MAIN PRINT CALLER, SALVAGE, "no whole tree fits");
}

TEST(an_excerpt_answers_with_one_warning_but_a_contradiction_does_not)
{
    const struct read_options one_tree = {.accepts_excerpt = true};
    const char *early = COUNT("9", "0, 7 (peak)") TITLES ROW("0") ROOT LOAD "...\n" LAST_BRANCH;
    assert_int_equal(assert_reads(early, one_tree, "1000(700 load(700 cut) 300 print(300 main))",
                                  "in:8: lines are left out above this one; the tree of the peak, "
                                  "snapshot 7, is not here"),
                     CAVEAT_EXCERPT);
    assert_refused(early, DEFAULT_READ, "left out");
    assert_refused(ROOT LOAD "...\n->50.00% (300B) 0x4: print (a.c:4)\n", one_tree, "percentage");
    assert_refused(ROOT BRANCHES "and after:\n" ROOT BRANCHES, one_tree, "another tree");
    assert_refused(COUNT("9", "0, 7") TITLES ROW("0") ROOT, one_tree, "cut short");
}

TEST(spacers_are_not_needed_where_the_sizes_add_up)
{
    assert_fragment(ROOT LOAD "| " OPEN "|   " MAIN PRINT "  " CALLER, WHOLE, "one tree");
    assert_fragment(ROOT LOAD "| " OPEN "| " MAIN PRINT CALLER, WHOLE, "one tree");
    assert_fragment(LOAD "| " OPEN "|   " MAIN PRINT "  " CALLER, WHOLE, "one tree");
    assert_fragment(ROOT LOAD "| " OPEN PRINT "  " CALLER,
                    "1000(700 load(700 open) 300 print(300 main))",
                    "after line 3: its outermost callers may be cut off");
    assert_fragment(ROOT "->56.00% (700B) in 9 places, all below massif's threshold (1.00%)\n" PRINT
                         "  " CALLER,
                    "1000(700 lump 300 print(300 main))", "one tree");
    assert_salvages(ROOT LOAD "| " CALLER "| " CALLER PRINT "  " CALLER, "tree is missing",
                    "1000(700 load(300 main 300 main 100 cut) 300 print(300 main))");
}

TEST(a_text_that_cannot_be_read_is_named)
{
    assert_refused(ROOT "->56.00% load (a.c:1)\n  " OPEN, SALVAGE,
                   "in:2: these lines of a tree have percentages but no sizes");
    assert_refused("56.00% (700B) 0x1: load (a.c:1)\n", SALVAGE, "no arrows");
    assert_refused("PP 1/1 {\n  Allocated at {\n    #1: 0x1: f (a.c:1)\n", SALVAGE,
                   "in:2: this is text from DHAT's viewer; send");
    assert_refused("> snapshot=0\n> time=0\n> mem_heap_B=9\n", SALVAGE,
                   "in:3: this is massif.out with an indent or other text before each line");
    assert_refused(" n0: 100 0x1: main (a.c:7)\n", SALVAGE,
                   "no snapshot starts in its first MiB; send");
}

TEST(salvage_reads_on_past_a_cut_tree)
{
    msprint_profile *profile;
    assert_ok(load_text(TEXT(COUNT("3", "0, 1, 2") TITLES ROW("0") ROOT LOAD "...\n" TITLES ROW("1")
                                 TITLES ROW("2") ROOT BRANCHES),
                        SALVAGE, &profile));
    assert_int_equal(profile->snapshot_count, 3);
    assert_int_equal(profile->tree_count, 2);
    profile_destroy(profile);
}

TEST(tabs_notes_and_entities_change_nothing)
{
    assert_fragment(ROOT LOAD "| " OPEN "|\t" MAIN "|\t\t\n" PRINT "\t" CALLER, WHOLE, "one tree");
    assert_fragment(ROOT LOAD "| HERE ==> " OPEN "|   " MAIN "|     \n" LAST_BRANCH, WHOLE,
                    "one tree");
    assert_fragment(ROOT FIRST_BRANCH "->24.00% (300B) 0x4: print (a.c:4) <- (why?)\n  " CALLER,
                    WHOLE, "a note in line 6");
    assert_fragment(ROOT FIRST_BRANCH "-> NB 24.00% (300B) see 0x4: print (a.c:4)\n  " CALLER,
                    WHOLE, "a note in line 6");
    assert_fragment(ROOT "-&gt;80.00% (1,000B) 0x1: f&lt;a&amp;&gt; (a.c:1)\n&nbsp;&nbsp;\n",
                    "1000(1000 f<a&>)", "one tree");
    assert_refused(ROOT LOAD "|\t" MAIN "|\t\t\n" CALLER LOAD, DEFAULT_READ, "in:3: a tab");
    assert_fragment(ROOT "->80.00% (1,000B) 0x1: f::{closure <- here\n  \n",
                    "1000(1000 f::{closure)", "a note in line 2");
    assert_fragment(ROOT FIRST_BRANCH
                    "->24.00% (300B) 0x4: print (a.c:4) see serve (b.c:9)\n  " CALLER,
                    WHOLE, "a note in line 6");
    assert_fragment(ROOT "->80.00% (1,000B) 0x1: f (/Copy (in work) (2)/a.c:3)\n  \n",
                    "1000(1000 f)", "one tree");
    assert_fragment(ROOT "->80.00% (1,000B) 0x1: f (in /bin/a) why? (in production)\n  \n",
                    "1000(1000 f)", "a note in line 2");
    assert_fragment("80.00%\t(1,000B)\t(heap\tallocation\tfunctions)\tmalloc,\tetc.\n"
                    "->80.00%\t(1,000B)\t0x1:\tf\t(a.c:1)\n\t\t\n",
                    "1000(1000 f)", "one tree");
    assert_fragment(ROOT "->80.00% (1,000B) 0x1: f (a.c:1)<br>\n  </code></pre>\n", "1000(1000 f)",
                    "one tree");
    assert_reads(COUNT("2", "0") TITLES ROW("0") ROOT BRANCHES TITLES "  1 5 1,250 1,000 250 0`\n",
                 DEFAULT_READ, WHOLE, "'Command:'");
    assert_fragment(ROOT "->80.00% (1,000B) 0x1: f::{closure<br>\n  <br>\n",
                    "1000(1000 f::{closure)", "one tree");
    assert_reads(COUNT("1", "0") TITLES ROW("0") ROOT LOAD "| " OPEN "|   " MAIN
                                                           "|     \033(B\033[m\n" LAST_BRANCH,
                 DEFAULT_READ, WHOLE, "'Command:'");
    assert_reads("cmd: valgrind ./a\n" COUNT("1", "0") TITLES ROW("0") ROOT BRANCHES, DEFAULT_READ,
                 WHOLE, "'Command:'");
    assert_refused(COUNT("1", "") "  n  time(i)  total(B)  useful-heap(B) extra-\n", SALVAGE,
                   "in:3: the column titles break off");
    assert_refused(ROOT LOAD "|  =20\n", SALVAGE, "in:3: this text is quoted-printable");
}

TEST(a_command_keeps_what_looks_like_markup)
{
    msprint_profile *profile = must_load(TEXT(
        "Command: ./a `echo 1`\nMassif arguments: (none)\nms_print arguments: p\n" COUNT("1", "0")
            TITLES ROW("0") ROOT BRANCHES));
    assert_text(buffer_text(&profile->header.command), TEXT("./a `echo 1`"));
    profile_destroy(profile);
}

TEST(clipped_names_draw_a_warning_and_clipped_lumps_stay_lumps)
{
    assert_fragment("80.00% (1,000B) (heap allocation functions) malloc/new/new[],\n"
                    "->79.20% (990B) 0x1: main (a.c:1)\n| \n->00.80% (10B) in 2+ pl\n\n",
                    "1000(990 main 10 lump)", "fixed width, as in line 1: names are clipped");
}

TEST(the_list_may_be_wrapped_anywhere)
{
    const struct text list = TEXT("0, 10 (peak)]");
    for (size_t at = 0; at < list.length; at++) {
        struct buffer report = {0};
        buffer_format(&report,
                      "Command: a\nMassif arguments: b\nNumber of snapshots: 11\n"
                      " Detailed snapshots: [%.*s\n%.*s\n%s",
                      TEXT_ARGS(text_upto(list, at)), TEXT_ARGS(text_from(list, at)),
                      TITLES ROW("0") ROOT BRANCHES TITLES);
        for (int number = 1; number <= 10; number++)
            buffer_format(&report, ROW("%d"), number);
        assert_refused(buffer_string(&report), DEFAULT_READ,
                       "is listed as detailed, but its tree is missing");
        buffer_append_text(&report, TEXT(ROOT BRANCHES));
        assert_reads(buffer_string(&report), DEFAULT_READ, WHOLE, NULL);
        buffer_deinit(&report);
    }
    assert_reads("Number of snapshots: 1\n Detailed snapshots: [0 (pe\n" TITLES ROW("0")
                     ROOT BRANCHES,
                 DEFAULT_READ, WHOLE, "list of detailed snapshots is not whole");
}

TEST(equal_siblings_on_one_line_are_all_leaves)
{
    for (unsigned count = 80; count <= 2000; count *= 5) {
        struct buffer text = {0};
        buffer_format(&text, "100.00%% (%uB) (heap allocation functions) etc.", count);
        for (unsigned i = 0; i < count; i++)
            buffer_format(&text, "%s ->%.2f%% (1B) 0x1: f (a.c:%u)", i ? " |" : "", 100.0 / count,
                          i);
        msprint_profile *profile = must_load(buffer_text(&text));
        assert_int_equal(node_child_count(profile->trees->nodes), count);
        assert_false(
            text_contains(buffer_text(&profile->warnings.messages), TEXT("more than one")));
        profile_destroy(profile);
        buffer_deinit(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_is_read_with_or_without_what_precedes_it),
        cmocka_unit_test(spaces_at_the_ends_of_a_trees_lines_are_padding),
        cmocka_unit_test(prose_that_quotes_a_tree_is_not_the_profile),
        cmocka_unit_test(what_a_cut_took_is_a_lump),
        cmocka_unit_test(after_a_gap_only_nodes_whose_branch_is_certain_are_kept),
        cmocka_unit_test(an_excerpt_answers_with_one_warning_but_a_contradiction_does_not),
        cmocka_unit_test(spacers_are_not_needed_where_the_sizes_add_up),
        cmocka_unit_test(a_text_that_cannot_be_read_is_named),
        cmocka_unit_test(salvage_reads_on_past_a_cut_tree),
        cmocka_unit_test(tabs_notes_and_entities_change_nothing),
        cmocka_unit_test(a_command_keeps_what_looks_like_markup),
        cmocka_unit_test(clipped_names_draw_a_warning_and_clipped_lumps_stay_lumps),
        cmocka_unit_test(the_list_may_be_wrapped_anywhere),
        cmocka_unit_test(equal_siblings_on_one_line_are_all_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
