#include "render/sheet.h"
#include "support/unit.h"

static struct buffer written;
static struct writer out;

static void begin(void)
{
    assert_ok(writer_init(&out, 16, drain_to_buffer, &written));
}

static void assert_written(const char *wanted)
{
    assert_ok(writer_flush(&out));
    assert_text(buffer_text(&written), text_of(wanted));
    writer_deinit(&out);
    buffer_deinit(&written);
}

TEST(json_text_is_valid_and_cannot_end_a_script)
{
    begin();
    json_text(&(struct json){.out = &out}, "k", TEXT("</script><T>\"\\\n\xff\xc3\xa9\xc2\x9b"));
    assert_written("\"k\":\"\\u003c/script><T>\\\"\\\\\\u000a\\\\xff\xc3\xa9\\u009b\"");
}

TEST(csv_text_is_never_a_formula)
{
    static const struct sheet_column columns[] = {{.cell = 0, .key = "a"},
                                                  {.cell = 1, .key = "b"},
                                                  {.cell = 2, .key = "c"},
                                                  {.cell = 3, .key = "d"}};
    begin();
    struct sheet sheet = sheet_begin_csv(&out, SHEET_COLUMNS(columns));
    sheet_text(&sheet, 0, TEXT(" =cmd()"));
    sheet_text(&sheet, 1, TEXT("a,\"b\"\n"));
    sheet_change(&sheet, 2, 5, 0);
    sheet_optional_text(&sheet, 3, TEXT(""));
    sheet_row(&sheet);
    sheet_end(&sheet);
    assert_written("a,b,c,d\n' =cmd(),\"a,\"\"b\"\"\\x0a\",-5,\n");
}

static void write_table(struct table_style style, struct column first, const char *name,
                        const char *path)
{
    const struct sheet_column columns[] = {{2, "path", "PATH", COLUMN_PATH},
                                           {0, "n", first.title, first.kind},
                                           {1, "name", "NAME", COLUMN_NAME}};
    begin();
    struct sheet sheet = sheet_begin_table(&out, &style, SHEET_COLUMNS(columns));
    sheet_number(&sheet, 0, 123);
    sheet_tone(&sheet, 0, TONE_BAD);
    sheet_string(&sheet, 1, name);
    sheet_string(&sheet, 2, path);
    sheet_row(&sheet);
    sheet_end(&sheet);
}

static void write_sample_table(struct table_style style, const char *name)
{
    write_table(style, (struct column){"N", COLUMN_FIGURE}, name, "/a/long/way/to/file.c");
}

TEST(a_narrow_table_cuts_names_in_the_middle_and_paths_at_the_start)
{
    write_sample_table((struct table_style){.width = 27}, "a::rather::long::name");
    assert_written("  N  NAME         PATH\n123  a:..g::name  ../file.c\n");
    write_sample_table((struct table_style){0}, "\033[2J");
    assert_written("  N  NAME     PATH\n123  \\x1b[2J  /a/long/way/to/file.c\n");
}

TEST(beside_counts_a_name_stays_legible_and_other_columns_go)
{
    write_table((struct table_style){.width = 38},
                (struct column){"BLOCKS", COLUMN_OPTIONAL_FIGURE}, "Parser::ParseEdge",
                "src/manifest_parser.cc:315");
    assert_written(
        "BLOCKS  NAME\n   123  Parser::ParseEdge\nA wider terminal shows more columns.\n");
}

TEST(markdown_keeps_names_as_text)
{
    write_sample_table((struct table_style){.markdown = true}, "a|<b>`@c");
    assert_written("| N | NAME | PATH |\n| ---: | --- | --- |\n"
                   "| **123** | a\\|\\<b\\>\\`@&#8203;c | `/a/long/way/to/file.c` |\n");
}

TEST(paragraphs_wrap_between_words)
{
    begin();
    table_paragraph(&(struct table_style){.width = 9}, TONE_PLAIN, &out, "one two %s",
                    "three four");
    assert_written("one two\nthree\nfour\n");
}

TEST(a_large_node_under_hidden_ones_keeps_its_true_stem)
{
    struct buffer report = {0};
    assert_ok(report_streamed(
        TEXT(
            HEADER SNAPSHOT("0", "1", "100000",
                            "peak") "n2: 100000 root\n"
                                    "n1: 1 a\nn2: 1 b\nn1: 1 c\nn0: 50000 big\nn0: 1 d\nn0: 2 e\n"),
        DEFAULT_READ, REPORT_DEFAULTS, &report));
    assert_holds(buffer_text(&report),
                 "100.00% (100,000B) root\n|   | ->50.00% (50,000B) big\n|   |   \n"
                 "->00.00% (3B) in 2+ places, all below ms_print's threshold (01.00%)\n\n");
    buffer_deinit(&report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_text_is_valid_and_cannot_end_a_script),
        cmocka_unit_test(csv_text_is_never_a_formula),
        cmocka_unit_test(a_narrow_table_cuts_names_in_the_middle_and_paths_at_the_start),
        cmocka_unit_test(beside_counts_a_name_stays_legible_and_other_columns_go),
        cmocka_unit_test(markdown_keeps_names_as_text),
        cmocka_unit_test(paragraphs_wrap_between_words),
        cmocka_unit_test(a_large_node_under_hidden_ones_keeps_its_true_stem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
