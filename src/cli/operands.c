#include "cli/operands.h"

#include "analyze/series.h"
#include "base/number.h"
#include "cli/output.h"
#include "input/directory.h"
#include "parse/load.h"

/* Hands each profile to take, which owns it then. Any failure ends it: no part may go unseen. */
struct gathering {
    msprint_error *(*take)(void *context, msprint_profile *profile);
    void *context;
    size_t count;
    msprint_error *repeated_member;
};

static msprint_error *receive(void *context, struct collector *collector, msprint_error *failure)
{
    struct gathering *gathering = context;
    if (failure)
        return failure;
    gathering->count++;
    return gathering->take(gathering->context, collector_take_profile(collector));
}

static void retract(void *context, const char *name)
{
    struct gathering *gathering = context;
    gathering->repeated_member = error_first(
        gathering->repeated_member,
        error_in_file(error_create(ERROR_REFUSED, "the archive has two members of this name"),
                      name));
}

static msprint_error *gather_file(const struct settings *settings, const struct listed_file *file,
                                  const struct read_options *read, struct gathering *gathering)
{
    if (file->failure)
        return error_in_file(error_system(file->failure, "cannot list"), file->path);
    size_t before = gathering->count;
    struct load_listener listener = {
        .receive = receive, .context = gathering, .may_skip = file->was_found, .retract = retract};
    TRY(load_each(file->path, read, &listener));
    return gathering->count > before ? output_spare(settings->output, file->path) : NULL;
}

static msprint_error *gather(const struct settings *settings, const char *path,
                             struct collector_plan plan, struct gathering *gathering)
{
    struct read_options read = settings->read;
    read.plan = plan;
    struct file_list list = {0};
    size_t before = gathering->count;
    msprint_error *error = file_list_add(&list, path);
    for (size_t i = 0; !error && i < list.count; i++)
        error = gather_file(settings, &list.files[i], &read, gathering);
    file_list_deinit(&list);
    error = error_first(gathering->repeated_member, error);
    gathering->repeated_member = NULL;
    if (error || gathering->count > before)
        return error;
    return error_in_file(error_create(ERROR_REFUSED, "the directory holds no profile"), path);
}

static msprint_error *add_to_series(void *series, msprint_profile *profile)
{
    return series_add(series, profile);
}

static msprint_error *join(const struct settings *settings, const char *const *paths, size_t count,
                           struct collector_plan plan, struct gathering *gathering,
                           msprint_profile **profile)
{
    struct series series = {0};
    *gathering = (struct gathering){.take = add_to_series, .context = &series};
    struct buffer name = {0};
    buffer_append_text(&name, text_of(paths[0]));
    if (count > 1)
        buffer_format(&name, " and %zu more", count - 1);
    msprint_error *error = buffer_check(&name);
    for (size_t i = 0; !error && i < count; i++)
        error = gather(settings, paths[i], store_plan(NULL), gathering);
    error = error ? error : series_join(&series, plan, buffer_string(&name), profile);
    buffer_deinit(&name);
    series_deinit(&series);
    gathering->context = NULL;
    return error;
}

static msprint_error *note_first_entry(void *is_member, const struct input_entry *entry)
{
    *(bool *)is_member = entry->member != NULL;
    return error_no_memory(); /* any error ends the visit, and this one costs nothing */
}

static bool is_archive_on_disk(const char *path)
{
    struct origin origin;
    bool is_archive = false;
    if (!operand_has_type(path, S_IFREG))
        return false;
    msprint_error *error = origin_open(&origin, path, NULL);
    if (!error) {
        error = unwrap_visit(&origin, path, note_first_entry, &is_archive);
        origin_close(&origin);
    }
    error_destroy(error);
    return is_archive;
}

msprint_error *job_load_series(struct job *job, struct load_request request,
                               struct selection **selection)
{
    const struct settings *settings = job->settings;
    const char *const *paths = request.path ? &request.path : settings->files;
    size_t count = request.path ? 1 : settings->file_count;
    const char *path = paths[0];
    struct read_options read = job_read_options(job, request);
    msprint_profile *profile = NULL;
    /* One file goes the usual way, which is the fast one, unless it offers a choice of members. */
    msprint_error *choice = NULL;
    if (count == 1 && !operand_has_type(path, S_IFDIR)) {
        if (!(choice = load_profile(path, &read, &profile)))
            return job_adopt(job, profile, request.selection, selection);
        if (choice->kind != ERROR_REFUSED || read.member || !is_archive_on_disk(path))
            return choice;
    }
    struct gathering gathering;
    msprint_error *error = join(settings, paths, count, read.plan, &gathering, &profile);
    if (choice && gathering.count < 2) {
        profile_destroy(profile);
        return error_first(choice, error);
    }
    if (choice && error)
        error = error_append(error, "; %s", choice->cause);
    error_destroy(choice);
    return error ? error : job_adopt(job, profile, request.selection, selection);
}

static msprint_error *keep_if_largest(void *context, msprint_profile *profile)
{
    msprint_profile **largest = context;
    bool is_larger = !*largest || profile_peak(profile) > profile_peak(*largest);
    profile_destroy(is_larger ? *largest : profile);
    if (is_larger)
        *largest = profile;
    return NULL;
}

msprint_error *job_load_largest(struct job *job, struct load_request request,
                                struct selection **selection)
{
    if (!operand_has_type(request.path, S_IFDIR))
        return job_load(job, request, selection);
    msprint_profile *largest = NULL;
    struct gathering gathering = {.take = keep_if_largest, .context = (void *)&largest};
    msprint_error *error =
        gather(job->settings, request.path, job_read_options(job, request).plan, &gathering);
    if (error) {
        profile_destroy(largest);
        return error;
    }
    TRY(job_adopt(job, largest, request.selection, selection));
    struct buffer words = {0};
    if (gathering.count == 1)
        buffer_format(&words, "%s is the only profile there", profile_name(largest));
    else
        buffer_format(&words, "%s is the largest of %s profiles", profile_name(largest),
                      number_grouped(gathering.count).string);
    struct answer answer = job_answer(job);
    if (answer.layout == LAYOUT_TABLE)
        table_paragraph(&answer.style, TONE_PLAIN, answer.out, "%s.", buffer_string(&words));
    else
        error = warnings_add(&job->warnings, "", "%s", buffer_string(&words));
    error = error_first(error, buffer_check(&words));
    buffer_deinit(&words);
    return error;
}
