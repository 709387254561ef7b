/*
 * pprof's profile.proto, before compression. Each count that the profile has gets its own samples,
 * which pprof adds up by stack. Frames that were inlined at one address make one location.
 *
 * Massif records addresses but not where each object was loaded, so every mapping spans all of
 * memory, which tells pprof to look addresses up as they are. That is of use only for the program,
 * which Valgrind loads at a known place: if it has frames with no name, its addresses are made
 * relative to that place, and pprof is invited to name them.
 */
#include "model/paths.h"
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
/* A program with a frame this near to one was loaded there: no linker fixes code so near. */
enum { LOAD_VICINITY = 0x200000 - 0x108000 };

/* A mapping's id is its number + 1. The first has no file: it is of frames that name no object. */
struct object {
    uint64_t lowest; /* address */
    bool has_nameless_frames;
};

/* A node on the way out from the allocator. */
struct step {
    const msprint_node *node;
    uint32_t location;    /* its frames from the first at this address, as a path */
    uint16_t first_depth; /* of that frame */
    size_t start;         /* of the location's id among the ids */
};

struct encoder {
    const struct export_request *request;
    struct writer *out;
    const msprint_node *roots[COUNT_KINDS]; /* by sample type; NULL if the count is unknown */
    struct tree trees[COUNT_KINDS];
    uint64_t string_count;
    struct symbols functions;
    struct intern object_names;
    struct object *objects;
    size_t object_capacity;
    uint32_t program;      /* an object; 0 if no frame names it */
    uint64_t load_address; /* of the program, if its addresses are made relative; else 0 */
    struct paths locations;
    bool *is_written; /* by location */
    size_t written_capacity;

    struct buffer message;
    struct buffer part; /* a string, or a message within the message */
    struct buffer ids;  /* packed, of the locations out to a step */
    struct step steps[LIMIT_DEPTH + 1];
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

static void add_bytes(struct buffer *message, unsigned field, const struct buffer *content)
{
    add_varint(message, field << 3 | WIRE_BYTES);
    add_varint(message, content->length);
    buffer_append_text(message, buffer_text(content));
}

/* Writes a field of the profile, and empties its content. */
static void write_field(struct encoder *encoder, unsigned field, struct buffer *content)
{
    char head[1 + LONGEST_VARINT] = {(char)(field << 3 | WIRE_BYTES)};
    writer_put(encoder->out, head, 1 + encode_varint(head + 1, content->length));
    writer_text(encoder->out, buffer_text(content));
    buffer_truncate(content, 0);
}

/* Returns its index. Fields may come in any order, so the table grows where it is needed. */
static uint64_t write_part_as_string(struct encoder *encoder)
{
    write_field(encoder, PROFILE_STRING, &encoder->part);
    return encoder->string_count++;
}

static uint64_t write_string(struct encoder *encoder, struct text string)
{
    buffer_append_printable(&encoder->part, string);
    return write_part_as_string(encoder);
}

/* A field of the profile that is a string's index. */
static void write_index(struct encoder *encoder, unsigned field, uint64_t index)
{
    char bytes[1 + LONGEST_VARINT] = {(char)(field << 3 | WIRE_NUMBER)};
    writer_put(encoder->out, bytes, 1 + encode_varint(bytes + 1, index));
}

static const struct frame *frame_of(const struct encoder *encoder, const msprint_node *node)
{
    return node_frame(node, encoder->functions.frames);
}

static msprint_error *note_objects(struct encoder *encoder, const msprint_node *root)
{
    for (const msprint_node *node = root + 1; node < root + root->span; node++) {
        const struct frame *frame = frame_of(encoder, node);
        if (!frame->object.length)
            continue;
        uint32_t number;
        TRY(intern_add(&encoder->object_names, frame->object, &number));
        if (!ARRAY_RESERVE_ZEROED(encoder->objects, encoder->object_capacity, (size_t)number + 1))
            return error_no_memory();
        struct object *object = &encoder->objects[number];
        if (frame->address && (!object->lowest || frame->address < object->lowest))
            object->lowest = frame->address;
        object->has_nameless_frames |= !frame->function.length;
    }
    return NULL;
}

/* It is the lowest object that is no shared library. */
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

static msprint_error *read_trees(struct encoder *encoder)
{
    struct selection *selection = encoder->request->selection;
    const struct tree *chosen = encoder->request->tree;
    uint32_t none;
    TRY(intern_add(&encoder->object_names, TEXT(""), &none));
    for (size_t type = 0; type < COUNT_KINDS; type++) {
        enum count count = sample_types[type].count;
        bool is_live = count == COUNT_BYTES || count == COUNT_BLOCKS;
        if (!profile_has_count(selection->profile, count) ||
            (is_live && selection->provenance.measure == MEASURE_ALLOCATED))
            continue;
        if (count != selection->options.count)
            TRY(selection_read_count(selection, &chosen->snapshot, count, &encoder->trees[type]));
        const msprint_node *root = encoder->roots[type] =
            count == selection->options.count ? chosen->nodes : encoder->trees[type].nodes;
        if (root->bytes > INT64_MAX)
            return error_in_file(error_create(ERROR_REFUSED,
                                              "the tree has more %s than pprof's limit of 2^63 - 1",
                                              count_is_of_bytes(count) ? "bytes" : "blocks"),
                                 profile_name(selection->profile));
        TRY(symbols_cover(&encoder->functions, root));
        TRY(note_objects(encoder, root));
    }
    find_program(encoder);
    return NULL;
}

static void write_sample_types(struct encoder *encoder)
{
    for (size_t type = 0; type < COUNT_KINDS; type++) {
        if (!encoder->roots[type])
            continue;
        enum count count = sample_types[type].count;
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
    struct text command = buffer_text(&encoder->request->selection->profile->header.command);
    if (encoder->program)
        write_mapping(encoder, encoder->program + 1U, names->strings[encoder->program],
                      !encoder->load_address);
    else
        write_mapping(encoder, names->count + 1, text_before(text_before(command, '\n'), ' '),
                      true);
    for (uint32_t number = 0; number < names->count; number++)
        if (!number || number != encoder->program)
            write_mapping(encoder, number + 1U, names->strings[number], true);
}

static msprint_error *write_comments(struct encoder *encoder)
{
    const struct selection *selection = encoder->request->selection;
    const struct header *header = &selection->profile->header;
    const struct snapshot *snapshot = &encoder->request->tree->snapshot;
    write_index(encoder, PROFILE_COMMENT, write_string(encoder, buffer_text(&header->command)));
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

/* It has no system name: pprof would simplify that, and so merge a template's instances. */
static void write_function(struct encoder *encoder, const struct symbol *symbol, uint64_t id)
{
    add_number(&encoder->message, FUNCTION_ID, id);
    symbol_write_title(symbol, &encoder->part);
    add_number(&encoder->message, FUNCTION_NAME, write_part_as_string(encoder));
    add_number(&encoder->message, FUNCTION_FILE,
               write_string(encoder, symbol->file.length ? symbol->file : symbol->object));
    write_field(encoder, PROFILE_FUNCTION, &encoder->message);
}

static void add_line(struct encoder *encoder, uint64_t function, uint64_t line)
{
    add_number(&encoder->part, LINE_FUNCTION, function + 1);
    add_number(&encoder->part, LINE_NUMBER, line);
    add_bytes(&encoder->message, LOCATION_LINE, &encoder->part);
    buffer_truncate(&encoder->part, 0);
}

/* The root's is the function after the last, for the bytes that no frame accounts for. */
static msprint_error *write_location(struct encoder *encoder, const struct step *step)
{
    const struct frame *frame = frame_of(encoder, step->node);
    uint32_t object = 0;
    if (step->node->depth && frame->object.length)
        TRY(intern_add(&encoder->object_names, frame->object, &object));
    bool is_relative = object == encoder->program && frame->address;
    add_number(&encoder->message, LOCATION_ID, step->location + 1U);
    add_number(&encoder->message, LOCATION_MAPPING, object + 1U);
    add_number(&encoder->message, LOCATION_ADDRESS,
               frame->address - (is_relative ? encoder->load_address : 0));
    if (!step->node->depth)
        add_line(encoder, encoder->functions.count, 0);
    else
        for (const struct step *each = &encoder->steps[step->first_depth]; each <= step; each++)
            add_line(encoder, symbols_number(&encoder->functions, each->node),
                     frame_of(encoder, each->node)->line);
    write_field(encoder, PROFILE_LOCATION, &encoder->message);
    return NULL;
}

/* Makes the ids those of the stack that ends at the step. */
static msprint_error *end_ids_at(struct encoder *encoder, const struct step *step)
{
    buffer_truncate(&encoder->ids, step->start);
    add_varint(&encoder->ids, step->location + 1U);
    if (!ARRAY_RESERVE_ZEROED(encoder->is_written, encoder->written_capacity,
                              paths_count(&encoder->locations)))
        return error_no_memory();
    if (encoder->is_written[step->location])
        return NULL;
    encoder->is_written[step->location] = true;
    return write_location(encoder, step);
}

static msprint_error *take_step(struct encoder *encoder, const msprint_node *node)
{
    struct step *step = &encoder->steps[node->depth];
    const struct step *callee = step - 1;
    const struct frame *frame = frame_of(encoder, node);
    /* A recursive call has the address too, but starts its frames again. */
    bool is_inlined =
        node->depth > 1 && frame->address &&
        frame->address == frame_of(encoder, callee->node)->address && frame->file.length &&
        frame->origin != frame_of(encoder, encoder->steps[callee->first_depth].node)->origin;
    if (is_inlined) {
        *step = (struct step){node, callee->location, callee->first_depth, callee->start};
    } else {
        if (node->depth > 1)
            TRY(end_ids_at(encoder, callee));
        *step =
            (struct step){node, PATH_ROOT, node->depth, node->depth > 1 ? encoder->ids.length : 0};
    }
    return paths_extend(&encoder->locations, &step->location, node->frame);
}

static msprint_error *write_samples(struct encoder *encoder, size_t type)
{
    const msprint_node *root = encoder->roots[type];
    encoder->steps[0] = (struct step){.node = root};
    for (const msprint_node *node = root; node < root + root->span; node++) {
        if (node != root)
            TRY(take_step(encoder, node));
        uint64_t amount = node_own_bytes(node);
        if (!amount)
            continue;
        TRY(end_ids_at(encoder, &encoder->steps[node->depth]));
        for (size_t each = 0; each < COUNT_KINDS; each++)
            if (encoder->roots[each])
                add_number(&encoder->message, SAMPLE_VALUE, each == type ? amount : 0);
        add_bytes(&encoder->message, SAMPLE_LOCATIONS, &encoder->ids);
        write_field(encoder, PROFILE_SAMPLE, &encoder->message);
    }
    return NULL;
}

static msprint_error *encode(struct encoder *encoder)
{
    const struct symbols *functions = &encoder->functions;
    TRY(read_trees(encoder));
    write_string(encoder, TEXT(""));
    write_sample_types(encoder);
    write_mappings(encoder);
    TRY(write_comments(encoder));
    for (size_t i = 0; i <= functions->count; i++)
        write_function(encoder,
                       i < functions->count ? &functions->list[i] : &SYMBOL_NAMED(UNATTRIBUTED),
                       i + 1);
    for (size_t type = 0; type < COUNT_KINDS; type++)
        if (encoder->roots[type])
            TRY(write_samples(encoder, type));
    TRY(buffer_check(&encoder->message));
    TRY(buffer_check(&encoder->part));
    return buffer_check(&encoder->ids);
}

static msprint_error *write_pprof(const struct export_request *request, struct writer *out)
{
    struct encoder *encoder = calloc(1, sizeof *encoder);
    if (!encoder)
        return error_no_memory();
    encoder->request = request;
    encoder->out = out;
    encoder->functions =
        (struct symbols){.frames = &request->selection->frames,
                         .naming = {BY_FUNCTION, request->rules->naming.full_names}};
    msprint_error *error = encode(encoder);
    for (size_t type = 0; type < COUNT_KINDS; type++)
        tree_deinit(&encoder->trees[type]);
    symbols_deinit(&encoder->functions);
    intern_deinit(&encoder->object_names);
    paths_deinit(&encoder->locations);
    buffer_deinit(&encoder->message);
    buffer_deinit(&encoder->part);
    buffer_deinit(&encoder->ids);
    free(encoder->objects);
    free(encoder->is_written);
    free(encoder);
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
