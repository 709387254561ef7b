#include "analyze/tree_reader.h"
#include "render/answers/layout.h"
#include "render/formats.h"

#include <stdlib.h>

/*
 * jq 1.6 reads 256 levels and spends three on each level of a tree. So a node this deep has no
 * "children", but all of its "descendants" in one list, in pre-order, each with its "depth".
 */
enum { NESTED_DEPTH = 80 };

static void write_optional_text(struct json *json, const char *key, struct text value)
{
    if (value.length)
        json_text(json, key, value);
    else
        json_literal(json, key, "null");
}

static void write_frame(struct json *json, const struct frame *frame)
{
    json_text(json, "name", frame->function.length ? frame->function : TEXT("???"));
    /* A string, since a double cannot hold every address. */
    struct numeral address = number_address(frame->address);
    write_optional_text(json, "address", text_of(frame->has_address ? address.string : ""));
    write_optional_text(json, "file", frame->file);
    json_number_or_null(json, "line", frame->line, frame->line);
    write_optional_text(json, "object", frame->object);
    if (frame->is_lump)
        json_number(json, "places", frame->places);
}

/* A frame is in many nodes, so its members are made into JSON once. */
struct frame_texts {
    struct writer writer;
    struct buffer text;
    struct extent {
        size_t start;
        size_t length; /* 0 until it is made */
    } * extents;       /* by frame */
    size_t capacity;
};

static msprint_error *make_frame_texts(struct frame_texts *texts, const struct frames *frames,
                                       const msprint_node *root)
{
    if (!ARRAY_RESERVE_ZEROED(texts->extents, texts->capacity, frames->first + frames->count))
        return error_no_memory();
    for (const msprint_node *node = root; node < root + root->span; node++) {
        struct extent *extent = &texts->extents[node->frame];
        if (extent->length)
            continue;
        extent->start = texts->text.length;
        write_frame(&(struct json){&texts->writer, true}, node_frame(node, frames));
        TRY(writer_flush(&texts->writer));
        extent->length = texts->text.length - extent->start;
    }
    return NULL;
}

static void close_nodes(struct json *json, size_t *open, size_t depth)
{
    for (; *open > depth; --*open) {
        json_close(json, ']');
        json_close(json, '}');
    }
}

static void write_tree(struct json *json, const struct frame_texts *texts, const msprint_node *root)
{
    size_t open = 0;
    for (const msprint_node *node = root; node < root + root->span; node++) {
        close_nodes(json, &open, node->depth);
        json_open(json, node == root ? "tree" : NULL, '{');
        json_number(json, "bytes", node->bytes);
        struct extent extent = texts->extents[node->frame];
        writer_put(json->out, texts->text.data + extent.start, extent.length);
        if (node->depth > NESTED_DEPTH) {
            json_number(json, "depth", node->depth);
            json_close(json, '}');
            continue;
        }
        json_open(json, "children", '[');
        open++;
        if (node->depth == NESTED_DEPTH && node->span > 1) {
            json_close(json, ']');
            json_open(json, "descendants", '[');
        }
    }
    close_nodes(json, &open, 0);
}

static msprint_error *write_snapshot(struct json *json, struct tree_reader *reader,
                                     const struct snapshot *snapshot, struct frame_texts *texts)
{
    if (snapshot->kind != SNAPSHOT_PLAIN) {
        TRY(tree_reader_read(reader, snapshot));
        TRY(make_frame_texts(texts, &reader->frames, reader->tree.nodes));
    }
    json_open(json, NULL, '{');
    json_number(json, "number", snapshot->number);
    json_number(json, "time", snapshot->time);
    json_number(json, "total", snapshot_total(snapshot));
    json_number(json, "heap", snapshot->heap);
    json_number(json, "extra", snapshot->extra);
    json_number(json, "stacks", snapshot->stacks);
    json_text(json, "kind", snapshot_kind_name((enum snapshot_kind)snapshot->kind));
    if (snapshot->is_tally)
        json_bool(json, "tally", true);
    if (snapshot->kind != SNAPSHOT_PLAIN)
        write_tree(json, texts, reader->tree.nodes);
    else
        json_literal(json, "tree", "null");
    json_close(json, '}');
    return NULL;
}

static void write_description(struct json *json, struct text lines)
{
    json_open(json, "description", '[');
    while (lines.length) {
        struct text line = text_split(&lines, '\n');
        text_take(&line, TEXT("desc:"));
        json_text(json, NULL, text_trim(provenance_without_keys(line)));
    }
    json_close(json, ']');
}

static msprint_error *write_json(const struct export_request *request, struct writer *out)
{
    struct selection *selection = request->selection;
    struct json json = {.out = out};
    json_begin_document(&json);
    json_profile_members(&json, selection);
    write_description(&json, buffer_text(&selection->profile->header.description));
    json_number(&json, "peak_snapshot", selection_peak(selection)->number);
    json_open(&json, "snapshots", '[');
    struct tree_reader reader = tree_reader_create(selection, request->threshold);
    struct frame_texts texts = {0};
    msprint_error *error =
        writer_init(&texts.writer, WRITER_CAPACITY, drain_to_buffer, &texts.text);
    for (size_t i = 0; !error && i < selection->snapshot_count; i++)
        error = write_snapshot(&json, &reader, &selection->snapshots[i], &texts);
    writer_deinit(&texts.writer);
    buffer_deinit(&texts.text);
    free(texts.extents);
    tree_reader_deinit(&reader);
    TRY(error ? error : export_complete_warnings(request));
    json_close(&json, ']');
    json_end_document(&json, request->warnings);
    return NULL;
}

const struct export_format export_json = {
    .name = "json",
    .endings = ".json",
    .purpose = "every snapshot and tree",
    .unused = "at by own innermost full-names",
    .content = CONTENT_PROFILE,
    .write = write_json,
};
