/* A memory map, as in /proc/PID/maps and smaps: one snapshot, by file and then by permission. */
#include "base/number.h"
#include "parse/pasted/clean.h"
#include "parse/source.h"
#include "parse/syntax.h"
#include "parse/tree_builder.h"

#include <inttypes.h>

#define MAPPING_FORM "'START-END PERMS OFFSET DEV INODE [PATH]'"

enum { KIBIBYTE = 1024 };

struct mapping {
    uint64_t start;
    uint64_t end;
    struct text permissions;
    struct text rest; /* from the offset on */
};

struct maps_parser {
    struct pasted pasted;
    struct tree_builder builder;
    uint64_t count;
    bool is_resident;
    bool lists_flags; /* "VmFlags:" is the last line of each mapping in smaps */
    /* The kernel counts hugetlbfs pages in lines of their own, and not in "Rss:". */
    uint64_t huge_bytes;
    uint64_t uncounted_line; /* of the first mapping of huge pages that lacks those lines */
    /* A mapping is charged only when the next begins, since an "Rss:" line may follow it. */
    struct {
        uint64_t start;
        uint64_t end;
        uint64_t bytes;
        uint64_t huge_bytes;
        uint64_t line;
        uint32_t node;
        bool has_rss;
        bool is_huge;
        bool has_huge_line;
        bool has_flags;
    } last;
    msprint_error *second_map; /* the first map is whole, so it is yielded before this */
};

static bool is_permissions(struct text word)
{
    static const char choices[][2] = {{'r', '-'}, {'w', '-'}, {'x', '-'}, {'p', 's'}};
    if (word.length != COUNT_OF(choices))
        return false;
    for (size_t i = 0; i < word.length; i++)
        if (!memchr(choices[i], word.data[i], sizeof choices[i]))
            return false;
    return true;
}

/* A log's prefix may adjoin the address range, so search from the right. */
static bool parse_range(struct text word, struct mapping *mapping)
{
    size_t from = text_find_last(word, '-');
    if (from == TEXT_NOT_FOUND)
        return false;
    while (from && byte_hex_value(word.data[from - 1]) >= 0)
        from--;
    word = text_from(word, from);
    return number_take_hex(&word, &mapping->start) && text_take(&word, TEXT("-")) &&
           number_take_hex(&word, &mapping->end) && !word.length;
}

static bool find_mapping(struct text line, struct mapping *mapping)
{
    for (struct text word = pasted_take_word(&line); word.length; word = mapping->permissions) {
        mapping->permissions = pasted_take_word(&line);
        mapping->rest = line;
        if (is_permissions(mapping->permissions) && parse_range(word, mapping))
            return true;
    }
    return false;
}

/* Passes over the offset, the device and the inode. */
static bool take_file_fields(struct text *rest)
{
    uint64_t unused;
    *rest = text_trim_start(*rest);
    if (!number_take_hex(rest, &unused))
        return false;
    struct text device = pasted_take_word(rest);
    struct text inode = pasted_take_word(rest);
    return number_take_hex(&device, &unused) && text_take(&device, TEXT(":")) &&
           number_take_hex(&device, &unused) && number_take(&inode, &unused) == NUMBER_OK &&
           !inode.length;
}

static bool matches_line(struct text line)
{
    struct mapping mapping;
    return find_mapping(line, &mapping) && take_file_fields(&mapping.rest);
}

static msprint_error *charge_pages(struct maps_parser *parser)
{
    TRY(tree_builder_charge(&parser->builder, parser->last.node, COUNT_BYTES, parser->last.bytes));
    if (!parser->is_resident)
        return NULL;
    if (parser->last.is_huge && !parser->last.has_huge_line && !parser->uncounted_line)
        parser->uncounted_line = parser->last.line;
    parser->huge_bytes = number_add_saturating(parser->huge_bytes, parser->last.huge_bytes);
    return tree_builder_charge(&parser->builder, parser->last.node, COUNT_BYTES,
                               parser->last.huge_bytes);
}

static msprint_error *charge_last(struct maps_parser *parser)
{
    if (parser->count == 1)
        parser->is_resident = parser->last.has_rss;
    msprint_error *error =
        parser->is_resident == parser->last.has_rss
            ? charge_pages(parser)
            : error_create(ERROR_DAMAGED,
                           "this mapping has %s 'Rss:' line, unlike the first: part of the "
                           "listing is missing",
                           parser->last.has_rss ? "an" : "no");
    return error_at_line(error, parser->last.line);
}

static msprint_error *descend(struct maps_parser *parser, struct text name)
{
    return tree_builder_descend(&parser->builder, &parser->last.node, &FRAME_NAMED(name));
}

static msprint_error *add_mapping(struct maps_parser *parser, struct mapping mapping,
                                  struct text line)
{
    if (!take_file_fields(&mapping.rest))
        return syntax_unexpected(MAPPING_FORM, line);
    if (mapping.end <= mapping.start)
        return error_create(ERROR_DAMAGED, "the mapping does not end after its start");
    if (mapping.end <= parser->last.end) {
        parser->second_map = error_create(
            ERROR_DAMAGED, "the addresses stop rising, so a second memory map starts here; split "
                           "the file at this line to read it");
        return NULL;
    }
    /* If a mapping grows while the kernel lists the map, it appears twice. Keep the later line. */
    if (!parser->count || mapping.start > parser->last.start) {
        if (parser->count)
            TRY(charge_last(parser));
        parser->count++;
        parser->last.start = mapping.start > parser->last.end ? mapping.start : parser->last.end;
    }
    parser->last.end = mapping.end;
    parser->last.bytes = mapping.end - parser->last.start;
    parser->last.line = lines_number(parser->pasted.lines);
    parser->last.node = STACK_EMPTY;
    parser->last.huge_bytes = 0;
    parser->last.has_rss = parser->last.has_huge_line = parser->last.has_flags = false;
    struct text path = text_trim(mapping.rest);
    parser->last.is_huge =
        text_starts(path, TEXT("/anon_hugepage")) || text_starts(path, TEXT("/dev/hugepages/"));
    TRY(descend(parser, path.length ? path : TEXT("[anonymous]")));
    return descend(parser, mapping.permissions);
}

/* Only "KEY N kB" counts: the log around a map may speak of its own "MaxRss:". */
static bool find_field(struct text line, struct text key, struct text *rest)
{
    size_t at = text_find(line, key);
    if (at == TEXT_NOT_FOUND || (at && byte_is_word(line.data[at - 1])))
        return false;
    *rest = text_trim_start(text_from(line, at + key.length));
    return true;
}

static enum number_result parse_size(struct text rest, uint64_t *bytes)
{
    enum number_result result = number_take(&rest, bytes);
    if (result != NUMBER_OK)
        return result;
    if (__builtin_mul_overflow(*bytes, KIBIBYTE, bytes))
        return NUMBER_TOO_LARGE;
    return pasted_take(&rest, "kB") ? NUMBER_OK : NUMBER_MISSING;
}

static msprint_error *read_rss(struct maps_parser *parser, struct text line, struct text rest)
{
    uint64_t bytes;
    enum number_result result = parse_size(rest, &bytes);
    if (result == NUMBER_TOO_LARGE)
        return syntax_number_too_large();
    if (result != NUMBER_OK)
        return parser->last.has_rss ? NULL : syntax_unexpected("'Rss: N kB'", line);
    if (parser->last.has_rss)
        return error_create(ERROR_DAMAGED, "a second 'Rss:' line for one mapping: the line that "
                                           "starts its own is missing");
    parser->last.has_rss = true;
    parser->last.bytes = bytes;
    return NULL;
}

static msprint_error *read_huge(struct maps_parser *parser, struct text line, struct text rest)
{
    uint64_t bytes;
    enum number_result result = parse_size(rest, &bytes);
    if (result == NUMBER_MISSING)
        return syntax_unexpected("'Hugetlb: N kB'", line);
    if (result == NUMBER_TOO_LARGE ||
        __builtin_add_overflow(parser->last.huge_bytes, bytes, &parser->last.huge_bytes))
        return syntax_number_too_large();
    parser->last.has_huge_line = true;
    return NULL;
}

static msprint_error *read_field(struct maps_parser *parser, struct text line)
{
    struct text rest;
    if (!parser->count)
        return NULL;
    if (find_field(line, TEXT("Rss:"), &rest))
        return read_rss(parser, line, rest);
    if (find_field(line, TEXT("Shared_Hugetlb:"), &rest) ||
        find_field(line, TEXT("Private_Hugetlb:"), &rest))
        return read_huge(parser, line, rest);
    if (find_field(line, TEXT("VmFlags:"), &rest)) {
        parser->last.is_huge |= text_contains(rest, TEXT(" ht"));
        parser->lists_flags = parser->last.has_flags = true;
    }
    return NULL;
}

static msprint_error *read_mappings(struct maps_parser *parser)
{
    while (!parser->second_map) {
        struct text line;
        bool found;
        TRY(pasted_next(&parser->pasted, &line, &found));
        if (!found)
            break;
        line = pasted_without_bars(line, pasted_cell_bars(line));
        struct mapping mapping;
        TRY(find_mapping(line, &mapping) ? add_mapping(parser, mapping, line)
                                         : read_field(parser, line));
    }
    return NULL;
}

static msprint_error *tell_of_huge_pages(const struct maps_parser *parser, msprint_profile *profile)
{
    if (parser->huge_bytes)
        TRY(warnings_add(&profile->warnings, profile_name(profile),
                         "the figures include %s B of huge pages, which 'Rss:' leaves out",
                         number_grouped(parser->huge_bytes).string));
    if (!parser->uncounted_line)
        return NULL;
    profile->provenance.caveats |= CAVEAT_UNDERCOUNT;
    return warnings_add(&profile->warnings, profile_name(profile),
                        "line %" PRIu64 " maps huge pages, which 'Rss:' leaves out, and no "
                        "'Hugetlb:' line counts them: the true figures are higher",
                        parser->uncounted_line);
}

/* Only the map's own lines count, since a log around it may end in any way. */
static msprint_error *warn_if_cut(const struct maps_parser *parser, msprint_profile *profile)
{
    const struct lines *lines = parser->pasted.lines;
    const char *lacking = NULL;
    if (parser->lists_flags && !parser->last.has_flags)
        lacking = "'VmFlags:' line";
    else if (lines->lacks_final_feed && parser->last.line == lines_number(lines))
        lacking = "line feed";
    if (!lacking)
        return NULL;
    profile->provenance.caveats |= CAVEAT_MAY_BE_CUT;
    return warnings_add(&profile->warnings, profile_name(profile),
                        "line %" PRIu64 ", the last mapping, has no %s: the map may be cut short",
                        parser->last.line, lacking);
}

static msprint_error *read_map(struct maps_parser *parser, struct collector *collector)
{
    msprint_profile *profile = collector->profile;
    TRY(tree_builder_init(
        &parser->builder, collector,
        "(page allocation syscalls) all mappings, by file and then by permission"));
    TRY(read_mappings(parser));
    if (!parser->count)
        return error_at_line(
            error_create(ERROR_REFUSED, "not a memory map: no line has the form " MAPPING_FORM), 1);
    TRY(charge_last(parser));
    TRY(tell_of_huge_pages(parser, profile));
    TRY(tree_builder_describe(profile, parser->is_resident ? MEASURE_RESIDENT : MEASURE_MAPPED));
    TRY(tree_builder_yield(&parser->builder, 0));
    return warn_if_cut(parser, profile);
}

static msprint_error *parse(struct lines *lines, struct collector *collector)
{
    struct maps_parser parser = {.pasted.lines = lines};
    msprint_error *error = read_map(&parser, collector);
    error = error_first(error, parser.second_map);
    pasted_deinit(&parser.pasted);
    tree_builder_deinit(&parser.builder);
    return syntax_locate(error, lines);
}

const struct source source_maps = {"maps", "a memory map", matches_line, parse};
