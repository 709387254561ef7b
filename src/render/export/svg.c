/*
 * It uses attributes and no style sheet, so that every viewer and converter draws it alike. It is
 * narrow, with large type, so that it can still be read when a phone has shrunk it to fit.
 */
#include "base/width.h"
#include "render/page/axis.h"
#include "render/svg/plot.h"

#include <inttypes.h>

/* In pixels, and then in characters. */
enum {
    FONT_SIZE = 14,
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
};

#define FAINT "fill=\"" FAINT_INK "\""
#define DEFAULT_THRESHOLD 0.2

static void add_note(struct drawing *drawing, const char *attributes, const char *note)
{
    svg_paragraph(drawing, MARGIN, attributes, text_of(note), NOTE_COLUMNS, MOST_NOTE_LINES);
}

static void add_heading(struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;
    const msprint_profile *profile = drawing->request->selection->profile;
    const struct snapshot *peak = drawing->timeline->peak->snapshot;
    struct numeral exact = number_grouped(snapshot_total(peak));
    drawing->y = MARGIN - 4;
    svg_paragraph(drawing, MARGIN, "font-size=\"15\" font-weight=\"bold\" " MONOSPACE,
                  export_command(drawing->request, profile), TITLE_COLUMNS, 2);
    struct buffer *sentence = svg_scratch(drawing);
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

static void add_figure(struct drawing *drawing, int right, const char *figure)
{
    svg_text(drawing, right, drawing->y, "text-anchor=\"end\"", text_of(figure));
}

/* Follows the name if that leaves room for the figures, and otherwise starts a new line. */
static void add_location(struct drawing *drawing, const struct chart_band *band,
                         struct text last_line)
{
    struct buffer *location = svg_scratch(drawing);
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
        svg_paragraph(drawing, NAME_LEFT + (int)((double)indent * MONOSPACE_ADVANCE),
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
    svg_append_escaped(&drawing->body, text_upto(name, LONGEST_TOOLTIP));
    buffer_format(&drawing->body,
                  "</title>\n<rect x=\"%d\" y=\"%d\" width=\"12\" height=\"12\" fill=\"%s\"/>\n",
                  MARGIN, drawing->y + LINE_HEIGHT - 11, band->color);
    struct text last_line =
        svg_paragraph(drawing, NAME_LEFT, number < BAND_OTHER ? MONOSPACE : "font-style=\"italic\"",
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
    struct buffer *when = svg_scratch(drawing);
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
    svg_text(drawing, MARGIN, drawing->y, FAINT, TEXT("From the top down"));
    svg_text(drawing, PERCENT_RIGHT, drawing->y, heading, buffer_text(when));
    svg_text(drawing, RIGHT, drawing->y, heading, TEXT("At most"));
    svg_line(drawing, MARGIN, drawing->y + 6.5, 'h', RIGHT - MARGIN, RULE);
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
        struct buffer *dashed = svg_scratch(drawing);
        buffer_format(dashed, "The dashed line is ");
        chart_name_point(drawing->chart, timeline, timeline->chosen, dashed);
        add_note(drawing, FAINT, buffer_string(dashed));
    }
    if (plot_pale_start(timeline))
        add_note(drawing, FAINT, "After the last tree, the pale bands only carry its owners on.");
    if (selection->tree_count < 2 || selection->tree_count == selection->snapshot_count)
        return;
    struct buffer *note = svg_scratch(drawing);
    buffer_format(note, "Owners are measured in %s of %s %ss, and estimated between those.",
                  number_grouped(selection->tree_count).string,
                  number_grouped(selection->snapshot_count).string, chart_noun(timeline));
    add_note(drawing, FAINT, buffer_string(note));
}

static msprint_error *draw(struct drawing *drawing, struct writer *out)
{
    const struct timeline *timeline = drawing->timeline;
    buffer_format(&drawing->body, "<title>%s%s</title>\n", drawing->chart->quantity,
                  timeline_is_of_runs(timeline) ? " by run"
                  : timeline->has_duration      ? " over time"
                                                : "");
    buffer_format(&drawing->body, "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n");
    add_heading(drawing);
    plot_draw(drawing);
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
