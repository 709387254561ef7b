#include "tui/draw.h"

#include "base/width.h"
#include "render/answers/prose.h"
#include "tui/charts.h"
#include "tui/keys.h"

#include <stdlib.h>

enum { SHARE_WIDTH = 6, LEAST_NAMES_WIDTH = 30, KEYS_WIDTH = 17 };
enum { FOOT_LINES = 2, LEAST_LINES_FOR_CHART = 18, MOST_CHART_LINES = 12 };

/* Draws the rest of a line, and releases its text. */
static void finish_line(struct canvas *canvas, enum ink ink, struct buffer *text,
                        enum fitting fitting)
{
    canvas_cell(canvas, ink, buffer_text(text), canvas_room(canvas), fitting);
    canvas_end_line(canvas);
    canvas_release(canvas, text);
}

static void draw_title(const struct browser *browser, struct canvas *canvas)
{
    const char *state = browser->is_paused    ? "paused"
                        : browser->live_state ? browser->live_state
                                              : "";
    struct buffer title = {0};
    canvas->line_ink = INK_BAR;
    for (size_t view = 0; view < VIEW_COUNT; view++)
        canvas_format(canvas, INK_BAR, view == browser->view ? "[%s]" : " %s ", views[view].name);
    buffer_format(&title, "  %s%s", state, *state ? "  " : "");
    buffer_append_text(&title, buffer_text(&browser->profile->header.command).length
                                   ? buffer_text(&browser->profile->header.command)
                                   : buffer_text(&browser->profile->name));
    buffer_append_text(&title, TEXT(" "));
    finish_line(canvas, INK_BAR, &title, FIT_RIGHT);
}

static void draw_snapshot(struct browser *browser, struct canvas *canvas)
{
    const struct selection *selection = &browser->analysis.selection;
    struct buffer line = {0};
    buffer_append_text(&line, TEXT(" "));
    prose_name_tree(selection, &selection->detailed[browser_trees(browser)->shown], &line);
    finish_line(canvas, INK_STRONG, &line, FIT_LEFT);
}

static void write_filters(const struct browser *browser, struct buffer *out)
{
    size_t focus = 0;
    if (filter_is_active(&browser->options.selection.filter) ||
        browser->profile->provenance.caveats & CAVEAT_FILTERED)
        buffer_append_text(out, TEXT(" (filtered)"));
    for (size_t i = 0; i < browser->filter_count; i++)
        focus = browser->filters[i].is_focus ? i : focus;
    for (size_t i = 0; i < browser->filter_count; i++)
        if (!browser->filters[i].is_focus || i == focus)
            buffer_format(out, " (%s %.*s)", browser->filters[i].is_focus ? "focus" : "ignore",
                          TEXT_ARGS(browser->filters[i].name));
}

static void draw_place(struct browser *browser, struct canvas *canvas)
{
    static const char *const arrows[][DIRECTIONS] = {{" <- ", " -> "}, {" \u2190 ", " \u2192 "}};
    const struct view_ops *view = browser_view(browser);
    const struct place *place = browser_place(browser);
    struct buffer line = {0};
    buffer_append_text(&line, text_of(view->root_name));
    browser_list(browser)->write_period(&browser->analysis, *browser_trees(browser), &line);
    write_filters(browser, &line);
    for (size_t depth = 0; depth < place->depth; depth++) {
        buffer_append_text(&line,
                           text_of(depth ? arrows[canvas->unicode][view->shape.direction] : ": "));
        buffer_append_text(&line, place->steps[depth].identity.name);
    }
    canvas_string(canvas, INK_PLAIN, " ");
    finish_line(canvas, INK_PLAIN, &line, FIT_END_OF_PATH);
}

/* The row under the cursor, with what its columns had no room for. */
static void write_details(const struct browser *browser, struct buffer *out)
{
    const struct row *row = browser_row(browser);
    if (!row || browser->page || row->kind != ROW_CODE)
        return;
    buffer_append_text(out, row->symbol.name);
    if (row->grower && row->grower->caller.name.length)
        buffer_format(out, " from %.*s", TEXT_ARGS(row->grower->caller.name));
    buffer_append_text(out, row->via.length ? TEXT(", via ") : TEXT(""));
    buffer_append_joined(out, row->via, TEXT(", "));
    buffer_append_text(out, TEXT("  "));
    symbol_write_location(&row->symbol, out);
}

static const char *main_keys(const struct browser *browser)
{
    if (browser->is_typing)
        return "Enter search  Esc cancel";
    if (browser->page == PAGE_HELP)
        return "j k scroll  Esc back  q quit";
    if (browser->page == PAGE_SOURCE)
        return "j k move  e edit  [ ] snapshot  / search  Esc back  ? help  q quit";
    if (browser->options.is_live)
        return "Space pause  Enter in  Esc back  Tab view  [ ] snapshot  m mark  ? help  q quit";
    return "Enter in  Esc back  Tab view  [ ] snapshot  s source  / search  ? help  q quit";
}

static void draw_foot(const struct browser *browser, struct canvas *canvas)
{
    struct buffer line = {0};
    if (browser->is_typing)
        buffer_format(&line, "/%s_", buffer_string(&browser->query));
    else if (browser->message.length)
        buffer_append_text(&line, buffer_text(&browser->message));
    else
        write_details(browser, &line);
    canvas_string(canvas, INK_PLAIN, " ");
    finish_line(canvas, browser->is_typing || browser->message.length ? INK_MARK : INK_FAINT, &line,
                FIT_LEFT);
    canvas->line_ink = INK_BAR;
    canvas_string(canvas, INK_BAR, " ");
    canvas_cell(canvas, INK_BAR, text_of(main_keys(browser)), canvas_room(canvas), FIT_END_OF_PATH);
    canvas_end_line(canvas);
}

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
    struct numeral change = row->grower ? number_change(0, row->grower->growth, true)
                                        : number_change(row->marked_bytes, row->bytes, true);
    if (row->may_be_hidden)
        memcpy(change.string + change.length++, "?", sizeof "?");
    return change;
}

static struct row_layout lay_out(struct browser *browser, const struct canvas *canvas)
{
    const struct list_ops *list = browser_list(browser);
    bool has_change = list->change_title || browser_trees(browser)->marked != NO_TREE;
    bool has_sparkline = list->slice && selection_has_timeline(&browser->analysis.selection);
    struct row_layout layout = {
        .change = has_change ? strlen("CHANGE") : 0,
        .bytes = strlen(count_words(browser->analysis.selection.options.count)->title),
        .bar = has_change && has_sparkline && canvas->width < 100 ? 0 : canvas->width / 10,
        .sparkline = has_sparkline ? canvas->width / 7 : 0};
    size_t name = strlen("CALLER");
    for (size_t i = 0; i < browser->rows.count; i++) {
        const struct row *row = &browser->rows.list[i];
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

static void draw_titles(const struct browser *browser, struct canvas *canvas,
                        const struct row_layout *layout)
{
    const struct list_ops *list = browser_list(browser);
    draw_cursor(canvas, false);
    draw_figure(canvas, INK_STRONG, list->change_title ? list->change_title : "CHANGE",
                layout->change);
    draw_figure(canvas, INK_STRONG, count_words(browser->analysis.selection.options.count)->title,
                layout->bytes);
    draw_figure(canvas, INK_STRONG, "SHARE", SHARE_WIDTH);
    draw_figure(canvas, INK_STRONG, "", layout->bar);
    canvas_cell(canvas, INK_STRONG, TEXT("OVER TIME"), layout->sparkline, FIT_LEFT);
    canvas_string(canvas, INK_PLAIN, layout->sparkline ? " " : "");
    canvas_cell(canvas, INK_STRONG, text_of(list->name_title), layout->name + 2, FIT_LEFT);
    canvas_string(canvas, INK_STRONG, "LOCATION");
    canvas_end_line(canvas);
}

static void draw_sparkline(const struct browser *browser, struct canvas *canvas,
                           const struct row *row, size_t width)
{
    uint64_t *values = calloc(width, sizeof *values);
    canvas->text.failed |= !values;
    if (!values)
        return;
    if (row->kind == ROW_CODE)
        browser_list(browser)->slice(&browser->analysis, row, values, width);
    charts_sparkline(canvas, values, width);
    free(values);
}

static void draw_row(const struct browser *browser, struct canvas *canvas,
                     const struct row_layout *layout, const struct row *row)
{
    enum ink ink = row->kind == ROW_CODE ? INK_PLAIN : INK_FAINT;
    struct numeral change = change_of(row);
    draw_cursor(canvas, row == browser_row(browser));
    draw_figure(canvas,
                change.string[0] == '+'   ? INK_RISE
                : change.string[0] == '-' ? INK_FALL
                                          : INK_FAINT,
                change.string, layout->change);
    draw_figure(canvas, ink, number_grouped(row->bytes).string, layout->bytes);
    draw_figure(canvas, ink, number_percent(row->bytes, browser->rows.whole).string, SHARE_WIDTH);
    /* The cursor's reverse video would turn the bars upside down, so it skips them. */
    enum ink line_ink = canvas->line_ink;
    canvas->line_ink = 0;
    charts_bar(canvas, row->bytes, browser->rows.whole, layout->bar);
    canvas_string(canvas, INK_PLAIN, layout->bar ? " " : "");
    if (layout->sparkline) {
        draw_sparkline(browser, canvas, row, layout->sparkline);
        canvas_string(canvas, INK_PLAIN, " ");
    }
    canvas->line_ink = line_ink;
    if (row->kind == ROW_FOLDED) {
        canvas_format(canvas, ink, "(%zu more, below the threshold)", browser->rows.folded_count);
        canvas_end_line(canvas);
        return;
    }
    struct buffer location = {0};
    symbol_write_location(&row->symbol, &location);
    if (row->grower && row->grower->caller.name.length)
        buffer_format(&location, ", from %.*s", TEXT_ARGS(row->grower->caller.name));
    if (row->grower && *grower_shape_words(row->grower))
        buffer_format(&location, " (%s)", grower_shape_words(row->grower));
    canvas_cell(canvas, ink, row->symbol.name, location.length ? layout->name : canvas_room(canvas),
                FIT_NAME);
    canvas_string(canvas, INK_PLAIN, "  ");
    canvas_cell(canvas, INK_FAINT, buffer_text(&location), canvas_room(canvas), FIT_END_OF_PATH);
    canvas_release(canvas, &location);
    canvas_end_line(canvas);
}

static void draw_rows(struct browser *browser, struct canvas *canvas)
{
    if (!browser->rows.count) {
        canvas_end_line(canvas);
        canvas_format(
            canvas, INK_PLAIN, "  %s.",
            browser_list(browser)->why_empty(&browser->analysis, browser->options.is_live));
        canvas_end_line(canvas);
        return;
    }
    scroll_to(browser->cursor, browser->rows.count, browser->height, &browser->first_row);
    struct row_layout layout = lay_out(browser, canvas);
    draw_titles(browser, canvas, &layout);
    for (size_t i = browser->first_row;
         i < browser->rows.count && i < browser->first_row + browser->height; i++)
        draw_row(browser, canvas, &layout, &browser->rows.list[i]);
}

static void draw_source(struct browser *browser, struct canvas *canvas)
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
    canvas_release(canvas, &text);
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

static void draw_help(struct browser *browser, struct canvas *canvas)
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

void draw_browser(struct browser *browser, struct canvas *canvas)
{
    draw_title(browser, canvas);
    if (!browser->page && canvas->height >= LEAST_LINES_FOR_CHART &&
        selection_has_timeline(&browser->analysis.selection))
        charts_timeline(canvas, &browser->analysis.selection, *browser_trees(browser),
                        (size_t)number_min(canvas->height / 5 + 1, MOST_CHART_LINES));
    if (browser->page != PAGE_HELP) {
        draw_snapshot(browser, canvas);
        draw_place(browser, canvas);
    }
    size_t taken = canvas->y + 1 + FOOT_LINES;
    browser->height = canvas->height > taken ? canvas->height - taken : 1;
    if (browser->page == PAGE_HELP)
        draw_help(browser, canvas);
    else if (browser->page == PAGE_SOURCE)
        draw_source(browser, canvas);
    else
        draw_rows(browser, canvas);
    while (canvas->y + FOOT_LINES < canvas->height)
        canvas_end_line(canvas);
    draw_foot(browser, canvas);
}
