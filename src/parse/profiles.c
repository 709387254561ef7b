/*
 * The operands are first expanded to a list of files. That list is read in rounds: the threads
 * share out one round's files, and the caller's thread then ends them in order. So no result
 * depends on the number of threads, and only one round's states are in memory at a time.
 */
#include "parse/profiles.h"

#include "base/number.h"
#include "base/schedule.h"
#include "input/directory.h"
#include "parse/members.h"

#include <stdlib.h>

enum {
    FILES_PER_ROUND = 512,
    FILES_PER_THREAD = 4, /* with fewer, a thread costs more than it saves */
    LIMIT_LINKS = 100,    /* to one member, since each costs a pass over the archive */
};

struct text profile_file_relative_name(const struct profile_file *file, struct text name)
{
    size_t path_length = strlen(file->path);
    struct text relative = path_base_name(name);
    if (file->root_length) {
        relative = text_from(name, file->root_length);
        text_take(&relative, TEXT("/"));
    } else if (name.length > path_length) {
        relative = text_from(name, path_length + 1);
        text_take(&relative, TEXT("./"));
    }
    return relative;
}

struct file_reader {
    const struct profile_visitor *visitor;
    struct profile_file *file;
    struct member_index members;
};

static msprint_error *visit(struct file_reader *reader, struct collector *collector,
                            msprint_error *failure)
{
    reader->file->visit_count++;
    return reader->visitor->visit(reader->visitor->context, reader->file, collector,
                                  error_in_file(failure, reader->file->path));
}

static msprint_error *parse_and_visit(void *context, const struct input_entry *entry)
{
    struct file_reader *reader = context;
    /* If the stream fails before its first byte, advice on salvaging snapshots would be noise. */
    if (!stream_peek(entry->stream, 1).length && entry->stream->error)
        return visit(reader, NULL, error_in_file(stream_check(entry->stream), entry->name));
    struct collector collector;
    msprint_error *failure = read_entry(entry, reader->members.options, &collector);
    if (failure)
        return visit(reader, NULL, failure);
    msprint_error *error = visit(reader, &collector, NULL);
    collector_deinit(&collector);
    return error;
}

static bool is_still_to_read(const struct member_index *members, size_t index)
{
    return !members->list[index].was_read && members_match(members, index) != MATCH_NONE;
}

static msprint_error *consider_entry(void *context, const struct input_entry *entry)
{
    struct file_reader *reader = context;
    struct member_index *members = &reader->members;
    if (!entry->member)
        return members_want_plain_file(members, entry) ? parse_and_visit(reader, entry) : NULL;
    size_t index = members->count;
    size_t replaced;
    TRY(members_add(members, entry, &replaced));
    if (replaced != NO_MEMBER && members->list[replaced].was_read && reader->visitor->retract)
        reader->visitor->retract(reader->visitor->context, reader->file, entry->name);
    if (entry->link || !is_still_to_read(members, index))
        return NULL;
    members->list[index].was_read = true;
    return parse_and_visit(reader, entry);
}

/* A pass can read each file only once, so it takes one link to each. False if none is left. */
static bool plan_pass(struct member_index *members)
{
    bool has_any = false;
    for (size_t i = 0; i < members->count; i++) {
        struct member *link = &members->list[i];
        if (is_still_to_read(members, i) && link->target != NO_MEMBER &&
            members->list[link->target].reread_as == NO_MEMBER) {
            members->list[link->target].reread_as = i;
            link->was_read = has_any = true;
        }
    }
    return has_any;
}

static msprint_error *visit_links(struct file_reader *reader)
{
    struct member_index *members = &reader->members;
    TRY(members_resolve_links(members));
    for (int pass = 0; members->origin->can_seek && plan_pass(members); pass++) {
        if (pass == LIMIT_LINKS)
            return visit(reader, NULL,
                         error_create(ERROR_REFUSED, "the archive has more links to one profile "
                                                     "than the limit of 100; unpack it first"));
        msprint_error *failure = members_reread(members, parse_and_visit, reader);
        if (failure) {
            TRY(visit(reader, NULL, failure));
            break;
        }
    }
    /* A pipe cannot be read again. Its links are no loss if their targets were visited. */
    for (size_t i = 0; i < members->count; i++) {
        size_t target = members->list[i].target;
        bool target_was_visited = target != NO_MEMBER && members->list[target].was_read &&
                                  !members->list[target].is_replaced;
        if (is_still_to_read(members, i) && !target_was_visited)
            TRY(visit(reader, NULL, members_link_error(members, i)));
    }
    return NULL;
}

static msprint_error *visit_file(struct profile_file *file, const struct read_options *options,
                                 const struct profile_visitor *visitor)
{
    struct origin origin;
    struct file_reader reader = {
        visitor, file, {&origin, file->path, options, .was_found = file->root_length > 0}};
    msprint_error *failure = origin_open(&origin, file->path, options->progress);
    if (failure)
        return visit(&reader, NULL, failure);
    msprint_error *error = unwrap_visit(&origin, file->path, consider_entry, &reader);
    error = error ? error : visit_links(&reader);
    if (!error && !file->visit_count && !reader.members.was_found)
        error = visit(&reader, NULL, members_no_match_error(&reader.members));
    members_deinit(&reader.members);
    origin_close(&origin);
    return error;
}

struct task {
    struct profile_file file;
    int listing_failure; /* an errno value, if this is a directory that could not be listed */
    msprint_error *error;
};

struct iteration {
    const struct profile_visitor *visitor;
    unsigned threads;
    struct read_options options;    /* with each file's part of the threads */
    struct progress *file_progress; /* may be NULL */
    struct task *tasks;             /* of this round */
    char *states;
};

static void reset_file(struct profile_file *file, const struct profile_visitor *visitor)
{
    if (visitor->deinit_state)
        visitor->deinit_state(file->state);
    memset(file->state, 0, visitor->state_size);
    file->visit_count = 0;
}

static msprint_error *read_task(const struct iteration *iteration, struct task *task)
{
    const struct profile_visitor *visitor = iteration->visitor;
    struct profile_file *file = &task->file;
    if (task->listing_failure)
        return visit(&(struct file_reader){.visitor = visitor, .file = file}, NULL,
                     error_system(task->listing_failure, "cannot list"));
    if (visitor->needs_trees && operand_has_type(file->path, S_IFREG)) {
        struct read_options quick = iteration->options;
        quick.plan = visitor->quick_plan;
        TRY(visit_file(file, &quick, visitor));
        if (!visitor->needs_trees(visitor->context, file))
            return NULL;
        reset_file(file, visitor);
    }
    return visit_file(file, &iteration->options, visitor);
}

static void run_task(void *context, size_t index)
{
    const struct iteration *iteration = context;
    iteration->tasks[index].error = read_task(iteration, &iteration->tasks[index]);
    if (iteration->file_progress)
        iteration->file_progress->end_file(iteration->file_progress);
}

static msprint_error *read_round(struct iteration *iteration, const struct listed_file *files,
                                 size_t count)
{
    const struct profile_visitor *visitor = iteration->visitor;
    for (size_t i = 0; i < count; i++)
        iteration->tasks[i] =
            (struct task){.file = {files[i].path, files[i].root_length,
                                   .state = iteration->states + i * visitor->state_size},
                          .listing_failure = files[i].failure};
    unsigned readers = (unsigned)number_min(count / FILES_PER_THREAD, iteration->threads);
    iteration->options.threads = readers ? iteration->threads / readers : iteration->threads;
    schedule_each(count, readers, run_task, iteration);

    msprint_error *error = NULL;
    for (struct task *task = iteration->tasks; task < iteration->tasks + count; task++) {
        error = error_first(error, task->error);
        if (!error && visitor->end_file)
            error = visitor->end_file(visitor->context, &task->file);
        reset_file(&task->file, visitor);
    }
    return error;
}

static msprint_error *read_files(const struct file_list *list, const struct read_options *options,
                                 const struct profile_visitor *visitor)
{
    bool is_parallel = visitor->state_size > 0;
    size_t round = is_parallel ? FILES_PER_ROUND : 1;
    struct iteration iteration = {.visitor = visitor,
                                  .threads = options->threads,
                                  .options = *options,
                                  .file_progress = is_parallel ? options->progress : NULL,
                                  .tasks = malloc(round * sizeof *iteration.tasks),
                                  .states = calloc(round, is_parallel ? visitor->state_size : 1)};
    if (iteration.file_progress)
        iteration.file_progress->expect_files(iteration.file_progress, list->count);
    msprint_error *error = iteration.tasks && iteration.states ? NULL : error_no_memory();
    for (size_t first = 0; !error && first < list->count; first += round)
        error = read_round(&iteration, list->files + first,
                           (size_t)number_min(list->count - first, round));
    free(iteration.tasks);
    free(iteration.states);
    return error;
}

msprint_error *profiles_visit(const char *const *operands, size_t count,
                              const struct read_options *options,
                              const struct profile_visitor *visitor)
{
    struct file_list list = {0};
    msprint_error *error = NULL;
    for (size_t i = 0; !error && i < count; i++)
        error = file_list_add(&list, operands[i]);
    error = error ? error : read_files(&list, options, visitor);
    file_list_deinit(&list);
    return error;
}
