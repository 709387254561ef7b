#include "cli/run_answer.h"

#include "base/number.h"
#include "cli/checker.h"
#include "cli/saving.h"

#include <sys/wait.h>

enum { USUAL_ROWS = 5, MOST_PROCESSES_WARNED_OF = 10 };

/* A heap that holds no more than stdio's buffers suggests memory that is not from malloc. */
enum { STDIO_BYTES = 10 * 1024 };

static msprint_error *tell_of_own_allocator(const struct run_result *result,
                                            struct warnings *messages)
{
    static const char advice[] = "--valgrind-arg=--pages-as-heap=yes sees all of its memory";
    const struct recording_request *request = result->recording->request;
    const char *under = request->valgrind.tool == TOOL_DHAT ? "Massif with " : "";
    uint64_t peak = result->outcomes->list->peak;
    if (result->outcomes->has_own_allocator)
        return warnings_add(messages, "",
                            "a process took %s, Valgrind included, and only %s came from malloc. "
                            "If the program has an allocator of its own, turn that off, or %s%s",
                            number_size(result->recording->subreaper.report.most_resident).string,
                            number_size(peak).string, under, advice);
    /* A program that failed may not have got as far as allocating. */
    if (peak > STDIO_BYTES || recording_status(result->recording) || result->has_limits ||
        !request->wants_all || !valgrind_follows_malloc(&request->valgrind))
        return NULL;
    return warnings_add(messages, "",
                        "only %s came from malloc. If the program has an allocator of its own, "
                        "%s%s",
                        number_size(peak).string, under, advice);
}

/* What Valgrind would have printed, had it no log. */
static msprint_error *relay_log(struct job *job, const struct outcome *outcome, size_t *count)
{
    const struct log *log = outcome->log;
    if (!(log->complaint.length || log->unhandled.length) || ++*count > MOST_PROCESSES_WARNED_OF)
        return NULL;
    for (struct text rest = buffer_text(&log->complaint); rest.length;) {
        struct text line = text_split(&rest, '\n');
        job_complain(path_format("process %ld: ", (long)log->pid).string,
                     path_format("%.*s", TEXT_ARGS(line)).string);
    }
    return log->unhandled.length
               ? warnings_add(&job->warnings, "", "'%s': Valgrind met an %s",
                              outcome_command(outcome), buffer_string(&log->unhandled))
               : NULL;
}

/* The totals are right without inlined frames, but an owner's figure may not be. */
static msprint_error *tell_of_dwarf5(struct job *job, const struct run_result *result,
                                     bool *is_in_doubt)
{
    const struct outcomes *outcomes = result->outcomes;
    for (const struct outcome *each = outcomes->list;
         each < outcomes->list + outcomes->profile_count; each++) {
        if (!each->is_wanted || !outcome_lacks_inlined(each))
            continue;
        bool fails = result->has_limits &&
                     budget_limits(settings_of(job->settings, &options_limits), METRIC_OWNER);
        *is_in_doubt |= fails;
        return warnings_add(fails ? &job->failures : &job->warnings, "",
                            "'%s': Valgrind cannot read all of its DWARF 5, and loses the inlined "
                            "frames; build it with -gdwarf-4",
                            outcome_command(each));
    }
    return NULL;
}

msprint_error *run_answer_warn(struct job *job, const struct run_result *result, bool *is_in_doubt)
{
    struct warnings *messages = result->has_limits ? &job->failures : &job->warnings;
    size_t count = 0;
    size_t relayed = 0;
    for (size_t i = 0; i < result->outcomes->count; i++) {
        const struct outcome *outcome = &result->outcomes->list[i];
        TRY(relay_log(job, outcome, &relayed));
        if (outcome->fault && outcome->is_wanted && count++ < MOST_PROCESSES_WARNED_OF)
            TRY(outcome_explain(outcome, result->recording, messages));
    }
    if (count > MOST_PROCESSES_WARNED_OF)
        TRY(warnings_add(messages, "", "%zu more processes left no whole profile",
                         count - MOST_PROCESSES_WARNED_OF));
    *is_in_doubt = count || result->outcomes->has_own_allocator;
    if (!count && result->selection)
        TRY(tell_of_own_allocator(result, messages));
    return tell_of_dwarf5(job, result, is_in_doubt);
}

static struct text program_of(const struct outcome *outcome)
{
    return text_before(buffer_text(&outcome->log->command), ' ');
}

/* The next largest program, and if possible one of the user's own. NULL if only launchers ran. */
static const struct outcome *find_other_program(const struct outcomes *outcomes)
{
    const struct outcome *found = NULL;
    for (size_t i = 1; i < outcomes->profile_count; i++) {
        const struct outcome *each = &outcomes->list[i];
        if (log_is_of_launcher(each->log) ||
            text_equals(program_of(each), program_of(outcomes->list)))
            continue;
        if (log_is_of_own_program(each->log))
            return each;
        found = found ? found : each;
    }
    return found;
}

/* The pattern is anchored, since the linker's command has the program's name too. */
static void suggest_program(const struct answer *answer, const struct outcome *other)
{
    struct buffer pattern = {0};
    struct buffer word = {0};
    buffer_append_text(&pattern, TEXT("^"));
    buffer_append_literal_pattern(&pattern, program_of(other));
    buffer_append_shell_word(&word, buffer_text(&pattern));
    writer_fail(answer->out, error_first(buffer_check(&pattern), buffer_check(&word)));
    table_paragraph(&answer->style, TONE_PLAIN, answer->out,
                    "To see another program, name it, as in --program=%s", buffer_string(&word));
    buffer_deinit(&pattern);
    buffer_deinit(&word);
}

static void write_heading(const struct answer *answer, const struct run_result *result)
{
    const struct outcome *largest = result->outcomes->list;
    int status = result->recording->subreaper.report.wait_status;
    bool all_are_wanted =
        largest[result->outcomes->profile_count - 1].is_wanted == largest->is_wanted;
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
                        "Of %s processes, %ld has the largest peak%s: %s",
                        number_grouped(result->outcomes->profile_count).string, (long)largest->pid,
                        all_are_wanted ? "" : " that --program matches", outcome_command(largest));
    const struct outcome *other = find_other_program(result->outcomes);
    if (other && result->recording->request->wants_all)
        suggest_program(answer, other);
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

static msprint_error *compare_exit_to_peak(const struct job *job, struct selection *selection,
                                           bool *is_same)
{
    struct view views[SIDES];
    struct ranking rankings[SIDES] = {0};
    msprint_error *error = NULL;
    for (enum side side = OLD; side < SIDES; side++) {
        struct tree_choice choice = {.kind = side == OLD ? CHOICE_PEAK : CHOICE_LAST};
        view_init(&views[side], selection, &job->settings->owners);
        error = error ? error : ranking_choose(&rankings[side], &views[side], choice, EXACT_PATHS);
    }
    const struct ranked_rows *peak = &rankings[OLD].rows;
    const struct ranked_rows *last = &rankings[NEW].rows;
    *is_same = !error && peak->count == last->count && peak->count;
    for (size_t i = 0; *is_same && i < peak->count; i++)
        *is_same = peak->list[i].amount == last->list[i].amount &&
                   text_equals(peak->list[i].symbol.name, last->list[i].symbol.name);
    for (enum side side = OLD; side < SIDES; side++) {
        ranking_deinit(&rankings[side]);
        view_deinit(&views[side]);
    }
    return error;
}

static msprint_error *write_exit(const struct job *job, const struct answer *answer,
                                 struct selection *selection)
{
    uint64_t held = selection->snapshots[selection->snapshot_count - 1].heap;
    bool is_same;
    TRY(compare_exit_to_peak(job, selection, &is_same));
    if (is_same) {
        table_paragraph(&answer->style, TONE_STRONG, answer->out,
                        "The owners at the peak still held the same at exit.");
        writer_byte(answer->out, '\n');
        return NULL;
    }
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
        sheet_text(&sheet, CELL_COMMAND, buffer_text(&each->log->command));
        sheet_row(&sheet);
    }
    if (end < outcomes->profile_count) {
        sheet.tone = TONE_FAINT;
        uint64_t most = 0;
        for (size_t i = end; i < outcomes->profile_count; i++)
            most = number_max(most, outcomes->list[i].peak);
        sheet_format(&sheet, CELL_PEAK, "<= %s", number_grouped(most).string);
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
