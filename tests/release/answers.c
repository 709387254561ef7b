/* A program written against release 1.1: it asks each question, from several threads at once. */
#include <inttypes.h>
#include <msprint.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 4 };

static void require(msprint_error *error)
{
    if (!error)
        return;
    printf("%s\n", msprint_error_message(error));
    exit(1);
}

static void print(const char *title, msprint_answer *answer)
{
    printf("%s: %" PRIu64 ", was %" PRIu64 ", unattributed %" PRIu64 "\n", title,
           msprint_answer_value(answer, MSPRINT_ROW_TOTAL, MSPRINT_AMOUNT),
           msprint_answer_value(answer, MSPRINT_ROW_TOTAL, MSPRINT_OLD_AMOUNT),
           msprint_answer_value(answer, MSPRINT_ROW_UNATTRIBUTED, MSPRINT_AMOUNT));
    for (size_t row = 0; row < msprint_answer_rows(answer); row++)
        printf("  %s %s:%" PRIu64 " %" PRIu64 ", was %" PRIu64 "\n",
               msprint_answer_text(answer, row, MSPRINT_NAME),
               msprint_answer_text(answer, row, MSPRINT_FILE),
               msprint_answer_value(answer, row, MSPRINT_LINE),
               msprint_answer_value(answer, row, MSPRINT_AMOUNT),
               msprint_answer_value(answer, row, MSPRINT_OLD_AMOUNT));
    for (size_t i = 0; msprint_answer_warning(answer, i); i++)
        puts("  a warning");
    msprint_answer_destroy(answer);
}

static void *ask_top(void *profile)
{
    msprint_answer *answer;
    require(msprint_top((const msprint_profile *)profile, MSPRINT_AT_PEAK, NULL, &answer));
    return answer;
}

static void print_frame(const msprint_profile *profile, const msprint_node *node)
{
    size_t length;
    const char *function = msprint_node_function(profile, node, &length);
    printf("%s = %.*s, %s:%" PRIu64 " in '%s' at %" PRIx64 "\n", msprint_node_name(profile, node),
           (int)length, function, msprint_node_file(profile, node),
           msprint_node_line(profile, node), msprint_node_object(profile, node),
           msprint_node_address(profile, node));
}

int main(int argc, char **argv)
{
    msprint_profile *profile;
    msprint_answer *answer;
    require(msprint_load_file(argc > 1 ? argv[1] : "-", NULL, &profile));
    size_t last = msprint_snapshot_count(profile) - 1;
    while (last && !msprint_snapshot_tree(profile, last))
        last--;
    print_frame(profile, msprint_node_first_child(msprint_snapshot_tree(profile, last)));

    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, ask_top, profile) != 0)
            return 1;
    for (size_t i = 0; i < THREADS; i++) {
        void *result;
        pthread_join(threads[i], &result);
        print("top", (msprint_answer *)result);
    }

    require(msprint_growth(profile, NULL, &answer));
    print("growth", answer);

    msprint_rules rules = MSPRINT_RULES_INIT;
    rules.by = MSPRINT_BY_LINE;
    rules.ignore = "no_such_function";
    require(msprint_diff(profile, MSPRINT_AT_PEAK, profile, last, &rules, &answer));
    print("diff", answer);

    rules.count = MSPRINT_BLOCKS;
    msprint_error *error = msprint_top(profile, last, &rules, &answer);
    printf("blocks: %d, cause %d\n", msprint_profile_has_count(profile, MSPRINT_BLOCKS),
           error ? (int)msprint_error_cause(error) : 0);
    msprint_error_destroy(error);
    msprint_profile_destroy(profile);
    return 0;
}
