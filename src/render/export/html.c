/* Joins the files in page/ and the profile's data, which page/data.js describes, into one file. */
#include "render/page/axis.h"
#include "render/page/trees.h"

#include <stdlib.h>

enum { MOST_GROWERS = 10, MOST_CHANGES = 300 };
/* A count that was not asked for gets one of so many parts of the nodes that a page holds. */
enum { OTHER_COUNT_PARTS = 3 };

#define DEFAULT_THRESHOLD 0.1

static const unsigned char markup[] = {
#include "page/page.html.inc"
};

static const unsigned char style[] = {
#include "page/page.css.inc"
};

static const unsigned char script[] = {
#include "page/data.js.inc"

#include "page/nodes.js.inc"

#include "page/compare.js.inc"

#include "page/expression.js.inc"

#include "page/search.js.inc"

#include "page/state.js.inc"

#include "page/view.js.inc"

#include "page/elements.js.inc"

#include "page/pick.js.inc"

#include "page/growth.js.inc"

#include "page/overview.js.inc"

#include "page/time.js.inc"

#include "page/axes.js.inc"

#include "page/timeline.js.inc"

#include "page/trend.js.inc"

#include "page/legend.js.inc"

#include "page/flame.js.inc"

#include "page/owners.js.inc"

#include "page/changes.js.inc"

#include "page/calls.js.inc"

#include "page/main.js.inc"
};

#define EMBEDDED(bytes) ((struct text){(const char *)(bytes), sizeof(bytes)})

static void write_sentences(struct page *page, const char *key, const struct warnings *sentences)
{
    struct json *json = page->json;
    json_open(json, key, '[');
    for (const char *each = NULL; (each = warnings_next(sentences, each));)
        page_write_text(page, NULL, text_of(each));
    json_close(json, ']');
}

static void write_bands(struct page *page)
{
    struct json *json = page->json;
    json_open(json, "bands", '[');
    for (size_t band = 0; band < BAND_COUNT; band++) {
        json_open(json, NULL, '{');
        page_write_symbol(page, &page->chart.legend[band].owner);
        json_string(json, "color", page->chart.legend[band].color);
        json_bool(json, "isOwner", band < BAND_OTHER);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_snapshot(struct page *page, const struct snapshot *snapshot,
                           const struct timeline *timeline)
{
    struct json *json = page->json;
    if (timeline_is_of_runs(timeline))
        page_write_as_is(page, "name", chart_run_name(&page->chart, snapshot));
    json_string(json, "number", number_plain(snapshot->number).string);
    json_number(json, "time", snapshot->time - timeline->points->snapshot->time);
    json_number(json, "heap", snapshot->heap);
    json_number(json, "extra", snapshot->extra);
    json_number(json, "stacks", snapshot->stacks);
}

static msprint_error *write_points(struct page *page, const struct timeline *timeline)
{
    struct json *json = page->json;
    const struct selection *selection = timeline->view->selection;
    struct buffer when = {0};
    json_open(json, "points", '[');
    for (size_t i = 0; i < timeline->point_count; i++) {
        const struct point *point = &timeline->points[i];
        buffer_truncate(&when, 0);
        if (selection_has_timeline(selection) && !timeline_is_of_runs(timeline))
            axis_append_time(point->snapshot->time, selection->profile->header.time_unit, &when);
        else if (selection->provenance.ends_at_exit && i + 1 == timeline->point_count)
            buffer_append_text(&when, TEXT("the exit"));
        json_open(json, NULL, '{');
        write_snapshot(page, point->snapshot, timeline);
        json_text(json, "when", buffer_text(&when));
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

static void write_size(struct json *json, const char *key, const struct growth *growth,
                       const uint64_t *sizes, size_t tree)
{
    json_number_or_null(json, key, growth_knows_size(growth, sizes, tree), sizes[tree]);
}

static void write_grower(struct page *page, const struct timeline *timeline,
                         const struct grower *row)
{
    struct json *json = page->json;
    const uint64_t *sizes = grower_sizes(&timeline->growth, row);
    json_open(json, NULL, '{');
    page_write_symbol(page, &row->owner);
    if (call_is_code(row->number))
        json_number(json, "owner", page_owner_number(page, NEW, row->number));
    json_number(json, "growth", row->growth);
    page_write_text(page, "caller", row->caller.name);
    json_string(json, "shape", grower_shape_key(row));
    write_size(json, "start", &timeline->growth, sizes, row->ends[OLD]);
    write_size(json, "end", &timeline->growth, sizes, row->ends[NEW]);
    json_open(json, "sizes", '[');
    for (size_t i = 0; i < timeline->point_count; i++)
        if (timeline->points[i].tree)
            write_size(json, NULL, &timeline->growth, sizes,
                       (size_t)(timeline->points[i].tree - timeline->view->trees));
    json_close(json, ']');
    json_close(json, '}');
}

static void write_growers(struct page *page, const struct timeline *timeline, bool are_stopped)
{
    struct json *json = page->json;
    const struct growth *growth = &timeline->growth;
    size_t first = are_stopped ? growth->count : 0;
    size_t count = are_stopped ? growth->stopped_count : growth->count;
    size_t most = are_stopped ? growth_count_notable_stops(growth) : MOST_GROWERS;
    uint64_t rest = 0;
    json_open(json, are_stopped ? "stopped" : "growing", '{');
    json_open(json, "rows", '[');
    for (size_t i = 0; i < count; i++) {
        const struct grower *row = &growth->rows[first + i];
        if (i < most)
            write_grower(page, timeline, row);
        else
            rest = number_add_saturating(rest, row->growth);
    }
    json_close(json, ']');
    json_number(json, "count", count);
    json_number(json, "rest", rest);
    json_close(json, '}');
}

/* Its ends are written out whole, since a thinned timeline may have no points for them. */
static void write_window(struct page *page, const struct timeline *timeline)
{
    struct json *json = page->json;
    const struct growth *growth = &timeline->growth;
    const size_t ends[] = {growth->first_tree, growth->last_tree};
    json_open(json, "ends", '[');
    for (size_t i = 0; growth->has_enough_trees && i < COUNT_OF(ends); i++) {
        json_open(json, NULL, '{');
        write_snapshot(page, &timeline->view->selection->detailed[ends[i]], timeline);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_number(json, "treeCount", growth->has_enough_trees ? ends[1] - ends[0] + 1 : 0);
}

static void write_growth(struct page *page, const struct timeline *timeline)
{
    struct json *json = page->json;
    json_open(json, "growth", '{');
    write_window(page, timeline);
    write_growers(page, timeline, false);
    write_growers(page, timeline, true);
    json_close(json, '}');
}

static void write_clock(struct json *json, const struct timeline *timeline, enum time_unit unit)
{
    uint64_t start = timeline->points->snapshot->time;
    struct axis axis =
        axis_of_time(start, timeline->points[timeline->point_count - 1].snapshot->time, unit);
    json_open(json, "clock", '{');
    json_string(json, "kind", timeline_is_of_runs(timeline) ? "runs" : time_unit_name(unit));
    json_string(json, "unit", axis.unit);
    json_number(json, "scale", axis.scale);
    json_number(json, "start", start);
    json_close(json, '}');
}

static msprint_error *write_run(struct page *page, const struct export_request *request,
                                enum side side, size_t parts)
{
    struct json *json = page->json;
    const struct timeline *timeline = &page->chart.bands.sides[side];
    const struct selection *selection = timeline->view->selection;
    const msprint_profile *profile = selection->profile;
    json_open(json, side == OLD ? "baseline" : "run", '{');
    page_write_as_is(page, "command", export_command(request, profile));
    page_write_text(page, "file", buffer_text(&profile->name));
    json_number(json, "snapshotCount", selection->snapshot_count);
    json_number(json, "treeCount", selection->tree_count);
    json_bool(json, "hasTimeline", selection_has_timeline(selection) && !page->chart.is_cumulative);
    json_bool(json, "knowsPeak", selection_knows_peak(selection));
    json_number(json, "peak", (uint64_t)(timeline->peak - timeline->points));
    json_number(json, "chosen", (uint64_t)(timeline->chosen - timeline->points));
    write_clock(json, timeline, profile->header.time_unit);
    TRY(write_points(page, timeline));
    TRY(page_write_trees(page, side, parts));
    json_close(json, '}');
    return NULL;
}

static void write_diff(struct page *page, const struct changes *changes,
                       const struct ranking sides[SIDES])
{
    struct json *json = page->json;
    json_open(json, "changes", '{');
    json_number(json, "count", changes->count);
    json_open(json, "unattributed", '[');
    json_number(json, NULL, sides[OLD].tree->unattributed);
    json_number(json, NULL, sides[NEW].tree->unattributed);
    json_close(json, ']');
    json_open(json, "rows", '[');
    for (size_t i = 0; i < changes->count && i < MOST_CHANGES; i++) {
        const struct change *change = &changes->rows[i];
        enum side side = change->bytes[NEW] ? NEW : OLD;
        uint32_t symbol = sides[side].calls.nodes[change->nodes[side]].key;
        json_open(json, NULL, '{');
        page_write_symbol(page, &change->owner);
        json_number(json, "owner", page_owner_number(page, side, symbol));
        json_number(json, "old", change->bytes[OLD]);
        json_number(json, "new", change->bytes[NEW]);
        json_bool(json, "mayBeHidden", change->may_be_hidden);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static msprint_error *write_changes(struct page *page, const struct export_request *request)
{
    struct diff diff = {0};
    msprint_error *error = diff_init(&diff, request->views, request->trees);
    if (!error)
        write_diff(page, &diff.changes, diff.sides);
    diff_deinit(&diff);
    return error;
}

static msprint_error *write_data(struct page *page, const struct export_request *request,
                                 size_t parts)
{
    struct json *json = page->json;
    double threshold = request->has_threshold ? request->threshold : DEFAULT_THRESHOLD;
    json_open(json, NULL, '{');
    json_string(json, "version", MSPRINT_VERSION);
    json_string(json, "count", count_words(page->chart.count)->key);
    json_string(json, "quantity", page->chart.quantity);
    json_string(json, "whole", page->chart.whole);
    json_bool(json, "isFiltered", request->selection->provenance.caveats & CAVEAT_FILTERED);
    json_string(json, "unit", count_is_of_bytes(page->chart.count) ? "bytes" : "blocks");
    json_bool(json, "isCumulative", page->chart.is_cumulative);
    json_literal(json, "threshold", number_fixed(threshold, 3).string);
    write_bands(page);
    write_growth(page, &page->chart.bands.sides[NEW]);
    TRY(write_run(page, request, NEW, parts));
    if (request->views[OLD]) {
        TRY(write_run(page, request, OLD, parts));
        TRY(write_changes(page, request));
    }
    TRY(page_write_names(page));
    write_sentences(page, "notes", &page->chart.notes);
    if (request->warnings) {
        TRY(export_complete_warnings(request));
        write_sentences(page, "warnings", request->warnings);
    }
    json_close(json, '}');
    return chart_check(&page->chart);
}

static msprint_error *write_count(struct json *json, const struct export_request *request,
                                  size_t parts)
{
    struct page page;
    msprint_error *error = page_init(&page, json, request, DEFAULT_THRESHOLD);
    error = error ? error : write_data(&page, request, parts);
    page_deinit(&page);
    return error;
}

/* Looks at one side as the request does, but in another count. */
static msprint_error *select_count(struct export_request *request, enum side side, enum count count,
                                   struct selection *selection, struct view *view)
{
    const struct view *like = request->views[side];
    struct selection_options options = like->selection->options;
    options.count = count;
    TRY(selection_init(selection, like->selection->profile, &options));
    view_init(view, selection, &like->rules);
    request->selection = selection;
    request->views[side] = view;
    return NULL;
}

/* Another count may lack the tree that was chosen, and then opens on its largest. */
static msprint_error *choose_tree(struct export_request *request, enum side side)
{
    struct view *view = request->views[side];
    msprint_error *error = view_choose(view, request->at[side], &request->trees[side]);
    if (!error || error->kind != ERROR_REFUSED)
        return error;
    error_destroy(error);
    return view_choose(view, (struct tree_choice){0}, &request->trees[side]);
}

/* Writes nothing if a side has no tree of that count. The first count has given the warnings. */
static msprint_error *write_other_count(struct json *json, struct export_request request,
                                        enum count count)
{
    struct selection selections[SIDES] = {0};
    struct view views[SIDES] = {0};
    msprint_error *error = NULL;
    request.warnings = NULL;
    for (enum side side = OLD; !error && side < SIDES; side++)
        if (request.views[side])
            error = select_count(&request, side, count, &selections[side], &views[side]);
    if (!error && request.views[OLD]) {
        error = diff_prepare(request.views);
        error = error ? error : choose_tree(&request, OLD);
    }
    error = error ? error : choose_tree(&request, NEW);
    if (!error) {
        error = write_count(json, &request, OTHER_COUNT_PARTS);
    } else if (error->kind == ERROR_REFUSED) {
        error_destroy(error);
        error = NULL;
    }
    for (enum side side = OLD; side < SIDES; side++) {
        view_deinit(&views[side]);
        selection_deinit(&selections[side]);
    }
    return error;
}

/* Only a profile with no timeline has its other counts wherever it has bytes. */
static bool offers_count(const struct export_request *request, enum count count)
{
    for (enum side side = OLD; side < SIDES; side++) {
        const struct selection *selection =
            request->views[side] ? request->views[side]->selection : NULL;
        if (selection && (selection_has_timeline(selection) || !export_has_count(selection, count)))
            return false;
    }
    return count != export_count(request->selection);
}

static msprint_error *compose_data(const struct export_request *request, struct buffer *data)
{
    struct writer writer;
    TRY(writer_init(&writer, WRITER_CAPACITY, drain_to_buffer, data));
    struct json json = {.out = &writer};
    json_open(&json, NULL, '[');
    msprint_error *error = write_count(&json, request, 1);
    for (enum count count = 0; !error && count < COUNT_KINDS; count++)
        if (offers_count(request, count))
            error = write_other_count(&json, *request, count);
    json_close(&json, ']');
    error = error ? error : writer_flush(&writer);
    writer_deinit(&writer);
    return error;
}

static void write_page(struct text data, struct writer *out)
{
    size_t head_end = text_find(EMBEDDED(markup), TEXT("</head>"));
    writer_text(out, text_upto(EMBEDDED(markup), head_end));
    writer_string(out, "<style>\n");
    writer_text(out, EMBEDDED(style));
    writer_string(out, "</style>\n<script id=\"data\" type=\"application/json\">");
    writer_text(out, data);
    writer_string(out, "</script>\n<script type=\"module\">\n");
    writer_text(out, EMBEDDED(script));
    writer_string(out, "</script>\n");
    writer_text(out, text_from(EMBEDDED(markup), head_end));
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
    .takes_baseline = true,
    .write = write_html,
};
