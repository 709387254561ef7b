/*
 * It uses attributes and no style sheet, so that every viewer and converter draws it alike. It is
 * narrow, with large type, so that it can still be read when a phone has shrunk it to fit.
 */
#include "base/width.h"
#include "render/page/axis.h"
#include "render/page/chart.h"

#include <inttypes.h>

/* In pixels, and then in characters. */
enum {
    WIDTH = 500,
    MARGIN = 12,
    RIGHT = WIDTH - MARGIN,
    PLOT_LEFT = 64,
    PLOT_WIDTH = RIGHT - 8 - PLOT_LEFT,
    PLOT_HEIGHT = 250,
    FONT_SIZE = 14,
    LINE_HEIGHT = 18,
    NAME_LEFT = MARGIN + 18,
    SIZE_RIGHT = RIGHT - 142,
    PERCENT_RIGHT = RIGHT - 82,

    TITLE_COLUMNS = 52,
    NAME_COLUMNS = 54,
    COLUMNS_BESIDE_FIGURES = 27,
    NOTE_COLUMNS = 62,
    MOST_NOTE_LINES = 6,
    MOST_NAME_LINES = 4,
    LONGEST_TOOLTIP = 2000,
    RUN_COLUMNS = 18,
};

#define MONOSPACE "font-family=\"Menlo,Consolas,'DejaVu Sans Mono',monospace\""
#define INK "#1f2328"
#define FAINT_INK "#59636e"
#define FAINT "fill=\"" FAINT_INK "\""
#define RULE "#d8dde3"
#define MONOSPACE_ADVANCE 8.43 /* pixels, at the size of the legend */
#define DIGIT_WIDTH 8.5
#define DEFAULT_THRESHOLD 0.2

/* The body is drawn from the top down, and only then is the picture's height known. */
struct drawing {
    const struct export_request *request;
    struct chart *chart;
    const struct timeline *timeline;
    struct axis time;
    struct axis bytes;
    struct buffer body;
    struct buffer scratch;
    int y; /* the baseline of the last text, or the foot of the plot while that is drawn */
};

#define PIXELS(value) (number_fixed((value), 1).string)

/* As XML text. Control bytes and bytes that are not UTF-8 become \xNN. */
static void append_escaped(struct buffer *out, struct text text)
{
    while (text.length) {
        char escape[TEXT_ESCAPE_SIZE];
        struct text character = text_next_printable(&text, escape);
        char first = character.data[0];
        buffer_append_text(out, first == '<'   ? TEXT("&lt;")
                                : first == '>' ? TEXT("&gt;")
                                : first == '&' ? TEXT("&amp;")
                                               : character);
    }
}

static void add_text(struct drawing *drawing, double x, double y, const char *attributes,
                     struct text text)
{
    buffer_format(&drawing->body, "<text x=\"%s\" y=\"%s\"%s%s>", PIXELS(x), PIXELS(y),
                  *attributes ? " " : "", attributes);
    append_escaped(&drawing->body, text);
    buffer_format(&drawing->body, "</text>\n");
}

static void add_line(struct drawing *drawing, double x, double y, char direction, int length,
                     const char *color)
{
    buffer_format(&drawing->body, "<path d=\"M%s %s%c%d\" stroke=\"%s\"/>\n", PIXELS(x), PIXELS(y),
                  direction, length, color);
}

static struct buffer *fresh_scratch(struct drawing *drawing)
{
    buffer_truncate(&drawing->scratch, 0);
    return &drawing->scratch;
}

/* Moves down a line for each that it writes. Returns the last. */
static struct text add_paragraph(struct drawing *drawing, int x, const char *attributes,
                                 struct text text, size_t columns, size_t most_lines)
{
    struct text line;
    do {
        line = width_take_line(&text, columns);
        drawing->y += LINE_HEIGHT;
        buffer_format(&drawing->body, "<text x=\"%d\" y=\"%d\" %s>", x, drawing->y, attributes);
        append_escaped(&drawing->body, line);
        buffer_format(&drawing->body, "%s</text>\n", --most_lines || !text.length ? "" : "&#8230;");
    } while (text.length && most_lines);
    return line;
}

static void add_note(struct drawing *drawing, const char *attributes, const char *note)
{
    add_paragraph(drawing, MARGIN, attributes, text_of(note), NOTE_COLUMNS, MOST_NOTE_LINES);
}

static void add_heading(struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;
    const msprint_profile *profile = drawing->request->selection->profile;
    const struct snapshot *peak = drawing->timeline->peak->snapshot;
    struct numeral exact = number_grouped(snapshot_total(peak));
    drawing->y = MARGIN - 4;
    add_paragraph(drawing, MARGIN, "font-size=\"15\" font-weight=\"bold\" " MONOSPACE,
                  export_command(drawing->request, profile), TITLE_COLUMNS, 2);
    struct buffer *sentence = fresh_scratch(drawing);
    buffer_format(sentence, "%s ",
                  chart->is_cumulative                                ? "The run allocated"
                  : selection_knows_peak(drawing->request->selection) ? "Peak"
                                                                      : "Largest here:");
    if (count_is_of_bytes(chart->count) && snapshot_total(peak) >= 1024)
        buffer_format(sentence, "%s (%s B)", number_size(snapshot_total(peak)).string,
                      exact.string);
    else
        buffer_format(sentence, "%s %s", exact.string, count_words(chart->count)->unit);
    if (!chart->is_cumulative) {
        buffer_format(sentence, " in ");
        chart_name_point(drawing->chart, drawing->timeline, drawing->timeline->peak, sentence);
    }
    if (drawing->timeline->has_duration && !timeline_is_of_runs(drawing->timeline)) {
        buffer_format(sentence, ", at ");
        axis_append_time(peak->time, profile->header.time_unit, sentence);
    }
    drawing->y += 4;
    add_note(drawing, "fill=\"" INK "\"", buffer_string(sentence));
}

static double x_of(double position)
{
    return PLOT_LEFT + position * PLOT_WIDTH;
}

static double y_of(const struct drawing *drawing, uint64_t bytes)
{
    return drawing->y - (double)bytes / drawing->bytes.length * PLOT_HEIGHT;
}

static void add_bytes_axis(struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;
    for (size_t i = 0; i < drawing->bytes.tick_count; i++) {
        const struct tick *tick = &drawing->bytes.ticks[i];
        double y = drawing->y - tick->position * PLOT_HEIGHT;
        add_line(drawing, PLOT_LEFT - 4, y, 'h', PLOT_WIDTH + 4, i ? RULE : FAINT_INK);
        add_text(drawing, PLOT_LEFT - 8, y + 4, "text-anchor=\"end\"", text_of(tick->label.string));
    }
    buffer_format(&drawing->body,
                  "<text transform=\"translate(%d %d) rotate(-90)\" text-anchor=\"middle\">"
                  "%s (%s)</text>\n",
                  MARGIN + 8, drawing->y - PLOT_HEIGHT / 2, chart->quantity, drawing->bytes.unit);
}

static void add_time_axis(struct drawing *drawing)
{
    const struct axis *time = &drawing->time;
    double taken = 0; /* the right end of the last label */
    for (const struct tick *tick = time->ticks; tick < time->ticks + time->tick_count; tick++) {
        double x = x_of(tick->position);
        double half = tick->label.length * DIGIT_WIDTH / 2;
        double middle = x + half > WIDTH ? WIDTH - half : x < half ? half : x;
        add_line(drawing, x, drawing->y, 'v', 5, FAINT_INK);
        if (middle - half < taken)
            continue;
        add_text(drawing, middle, drawing->y + 20, "text-anchor=\"middle\"",
                 text_of(tick->label.string));
        taken = middle + half + DIGIT_WIDTH;
    }
    struct buffer *title = fresh_scratch(drawing);
    buffer_format(title, "Time (%s)", time->unit);
    add_text(drawing, x_of(0.5), drawing->y + 39, "text-anchor=\"middle\"", buffer_text(title));
}

/* The names of runs tend to differ at their ends, so a long one loses its start. */
static struct text label_of_run(struct drawing *drawing, const struct point *point)
{
    struct text name = chart_run_name(drawing->chart, point->snapshot);
    struct buffer *label = fresh_scratch(drawing);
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
        add_line(drawing, x, drawing->y, 'v', 5, FAINT_INK);
        add_text(drawing, middle, drawing->y + 20, "text-anchor=\"middle\" " MONOSPACE, label);
        taken = middle - half - MONOSPACE_ADVANCE;
    }
    add_text(drawing, x_of(0.5), drawing->y + 39, "text-anchor=\"middle\"", TEXT("Run"));
}

static void add_timeless_axis(struct drawing *drawing)
{
    const char *title = drawing->chart->is_cumulative         ? "The whole run"
                        : drawing->timeline->point_count == 1 ? "The only snapshot"
                        : selection_has_timeline(drawing->request->selection)
                            ? "Snapshots, all of one moment"
                            : "Snapshots; the profile has no timeline";
    add_text(drawing, x_of(0.5), drawing->y + 24, "text-anchor=\"middle\"", text_of(title));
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

/* The last point that has a tree, if a stretch of time follows it; otherwise NULL. */
static const struct point *last_tree_before_end(const struct timeline *timeline)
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
    if (last_tree_before_end(timeline))
        add_pale_overlay(drawing, last_tree_before_end(timeline));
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
    struct buffer *label = fresh_scratch(drawing);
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
    add_text(drawing, x, y_of(drawing, peak) - 9, "text-anchor=\"middle\" font-weight=\"bold\"",
             buffer_text(label));
}

static void add_figure(struct drawing *drawing, int right, const char *figure)
{
    add_text(drawing, right, drawing->y, "text-anchor=\"end\"", text_of(figure));
}

/* Follows the name if that leaves room for the figures, and otherwise starts a new line. */
static void add_location(struct drawing *drawing, const struct chart_band *band,
                         struct text last_line)
{
    struct buffer *location = fresh_scratch(drawing);
    symbol_write_location(&band->owner, location);
    folders_strip(&drawing->chart->folders, location);
    if (band->grows)
        buffer_format(location, "%s(grows)", location->length ? " " : "");
    size_t indent = width_of(last_line) + (location->length > 0);
    if (indent + width_of(buffer_text(location)) <= COLUMNS_BESIDE_FIGURES)
        drawing->y -= LINE_HEIGHT;
    else
        indent = 0;
    if (location->length)
        add_paragraph(drawing, NAME_LEFT + (int)((double)indent * MONOSPACE_ADVANCE),
                      FAINT " " MONOSPACE, buffer_text(location), COLUMNS_BESIDE_FIGURES,
                      MOST_NAME_LINES);
    else
        drawing->y += LINE_HEIGHT;
}

static void add_legend_row(struct drawing *drawing, size_t number)
{
    const struct timeline *timeline = drawing->timeline;
    const struct chart_band *band = &drawing->chart->legend[number];
    uint64_t bytes = timeline->chosen->bytes[number];
    struct text name = chart_show(drawing->chart, band->owner.name);
    drawing->y += 4;
    buffer_format(&drawing->body, "<g><title>");
    append_escaped(&drawing->body, text_upto(name, LONGEST_TOOLTIP));
    buffer_format(&drawing->body,
                  "</title>\n<rect x=\"%d\" y=\"%d\" width=\"12\" height=\"12\" fill=\"%s\"/>\n",
                  MARGIN, drawing->y + LINE_HEIGHT - 11, band->color);
    struct text last_line =
        add_paragraph(drawing, NAME_LEFT, number < BAND_OTHER ? MONOSPACE : "font-style=\"italic\"",
                      name, NAME_COLUMNS, MOST_NAME_LINES);
    if (number < BAND_OTHER)
        add_location(drawing, band, last_line);
    if (bytes)
        add_figure(drawing, PERCENT_RIGHT,
                   number_percent(bytes, snapshot_total(timeline->chosen->snapshot)).string);
    add_figure(drawing, SIZE_RIGHT,
               bytes ? count_briefly(drawing->chart->count, bytes).string : "-");
    add_figure(drawing, RIGHT, count_briefly(drawing->chart->count, timeline->most[number]).string);
    buffer_format(&drawing->body, "</g>\n");
}

/* In the order in which the bands lie, so that a band can be found without its colour. */
static void add_legend(struct drawing *drawing)
{
    const struct timeline *timeline = drawing->timeline;
    if (!snapshot_total(timeline->peak->snapshot))
        return;
    const char *heading = "text-anchor=\"end\" fill=\"" FAINT_INK "\"";
    struct buffer *when = fresh_scratch(drawing);
    if (drawing->chart->is_cumulative)
        buffer_format(when, "In the whole run");
    else if (timeline->chosen == timeline->peak &&
             selection_knows_peak(drawing->request->selection))
        buffer_format(when, "At the peak");
    else if (timeline_is_of_runs(timeline))
        buffer_format(when, "In the dashed run");
    else
        buffer_format(when, "In snapshot %" PRIu64 "%s", timeline->chosen->snapshot->number,
                      timeline->chosen == timeline->peak ? "" : " (dashed)");
    drawing->y += 22;
    add_text(drawing, MARGIN, drawing->y, FAINT, TEXT("From the top down"));
    add_text(drawing, PERCENT_RIGHT, drawing->y, heading, buffer_text(when));
    add_text(drawing, RIGHT, drawing->y, heading, TEXT("At most"));
    add_line(drawing, MARGIN, drawing->y + 6.5, 'h', RIGHT - MARGIN, RULE);
    drawing->y += 4;
    for (size_t band = BAND_COUNT; band--;)
        if (timeline->most[band])
            add_legend_row(drawing, band);
}

static void add_notes(struct drawing *drawing)
{
    const struct selection *selection = drawing->request->selection;
    const struct timeline *timeline = drawing->timeline;
    drawing->y += 8;
    for (const char *each = NULL; (each = warnings_next(&drawing->chart->notes, each));)
        add_note(drawing, FAINT, each);
    if (timeline_is_of_runs(timeline) && timeline->chosen != timeline->peak) {
        struct buffer *dashed = fresh_scratch(drawing);
        buffer_format(dashed, "The dashed line is ");
        chart_name_point(drawing->chart, timeline, timeline->chosen, dashed);
        add_note(drawing, FAINT, buffer_string(dashed));
    }
    if (last_tree_before_end(timeline))
        add_note(drawing, FAINT, "After the last tree, the pale bands only carry its owners on.");
    if (selection->tree_count < 2 || selection->tree_count == selection->snapshot_count)
        return;
    struct buffer *note = fresh_scratch(drawing);
    buffer_format(note, "Owners are measured in %s of %s %ss, and estimated between those.",
                  number_grouped(selection->tree_count).string,
                  number_grouped(selection->snapshot_count).string, chart_noun(timeline));
    add_note(drawing, FAINT, buffer_string(note));
}

static msprint_error *draw(struct drawing *drawing, struct writer *out)
{
    const struct timeline *timeline = drawing->timeline;
    uint64_t most = 0;
    for (size_t i = 0; i < timeline->point_count; i++)
        most = number_max(most, snapshot_total(timeline->points[i].snapshot));
    drawing->bytes =
        count_is_of_bytes(drawing->chart->count) ? axis_of_bytes(most) : axis_of_blocks(most);
    drawing->time = axis_of_time(timeline->points[0].snapshot->time,
                                 timeline->points[timeline->point_count - 1].snapshot->time,
                                 drawing->request->selection->profile->header.time_unit);
    buffer_format(&drawing->body, "<title>%s%s</title>\n", drawing->chart->quantity,
                  timeline_is_of_runs(timeline) ? " by run"
                  : timeline->has_duration      ? " over time"
                                                : "");
    buffer_format(&drawing->body, "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n");
    add_heading(drawing);
    drawing->y += 16 + PLOT_HEIGHT;
    add_bytes_axis(drawing);
    if (timeline_is_of_runs(timeline))
        add_run_axis(drawing);
    else if (timeline->has_duration)
        add_time_axis(drawing);
    else
        add_timeless_axis(drawing);
    add_bands(drawing);
    add_marks(drawing);
    drawing->y += 46;
    add_legend(drawing);
    add_notes(drawing);
    TRY(chart_check(drawing->chart));
    TRY(buffer_check(&drawing->scratch));
    TRY(buffer_check(&drawing->body));

    int height = drawing->y + MARGIN - 4;
    writer_format(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%d\" "
                  "height=\"%d\" viewBox=\"0 0 %d %d\" fill=\"" INK "\" font-size=\"%d\" "
                  "font-family=\"Helvetica,Arial,sans-serif\">\n",
                  WIDTH, height, WIDTH, height, FONT_SIZE);
    writer_text(out, buffer_text(&drawing->body));
    writer_string(out, "</svg>\n");
    return NULL;
}

static msprint_error *write_svg(const struct export_request *request, struct writer *out)
{
    struct chart chart;
    struct drawing drawing = {
        .request = request, .chart = &chart, .timeline = &chart.bands.sides[NEW]};
    msprint_error *error = chart_init(
        &chart, request, request->has_threshold ? request->threshold : DEFAULT_THRESHOLD);
    error = error ? error : draw(&drawing, out);
    buffer_deinit(&drawing.body);
    buffer_deinit(&drawing.scratch);
    chart_deinit(&chart);
    return error;
}

const struct export_format export_svg = {
    .name = "svg",
    .endings = ".svg",
    .purpose = "the timeline, stacked by owner",
    .unused = "",
    .content = CONTENT_PICTURE,
    .write = write_svg,
};
