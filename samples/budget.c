/*
 * budget FILE OWNER BYTES: a test that fails if a function owns more than that at the peak.
 *
 *     cc budget.c $(pkg-config --cflags --libs msprint) -o budget
 *     ./budget cache.massif load_table 1000000
 */
#include <inttypes.h>
#include <msprint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    msprint_profile *profile;
    msprint_answer *owners = NULL;
    msprint_error *error = msprint_load_file(argv[1], NULL, &profile);
    if (!error)
        error = msprint_top(profile, MSPRINT_AT_PEAK, NULL, &owners);
    msprint_profile_destroy(profile);
    if (error) {
        (void)fprintf(stderr, "budget: %s\n", msprint_error_message(error));
        msprint_error_destroy(error);
        return 2;
    }
    uint64_t bytes = 0;
    for (size_t row = 0; row < msprint_answer_rows(owners); row++)
        if (strcmp(msprint_answer_text(owners, row, MSPRINT_NAME), argv[2]) == 0)
            bytes += msprint_answer_value(owners, row, MSPRINT_AMOUNT);
    /* Neither a doubtful profile nor a misspelt name may pass. */
    const char *doubt = bytes ? msprint_answer_warning(owners, 0) : "there is no such owner";
    printf("%s owns %" PRIu64 " bytes%s%s\n", argv[2], bytes, doubt ? ": " : "",
           doubt ? doubt : "");
    int status = doubt ? 2 : bytes > strtoull(argv[3], NULL, 10);
    msprint_answer_destroy(owners);
    return status;
}
