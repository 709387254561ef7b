/* The arithmetic here is in doubles, in a fixed order, because its rounding shows in the bytes. */
#include "render/report/graph.h"

#include "base/number.h"

#include <stdlib.h>

#define EXACT_LIMIT 9007199254740992.0 /* 2^53 */

struct scale {
    const char *unit;
    unsigned steps;
    bool is_clock;
};

static double scale_down(double value, struct scale scale)
{
    for (unsigned step = 0; step < scale.steps; step++)
        value /= !scale.is_clock ? 1024 : step == 0 ? 1000 : 3600;
    return value;
}

static struct scale choose_scale(uint64_t value, enum time_unit unit)
{
    static const char *const units[][7] = {
        [TIME_INSTRUCTIONS] = {"i", "ki", "Mi", "Gi", "Ti", "Pi", "Ei"},
        [TIME_MILLISECONDS] = {"ms", "s", "h"},
        [TIME_BYTES] = {"B", "KB", "MB", "GB", "TB", "PB", "EB"},
    };
    struct scale scale = {.is_clock = unit == TIME_MILLISECONDS};
    if (scale.is_clock)
        scale.steps = value < 1000 ? 0 : (double)value / 1000 < 3600 ? 1 : 2;
    while (!scale.is_clock && scale_down((double)value, scale) >= 1000)
        scale.steps++;
    scale.unit = units[unit][scale.steps];
    return scale;
}

static struct numeral figure(uint64_t value, struct scale scale)
{
    if (!scale.steps)
        return number_plain(value);
    double scaled = scale_down((double)value, scale);
    return number_fixed(scaled, scaled < 10 ? 3 : scaled < 100 ? 2 : 1);
}

struct plot {
    char *cells; /* by row from the bottom, then by column */
    unsigned width;
    unsigned height;
    uint64_t start;
    uint64_t end;
    uint64_t peak;
    double step;
    uint64_t whole_step; /* or 0 if the step is a real */
};

static char *cell(const struct plot *plot, unsigned column, unsigned row)
{
    return &plot->cells[(size_t)(row - 1) * plot->width + column - 1];
}

/* Anything past the plot is width + 1. */
static unsigned column_of(const struct plot *plot, uint64_t time)
{
    if (time == plot->end)
        return plot->width;
    double fraction = (double)(time - plot->start) / (double)(plot->end - plot->start);
    double offset = fraction * plot->width;
    return offset < plot->width ? 1 + (unsigned)offset : plot->width + 1;
}

static bool reaches(const struct plot *plot, uint64_t total, unsigned row)
{
    if (plot->whole_step)
        return total / plot->whole_step >= row;
    double level = row * plot->step;
    return (double)total >= level;
}

static unsigned height_of(const struct plot *plot, uint64_t total)
{
    unsigned row = plot->height;
    while (row && !reaches(plot, total, row))
        row--;
    return row;
}

static void draw(const struct plot *plot, const struct selection *selection, uint64_t marked)
{
    unsigned last_column = 0;
    unsigned last_height = 0;
    char last_symbol = ' ';
    for (size_t i = 0; i < selection->snapshot_count; i++) {
        const struct snapshot *snapshot = &selection->snapshots[i];
        unsigned column = column_of(plot, snapshot->time);
        for (unsigned between = last_column + 1; last_height && between < column; between++)
            *cell(plot, between, last_height) = last_symbol;
        char symbol = (char)(i == marked ? '#' : snapshot->kind != SNAPSHOT_PLAIN ? '@' : ':');
        unsigned height = height_of(plot, snapshot_total(snapshot));
        for (unsigned row = 1; row <= height && column <= plot->width; row++) {
            char *here = cell(plot, column, row);
            if (*here != '#' && (*here != '@' || symbol == '#'))
                *here = symbol;
        }
        last_column = column;
        last_height = height;
        last_symbol = symbol;
    }
}

static void write_plot(const struct plot *plot, enum time_unit time_unit, struct writer *out)
{
    struct scale size_scale = choose_scale(plot->peak, TIME_BYTES);
    struct scale time_scale = choose_scale(plot->end, time_unit);
    writer_right(out, 6, size_scale.unit);
    writer_byte(out, '\n');
    for (unsigned row = plot->height; row; row--) {
        writer_right(out, 5, row == plot->height ? figure(plot->peak, size_scale).string : "");
        writer_byte(out, row == plot->height ? '^' : '|');
        writer_put(out, cell(plot, 1, row), plot->width);
        writer_byte(out, '\n');
    }
    writer_string(out, "   0 +");
    writer_repeat(out, '-', plot->width - 1);
    writer_byte(out, '>');
    writer_string(out, time_scale.unit);
    writer_byte(out, '\n');
    writer_right(out, 6, plot->start ? figure(plot->start, time_scale).string : "0");
    writer_repeat(out, ' ', plot->width > 5 ? plot->width - 5 : 0);
    writer_right(out, 5, figure(plot->end, time_scale).string);
    writer_byte(out, '\n');
}

void report_write_graph(const struct selection *selection, uint64_t marked, unsigned width,
                        unsigned height, struct writer *out)
{
    uint64_t peak = 0; /* unlike the true peak, over an xtree file's tallies too */
    for (size_t i = 0; i < selection->snapshot_count; i++)
        if (snapshot_total(&selection->snapshots[i]) > peak)
            peak = snapshot_total(&selection->snapshots[i]);
    uint64_t end = selection->snapshots[selection->snapshot_count - 1].time;
    struct plot plot = {.cells = malloc((size_t)width * height),
                        .width = width,
                        .height = height,
                        .start = selection->start_time,
                        .end = end ? end : 1,
                        .peak = peak ? peak : 1};
    if (!plot.cells) {
        writer_fail(out, error_no_memory());
        return;
    }
    plot.step = (double)plot.peak / height;
    if (plot.peak % height == 0)
        plot.whole_step = plot.peak / height;
    else if (plot.step < EXACT_LIMIT && plot.step == (double)(uint64_t)plot.step)
        plot.whole_step = (uint64_t)plot.step;
    memset(plot.cells, ' ', (size_t)width * height);
    draw(&plot, selection, marked);
    write_plot(&plot, selection->profile->header.time_unit, out);
    free(plot.cells);
}
