#include "tui/draw_rows.h"

#include "base/width.h"
#include "render/answers/parts.h"
#include "tui/charts.h"
#include "tui/keys.h"

enum { SHARE_WIDTH = 6, LEAST_NAMES_WIDTH = 30, KEYS_WIDTH = 17 };

/* The widths of the columns; 0 for one that is left out. */
struct row_layout {
    size_t change;
    size_t bytes;
    size_t bar;
    size_t sparkline;
    size_t name;
};

static void scroll_to(size_t cursor, size_t count, size_t height, size_t *first)
{
    *first = (size_t)number_min(*first, number_min(cursor, count - number_min(count, height)));
    if (cursor >= *first + height)
        *first = cursor + 1 - height;
}

static void draw_figure(struct canvas *canvas, enum ink ink, const char *figure, size_t width)
{
    canvas_cell(canvas, ink, text_of(figure), width, FIT_RIGHT);
    canvas_string(canvas, INK_PLAIN, width ? " " : "");
}

static void draw_cursor(struct canvas *canvas, bool is_here)
{
    canvas->line_ink = is_here ? INK_BAR : 0;
    canvas_string(canvas, INK_PLAIN, is_here ? "> " : "  ");
}

/* A question mark follows a change that a lump may explain. */
static struct numeral change_of(const struct row *row)
{
    struct numeral change = answer_change(row->grower ? (uint64_t[]){0, row->grower->growth}
                                                      : (uint64_t[]){row->marked_bytes, row->bytes},
                                          true);
    if (row->may_be_hidden)
        memcpy(change.string + change.length++, "?", sizeof "?");
    return change;
}

static struct row_layout lay_out(struct browser *browser, const struct canvas *canvas)
{
    bool has_change = browser->rows->grower || browser_moments(browser)->marked != NO_TREE;
    bool has_sparkline = browser->view != VIEW_TREE && !browser_place(browser)->depth &&
                         selection_has_timeline(&browser->selection);
    struct row_layout layout = {
        .change = has_change ? strlen("CHANGE") : 0,
        .bytes = strlen(count_words(browser->selection.options.count)->title),
        .bar = has_change && has_sparkline && canvas->width < 100 ? 0 : canvas->width / 10,
        .sparkline = has_sparkline ? canvas->width / 7 : 0};
    size_t name = strlen("CALLER");
    for (size_t i = 0; i < browser->row_count; i++) {
        const struct row *row = &browser->rows[i];
        layout.bytes = (size_t)number_max(layout.bytes, number_grouped(row->bytes).length);
        if (has_change)
            layout.change = (size_t)number_max(layout.change, change_of(row).length);
        if (i - browser->first_row < browser->height)
            name = (size_t)number_max(name, width_of(text_upto(row->symbol.name, canvas->width)));
    }
    size_t figures = 2 + layout.change + has_change + layout.bytes + 1 + SHARE_WIDTH + 1;
    if (figures + layout.bar + layout.sparkline + LEAST_NAMES_WIDTH > canvas->width)
        layout.bar = layout.sparkline = 0;
    size_t used = figures + layout.bar + !!layout.bar + layout.sparkline + !!layout.sparkline;
    size_t room = canvas->width - (size_t)number_min(canvas->width, used);
    layout.name = (size_t)number_min(name, room < LEAST_NAMES_WIDTH ? room : room * 2 / 3);
    return layout;
}

static void draw_titles(struct browser *browser, struct canvas *canvas,
                        const struct row_layout *layout)
{
    const char *what = browser->view == VIEW_TREE      ? "CALL"
                       : browser_place(browser)->depth ? "CALLER"
                                                       : "OWNER";
    draw_cursor(canvas, false);
    draw_figure(canvas, INK_STRONG, browser->rows->grower ? "GROWTH" : "CHANGE", layout->change);
    draw_figure(canvas, INK_STRONG, count_words(browser->selection.options.count)->title,
                layout->bytes);
    draw_figure(canvas, INK_STRONG, "SHARE", SHARE_WIDTH);
    draw_figure(canvas, INK_STRONG, "", layout->bar);
    canvas_cell(canvas, INK_STRONG, TEXT("OVER TIME"), layout->sparkline, FIT_LEFT);
    canvas_string(canvas, INK_PLAIN, layout->sparkline ? " " : "");
    canvas_cell(canvas, INK_STRONG, text_of(what), layout->name + 2, FIT_LEFT);
    canvas_string(canvas, INK_STRONG, "LOCATION");
    canvas_end_line(canvas);
}

static void draw_row(const struct browser *browser, struct canvas *canvas,
                     const struct row_layout *layout, const struct row *row)
{
    enum ink ink = row_is_code(row) ? INK_PLAIN : INK_FAINT;
    struct numeral change = change_of(row);
    draw_cursor(canvas, row == browser_row(browser));
    draw_figure(canvas,
                change.string[0] == '+'   ? INK_RISE
                : change.string[0] == '-' ? INK_FALL
                                          : INK_FAINT,
                change.string, layout->change);
    draw_figure(canvas, ink, number_grouped(row->bytes).string, layout->bytes);
    draw_figure(canvas, ink, number_percent(row->bytes, browser->whole).string, SHARE_WIDTH);
    /* Reversed, a picture would show its own negative. */
    enum ink line_ink = canvas->line_ink;
    canvas->line_ink = 0;
    charts_bar(canvas, row->bytes, browser->whole, layout->bar);
    canvas_string(canvas, INK_PLAIN, layout->bar ? " " : "");
    if (layout->sparkline) {
        charts_sparkline(canvas, browser->history, row, layout->sparkline);
        canvas_string(canvas, INK_PLAIN, " ");
    }
    canvas->line_ink = line_ink;
    if (row->number == ROW_FOLDED) {
        canvas_format(canvas, ink, "(%zu more, below the threshold)", browser->folded_count);
        canvas_end_line(canvas);
        return;
    }
    struct buffer location = {0};
    symbol_write_location(&row->symbol, &location);
    canvas_cell(canvas, ink, row->symbol.name, location.length ? layout->name : canvas_room(canvas),
                FIT_NAME);
    canvas_string(canvas, INK_PLAIN, "  ");
    canvas_cell(canvas, INK_FAINT, buffer_text(&location), canvas_room(canvas), FIT_END_OF_PATH);
    canvas->text.failed |= location.failed;
    buffer_deinit(&location);
    canvas_end_line(canvas);
}

static const char *why_no_rows(struct browser *browser)
{
    if (browser->view != VIEW_GROWTH || browser_place(browser)->depth)
        return "Nothing is held here in this snapshot";
    if (!selection_has_timeline(&browser->selection) && !browser->options.is_live)
        return "The profile has no timeline, so nothing can be said of growth";
    if (!browser->history)
        return "Every tree is being read";
    return browser->history->growth.has_enough_trees
               ? answer_growth_verdict(&browser->history->growth)
               : "There are too few trees to tell what grows";
}

void draw_rows(struct browser *browser, struct canvas *canvas)
{
    if (!browser->row_count) {
        canvas_end_line(canvas);
        canvas_format(canvas, INK_PLAIN, "  %s.", why_no_rows(browser));
        canvas_end_line(canvas);
        return;
    }
    scroll_to(browser->cursor, browser->row_count, browser->height, &browser->first_row);
    struct row_layout layout = lay_out(browser, canvas);
    draw_titles(browser, canvas, &layout);
    for (size_t i = browser->first_row;
         i < browser->row_count && i < browser->first_row + browser->height; i++)
        draw_row(browser, canvas, &layout, &browser->rows[i]);
}

void draw_source(struct browser *browser, struct canvas *canvas)
{
    const struct source_page *page = &browser->source;
    if (!page->count) {
        canvas_end_line(canvas);
        canvas_string(canvas, INK_PLAIN, "  It holds nothing in this snapshot.");
        canvas_end_line(canvas);
        return;
    }
    size_t figure =
        (size_t)number_max(strlen("THROUGH"), number_grouped(page->function->bytes).length);
    size_t number = (size_t)number_max(strlen("LINE"),
                                       number_plain(page->lines[page->count - 1].number).length);
    draw_cursor(canvas, false);
    draw_figure(canvas, INK_STRONG, "OWNS", figure);
    draw_figure(canvas, INK_STRONG, "THROUGH", figure);
    draw_figure(canvas, INK_STRONG, "LINE", number);
    canvas_format(canvas, INK_STRONG, " %.*s in ", TEXT_ARGS(page->function->symbol.name));
    canvas_cell(canvas, INK_STRONG,
                *page->code.path ? text_of(page->code.path) : page->function->symbol.file,
                canvas_room(canvas), FIT_END_OF_PATH);
    canvas_end_line(canvas);
    scroll_to(browser->page_cursor, page->count, browser->height, &browser->first_line);
    struct buffer text = {0};
    for (size_t i = browser->first_line;
         i < page->count && i < browser->first_line + browser->height; i++) {
        const struct listed_line *line = page->lines[i].line;
        enum ink ink = line ? INK_MARK : INK_PLAIN;
        draw_cursor(canvas, i == browser->page_cursor);
        draw_figure(canvas, ink, line && line->owned ? number_grouped(line->owned).string : "",
                    figure);
        draw_figure(canvas, ink, line ? number_grouped(line->bytes).string : "", figure);
        draw_figure(canvas, INK_FAINT, number_plain(page->lines[i].number).string, number);
        buffer_truncate(&text, 0);
        buffer_append_text(&text, TEXT(" "));
        excerpt_write_text(&page->lines[i], &text);
        canvas_text(canvas, ink, buffer_text(&text));
        canvas_end_line(canvas);
    }
    canvas->text.failed |= text.failed;
    buffer_deinit(&text);
}

static void draw_help_line(struct browser *browser, struct canvas *canvas, const char *keys,
                           struct text words)
{
    if (browser->help_length++ - browser->first_line >= browser->height)
        return;
    draw_cursor(canvas, false);
    canvas_cell(canvas, INK_STRONG, text_of(keys), *keys ? KEYS_WIDTH : 0, FIT_LEFT);
    canvas_text(canvas, INK_PLAIN, words);
    canvas_end_line(canvas);
}

void draw_help(struct browser *browser, struct canvas *canvas)
{
    const char *keys;
    const char *meaning;
    browser->help_length = 0;
    canvas_string(canvas, INK_STRONG, " Help");
    canvas_end_line(canvas);
    for (const char *each = NULL; (each = warnings_next(&browser->notes, each));)
        for (struct text rest = text_of(each); rest.length;)
            draw_help_line(
                browser, canvas, "",
                width_take_line(&rest, (size_t)number_max(canvas->width, KEYS_WIDTH) - 3));
    if (browser->help_length)
        draw_help_line(browser, canvas, "", TEXT(""));
    for (size_t i = 0; keys_describe(i, &keys, &meaning); i++)
        draw_help_line(browser, canvas, keys, text_of(meaning));
}
