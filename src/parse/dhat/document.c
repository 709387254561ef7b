/*
 * Jansson parses the whole file into a tree of values. We copy what we need out of that tree, and
 * free it before the profile is built. Two things follow from using such a tree:
 *
 * It takes about 13 times the size of a real file, but 75 times that of "[{},{},...]". So besides
 * limiting the file's size, we estimate the tree's from the punctuation before we parse anything.
 *
 * Its values do not know their lines. So an error about a value finds its line by a text search.
 */
#include "parse/dhat/document.h"

#include "base/library.h"

#include <stdlib.h>

void dhat_document_deinit(struct dhat_document *document)
{
    buffer_deinit(&document->mode);
    buffer_deinit(&document->command);
    buffer_deinit(&document->time_unit);
    buffer_deinit(&document->byte_unit);
    buffer_deinit(&document->provenance);
    buffer_deinit(&document->frames);
    free(document->points);
    free(document->steps);
}

#ifdef HAVE_JANSSON
#include "model/record.h"
#include "parse/syntax.h"

#include <inttypes.h>
#include <jansson.h>

#define JANSSON_FUNCTIONS(X)                                                                       \
    X(json_loadb)                                                                                  \
    X(json_delete)                                                                                 \
    X(json_object_get)                                                                             \
    X(json_array_size)                                                                             \
    X(json_array_get)                                                                              \
    X(json_string_value)                                                                           \
    X(json_string_length)                                                                          \
    X(json_integer_value)                                                                          \
    X(json_real_value)

enum { FORMAT_VERSION = 2 };
/* Together, these keep the reading of any one file under 2 GB. */
enum {
    LIMIT_SIZE = 64 * 1024 * 1024,
    LIMIT_JSON_TREE = 1500 * 1000 * 1000,
    LIMIT_FRAMES = 6000000, /* a frame can take two bytes in the file, and 170 in the profile */
    LIMIT_FRAME_TABLE = 500000,
};

#define FEWER_CALLERS "; give Valgrind a smaller --num-callers"
/* Below this, a double holds every whole number. */
#define EXACT_REALS 0x1p53

struct reader {
    struct dhat_document *document;
    struct {
        JANSSON_FUNCTIONS(LIBRARY_POINTER)
    } call;
    json_t *root;
    struct text json;  /* the text that root was parsed from */
    const char *place; /* where in the text an error is; NULL for the end */
};

static const struct {
    const char *bytes;
    const char *blocks;
} figure_keys[DHAT_FIGURES] = {{"tb", "tbk"}, {"gb", "gbk"}, {"eb", "ebk"}};

/* The text that follows a top-level key; empty if the key is missing. */
static struct text text_after_key(const struct reader *reader, const char *key)
{
    for (struct text rest = reader->json; rest.length;) {
        text_split(&rest, '"');
        if (text_take(&rest, text_of(key)) && text_take(&rest, TEXT("\"")) &&
            text_starts(text_trim_start(rest), TEXT(":")))
            return rest;
    }
    return text_from(reader->json, reader->json.length);
}

/* Where a program point starts. The points before it are objects with no braces inside. */
static const char *place_of_point(const struct reader *reader, size_t index)
{
    struct text rest = text_after_key(reader, "pps");
    for (size_t i = 0; i < index; i++)
        text_split(&rest, '}');
    text_split(&rest, index ? ',' : '[');
    return text_trim_start(rest).data;
}

/* Looks up a top-level key, and makes it the place of any error that follows. */
static const json_t *find_key(struct reader *reader, const char *key)
{
    reader->place = text_after_key(reader, key).data;
    return reader->call.json_object_get(reader->root, key);
}

static msprint_error *wrong_value(const json_t *value, const char *key, const char *fault)
{
    return value ? error_create(ERROR_DAMAGED, "\"%s\" holds %s", key, fault)
                 : error_create(ERROR_DAMAGED, "\"%s\" is missing", key);
}

static msprint_error *read_text(const struct reader *reader, const json_t *value, const char *key,
                                struct buffer *out)
{
    if (!json_is_string(value))
        return wrong_value(value, key, "something other than a string");
    buffer_append_printable(out, (struct text){reader->call.json_string_value(value),
                                               reader->call.json_string_length(value)});
    return buffer_check(out);
}

static msprint_error *read_count(const struct reader *reader, const json_t *value, const char *key,
                                 uint64_t *count)
{
    if (!json_is_number(value))
        return wrong_value(value, key, "something other than a number");
    json_int_t integer = reader->call.json_integer_value(value);
    double real = reader->call.json_real_value(value);
    if (integer < 0 || real < 0)
        return wrong_value(value, key, "a negative number");
    if (real >= EXACT_REALS)
        return wrong_value(value, key, "a number too large to read exactly");
    if (real > (double)(uint64_t)real)
        return wrong_value(value, key, "a fraction");
    *count = json_is_integer(value) ? (uint64_t)integer : (uint64_t)real;
    return NULL;
}

static msprint_error *read_figure(const struct reader *reader, const json_t *point, const char *key,
                                  uint64_t *figure, uint64_t *sum)
{
    TRY(read_count(reader, reader->call.json_object_get(point, key), key, figure));
    if (__builtin_add_overflow(*sum, *figure, sum))
        return error_create(ERROR_DAMAGED, "the sum of \"%s\" is past the limit of 2^64 - 1", key);
    return NULL;
}

static msprint_error *read_stack(const struct reader *reader, const json_t *stack,
                                 struct dhat_point *point)
{
    struct dhat_document *document = reader->document;
    if (!json_is_array(stack))
        return error_create(ERROR_DAMAGED, "the program point has no array \"fs\" of its frames");
    size_t depth = reader->call.json_array_size(stack);
    if (depth > LIMIT_DEPTH)
        return error_create(ERROR_REFUSED, "the stack is deeper than the limit of 10,000");
    if (document->step_count + depth > LIMIT_FRAMES)
        return error_create(ERROR_REFUSED,
                            "more frames in all than the limit of 6,000,000" FEWER_CALLERS);
    if (!ARRAY_RESERVE(document->steps, document->step_capacity, document->step_count + depth))
        return error_no_memory();
    point->first_step = (uint32_t)document->step_count;
    point->depth = (uint32_t)depth;
    for (size_t i = 0; i < depth; i++) {
        uint64_t index = 0;
        TRY(read_count(reader, reader->call.json_array_get(stack, i), "fs", &index));
        if (index >= document->frame_count)
            return error_create(ERROR_DAMAGED,
                                "\"fs\" holds the index %" PRIu64
                                ", past the frame table's %zu entries",
                                index, document->frame_count);
        document->steps[document->step_count++] = (uint32_t)index;
    }
    return NULL;
}

static msprint_error *read_point(const struct reader *reader, const json_t *object)
{
    struct dhat_document *document = reader->document;
    struct dhat_point point = {0};
    if (!json_is_object(object))
        return wrong_value(object, "pps", "something other than an object");
    size_t figures = document->has_lifetimes ? DHAT_FIGURES : DHAT_TOTAL + 1;
    for (size_t i = 0; i < figures; i++) {
        TRY(read_figure(reader, object, figure_keys[i].bytes, &point.amounts[i].bytes,
                        &document->sums[i].bytes));
        TRY(read_figure(reader, object, figure_keys[i].blocks, &point.amounts[i].blocks,
                        &document->sums[i].blocks));
    }
    TRY(read_stack(reader, reader->call.json_object_get(object, "fs"), &point));
    if (!ARRAY_RESERVE(document->points, document->point_capacity, document->point_count + 1))
        return error_no_memory();
    document->points[document->point_count++] = point;
    return NULL;
}

static msprint_error *read_points(struct reader *reader)
{
    const json_t *points = find_key(reader, "pps");
    if (!json_is_array(points))
        return wrong_value(points, "pps", "something other than an array");
    for (size_t i = 0; i < reader->call.json_array_size(points); i++) {
        msprint_error *error = read_point(reader, reader->call.json_array_get(points, i));
        if (error) {
            reader->place = place_of_point(reader, i);
            return error;
        }
    }
    return NULL;
}

static msprint_error *read_frames(struct reader *reader)
{
    struct dhat_document *document = reader->document;
    const json_t *frames = find_key(reader, "ftbl");
    if (!json_is_array(frames))
        return wrong_value(frames, "ftbl", "something other than an array");
    document->frame_count = reader->call.json_array_size(frames);
    if (document->frame_count > LIMIT_FRAME_TABLE)
        return error_create(ERROR_REFUSED, "the frame table is longer than the limit of 500,000");
    for (size_t i = 0; i < document->frame_count; i++) {
        TRY(read_text(reader, reader->call.json_array_get(frames, i), "ftbl", &document->frames));
        buffer_append_text(&document->frames, TEXT("\n"));
    }
    return buffer_check(&document->frames);
}

static msprint_error *read_header(struct reader *reader)
{
    struct dhat_document *document = reader->document;
    uint64_t version = 0;
    TRY(read_count(reader, find_key(reader, "dhatFileVersion"), "dhatFileVersion", &version));
    if (version != FORMAT_VERSION)
        return error_create(ERROR_REFUSED,
                            "this is version %" PRIu64 " of DHAT's format, and msprint reads "
                            "version 2, which Valgrind writes from 3.17 on",
                            version);
    const json_t *lifetimes = find_key(reader, "bklt");
    if (!json_is_boolean(lifetimes))
        return wrong_value(lifetimes, "bklt", "something other than true or false");
    document->has_lifetimes = json_is_true(lifetimes);
    if (reader->call.json_object_get(reader->root, DHAT_PROVENANCE_KEY))
        TRY(read_text(reader, find_key(reader, DHAT_PROVENANCE_KEY), DHAT_PROVENANCE_KEY,
                      &document->provenance));
    TRY(read_text(reader, find_key(reader, "mode"), "mode", &document->mode));
    TRY(read_text(reader, find_key(reader, "tu"), "tu", &document->time_unit));
    TRY(read_text(reader, find_key(reader, "cmd"), "cmd", &document->command));
    if (reader->call.json_object_get(reader->root, "bsu"))
        TRY(read_text(reader, find_key(reader, "bsu"), "bsu", &document->byte_unit));
    if (document->has_lifetimes)
        TRY(read_count(reader, find_key(reader, "tg"), "tg", &document->peak_time));
    return read_count(reader, find_key(reader, "te"), "te", &document->exit_time);
}

/* An upper bound on Jansson's tree, from what it allocates for each value on a 64-bit system. */
static uint64_t estimate_json_tree(struct text json)
{
    static const uint8_t costs[UINT8_MAX + 1] = {
        ['{'] = 224, /* an object and its first buckets */
        [':'] = 112, /* a member, and its part of the buckets that are added later */
        ['['] = 160, /* an array, its first slots and its first number */
        [','] = 48,  /* another number and its slot */
        ['"'] = 24,  /* half of what a string takes beyond a number */
    };
    uint64_t bytes = 0;
    for (size_t i = 0; i < json.length; i++)
        bytes += costs[(uint8_t)json.data[i]];
    return bytes + json.length;
}

static msprint_error *describe_syntax_error(struct reader *reader, const json_error_t *fault)
{
    if (json_error_code(fault) == json_error_out_of_memory || !fault->text[0])
        return error_no_memory();
    struct text unread = text_from(reader->json, (size_t)fault->position);
    reader->place = unread.data;
    if (!unread.length)
        return error_create(ERROR_DAMAGED, "the DHAT file is cut short: its JSON does not end");
    struct buffer words = {0};
    buffer_append_printable(&words, text_of(fault->text));
    msprint_error *error = words.failed
                               ? error_no_memory()
                               : error_create(ERROR_DAMAGED, "bad JSON: %s", buffer_string(&words));
    buffer_deinit(&words);
    return error;
}

/* Parses the value at the start of reader->json, and shortens that text to it. */
static msprint_error *parse_json(struct reader *reader)
{
    static const struct library library = LIBRARY_JANSSON;
    TRY(library_load(&library, JANSSON_FUNCTIONS(LIBRARY_NAME), &reader->call));
    struct text json = reader->json;
    reader->place = json.data;
    if (estimate_json_tree(json) > LIMIT_JSON_TREE)
        return error_create(ERROR_REFUSED, "the DHAT file has so many JSON values that they would "
                                           "pass the limit of 1.5 GB in memory" FEWER_CALLERS);
    size_t flags = JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL;
    json_error_t outcome = {0};
    reader->root = reader->call.json_loadb(json.data, json.length, flags, &outcome);
    /* A long run's sum of lifetimes outgrows Jansson's integers. */
    if (!reader->root && json_error_code(&outcome) == json_error_numeric_overflow)
        reader->root = reader->call.json_loadb(json.data, json.length,
                                               flags | JSON_DECODE_INT_AS_REAL, &outcome);
    if (!reader->root)
        return describe_syntax_error(reader, &outcome);
    reader->json.length = (size_t)outcome.position;
    return NULL;
}

/*
 * In a log, the JSON starts at the last brace before its version. If the text starts with a brace,
 * as a log in JSON does, only a brace right before the version can start another value.
 */
static size_t find_start(struct text text)
{
    size_t key = text_find(text, TEXT(DHAT_VERSION_KEY));
    size_t brace = text_find_last(text_upto(text, key), '{');
    if (key == TEXT_NOT_FOUND || brace == TEXT_NOT_FOUND ||
        !text_trim(text_upto(text, brace)).length)
        return 0;
    bool opens_value = text_ends(text_trim_end(text_upto(text, key)), TEXT("{"));
    return opens_value || !text_starts(text_trim_start(text), TEXT("{")) ? brace : 0;
}

static msprint_error *read_document(struct reader *reader, struct text text)
{
    size_t start = find_start(text);
    reader->json = text_from(text, start);
    TRY(parse_json(reader));
    TRY(read_header(reader));
    TRY(read_frames(reader));
    TRY(read_points(reader));
    struct text after = text_trim_start(text_from(text, start + reader->json.length));
    size_t second = text_find(after, TEXT(DHAT_VERSION_KEY));
    reader->place = after.data + (second == TEXT_NOT_FOUND ? 0 : second);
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
                                "the DHAT file is larger than the limit of 64 MiB" FEWER_CALLERS);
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
    struct reader reader = {.document = document};
    msprint_error *error = read_stream(stream, &json);
    error = error ? error : escape_stray_bytes(&json);
    struct text text = buffer_text(&json);
    error = error ? error : read_document(&reader, text);
    if (error && error->kind != ERROR_SYSTEM) {
        const char *place = reader.place ? reader.place : text.data + text.length;
        error = error_at_line(error, line_of(text, place));
    }
    if (reader.root)
        reader.call.json_delete(reader.root);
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
