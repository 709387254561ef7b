/* Only through the public header, apart from the assertions. */
#include "support/unit.h"

#include <errno.h>

static const char input[] = HEADER SNAPSHOT("4", "0", "1", "empty")
    SNAPSHOT("5", "70", "9", "peak") "n2: 9 root\n n1: 6 a\n  n0: 6 b#1\n n0: 3 c";

static int collect(void *context, const void *data, size_t size)
{
    buffer_append(context, data, size);
    return 0;
}

static void note(void *context, const char *message)
{
    buffer_append_text(context, text_of(message));
}

static int refuse(void *context, const void *data, size_t size)
{
    (void)context, (void)data, (void)size;
    return ENOSPC;
}

static msprint_profile *load(const msprint_options *options)
{
    msprint_profile *profile;
    assert_ok(msprint_load_memory(input, sizeof input - 1, options, &profile));
    return profile;
}

TEST(a_tree_can_be_walked_without_recursion)
{
    msprint_profile *profile = load(NULL);
    struct buffer walk = {0};
    for (const msprint_node *node = msprint_snapshot_tree(profile, 1); node;) {
        buffer_format(&walk, "%s=%d ", msprint_node_label(profile, node),
                      (int)msprint_node_bytes(node));
        const msprint_node *next = msprint_node_first_child(node);
        for (; !next && node; node = msprint_node_parent(node))
            next = msprint_node_next_sibling(node);
        node = next;
    }
    assert_text(buffer_text(&walk), TEXT("root=9 a=6 b#1=6 c=3 "));
    buffer_deinit(&walk);
    msprint_profile_destroy(profile);
}

static void is_refused(msprint_error *error, msprint_answer *const *answer, const char *message)
{
    assert_non_null(error);
    assert_null(*answer);
    assert_true(text_starts(text_of(msprint_error_message(error)), text_of(message)));
    assert_null(strstr(msprint_error_message(error), "--"));
    msprint_error_destroy(error);
}

TEST(answers_outlive_their_profile_and_fail_in_terms_of_the_rules)
{
    msprint_profile *profile = load(NULL);
    msprint_answer *answer;
    msprint_rules rules = MSPRINT_RULES_INIT;
    is_refused(msprint_top(profile, 0, NULL, &answer), &answer,
               "(memory): there is no tree at position 0");
    is_refused(msprint_top(profile, 2, NULL, &answer), &answer,
               "(memory): there is no tree at position 2");
    is_refused(msprint_growth(profile, NULL, &answer), &answer, "(memory): too few trees");
    rules.focus = "(";
    is_refused(msprint_top(profile, 1, &rules, &answer), &answer, "focus: takes a POSIX");
    rules = (msprint_rules){.size = sizeof rules, .count = MSPRINT_BLOCKS};
    is_refused(msprint_diff(profile, 1, profile, 1, &rules, &answer), &answer,
               "(memory): the profile has no count of");
    is_refused(msprint_top(profile, 1, &(msprint_rules){0}, &answer), &answer, "the rules did not");

    msprint_profile *cut;
    msprint_error *error = msprint_load_memory(input, sizeof input - 10, NULL, &cut);
    assert_non_null(strstr(msprint_error_message(error), "; the salvage option reads the 1 whole"));
    assert_true(msprint_error_line(error) > 0);
    msprint_error_destroy(error);

    rules = (msprint_rules){.size = sizeof rules, .ignore = "c"};
    assert_ok(msprint_top(profile, 1, &rules, &answer));
    msprint_profile_destroy(profile);
    assert_int_equal(msprint_answer_rows(answer), 1);
    assert_string_equal(msprint_answer_text(answer, 0, MSPRINT_NAME), "a");
    assert_int_equal(msprint_answer_value(answer, 0, MSPRINT_AMOUNT), 6);
    assert_string_equal(msprint_answer_text(answer, 0, MSPRINT_CALLER), "");
    assert_string_equal(msprint_answer_text(answer, 1, MSPRINT_NAME), "");
    assert_int_equal(msprint_answer_value(answer, 1, MSPRINT_AMOUNT), 0);
    assert_string_equal(msprint_answer_warning(answer, 0), "(memory): the file may be cut short");
    assert_null(msprint_answer_warning(answer, 1));
    msprint_answer_destroy(answer);
}

TEST(what_is_not_there_is_zero_or_null)
{
    msprint_profile *profile = load(NULL);
    assert_int_equal(msprint_snapshot_value(profile, 1, MSPRINT_NUMBER), 5);
    assert_int_equal(msprint_snapshot_value(profile, 2, MSPRINT_NUMBER), 0);
    assert_int_equal(msprint_snapshot_value(profile, 1, (msprint_field)7), 0);
    assert_null(msprint_snapshot_tree(profile, 0));
    assert_null(msprint_snapshot_tree(profile, 2));
    msprint_profile_destroy(profile);
    assert_fails(msprint_load_memory(NULL, 0, NULL, &profile), "(memory): the file is empty");
    assert_null(profile);
}

TEST(options_are_checked_and_warnings_reach_the_caller)
{
    struct buffer heard = {0};
    struct buffer report = {0};
    msprint_options options = MSPRINT_OPTIONS_INIT;
    options.warn = note;
    options.warn_context = &heard;
    options.arguments = "as typed";
    msprint_profile *profile = load(&options);
    assert_holds(buffer_text(&heard), "has no line feed");
    assert_ok(msprint_render(profile, &options, collect, &report));
    assert_holds(buffer_text(&report), "ms_print arguments: as typed\n");
    assert_fails(msprint_render(profile, NULL, refuse, NULL), "cannot write the report");
    options.graph_width = 3;
    assert_fails(msprint_render(profile, &options, collect, &report), "from 4 to 1000");
    options.threshold = 101;
    assert_fails(msprint_render(profile, &options, collect, &report), "from 0 to 100");
    options.size = 0;
    assert_fails(msprint_render(profile, &options, collect, &report), "MSPRINT_OPTIONS_INIT");
    msprint_profile_destroy(profile);
    buffer_deinit(&heard);
    buffer_deinit(&report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_can_be_walked_without_recursion),
        cmocka_unit_test(answers_outlive_their_profile_and_fail_in_terms_of_the_rules),
        cmocka_unit_test(what_is_not_there_is_zero_or_null),
        cmocka_unit_test(options_are_checked_and_warnings_reach_the_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
