#include "cli/operands.h"

#include "base/number.h"
#include "cli/output.h"
#include "input/directory.h"
#include "model/series.h"
#include "parse/load.h"
#include "parse/profiles.h"

/* Passes each profile to take, which then owns it. Any failure is fatal: no part may be missed. */
struct gathering {
    const struct settings *settings;
    msprint_error *(*take)(void *context, msprint_profile *profile);
    void *context;
    size_t count;
    msprint_error *repeated_member;
};

static msprint_error *visit(void *context, struct profile_file *file, struct collector *collector,
                            msprint_error *failure)
{
    struct gathering *gathering = context;
    (void)file;
    if (failure)
        return failure;
    gathering->count++;
    return gathering->take(gathering->context, collector_take_profile(collector));
}

static void retract(void *context, struct profile_file *file, const char *name)
{
    struct gathering *gathering = context;
    (void)file;
    gathering->repeated_member = error_first(
        gathering->repeated_member,
        error_in_file(error_create(ERROR_REFUSED, "the archive has two members of this name"),
                      name));
}

static msprint_error *end_file(void *context, struct profile_file *file)
{
    const struct gathering *gathering = context;
    return file->visit_count ? output_spare(gathering->settings->output, file->path) : NULL;
}

static msprint_error *gather(struct gathering *gathering, const char *path,
                             struct collector_plan plan)
{
    struct read_options read = gathering->settings->read;
    read.plan = plan;
    size_t before = gathering->count;
    struct profile_visitor visitor = {
        .context = gathering, .visit = visit, .retract = retract, .end_file = end_file};
    msprint_error *error = profiles_visit(&path, 1, &read, &visitor);
    error = error_first(gathering->repeated_member, error);
    if (error || gathering->count > before)
        return error;
    return error_in_file(error_create(ERROR_REFUSED, "the directory holds no profile"), path);
}

void operands_write_name(const char *const *paths, size_t count, struct buffer *name)
{
    buffer_append_text(name, text_of(paths[0]));
    if (count > 1)
        buffer_format(name, " and %zu more", count - 1);
}

bool operands_can_be_read_again(const struct settings *settings)
{
    for (const char **path = settings->files; *path; path++)
        if (strcmp(*path, "-") == 0 || operand_has_type(*path, S_IFIFO))
            return false;
    return true;
}

static msprint_error *add_to_series(void *series, msprint_profile *profile)
{
    return series_add(series, profile);
}

static msprint_error *join(const struct settings *settings, const char *const *paths, size_t count,
                           struct collector_plan plan, msprint_profile **profile,
                           size_t *profile_count)
{
    struct series series = {0};
    struct gathering gathering = {settings, .take = add_to_series, .context = &series};
    struct buffer name = {0};
    operands_write_name(paths, count, &name);
    msprint_error *error = buffer_check(&name);
    for (size_t i = 0; !error && i < count; i++)
        error = gather(&gathering, paths[i], store_plan(NULL));
    error = error ? error : series_join(&series, plan, buffer_string(&name), profile);
    buffer_deinit(&name);
    series_deinit(&series);
    *profile_count = gathering.count;
    return error;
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
    /* Load a single file directly, which is faster. If it is an archive of many, join them. */
    msprint_error *refusal = NULL;
    bool is_archive = false;
    if (count == 1 && !operand_has_type(path, S_IFDIR)) {
        read.has_members = &is_archive;
        if (!(refusal = load_profile(path, &read, &profile)))
            return job_adopt(job, profile, request.selection, selection);
        if (refusal->kind != ERROR_REFUSED || read.member || !is_archive ||
            !operand_has_type(path, S_IFREG))
            return refusal;
    }
    size_t profile_count;
    msprint_error *error = join(settings, paths, count, read.plan, &profile, &profile_count);
    if (refusal && profile_count < 2) {
        profile_destroy(profile);
        return error_first(refusal, error);
    }
    if (refusal && error)
        error = error_append(error, "; %s", refusal->cause);
    error_destroy(refusal);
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
    struct gathering gathering = {job->settings, .take = keep_if_largest,
                                  .context = (void *)&largest};
    msprint_error *error = gather(&gathering, request.path, job_read_options(job, request).plan);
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
