/*
 * pprof's profile.proto, before compression. A stack is one sample, with a value for each count
 * that the profile has. Frames that were inlined at one address make one location.
 *
 * Massif records addresses but not where each object was loaded, so every mapping spans all of
 * memory, which tells pprof to look addresses up as they are. That is of use only for the program,
 * which Valgrind loads at a known place: if it has frames with no name, its addresses are made
 * relative to that place, and pprof is invited to name them.
 */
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
    PROFILE_DEFAULT_TYPE = 14,
};
enum { TYPE_NAME = 1, TYPE_UNIT = 2 };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUE = 2 };
enum { MAPPING_ID = 1, MAPPING_LIMIT = 3, MAPPING_FILE = 5 };
enum { MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINES = 10 };
enum { LOCATION_ID = 1, LOCATION_MAPPING = 2, LOCATION_ADDRESS = 3, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER = 2 };
enum { FUNCTION_ID = 1, FUNCTION_NAME = 2, FUNCTION_FILE = 4 };

/* As in Go's heap profiles, and in their order. */
static const struct {
    enum count count;
    const char *name;
} sample_types[COUNT_KINDS] = {
    {COUNT_ALLOCATED_BLOCKS, "alloc_objects"},
    {COUNT_ALLOCATED_BYTES, "alloc_space"},
    {COUNT_BLOCKS, "inuse_objects"},
    {COUNT_BYTES, "inuse_space"},
};

/* Where older and newer Valgrinds load a position-independent program. */
static const uint64_t load_addresses[] = {0x108000, 0x4000000};
/* A program with a frame this close above one was loaded there: no linker fixes code so near. */
enum { LOAD_VICINITY = 0x200000 - 0x108000 };

/* A mapping's id is its number + 1. The first has no file: it is of frames that name no object. */
struct object {
    uint64_t lowest; /* address */
    bool has_nameless_frames;
};

/* The id of a location or a function is its number + 1. */
struct encoder {
    const struct export_request *request;
    const struct view *view;
    struct writer *out;
    uint64_t string_count;
    struct intern stacks;            /* each is the packed ids of its locations */
    uint64_t (*values)[COUNT_KINDS]; /* by stack */
    size_t value_capacity;
    struct intern locations; /* each is an array of sites, from the innermost */
    struct intern functions; /* each is a name, a line feed and a file */
    struct intern object_names;
    struct object *objects;
    size_t object_capacity;
    uint32_t program;      /* an object; 0 if no frame names it */
    uint64_t load_address; /* of the program, if its addresses are made relative; else 0 */

    struct buffer message;
    struct buffer part; /* a string, or a message within the message */
    struct buffer key;
};

static size_t encode_varint(char *bytes, uint64_t value)
{
    size_t length = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[length++] = (char)((value & 0x7F) | 0x80);
    bytes[length++] = (char)value;
    return length;
}

static void add_varint(struct buffer *message, uint64_t value)
{
    char bytes[LONGEST_VARINT];
    buffer_append(message, bytes, encode_varint(bytes, value));
}

static void add_number(struct buffer *message, unsigned field, uint64_t value)
{
    add_varint(message, field << 3 | WIRE_NUMBER);
    add_varint(message, value);
}

static void add_bytes(struct buffer *message, unsigned field, struct text content)
{
    add_varint(message, field << 3 | WIRE_BYTES);
    add_varint(message, content.length);
    buffer_append_text(message, content);
}

/* Writes a field of the profile, and empties its content. */
static void write_field(struct encoder *encoder, unsigned field, struct buffer *content)
{
    char head[1 + LONGEST_VARINT] = {(char)(field << 3 | WIRE_BYTES)};
    writer_put(encoder->out, head, 1 + encode_varint(head + 1, content->length));
    writer_text(encoder->out, buffer_text(content));
    buffer_truncate(content, 0);
}

/* Returns its index. Fields may come in any order, so a string is written when it is needed. */
static uint64_t write_string(struct encoder *encoder, struct text string)
{
    buffer_append_printable(&encoder->part, string);
    write_field(encoder, PROFILE_STRING, &encoder->part);
    return encoder->string_count++;
}

/* A field of the profile that is a string's index. */
static void write_index(struct encoder *encoder, unsigned field, uint64_t index)
{
    char bytes[1 + LONGEST_VARINT] = {(char)(field << 3 | WIRE_NUMBER)};
    writer_put(encoder->out, bytes, 1 + encode_varint(bytes + 1, index));
}

static const struct frame *frame_of(const struct encoder *encoder, uint32_t site)
{
    return encoder->view->sites.list[site].frame;
}

static msprint_error *note_object(struct encoder *encoder, const struct frame *frame)
{
    uint32_t number;
    TRY(intern_add(&encoder->object_names, frame->object, &number));
    if (!ARRAY_RESERVE_ZEROED(encoder->objects, encoder->object_capacity, (size_t)number + 1))
        return error_no_memory();
    struct object *object = &encoder->objects[number];
    if (frame->address && (!object->lowest || frame->address < object->lowest))
        object->lowest = frame->address;
    object->has_nameless_frames |= !frame->function.length;
    return NULL;
}

/* How many sites make the first location. A recursive call repeats the address, but starts anew. */
static size_t location_length(const struct encoder *encoder, const uint32_t *sites, size_t depth)
{
    const struct frame *first = frame_of(encoder, sites[0]);
    size_t length = 1;
    for (; first->address && length < depth; length++) {
        const struct frame *frame = frame_of(encoder, sites[length]);
        if (frame == first || frame->address != first->address || !frame->file.length)
            break;
    }
    return length;
}

static msprint_error *add_stack(void *context, const struct sample *sample, const uint32_t *sites,
                                size_t depth)
{
    struct encoder *encoder = context;
    uint32_t number;
    buffer_truncate(&encoder->key, 0);
    for (size_t at = 0, length; at < depth; at += length) {
        length = location_length(encoder, sites + at, depth - at);
        struct text location = {(const char *)(sites + at), length * sizeof *sites};
        size_t known = encoder->locations.count;
        TRY(intern_add(&encoder->locations, location, &number));
        for (size_t i = 0; number == known && i < length; i++)
            TRY(note_object(encoder, frame_of(encoder, sites[at + i])));
        add_varint(&encoder->key, number + 1U);
    }
    TRY(buffer_check(&encoder->key));
    TRY(intern_add(&encoder->stacks, buffer_text(&encoder->key), &number));
    if (!ARRAY_RESERVE_ZEROED(encoder->values, encoder->value_capacity, encoder->stacks.count))
        return error_no_memory();
    encoder->values[number][sample->count] += sample->amount;
    return NULL;
}

/* The program is the lowest object that is no shared library. */
static void find_program(struct encoder *encoder)
{
    struct object program = {.lowest = UINT64_MAX};
    for (uint32_t number = 1; number < encoder->object_names.count; number++) {
        struct text name = path_base_name(encoder->object_names.strings[number]);
        if (text_find(name, TEXT(".so")) < name.length ||
            encoder->objects[number].lowest >= program.lowest)
            continue;
        encoder->program = number;
        program = encoder->objects[number];
    }
    for (size_t i = 0; program.has_nameless_frames && i < COUNT_OF(load_addresses); i++)
        if (program.lowest > load_addresses[i] &&
            program.lowest < load_addresses[i] + LOAD_VICINITY)
            encoder->load_address = load_addresses[i];
}

static bool has_count(const struct encoder *encoder, enum count count)
{
    return export_has_count(encoder->request->selection, count);
}

static msprint_error *read_tree(struct encoder *encoder)
{
    const struct export_request *request = encoder->request;
    for (enum count count = 0; count < COUNT_KINDS; count++)
        if (has_count(encoder, count) && request->trees[NEW]->totals[count] > INT64_MAX)
            return error_in_file(error_create(ERROR_REFUSED,
                                              "the tree has more %s than pprof's limit of 2^63 - 1",
                                              count_is_of_bytes(count) ? "bytes" : "blocks"),
                                 profile_name(request->selection->profile));
    uint32_t none;
    TRY(intern_add(&encoder->object_names, TEXT(""), &none));
    TRY(export_visit_stacks(request, NEW, add_stack, encoder));
    find_program(encoder);
    return NULL;
}

static void write_sample_types(struct encoder *encoder)
{
    for (size_t type = 0; type < COUNT_KINDS; type++) {
        enum count count = sample_types[type].count;
        if (!has_count(encoder, count))
            continue;
        uint64_t name = write_string(encoder, text_of(sample_types[type].name));
        uint64_t unit =
            write_string(encoder, text_of(count_is_of_bytes(count) ? "bytes" : "count"));
        add_number(&encoder->message, TYPE_NAME, name);
        add_number(&encoder->message, TYPE_UNIT, unit);
        write_field(encoder, PROFILE_SAMPLE_TYPE, &encoder->message);
        if (count == export_count(encoder->request->selection))
            write_index(encoder, PROFILE_DEFAULT_TYPE, name);
    }
}

/* The flags tell pprof not to look for symbols. */
static void write_mapping(struct encoder *encoder, uint64_t id, struct text file, bool is_named)
{
    add_number(&encoder->message, MAPPING_ID, id);
    add_number(&encoder->message, MAPPING_LIMIT, UINT64_MAX);
    add_number(&encoder->message, MAPPING_FILE, write_string(encoder, file));
    for (unsigned flag = MAPPING_HAS_FUNCTIONS; is_named && flag <= MAPPING_HAS_INLINES; flag++)
        add_number(&encoder->message, flag, true);
    write_field(encoder, PROFILE_MAPPING, &encoder->message);
}

/* pprof takes the first for the program. */
static void write_mappings(struct encoder *encoder)
{
    const struct intern *names = &encoder->object_names;
    if (encoder->program)
        write_mapping(encoder, encoder->program + 1U, names->strings[encoder->program],
                      !encoder->load_address);
    else
        write_mapping(
            encoder, names->count + 1,
            command_first_word(buffer_text(&encoder->request->selection->profile->header.command)),
            true);
    for (uint32_t number = 0; number < names->count; number++)
        if (!number || number != encoder->program)
            write_mapping(encoder, number + 1U, names->strings[number], true);
}

static msprint_error *write_comments(struct encoder *encoder)
{
    const struct selection *selection = encoder->request->selection;
    const struct header *header = &selection->profile->header;
    const struct snapshot *snapshot = encoder->request->trees[NEW]->snapshot;
    write_index(encoder, PROFILE_COMMENT,
                write_string(encoder, export_command(encoder->request, selection->profile)));
    struct warnings clauses = {0};
    msprint_error *error =
        warnings_add(&clauses, "", "snapshot %" PRIu64 " at time %" PRIu64 " (%s)",
                     snapshot->number, snapshot->time, time_unit_name(header->time_unit));
    error = error ? error : provenance_describe(&selection->provenance, "", &clauses);
    if (!error && encoder->load_address)
        error = warnings_add(&clauses, "",
                             "the program's addresses are Massif's less %s, where it was loaded",
                             number_address(encoder->load_address).string);
    for (const char *each = NULL; (each = warnings_next(&clauses, each));)
        write_index(encoder, PROFILE_COMMENT, write_string(encoder, text_of(each)));
    warnings_deinit(&clauses);
    return error;
}

/*
 * A function with lines in two files is written once for each, since a pprof line names no file.
 * It has no system name: pprof would simplify that, and so merge a template's instances.
 */
static msprint_error *find_function(struct encoder *encoder, uint32_t site, uint32_t *number)
{
    struct symbol symbol = symbols_describe(&encoder->view->symbols, site);
    struct text file = symbol.file.length ? symbol.file : symbol.object;
    struct buffer *key = &encoder->key;
    buffer_truncate(key, 0);
    symbol_write_title(&symbol, key);
    size_t title_length = key->length;
    buffer_append_text(key, TEXT("\n"));
    buffer_append_text(key, file);
    TRY(buffer_check(key));
    size_t known = encoder->functions.count;
    TRY(intern_add(&encoder->functions, buffer_text(key), number));
    if (*number < known)
        return NULL;
    struct buffer message = {0};
    add_number(&message, FUNCTION_ID, *number + 1U);
    add_number(&message, FUNCTION_NAME,
               write_string(encoder, text_upto(buffer_text(key), title_length)));
    add_number(&message, FUNCTION_FILE, write_string(encoder, file));
    write_field(encoder, PROFILE_FUNCTION, &message);
    msprint_error *error = buffer_check(&message);
    buffer_deinit(&message);
    return error;
}

static msprint_error *write_location(struct encoder *encoder, uint32_t number)
{
    uint32_t site = 0;
    for (struct text sites = encoder->locations.strings[number]; sites.length;
         sites = text_from(sites, sizeof site)) {
        uint32_t function;
        memcpy(&site, sites.data, sizeof site);
        TRY(find_function(encoder, site, &function));
        add_number(&encoder->part, LINE_FUNCTION, function + 1U);
        add_number(&encoder->part, LINE_NUMBER, frame_of(encoder, site)->line);
        add_bytes(&encoder->message, LOCATION_LINE, buffer_text(&encoder->part));
        buffer_truncate(&encoder->part, 0);
    }
    const struct frame *outermost = frame_of(encoder, site);
    uint32_t object;
    TRY(intern_add(&encoder->object_names, outermost->object, &object));
    bool is_relative = object == encoder->program && outermost->address;
    add_number(&encoder->message, LOCATION_ID, number + 1U);
    add_number(&encoder->message, LOCATION_MAPPING, object + 1U);
    add_number(&encoder->message, LOCATION_ADDRESS,
               outermost->address - (is_relative ? encoder->load_address : 0));
    write_field(encoder, PROFILE_LOCATION, &encoder->message);
    return NULL;
}

static void write_sample(struct encoder *encoder, size_t stack)
{
    for (size_t type = 0; type < COUNT_KINDS; type++) {
        enum count count = sample_types[type].count;
        if (has_count(encoder, count))
            add_number(&encoder->message, SAMPLE_VALUE, encoder->values[stack][count]);
    }
    add_bytes(&encoder->message, SAMPLE_LOCATIONS, encoder->stacks.strings[stack]);
    write_field(encoder, PROFILE_SAMPLE, &encoder->message);
}

static msprint_error *encode(struct encoder *encoder)
{
    TRY(read_tree(encoder));
    write_string(encoder, TEXT(""));
    write_sample_types(encoder);
    write_mappings(encoder);
    TRY(write_comments(encoder));
    for (uint32_t location = 0; location < encoder->locations.count; location++)
        TRY(write_location(encoder, location));
    for (size_t stack = 0; stack < encoder->stacks.count; stack++)
        write_sample(encoder, stack);
    TRY(buffer_check(&encoder->message));
    return buffer_check(&encoder->part);
}

static msprint_error *write_pprof(const struct export_request *request, struct writer *out)
{
    struct encoder encoder = {.request = request, .view = request->views[NEW], .out = out};
    msprint_error *error = encode(&encoder);
    intern_deinit(&encoder.stacks);
    free(encoder.values);
    intern_deinit(&encoder.locations);
    intern_deinit(&encoder.functions);
    intern_deinit(&encoder.object_names);
    free(encoder.objects);
    buffer_deinit(&encoder.message);
    buffer_deinit(&encoder.part);
    buffer_deinit(&encoder.key);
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
