/* It uses attributes and no style sheet, so that every viewer and converter draws it alike. */
#include "base/width.h"
#include "render/page/chart.h"
#include "render/xml.h"

#include <inttypes.h>

/* In pixels, and then in characters. */
enum {
    WIDTH = 760,
    MARGIN = 18,
    RIGHT = WIDTH - MARGIN,
    PLOT_LEFT = 66,
    PLOT_WIDTH = RIGHT - 8 - PLOT_LEFT,
    PLOT_HEIGHT = 290,
    LINE_HEIGHT = 16,
    NAME_LEFT = MARGIN + 20,
    SIZE_RIGHT = RIGHT - 136,
    SHARE_RIGHT = RIGHT - 80,

    TITLE_COLUMNS = 78,
    NAME_COLUMNS = 66,
    NOTE_COLUMNS = 120,
    MOST_NAME_LINES = 4,
    LONGEST_TOOLTIP = 2000,
};

#define MONOSPACE "font-family=\"Menlo,Consolas,'DejaVu Sans Mono',monospace\""
#define INK "#1f2328"
#define FAINT_INK "#59636e"
#define RULE "#d8dde3"
#define MONOSPACE_ADVANCE 7.23 /* pixels, at the size of the legend */
#define DIGIT_WIDTH 7.0
#define DEFAULT_THRESHOLD 0.2

/* The body is drawn from the top down, and only then is the picture's height known. */
struct drawing {
    const struct export_request *request;
    const struct chart *chart;
    struct buffer body;
    struct buffer scratch;
    int y; /* the baseline of the last text, or the foot of the plot while that is drawn */
};

#define PIXELS(value) (number_fixed((value), 1).string)

static void add_text(struct drawing *drawing, double x, double y, const char *attributes,
                     struct text text)
{
    buffer_format(&drawing->body, "<text x=\"%s\" y=\"%s\"%s%s>", PIXELS(x), PIXELS(y),
                  *attributes ? " " : "", attributes);
    xml_append_text(&drawing->body, text);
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
        xml_append_text(&drawing->body, line);
        buffer_format(&drawing->body, "%s</text>\n", --most_lines || !text.length ? "" : "&#8230;");
    } while (text.length && most_lines);
    return line;
}

static void add_heading(struct drawing *drawing)
{
    const msprint_profile *profile = drawing->request->selection->profile;
    const struct snapshot *peak = drawing->chart->timeline.peak->snapshot;
    drawing->y = MARGIN - 4;
    add_paragraph(drawing, MARGIN, "font-size=\"15\" font-weight=\"bold\" " MONOSPACE,
                  buffer_text(&profile->header.command), TITLE_COLUMNS, 2);
    struct buffer *sentence = fresh_scratch(drawing);
    buffer_format(sentence, "Peak %s (%s B) in snapshot %" PRIu64 ", at ",
                  number_size(snapshot_total(peak)).string,
                  number_grouped(snapshot_total(peak)).string, peak->number);
    axis_append_time(peak->time, profile->header.time_unit, sentence);
    drawing->y += 21;
    add_text(drawing, MARGIN, drawing->y, "font-size=\"13\"", buffer_text(sentence));
}

static double x_of(double position)
{
    return PLOT_LEFT + position * PLOT_WIDTH;
}

static double y_of(const struct drawing *drawing, uint64_t bytes)
{
    return drawing->y - (double)bytes / drawing->chart->bytes.length * PLOT_HEIGHT;
}

static void add_axes(struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;
    for (size_t i = 0; i < chart->bytes.tick_count; i++) {
        const struct tick *tick = &chart->bytes.ticks[i];
        double y = drawing->y - tick->position * PLOT_HEIGHT;
        add_line(drawing, PLOT_LEFT - 4, y, 'h', PLOT_WIDTH + 4, i ? RULE : FAINT_INK);
        add_text(drawing, PLOT_LEFT - 8, y + 4, "text-anchor=\"end\"", text_of(tick->label.string));
    }
    buffer_format(&drawing->body,
                  "<text transform=\"translate(%d %d) rotate(-90)\" text-anchor=\"middle\">"
                  "%s (%s)</text>\n",
                  MARGIN + 6, drawing->y - PLOT_HEIGHT / 2, chart->quantity, chart->bytes.unit);
    for (size_t i = 0; i < chart->time.tick_count; i++) {
        const struct tick *tick = &chart->time.ticks[i];
        double x = x_of(tick->position);
        bool would_overflow = x + tick->label.length * DIGIT_WIDTH / 2 > WIDTH;
        add_line(drawing, x, drawing->y, 'v', 5, FAINT_INK);
        add_text(drawing, x, drawing->y + 19,
                 would_overflow ? "text-anchor=\"end\"" : "text-anchor=\"middle\"",
                 text_of(tick->label.string));
    }
    struct buffer *title = fresh_scratch(drawing);
    if (bands_have_duration(&chart->timeline))
        buffer_format(title, "Time (%s)", chart->time.unit);
    else
        buffer_format(title, "%s",
                      chart->timeline.point_count > 1 ? "Snapshots, all of one moment"
                                                      : "The only snapshot");
    add_text(drawing, x_of(0.5), drawing->y + (chart->time.tick_count ? 37 : 24),
             "text-anchor=\"middle\"", buffer_text(title));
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
    const struct bands *timeline = &drawing->chart->timeline;
    buffer_format(&drawing->body, "<path fill=\"%s\" d=\"M", drawing->chart->bands[band].color);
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
                          drawing->chart->bands[band].color);
    }
}

static void add_bands(struct drawing *drawing)
{
    const struct bands *timeline = &drawing->chart->timeline;
    if (!bands_have_duration(timeline)) {
        for (size_t i = 0; i < timeline->point_count; i++)
            add_column(drawing, &timeline->points[i],
                       PLOT_WIDTH * 0.8 / (double)(timeline->point_count + 2));
        return;
    }
    for (size_t band = 0; band < BAND_COUNT; band++)
        if (timeline->most[band])
            add_area(drawing, band);
    buffer_format(&drawing->body,
                  "<path fill=\"none\" stroke=\"" INK "\" stroke-linejoin=\"round\" d=\"M");
    for (size_t i = 0; i < timeline->point_count; i++)
        add_corner(drawing, &timeline->points[i], BAND_COUNT);
    buffer_format(&drawing->body, "\"/>\n");
    /* A lone tree has no neighbour to span an area with. */
    if (drawing->request->selection->tree_count == 1)
        add_column(drawing, timeline->chosen, 12);
}

static void add_marks(struct drawing *drawing)
{
    const struct bands *timeline = &drawing->chart->timeline;
    uint64_t peak = snapshot_total(timeline->peak->snapshot);
    double x = x_of(timeline->peak->position);
    if (timeline->chosen != timeline->peak)
        buffer_format(&drawing->body,
                      "<path d=\"M%s %dV%s\" stroke=\"" INK "\" stroke-dasharray=\"3 3\"/>\n",
                      PIXELS(x_of(timeline->chosen->position)), drawing->y,
                      PIXELS(y_of(drawing, snapshot_total(timeline->chosen->snapshot))));
    if (!peak)
        return;
    buffer_format(&drawing->body,
                  "<circle cx=\"%s\" cy=\"%s\" r=\"4\" fill=\"" INK "\" stroke=\"#fff\"/>\n",
                  PIXELS(x), PIXELS(y_of(drawing, peak)));
    struct buffer *label = fresh_scratch(drawing);
    buffer_format(label, "peak %s", number_size(peak).string);
    const int half_label = 52;
    x = x < PLOT_LEFT + half_label ? PLOT_LEFT + half_label : x;
    x = x > RIGHT - half_label ? RIGHT - half_label : x;
    /* A backing, so that no grid line runs through the words. */
    buffer_format(&drawing->body,
                  "<rect x=\"%s\" y=\"%s\" width=\"%d\" height=\"14\" fill=\"#fff\"/>\n",
                  PIXELS(x - half_label), PIXELS(y_of(drawing, peak) - 20), 2 * half_label);
    add_text(drawing, x, y_of(drawing, peak) - 9, "text-anchor=\"middle\" font-weight=\"bold\"",
             buffer_text(label));
}

static void add_figure(struct drawing *drawing, int right, const char *figure)
{
    add_text(drawing, right, drawing->y + LINE_HEIGHT, "text-anchor=\"end\"", text_of(figure));
}

/* After the name if there is room, otherwise below it. */
static void add_location(struct drawing *drawing, const struct chart_band *band,
                         struct text last_line)
{
    struct buffer *location = fresh_scratch(drawing);
    symbol_write_location(&band->owner, location);
    if (band->grows)
        buffer_format(location, "%s(grows)", location->length ? " " : "");
    if (!location->length)
        return;
    size_t indent = width_of(last_line) + 2;
    if (indent + width_of(buffer_text(location)) <= NAME_COLUMNS)
        drawing->y -= LINE_HEIGHT;
    else
        indent = 0;
    add_paragraph(drawing, NAME_LEFT + (int)((double)indent * MONOSPACE_ADVANCE),
                  "fill=\"" FAINT_INK "\" " MONOSPACE, buffer_text(location), NAME_COLUMNS, 2);
}

static void add_legend_row(struct drawing *drawing, size_t number)
{
    const struct bands *timeline = &drawing->chart->timeline;
    const struct chart_band *band = &drawing->chart->bands[number];
    uint64_t bytes = timeline->chosen->bytes[number];
    drawing->y += 4;
    buffer_format(&drawing->body, "<g><title>");
    xml_append_text(&drawing->body, text_upto(band->owner.name, LONGEST_TOOLTIP));
    buffer_format(&drawing->body,
                  "</title>\n<rect x=\"%d\" y=\"%d\" width=\"12\" height=\"12\" fill=\"%s\"/>\n",
                  MARGIN, drawing->y + LINE_HEIGHT - 10, band->color);
    if (bytes)
        add_figure(drawing, SHARE_RIGHT,
                   number_percent(bytes, snapshot_total(timeline->chosen->snapshot)).string);
    add_figure(drawing, SIZE_RIGHT, bytes ? number_size(bytes).string : "-");
    add_figure(drawing, RIGHT, number_size(timeline->most[number]).string);
    struct text last_line =
        add_paragraph(drawing, NAME_LEFT, number < BAND_OTHER ? MONOSPACE : "font-style=\"italic\"",
                      band->owner.name, NAME_COLUMNS, MOST_NAME_LINES);
    add_location(drawing, band, last_line);
    buffer_format(&drawing->body, "</g>\n");
}

/* In the order of the stack, so that a band can be found without its colour. */
static void add_legend(struct drawing *drawing)
{
    const struct bands *timeline = &drawing->chart->timeline;
    if (!snapshot_total(timeline->peak->snapshot))
        return;
    const char *heading = "text-anchor=\"end\" fill=\"" FAINT_INK "\"";
    struct buffer *when = fresh_scratch(drawing);
    if (timeline->chosen == timeline->peak)
        buffer_format(when, "At the peak");
    else
        buffer_format(when, "In snapshot %" PRIu64 " (dashed)", timeline->chosen->snapshot->number);
    drawing->y += 22;
    add_text(drawing, MARGIN, drawing->y, "fill=\"" FAINT_INK "\"", TEXT("From the top down"));
    add_text(drawing, SHARE_RIGHT, drawing->y, heading, buffer_text(when));
    add_text(drawing, RIGHT, drawing->y, heading, TEXT("At most"));
    add_line(drawing, MARGIN, drawing->y + 6.5, 'h', RIGHT - MARGIN, RULE);
    drawing->y += 4;
    for (size_t band = BAND_COUNT; band--;)
        if (timeline->most[band])
            add_legend_row(drawing, band);
}

static void add_note(struct drawing *drawing, const char *note)
{
    add_paragraph(drawing, MARGIN, "font-size=\"11\" fill=\"" FAINT_INK "\"", text_of(note),
                  NOTE_COLUMNS, 3);
}

static void add_notes(struct drawing *drawing)
{
    const struct selection *selection = drawing->request->selection;
    drawing->y += 8;
    for (const char *each = NULL; (each = warnings_next(&drawing->chart->notes, each));)
        add_note(drawing, each);
    if (selection->tree_count < 2 || selection->tree_count == selection->snapshot_count)
        return;
    struct buffer *note = fresh_scratch(drawing);
    buffer_format(note, "Owners are measured in %s of %s snapshots, and estimated between those.",
                  number_grouped(selection->tree_count).string,
                  number_grouped(selection->snapshot_count).string);
    add_note(drawing, buffer_string(note));
}

static msprint_error *draw(struct drawing *drawing, struct writer *out)
{
    buffer_format(&drawing->body, "<title>%s over time</title>\n", drawing->chart->quantity);
    buffer_format(&drawing->body, "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n");
    add_heading(drawing);
    drawing->y += 16 + PLOT_HEIGHT;
    add_axes(drawing);
    add_bands(drawing);
    add_marks(drawing);
    drawing->y += 37;
    add_legend(drawing);
    add_notes(drawing);
    TRY(buffer_check(&drawing->scratch));
    TRY(buffer_check(&drawing->body));

    int height = drawing->y + MARGIN - 4;
    writer_format(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%d\" "
                  "height=\"%d\" viewBox=\"0 0 %d %d\" fill=\"" INK "\" font-size=\"12\" "
                  "font-family=\"Helvetica,Arial,sans-serif\">\n",
                  WIDTH, height, WIDTH, height);
    writer_text(out, buffer_text(&drawing->body));
    writer_string(out, "</svg>\n");
    return NULL;
}

static msprint_error *write_svg(const struct export_request *request, struct writer *out)
{
    struct chart chart;
    struct drawing drawing = {.request = request, .chart = &chart};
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
