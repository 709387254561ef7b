#include "check/baselines.h"

#include "base/number.h"

#include <stdlib.h>

static int compare_to_name(const void *name, const void *run)
{
    return text_compare(*(const struct text *)name, run_relative_name(run));
}

static int compare_runs(const void *a, const void *b)
{
    return text_compare(run_relative_name(a), run_relative_name(b));
}

void baselines_sort(struct runs *baselines)
{
    if (baselines->count)
        qsort(baselines->list, baselines->count, sizeof *baselines->list, compare_runs);
}

const struct run *baselines_find(const struct runs *baselines, const struct run *run,
                                 bool tries_longer_names)
{
    struct text name = buffer_text(&run->name);
    const struct run *found = NULL;
    for (size_t start = tries_longer_names ? 0 : run->relative_start;
         !found && baselines->count && start <= run->relative_start; start++) {
        struct text end = text_from(name, start);
        if (!start || start == run->relative_start || name.data[start - 1] == '/')
            found = bsearch(&end, baselines->list, baselines->count, sizeof *run, compare_to_name);
    }
    return found;
}

/* As --massif-out-file=app.%p gives: some part of the name, between dots or dashes, is a number. */
static bool has_number(const struct run *run)
{
    struct text name = path_base_name(run_relative_name(run));
    bool is_number = false;
    for (size_t i = 0, start = 0; i < name.length; i++) {
        if (name.data[i] != '.' && name.data[i] != '-' && name.data[i] != '_')
            is_number = (i == start || is_number) && byte_is_digit(name.data[i]);
        else if (is_number)
            break;
        else
            start = i + 1;
    }
    return is_number;
}

bool baselines_have_numbers(const struct runs *baselines)
{
    for (size_t i = 0; i < baselines->count; i++)
        if (has_number(&baselines->list[i]))
            return true;
    return false;
}

enum likeness { SAME_COMMAND, SAME_BUT_FOR_DIRECTORY, SAME_SHARED_WORDS, SAME_PROGRAM, LIKENESSES };

static struct text key_of(const struct run *run, enum likeness likeness)
{
    struct text command = buffer_text(&run->command);
    struct text path = text_before(command, ' ');
    struct text program = path_base_name(path);
    return likeness == SAME_COMMAND   ? command
           : likeness == SAME_PROGRAM ? program
                                      : text_from(command, path.length - program.length);
}

/* Of a baseline, by the command that `msprint run` was given. */
enum staleness {
    STALE_NOT,           /* the latest recording of a command that the new side ran too */
    STALE_OTHER_COMMAND, /* the latest of another command, or a file that does not say */
    STALE_REPLACED,      /* its command was recorded again later */
};

/* A run of either side that is still to be paired. */
struct candidate {
    struct text key;
    enum side side;
    struct run *run;
    enum staleness staleness;
};

/* By key; then the baselines first, from the freshest; then the largest first. */
static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = text_compare(a->key, b->key);
    order = order ? order : number_compare(a->side, b->side);
    order = order ? order : number_compare(a->staleness, b->staleness);
    order = order ? order
                  : number_compare(b->run->summary.values[METRIC_TOTAL],
                                   a->run->summary.values[METRIC_TOTAL]);
    return order ? order : text_compare(buffer_text(&a->run->name), buffer_text(&b->run->name));
}

/* By the command that run was given; then the new side first; then the latest first. */
static int compare_stamps(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = number_compare(a->run->stamp.command, b->run->stamp.command);
    order = order ? order : number_compare(b->side, a->side);
    return order ? order : number_compare(b->run->stamp.time, a->run->stamp.time);
}

static void find_staleness(struct candidate *group, size_t count)
{
    qsort(group, count, sizeof *group, compare_stamps);
    for (size_t i = 0, first = 0, latest = 0; i < count; i++) {
        struct recording_stamp stamp = group[i].run->stamp;
        first = stamp.command == group[first].run->stamp.command ? first : i;
        latest = i == first || group[latest].side == NEW ? i : latest;
        if (group[i].side == OLD && stamp.time < group[latest].run->stamp.time)
            group[i].staleness = STALE_REPLACED;
        else if (group[i].side == OLD && (group[first].side == OLD || !stamp.time))
            group[i].staleness = STALE_OTHER_COMMAND;
    }
    qsort(group, count, sizeof *group, compare_candidates);
}

/* The group has both sides. */
static void join(struct candidate *group, size_t count)
{
    find_staleness(group, count);
    struct run *largest = group->run;
    for (size_t i = 1; i < count; i++) {
        struct run *run = group[i].run;
        run->baseline = largest;
        run->is_lesser = group[i - 1].side == group[i].side;
        bool counts = group[i].side == OLD && group[i].staleness == group->staleness;
        for (size_t limit = 0; counts && limit < run->result_count; limit++)
            largest->results[limit].value =
                number_max(largest->results[limit].value, run->results[limit].value);
    }
}

/* Takes from each key the words that the other side never has, such as a temporary file's name. */
static msprint_error *keep_shared_words(struct candidate *list, size_t count, struct intern *keys)
{
    struct intern words[SIDES] = {0};
    struct buffer key = {0};
    msprint_error *error = NULL;
    uint32_t number;
    for (size_t i = 0; i < count; i++)
        for (struct text rest = list[i].key; !error && rest.length;)
            error = intern_add(&words[list[i].side], text_split(&rest, ' '), &number);
    for (size_t i = 0; !error && i < count; i++) {
        struct text rest = list[i].key;
        buffer_truncate(&key, 0);
        buffer_append_text(&key, text_split(&rest, ' '));
        while (rest.length) {
            struct text word = text_split(&rest, ' ');
            if (intern_find(&words[!list[i].side], word, &number))
                buffer_format(&key, " %.*s", TEXT_ARGS(word));
        }
        list[i].key = buffer_text(&key);
        error = key.failed ? error_no_memory() : intern_keep(keys, &list[i].key);
    }
    buffer_deinit(&key);
    intern_deinit(&words[OLD]);
    intern_deinit(&words[NEW]);
    return error;
}

/* Returns how many are left over, which it moves to the start. */
static size_t pair_alike(struct candidate *list, size_t count)
{
    size_t left_over = 0;
    qsort(list, count, sizeof *list, compare_candidates);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && text_equals(list[end].key, list[start].key))
            end++;
        if (list[start].side != list[end - 1].side)
            join(list + start, end - start);
        else
            while (start < end)
                list[left_over++] = list[start++];
    }
    return left_over;
}

static int compare_whole_names(const void *a, const void *b)
{
    return text_compare(buffer_text(&((const struct run *)a)->name),
                        buffer_text(&((const struct run *)b)->name));
}

msprint_error *baselines_pair(struct runs *baselines, struct runs *survey, bool tries_longer_names)
{
    struct candidate *list = calloc(baselines->count + survey->count, sizeof *list);
    if (!list)
        return error_no_memory();
    if (survey->count)
        qsort(survey->list, survey->count, sizeof *survey->list, compare_whole_names);
    for (size_t i = 0; i < baselines->count; i++)
        list[i].run = has_number(&baselines->list[i]) ? &baselines->list[i] : NULL;
    for (size_t i = 0; i < survey->count; i++) {
        struct run *run = &survey->list[i];
        const struct run *namesake = baselines_find(baselines, run, tries_longer_names);
        /* In containers, other processes get the same ids. */
        if (namesake && (!has_number(run) ||
                         (!run_is_numbered(run) && text_equals(key_of(run, SAME_PROGRAM),
                                                               key_of(namesake, SAME_PROGRAM))))) {
            run->baseline = namesake;
            list[namesake - baselines->list].run = NULL;
        } else if (has_number(run)) {
            list[baselines->count + i] = (struct candidate){.side = NEW, .run = run};
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < baselines->count + survey->count; i++)
        if (list[i].run)
            list[count++] = list[i];
    struct intern keys = {0};
    msprint_error *error = NULL;
    for (enum likeness likeness = SAME_COMMAND; !error && likeness < LIKENESSES; likeness++) {
        for (size_t i = 0; i < count; i++)
            list[i].key = key_of(list[i].run, likeness);
        error = likeness == SAME_SHARED_WORDS ? keep_shared_words(list, count, &keys) : NULL;
        count = error ? 0 : pair_alike(list, count);
    }
    intern_deinit(&keys);
    free(list);
    return error;
}

const struct run *baselines_paired(const struct runs *survey, const struct run *run)
{
    return survey->count
               ? bsearch(run, survey->list, survey->count, sizeof *run, compare_whole_names)
               : NULL;
}

#define UNPAIRED "only the baseline has this profile, so it was not checked ('%s')"

msprint_error *baselines_find_unpaired(const struct runs *baselines, struct runs *runs,
                                       struct warnings *warnings)
{
    bool *is_paired = calloc(baselines->count + 1, sizeof *is_paired);
    if (!is_paired)
        return error_no_memory();
    for (size_t i = 0; i < runs->count; i++)
        if (runs->list[i].baseline)
            is_paired[runs->list[i].baseline - baselines->list] = true;
    msprint_error *error = NULL;
    for (size_t i = 0; !error && i < baselines->count; i++) {
        const char *name = buffer_string(&baselines->list[i].name);
        const char *command = buffer_string(&baselines->list[i].command);
        if (is_paired[i] || baselines->list[i].baseline)
            continue;
        error = warnings
                    ? warnings_add(warnings, name, UNPAIRED, command)
                    : runs_add_failure(
                          runs,
                          error_in_file(error_create(ERROR_REFUSED,
                                                     UNPAIRED "; if it is gone for good, remove it "
                                                              "or give --baseline-optional",
                                                     command),
                                        name));
    }
    free(is_paired);
    return error;
}

msprint_error *baselines_find_lost_owner(const struct runs *runs, const struct budget *budget)
{
    const struct run *end = runs->list + runs->count;
    for (size_t i = 0; i < budget->count; i++) {
        for (const struct run *run = runs->list; run < end; run++)
            if (run->baseline && run->results[i].value)
                run->baseline->results[i].is_in_a_run = true;
        for (const struct run *run = runs->list; budget->limits[i].owners && run < end; run++)
            if (run->baseline && run->results[i].old_value &&
                !run->baseline->results[i].is_in_a_run)
                return error_in_file(
                    error_create(ERROR_REFUSED,
                                 "--max-owner=%s matches only the baseline, so it cannot pass: if "
                                 "that owner was renamed, give both names, as in 'old|new'; if it "
                                 "is gone, drop the limit",
                                 budget->limits[i].expression),
                    buffer_string(&run->name));
    }
    return NULL;
}
