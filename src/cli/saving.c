#include "cli/saving.h"

#include "cli/output.h"
#include "render/formats.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

msprint_error *saving_set_path(void *state, const struct option *option, const char *value)
{
    if (strcmp(value, "-") == 0)
        return option_wants("a file, since standard output is in use");
    return option_set_string(state, option, value);
}

msprint_error *saving_probe(const char *path)
{
    /* Opening a FIFO would block until it has a reader, and closing it would end that reader. */
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return access(path, W_OK) == 0 ? NULL
                                       : error_in_file(error_system(errno, "cannot write"), path);
    struct output output;
    msprint_error *error = output_open(&output, path);
    return error_first(error, output_close(&output, false));
}

msprint_error *saving_write(const msprint_profile *profile, const char *path)
{
    struct selection selection = {0};
    struct warnings none = {0};
    struct output output;
    msprint_error *error = output_open(&output, path);
    if (!error)
        error =
            selection_init(&selection, profile, &(struct selection_options){.as_written = true});
    if (!error)
        error = export_massif.write(
            &(struct export_request){.selection = &selection, .warnings = &none}, output.writer);
    selection_deinit(&selection);
    warnings_deinit(&none);
    return error_first(error, output_close(&output, !error));
}

msprint_error *saving_write_nothing(const char *path)
{
    struct output output;
    msprint_error *error = output_open(&output, path);
    return error_first(error, output_close(&output, !error));
}

msprint_error *saving_copy(const char *from, const char *path)
{
    struct origin origin;
    TRY(error_in_file(origin_open(&origin, from, NULL), from));
    struct output output;
    msprint_error *error = output_open(&output, path);
    for (struct text chunk; !error && (chunk = stream_available(&origin.stream)).length;) {
        writer_text(output.writer, chunk);
        stream_skip(&origin.stream, chunk.length);
    }
    error = error_first(error, error_in_file(stream_check(&origin.stream), from));
    origin_close(&origin);
    return error_first(error, output_close(&output, !error));
}

msprint_error *saving_tell_growth(const struct job *job, struct selection *selection,
                                  const struct answer *answer, bool *grows)
{
    struct view view;
    struct growth growth = {0};
    view_init(&view, selection, &job->settings->owners);
    msprint_error *error = growth_init(&growth, &view);
    if (!error && growth.has_enough_trees)
        answer_growth(answer, &growth);
    else if (!error)
        table_paragraph(&answer->style, TONE_STRONG, answer->out,
                        "There are too few snapshots to tell what grows.");
    *grows = growth.count > 0;
    growth_deinit(&growth);
    view_deinit(&view);
    return error;
}

void saving_tell_next(const struct answer *answer, const char *path, const char *words)
{
    struct buffer name = {0};
    buffer_append_text(&name, *path == '-' ? TEXT("./") : TEXT(""));
    buffer_append_shell_word(&name, text_of(path));
    writer_fail(answer->out, buffer_check(&name));
    /* Not wrapped, so that it can be copied. */
    struct table_style style = {.color = answer->style.color};
    table_paragraph(&style, TONE_PLAIN, answer->out, "The profile is in %s", buffer_string(&name));
    table_paragraph(&style, TONE_STRONG, answer->out, "Next: msprint %s %s", words,
                    buffer_string(&name));
    buffer_deinit(&name);
}
