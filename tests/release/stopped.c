/* A program written against release 1.2: it lists what rose and has stopped. */
#include <inttypes.h>
#include <msprint.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    msprint_profile *profile = NULL;
    msprint_answer *answer = NULL;
    msprint_error *error = msprint_load_file(argc > 1 ? argv[1] : "-", NULL, &profile);
    if (!error)
        error = msprint_growth_stopped(profile, NULL, &answer);
    if (error) {
        puts(msprint_error_message(error));
        return 1;
    }
    printf("%zu rows\n", msprint_answer_rows(answer));
    for (size_t row = 0; row < msprint_answer_rows(answer); row++)
        printf("%s %s %" PRIu64 "\n", msprint_answer_text(answer, row, MSPRINT_NAME),
               msprint_answer_text(answer, row, MSPRINT_SHAPE),
               msprint_answer_value(answer, row, MSPRINT_AMOUNT));
    msprint_answer_destroy(answer);
    msprint_profile_destroy(profile);
    return 0;
}
