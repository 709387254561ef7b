#include "render/answers/annotate.h"

#include "render/answers/headline.h"
#include "render/answers/parts.h"

enum { LINES_AROUND = 3 };

static struct excerpt excerpt_of(const struct annotated *annotated)
{
    return (struct excerpt){
        .function = annotated->function, .rest = annotated->code.text, .around = LINES_AROUND};
}

static void write_line_fields(struct rows *rows, const struct excerpt *excerpt)
{
    rows_number(rows, excerpt->line ? excerpt->line->bytes : 0);
    rows_number(rows, excerpt->line ? excerpt->line->owned : 0);
    if (excerpt->has_text)
        rows_text(rows, excerpt->text);
    else
        rows_literal(rows, NULL);
    rows_end_row(rows);
}

static void write_csv(struct writer *out, const struct annotation *annotation)
{
    static const char *const fields[] = {OWNER_COLUMNS, "bytes", "owned", "text", NULL};
    struct rows rows = rows_begin_csv(out, fields);
    for (size_t i = 0; i < annotation->count; i++) {
        const struct listed_function *function = annotation->functions[i].function;
        struct symbol symbol = function->symbol;
        for (struct excerpt each = excerpt_of(&annotation->functions[i]); excerpt_next(&each);) {
            if (!each.line)
                continue;
            symbol.line = each.number;
            answer_owner_fields(&rows, &symbol);
            write_line_fields(&rows, &each);
        }
        if (function->line_count)
            continue;
        struct listed_line whole = {.owned = function->owned, .bytes = function->bytes};
        answer_owner_fields(&rows, &symbol);
        write_line_fields(&rows, &(struct excerpt){.line = &whole});
    }
    rows_end(&rows);
}

static void write_json(const struct answer *answer, const struct annotation *annotation)
{
    static const char *const fields[] = {OWNER_COLUMNS, "bytes", "owned", "source", NULL};
    static const char *const line_fields[] = {"line", "bytes", "owned", "text", NULL};
    struct json json = {.out = answer->out};
    json_begin_document(&json);
    answer_profile_members(&json, annotation->selection);
    json_number(&json, "snapshot", annotation->tree->snapshot.number);
    json_number(&json, "time", annotation->tree->snapshot.time);
    json_number(&json, "tree_bytes", annotation->tree->nodes->bytes);
    struct rows rows = rows_begin_json(&json, "functions", fields);
    for (size_t i = 0; i < annotation->count; i++) {
        const struct annotated *annotated = &annotation->functions[i];
        answer_owner_fields(&rows, &annotated->function->symbol);
        rows_number(&rows, annotated->function->bytes);
        rows_number(&rows, annotated->function->owned);
        rows_optional_text(&rows, text_of(annotated->code.path));
        struct rows lines = rows_begin_json(&json, "lines", line_fields);
        for (struct excerpt each = excerpt_of(annotated); excerpt_next(&each);) {
            rows_number(&lines, each.number);
            write_line_fields(&lines, &each);
        }
        rows_end(&lines);
        rows_end_row(&rows);
    }
    rows_end(&rows);
    json_end_document(&json, answer->warnings);
}

static void write_lines(const struct answer *answer, const struct annotated *annotated)
{
    const struct column columns[] = {
        {"OWNS", COLUMN_FIGURE},
        {"THROUGH", COLUMN_FIGURE},
        {"LINE", COLUMN_FIGURE},
        {"", COLUMN_NOTE},
        {0},
    };
    struct table table = table_begin(&answer->style, columns);
    struct buffer text = {0};
    for (struct excerpt each = excerpt_of(annotated); excerpt_next(&each);) {
        const struct listed_line *line = each.line;
        enum tone tone = line ? TONE_STRONG : TONE_PLAIN;
        for (size_t i = 0; each.follows_gap && i < table.column_count; i++)
            table_string(&table, TONE_FAINT, i == 2 ? "..." : "");
        table_string(&table, tone, line && line->owned ? number_grouped(line->owned).string : "");
        table_string(&table, tone, line ? number_grouped(line->bytes).string : "");
        table_string(&table, TONE_FAINT, number_plain(each.number).string);
        buffer_truncate(&text, 0);
        excerpt_write_text(&each, &text);
        table_text(&table, tone, buffer_text(&text));
    }
    table.cells.failed |= text.failed;
    buffer_deinit(&text);
    table_end(&table, answer->out);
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
    table_paragraph(&answer->style, TONE_STRONG, answer->out,
                    "%.*s%s%.*s: owns %s %s (%s); %s %s through it", TEXT_ARGS(symbol->name),
                    place.length ? " in " : "", TEXT_ARGS(place),
                    number_grouped(function->owned).string, unit,
                    number_percent(function->owned, annotation->tree->nodes->bytes).string,
                    number_grouped(function->bytes).string, unit);
    if (function->line_count)
        write_lines(answer, annotated);
}

static void write_text(const struct answer *answer, const struct annotation *annotation)
{
    const struct table_style *style = &answer->style;
    bool lacks_lines = false;
    bool lacks_code = false;
    headline_answer(answer, annotation->selection, annotation->tree, false);
    for (size_t i = 0; i < annotation->count; i++) {
        const struct annotated *annotated = &annotation->functions[i];
        bool has_lines = annotated->function->line_count;
        writer_repeat(answer->out, '\n', i && (has_lines || annotated[-1].function->line_count));
        write_function(answer, annotation, annotated);
        lacks_lines = lacks_lines || annotated->function->symbol.object.length;
        lacks_code = lacks_code || (has_lines && !*annotated->code.path);
    }
    if (!annotation->count)
        table_paragraph(style, TONE_PLAIN, answer->out, "There is no function to show.");
    writer_repeat(answer->out, '\n', annotation->functions_left_out || lacks_lines || lacks_code);
    if (annotation->functions_left_out)
        table_paragraph(style, TONE_FAINT, answer->out, "... and %zu more; -n 0 shows them all",
                        annotation->functions_left_out);
    if (lacks_lines)
        table_paragraph(style, TONE_FAINT, answer->out,
                        "A function has lines only if it was compiled with -g.");
    if (lacks_code)
        table_paragraph(style, TONE_FAINT, answer->out,
                        "Some source code was not found; --source-dir=DIR says where to look.");
}

void answer_annotate(const struct answer *answer, const struct annotation *annotation)
{
    if (answer->layout == LAYOUT_CSV)
        write_csv(answer->out, annotation);
    else if (answer->layout == LAYOUT_JSON)
        write_json(answer, annotation);
    else
        write_text(answer, annotation);
}
