#include "analyze/symbols.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

static struct symbol symbol_of_site(const struct site *site, bool full_names)
{
    const struct frame *frame = site->frame;
    bool is_whole = full_names && frame->function.length && !frame->is_lump;
    return (struct symbol){is_whole ? site->function : site->name, frame->file, frame->object,
                           frame->line, 0};
}

int symbol_compare(const struct symbol *a, const struct symbol *b)
{
    int order = text_compare(a->name, b->name);
    order = order ? order : text_compare(a->file, b->file);
    order = order ? order : text_compare(a->object, b->object);
    order = order ? order : number_compare(a->line, b->line);
    return order ? order : number_compare(a->address, b->address);
}

void symbol_write_location(const struct symbol *symbol, struct buffer *out)
{
    if (text_equals(symbol->name, symbol->file) || text_equals(symbol->name, symbol->object))
        return;
    buffer_append_text(out, symbol->file.length ? symbol->file : path_base_name(symbol->object));
    if (symbol->line)
        buffer_format(out, ":%" PRIu64, symbol->line);
    if (symbol->address)
        buffer_format(out, "%s%s", symbol->file.length || symbol->object.length ? " " : "",
                      number_address(symbol->address).string);
}

void symbol_write_title(const struct symbol *symbol, struct buffer *out)
{
    buffer_append_printable(out, symbol->name);
    if (!text_equals(symbol->name, TEXT("???")) || !symbol->object.length)
        return;
    buffer_append_text(out, TEXT(" ("));
    buffer_append_printable(out, path_base_name(symbol->object));
    buffer_append_text(out, TEXT(")"));
}

static struct symbol at_granularity(const struct site *site, struct naming naming)
{
    const struct frame *frame = site->frame;
    struct symbol symbol = symbol_of_site(site, naming.full_names);
    if (naming.granularity == BY_NAME)
        return (struct symbol){.name = symbol.name, .file = TEXT(""), .object = TEXT("")};
    if (naming.granularity == BY_FILE && frame->file.length)
        return (struct symbol){.name = frame->file, .file = frame->file, .object = TEXT("")};
    if (naming.granularity == BY_FILE || naming.granularity == BY_OBJECT) {
        struct text unknown =
            frame->file.length ? TEXT("(code with debug information)") : symbol.name;
        return (struct symbol){.name = frame->object.length ? frame->object : unknown,
                               .file = TEXT(""),
                               .object = frame->object};
    }
    symbol.line = naming.granularity == BY_FUNCTION ? 0 : frame->line;
    if (naming.granularity == BY_ADDRESS ||
        (naming.granularity == BY_SITE && !frame->function.length))
        symbol.address = frame->address;
    return symbol;
}

void symbols_deinit(struct symbols *symbols)
{
    free(symbols->list);
    free(symbols->by_site);
    intern_deinit(&symbols->lines);
    free(symbols->by_key.slots);
    free(symbols->by_function.slots);
}

/*
 * How surely a frame's file is its function's. Without inline data, Massif gives the function that
 * was compiled with the file of whatever was inlined into it, and it may give "???" for any file.
 */
enum file_certainty { FILE_UNKNOWN, FILE_LIKELY, FILE_CERTAIN };

static enum file_certainty certainty_of(const struct frame *frame)
{
    if (text_equals(frame->file, TEXT("???")) || frame->header == HEADER_RUNTIME)
        return FILE_UNKNOWN;
    bool is_cpp_header =
        text_contains(frame->function, TEXT("(")) && !path_is_compiled_alone(frame->file);
    return is_cpp_header || frame->header == HEADER_COMMON ? FILE_LIKELY : FILE_CERTAIN;
}

static bool may_be_misplaced(const struct symbols *symbols, const struct site *site)
{
    return symbols->naming.granularity == BY_FUNCTION && site->code == CODE_OWN &&
           site->frame->file.length && !site->frame->is_nameless && !site->is_inlined;
}

static struct symbol key_of(const struct symbols *symbols, uint32_t site_number)
{
    const struct site *site = &symbols->sites->list[site_number];
    struct symbol key = at_granularity(site, symbols->naming);
    if (may_be_misplaced(symbols, site) && certainty_of(site->frame) == FILE_UNKNOWN)
        key.file = TEXT("");
    return key;
}

/* Gives a site the symbol of its key. If the key is new, a symbol that the site has stays. */
static msprint_error *find_by_key(struct symbols *symbols, uint32_t site)
{
    struct symbol key = key_of(symbols, site);
    uint32_t hash = hash_pair(key.line, key.address);
    hash = hash_text(hash_text(hash_text(hash, key.name), key.file), key.object);
    FOR_EACH_CANDIDATE (slot, &symbols->by_key, hash) {
        struct symbol known = key_of(symbols, slot->number);
        if (symbol_compare(&key, &known) == 0) {
            symbols->by_site[site].symbol = symbols->by_site[slot->number].symbol;
            return NULL;
        }
    }
    if (!symbols->by_site[site].symbol) {
        if (!ARRAY_RESERVE(symbols->list, symbols->capacity, symbols->count + 1))
            return error_no_memory();
        symbols->list[symbols->count++] = key;
        symbols->by_site[site].symbol = (uint32_t)symbols->count;
    }
    return index_add(&symbols->by_key, hash, site);
}

/* Frames of one compiled function are one symbol, unless each is surely in a file of its own. */
static msprint_error *find_by_function(struct symbols *symbols, uint32_t number)
{
    const struct site *sites = symbols->sites->list;
    const struct site *site = &sites[number];
    uint32_t hash = hash_text(0, site->function);
    struct index_slot *surest = NULL;
    FOR_EACH_CANDIDATE (slot, &symbols->by_function, hash)
        surest = text_equals(sites[slot->number].function, site->function) ? slot : surest;
    enum file_certainty certainty = certainty_of(site->frame);
    enum file_certainty best = surest ? certainty_of(sites[surest->number].frame) : FILE_UNKNOWN;
    uint32_t *symbol = &symbols->by_site[number].symbol;
    if (surest && (certainty != FILE_CERTAIN || best != FILE_CERTAIN))
        *symbol = symbols->by_site[surest->number].symbol;
    if (!surest || certainty != FILE_UNKNOWN)
        TRY(find_by_key(symbols, number));
    if (certainty > best)
        symbols->list[*symbol - 1].file = site->frame->file;
    if (surest && certainty > best)
        surest->number = number;
    return surest ? NULL : index_add(&symbols->by_function, hash, number);
}

msprint_error *symbols_add(struct symbols *symbols, uint32_t site)
{
    if (!ARRAY_RESERVE_ZEROED(symbols->by_site, symbols->by_site_capacity, symbols->sites->count))
        return error_no_memory();
    return may_be_misplaced(symbols, &symbols->sites->list[site]) ? find_by_function(symbols, site)
                                                                  : find_by_key(symbols, site);
}

/* The texts of a table of frames are interned, so equal files are one pointer. */
static bool is_in_file(const struct frame *frame, const struct symbol *symbol)
{
    return !symbol->file.length || frame->file.data == symbol->file.data;
}

msprint_error *symbols_find_line(struct symbols *symbols, uint32_t site, uint32_t *line)
{
    const struct frame *frame = symbols->sites->list[site].frame;
    struct site_symbol *known = &symbols->by_site[site];
    if (!known->line) {
        const uint64_t key[] = {known->symbol, frame->file_number, frame->line};
        TRY(intern_add(&symbols->lines, (struct text){(const char *)key, sizeof key}, line));
        known->line = *line + 1;
    }
    *line = is_in_file(frame, &symbols->list[known->symbol - 1]) ? known->line - 1 : NO_LINE;
    return NULL;
}

struct symbol symbols_place(const struct symbols *symbols, uint32_t number, uint32_t site)
{
    const struct frame *frame = symbols->sites->list[site].frame;
    struct symbol symbol = symbols->list[number];
    if (symbols->naming.granularity == BY_FUNCTION && symbol.file.length &&
        is_in_file(frame, &symbol))
        symbol.line = frame->line;
    return symbol;
}

struct symbol symbols_describe(const struct symbols *symbols, uint32_t site_number)
{
    const struct site *site = &symbols->sites->list[site_number];
    struct symbol symbol = symbol_of_site(site, symbols->naming.full_names);
    symbol.address = symbols->naming.granularity == BY_ADDRESS ? site->frame->address : 0;
    return symbol;
}
