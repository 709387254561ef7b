#include "tui/charts.h"

#include <stdlib.h>

enum { EIGHTHS = 8, LABEL_WIDTH = 10 };

static const char *upright_block(const struct canvas *canvas, uint64_t eighths)
{
    static const char *const blocks[][EIGHTHS + 1] = {
        {" ", "_", "_", ".", ".", ":", ":", "#", "#"},
        {" ", "\u2581", "\u2582", "\u2583", "\u2584", "\u2585", "\u2586", "\u2587", "\u2588"},
    };
    return blocks[canvas->unicode][number_min(eighths, EIGHTHS)];
}

/* Anything at all is at least 1. */
static uint64_t scaled(uint64_t part, uint64_t whole, size_t steps)
{
    return part ? number_max(1, number_round((double)steps * (double)part /
                                             (double)number_max(whole, part)))
                : 0;
}

static size_t column_of(const struct selection *selection, uint64_t time, size_t width)
{
    uint64_t start = selection->snapshots[0].time;
    uint64_t end = selection->snapshots[selection->snapshot_count - 1].time;
    if (time >= end || time <= start)
        return time >= end ? width - 1 : 0;
    return (size_t)((double)(time - start) / (double)(end - start) * (double)(width - 1) + 0.5);
}

/* Gathers values in the order of time. A column has its largest, or else the last before it. */
struct columns {
    uint64_t *values;
    size_t filled;
    uint64_t held;
    uint64_t most;
};

static void add_value(struct columns *columns, size_t column, uint64_t value)
{
    for (; columns->filled <= column; columns->filled++)
        columns->values[columns->filled] = columns->filled < column ? columns->held : 0;
    columns->held = value;
    columns->values[column] = number_max(columns->values[column], value);
    columns->most = number_max(columns->most, value);
}

static void draw_axis(struct canvas *canvas, size_t width, size_t shown, size_t marked)
{
    canvas_cell(canvas, INK_FAINT, TEXT("0 "), LABEL_WIDTH, FIT_RIGHT);
    canvas_string(canvas, INK_FAINT, canvas->unicode ? "\u2514" : "+");
    for (size_t x = 0; x < width; x++)
        if (x == shown)
            canvas_string(canvas, INK_MARK, canvas->unicode ? "\u25B2" : "^");
        else if (x == marked)
            canvas_string(canvas, INK_MARK, "m");
        else
            canvas_string(canvas, INK_FAINT, canvas->unicode ? "\u2500" : "-");
    canvas_end_line(canvas);
}

void charts_timeline(struct canvas *canvas, const struct selection *selection,
                     struct moments moments, size_t height)
{
    size_t width = (size_t)number_max(canvas->width, LABEL_WIDTH + 3) - LABEL_WIDTH - 2;
    struct columns columns = {.values = calloc(width, sizeof *columns.values)};
    canvas->text.failed |= !columns.values;
    if (!columns.values)
        return;
    for (size_t i = 0; i < selection->snapshot_count; i++)
        add_value(&columns, column_of(selection, selection->snapshots[i].time, width),
                  snapshot_total(&selection->snapshots[i]));
    size_t shown = column_of(selection, selection->detailed[moments.shown].time, width);
    struct numeral top = count_briefly(selection->options.count, columns.most);
    for (size_t line = height; line--;) {
        canvas_cell(canvas, INK_FAINT, text_of(line + 1 == height ? top.string : ""),
                    LABEL_WIDTH - 1, FIT_RIGHT);
        canvas_string(canvas, INK_FAINT, canvas->unicode ? " \u2502" : " |");
        for (size_t x = 0; x < width; x++) {
            uint64_t eighths = scaled(columns.values[x], columns.most, height * EIGHTHS);
            eighths -= number_min(eighths, line * EIGHTHS);
            canvas_string(canvas, x == shown ? INK_MARK : INK_CHART,
                          upright_block(canvas, eighths));
        }
        canvas_end_line(canvas);
    }
    free(columns.values);
    draw_axis(canvas, width, shown,
              moments.marked == NO_TREE
                  ? SIZE_MAX
                  : column_of(selection, selection->detailed[moments.marked].time, width));
}

void charts_bar(struct canvas *canvas, uint64_t part, uint64_t whole, size_t width)
{
    static const char *const blocks[][EIGHTHS + 1] = {
        {" ", ".", ".", ".", "#", "#", "#", "#", "#"},
        {" ", "\u258F", "\u258E", "\u258D", "\u258C", "\u258B", "\u258A", "\u2589", "\u2588"},
    };
    uint64_t eighths = scaled(part, whole, width * EIGHTHS);
    for (size_t x = 0; x < width; x++) {
        uint64_t here = number_min(eighths, EIGHTHS);
        canvas_string(canvas, INK_CHART, blocks[canvas->unicode][here]);
        eighths -= here;
    }
}

void charts_sparkline(struct canvas *canvas, const struct history *history, const struct row *row,
                      size_t width)
{
    size_t end = canvas->x + width;
    uint32_t number;
    if (!history || !row_is_code(row) || !history_find(history, &row->symbol, &number)) {
        canvas_pad_to(canvas, end);
        return;
    }
    const struct selection *selection = &history->selection;
    struct columns columns = {.values = calloc(width, sizeof *columns.values)};
    canvas->text.failed |= !columns.values;
    for (size_t tree = 0; columns.values && tree < selection->tree_count; tree++) {
        uint64_t bytes;
        /* What a lump may hide is drawn as nothing, but a path that grows does not dip. */
        if (!row->grower)
            owner_series_bytes(&history->series, number, tree, &bytes);
        else if (!grower_bytes(&history->series, row->grower, tree, &bytes))
            bytes = columns.held;
        add_value(&columns, column_of(selection, selection->detailed[tree].time, width), bytes);
    }
    for (size_t x = 0; columns.values && x < columns.filled; x++)
        canvas_string(canvas, INK_CHART,
                      upright_block(canvas, scaled(columns.values[x], columns.most, EIGHTHS)));
    free(columns.values);
    canvas_pad_to(canvas, end);
}
