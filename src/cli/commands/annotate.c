#include "cli/operands.h"
#include "cli/sources.h"

#include <stdlib.h>

/* Many functions share a file, and with it their warnings. */
static msprint_error *warn_once(struct job *job, const struct warnings *source_warnings)
{
    struct intern told = {0};
    msprint_error *error = NULL;
    uint32_t number;
    for (const char *each = NULL; !error && (each = warnings_next(source_warnings, each));) {
        size_t known = told.count;
        if (!(error = intern_add(&told, text_of(each), &number)) && told.count > known)
            error = warnings_add(&job->warnings, "", "%s", each);
    }
    intern_deinit(&told);
    return error;
}

static msprint_error *answer_listing(struct job *job, const struct listing *listing,
                                     struct annotation *annotation,
                                     struct warnings *source_warnings)
{
    struct answer answer = job_answer(job);
    struct pattern *patterns = job->settings->functions;
    struct source_reader reader = sources_reader(job->settings, job->settings->files[0]);
    size_t most = answer_shown(&answer, listing->count);
    if (!(annotation->functions = calloc(most + 1, sizeof *annotation->functions)))
        return error_no_memory();
    for (size_t i = 0; i < listing->count; i++) {
        const struct listed_function *function = &listing->functions[i];
        if (patterns ? !patterns_match_name(patterns, function->symbol.name)
                     : function->is_runtime && !function->owned)
            continue;
        if (annotation->count == most) {
            annotation->functions_left_out++;
            continue;
        }
        struct annotated *annotated = &annotation->functions[annotation->count++];
        annotated->function = function;
        TRY(reader.read(reader.context, function, &annotated->code, source_warnings));
    }
    TRY(warn_once(job, source_warnings));
    TRY(patterns_warn(patterns, &job->warnings));
    TRY(job_warn(job));
    answer_annotate(&answer, annotation);
    return NULL;
}

static msprint_error *run(struct job *job)
{
    const struct settings *settings = job->settings;
    struct store_settings wanted = {{settings->at[0]}, 1};
    struct selection *selection;
    const struct view_tree *tree;
    TRY(job_load_series(job, (struct load_request){.trees = &wanted}, &selection));
    TRY(job_warn_of_unused(job, "by", "annotate, which goes by function and line"));
    TRY(view_choose(job_view(job, selection), settings->at[0], &tree));
    struct listing listing = {0};
    struct annotation annotation = {.selection = selection, .tree = tree};
    struct warnings source_warnings = {0};
    msprint_error *error = listing_init(&listing, job_view(job, selection), tree);
    error = error ? error : answer_listing(job, &listing, &annotation, &source_warnings);
    warnings_deinit(&source_warnings);
    free(annotation.functions);
    listing_deinit(&listing);
    return error;
}

const struct command command_annotate = {
    .name = "annotate",
    .groups = {&options_functions, &options_sources, &options_at, &options_selection,
               &options_answer, &options_output, &options_owners, &options_count, &options_reading,
               &options_help},
    .most_files = SIZE_MAX,
    .operands = "FILE...",
    .question = "which lines hold the memory?",
    .details = "Shows the source code around each line that holds memory, with the bytes that\n"
               "the line owns and those that pass through it, heaviest function first.\n",
    .examples = "  msprint annotate massif.out.1234\n"
                "  msprint annotate --function=serve --source-dir=. massif.out.1234\n",
    .accepts_excerpt = true,
    .run = run,
};
