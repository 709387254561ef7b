/*
 * The text dumps of LLVM's MemProf, full or terse: a snapshot for each dump.
 *
 * A dump lists a record for each stack that allocated, and then the stacks. MemProf never clears
 * its table and adds every live block to it at each dump, so a snapshot holds what a dump adds.
 *
 * It misses live blocks of about 128 KiB and more, which its allocator maps one by one. A stack
 * that has only those is listed with no record. So are two harmless kinds: a thread's start, and
 * the few small blocks that the C library frees again while MemProf is still starting.
 */
#include "base/number.h"
#include "parse/pasted/clean.h"
#include "parse/source.h"
#include "parse/syntax.h"
#include "parse/tree_builder.h"

#include <inttypes.h>
#include <stdlib.h>

#define FULL_KEY "Memory allocation stack id ="
#define TERSE_KEY "MIB:"

enum { TERSE_FIELDS = 15, AVERAGE_SCALE = 2, HUNDRED = 100 };
/* Stacks are numbered from 1 as they are first seen. MemProf's start-up makes at most this many. */
enum { START_UP_STACKS = 4 };

struct amount {
    uint64_t blocks;
    uint64_t bytes;
};

/* All that is known of one stack id. */
struct site {
    uint64_t id;
    struct amount before; /* in the previous dump */
    struct amount now;
    uint32_t node; /* where its frames have led so far */
    uint32_t depth;
    uint32_t caller; /* the frame next to the allocator, unless node is the root */
    bool starts_thread;
    bool is_programs; /* a frame shows that this is not MemProf's start-up */
};

struct memprof_parser {
    struct pasted pasted;
    struct collector *collector;
    struct intern ids; /* numbers the sites */
    struct site *sites;
    size_t site_capacity;
    struct tree_builder builder;
    uint64_t time;
    uint64_t announced_id; /* of a full record, whose figures are on its next line */
    uint64_t allocator;    /* the address of the open stack's first frame */
    uint32_t open_site;    /* whose frames are being listed */
    bool is_announced;
    bool has_records;
    bool has_stacks;
    bool is_open;
    bool ends_in_frame; /* no line has followed the last frame */
    bool spaces_stacks; /* some line has come between a stack and the next */
};

/* A line of a sanitizer's stack trace, such as "#1 0x4006ff in kept /src/demo.c:5:46". */
struct memprof_frame {
    uint64_t index;
    uint64_t address;
    struct text symbol; /* the rest of the line */
};

static bool find_frame(struct text line, struct memprof_frame *frame)
{
    while (pasted_seek(&line, TEXT("#"))) {
        if (number_take(&line, &frame->index) == NUMBER_OK && pasted_take(&line, "0x") &&
            number_take_hex(&line, &frame->address)) {
            frame->symbol = text_trim(line);
            return true;
        }
    }
    return false;
}

/* Both a name and a path can hold spaces, but no word of a name starts with a slash. */
static size_t find_place(struct text symbol)
{
    if (text_starts(symbol, TEXT("(/")) || text_starts(symbol, TEXT("/")))
        return 0;
    size_t space = text_find(symbol, text_ends(symbol, TEXT(")")) ? TEXT(" (/") : TEXT(" /"));
    if (space == TEXT_NOT_FOUND)
        space = text_find_last(symbol, ' ');
    return space == TEXT_NOT_FOUND ? symbol.length : space + 1;
}

/* "(OBJECT+0xOFFSET)", or "FILE:LINE:COLUMN", of which either number may be missing. */
static void read_place(struct text place, struct frame *parts)
{
    if (text_take(&place, TEXT("("))) {
        size_t plus = text_find_last(place, '+');
        parts->object = text_upto(place, plus == TEXT_NOT_FOUND ? 0 : plus);
        return;
    }
    uint64_t line = 0;
    if (number_take_after_colon(&place, &line))
        number_take_after_colon(&place, &line);
    if (!place.length || text_equals(place, TEXT("??")))
        return;
    parts->file = path_base_name(place);
    parts->line = line;
}

/* The parts point into the frame's line. */
static struct frame parts_of(const struct memprof_frame *frame)
{
    struct text symbol = frame->symbol;
    symbol = text_upto(symbol, text_find(symbol, TEXT("(BuildId: ")));
    symbol = text_trim_end(text_upto(symbol, text_find(symbol, TEXT("(<unknown module>)"))));
    size_t place = text_take(&symbol, TEXT("in ")) ? find_place(symbol) : 0;
    struct frame parts = FRAME_NAMED(text_trim(text_upto(symbol, place)));
    parts.address = frame->address;
    parts.has_address = true;
    read_place(text_from(symbol, place), &parts);
    return parts;
}

/* MemProf lists the stack that started each thread among those that allocated. */
static bool starts_thread(const struct frame *parts)
{
    return text_contains(parts->function, TEXT("pthread_create"));
}

/* Whether it could be in the C library's symbol look-up, which MemProf calls as it starts. */
static bool may_be_start_up(const struct frame *parts)
{
    static const char *const functions[] = {
        "_dl", "__dl", "dlopen", "dlsym", "dlerror", "__vasprintf", "_IO_vasprintf", "__asprintf"};
    static const char *const objects[] = {"ld-", "libc.so", "libc-", "libdl"};
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (text_starts(parts->function, text_of(functions[i])))
            return true;
    if (parts->function.length)
        return text_equals(parts->file, TEXT("rtld-malloc.h"));
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        if (text_starts(path_base_name(parts->object), text_of(objects[i])))
            return true;
    return !parts->object.length;
}

static bool matches_line(struct text line)
{
    return text_contains(line, TEXT(FULL_KEY)) ||
           (pasted_seek(&line, TEXT(TERSE_KEY)) && line.length && byte_is_digit(line.data[0]) &&
            memchr(line.data, '/', line.length));
}

static msprint_error *find_site(struct memprof_parser *parser, uint64_t id, uint32_t *number)
{
    size_t known = parser->ids.count;
    if (!ARRAY_RESERVE(parser->sites, parser->site_capacity, known + 1))
        return error_no_memory();
    TRY(intern_add(&parser->ids, (struct text){(const char *)&id, sizeof id}, number));
    if (*number == known)
        parser->sites[known] = (struct site){.id = id};
    return NULL;
}

static msprint_error *charge_site(struct memprof_parser *parser, const struct site *site)
{
    if (site->now.blocks < site->before.blocks)
        return error_create(ERROR_DAMAGED,
                            "the dump that ends here counts fewer blocks for stack id %" PRIu64
                            " than the one before: it is cut short, or from another process",
                            site->id);
    if (site->now.blocks && !site->depth)
        return error_create(ERROR_DAMAGED,
                            "the dump that ends here has no 'Stack for id %" PRIu64
                            ":' with frames: it is cut short",
                            site->id);
    /* The average is cut to two decimals, so a total can seem to fall a little. */
    uint64_t bytes = site->now.bytes - number_min(site->before.bytes, site->now.bytes);
    uint64_t blocks = site->now.blocks - site->before.blocks;
    if (!bytes && !blocks)
        return NULL;
    uint32_t node = site->node;
    TRY(tree_builder_leave_root(&parser->builder, &node));
    TRY(tree_builder_charge(&parser->builder, node, COUNT_BYTES, bytes));
    return tree_builder_charge(&parser->builder, node, COUNT_BLOCKS, blocks);
}

static bool hides_blocks(const struct site *site)
{
    return !site->now.blocks && !site->starts_thread &&
           (site->is_programs || site->id > START_UP_STACKS);
}

/* Warns once, naming the earliest stack, if a dump lists stacks whose blocks it did not record. */
static msprint_error *note_hidden_blocks(struct memprof_parser *parser)
{
    msprint_profile *profile = parser->collector->profile;
    const struct site *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < parser->ids.count; i++) {
        const struct site *site = &parser->sites[i];
        if (hides_blocks(site) && (!count++ || site->id < first->id))
            first = site;
    }
    if (!first || profile->provenance.caveats & CAVEAT_UNDERCOUNT)
        return NULL;
    profile->provenance.caveats |= CAVEAT_UNDERCOUNT;
    TRY(tree_builder_describe(profile, MEASURE_MEMPROF));
    struct buffer caller = {0};
    buffer_append_printable(&caller, first->node == STACK_EMPTY
                                         ? TEXT("???")
                                         : profile->frames.list[first->caller].name);
    msprint_error *error =
        caller.failed
            ? error_no_memory()
            : warnings_add(
                  &profile->warnings, profile_name(profile),
                  "MemProf does not record live blocks of about 128 KiB and more, and %zu stack%s "
                  "no record, first id %" PRIu64
                  " from %s: the true figures are higher; Massif and DHAT count every block",
                  count, count == 1 ? " has" : "s have", first->id, buffer_string(&caller));
    buffer_deinit(&caller);
    return error;
}

static msprint_error *start_dump(struct memprof_parser *parser)
{
    parser->has_records = parser->has_stacks = parser->is_open = false;
    tree_builder_deinit(&parser->builder);
    TRY(tree_builder_init(&parser->builder, parser->collector,
                          "(heap allocation functions) malloc/new/new[], as MemProf saw them"));
    /* A dump that adds nothing still has its count of blocks. */
    return tree_builder_charge(&parser->builder, STACK_EMPTY, COUNT_BLOCKS, 0);
}

/* Forgets the sites that have no record, so that earlier dumps do not slow later ones. */
static msprint_error *keep_recorded_sites(struct memprof_parser *parser)
{
    size_t count = parser->ids.count;
    intern_deinit(&parser->ids);
    for (size_t i = 0; i < count; i++) {
        struct site site = parser->sites[i];
        uint32_t number = 0;
        if (!site.now.blocks)
            continue;
        TRY(find_site(parser, site.id, &number));
        parser->sites[number].before = site.now;
    }
    return NULL;
}

static msprint_error *end_dump(struct memprof_parser *parser)
{
    for (size_t i = 0; i < parser->ids.count; i++)
        TRY(charge_site(parser, &parser->sites[i]));
    if (__builtin_add_overflow(parser->time, parser->builder.totals[COUNT_BYTES], &parser->time))
        return syntax_number_too_large();
    TRY(tree_builder_yield(&parser->builder, parser->time));
    TRY(note_hidden_blocks(parser));
    TRY(keep_recorded_sites(parser));
    return start_dump(parser);
}

/* The terse form has no heading: there a dump starts with the first record after a stack. */
static msprint_error *begin_record(struct memprof_parser *parser)
{
    if (parser->has_stacks)
        TRY(end_dump(parser));
    parser->has_records = true;
    return NULL;
}

/* Blocks times the average, which is in hundredths, rounded up. */
static bool multiply_out(uint64_t blocks, uint64_t average, uint64_t *bytes)
{
    uint64_t cents = average % HUNDRED;
    uint64_t fraction =
        blocks / HUNDRED * cents + (blocks % HUNDRED * cents + HUNDRED - 1) / HUNDRED;
    return !__builtin_mul_overflow(blocks, average / HUNDRED, bytes) &&
           !__builtin_add_overflow(*bytes, fraction, bytes);
}

/* Before LLVM 14, one dump could hold several records of a stack. */
static msprint_error *add_record(struct memprof_parser *parser, uint64_t id, uint64_t blocks,
                                 uint64_t average)
{
    uint32_t number = 0;
    TRY(find_site(parser, id, &number));
    struct amount *now = &parser->sites[number].now;
    uint64_t bytes;
    if (!multiply_out(blocks, average, &bytes) ||
        __builtin_add_overflow(now->bytes, bytes, &now->bytes) ||
        __builtin_add_overflow(now->blocks, blocks, &now->blocks))
        return syntax_number_too_large();
    return NULL;
}

/* Removes a number and the phrase that must follow it. */
static msprint_error *take_figure(struct text *rest, int scale, uint64_t *value, const char *then)
{
    struct text figure = *rest = text_trim_start(*rest);
    enum number_result result =
        scale ? number_take_real(rest, scale, value) : number_take(rest, value);
    if (result == NUMBER_TOO_LARGE)
        return syntax_number_too_large();
    if (result != NUMBER_OK || !pasted_take(rest, then))
        return syntax_unexpected("the figures of a MemProf record", figure);
    return NULL;
}

static msprint_error *read_terse(struct memprof_parser *parser, struct text rest)
{
    uint64_t id;
    uint64_t blocks;
    uint64_t average;
    uint64_t unused;
    TRY(begin_record(parser));
    TRY(take_figure(&rest, 0, &id, "/"));
    TRY(take_figure(&rest, 0, &blocks, "/"));
    TRY(take_figure(&rest, AVERAGE_SCALE, &average, "/"));
    for (int field = 4; field < TERSE_FIELDS; field++)
        TRY(take_figure(&rest, 1, &unused, "/"));
    return add_record(parser, id, blocks, average);
}

static msprint_error *announce(struct memprof_parser *parser, struct text rest)
{
    TRY(begin_record(parser));
    parser->is_announced = true;
    return take_figure(&rest, 0, &parser->announced_id, "");
}

static msprint_error *read_full(struct memprof_parser *parser, struct text rest)
{
    uint64_t blocks;
    uint64_t average;
    if (!parser->is_announced)
        return error_create(ERROR_DAMAGED, "no '" FULL_KEY "' line comes before this record");
    parser->is_announced = false;
    TRY(take_figure(&rest, 0, &blocks, ", size (ave/min/max)"));
    TRY(take_figure(&rest, AVERAGE_SCALE, &average, "/"));
    return add_record(parser, parser->announced_id, blocks, average);
}

static msprint_error *open_stack(struct memprof_parser *parser, struct text rest)
{
    uint64_t id;
    TRY(take_figure(&rest, 0, &id, ":"));
    TRY(find_site(parser, id, &parser->open_site));
    if (parser->sites[parser->open_site].depth)
        return error_create(ERROR_DAMAGED,
                            "a second stack for id %" PRIu64 ": the records before it are missing",
                            id);
    parser->spaces_stacks |= parser->has_stacks && !parser->ends_in_frame;
    parser->has_stacks = parser->is_open = true;
    return NULL;
}

static msprint_error *add_frame(struct memprof_parser *parser, const struct memprof_frame *frame)
{
    struct site *site = &parser->sites[parser->open_site];
    /* Some other trace in the same log. */
    if (frame->index == 0 && site->depth) {
        parser->is_open = false;
        return NULL;
    }
    if (frame->index != site->depth)
        return error_create(ERROR_DAMAGED, "expected frame #%" PRIu32 ", found #%" PRIu64,
                            site->depth, frame->index);
    if (site->depth++ > LIMIT_DEPTH)
        return error_create(ERROR_REFUSED, "the stack is deeper than the limit of 10,000");
    /* As in Massif's trees, the root stands for the allocator and all that is inlined into it. */
    if (frame->index == 0)
        parser->allocator = frame->address;
    struct frame parts = parts_of(frame);
    if (frame->address == parser->allocator && site->node == STACK_EMPTY) {
        site->starts_thread |= starts_thread(&parts);
        return NULL;
    }
    uint32_t number;
    TRY(frames_add_parts(&parser->collector->profile->frames, &parts, &number));
    if (site->node == STACK_EMPTY)
        site->caller = number;
    site->is_programs |= !may_be_start_up(&parts);
    return tree_builder_descend_listed(&parser->builder, &site->node, number);
}

static msprint_error *missing_figures(void)
{
    return error_create(ERROR_DAMAGED, "the record before this has no 'alloc_count' line");
}

static msprint_error *read_other_line(struct memprof_parser *parser, struct text line)
{
    struct text rest = line;
    if (pasted_seek(&rest, TEXT("alloc_count ")) && text_contains(rest, TEXT(", size")))
        return read_full(parser, rest);
    if (text_contains(line, TEXT("Recorded MIBs")))
        return begin_record(parser);
    if (parser->is_open && text_contains(line, TEXT("<empty stack>")))
        return add_frame(parser, &(struct memprof_frame){.symbol = TEXT("")});
    bool is_stack = pasted_seek(&line, TEXT("Stack for id "));
    if (!is_stack && !matches_line(line))
        return NULL;
    if (parser->is_announced)
        return missing_figures();
    if (is_stack)
        return open_stack(parser, line);
    if (pasted_seek(&line, TEXT(FULL_KEY)))
        return announce(parser, line);
    pasted_seek(&line, TEXT(TERSE_KEY));
    return read_terse(parser, line);
}

static msprint_error *read_lines(struct memprof_parser *parser)
{
    for (;;) {
        struct text line;
        bool found;
        TRY(pasted_next(&parser->pasted, &line, &found));
        if (!found)
            return NULL;
        line = pasted_without_bars(line, pasted_cell_bars(line));
        struct memprof_frame frame;
        bool is_frame = parser->is_open && find_frame(line, &frame);
        TRY(is_frame ? add_frame(parser, &frame) : read_other_line(parser, line));
        parser->ends_in_frame = is_frame;
        if (parser->has_stacks && !parser->has_records)
            return error_create(ERROR_DAMAGED, "no record comes before this stack: the start of "
                                               "the dump is missing");
    }
}

static msprint_error *read_dumps(struct memprof_parser *parser)
{
    msprint_profile *profile = parser->collector->profile;
    TRY(tree_builder_describe(profile, MEASURE_MEMPROF));
    TRY(start_dump(parser));
    TRY(read_lines(parser));
    if (!parser->has_records)
        return error_at_line(error_create(ERROR_REFUSED,
                                          "not a MemProf text dump: no '" FULL_KEY
                                          "' or '" TERSE_KEY "' line; MemProf writes one "
                                          "under MEMPROF_OPTIONS=print_text=true"),
                             1);
    if (parser->is_announced || !parser->has_stacks)
        return error_create(ERROR_DAMAGED, "the last dump is cut short before its stacks");
    TRY(end_dump(parser));
    if (!parser->ends_in_frame || !parser->spaces_stacks)
        return NULL;
    profile->provenance.caveats |= CAVEAT_MAY_BE_CUT;
    return warnings_add(&profile->warnings, profile_name(profile),
                        "no empty line ends the last stack: the file may be cut short");
}

static msprint_error *parse(struct lines *lines, struct collector *collector)
{
    struct memprof_parser parser = {.pasted.lines = lines, .collector = collector};
    msprint_error *error = read_dumps(&parser);
    pasted_deinit(&parser.pasted);
    intern_deinit(&parser.ids);
    free(parser.sites);
    tree_builder_deinit(&parser.builder);
    return syntax_locate(error, lines);
}

const struct source source_memprof = {"memprof", "a MemProf dump", matches_line, parse};
