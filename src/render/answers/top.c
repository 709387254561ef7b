#include "render/answers/answer.h"
#include "render/answers/cells.h"
#include "render/answers/prose.h"

#include <stdlib.h>

enum { CELL_AMOUNT, CELL_SHARE };

static bool is_cumulative(const struct ranking *ranking)
{
    return ranking->calls.shape.start == FROM_ALL_FRAMES;
}

static struct call_path path_of(const struct answer *answer, struct ranking *ranking, size_t row)
{
    struct call_path path = {0};
    writer_fail(answer->out, ranking_heaviest_path(ranking, &ranking->rows.list[row], &path));
    return path;
}

static void set_amount(struct sheet *sheet, uint64_t amount, uint64_t whole)
{
    sheet_number(sheet, CELL_AMOUNT, amount);
    sheet_string(sheet, CELL_SHARE, number_percent(amount, whole).string);
}

/* A row that is no owner. Unless it has a name, it stands for so many more. */
static void add_remainder(struct sheet *sheet, enum tone tone, uint64_t amount, uint64_t whole,
                          const char *name, size_t more)
{
    sheet->tone = tone;
    set_amount(sheet, amount, whole);
    if (name)
        sheet_string(sheet, CELL_NAME, name);
    else
        cells_more(sheet, more);
    sheet_row(sheet);
}

static void write_rows(const struct answer *answer, struct json *json, struct ranking *ranking)
{
    const struct selection *selection = ranking->view->selection;
    const struct view_tree *tree = ranking->tree;
    const struct ranked_rows *rows = &ranking->rows;
    const struct sheet_column columns[] = {
        FIGURE_COLUMN(CELL_AMOUNT, NULL, count_words(selection->options.count)->title),
        FIGURE_COLUMN(CELL_SHARE, NULL, "SHARE"),
        SYMBOL_COLUMNS(is_cumulative(ranking) ? "FRAME" : "OWNER"),
        COUNT_COLUMN(COUNT_BYTES, "bytes"),
        STACK_COLUMN(answer),
        VIA_COLUMNS,
        OTHER_COUNT_COLUMNS,
    };
    struct sheet sheet = answer_sheet(answer, json, "rows", SHEET_COLUMNS(columns));
    size_t shown = answer_shown(answer, rows->count);
    uint64_t stacks = sheet.is_table ? prose_stack_bytes(selection, tree->snapshot) : 0;
    uint64_t whole = number_add_saturating(tree->total, stacks);
    uint64_t unattributed = ranking->unattributed[selection->options.count];
    uint64_t rest = tree->total - unattributed;
    for (size_t i = 0; i <= shown; i++) {
        if (stacks && (i == shown || stacks > rows->list[i].amount)) {
            add_remainder(&sheet, TONE_PLAIN, stacks, whole, "(stack)", 0);
            stacks = 0;
        }
        if (i == shown)
            break;
        const struct ranked_row *row = &rows->list[i];
        rest -= row->amount;
        set_amount(&sheet, row->amount, whole);
        cells_counts(&sheet, tree, selection->options.count, row->amounts);
        cells_owner(&sheet, "", &row->symbol, row->via);
        struct call_path path =
            answer->shows_stacks ? path_of(answer, ranking, i) : (struct call_path){0};
        cells_open_row(answer, &sheet, path, NULL);
        sheet_close_row(&sheet);
    }
    bool has_more = sheet.is_table && shown < rows->count;
    if (has_more && !is_cumulative(ranking))
        add_remainder(&sheet, TONE_FAINT, rest, whole, NULL, rows->count - shown);
    if (sheet.is_table && unattributed)
        add_remainder(&sheet, TONE_FAINT, unattributed, whole, UNATTRIBUTED, 0);
    sheet_end(&sheet);
    if (has_more && is_cumulative(ranking))
        prose_more(answer, rows->count - shown);
}

/*
 * Massif seldom records a file's folder, so a library that was compiled into the program looks like
 * the program. The first owner may be one if it is in a header. Gives the file of main, if another
 * function there leads to that owner; or else an empty text.
 */
static struct text find_programs_file(const struct answer *answer, struct ranking *ranking)
{
    struct text file = ranking->rows.list->symbol.file;
    bool may_be_library = text_ends(file, TEXT(".h")) || text_ends(file, TEXT(".hpp")) ||
                          text_ends(file, TEXT(".hh"));
    struct text outermost = TEXT("");
    if (ranking->view->rules.own || !may_be_library || text_starts(file, TEXT("/")))
        return outermost;
    struct call_path path = path_of(answer, ranking, 0);
    for (size_t i = 1; i < path.length; i++)
        if (text_equals(path.frames[i].symbol.name, TEXT("main")) &&
            text_equals(path.frames[i].symbol.file, path.frames[i - 1].symbol.file))
            outermost = path.frames[i].symbol.file;
    free(path.frames);
    return text_equals(outermost, file) ? TEXT("") : path_base_name(outermost);
}

static void suggest_own(const struct answer *answer, struct text library, struct text own_file)
{
    /* A dot matches itself too, and is easier to read bare. */
    struct buffer pattern = {0};
    struct buffer word = {0};
    while (own_file.length) {
        buffer_append_literal_pattern(&pattern, text_split(&own_file, '.'));
        buffer_append(&pattern, ".", own_file.length > 0);
    }
    buffer_append_shell_word(&word, buffer_text(&pattern));
    writer_fail(answer->out, error_first(buffer_check(&pattern), buffer_check(&word)));
    ANSWER_SAY(answer, TONE_FAINT, "Next: if %.*s is a library's, --own=%s charges only your code.",
               TEXT_ARGS(library), buffer_string(&word));
    buffer_deinit(&pattern);
    buffer_deinit(&word);
}

static void write_advice(const struct answer *answer, struct ranking *ranking)
{
    const struct view_tree *tree = ranking->tree;
    const struct ranked_rows *rows = &ranking->rows;
    const struct selection *selection = ranking->view->selection;
    bool cumulative = is_cumulative(ranking);
    const char *for_lumps = prose_advice_for_lumps(selection->profile);
    bool is_all_stack = prose_stack_bytes(selection, tree->snapshot) > tree->total;
    bool has_lumps =
        for_lumps && !is_all_stack &&
        ranking->unattributed[selection->options.count] - tree->cut_off - tree->stackless >
            tree->total / 10;
    bool lacks_stacks = tree->stackless > tree->total / 10 && !selection->options.filter.allocators;
    bool is_stripped = ranking_is_mostly_nameless(ranking) && !cumulative;
    bool has_next = rows->count && !answer->is_part && !is_stripped && !is_all_stack;
    if (tree->cut_off || lacks_stacks || has_lumps || is_all_stack || is_stripped || has_next)
        writer_byte(answer->out, '\n');
    if (tree->cut_off)
        ANSWER_SAY(answer, TONE_PLAIN, "%s B are unattributed because the text was cut short.",
                   number_grouped(tree->cut_off).string);
    if (lacks_stacks)
        ANSWER_SAY(answer, TONE_PLAIN, "The tree shows no stack for %s %s; %s.",
                   number_grouped(tree->stackless).string,
                   count_words(selection->options.count)->unit,
                   header_is_heaptracks(&selection->profile->header)
                       ? "heaptrack left them out of this file, but 'heaptrack_print' lists them"
                       : "lines below its root may have been cut");
    if (has_lumps)
        ANSWER_SAY(answer, TONE_PLAIN, "Small stacks are lumped together; %s.", for_lumps);
    if (is_all_stack)
        ANSWER_SAY(answer, TONE_PLAIN,
                   "Most of it is stack, for which Massif records no owners: look for deep "
                   "recursion or large local arrays.");
    if (is_stripped)
        prose_stripped_code(answer, ranking->view);
    if (!has_next)
        return;
    struct text own_file = cumulative ? TEXT("") : find_programs_file(answer, ranking);
    if (own_file.length)
        suggest_own(answer, rows->list->symbol.file, own_file);
    else if (cumulative)
        ANSWER_SAY(answer, TONE_FAINT, "Next: --focus=NAME keeps only the stacks through a frame.");
    else if (!rows->list->symbol.file.length)
        ANSWER_SAY(answer, TONE_FAINT, "Next: 'msprint calls FILE' shows who calls each owner.");
    else
        ANSWER_SAY(
            answer, TONE_FAINT,
            "Next: 'msprint calls FILE' shows the callers, 'msprint annotate FILE' the lines.");
}

void answer_top(const struct answer *answer, struct ranking *ranking)
{
    const struct selection *selection = ranking->view->selection;
    const struct view_tree *tree = ranking->tree;
    struct json json = {.out = answer->out};
    if (answer->layout == LAYOUT_JSON) {
        const struct snapshot *live = &profile_tree(selection->profile, tree->snapshot)->snapshot;
        json_begin_snapshot(&json, selection, live);
        json_number(&json, "total", snapshot_total(live));
        json_number(&json, "stacks", live->stacks);
        json_number(&json, "tree_bytes", tree->totals[COUNT_BYTES]);
        json_number(&json, "unattributed", ranking->unattributed[COUNT_BYTES]);
        write_rows(answer, &json, ranking);
        json_end_document(&json, answer->warnings);
    } else if (answer->layout == LAYOUT_CSV) {
        write_rows(answer, NULL, ranking);
    } else {
        prose_headline(answer, selection, tree, true);
        if (tree->total || prose_stack_bytes(selection, tree->snapshot))
            write_rows(answer, NULL, ranking);
        else
            ANSWER_SAY(answer, TONE_PLAIN, "Nothing is held here%s.",
                       selection->provenance.caveats & CAVEAT_FILTERED ? " that passes the filters"
                                                                       : "");
        prose_cut_stacks(answer, ranking->view, tree);
        write_advice(answer, ranking);
    }
}
