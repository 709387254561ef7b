#include "tui/draw.h"

#include "render/answers/headline.h"
#include "render/answers/parts.h"
#include "tui/charts.h"
#include "tui/draw_rows.h"

#include <inttypes.h>

enum { FOOT_LINES = 2, LEAST_LINES_FOR_CHART = 18, MOST_CHART_LINES = 12 };

/* Draws the rest of a line, and releases its text. */
static void finish_line(struct canvas *canvas, enum ink ink, struct buffer *text,
                        enum fitting fitting)
{
    canvas_cell(canvas, ink, buffer_text(text), canvas_room(canvas), fitting);
    canvas_end_line(canvas);
    canvas->text.failed |= text->failed;
    buffer_deinit(text);
}

static void draw_title(const struct browser *browser, struct canvas *canvas)
{
    static const char *const names[] = {"Owners", "Growth", "From main"};
    const char *state = browser->is_paused                                 ? "paused"
                        : browser->live_state                              ? browser->live_state
                        : browser->is_loading || browser->history_is_stale ? "loading"
                                                                           : "";
    struct buffer title = {0};
    canvas->line_ink = INK_BAR;
    for (size_t view = 0; view < VIEW_COUNT; view++)
        canvas_format(canvas, INK_BAR, view == browser->view ? "[%s]" : " %s ", names[view]);
    buffer_format(&title, "  %s%s", state, *state ? "  " : "");
    buffer_append_text(&title, buffer_text(&browser->profile->header.command).length
                                   ? buffer_text(&browser->profile->header.command)
                                   : buffer_text(&browser->profile->name));
    buffer_append_text(&title, TEXT(" "));
    finish_line(canvas, INK_BAR, &title, FIT_RIGHT);
}

static void draw_moment(struct browser *browser, struct canvas *canvas)
{
    const struct selection *selection = &browser->selection;
    const struct moments *moments = browser_moments(browser);
    struct buffer line = {0};
    buffer_append_text(&line, TEXT(" "));
    headline_write(selection, &selection->detailed[moments->shown], &line);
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
    static const char *const starts[] = {"All owners", "What grows", "All stacks"};
    static const char *const arrows[][2] = {{" <- ", " -> "}, {" \u2190 ", " \u2192 "}};
    const struct place *place = browser_place(browser);
    struct buffer line = {0};
    buffer_append_text(&line, text_of(starts[browser->view]));
    size_t marked = browser_moments(browser)->marked;
    /* The rows that grow keep their figures, whichever snapshots are shown and marked. */
    if (browser->row_count && browser->rows->grower) {
        const struct growth *growth = &browser->history->growth;
        const struct snapshot *first = &browser->history->selection.detailed[growth->first_tree];
        buffer_format(&line, " (from snapshot %" PRIu64 " to %" PRIu64 ")", first->number,
                      first[growth->trees_fitted - 1].number);
    } else if (marked != NO_TREE)
        buffer_format(&line, " (since snapshot %" PRIu64 ")",
                      browser->selection.detailed[marked].number);
    write_filters(browser, &line);
    for (size_t depth = 0; depth < place->depth; depth++) {
        buffer_append_text(
            &line, text_of(depth ? arrows[canvas->unicode][browser->view == VIEW_TREE] : ": "));
        buffer_append_text(&line, place->steps[depth].identity.name);
    }
    canvas_string(canvas, INK_PLAIN, " ");
    finish_line(canvas, INK_PLAIN, &line, FIT_END_OF_PATH);
}

/* The row under the cursor, with what its columns had no room for. */
static void write_details(const struct browser *browser, struct buffer *out)
{
    const struct row *row = browser_row(browser);
    if (!row || browser->page || !row_is_code(row))
        return;
    buffer_append_text(out, row->symbol.name);
    if (row->grower && row->grower->caller.name.length)
        buffer_format(out, " grows from %.*s", TEXT_ARGS(row->grower->caller.name));
    buffer_append_text(out, row->via.length ? TEXT(", via ") : TEXT(""));
    answer_join_via(row->via, out);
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

void draw_browser(struct browser *browser, struct canvas *canvas)
{
    draw_title(browser, canvas);
    if (!browser->page && canvas->height >= LEAST_LINES_FOR_CHART &&
        selection_has_timeline(&browser->selection))
        charts_timeline(canvas, &browser->selection, *browser_moments(browser),
                        (size_t)number_min(canvas->height / 5 + 1, MOST_CHART_LINES));
    if (browser->page != PAGE_HELP) {
        draw_moment(browser, canvas);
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
