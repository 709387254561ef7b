#include "api/options.h"

/* The size of msprint_options in the first release, whatever is added to it later. */
#define FIRST_SIZE (offsetof(msprint_options, warn_context) + sizeof(void *))

static bool is_side(unsigned length)
{
    return length >= REPORT_LEAST_SIDE && length <= REPORT_MOST_SIDE;
}

msprint_error *api_options_init(struct api_options *options, const msprint_options *given)
{
    *options = (struct api_options){.given = MSPRINT_OPTIONS_INIT};
    if (given && given->size < FIRST_SIZE)
        return error_create(ERROR_USAGE, "the options did not start from MSPRINT_OPTIONS_INIT");
    if (given)
        memcpy(&options->given, given, given->size < sizeof *given ? given->size : sizeof *given);
    given = &options->given;
    if (!(given->threshold >= 0 && given->threshold <= 100))
        return error_create(ERROR_USAGE, "the threshold must be from 0 to 100");
    if (!is_side(given->graph_width) || !is_side(given->graph_height))
        return error_create(ERROR_USAGE, "the graph's width and height must be from 4 to 1000");
    options->read = (struct read_options){
        .member = given->member, .salvage = given->salvage, .threads = given->threads};
    options->report =
        (struct report_options){.threshold = given->threshold,
                                .width = given->graph_width,
                                .height = given->graph_height,
                                .arguments = text_of(given->arguments ? given->arguments : "")};
    return NULL;
}

/* The layers below speak of the command's flags. */
static void reword(struct text message, struct buffer *out)
{
    static const char *const words[][2] = {
        {" --salvage", " the salvage option"},
        {" --member=NAME", " the member option"},
        {" --member", " the member option"},
        {" --input-format=", " the msprint command, as the input format "},
    };
    while (message.length) {
        size_t i = 0;
        while (i < COUNT_OF(words) && !text_take(&message, text_of(words[i][0])))
            i++;
        buffer_append_text(out, i < COUNT_OF(words) ? text_of(words[i][1]) : text_upto(message, 1));
        message = text_from(message, i == COUNT_OF(words));
    }
}

void api_pass_warnings(const struct api_options *options, const struct warnings *warnings)
{
    for (const char *each = NULL; options->given.warn && (each = warnings_next(warnings, each));) {
        struct buffer message = {0};
        reword(text_of(each), &message);
        options->given.warn(options->given.warn_context, message.failed ? each : message.data);
        buffer_deinit(&message);
    }
}

msprint_error *api_reword(msprint_error *error)
{
    if (!error || !strstr(error->cause, "--"))
        return error;
    struct buffer cause = {0};
    reword(text_of(error->cause), &cause);
    msprint_error *reworded =
        cause.failed ? error_no_memory() : error_create(error->kind, "%s", cause.data);
    reworded = error_in_file(error_at_line(reworded, error->line), error->file);
    buffer_deinit(&cause);
    error_destroy(error);
    return reworded;
}
