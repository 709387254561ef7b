/* pprof's profile.proto, before compression. An id is a symbol's number + 1. */
#include "render/formats.h"

#include <inttypes.h>
#include <stdlib.h>

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2, LONGEST_VARINT = 10 };

/* Field numbers. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_COMMENT = 13,
};
enum { TYPE_NAME = 1, TYPE_UNIT = 2 };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUE = 2 };
enum { MAPPING_ID = 1, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINES = 10 };
enum { LOCATION_ID = 1, LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER = 2 };
enum { FUNCTION_ID = 1, FUNCTION_NAME = 2, FUNCTION_FILE = 4 };

enum { ONLY_MAPPING = 1 };

/* A message of a few numbers. */
struct message {
    char bytes[8 * (1 + LONGEST_VARINT)];
    size_t length;
};

/* The packed ids of the locations from the allocator out to a node. */
struct path {
    char ids[LIMIT_DEPTH * LONGEST_VARINT];
    size_t ends[LIMIT_DEPTH + 1]; /* by depth */
};

struct encoder {
    struct writer *out;
    uint64_t string_count;
    struct buffer scratch;
};

static size_t encode_varint(char *bytes, uint64_t value)
{
    size_t length = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[length++] = (char)((value & 0x7F) | 0x80);
    bytes[length++] = (char)value;
    return length;
}

static void add_key(struct message *message, unsigned field, unsigned wire, uint64_t value)
{
    message->length += encode_varint(message->bytes + message->length, field << 3 | wire);
    message->length += encode_varint(message->bytes + message->length, value);
}

static void add_number(struct message *message, unsigned field, uint64_t value)
{
    add_key(message, field, WIRE_NUMBER, value);
}

/* Opens a field whose content, of this length, the caller writes next. */
static void begin_field(struct encoder *encoder, unsigned field, size_t length)
{
    struct message key = {0};
    add_key(&key, field, WIRE_BYTES, length);
    writer_put(encoder->out, key.bytes, key.length);
}

static void write_message(struct encoder *encoder, unsigned field, const struct message *message)
{
    begin_field(encoder, field, message->length);
    writer_put(encoder->out, message->bytes, message->length);
}

/* Returns its index. Fields may come in any order, so the table grows where it is needed. */
static uint64_t write_string(struct encoder *encoder, struct text string)
{
    begin_field(encoder, PROFILE_STRING, string.length);
    writer_text(encoder->out, string);
    return encoder->string_count++;
}

static void write_head(struct encoder *encoder, struct text comments)
{
    write_string(encoder, TEXT(""));
    struct message type = {0};
    add_number(&type, TYPE_NAME, write_string(encoder, TEXT("inuse_space")));
    add_number(&type, TYPE_UNIT, write_string(encoder, TEXT("bytes")));
    write_message(encoder, PROFILE_SAMPLE_TYPE, &type);

    /* The first comment is the command. The flags tell pprof not to look for symbols. */
    struct text program = text_before(text_before(comments, '\n'), ' ');
    struct message mapping = {0};
    add_number(&mapping, MAPPING_ID, ONLY_MAPPING);
    add_number(&mapping, MAPPING_FILE, write_string(encoder, program));
    for (unsigned flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINES; flag++)
        add_number(&mapping, flag, true);
    write_message(encoder, PROFILE_MAPPING, &mapping);

    while (comments.length) {
        struct message comment = {0};
        add_number(&comment, PROFILE_COMMENT, write_string(encoder, text_split(&comments, '\n')));
        writer_put(encoder->out, comment.bytes, comment.length);
    }
}

/* It has no system name: pprof would simplify that, and so merge a template's instances. */
static void write_function(struct encoder *encoder, const struct symbol *symbol, uint64_t id)
{
    struct message function = {0};
    add_number(&function, FUNCTION_ID, id);
    buffer_truncate(&encoder->scratch, 0);
    symbol_write_title(symbol, &encoder->scratch);
    add_number(&function, FUNCTION_NAME, write_string(encoder, buffer_text(&encoder->scratch)));
    buffer_truncate(&encoder->scratch, 0);
    buffer_append_printable(&encoder->scratch, symbol->file.length ? symbol->file : symbol->object);
    add_number(&function, FUNCTION_FILE, write_string(encoder, buffer_text(&encoder->scratch)));
    write_message(encoder, PROFILE_FUNCTION, &function);
}

static void write_location(struct encoder *encoder, uint64_t id, uint64_t function, uint64_t number)
{
    struct message line = {0};
    add_number(&line, LINE_FUNCTION, function);
    add_number(&line, LINE_NUMBER, number);
    struct message location = {0};
    add_number(&location, LOCATION_ID, id);
    add_number(&location, LOCATION_MAPPING, ONLY_MAPPING);
    add_key(&location, LOCATION_LINE, WIRE_BYTES, line.length);
    memcpy(location.bytes + location.length, line.bytes, line.length);
    location.length += line.length;
    write_message(encoder, PROFILE_LOCATION, &location);
}

static void write_sample(struct encoder *encoder, struct text ids, uint64_t bytes)
{
    struct message head = {0};
    add_number(&head, SAMPLE_VALUE, bytes);
    add_key(&head, SAMPLE_LOCATIONS, WIRE_BYTES, ids.length);
    begin_field(encoder, PROFILE_SAMPLE, head.length + ids.length);
    writer_put(encoder->out, head.bytes, head.length);
    writer_text(encoder->out, ids);
}

static void write_tree(struct encoder *encoder, const struct symbols *functions,
                       const struct symbols *lines, const msprint_node *root, struct path *path)
{
    for (size_t i = 0; i < functions->count; i++)
        write_function(encoder, &functions->list[i], i + 1);
    if (node_own_bytes(root)) {
        write_function(encoder, &SYMBOL_NAMED(UNATTRIBUTED), functions->count + 1);
        write_location(encoder, lines->count + 1, functions->count + 1, 0);
        size_t length = encode_varint(path->ids, lines->count + 1);
        write_sample(encoder, (struct text){path->ids, length}, node_own_bytes(root));
    }
    uint32_t locations = 0;
    for (const msprint_node *node = root + 1; node < root + root->span; node++) {
        uint32_t line = symbols_number(lines, node);
        if (line == locations)
            write_location(encoder, ++locations, symbols_number(functions, node) + 1,
                           lines->list[line].line);
        size_t end = path->ends[node->depth - 1];
        end += encode_varint(path->ids + end, line + 1);
        path->ends[node->depth] = end;
        uint64_t bytes = node_own_bytes(node);
        if (bytes)
            write_sample(encoder, (struct text){path->ids, end}, bytes);
    }
}

/* One a line. */
static msprint_error *compose_comments(const struct export_request *request, struct buffer *out)
{
    const struct header *header = &request->selection->profile->header;
    const struct snapshot *snapshot = &request->tree->snapshot;
    buffer_append_printable(out, buffer_text(&header->command));
    buffer_format(out, "\nsnapshot %" PRIu64 " at time %" PRIu64 " (%s)\n", snapshot->number,
                  snapshot->time, time_unit_name(header->time_unit));
    struct warnings clauses = {0};
    msprint_error *error = provenance_describe(&request->selection->provenance, "", &clauses);
    for (const char *each = NULL; (each = warnings_next(&clauses, each));)
        buffer_format(out, "%s\n", each);
    warnings_deinit(&clauses);
    return error_first(error, buffer_check(out));
}

static msprint_error *write_pprof(const struct export_request *request, struct writer *out)
{
    const msprint_node *root = request->tree->nodes;
    if (root->bytes > INT64_MAX)
        return error_in_file(
            error_create(ERROR_REFUSED, "the tree has more bytes than pprof's limit of 2^63 - 1"),
            profile_name(request->selection->profile));
    bool full_names = request->rules->naming.full_names;
    struct symbols functions = {.frames = &request->selection->frames,
                                .naming = {BY_FUNCTION, full_names}};
    struct symbols lines = {.frames = functions.frames, .naming = {BY_LINE, full_names}};
    struct buffer comments = {0};
    struct encoder encoder = {.out = out};
    struct path *path = calloc(1, sizeof *path);
    msprint_error *error = path ? symbols_cover(&functions, root) : error_no_memory();
    error = error ? error : symbols_cover(&lines, root);
    error = error ? error : compose_comments(request, &comments);
    if (!error) {
        write_head(&encoder, buffer_text(&comments));
        write_tree(&encoder, &functions, &lines, root, path);
        error = buffer_check(&encoder.scratch);
    }
    buffer_deinit(&encoder.scratch);
    buffer_deinit(&comments);
    symbols_deinit(&functions);
    symbols_deinit(&lines);
    free(path);
    return error;
}

const struct export_format export_pprof = {
    .name = "pprof",
    .endings = ".pprof .pb",
    .purpose = "the tree --at, for go tool pprof",
    .unused = "by own innermost",
    .content = CONTENT_TREE,
    .is_gzipped = true,
    .write = write_pprof,
};
