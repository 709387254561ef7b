#include "render/table.h"

#include "base/number.h"
#include "base/width.h"
#include "render/markdown.h"

/* In a pipe, one huge name pushes its own row along instead of padding all the others. */
enum { GAP = 2, LEAST_WIDTH = 8, READABLE_NAME = 16, MOST_PADDED_WIDTH = 256, SPARK_LEVELS = 8 };
/* So that the largest value rounds down to the last level. */
#define JUST_UNDER_LEVELS (SPARK_LEVELS - 0.01)

void table_add_column(struct table *table, struct column column)
{
    size_t index = table->column_count++;
    table->columns[index] = column;
    table_text(table, TONE_STRONG, text_of(column.title));
    table->is_used[index] = column.kind != COLUMN_OPTIONAL_FIGURE &&
                            column.kind != COLUMN_OPTIONAL_WORD && column.kind != COLUMN_NOTE;
}

void table_text(struct table *table, enum tone tone, struct text text)
{
    char digit = (char)('0' + tone);
    table->is_used[table->cell_count++ % table->column_count] |= text.length > 0;
    buffer_append(&table->cells, &digit, 1);
    buffer_append_printable(&table->cells, text);
    buffer_append_text(&table->cells, TEXT("\n"));
}

void bar_append(struct buffer *out, uint64_t part, uint64_t whole, size_t width, bool unicode)
{
    enum { EIGHTHS = 8 };
    static const char *const blocks[][EIGHTHS + 1] = {
        {" ", ".", ".", ".", "#", "#", "#", "#", "#"},
        {" ", "\u258F", "\u258E", "\u258D", "\u258C", "\u258B", "\u258A", "\u2589", "\u2588"},
    };
    uint64_t eighths = number_scale(part, whole, width * EIGHTHS);
    for (size_t x = 0; x < width; x++) {
        uint64_t here = number_min(eighths, EIGHTHS);
        buffer_append_text(out, text_of(blocks[unicode][here]));
        eighths -= here;
    }
}

void sparkline_append(struct buffer *out, const uint64_t *values, size_t count, bool unicode)
{
    static const char *const bars[][SPARK_LEVELS] = {
        {"_", ".", ":", "-", "=", "+", "*", "#"},
        {"\u2581", "\u2582", "\u2583", "\u2584", "\u2585", "\u2586", "\u2587", "\u2588"},
    };
    uint64_t most = 1;
    for (size_t i = 0; i < count; i++)
        most = number_max(most, values[i]);
    for (size_t i = 0; i < count; i++) {
        size_t level = (size_t)(JUST_UNDER_LEVELS * (double)values[i] / (double)most);
        buffer_append_text(out, text_of(bars[unicode][level]));
    }
}

static void write_toned(const struct table_style *style, enum tone tone, struct text text,
                        struct writer *out)
{
    static const char *const codes[] = {"", "\033[1m", "\033[2m", "\033[32m", "\033[1;31m"};
    bool is_colored = style->color && tone != TONE_PLAIN && text.length;
    writer_string(out, is_colored ? codes[tone] : "");
    writer_text(out, text);
    writer_string(out, is_colored ? "\033[0m" : "");
}

/* Each column's widest cell; and the least that is still worth reading, such as a base name. */
static void measure(const struct table *table, size_t *widths, size_t *readable)
{
    size_t most = table->style->width ? table->style->width : MOST_PADDED_WIDTH;
    struct text rest = buffer_text(&table->cells);
    for (size_t i = 0; rest.length; i = i + 1 < table->column_count ? i + 1 : 0) {
        struct text text = text_from(text_split(&rest, '\n'), 1);
        struct text base = path_base_name(text);
        enum column_kind kind = table->columns[i].kind;
        size_t width = (size_t)number_min(width_of(text), most);
        widths[i] = (size_t)number_max(widths[i], width);
        if ((kind == COLUMN_PATH || kind == COLUMN_LOCATION) && base.length < text.length)
            width = (size_t)number_min(width, width_of(base) + strlen("../"));
        else if (kind == COLUMN_NAME || kind == COLUMN_NOTE)
            width = (size_t)number_min(width, kind == COLUMN_NAME ? READABLE_NAME : LEAST_WIDTH);
        readable[i] = (size_t)number_max(readable[i], width);
    }
}

static bool overflows(const struct table *table, const size_t *widths)
{
    size_t total = 0;
    for (size_t i = 0; i < table->column_count; i++)
        total += table->is_used[i] ? widths[i] + GAP : 0;
    return table->style->width && total > table->style->width + GAP;
}

/* Beside several counts no name would be legible, so all that is not the name gives way first. */
static bool leave_out_columns(struct table *table, const size_t *readable)
{
    bool has_counts = false;
    for (size_t i = 0; i < table->column_count; i++)
        has_counts |= table->is_used[i] && table->columns[i].kind == COLUMN_OPTIONAL_FIGURE;
    bool is_crowded = has_counts && overflows(table, readable);
    for (size_t i = table->column_count; is_crowded && i-- && overflows(table, readable);) {
        enum column_kind kind = table->columns[i].kind;
        table->is_used[i] &= kind != COLUMN_OPTIONAL_FIGURE && kind <= COLUMN_NAME;
    }
    return is_crowded;
}

/* First notes give way, then the folders of paths, and then whichever text is the widest. */
static void narrow_columns(const struct table *table, size_t *widths, const size_t *readable)
{
    while (overflows(table, widths)) {
        size_t *widest = NULL;
        size_t *spare = NULL;
        for (size_t i = 0; i < table->column_count; i++) {
            enum column_kind kind = table->columns[i].kind;
            if (!table->is_used[i] || kind < COLUMN_NAME)
                continue;
            spare = kind > COLUMN_NAME && widths[i] > number_max(readable[i], LEAST_WIDTH)
                        ? &widths[i]
                        : spare;
            widest = !widest || widths[i] >= *widest ? &widths[i] : widest;
        }
        if (!widest || *widest <= LEAST_WIDTH)
            return;
        --*(spare ? spare : widest);
    }
}

/* Writes a cell that is too wide, and returns the width that it took. */
static size_t write_cut(const struct table_style *style, enum tone tone, struct text text,
                        enum column_kind kind, size_t room, struct writer *out)
{
    struct text dots = style->unicode ? TEXT("\u2026") : TEXT("..");
    size_t dots_width = style->unicode ? 1 : dots.length;
    struct cut_text cut = width_cut(text, room - dots_width,
                                    kind == COLUMN_NOTE   ? CUT_END
                                    : kind == COLUMN_NAME ? CUT_MIDDLE
                                                          : CUT_FOLDERS);
    write_toned(style, tone, cut.start, out);
    write_toned(style, tone, dots, out);
    write_toned(style, tone, cut.end, out);
    return width_of(cut.start) + dots_width + width_of(cut.end);
}

static void write_aligned_row(const struct table *table, const size_t *widths, struct text *rest,
                              struct writer *out)
{
    size_t owed_spaces = 0; /* held back, so that no line ends in one */
    for (size_t i = 0; i < table->column_count; i++) {
        struct text cell = text_split(rest, '\n');
        if (!table->is_used[i])
            continue;
        enum tone tone = (enum tone)(cell.data[0] - '0');
        enum column_kind kind = table->columns[i].kind;
        struct text text = text_from(cell, 1);
        size_t width = width_of(text);
        if (text.length) {
            if (kind <= COLUMN_OPTIONAL_FIGURE && width < widths[i]) {
                owed_spaces += widths[i] - width;
                width = widths[i];
            }
            writer_repeat(out, ' ', owed_spaces);
            owed_spaces = 0;
        }
        if (table->style->width && width > widths[i] && kind >= COLUMN_NAME)
            width = write_cut(table->style, tone, text, kind, widths[i], out);
        else
            write_toned(table->style, tone, text, out);
        owed_spaces += GAP + (width < widths[i] ? widths[i] - width : 0);
    }
    writer_byte(out, '\n');
}

static void write_markdown_row(const struct table *table, struct text *rest, bool is_head,
                               struct writer *out)
{
    for (size_t i = 0; i < table->column_count; i++) {
        struct text cell = text_split(rest, '\n');
        if (!table->is_used[i])
            continue;
        struct text text = text_from(cell, 1);
        const char *bold = cell.data[0] == '0' + TONE_BAD ? "**" : "";
        writer_format(out, "| %s", bold);
        if (!is_head && text.length && table->columns[i].kind >= COLUMN_NAME)
            markdown_write_code(text, out);
        else
            markdown_write_text(text, out);
        writer_format(out, "%s ", bold);
    }
    writer_string(out, "|\n");
    for (size_t i = 0; is_head && i < table->column_count; i++)
        if (table->is_used[i])
            writer_string(out,
                          table->columns[i].kind <= COLUMN_OPTIONAL_FIGURE ? "| ---: " : "| --- ");
    writer_string(out, is_head ? "|\n" : "");
}

/* Of whole paths. Those in other places than the first, such as a system's headers, stay whole. */
static struct text find_shared_folder(const struct table *table, size_t column)
{
    struct text first = TEXT("");
    struct text folder = first;
    struct text rest = buffer_text(&table->cells);
    for (size_t cell = 0; rest.length; cell++) {
        struct text path = text_from(text_split(&rest, '\n'), 1);
        if (cell % table->column_count != column || !text_starts(path, TEXT("/")))
            continue;
        if (!first.length)
            folder = first = path;
        if (text_equals(path_top_folders(path), path_top_folders(first)))
            folder = path_shared_folder(folder, path);
    }
    return folder;
}

static void drop_shared_folder(struct table *table, size_t column)
{
    struct text folder = find_shared_folder(table, column);
    struct buffer cells = {0};
    struct text rest = buffer_text(&table->cells);
    for (size_t cell = 0; rest.length; cell++) {
        struct text tone = text_upto(rest, 1);
        struct text text = text_from(text_split(&rest, '\n'), 1);
        if (cell % table->column_count == column)
            text_take(&text, folder);
        buffer_append_text(&cells, tone);
        buffer_append_text(&cells, text);
        buffer_append_text(&cells, TEXT("\n"));
    }
    buffer_deinit(&table->cells);
    table->cells = cells;
}

void table_end(struct table *table, struct writer *out)
{
    for (size_t i = 0; i < table->column_count && !table->cells.failed; i++)
        if (table->columns[i].kind == COLUMN_LOCATION)
            drop_shared_folder(table, i);
    struct text rest = table->cells.failed ? TEXT("") : buffer_text(&table->cells);
    size_t widths[TABLE_MOST_COLUMNS] = {0};
    writer_fail(out, buffer_check(&table->cells));
    size_t readable[TABLE_MOST_COLUMNS] = {0};
    if (rest.length)
        measure(table, widths, readable);
    bool is_crowded = leave_out_columns(table, readable);
    narrow_columns(table, widths, readable);
    for (bool is_head = true; rest.length; is_head = false) {
        if (table->style->markdown)
            write_markdown_row(table, &rest, is_head, out);
        else
            write_aligned_row(table, widths, &rest, out);
    }
    if (is_crowded)
        table_paragraph(table->style, TONE_FAINT, out, "A wider terminal shows more columns.");
    buffer_deinit(&table->cells);
}

void table_paragraph(const struct table_style *style, enum tone tone, struct writer *out,
                     const char *format, ...)
{
    struct buffer raw = {0};
    struct buffer printable = {0};
    va_list values;
    va_start(values, format);
    buffer_vformat(&raw, format, values);
    va_end(values);
    buffer_append_printable(&printable, buffer_text(&raw));
    writer_fail(out, error_first(buffer_check(&raw), buffer_check(&printable)));
    for (struct text rest = buffer_text(&printable); rest.length;) {
        if (style->markdown)
            markdown_write_line(width_take_line(&rest, SIZE_MAX), out);
        else
            write_toned(style, tone,
                        width_take_line(&rest, style->width
                                                   ? (size_t)number_max(style->width, LEAST_WIDTH)
                                                   : SIZE_MAX),
                        out);
        writer_byte(out, '\n');
    }
    buffer_deinit(&raw);
    buffer_deinit(&printable);
}
