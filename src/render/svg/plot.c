#include "render/svg/plot.h"

#include "base/width.h"
#include "render/page/axis.h"

enum { PLOT_LEFT = 64, PLOT_WIDTH = RIGHT - 8 - PLOT_LEFT, PLOT_HEIGHT = 250 }; /* pixels */
enum { RUN_COLUMNS = 18 };

#define DIGIT_WIDTH 8.5
#define CENTRED "text-anchor=\"middle\""

static double x_of(double position)
{
    return PLOT_LEFT + position * PLOT_WIDTH;
}

static double y_of(const struct drawing *drawing, uint64_t bytes)
{
    return drawing->y - (double)bytes / drawing->top_bytes * PLOT_HEIGHT;
}

static void add_bytes_axis(struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;
    uint64_t peak = 0;
    for (size_t i = 0; i < drawing->timeline->point_count; i++)
        peak = number_max(peak, snapshot_total(drawing->timeline->points[i].snapshot));
    struct axis axis = count_is_of_bytes(chart->count) ? axis_of_bytes(peak) : axis_of_blocks(peak);
    drawing->top_bytes = axis.length;
    for (size_t i = 0; i < axis.tick_count; i++) {
        const struct tick *tick = &axis.ticks[i];
        double y = drawing->y - tick->position * PLOT_HEIGHT;
        svg_line(drawing, PLOT_LEFT - 4, y, 'h', PLOT_WIDTH + 4, i ? RULE : FAINT_INK);
        svg_text(drawing, PLOT_LEFT - 8, y + 4, "text-anchor=\"end\"", text_of(tick->label.string));
    }
    buffer_format(&drawing->body,
                  "<text transform=\"translate(%d %d) rotate(-90)\" text-anchor=\"middle\">"
                  "%s (%s)</text>\n",
                  MARGIN + 8, drawing->y - PLOT_HEIGHT / 2, chart->quantity, axis.unit);
}

static void add_time_axis(struct drawing *drawing)
{
    const struct timeline *timeline = drawing->timeline;
    struct axis time = axis_of_time(timeline->points[0].snapshot->time,
                                    timeline->points[timeline->point_count - 1].snapshot->time,
                                    drawing->request->selection->profile->header.time_unit);
    double taken = 0; /* the right end of the last label */
    for (const struct tick *tick = time.ticks; tick < time.ticks + time.tick_count; tick++) {
        double x = x_of(tick->position);
        double half = tick->label.length * DIGIT_WIDTH / 2;
        double middle = x + half > WIDTH ? WIDTH - half : x < half ? half : x;
        svg_line(drawing, x, drawing->y, 'v', 5, FAINT_INK);
        if (middle - half < taken)
            continue;
        svg_text(drawing, middle, drawing->y + 20, CENTRED, text_of(tick->label.string));
        taken = middle + half + DIGIT_WIDTH;
    }
    struct buffer *title = svg_scratch(drawing);
    buffer_format(title, "Time (%s)", time.unit);
    svg_text(drawing, x_of(0.5), drawing->y + 39, CENTRED, buffer_text(title));
}

/* The names of runs tend to differ at their ends, so a long one loses its start. */
static struct text label_of_run(struct drawing *drawing, const struct point *point)
{
    struct text name = chart_run_name(drawing->chart, point->snapshot);
    struct buffer *label = svg_scratch(drawing);
    if (width_of(name) > RUN_COLUMNS) {
        char escape[TEXT_ESCAPE_SIZE];
        buffer_format(label, "\xe2\x80\xa6");
        while (width_of(name) >= RUN_COLUMNS)
            text_next_printable(&name, escape);
    }
    buffer_append_text(label, name);
    return buffer_text(label);
}

/* Names the last run, and then, going left, each that has room. */
static void add_run_axis(struct drawing *drawing)
{
    const struct timeline *timeline = drawing->timeline;
    double taken = WIDTH; /* the left end of the last label */
    for (size_t i = timeline->point_count; i--;) {
        struct text label = label_of_run(drawing, &timeline->points[i]);
        double x = x_of(timeline->points[i].position);
        double half = (double)width_of(label) * MONOSPACE_ADVANCE / 2;
        double middle = x + half > WIDTH - 2 ? WIDTH - 2 - half : x < half + 2 ? half + 2 : x;
        if (middle + half > taken)
            continue;
        svg_line(drawing, x, drawing->y, 'v', 5, FAINT_INK);
        svg_text(drawing, middle, drawing->y + 20, CENTRED " " MONOSPACE, label);
        taken = middle - half - MONOSPACE_ADVANCE;
    }
    svg_text(drawing, x_of(0.5), drawing->y + 39, CENTRED, TEXT("Run"));
}

static void add_timeless_axis(struct drawing *drawing)
{
    const char *title = drawing->chart->is_cumulative         ? "The whole run"
                        : drawing->timeline->point_count == 1 ? "The only snapshot"
                        : selection_has_timeline(drawing->request->selection)
                            ? "Snapshots, all of one moment"
                            : "Snapshots; the profile has no timeline";
    svg_text(drawing, x_of(0.5), drawing->y + 24, CENTRED, text_of(title));
}

/* The bytes of the bands below this one. */
static uint64_t base_of(const struct point *point, size_t band)
{
    uint64_t bytes = 0;
    while (band--)
        bytes += point->bytes[band];
    return bytes;
}

static void add_corner(struct drawing *drawing, const struct point *point, size_t band)
{
    buffer_format(&drawing->body, " %s,%s", PIXELS(x_of(point->position)),
                  PIXELS(y_of(drawing, base_of(point, band))));
}

static void add_area(struct drawing *drawing, size_t band)
{
    const struct timeline *timeline = drawing->timeline;
    buffer_format(&drawing->body, "<path fill=\"%s\" d=\"M", drawing->chart->legend[band].color);
    for (size_t i = 0; i < timeline->point_count; i++)
        add_corner(drawing, &timeline->points[i], band + 1);
    for (size_t i = timeline->point_count; i--;)
        add_corner(drawing, &timeline->points[i], band);
    buffer_format(&drawing->body, "Z\"/>\n");
}

static void add_column(struct drawing *drawing, const struct point *point, double width)
{
    for (size_t band = 0; band < BAND_COUNT; band++) {
        double top = y_of(drawing, base_of(point, band + 1));
        if (point->bytes[band])
            buffer_format(&drawing->body,
                          "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\"/>\n",
                          PIXELS(x_of(point->position) - width / 2), PIXELS(top), PIXELS(width),
                          PIXELS(y_of(drawing, base_of(point, band)) - top),
                          drawing->chart->legend[band].color);
    }
}

const struct point *plot_pale_start(const struct timeline *timeline)
{
    for (size_t i = timeline->point_count; timeline->has_duration && i--;)
        if (timeline->points[i].tree)
            return timeline->points[i].position < 1 ? &timeline->points[i] : NULL;
    return NULL;
}

/* Makes the bands pale after the last tree, where their owners are only assumed. */
static void add_pale_overlay(struct drawing *drawing, const struct point *start)
{
    const struct point *end = drawing->timeline->points + drawing->timeline->point_count;
    buffer_format(&drawing->body, "<path fill=\"#fff\" fill-opacity=\"0.5\" d=\"M");
    add_corner(drawing, start, 0);
    for (const struct point *point = start; point < end; point++)
        add_corner(drawing, point, BAND_COUNT);
    add_corner(drawing, end - 1, 0);
    buffer_format(&drawing->body, "Z\"/>\n");
}

static void add_bands(struct drawing *drawing)
{
    const struct timeline *timeline = drawing->timeline;
    if (!timeline->has_duration) {
        for (size_t i = 0; i < timeline->point_count; i++)
            add_column(drawing, &timeline->points[i],
                       PLOT_WIDTH * 0.8 / (double)(timeline->point_count + 2));
        return;
    }
    for (size_t band = 0; band < BAND_COUNT; band++)
        if (timeline->most[band])
            add_area(drawing, band);
    if (plot_pale_start(timeline))
        add_pale_overlay(drawing, plot_pale_start(timeline));
    buffer_format(&drawing->body,
                  "<path fill=\"none\" stroke=\"" INK "\" stroke-linejoin=\"round\" d=\"M");
    for (size_t i = 0; i < timeline->point_count; i++)
        add_corner(drawing, &timeline->points[i], BAND_COUNT);
    buffer_format(&drawing->body, "\"/>\n");
    /* An area needs two trees, so a single tree is drawn as a column. */
    if (drawing->request->selection->tree_count == 1)
        add_column(drawing, timeline->chosen, 12);
}

static void add_marks(struct drawing *drawing)
{
    const struct timeline *timeline = drawing->timeline;
    uint64_t peak = snapshot_total(timeline->peak->snapshot);
    double x = x_of(timeline->peak->position);
    if (timeline->chosen != timeline->peak)
        buffer_format(&drawing->body,
                      "<path d=\"M%s %dV%s\" stroke=\"" INK "\" stroke-dasharray=\"3 3\"/>\n",
                      PIXELS(x_of(timeline->chosen->position)), drawing->y,
                      PIXELS(y_of(drawing, snapshot_total(timeline->chosen->snapshot))));
    if (!peak || drawing->chart->is_cumulative)
        return;
    buffer_format(&drawing->body,
                  "<circle cx=\"%s\" cy=\"%s\" r=\"4\" fill=\"" INK "\" stroke=\"#fff\"/>\n",
                  PIXELS(x), PIXELS(y_of(drawing, peak)));
    struct buffer *label = svg_scratch(drawing);
    buffer_format(label, "%s %s",
                  selection_knows_peak(drawing->request->selection) ? "peak" : "largest",
                  count_briefly(drawing->chart->count, peak).string);
    const int half_label = 60;
    x = x < PLOT_LEFT + half_label ? PLOT_LEFT + half_label : x;
    x = x > RIGHT - half_label ? RIGHT - half_label : x;
    /* A backing, so that no grid line runs through the words. */
    buffer_format(&drawing->body,
                  "<rect x=\"%s\" y=\"%s\" width=\"%d\" height=\"16\" fill=\"#fff\"/>\n",
                  PIXELS(x - half_label), PIXELS(y_of(drawing, peak) - 22), 2 * half_label);
    svg_text(drawing, x, y_of(drawing, peak) - 9, CENTRED " font-weight=\"bold\"",
             buffer_text(label));
}

void plot_draw(struct drawing *drawing)
{
    drawing->y += 16 + PLOT_HEIGHT;
    add_bytes_axis(drawing);
    if (timeline_is_of_runs(drawing->timeline))
        add_run_axis(drawing);
    else if (drawing->timeline->has_duration)
        add_time_axis(drawing);
    else
        add_timeless_axis(drawing);
    add_bands(drawing);
    add_marks(drawing);
    drawing->y += 46;
}
