#include "cli/run_answer.h"

#include "base/number.h"
#include "cli/saving.h"

#include <sys/wait.h>
#include <unistd.h>

enum { USUAL_ROWS = 5, MOST_PROCESSES_WARNED_OF = 10 };
/* A program with less than this part of its child's peak is likely only a wrapper. */
enum { RIVAL_PART = 4 };
/* No shell that only starts a program has more heap. */
enum { WRAPPER_BYTES = 256 * 1024 };

/*
 * Signs of memory that does not come from malloc: a heap that holds no more than stdio's buffers,
 * or a process far larger than Valgrind with a program's debug information and such a heap.
 */
enum { STDIO_BYTES = 10 * 1024, VALGRIND_BYTES = 64 * 1024 * 1024, RESIDENT_PER_HEAP_BYTE = 10 };

static msprint_error *warn_of_process(struct job *job, const struct recording *recording,
                                      const struct outcome *outcome)
{
    long pid = (long)outcome->pid;
    const char *fate = target_has_ended(outcome->pid) ? "was killed" : "still runs";
    if (outcome->kind == OUTCOME_CUT)
        return warnings_add(&job->warnings, "", "process %ld %s as it wrote its profile", pid,
                            fate);
    if (outcome->kind == OUTCOME_CHECKPOINT)
        return warnings_add(&job->warnings, "",
                            "process %ld %s, so its profile is cut at the last checkpoint, and "
                            "its peak may be higher",
                            pid, fate);
    if (outcome->damage)
        return warnings_add(&job->warnings, "", "the profile of process %ld cannot be read: %s",
                            pid, outcome->damage->cause);
    const char *advice =
        recording->request->valgrind.tool == TOOL_DHAT ? "only Massif has checkpoints"
        : recording->request->checkpoint_interval
            ? "a shorter --checkpoint, or --wake if it was idle, would have saved its history"
            : "--checkpoint=SECONDS would have saved its history";
    return warnings_add(
        &job->warnings, "", "process %ld %s and left no profile; %s%s", pid, fate, advice,
        geteuid() == 0 ? ". One that becomes another user leaves none either: start it as that user"
                       : "");
}

static bool only_a_wrapper_has_heap(const struct outcomes *outcomes)
{
    for (size_t i = 0; i < outcomes->count; i++)
        if (outcomes->list[i].peak > (outcomes->list[i].is_program ? WRAPPER_BYTES : STDIO_BYTES))
            return false;
    return true;
}

static msprint_error *warn_of_blind_spot(struct job *job, const struct run_result *result)
{
    static const char advice[] = "--valgrind-arg=--pages-as-heap=yes sees all of its memory";
    const struct outcome *largest = result->outcomes->list;
    uint64_t resident = result->recording->subreaper.report.most_resident;
    if (result->selection->provenance.measure != MEASURE_HEAP || largest->kind != OUTCOME_WHOLE ||
        result->outcomes->profile_count < result->outcomes->count ||
        valgrind_option(&result->recording->request->valgrind, "--heap="))
        return NULL;
    const char *under =
        result->recording->request->valgrind.tool == TOOL_DHAT ? "Massif with " : "";
    /* Behind a wrapper script, the program that matters is then the smallest. */
    const struct outcome *smallest = &largest[result->outcomes->count - 1];
    if (!smallest->peak && only_a_wrapper_has_heap(result->outcomes))
        return warnings_add(
            &job->warnings, "",
            "Valgrind saw no allocation in '%s'. If the program is linked statically, link "
            "it dynamically; for that, or if it has an allocator of its own, %s%s",
            buffer_string(&smallest->command), under, advice);
    if (resident > VALGRIND_BYTES + RESIDENT_PER_HEAP_BYTE * largest->peak)
        return warnings_add(&job->warnings, "",
                            "a process took %s, Valgrind included, and only %s came from malloc. "
                            "If the program has an allocator of its own, turn that off, or %s%s",
                            number_size(resident).string, number_size(largest->peak).string, under,
                            advice);
    /* A program that failed may not have got as far as allocating. */
    if (largest->peak <= STDIO_BYTES && !recording_status(result->recording))
        return warnings_add(&job->warnings, "",
                            "only %s came from malloc. If the program has an allocator of its own, "
                            "%s%s",
                            number_size(largest->peak).string, under, advice);
    return NULL;
}

msprint_error *run_answer_warn(struct job *job, const struct run_result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->outcomes->count; i++)
        if (result->outcomes->list[i].kind != OUTCOME_WHOLE && count++ < MOST_PROCESSES_WARNED_OF)
            TRY(warn_of_process(job, result->recording, &result->outcomes->list[i]));
    if (count > MOST_PROCESSES_WARNED_OF)
        TRY(warnings_add(&job->warnings, "", "%zu more processes left no whole profile",
                         count - MOST_PROCESSES_WARNED_OF));
    if (!result->selection)
        return NULL;
    uint64_t before_exec = result->recording->checkpoints.most_before_exec;
    if (before_exec > result->outcomes->list->peak)
        return warnings_add(&job->warnings, "",
                            "a process held %s or more before it called exec, and Massif keeps "
                            "nothing from before that",
                            number_size(before_exec).string);
    return warn_of_blind_spot(job, result);
}

static void write_heading(const struct answer *answer, const struct run_result *result)
{
    const struct outcome *largest = result->outcomes->list;
    int status = result->recording->subreaper.report.wait_status;
    writer_byte(answer->out, '\n');
    if (WIFSIGNALED(status))
        table_paragraph(&answer->style, TONE_BAD, answer->out,
                        "The program ended by signal %d (%s).", WTERMSIG(status),
                        strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status))
        table_paragraph(&answer->style, TONE_BAD, answer->out, "The program exited with status %d.",
                        WEXITSTATUS(status));
    if (result->outcomes->profile_count > 1)
        table_paragraph(&answer->style, TONE_PLAIN, answer->out,
                        "Of %s processes, %ld has the largest peak: %s",
                        number_grouped(result->outcomes->profile_count).string, (long)largest->pid,
                        buffer_string(&largest->command));
    for (size_t i = 1; i < result->outcomes->profile_count; i++)
        if (largest[i].is_program && largest[i].peak > largest->peak / RIVAL_PART)
            table_paragraph(&answer->style, TONE_PLAIN, answer->out,
                            "For the program itself, add --valgrind-arg=--trace-children=no.");
}

static msprint_error *write_owners(const struct job *job, const struct answer *answer,
                                   struct selection *selection, struct tree_choice choice)
{
    struct view view;
    struct ranking ranking = {0};
    view_init(&view, selection, &job->settings->owners);
    msprint_error *error = ranking_choose(&ranking, &view, choice, EXACT_PATHS);
    if (!error)
        answer_top(answer, &ranking);
    ranking_deinit(&ranking);
    view_deinit(&view);
    writer_byte(answer->out, '\n');
    return error;
}

static msprint_error *write_exit(const struct job *job, const struct answer *answer,
                                 struct selection *selection)
{
    uint64_t held = selection->snapshots[selection->snapshot_count - 1].heap;
    table_paragraph(&answer->style, TONE_STRONG, answer->out, "%s still held at exit%s",
                    held ? "What was" : "Nothing was", held ? ":" : ".");
    if (held)
        return write_owners(job, answer, selection, (struct tree_choice){.kind = CHOICE_LAST});
    writer_byte(answer->out, '\n');
    return NULL;
}

static msprint_error *write_churn(const struct job *job, const struct answer *answer,
                                  const msprint_profile *profile)
{
    struct selection selection;
    struct selection_options options = job->settings->selection;
    options.count = COUNT_ALLOCATED_BLOCKS;
    msprint_error *error = selection_init(&selection, profile, &options);
    table_paragraph(&answer->style, TONE_STRONG, answer->out, "Who allocates most often:");
    if (!error)
        error = write_owners(job, answer, &selection, (struct tree_choice){.kind = CHOICE_PEAK});
    selection_deinit(&selection);
    return error;
}

static void write_others(const struct answer *answer, const struct run_result *result)
{
    enum { CELL_PEAK, CELL_PID, CELL_COMMAND };
    static const struct sheet_column columns[] = {{CELL_PEAK, NULL, "PEAK (B)", COLUMN_FIGURE},
                                                  {CELL_PID, NULL, "PID", COLUMN_FIGURE},
                                                  {CELL_COMMAND, NULL, "COMMAND", COLUMN_NAME}};
    const struct outcomes *outcomes = result->outcomes;
    if (result->directory)
        table_paragraph(&answer->style, TONE_STRONG, answer->out,
                        "The other processes, whose profiles are in %s too:", result->directory);
    else
        table_paragraph(&answer->style, TONE_STRONG, answer->out,
                        "The other processes, whose profiles -o DIR/ would keep:");
    writer_byte(answer->out, '\n');
    struct sheet sheet = sheet_begin_table(answer->out, &answer->style, SHEET_COLUMNS(columns));
    size_t end = 1 + (size_t)number_min(outcomes->profile_count - 1, answer->row_limit);
    for (const struct outcome *each = outcomes->list + 1; each < outcomes->list + end; each++) {
        sheet_number(&sheet, CELL_PEAK, each->peak);
        sheet_format(&sheet, CELL_PID, "%ld", (long)each->pid);
        sheet_text(&sheet, CELL_COMMAND, buffer_text(&each->command));
        sheet_row(&sheet);
    }
    if (end < outcomes->profile_count) {
        sheet.tone = TONE_FAINT;
        sheet_format(&sheet, CELL_PEAK, "<= %s", number_grouped(outcomes->list[end].peak).string);
        sheet_format(&sheet, CELL_COMMAND, "(%zu more)", outcomes->profile_count - end);
        sheet_row(&sheet);
    }
    sheet_end(&sheet);
    writer_byte(answer->out, '\n');
}

msprint_error *run_answer_write(struct job *job, const struct run_result *result,
                                const struct answer *whole)
{
    struct answer answer = *whole;
    answer.is_part = true;
    answer.row_limit = answer.row_limit ? answer.row_limit : USUAL_ROWS;
    struct selection *selection = result->selection;
    bool has_owners = selection->tree_count && selection_peak(selection)->heap;
    bool has_churn = has_owners && profile_has_count(selection->profile, COUNT_ALLOCATED_BLOCKS);
    bool grows = false;
    write_heading(&answer, result);
    if (has_owners)
        TRY(write_owners(job, &answer, selection, (struct tree_choice){.kind = CHOICE_PEAK}));
    else
        table_paragraph(&answer.style, TONE_STRONG, answer.out, "The peak is %s B, with no heap.",
                        number_grouped(snapshot_total(selection_peak(selection))).string);
    if (has_owners && selection_has_timeline(selection)) {
        TRY(saving_tell_growth(job, selection, &answer, &grows));
        writer_byte(answer.out, '\n');
    }
    if (has_owners && selection->provenance.ends_at_exit)
        TRY(write_exit(job, &answer, selection));
    if (has_churn)
        TRY(write_churn(job, &answer, selection->profile));
    if (result->outcomes->profile_count > 1)
        write_others(&answer, result);
    if (result->path)
        saving_tell_next(&answer, result->path,
                         !has_owners ? "summary"
                         : has_churn ? "top --stacks --count=allocated-blocks"
                         : grows     ? "top --stacks --at=last"
                                     : "top --stacks");
    return NULL;
}
