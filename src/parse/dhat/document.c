/*
 * The keys may come in any order, since tools such as jq sort them. So what depends on another
 * key, such as an index on the frame table, is noted with its place and checked at the end.
 */
#include "parse/dhat/document.h"

#include "parse/dhat/json_reader.h"

#include <stdlib.h>

void dhat_document_deinit(struct dhat_document *document)
{
    buffer_deinit(&document->mode);
    buffer_deinit(&document->command);
    buffer_deinit(&document->time_unit);
    buffer_deinit(&document->byte_unit);
    buffer_deinit(&document->frames);
    free(document->points);
    free(document->steps);
}

#ifdef HAVE_JANSSON
#include "model/record.h"
#include "parse/syntax.h"

#include <inttypes.h>

enum { FORMAT_VERSION = 2 };
/* A frame takes two bytes in the file and over a hundred in a tree, so both are limited. */
enum { LIMIT_SIZE = 256 * 1024 * 1024, LIMIT_FRAMES = 20000000 };

#define FEWER_CALLERS "; give Valgrind a smaller --num-callers"

struct reading {
    struct dhat_document *document;
    struct json_reader json;
    const char *key;    /* of the member that is being read */
    unsigned seen_keys; /* a bit for each enum member */
    uint64_t highest_index;
    const char *highest_index_place;
    const char *lifeless_place; /* of the first point that lacks a figure of live blocks */
    const char *lifeless_key;
};

static const struct {
    const char *bytes;
    const char *blocks;
} figure_keys[DHAT_FIGURES] = {{"tb", "tbk"}, {"gb", "gbk"}, {"eb", "ebk"}};

static msprint_error *take_count(struct reading *reading, uint64_t *count)
{
    TRY(json_reader_take(&reading->json));
    return json_reader_count(&reading->json, reading->json.value, reading->key, count);
}

static msprint_error *take_text(struct reading *reading, struct buffer *out)
{
    struct text text = TEXT("");
    TRY(json_reader_take(&reading->json));
    TRY(json_reader_text(&reading->json, reading->json.value, reading->key, &text));
    buffer_append_printable(out, text);
    return buffer_check(out);
}

static msprint_error *read_figure(struct reading *reading, const char *key, bool needs_lifetimes,
                                  uint64_t *figure, uint64_t *sum)
{
    const struct json_reader *json = &reading->json;
    const json_t *value = json->call.json_object_get(json->value, key);
    if (value || !needs_lifetimes) {
        TRY(json_reader_count(json, value, key, figure));
    } else if (!reading->lifeless_place) {
        reading->lifeless_place = json->place;
        reading->lifeless_key = key;
    }
    if (__builtin_add_overflow(*sum, *figure, sum))
        return error_create(ERROR_DAMAGED, "the sum of \"%s\" is past the limit of 2^64 - 1", key);
    return NULL;
}

static msprint_error *too_many_frames(void)
{
    return error_create(ERROR_REFUSED,
                        "more frames in all than the limit of 20,000,000" FEWER_CALLERS);
}

static msprint_error *read_stack(struct reading *reading, struct dhat_point *point)
{
    struct dhat_document *document = reading->document;
    const struct json_reader *json = &reading->json;
    const json_t *stack = json->call.json_object_get(json->value, "fs");
    if (!json_is_array(stack))
        return error_create(ERROR_DAMAGED, "the program point has no array \"fs\" of its frames");
    size_t depth = json->call.json_array_size(stack);
    if (depth > LIMIT_DEPTH)
        return error_create(ERROR_REFUSED, "the stack is deeper than the limit of 10,000");
    if (document->step_count + depth > LIMIT_FRAMES)
        return too_many_frames();
    if (!ARRAY_RESERVE(document->steps, document->step_capacity, document->step_count + depth))
        return error_no_memory();
    point->first_step = (uint32_t)document->step_count;
    point->depth = (uint32_t)depth;
    for (size_t i = 0; i < depth; i++) {
        uint64_t index = 0;
        TRY(json_reader_count(json, json->call.json_array_get(stack, i), "fs", &index));
        if (index > reading->highest_index || !reading->highest_index_place) {
            reading->highest_index = index;
            reading->highest_index_place = json->place;
        }
        document->steps[document->step_count++] = (uint32_t)index;
    }
    return NULL;
}

static msprint_error *read_point(void *context)
{
    struct reading *reading = context;
    struct dhat_document *document = reading->document;
    struct dhat_point point = {0};
    TRY(json_reader_take(&reading->json));
    if (!json_is_object(reading->json.value))
        return error_create(ERROR_DAMAGED, "\"pps\" holds something other than an object");
    for (size_t i = 0; i < DHAT_FIGURES; i++) {
        TRY(read_figure(reading, figure_keys[i].bytes, i != DHAT_TOTAL, &point.amounts[i].bytes,
                        &document->sums[i].bytes));
        TRY(read_figure(reading, figure_keys[i].blocks, i != DHAT_TOTAL, &point.amounts[i].blocks,
                        &document->sums[i].blocks));
    }
    TRY(read_stack(reading, &point));
    if (!ARRAY_RESERVE(document->points, document->point_capacity, document->point_count + 1))
        return error_no_memory();
    document->points[document->point_count++] = point;
    return NULL;
}

static msprint_error *read_frame(void *context)
{
    struct reading *reading = context;
    TRY(take_text(reading, &reading->document->frames));
    buffer_append_text(&reading->document->frames, TEXT("\n"));
    if (++reading->document->frame_count > LIMIT_FRAMES)
        return too_many_frames();
    return buffer_check(&reading->document->frames);
}

static msprint_error *read_version(struct reading *reading)
{
    uint64_t version = 0;
    TRY(take_count(reading, &version));
    if (version == FORMAT_VERSION)
        return NULL;
    return error_create(ERROR_REFUSED,
                        "this is version %" PRIu64 " of DHAT's format, and msprint reads version "
                        "2, which Valgrind writes from 3.17 on",
                        version);
}

static msprint_error *read_has_lifetimes(struct reading *reading)
{
    TRY(json_reader_take(&reading->json));
    if (!json_is_boolean(reading->json.value))
        return error_create(ERROR_DAMAGED, "\"bklt\" holds something other than true or false");
    reading->document->has_lifetimes = json_is_true(reading->json.value);
    return NULL;
}

enum member {
    KEY_VERSION,
    KEY_MODE,
    KEY_LIFETIMES,
    KEY_TIME_UNIT,
    KEY_COMMAND,
    KEY_EXIT_TIME,
    KEY_POINTS,
    KEY_FRAMES,
    KEY_PEAK_TIME, /* only with lifetimes */
    KEY_BYTE_UNIT, /* optional */
    KEY_OTHER,
};

static const char *const member_keys[KEY_OTHER] = {
    "dhatFileVersion", "mode", "bklt", "tu", "cmd", "te", "pps", "ftbl", "tg", "bsu",
};

static msprint_error *read_value(struct reading *reading, enum member member)
{
    struct dhat_document *document = reading->document;
    switch (member) {
    case KEY_VERSION:
        return read_version(reading);
    case KEY_MODE:
        return take_text(reading, &document->mode);
    case KEY_LIFETIMES:
        return read_has_lifetimes(reading);
    case KEY_TIME_UNIT:
        return take_text(reading, &document->time_unit);
    case KEY_COMMAND:
        return take_text(reading, &document->command);
    case KEY_EXIT_TIME:
        return take_count(reading, &document->exit_time);
    case KEY_POINTS:
        return json_reader_elements(&reading->json, read_point, reading);
    case KEY_FRAMES:
        return json_reader_elements(&reading->json, read_frame, reading);
    case KEY_PEAK_TIME:
        return take_count(reading, &document->peak_time);
    case KEY_BYTE_UNIT:
        return take_text(reading, &document->byte_unit);
    default:
        return json_reader_take(&reading->json);
    }
}

static msprint_error *read_member(void *context)
{
    struct reading *reading = context;
    struct text key = TEXT("");
    TRY(json_reader_text(&reading->json, reading->json.value, "", &key));
    enum member member = KEY_VERSION;
    while (member < KEY_OTHER && !text_equals(key, text_of(member_keys[member])))
        member++;
    if (member < KEY_OTHER) {
        reading->key = member_keys[member];
        if (reading->seen_keys >> member & 1)
            return error_create(ERROR_DAMAGED, "\"%s\" comes twice", reading->key);
        reading->seen_keys |= 1U << member;
    }
    return read_value(reading, member);
}

static msprint_error *check_whole(struct reading *reading)
{
    const struct dhat_document *document = reading->document;
    size_t needed = document->has_lifetimes ? KEY_BYTE_UNIT : KEY_PEAK_TIME;
    for (size_t member = 0; member < needed; member++)
        if (!(reading->seen_keys >> member & 1))
            return error_create(ERROR_DAMAGED, "the DHAT file that ends here has no \"%s\"",
                                member_keys[member]);
    if (document->has_lifetimes && reading->lifeless_place) {
        reading->json.place = reading->lifeless_place;
        return error_create(ERROR_DAMAGED, "\"%s\" is missing", reading->lifeless_key);
    }
    if (!reading->highest_index_place || reading->highest_index < document->frame_count)
        return NULL;
    reading->json.place = reading->highest_index_place;
    return error_create(ERROR_DAMAGED,
                        "\"fs\" holds the index %" PRIu64 ", past the frame table's %zu entries",
                        reading->highest_index, document->frame_count);
}

/* In a log, the JSON starts at the last brace before its version. */
static size_t find_start(struct text text)
{
    size_t key = text_find(text, TEXT(DHAT_VERSION_KEY));
    size_t brace = text_find_last(text_upto(text, key), '{');
    bool is_in_log = key != TEXT_NOT_FOUND && brace != TEXT_NOT_FOUND &&
                     !text_starts(text_trim_start(text), TEXT("{"));
    return is_in_log ? brace : 0;
}

static msprint_error *read_text(struct reading *reading, struct text text)
{
    struct json_reader *json = &reading->json;
    size_t start = find_start(text);
    TRY(json_reader_init(json, text_from(text, start)));
    TRY(json_reader_members(json, read_member, reading));
    TRY(check_whole(reading));
    struct text after = text_trim_start(json->rest);
    size_t second = text_find(after, TEXT(DHAT_VERSION_KEY));
    json->place = after.data + (second == TEXT_NOT_FOUND ? 0 : second);
    if (second != TEXT_NOT_FOUND)
        return error_create(ERROR_DAMAGED, "a second DHAT profile starts here; split the file");
    if (after.length && !start)
        return syntax_unexpected("nothing after the JSON", text_before(after, '\n'));
    return NULL;
}

static msprint_error *read_stream(struct stream *stream, struct buffer *out)
{
    for (struct text chunk; (chunk = stream_available(stream)).length;) {
        if (chunk.length > LIMIT_SIZE - out->length)
            return error_create(ERROR_REFUSED,
                                "the DHAT file is larger than the limit of 256 MiB" FEWER_CALLERS);
        buffer_append_text(out, chunk);
        TRY(buffer_check(out));
        stream_skip(stream, chunk.length);
    }
    return stream_check(stream);
}

/* The bytes that start the text and are UTF-8. */
static struct text take_utf8(struct text *rest)
{
    size_t length = 0;
    for (size_t step = 1; step && length < rest->length; length += step)
        step = (unsigned char)rest->data[length] < 0x80
                   ? 1
                   : text_utf8_length(text_from(*rest, length));
    struct text taken = text_upto(*rest, length);
    *rest = text_from(*rest, length);
    return taken;
}

/* Valgrind copies paths and arguments byte for byte, but Jansson takes only UTF-8. */
static msprint_error *escape_stray_bytes(struct buffer *json)
{
    struct text rest = buffer_text(json);
    struct text good = take_utf8(&rest);
    if (!rest.length)
        return NULL;
    struct buffer escaped = {0};
    buffer_append_text(&escaped, good);
    while (rest.length && escaped.length <= LIMIT_SIZE && !escaped.failed) {
        char escape[TEXT_ESCAPE_SIZE];
        buffer_append_text(&escaped, TEXT("\\"));
        buffer_append_text(&escaped, text_next_printable(&rest, escape));
        buffer_append_text(&escaped, take_utf8(&rest));
    }
    buffer_deinit(json);
    *json = escaped;
    TRY(buffer_check(json));
    return rest.length ? error_create(ERROR_DAMAGED, "the DHAT file is not text") : NULL;
}

static uint64_t line_of(struct text text, const char *place)
{
    uint64_t line = 1;
    for (const char *at = text.data; at < place && at + 1 < text.data + text.length; at++)
        line += *at == '\n';
    return line;
}

msprint_error *dhat_document_read(struct dhat_document *document, struct stream *stream)
{
    struct buffer json = {0};
    struct reading reading = {.document = document};
    msprint_error *error = read_stream(stream, &json);
    error = error ? error : escape_stray_bytes(&json);
    struct text text = buffer_text(&json);
    error = error ? error : read_text(&reading, text);
    if (error && error->kind != ERROR_SYSTEM) {
        const char *place = reading.json.place ? reading.json.place : text.data + text.length;
        error = error_at_line(error, line_of(text, place));
    }
    json_reader_deinit(&reading.json);
    buffer_deinit(&json);
    return error;
}

#else

msprint_error *dhat_document_read(struct dhat_document *document, struct stream *stream)
{
    static const struct library library = LIBRARY_JANSSON;
    (void)document;
    (void)stream;
    return library_not_built(&library, "open the file in Valgrind's dh_view.html");
}

#endif
