#include "tui/charts.h"

#include "analyze/slices.h"
#include "render/table.h"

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
                     struct tree_pair trees, size_t height)
{
    size_t width = (size_t)number_max(canvas->width, LABEL_WIDTH + 3) - LABEL_WIDTH - 2;
    struct slices columns = {.values = calloc(width, sizeof *columns.values),
                             .count = width,
                             .start = selection->snapshots->time,
                             .end = selection->snapshots[selection->snapshot_count - 1].time};
    canvas->text.failed |= !columns.values;
    if (!columns.values)
        return;
    for (size_t i = 0; i < selection->snapshot_count; i++)
        slices_add(&columns, selection->snapshots[i].time,
                   snapshot_total(&selection->snapshots[i]));
    uint64_t most = snapshot_total(selection_peak(selection));
    size_t shown = slices_index(&columns, selection->detailed[trees.shown].time);
    size_t marked = trees.marked == NO_TREE
                        ? SIZE_MAX
                        : slices_index(&columns, selection->detailed[trees.marked].time);
    struct numeral top = count_briefly(selection->options.count, most);
    for (size_t line = height; line--;) {
        canvas_cell(canvas, INK_FAINT, text_of(line + 1 == height ? top.string : ""),
                    LABEL_WIDTH - 1, FIT_RIGHT);
        canvas_string(canvas, INK_FAINT, canvas->unicode ? " \u2502" : " |");
        for (size_t x = 0; x < width; x++) {
            uint64_t eighths = number_scale(columns.values[x], most, height * EIGHTHS);
            eighths -= number_min(eighths, line * EIGHTHS);
            canvas_string(canvas, x == shown ? INK_MARK : INK_CHART,
                          upright_block(canvas, eighths));
        }
        canvas_end_line(canvas);
    }
    free(columns.values);
    draw_axis(canvas, width, shown, marked);
}

void charts_bar(struct canvas *canvas, uint64_t part, uint64_t whole, size_t width)
{
    struct buffer bar = {0};
    bar_append(&bar, part, whole, width, canvas->unicode);
    canvas_text(canvas, INK_CHART, buffer_text(&bar));
    canvas_release(canvas, &bar);
}

void charts_sparkline(struct canvas *canvas, const uint64_t *values, size_t count)
{
    struct buffer bars = {0};
    sparkline_append(&bars, values, count, canvas->unicode);
    size_t bar_size = bars.length / count; /* in bytes, which is the same for every bar */
    for (size_t x = 0; !bars.failed && x < count; x++)
        canvas_text(canvas, INK_CHART,
                    values[x] ? (struct text){bars.data + x * bar_size, bar_size} : TEXT(" "));
    canvas_release(canvas, &bars);
}
