#include "support/unit.h"
#include "tui/draw.h"
#include "tui/keys.h"

#include "base/width.h"

#include <stdlib.h>

#define ESC "\033"

/* A table that stays, a spike at snapshot 1, and `make`, which leaks only when `leak` calls it. */
#define TREE(number, heap, make, leak, spike)                                                      \
    SNAPSHOT(number, number "0", heap, "detailed")                                                 \
    "n3: " heap " root\n"                                                                          \
    " n2: " make " 0x1: make (a.c:2)\n"                                                            \
    "  n1: 5000 0x2: qsort (in /lib/libc.so.6)\n"                                                  \
    "   n1: 5000 0x3: table (a.c:4)\n"                                                             \
    "    n0: 5000 0x4: main (a.c:8)\n"                                                             \
    "  n1: " leak " 0x5: leak (a.c:6)\n"                                                           \
    "   n0: " leak " 0x6: main (a.c:9)\n"                                                          \
    " n1: " spike " 0x7: operator[] (b.cpp:1)\n"                                                   \
    "  n0: " spike " 0x8: main (a.c:10)\n"                                                         \
    " n0: 2 0x9: tiny\303\251\033 (in /bin/demo)\n"
#define EARLY_RUN                                                                                  \
    HEADER TREE("0", "5002", "5000", "0", "0") TREE("1", "96002", "6000", "1000", "90000")         \
        TREE("2", "7002", "7000", "2000", "0")
#define MIDDLE_RUN EARLY_RUN TREE("3", "8002", "8000", "3000", "0")
#define RUN                                                                                        \
    MIDDLE_RUN TREE("4", "9002", "9000", "4000", "0") TREE("5", "10002", "10000", "5000", "0")     \
        TREE("6", "11002", "11000", "6000", "0") TREE("7", "12002", "12000", "7000", "0")          \
            TREE("8", "13002", "13000", "8000", "0")

struct fixture {
    msprint_profile *profile;
    struct browser browser;
    struct buffer screen;
};

static msprint_error *read_code(void *context, const struct listed_function *function,
                                struct source_code *code, struct warnings *warnings)
{
    (void)context;
    (void)warnings;
    *code = text_equals(function->symbol.file, TEXT("a.c"))
                ? (struct source_code){"src/a.c", TEXT("one\n\ttwo\nthree\nfour\nfive\nsix\n")}
                : (struct source_code){"", TEXT("")};
    return NULL;
}

/* Gives the screen without its inks, and with each run of spaces as one. */
static struct text draw(struct fixture *fixture, size_t width, size_t height, bool unicode)
{
    struct canvas canvas = {.width = width, .height = height, .unicode = unicode};
    struct buffer *screen = &fixture->screen;
    struct buffer line = {0};
    draw_browser(&fixture->browser, &canvas);
    buffer_truncate(screen, 0);
    size_t lines = 0;
    for (const char *at = buffer_string(&canvas.text); *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte < INK_END)
            continue;
        assert_true(byte == '\n' || (byte >= ' ' && (unicode || byte <= '~')));
        if (byte != ' ' || !text_ends(buffer_text(screen), TEXT(" ")))
            buffer_append(screen, at, 1);
        buffer_append(&line, at, byte != '\n');
        if (byte != '\n')
            continue;
        assert_true(unicode || width_of(buffer_text(&line)) <= width);
        buffer_truncate(&line, 0);
        lines++;
    }
    assert_int_equal(lines, height);
    buffer_deinit(&line);
    buffer_deinit(&canvas.text);
    return buffer_text(screen);
}

static struct fixture *open_text(struct text input, bool is_live)
{
    struct fixture *fixture = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    fixture->profile = must_load(input);
    struct browser_options options = {.sources = {read_code, NULL}, .is_live = is_live};
    assert_ok(browser_init(&fixture->browser, fixture->profile, &options));
    draw(fixture, 80, 24, false);
    return fixture;
}

static void close_fixture(struct fixture *fixture)
{
    browser_deinit(&fixture->browser);
    profile_destroy(fixture->profile);
    buffer_deinit(&fixture->screen);
    free(fixture);
}

static struct text press(struct fixture *fixture, const char *keys)
{
    for (; *keys; keys++)
        assert_ok(keys_press(&fixture->browser, *keys));
    return draw(fixture, 80, 24, false);
}

/* The rows as "name=bytes", with a '>' before the cursor's. */
static void rows_after(struct fixture *fixture, const char *keys, const char *wanted)
{
    const struct browser *browser = &fixture->browser;
    struct buffer rows = {0};
    press(fixture, keys);
    for (size_t i = 0; i < browser->rows.count; i++)
        buffer_format(&rows, "%s%s%.*s=%s", i ? " " : "", i == browser->cursor ? ">" : "",
                      TEXT_ARGS(text_before(browser->rows.list[i].symbol.name, '\303')),
                      number_plain(browser->rows.list[i].bytes).string);
    assert_text(buffer_text(&rows), text_of(wanted));
    buffer_deinit(&rows);
}

#define FOLDED " (below the threshold)=2"

TEST(enter_goes_to_the_callers_and_escape_comes_back)
{
    struct fixture *fixture = open_text(TEXT(RUN), false);
    rows_after(fixture, "", ">operator[]=90000 make=6000" FOLDED);
    rows_after(fixture, "j\n", ">table=5000 leak=1000");
    rows_after(fixture, "Gl", ">main=1000");
    assert_holds(press(fixture, ""), "All owners: make <- leak");
    rows_after(fixture, "ll", ">(end of stack)=1000");
    rows_after(fixture, "h" ESC, "table=5000 >leak=1000");
    rows_after(fixture, "hhh", "operator[]=90000 >make=6000" FOLDED);
    assert_false(fixture->browser.wants_to_quit);
    press(fixture, "q");
    assert_true(fixture->browser.wants_to_quit);
    close_fixture(fixture);
}

TEST(the_place_holds_from_snapshot_to_snapshot)
{
    struct fixture *fixture = open_text(TEXT(RUN), false);
    rows_after(fixture, "jlj]", "table=5000 >leak=2000");
    rows_after(fixture, "}", ">leak=8000");
    assert_holds(press(fixture, "]"), "No later snapshot");
    rows_after(fixture, "{", ">table=5000");
    rows_after(fixture, "p", "table=5000 >leak=1000");
    rows_after(fixture, "hgl]", "");
    rows_after(fixture, "[", ">main=90000");
    close_fixture(fixture);
}

TEST(a_mark_ranks_the_rows_by_their_change)
{
    struct fixture *fixture = open_text(TEXT(RUN), false);
    struct text screen = press(fixture, "m]]");
    assert_holds(screen, "since snapshot 1");
    assert_holds(screen, "> -90,000 0 0.0%");
    assert_holds(screen, "+2,000 8,000");
    rows_after(fixture, "jl", ">leak=3000 table=5000");
    assert_false(text_contains(press(fixture, "pm"), TEXT("CHANGE")));
    close_fixture(fixture);
}

TEST(a_change_that_a_lump_may_explain_has_a_question_mark)
{
    struct fixture *fixture = open_text(
        TEXT(HEADER SNAPSHOT("0", "0", "9", "peak") "n1: 9 root\n n0: 9 0x1: f (a.c:1)\n" SNAPSHOT(
            "1", "1", "8", "detailed") "n1: 8 root\n n0: 8 in 1 place, below massif's threshold "
                                       "(1.00%)\n"),
        false);
    assert_holds(press(fixture, "m]"), "> -9? 0");
    assert_holds(press(fixture, "jl"), "does not say whose");
    close_fixture(fixture);
}

TEST(tab_leads_to_the_leak_and_to_the_tree_from_main)
{
    struct fixture *fixture = open_text(TEXT(RUN), false);
    rows_after(fixture, "\t", ">make=8000");
    rows_after(fixture, "\n", ">leak=8000");
    rows_after(fixture, "\t", ">main=96000" FOLDED);
    rows_after(fixture, "\n", ">operator[]=90000 table=5000 leak=1000");
    rows_after(fixture, "jl", ">make=5000");
    rows_after(fixture, "l", ">(its own)=5000");
    rows_after(fixture, "\t\t", ">leak=8000");
    close_fixture(fixture);
}

TEST(filters_are_undone_one_by_one)
{
    struct fixture *fixture = open_text(TEXT(RUN), false);
    rows_after(fixture, "i", ">make=6000" FOLDED);
    rows_after(fixture, "ljfh", ">make=1000");
    assert_holds(press(fixture, ""), "(ignore operator[]) (focus leak)");
    rows_after(fixture, "u", ">make=6000" FOLDED);
    rows_after(fixture, "lgih", ">make=1000 tiny=2");
    rows_after(fixture, "uu", "operator[]=90000 >make=6000" FOLDED);
    assert_holds(press(fixture, "u"), "no f or i to undo");
    close_fixture(fixture);
}

TEST(the_threshold_folds_rows_but_a_search_finds_them)
{
    struct fixture *fixture = open_text(TEXT(RUN), false);
    rows_after(fixture, "+++++", ">operator[]=90000 (below the threshold)=6002");
    rows_after(fixture, "/TINY\n", "operator[]=90000 >tiny=2 (below the threshold)=6000");
    assert_holds(press(fixture, ""), "tiny?\\x1b");
    assert_holds(press(fixture, "/q"), "/q_");
    assert_holds(press(fixture, "\n"), "Nothing here matches 'q'");
    rows_after(fixture, "/.c\n", ">operator[]=90000 (below the threshold)=6002");
    rows_after(fixture, "n", "operator[]=90000 >make=6000" FOLDED);
    rows_after(fixture, "G\n", "operator[]=90000 make=6000 >tiny=2");
    rows_after(fixture, "/leak\n", "table=5000 >leak=1000");
    rows_after(fixture, "\t\t/make\n", ">make=5000");
    assert_holds(press(fixture, ""), "main -> table");
    close_fixture(fixture);
}

TEST(the_source_opens_at_the_rows_line)
{
    struct fixture *fixture = open_text(TEXT(RUN), false);
    assert_holds(press(fixture, "se"), "no file to edit");
    assert_false(fixture->browser.wants_editor);
    assert_holds(press(fixture, "sjs"), "> 6,000 6,000 2 two");
    assert_holds(press(fixture, "]"), "> 7,000 7,000 2 two");
    press(fixture, "/five\ne");
    assert_true(fixture->browser.wants_editor);
    assert_int_equal(fixture->browser.editor_line, 5);
    press(fixture, ESC "lje");
    assert_int_equal(fixture->browser.editor_line, 6);
    assert_holds(press(fixture, "h/tiny\ns"), "not compiled with -g");
    close_fixture(fixture);
}

/* Without inline data, Massif gives `f` the file of the header that was inlined into it. */
TEST(an_owner_keeps_its_line_and_place_when_it_also_calls_from_another_file)
{
    struct fixture *fixture =
        open_text(TEXT(HEADER SNAPSHOT("0", "0", "9", "peak") "n2: 9 root\n"
                                                              " n1: 6 0x1: f() (b.h:137)\n"
                                                              "  n0: 6 0x2: main (a.c:5)\n"
                                                              " n1: 3 0x3: g() (a.c:1)\n"
                                                              "  n0: 3 0x4: f() (a.c:3)\n"),
                  false);
    assert_holds(press(fixture, ""), "f b.h:137");
    rows_after(fixture, "jl", ">f=3");
    assert_holds(press(fixture, "hk"), "f b.h:137");
    rows_after(fixture, "l", ">main=6");
    assert_holds(press(fixture, "hs"), "> 3 3 three");
    close_fixture(fixture);
}

TEST(a_live_view_follows_the_newest_snapshot_until_the_user_steps_back)
{
    struct fixture *fixture = open_text(TEXT(EARLY_RUN), true);
    msprint_profile *later[] = {must_load(TEXT(MIDDLE_RUN)), must_load(TEXT(RUN))};
    rows_after(fixture, "lj", "table=5000 >leak=2000");
    assert_ok(browser_replace_profile(&fixture->browser, later[0]));
    rows_after(fixture, "", "table=5000 >leak=3000");
    press(fixture, "[");
    assert_ok(browser_replace_profile(&fixture->browser, later[1]));
    rows_after(fixture, "", "table=5000 >leak=2000");
    assert_holds(press(fixture, " "), "paused");
    close_fixture(fixture);
    profile_destroy(later[0]);
    profile_destroy(later[1]);
}

TEST(one_tree_has_no_chart_and_no_growth)
{
    struct fixture *fixture = open_text(TEXT(HEADER TREE("0", "5002", "5000", "0", "0")), false);
    assert_false(text_contains(press(fixture, ""), TEXT("---")));
    assert_holds(press(fixture, "\t"), "no timeline");
    close_fixture(fixture);
}

static void assert_owners_are_tops(struct browser *browser)
{
    struct view view;
    struct ranking top = {0};
    browser->threshold_level = 0;
    assert_ok(keys_press(browser, 'p'));
    view_init(&view, &browser->analysis.selection, &browser->options.owners);
    assert_ok(ranking_choose(&top, &view, (struct tree_choice){0}, (struct call_shape){0}));
    assert_int_equal(browser->rows.count, top.rows.count + (top.tree->unattributed > 0) +
                                              (top.tree->snapshot->stacks > 0));
    for (size_t i = 0; i < top.rows.count; i++) {
        assert_int_equal(symbol_compare(&browser->rows.list[i].symbol, &top.rows.list[i].symbol),
                         0);
        assert_int_equal(browser->rows.list[i].bytes, top.rows.list[i].amount);
    }
    ranking_deinit(&top);
    view_deinit(&view);
}

static void assert_rows_sum_to_the_whole(const struct browser *browser)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < browser->rows.count; i++)
        sum += browser->rows.list[i].bytes;
    if (!browser_list(browser)->change_title)
        assert_int_equal(sum, browser->rows.whole);
}

TEST(any_keys_at_any_size_keep_the_figures_of_top)
{
    static const char keys[] = "jjjklll\n\nhgG\t[]{}pmse/nNfiuu+-? " ESC;
    size_t browsed = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        struct buffer input = {0};
        uint64_t dice = seed;
        random_profile(seed, seed % 2 ? STYLE_CONSISTENT : STYLE_ANY, &input);
        msprint_profile *profile = must_load(buffer_text(&input));
        struct fixture *fixture =
            profile->tree_count ? open_text(buffer_text(&input), false) : NULL;
        profile_destroy(profile);
        buffer_deinit(&input);
        if (!fixture)
            continue;
        assert_owners_are_tops(&fixture->browser);
        for (int i = 0; i < 200; i++) {
            assert_ok(keys_press(&fixture->browser, keys[random_below(&dice, sizeof keys - 1)]));
            assert_rows_sum_to_the_whole(&fixture->browser);
            draw(fixture, 1 + (size_t)random_below(&dice, 130), 1 + (size_t)random_below(&dice, 40),
                 i % 2);
        }
        close_fixture(fixture);
        browsed++;
    }
    assert_true(browsed > 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(enter_goes_to_the_callers_and_escape_comes_back),
        cmocka_unit_test(the_place_holds_from_snapshot_to_snapshot),
        cmocka_unit_test(a_mark_ranks_the_rows_by_their_change),
        cmocka_unit_test(a_change_that_a_lump_may_explain_has_a_question_mark),
        cmocka_unit_test(tab_leads_to_the_leak_and_to_the_tree_from_main),
        cmocka_unit_test(filters_are_undone_one_by_one),
        cmocka_unit_test(the_threshold_folds_rows_but_a_search_finds_them),
        cmocka_unit_test(the_source_opens_at_the_rows_line),
        cmocka_unit_test(an_owner_keeps_its_line_and_place_when_it_also_calls_from_another_file),
        cmocka_unit_test(a_live_view_follows_the_newest_snapshot_until_the_user_steps_back),
        cmocka_unit_test(one_tree_has_no_chart_and_no_growth),
        cmocka_unit_test(any_keys_at_any_size_keep_the_figures_of_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
