/* ask load|top|growth|diff FILE: one question through the library, for the benchmarks to time. */
#include <msprint.h>
#include <stdio.h>
#include <string.h>

static msprint_error *ask(const char *question, const msprint_profile *profile,
                          msprint_answer **answer)
{
    if (strcmp(question, "top") == 0)
        return msprint_top(profile, MSPRINT_AT_PEAK, NULL, answer);
    if (strcmp(question, "growth") == 0)
        return msprint_growth(profile, NULL, answer);
    if (strcmp(question, "diff") == 0)
        return msprint_diff(profile, MSPRINT_AT_PEAK, profile, MSPRINT_AT_PEAK, NULL, answer);
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    msprint_options options = MSPRINT_OPTIONS_INIT;
    options.threads = 2;
    msprint_profile *profile;
    msprint_answer *answer = NULL;
    msprint_error *error = msprint_load_file(argv[2], &options, &profile);
    error = error ? error : ask(argv[1], profile, &answer);
    int status = error != NULL;
    if (error)
        (void)fprintf(stderr, "ask: %s\n", msprint_error_message(error));
    msprint_error_destroy(error);
    msprint_answer_destroy(answer);
    msprint_profile_destroy(profile);
    return status;
}
