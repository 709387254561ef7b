#include "cli/run_files.h"

#include "cli/output.h"
#include "cli/saving.h"
#include "input/directory.h"
#include "record/assemble.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>
#include <zlib.h>

/* A checkpoint beside the output: one for each process in a directory, and else the largest. */
struct partial {
    pid_t pid;
    uint64_t peak;
    struct path path;
};

static struct path generated_path(const struct run_files *files, const char *tool, pid_t pid)
{
    const char *directory = files->directory ? files->directory : "";
    bool needs_slash = *directory && !text_ends(text_of(directory), TEXT("/"));
    return path_format("%s%s%s.out.%ld", directory, needs_slash ? "/" : "", tool, (long)pid);
}

static struct path path_of(const struct run_files *files, pid_t pid)
{
    return generated_path(files, valgrind_tool_name(files->recording->request->valgrind.tool), pid);
}

static msprint_error *spare_inputs(const struct settings *settings, const char *file)
{
    TRY(output_spare(file, settings->baseline));
    for (size_t i = 0; i < settings->file_count; i++)
        if (i || strchr(settings->files[0], '/'))
            TRY(output_spare(file, settings->files[i]));
    return NULL;
}

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    return path && stat(path, &other) == 0 && files_are_same(&other, file);
}

/* By this a check tells a directory's latest recording of a command from earlier ones. */
static struct recording_stamp make_stamp(const struct settings *settings)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    uLong checksum = 0;
    for (size_t i = 0; i < settings->file_count; i++)
        checksum =
            crc32_z(checksum, (const Bytef *)settings->files[i], strlen(settings->files[i]) + 1);
    return (struct recording_stamp){checksum,
                                    (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_usec};
}

msprint_error *run_files_prepare(struct run_files *files, const char *output, const char *tool)
{
    const struct settings *settings = files->job->settings;
    struct stat status;
    bool exists = output && stat(output, &status) == 0;
    if (output && (exists ? S_ISDIR(status.st_mode) : text_ends(text_of(output), TEXT("/")))) {
        files->directory = output;
        files->stamp = make_stamp(settings);
        if (exists && is_same_file(&status, settings->baseline))
            return error_in_file(
                error_create(ERROR_REFUSED, "this is an input too; give -o another name"), output);
        if (!exists && mkdir(output, 0777) != 0 && errno != EEXIST)
            return error_in_file(error_system(errno, "cannot make the directory"), output);
    } else if (output) {
        files->file = output;
        TRY(spare_inputs(settings, output));
        return saving_probe(output);
    }
    msprint_error *error = saving_probe(generated_path(files, tool, 0).string);
    msprint_error *named = error ? error_create(error->kind, "%s", error->cause) : NULL;
    error_destroy(error);
    return error_in_file(named, output ? output : "the current directory");
}

/* NULL if this checkpoint is not to be kept. */
static struct partial *find_partial(struct run_files *files, pid_t pid, uint64_t peak)
{
    for (struct partial *each = files->partials; each < files->partials + files->partial_count;
         each++) {
        if (each->pid == pid)
            return each;
        if (!files->directory)
            return peak > each->peak ? each : NULL;
    }
    if (!ARRAY_RESERVE(files->partials, files->partial_capacity, files->partial_count + 1))
        return NULL;
    files->partials[files->partial_count] = (struct partial){0};
    return &files->partials[files->partial_count++];
}

void run_files_note_checkpoint(struct run_files *files, pid_t pid, uint64_t peak)
{
    struct partial *partial = find_partial(files, pid, peak);
    msprint_profile *profile = NULL;
    if (partial)
        error_destroy(assemble_profile(files->recording,
                                       &(struct outcome){.pid = pid, .kind = OUTCOME_CHECKPOINT},
                                       "", &profile));
    if (profile && checker_wants(files->job->settings, buffer_text(&profile->header.command))) {
        partial->pid = pid;
        partial->peak = peak;
        saving_write_partial(profile, files->file ? files->file : path_of(files, pid).string,
                             &partial->path);
    }
    profile_destroy(profile);
}

/* The run may have taken hours, so what cannot go to its place goes elsewhere. */
static msprint_error *keep(struct run_files *files, const struct outcome *outcome,
                           struct saved saved, const char *file, struct path *path)
{
    struct path generated = path_of(files, outcome->pid);
    *path = file ? path_format("%s", file) : generated;
    msprint_error *error = file ? saving_write(saved, file) : saving_write_new(saved, path);
    if (error)
        return saving_rescue(files->job, error, saved,
                             path_base_name(text_of(generated.string)).data, &files->rescue_folder,
                             path);
    if (!saving_can_read_back(path->string))
        *path = (struct path){""};
    return NULL;
}

/* The checker reads files, so what the user does not get as one is written for it alone. */
static msprint_error *add_to_check(struct run_files *files, const struct outcome *outcome,
                                   struct saved saved, struct path path)
{
    if (!*path.string) {
        path = folder_file(&files->recording->folder, "massif.out", outcome->pid);
        TRY(saving_write(saved, path.string));
    }
    struct text name = text_of(path.string);
    return intern_keep(&files->to_check, &name);
}

static bool is_checked(const struct run_files *files, const struct outcome *outcome)
{
    return files->checker && files->job->status == STATUS_DONE && outcome->is_wanted &&
           outcome->kind == OUTCOME_WHOLE;
}

static msprint_error *save(struct run_files *files, const struct outcome *outcome,
                           const msprint_profile *profile, bool is_first)
{
    const struct recording *recording = files->recording;
    struct path json = folder_file(&recording->folder, VALGRIND_PROFILE, outcome->pid);
    bool is_json = recording->request->valgrind.tool == TOOL_DHAT && outcome->kind != OUTCOME_LOST;
    struct saved saved = {profile, is_json ? json.string : NULL};
    struct path path = {""};
    /* One that does not pass is kept even without -o DIR/, so that it can be looked into. */
    bool is_kept = is_first || files->directory;
    if (!is_kept)
        TRY(checker_screen(files->checker, profile, &is_kept));
    if (is_kept)
        TRY(keep(files, outcome, saved, is_first ? files->file : NULL, &path));
    if (is_first)
        files->first_path = path;
    /* A baseline for one profile says nothing of the others. */
    if (!is_checked(files, outcome) || (!is_kept && files->job->settings->baseline))
        return NULL;
    return add_to_check(files, outcome, saved, path);
}

/* What a later check cannot see in the file itself. */
static void note_facts(const struct run_files *files, const struct outcomes *outcomes,
                       const struct outcome *outcome, msprint_profile *profile)
{
    struct provenance *provenance = &profile->provenance;
    provenance->stamp = files->stamp;
    provenance->lacks_inlined = outcome_lacks_inlined(outcome);
    /* A directory has a file for each process. A file alone has to speak for the others too. */
    bool is_alone = !files->directory && outcome == outcomes->list;
    for (size_t i = 1; is_alone && i < outcomes->count; i++) {
        const struct outcome *other = &outcomes->list[i];
        provenance->caveats |= other->is_wanted && other->fault ? CAVEAT_UNMEASURED : 0;
        provenance->lacks_inlined |= other->is_wanted && outcome_lacks_inlined(other);
    }
    /* We do not know whose allocator it is, so the command that was run answers for it. */
    if (outcomes->has_own_allocator && (files->directory ? outcome->is_program : is_alone))
        provenance->caveats |= CAVEAT_UNMEASURED;
    /* Where no process allocates, the likelier cause is an allocator that Valgrind cannot see. */
    provenance->never_allocates = !outcome->fault && !profile_has_heap(profile) &&
                                  outcome != outcomes->list && outcomes->list->peak &&
                                  outcome->log->start->sees_malloc;
}

msprint_error *run_files_save(struct run_files *files, const struct outcomes *outcomes)
{
    for (size_t i = 0; i < outcomes->count; i++) {
        const struct outcome *outcome = &outcomes->list[i];
        bool is_first = !i && outcomes->profile_count;
        if (!is_first && !files->directory && (outcome->fault || !is_checked(files, outcome)))
            continue;
        msprint_profile *profile;
        TRY(assemble_profile(
            files->recording, outcome,
            is_first && files->file ? files->file : path_of(files, outcome->pid).string, &profile));
        note_facts(files, outcomes, outcome, profile);
        msprint_error *error = save(files, outcome, profile, is_first);
        if (is_first)
            error = error_first(error, job_adopt(files->job, profile, NULL, &files->first));
        else
            profile_destroy(profile);
        TRY(error);
    }
    bool is_saved = !warnings_next(&files->job->failures, NULL) || *files->rescue_folder.string;
    for (size_t i = 0; is_saved && i < files->partial_count; i++)
        (void)unlink(files->partials[i].path.string);
    return NULL;
}

void run_files_deinit(struct run_files *files)
{
    intern_deinit(&files->to_check);
    free(files->partials);
}
