#include "record/outcomes.h"

#include "base/number.h"
#include "input/directory.h"
#include "parse/load.h"

#include <stdlib.h>
#include <unistd.h>

static msprint_error *add(struct outcomes *outcomes, pid_t pid, enum outcome_kind kind)
{
    for (size_t i = 0; kind == OUTCOME_CUT && i < outcomes->count; i++) {
        if (outcomes->list[i].pid == pid) {
            outcomes->list[i].kind = kind;
            return NULL;
        }
    }
    if (!ARRAY_RESERVE(outcomes->list, outcomes->capacity, outcomes->count + 1))
        return error_no_memory();
    outcomes->list[outcomes->count++] = (struct outcome){.pid = pid, .kind = kind};
    return NULL;
}

static msprint_error *add_writers(struct outcomes *outcomes, const struct folder *folder)
{
    struct file_list files = {0};
    msprint_error *error = file_list_add(&files, folder->path.string);
    for (size_t i = 0; !error && i < files.count; i++) {
        struct text name = path_base_name(text_of(files.files[i].path));
        uint64_t pid;
        if (text_take(&name, TEXT(VALGRIND_PROFILE ".")) && number_take(&name, &pid) == NUMBER_OK)
            error = add(outcomes, (pid_t)pid, OUTCOME_WHOLE);
    }
    file_list_deinit(&files);
    return error;
}

/* Valgrind removes a process's FIFOs after it has written the profile. */
static msprint_error *add_killed(struct outcomes *outcomes, const struct recording *recording)
{
    struct target_list targets = {0};
    msprint_error *error = recording_find_targets(recording, &targets);
    for (size_t i = 0; !error && i < targets.count; i++)
        error = add(outcomes, targets.targets[i].pid, OUTCOME_CUT);
    target_list_deinit(&targets);
    return error;
}

static msprint_error *read_figures(struct outcome *outcome, const struct folder *folder,
                                   const char *kind)
{
    msprint_profile *profile;
    TRY(load_profile(folder_file(folder, kind, outcome->pid).string, &(struct read_options){0},
                     &profile));
    outcome->peak = number_max(outcome->peak, profile_peak(profile));
    if (!outcome->command.length)
        buffer_append_text(&outcome->command, buffer_text(&profile->header.command));
    profile_destroy(profile);
    return buffer_check(&outcome->command);
}

static bool has_file(const struct outcome *outcome, const struct folder *folder, const char *kind)
{
    return access(folder_file(folder, kind, outcome->pid).string, F_OK) == 0;
}

static void examine(struct outcome *outcome, const struct folder *folder)
{
    if (has_file(outcome, folder, VALGRIND_PROFILE) &&
        !(outcome->damage = read_figures(outcome, folder, VALGRIND_PROFILE)))
        return;
    msprint_error *error = read_figures(outcome, folder, CHECKPOINT_HISTORY);
    error = error ? error : read_figures(outcome, folder, CHECKPOINT_SNAPSHOT);
    outcome->kind = error ? OUTCOME_LOST : OUTCOME_CHECKPOINT;
    error_destroy(error);
}

/* A child that is forked after its parent's peak has the same peak, so prefer the older process. */
static int compare_outcomes(const void *a, const void *b)
{
    const struct outcome *left = a;
    const struct outcome *right = b;
    int order = (left->kind == OUTCOME_LOST) - (right->kind == OUTCOME_LOST);
    order = order ? order : number_compare(right->peak, left->peak);
    order = order ? order : right->is_program - left->is_program;
    return order ? order : number_compare((uint64_t)left->pid, (uint64_t)right->pid);
}

msprint_error *outcomes_collect(struct outcomes *outcomes, const struct recording *recording)
{
    TRY(add_writers(outcomes, &recording->folder));
    TRY(add_killed(outcomes, recording));
    for (size_t i = 0; i < outcomes->count; i++) {
        struct outcome *outcome = &outcomes->list[i];
        outcome->is_program = outcome->pid == recording->subreaper.report.program;
        examine(outcome, &recording->folder);
        outcomes->profile_count += outcome->kind != OUTCOME_LOST;
    }
    if (outcomes->count)
        qsort(outcomes->list, outcomes->count, sizeof *outcomes->list, compare_outcomes);
    return NULL;
}

void outcomes_deinit(struct outcomes *outcomes)
{
    for (size_t i = 0; i < outcomes->count; i++) {
        buffer_deinit(&outcomes->list[i].command);
        error_destroy(outcomes->list[i].damage);
    }
    free(outcomes->list);
}
