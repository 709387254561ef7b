#include "record/outcomes.h"

#include "base/number.h"
#include "parse/load.h"

#include <stdlib.h>
#include <unistd.h>

/*
 * False if the file cannot be read. Its command replaces the log's, which has '_' for each byte
 * that is not ASCII.
 */
static bool read_peak(struct outcome *outcome, struct path file, bool *may_be_cut)
{
    msprint_profile *profile;
    error_destroy(load_profile(file.string, &(struct read_options){0}, &profile));
    if (!profile)
        return false;
    outcome->peak = number_max(outcome->peak, profile_peak(profile));
    *may_be_cut |= profile->provenance.caveats & CAVEAT_MAY_BE_CUT;
    struct buffer command = outcome->log->command;
    outcome->log->command = profile->header.command;
    profile->header.command = command;
    profile_destroy(profile);
    return true;
}

/* The last allocation may be in the tree at exit alone. False if that is missing or cut. */
static bool read_exit(struct outcome *outcome, const struct recording *recording)
{
    const struct valgrind_request *request = &recording->request->valgrind;
    if (request->tool == TOOL_DHAT || valgrind_has(request, "--heap=", "no") ||
        valgrind_option(request, "--xtree-memory"))
        return true;
    struct outcome with_exit = *outcome;
    bool may_be_cut = false;
    bool is_there =
        read_peak(&with_exit, valgrind_exit_tree(&recording->folder, outcome->pid), &may_be_cut);
    /* That file has the ignored blocks too. */
    if (!valgrind_option(request, "--ignore-fn="))
        outcome->peak = with_exit.peak;
    return is_there && !may_be_cut;
}

/* Of a process that has no whole profile. */
static enum fault find_fault(const struct outcome *outcome, const struct folder *folder)
{
    const struct log *log = outcome->log;
    if (access(folder_file(folder, VALGRIND_PROFILE, outcome->pid).string, F_OK) == 0)
        return FAULT_UNWRITTEN;
    if (log->complaint.length)
        return FAULT_ABORTED;
    return log->has_finished || log->is_cut || !log->command.length ? FAULT_UNWRITTEN
                                                                    : FAULT_UNFINISHED;
}

static void examine(struct outcome *outcome, const struct recording *recording)
{
    const struct folder *folder = &recording->folder;
    const struct valgrind_request *request = &recording->request->valgrind;
    const struct log *start = outcome->log->start;
    bool may_be_cut = !outcome->log->has_finished;
    if (read_peak(outcome, folder_file(folder, VALGRIND_PROFILE, outcome->pid), &may_be_cut))
        outcome->kind = may_be_cut || !read_exit(outcome, recording) ? OUTCOME_CUT : OUTCOME_WHOLE;
    else if (read_peak(outcome, folder_file(folder, CHECKPOINT_HISTORY, outcome->pid),
                       &may_be_cut) &&
             read_peak(outcome, folder_file(folder, CHECKPOINT_SNAPSHOT, outcome->pid),
                       &may_be_cut))
        outcome->kind = OUTCOME_CHECKPOINT;
    if (outcome->kind != OUTCOME_WHOLE)
        outcome->fault = find_fault(outcome, folder);
    else if (start->executable.length && !start->sees_malloc && valgrind_follows_malloc(request) &&
             !recording->request->needs_only_stacks)
        outcome->fault = FAULT_STATIC;
}

/* Of a log that a later one of the same process id follows. */
static enum fault fault_of_earlier(const struct log *log, const struct recording *recording)
{
    if (log[1].is_of_fork)
        return FAULT_PID_REUSED;
    /* To fork and exec is how programs are started. But a checkpoint may show that it did more. */
    bool is_ordinary = log->is_of_fork || log_is_of_launcher(log);
    return is_ordinary && !checkpoints_saw_more_before_exec(&recording->checkpoints, log->pid)
               ? FAULT_NONE
               : FAULT_EXEC;
}

/* A child that is forked after its parent's peak has the same peak, so prefer the older process. */
static int compare_outcomes(const void *a, const void *b)
{
    const struct outcome *left = a;
    const struct outcome *right = b;
    int order = (left->kind == OUTCOME_LOST) - (right->kind == OUTCOME_LOST);
    order = order ? order : right->is_wanted - left->is_wanted;
    order = order ? order : number_compare(right->peak, left->peak);
    order = order ? order : right->is_program - left->is_program;
    return order ? order : number_compare(left->log->number, right->log->number);
}

/* Whether a process was far larger than Valgrind with this heap and the debug information. */
static bool exceeds_heap(const struct recording *recording, uint64_t peak)
{
    enum { VALGRIND_BYTES = 64 * 1024 * 1024, PER_HEAP_BYTE = 10, PER_OBJECT_BYTE = 3 };
    uint64_t object_bytes = 0;
    for (size_t i = 0; i < recording->logs.count; i++)
        object_bytes = number_max(object_bytes, recording->logs.list[i].object_bytes);
    return recording->subreaper.report.most_resident >
           VALGRIND_BYTES + PER_HEAP_BYTE * peak + PER_OBJECT_BYTE * object_bytes;
}

msprint_error *outcomes_collect(struct outcomes *outcomes, const struct recording *recording)
{
    const struct recording_request *request = recording->request;
    const struct logs *logs = &recording->logs;
    if (!(outcomes->list = calloc(logs->count + 1, sizeof *outcomes->list)))
        return error_no_memory();
    for (size_t i = 0; i < logs->count; i++) {
        struct log *log = &logs->list[i];
        struct outcome outcome = {.pid = log->pid,
                                  .kind = OUTCOME_LOST,
                                  .log = log,
                                  .is_program = log->pid == recording->subreaper.report.program};
        if (i + 1 == logs->count || log[1].pid != log->pid)
            examine(&outcome, recording);
        else if (!(outcome.fault = fault_of_earlier(log, recording)))
            continue;
        /* With no command, or with files that may be another's, it could be any program. */
        outcome.is_wanted = !log->command.length || outcome.fault == FAULT_PID_REUSED ||
                            request->wants(request->context, buffer_text(&log->command));
        outcomes->profile_count += outcome.kind != OUTCOME_LOST;
        outcomes->fault_count += outcome.fault && outcome.is_wanted;
        outcomes->list[outcomes->count++] = outcome;
    }
    qsort(outcomes->list, outcomes->count, sizeof *outcomes->list, compare_outcomes);
    /* The largest process may be one that was not asked about, or whose heap is unknown. */
    outcomes->has_own_allocator = request->wants_all && outcomes->profile_count &&
                                  !outcomes->fault_count &&
                                  valgrind_follows_malloc(&request->valgrind) &&
                                  exceeds_heap(recording, outcomes->list->peak);
    return NULL;
}

void outcomes_deinit(struct outcomes *outcomes)
{
    free(outcomes->list);
}

static void explain_abort(const struct log *log, struct buffer *words)
{
    struct text complaint = buffer_text(&log->complaint);
    if (log->start->lacks_dwarf5 && text_contains(complaint, TEXT("debuginfo reader")))
        buffer_format(words, "made Valgrind give up on its DWARF 5; build it with -gdwarf-4");
    else if (text_contains(complaint, TEXT("--max-threads")))
        buffer_format(words, "has more threads than Valgrind allows; give "
                             "--valgrind-arg=--max-threads=5000");
    else
        buffer_format(words, "made Valgrind give up (%.*s); try a newer Valgrind",
                      TEXT_ARGS(text_trim(text_before(complaint, '\n'))));
}

static void explain_unfinished(const struct outcome *outcome,
                               const struct recording_request *request, struct buffer *words)
{
    bool has_ended = target_has_ended(outcome->pid);
    buffer_format(words, "%s", has_ended ? "was killed" : "still runs");
    if (outcome->kind == OUTCOME_CHECKPOINT)
        buffer_format(words,
                      ", so its profile is cut at the last checkpoint; let it exit, or end it by "
                      "SIGTERM");
    else if (has_ended && valgrind_skips_children(&request->valgrind))
        buffer_format(words, ", or ran a program that Valgrind was told not to follow; let it "
                             "follow all children, and choose among them with --program=RE");
    else
        buffer_format(
            words, " and left no profile; let it exit, or end it by SIGTERM. %s",
            request->valgrind.tool == TOOL_DHAT ? "Only Massif has checkpoints"
            : request->checkpoint_interval
                ? "A shorter --checkpoint, or --wake if it was idle, would have saved its history"
                : "--checkpoint=SECONDS would have saved its history");
}

msprint_error *outcome_explain(const struct outcome *outcome, const struct recording *recording,
                               struct warnings *messages)
{
    enum { MOST_SHOWN = 200 };
    const struct recording_request *request = recording->request;
    struct text command = buffer_text(&outcome->log->command);
    struct buffer words = {0};
    if (command.length)
        buffer_format(&words, "'%.*s%s': ", TEXT_ARGS(text_upto(command, MOST_SHOWN)),
                      command.length > MOST_SHOWN ? "..." : "");
    buffer_format(&words, "process %ld ", (long)outcome->pid);
    if (outcome->fault == FAULT_UNFINISHED)
        explain_unfinished(outcome, request, &words);
    else if (outcome->fault == FAULT_ABORTED)
        explain_abort(outcome->log, &words);
    else if (outcome->fault == FAULT_UNWRITTEN)
        buffer_format(&words,
                      "could not write its whole profile, or was killed as it did; if %s is full, "
                      "set TMPDIR to a place with more room%s",
                      folder_parent(),
                      geteuid() ? "" : "; if it became another user, start it as that user");
    else if (outcome->fault == FAULT_STATIC)
        buffer_format(&words,
                      "is linked statically, so Valgrind saw no allocation in it; link it "
                      "dynamically, or give %s--valgrind-arg=--pages-as-heap=yes",
                      request->valgrind.tool == TOOL_DHAT ? "Massif " : "");
    else if (outcome->fault == FAULT_EXEC)
        buffer_format(&words,
                      "replaced itself, and Valgrind forgets what it held before it called "
                      "exec; let it fork first, or name the next program with --program=RE");
    else
        buffer_format(&words, "lost its profile to a later process with the same id; record fewer "
                              "processes at a time, and all in one PID namespace");
    msprint_error *error = warnings_add(messages, "", "%s", buffer_string(&words));
    error = error_first(error, buffer_check(&words));
    buffer_deinit(&words);
    return error;
}
