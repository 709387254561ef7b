#include "cli/batch.h"
#include "cli/job.h"

static msprint_error *run(struct job *job)
{
    struct runs runs;
    msprint_error *error = batch_read(job, job->settings->files, NULL, &runs);
    if (!error && runs.count) {
        struct answer answer = job_answer(job);
        runs_sort_by_peak(&runs);
        answer_summary(&answer, &runs);
        job->has_answer = true;
    }
    runs_deinit(&runs);
    return error;
}

const struct command command_summary = {
    .name = "summary",
    .groups = {&options_answer, &options_output, &options_selection, &options_reading,
               &options_help},
    .most_files = SIZE_MAX,
    .operands = "FILE...",
    .question = "how big was each run?",
    .details = "Shows a row for each profile, largest peak first. The peak is the largest total\n"
               "of heap, overhead and stack. It reads every profile in a directory or archive.\n",
    .examples = "  msprint summary massif.out.*\n"
                "  msprint summary nightly.tar.gz results/ --csv\n"
                "  msprint summary --json massif.out.1234 | jq '.profiles[0].peak_total'\n",
    .run = run,
};
