/* Joins the files in page/ and the profile's data, which page/data.js describes, into one file. */
#include "render/page/trees.h"

enum { MOST_GROWERS = 10, MOST_SPARKS = 60 };

#define DEFAULT_THRESHOLD 0.1

static const unsigned char page[] = {
#include "page/page.html.inc"
};

static const unsigned char style[] = {
#include "page/page.css.inc"
};

static const unsigned char script[] = {
#include "page/data.js.inc"

#include "page/elements.js.inc"

#include "page/overview.js.inc"

#include "page/timeline.js.inc"

#include "page/flame.js.inc"

#include "page/owners.js.inc"

#include "page/calls.js.inc"

#include "page/main.js.inc"
};

#define EMBEDDED(bytes) ((struct text){(const char *)(bytes), sizeof(bytes)})

static void write_sentences(struct json *json, const char *key, const struct warnings *sentences)
{
    json_open(json, key, '[');
    for (const char *each = NULL; (each = warnings_next(sentences, each));)
        page_write_text(json, NULL, text_of(each));
    json_close(json, ']');
}

/* In thousandths, since the page has no use for more and they are short to write. */
static void write_position(struct json *json, double position)
{
    json_literal(json, "position", number_fixed(position * 1000, 1).string);
}

static void write_axis(struct json *json, const char *key, const struct axis *axis)
{
    json_open(json, key, '{');
    json_string(json, "unit", axis->unit);
    json_number(json, "length", number_round(axis->length));
    json_open(json, "ticks", '[');
    for (size_t i = 0; i < axis->tick_count; i++) {
        json_open(json, NULL, '{');
        write_position(json, axis->ticks[i].position);
        json_string(json, "label", axis->ticks[i].label.string);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_bands(struct json *json, const struct chart *chart)
{
    json_open(json, "bands", '[');
    for (size_t band = 0; band < BAND_COUNT; band++) {
        json_open(json, NULL, '{');
        page_write_owner(json, &chart->bands[band].owner);
        json_string(json, "color", chart->bands[band].color);
        json_bool(json, "isOwner", band < BAND_OTHER);
        json_number(json, "most", chart->timeline.most[band]);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static msprint_error *write_points(struct json *json, const struct bands *timeline,
                                   enum time_unit unit)
{
    struct buffer when = {0};
    json_open(json, "points", '[');
    for (size_t i = 0; i < timeline->point_count; i++) {
        const struct point *point = &timeline->points[i];
        buffer_truncate(&when, 0);
        axis_append_time(point->snapshot->time, unit, &when);
        json_open(json, NULL, '{');
        json_string(json, "number", number_plain(point->snapshot->number).string);
        json_text(json, "when", buffer_text(&when));
        write_position(json, point->position);
        json_number(json, "total", snapshot_total(point->snapshot));
        json_bool(json, "hasTree", point->tree);
        json_open(json, "bytes", '[');
        for (size_t band = 0; band < BAND_COUNT; band++)
            json_number(json, NULL, point->bytes[band]);
        json_close(json, ']');
        json_close(json, '}');
    }
    json_close(json, ']');
    msprint_error *error = buffer_check(&when);
    buffer_deinit(&when);
    return error;
}

static void write_series(struct json *json, const struct owner_series *series, uint32_t owner)
{
    size_t count = series->selection->tree_count;
    size_t stride = count / MOST_SPARKS + 1;
    json_open(json, "series", '[');
    for (size_t tree = (count - 1) % stride; tree < count; tree += stride) {
        uint64_t bytes;
        if (!owner_series_bytes(series, owner, tree, &bytes))
            continue;
        json_open(json, NULL, '[');
        json_number(json, NULL, series->selection->detailed[tree].time);
        json_number(json, NULL, bytes);
        json_close(json, ']');
    }
    json_close(json, ']');
}

static void write_growth(struct json *json, const struct owner_series *series,
                         const struct growth *growth)
{
    json_open(json, "growth", '{');
    json_bool(json, "hasEnoughTrees", growth->has_enough_trees);
    json_number(json, "treesFitted", growth->trees_fitted);
    json_number(json, "count", growth->count);
    json_open(json, "rows", '[');
    for (size_t i = 0; i < growth->count && i < MOST_GROWERS; i++) {
        json_open(json, NULL, '{');
        page_write_owner(json, &growth->rows[i].owner);
        json_number(json, "growth", growth->rows[i].growth);
        write_series(json, series, growth->rows[i].number);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static msprint_error *write_data(struct json *json, const struct export_request *request,
                                 struct chart *chart)
{
    const struct selection *selection = request->selection;
    const msprint_profile *profile = selection->profile;
    const struct bands *timeline = &chart->timeline;
    double threshold = request->has_threshold ? request->threshold : DEFAULT_THRESHOLD;
    json_open(json, NULL, '{');
    page_write_text(json, "command", buffer_text(&profile->header.command));
    page_write_text(json, "file", path_base_name(buffer_text(&profile->name)));
    json_string(json, "version", MSPRINT_VERSION);
    json_string(json, "quantity", chart->quantity);
    json_number(json, "snapshotCount", selection->snapshot_count);
    json_number(json, "treeCount", selection->tree_count);
    json_literal(json, "threshold", number_fixed(threshold, 3).string);
    json_number(json, "peak", (uint64_t)(timeline->peak - timeline->points));
    json_number(json, "chosen", (uint64_t)(timeline->chosen - timeline->points));
    write_axis(json, "timeAxis", &chart->time);
    write_axis(json, "bytesAxis", &chart->bytes);
    write_bands(json, chart);
    TRY(write_points(json, timeline, profile->header.time_unit));
    write_growth(json, &chart->series, &timeline->growth);
    write_sentences(json, "notes", &chart->notes);
    TRY(export_complete_warnings(request));
    write_sentences(json, "warnings", request->warnings);
    struct warnings thinning = {0};
    msprint_error *error = page_write_trees(json, chart, &thinning);
    write_sentences(json, "thinning", &thinning);
    warnings_deinit(&thinning);
    json_close(json, '}');
    return error;
}

static msprint_error *keep_in_buffer(void *buffer, const char *bytes, size_t count)
{
    buffer_append(buffer, bytes, count);
    return buffer_check(buffer);
}

static msprint_error *compose_data(const struct export_request *request, struct buffer *data)
{
    struct writer writer;
    TRY(writer_init(&writer, WRITER_CAPACITY, keep_in_buffer, data));
    struct json json = {.out = &writer};
    struct chart chart;
    msprint_error *error = chart_init(&chart, request, DEFAULT_THRESHOLD);
    error = error ? error : write_data(&json, request, &chart);
    error = error ? error : writer_flush(&writer);
    chart_deinit(&chart);
    writer_deinit(&writer);
    return error;
}

static void write_page(struct text data, struct writer *out)
{
    size_t head_end = text_find(EMBEDDED(page), TEXT("</head>"));
    writer_text(out, text_upto(EMBEDDED(page), head_end));
    writer_string(out, "<style>\n");
    writer_text(out, EMBEDDED(style));
    writer_string(out, "</style>\n<script id=\"data\" type=\"application/json\">");
    writer_text(out, data);
    writer_string(out, "</script>\n<script type=\"module\">\n");
    writer_text(out, EMBEDDED(script));
    writer_string(out, "</script>\n");
    writer_text(out, text_from(EMBEDDED(page), head_end));
}

static msprint_error *write_html(const struct export_request *request, struct writer *out)
{
    struct buffer data = {0};
    msprint_error *error = compose_data(request, &data);
    if (!error)
        write_page(buffer_text(&data), out);
    buffer_deinit(&data);
    return error;
}

const struct export_format export_html = {
    .name = "html",
    .endings = ".html .htm",
    .purpose = "one page: timeline, flame graph, owners, tree",
    .unused = "",
    .content = CONTENT_PICTURE,
    .write = write_html,
};
