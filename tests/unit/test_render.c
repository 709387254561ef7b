#include "render/rows.h"
#include "render/table.h"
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
    static const char *const columns[] = {"a", "b", "c", "d", NULL};
    begin();
    struct rows rows = rows_begin_csv(&out, columns);
    rows_text(&rows, TEXT(" =cmd()"));
    rows_text(&rows, TEXT("a,\"b\"\n"));
    rows_literal(&rows, "-5");
    rows_optional_text(&rows, TEXT(""));
    rows_end_row(&rows);
    assert_written("a,b,c,d\n' =cmd(),\"a,\"\"b\"\"\\x0a\",-5,\n");
}

static void write_sample_table(struct table_style style, const char *name)
{
    static const struct column columns[] = {
        {"N", COLUMN_FIGURE}, {"NAME", COLUMN_NAME}, {"PATH", COLUMN_PATH}, {0}};
    begin();
    struct table table = table_begin(&style, columns);
    table_string(&table, TONE_BAD, "123");
    table_string(&table, TONE_PLAIN, name);
    table_string(&table, TONE_PLAIN, "/a/long/way/to/file.c");
    table_end(&table, &out);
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
    static const struct column columns[] = {
        {"BLOCKS", COLUMN_OPTIONAL_FIGURE}, {"NAME", COLUMN_NAME}, {"PATH", COLUMN_PATH}, {0}};
    begin();
    const struct table_style style = {.width = 38};
    struct table table = table_begin(&style, columns);
    table_string(&table, TONE_PLAIN, "123");
    table_string(&table, TONE_PLAIN, "Parser::ParseEdge");
    table_string(&table, TONE_PLAIN, "src/manifest_parser.cc:315");
    table_end(&table, &out);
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
