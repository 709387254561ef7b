#include "cli/saving.h"

#include "base/temporary.h"
#include "cli/output.h"
#include "parse/dhat/document.h"
#include "render/formats.h"

#include <errno.h>
#include <fcntl.h>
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

bool saving_can_read_back(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           !text_starts(text_of(path), TEXT("/dev/std")) &&
           !text_starts(text_of(path), TEXT("/dev/fd/"));
}

static msprint_error *write_massif(const msprint_profile *profile, unsigned caveats,
                                   struct writer *out)
{
    struct selection selection = {0};
    struct warnings none = {0};
    msprint_error *error =
        selection_init(&selection, profile, &(struct selection_options){.as_written = true});
    selection.provenance.caveats |= caveats;
    selection.provenance.stated_snapshots = selection.snapshot_count;
    if (!error)
        error = export_massif.write(
            &(struct export_request){.selection = &selection, .warnings = &none}, out);
    selection_deinit(&selection);
    warnings_deinit(&none);
    return error;
}

/* DHAT's first line has one member of the outermost object, so another can follow it. */
static msprint_error *copy_dhat(struct saved saved, struct writer *out)
{
    struct origin origin;
    TRY(error_in_file(origin_open(&origin, saved.dhat_file, NULL), saved.dhat_file));
    struct buffer words = {0};
    provenance_write_words(&saved.profile->provenance, &words);
    writer_fail(out, buffer_check(&words));
    bool needs_key = true;
    for (struct text chunk; (chunk = stream_available(&origin.stream)).length;) {
        struct text part = needs_key ? text_before(chunk, '\n') : chunk;
        writer_text(out, part);
        if (part.length < chunk.length)
            writer_format(out, ",\"" DHAT_PROVENANCE_KEY "\":\"%s\"", buffer_string(&words));
        needs_key &= part.length == chunk.length;
        stream_skip(&origin.stream, part.length);
    }
    buffer_deinit(&words);
    msprint_error *error = error_in_file(stream_check(&origin.stream), saved.dhat_file);
    origin_close(&origin);
    return error;
}

static msprint_error *write_file(struct saved saved, unsigned caveats, const char *path)
{
    struct output output;
    msprint_error *error = output_open(&output, path);
    if (!error)
        error = saved.dhat_file ? copy_dhat(saved, output.writer)
                                : write_massif(saved.profile, caveats, output.writer);
    return error_first(error, output_close(&output, !error));
}

msprint_error *saving_write(struct saved saved, const char *path)
{
    return write_file(saved, 0, path);
}

/* The name is claimed by an empty file, since another machine may be after the same one. */
static msprint_error *write_new_file(struct saved saved, unsigned caveats, struct path *path)
{
    struct path wanted = *path;
    int fd;
    for (unsigned number = 2;
         (fd = open(path->string, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) < 0; number++) {
        if (errno != EEXIST)
            return error_in_file(error_system(errno, "cannot write"), wanted.string);
        *path = path_format("%s.%u", wanted.string, number);
    }
    close(fd);
    msprint_error *error = write_file(saved, caveats, path->string);
    if (error)
        (void)unlink(path->string);
    return error;
}

msprint_error *saving_write_new(struct saved saved, struct path *path)
{
    return write_new_file(saved, 0, path);
}

static bool write_in(struct saved saved, const struct path *folder, const char *name,
                     struct path *path)
{
    *path = path_format("%s/%s", folder->string, name);
    msprint_error *error = saving_write_new(saved, path);
    bool is_written = !error;
    error_destroy(error);
    return is_written;
}

msprint_error *saving_rescue(struct job *job, msprint_error *error, struct saved saved,
                             const char *name, struct path *folder, struct path *path)
{
    const char *const places[] = {temporary_directory(), ".", "/var/tmp", "/tmp", getenv("HOME")};
    if (*folder->string && write_in(saved, folder, name, path)) {
        error_destroy(error);
        return NULL;
    }
    bool is_written = false;
    for (size_t i = 0; !is_written && i < COUNT_OF(places) && places[i]; i++) {
        *folder = path_format("%s/msprint.saved.XXXXXX", places[i]);
        if (mkdtemp(folder->string) && !(is_written = write_in(saved, folder, name, path)))
            (void)rmdir(folder->string);
    }
    if (!is_written)
        *folder = *path = (struct path){""};
    msprint_error *failure = warnings_add(&job->failures, "", "%s; %s%s", error->message,
                                          is_written ? "what could not go there is kept in "
                                                     : "nor is there room elsewhere",
                                          folder->string);
    error_destroy(error);
    return failure;
}

void saving_write_partial(const msprint_profile *profile, const char *output, struct path *partial)
{
    struct saved saved = {.profile = profile};
    if (*partial->string) {
        error_destroy(write_file(saved, CAVEAT_MAY_BE_CUT, partial->string));
        return;
    }
    if (access(output, F_OK) == 0 && !saving_can_read_back(output))
        return;
    struct path path = path_format("%s.partial", output);
    msprint_error *error = write_new_file(saved, CAVEAT_MAY_BE_CUT, &path);
    if (!error)
        *partial = path;
    error_destroy(error);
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
    *grows = growth.count + growth.stopped_count > 0;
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
