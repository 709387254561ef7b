/* `diff` of many runs: a row for each, and a table for each program. */
#include "analyze/steps.h"
#include "render/answers/answer.h"
#include "render/answers/cells.h"
#include "render/answers/prose.h"

#include <stdlib.h>

enum {
    CELL_RUN,
    CELL_TOTAL,
    CELL_BAR,
    CELL_CHANGE,
    CELL_OWNER_CHANGE,
    CELL_COMMAND,
    CELL_SNAPSHOT,
    CELL_IS_STEP,
    CELL_OWNER,
    CELL_ERROR,
};

enum { BAR_WIDTH = 20, LISTED_STEPS = 5 };

struct step {
    const struct run_column *run;
    uint64_t totals[SIDES];
    struct change cause;
};

/* The runs of one program. */
struct program {
    const struct answer *answer;
    struct view *view;
    const struct run_column *first;
    const struct run_column *end;
    struct text folder; /* that all their names start with */
    struct spread spread;
    uint64_t noise;
    struct step *steps;
    size_t step_count;
};

static msprint_error *read_total(struct view *view, const struct run_column *run,
                                 const struct view_tree **tree, uint64_t *total)
{
    TRY(view_read(view, run->place, tree));
    const struct filter *filter = &view->selection->options.filter;
    *total = filter->focus || filter->ignore ? (*tree)->total : snapshot_total((*tree)->snapshot);
    return NULL;
}

static msprint_error *measure(struct program *program)
{
    size_t count = (size_t)(program->end - program->first);
    uint64_t *totals = calloc(count + 1, sizeof *totals);
    program->steps = calloc(count + 1, sizeof *program->steps);
    msprint_error *error = totals && program->steps ? NULL : error_no_memory();
    program->folder = text_of(program->first->name);
    for (const struct run_column *run = program->first; !error && run < program->end; run++) {
        const struct view_tree *tree;
        uint64_t *total = &totals[program->spread.count];
        program->folder = path_shared_folder(program->folder, text_of(run->name));
        if (!run->failure && !(error = read_total(program->view, run, &tree, total)))
            spread_add(&program->spread, *total);
    }
    error = error ? error : steps_find_noise(totals, &program->spread, &program->noise);
    free(totals);
    return error;
}

static struct text short_name(const struct program *program, const struct run_column *run)
{
    return text_from(text_of(run->name), program->folder.length);
}

static void set_cause(struct sheet *sheet, const struct change *cause)
{
    cells_symbol(sheet, "", &cause->owner);
    sheet_text(sheet, CELL_OWNER, cause->owner.name);
    sheet_change(sheet, CELL_OWNER_CHANGE, cause->bytes[OLD], cause->bytes[NEW]);
}

/* The trees and totals of the old side are those of the run before, if there is one. */
static msprint_error *add_run(struct program *program, struct sheet *sheet,
                              const struct run_column *run, const struct view_tree *trees[SIDES],
                              const uint64_t totals[SIDES])
{
    bool rose = totals[NEW] > totals[OLD];
    bool is_step = trees[OLD] && change_size(totals) > program->noise;
    struct diff diff = {0};
    msprint_error *error = NULL;
    if (is_step || (trees[OLD] && sheet->json))
        error = diff_init(&diff, (struct view *[]){program->view, program->view}, trees);
    sheet_text(sheet, CELL_COMMAND, buffer_text(&run->command));
    sheet_number(sheet, CELL_SNAPSHOT, run->snapshot_number);
    sheet_number(sheet, CELL_TOTAL, totals[NEW]);
    sheet_bar(sheet, CELL_BAR, totals[NEW], program->spread.most, BAR_WIDTH);
    sheet_bool(sheet, CELL_IS_STEP, is_step);
    if (trees[OLD]) {
        sheet_change(sheet, CELL_CHANGE, totals[OLD], totals[NEW]);
        sheet_tone(sheet, CELL_CHANGE, !is_step ? TONE_FAINT : rose ? TONE_BAD : TONE_GOOD);
    }
    if (is_step && !error) {
        struct step *step = &program->steps[program->step_count++];
        *step = (struct step){run, {totals[OLD], totals[NEW]}, diff_main_cause(&diff, rose)};
        error = diff_find_caller(&diff, &step->cause);
        set_cause(sheet, &step->cause);
    }
    sheet_open_row(sheet);
    if (sheet->json && !error)
        answer_diff_rows(program->answer, sheet->json, trees[OLD] ? &diff : NULL);
    sheet_close_row(sheet);
    diff_deinit(&diff);
    return error;
}

static msprint_error *add_runs(struct program *program, struct sheet *sheet)
{
    const struct view_tree *trees[SIDES] = {0};
    uint64_t totals[SIDES] = {0};
    for (const struct run_column *run = program->first; run < program->end; run++) {
        sheet_text(sheet, CELL_RUN,
                   sheet->is_table ? short_name(program, run) : text_of(run->name));
        if (run->failure) {
            sheet_string(sheet, CELL_ERROR, run->failure->cause);
            sheet_string(sheet, CELL_NAME, "(could not be read)");
            sheet_tone(sheet, CELL_NAME, TONE_BAD);
            sheet_open_row(sheet);
            if (sheet->json)
                answer_diff_rows(program->answer, sheet->json, NULL);
            sheet_close_row(sheet);
            continue;
        }
        trees[OLD] = trees[NEW];
        totals[OLD] = totals[NEW];
        TRY(read_total(program->view, run, &trees[NEW], &totals[NEW]));
        TRY(add_run(program, sheet, run, trees, totals));
    }
    return NULL;
}

static int compare_steps(const void *left, const void *right)
{
    const struct step *a = left;
    const struct step *b = right;
    int order = number_compare(change_size(b->totals), change_size(a->totals));
    return order ? order : number_compare(a->run->place, b->run->place);
}

static void write_steps(const struct program *program, const char *unit)
{
    const struct answer *answer = program->answer;
    size_t shown = (size_t)number_min(program->step_count,
                                      answer->row_limit ? answer->row_limit : LISTED_STEPS);
    qsort(program->steps, program->step_count, sizeof *program->steps, compare_steps);
    if (program->spread.count < 2)
        return;
    ANSWER_SAY(answer, TONE_STRONG, "%s %s %s%s",
               shown ? "The largest steps, where the total moved by more than"
                     : "No step: from one run to the next, the total never moved by more than",
               number_grouped(program->noise).string, unit, shown ? ":" : ".");
    for (const struct step *step = program->steps; step < program->steps + shown; step++)
        ANSWER_SAY(
            answer, TONE_PLAIN, "%s %s in %.*s: %.*s%s%.*s, %s %s",
            number_change(step->totals[OLD], step->totals[NEW], true).string, unit,
            TEXT_ARGS(short_name(program, step->run)), TEXT_ARGS(step->cause.owner.name),
            step->cause.caller.name.length ? " from " : "", TEXT_ARGS(step->cause.caller.name),
            number_change(step->cause.bytes[OLD], step->cause.bytes[NEW], true).string, unit);
}

/* What creeps up a little in each run makes no step, but shows here. */
static msprint_error *write_drift(const struct program *program, const struct run_column *first,
                                  const char *unit)
{
    const struct run_column *last = program->end - 1;
    const struct view_tree *trees[SIDES];
    uint64_t totals[SIDES];
    while (last->failure)
        last--;
    TRY(read_total(program->view, first, &trees[OLD], &totals[OLD]));
    TRY(read_total(program->view, last, &trees[NEW], &totals[NEW]));
    if (program->step_count || change_size(totals) <= program->noise)
        return NULL;
    struct diff diff = {0};
    msprint_error *error = diff_init(&diff, (struct view *[]){program->view, program->view}, trees);
    if (!error) {
        struct change cause = diff_main_cause(&diff, totals[NEW] > totals[OLD]);
        ANSWER_SAY(program->answer, TONE_STRONG,
                   "But from the first run to the last it moved by %s %s: %.*s, %s %s",
                   number_change(totals[OLD], totals[NEW], true).string, unit,
                   TEXT_ARGS(cause.owner.name),
                   number_change(cause.bytes[OLD], cause.bytes[NEW], true).string, unit);
    }
    diff_deinit(&diff);
    return error;
}

static msprint_error *write_table(struct program *program, struct sheet_columns columns)
{
    const struct answer *answer = program->answer;
    const struct selection *selection = program->view->selection;
    const char *unit = count_words(selection->options.count)->unit;
    const struct run_column *read = program->first;
    while (read->failure)
        read++;
    size_t count = (size_t)(program->end - program->first);
    ANSWER_SAY(answer, TONE_STRONG, "%s run%s of %.*s%s%.*s", number_grouped(count).string,
               count == 1 ? "" : "s", TEXT_ARGS(read->title), program->folder.length ? " in " : "",
               TEXT_ARGS(program->folder));
    prose_caveats(answer, &selection->provenance);
    writer_byte(answer->out, '\n');
    struct sheet sheet = answer_sheet(answer, NULL, NULL, columns);
    msprint_error *error = add_runs(program, &sheet);
    sheet_end(&sheet);
    writer_byte(answer->out, '\n');
    prose_spread(answer, "Totals", &program->spread, unit);
    write_steps(program, unit);
    return error ? error : write_drift(program, read, unit);
}

void answer_runs(const struct answer *answer, const struct run_table *table, struct view *view)
{
    bool is_of_bytes = count_is_of_bytes(view->selection->options.count);
    const struct sheet_column columns[] = {
        {CELL_RUN, "file", "RUN", COLUMN_PATH},
        KEY_COLUMN(CELL_COMMAND, "command"),
        KEY_COLUMN(CELL_SNAPSHOT, "snapshot"),
        FIGURE_COLUMN(CELL_TOTAL, "total", is_of_bytes ? "TOTAL (B)" : "TOTAL (BLOCKS)"),
        {CELL_BAR, NULL, "", COLUMN_WORD},
        FIGURE_COLUMN(CELL_CHANGE, "change", "CHANGE"),
        KEY_COLUMN(CELL_IS_STEP, "is_step"),
        KEY_COLUMN(CELL_OWNER, "owner"),
        KEY_COLUMN(CELL_OWNER_CHANGE, "owner_change"),
        KEY_COLUMN(CELL_ERROR, "error"),
        {CELL_NAME, NULL, "OWNER", COLUMN_NAME},
        {CELL_LOCATION, NULL, "LOCATION", COLUMN_LOCATION},
    };
    bool is_for_people = answer_is_for_people(answer);
    struct json json = {.out = answer->out};
    struct sheet sheet = {0};
    if (answer->layout == LAYOUT_JSON) {
        json_begin_document(&json);
        json_string(&json, "measure", measure_key(view->selection->provenance.measure));
        json_string(&json, "count", count_words(view->selection->options.count)->key);
        json_bool(&json, "filtered", view->selection->provenance.caveats & CAVEAT_FILTERED);
    }
    if (!is_for_people)
        sheet = answer_sheet(answer, &json, "runs", SHEET_COLUMNS(columns));
    const struct run_column *end = table->columns + table->count;
    for (const struct run_column *first = table->columns; first < end;) {
        struct program program = {answer, view, first, .end = first};
        while (program.end < end && program.end->group == first->group)
            program.end++;
        writer_repeat(answer->out, '\n', is_for_people && first > table->columns);
        msprint_error *error = measure(&program);
        writer_fail(answer->out, error           ? error
                                 : is_for_people ? write_table(&program, SHEET_COLUMNS(columns))
                                                 : add_runs(&program, &sheet));
        free(program.steps);
        first = program.end;
    }
    if (!is_for_people)
        sheet_end(&sheet);
    if (answer->layout == LAYOUT_JSON)
        json_end_document(&json, answer->warnings);
}
