#include "cli/checker.h"

static msprint_error *run(struct job *job)
{
    struct checker *checker;
    struct answer answer = job_answer(job);
    msprint_error *error = checker_create(job, job->settings->output, &checker);
    error = error ? error : checker_run(checker, job->settings->files, false, &answer);
    checker_destroy(checker);
    return error;
}

const struct command command_check = {
    .name = "check",
    .groups = {&options_limits, &options_baseline, &options_programs, &options_selection,
               &options_answer, &options_markdown, &options_output, &options_owners,
               &options_reading, &options_help},
    .most_files = SIZE_MAX,
    .operands = "FILE...",
    .question = "is it within budget?",
    .details = "Exits 3 if a limit is broken, and shows the 5 owners most responsible (-n).\n"
               "Exits 1 if a limit cannot be measured, as in an empty, cut or partial profile.\n"
               "SIZE is 5000000, 64MiB or 1.5GB (K, M and G alone are binary), or a rise over\n"
               "--baseline: +5%, +1MiB. Every limit applies, even two on one figure.\n",
    .examples = "  msprint check --max-total=64MiB massif.out.*\n"
                "  msprint check --baseline=main.massif --max-heap=+5% --markdown new.massif\n"
                "  msprint check --max-growth=1MiB --max-owner='load_.*=8MiB' new.massif\n",
    .validate = checker_validate,
    .run = run,
};
