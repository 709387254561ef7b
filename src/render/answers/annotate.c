#include "render/answers/answer.h"
#include "render/answers/cells.h"
#include "render/answers/prose.h"

enum { LINES_AROUND = 3 };
enum { CELL_OWNED, CELL_THROUGH, CELL_NUMBER, CELL_TEXT, CELL_SOURCE };

// clang-format off
#define LINE_COLUMNS                                                                               \
    FIGURE_COLUMN(CELL_THROUGH, "bytes", "THROUGH"), FIGURE_COLUMN(CELL_OWNED, "owned", "OWNS"),   \
    {CELL_TEXT, "text", "", COLUMN_NOTE}
// clang-format on

static void set_figures(struct sheet *sheet, uint64_t owned, uint64_t through)
{
    if (owned || !sheet->is_table)
        sheet_number(sheet, CELL_OWNED, owned);
    if (through || !sheet->is_table)
        sheet_number(sheet, CELL_THROUGH, through);
}

static void add_lines(struct sheet *sheet, const struct annotated *annotated, bool has_context)
{
    struct symbol symbol = annotated->function->symbol;
    struct excerpt each = {
        .function = annotated->function, .rest = annotated->code.text, .around = LINES_AROUND};
    struct buffer text = {0};
    while (excerpt_next(&each)) {
        if (!each.line && !has_context)
            continue;
        sheet->tone = TONE_FAINT;
        if (each.follows_gap && sheet->is_table) {
            sheet_string(sheet, CELL_NUMBER, "...");
            sheet_row(sheet);
        }
        sheet->tone = each.line ? TONE_STRONG : TONE_PLAIN;
        symbol.line = each.number;
        cells_symbol(sheet, "", &symbol);
        set_figures(sheet, each.line ? each.line->owned : 0, each.line ? each.line->bytes : 0);
        sheet_number(sheet, CELL_NUMBER, each.number);
        if (sheet->is_table) {
            buffer_truncate(&text, 0);
            excerpt_write_text(&each, &text);
            sheet_text(sheet, CELL_TEXT, buffer_text(&text));
            sheet_string(sheet, CELL_NUMBER, number_plain(each.number).string);
            sheet_tone(sheet, CELL_NUMBER, TONE_FAINT);
        } else if (each.has_text) {
            sheet_text(sheet, CELL_TEXT, each.text);
        }
        sheet_row(sheet);
    }
    writer_fail(sheet->out, buffer_check(&text));
    buffer_deinit(&text);
}

static void write_lines(const struct answer *answer, struct json *json,
                        const struct annotated *annotated)
{
    static const struct sheet_column columns[] = {FIGURE_COLUMN(CELL_NUMBER, "line", "LINE"),
                                                  LINE_COLUMNS};
    struct sheet sheet = answer_sheet(answer, json, "lines", SHEET_COLUMNS(columns));
    add_lines(&sheet, annotated, true);
    sheet_end(&sheet);
}

static void write_csv(const struct answer *answer, const struct annotation *annotation)
{
    static const struct sheet_column columns[] = {SYMBOL_COLUMNS(NULL), LINE_COLUMNS};
    struct sheet sheet = sheet_begin_csv(answer->out, SHEET_COLUMNS(columns));
    for (size_t i = 0; i < annotation->count; i++) {
        const struct listed_function *function = annotation->functions[i].function;
        add_lines(&sheet, &annotation->functions[i], false);
        if (function->line_count)
            continue;
        cells_symbol(&sheet, "", &function->symbol);
        set_figures(&sheet, function->owned, function->bytes);
        sheet_row(&sheet);
    }
    sheet_end(&sheet);
}

static void write_json(const struct answer *answer, const struct annotation *annotation)
{
    static const struct sheet_column columns[] = {
        SYMBOL_COLUMNS(NULL),
        KEY_COLUMN(CELL_THROUGH, "bytes"),
        KEY_COLUMN(CELL_OWNED, "owned"),
        KEY_COLUMN(CELL_SOURCE, "source"),
    };
    struct json json = {.out = answer->out};
    json_begin_snapshot(&json, annotation->selection, annotation->tree->snapshot);
    json_number(&json, "tree_bytes", annotation->tree->total);
    struct sheet sheet = sheet_begin_json(&json, "functions", SHEET_COLUMNS(columns));
    for (size_t i = 0; i < annotation->count; i++) {
        const struct annotated *annotated = &annotation->functions[i];
        cells_symbol(&sheet, "", &annotated->function->symbol);
        set_figures(&sheet, annotated->function->owned, annotated->function->bytes);
        sheet_optional_text(&sheet, CELL_SOURCE, text_of(annotated->code.path));
        sheet_open_row(&sheet);
        write_lines(answer, &json, annotated);
        sheet_close_row(&sheet);
    }
    sheet_end(&sheet);
    json_end_document(&json, answer->warnings);
}

static void write_function(const struct answer *answer, const struct annotation *annotation,
                           const struct annotated *annotated)
{
    const struct listed_function *function = annotated->function;
    const struct symbol *symbol = &function->symbol;
    const char *unit = count_words(annotation->selection->options.count)->unit;
    struct text place = *annotated->code.path ? text_of(annotated->code.path)
                        : symbol->file.length ? symbol->file
                                              : path_base_name(symbol->object);
    ANSWER_SAY(answer, TONE_STRONG, "%.*s%s%.*s: owns %s %s (%s); %s %s through it",
               TEXT_ARGS(symbol->name), place.length ? " in " : "", TEXT_ARGS(place),
               number_grouped(function->owned).string, unit,
               number_percent(function->owned, annotation->tree->total).string,
               number_grouped(function->bytes).string, unit);
    if (function->line_count)
        write_lines(answer, NULL, annotated);
}

static void write_text(const struct answer *answer, const struct annotation *annotation)
{
    bool lacks_lines = false;
    bool lacks_code = false;
    prose_headline(answer, annotation->selection, annotation->tree, false);
    for (size_t i = 0; i < annotation->count; i++) {
        const struct annotated *annotated = &annotation->functions[i];
        bool has_lines = annotated->function->line_count;
        writer_repeat(answer->out, '\n', i && (has_lines || annotated[-1].function->line_count));
        write_function(answer, annotation, annotated);
        lacks_lines = lacks_lines || annotated->function->symbol.object.length;
        lacks_code = lacks_code || (has_lines && !*annotated->code.path);
    }
    if (!annotation->count)
        ANSWER_SAY(answer, TONE_PLAIN, "There is no function to show.");
    writer_repeat(answer->out, '\n', annotation->functions_left_out || lacks_lines || lacks_code);
    prose_more(answer, annotation->functions_left_out);
    if (lacks_lines)
        ANSWER_SAY(answer, TONE_FAINT, "A function has lines only if it was compiled with -g.");
    if (lacks_code)
        ANSWER_SAY(answer, TONE_FAINT,
                   "Some source code was not found; --source-dir=DIR says where to look.");
}

void answer_annotate(const struct answer *answer, const struct annotation *annotation)
{
    if (answer->layout == LAYOUT_CSV)
        write_csv(answer, annotation);
    else if (answer->layout == LAYOUT_JSON)
        write_json(answer, annotation);
    else
        write_text(answer, annotation);
}
