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
    free(symbols->by_key);
    intern_deinit(&symbols->keys);
}

/*
 * How surely a frame's file is its function's. Without inline data, Massif gives the function that
 * was compiled with the file of whatever was inlined into it, and it may give "???" for any file.
 */
enum file_certainty { FILE_UNKNOWN, FILE_LIKELY, FILE_CERTAIN };

struct symbol_key {
    uint32_t symbol;   /* its number + 1 */
    uint8_t certainty; /* for the key of a whole function: the best that its symbol has had */
};

static enum file_certainty certainty_of(const struct frame *frame)
{
    if (text_equals(frame->file, TEXT("???")) || frame->header == HEADER_RUNTIME)
        return FILE_UNKNOWN;
    bool is_cpp_header =
        text_contains(frame->function, TEXT("(")) && !path_is_compiled_alone(frame->file);
    return is_cpp_header || frame->header == HEADER_COMMON ? FILE_LIKELY : FILE_CERTAIN;
}

/* The entry moves with the next call. NULL if memory ran out. */
static struct symbol_key *find_key(struct symbols *symbols, const struct symbol *symbol)
{
    const struct text parts[] = {symbol->name, symbol->file, symbol->object};
    struct buffer key = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buffer_append_text(&key, parts[i]);
        buffer_append_text(&key, TEXT("\n"));
    }
    buffer_append(&key, &symbol->line, sizeof symbol->line);
    buffer_append(&key, &symbol->address, sizeof symbol->address);
    uint32_t number = 0;
    msprint_error *error =
        !key.failed && ARRAY_RESERVE_ZEROED(symbols->by_key, symbols->key_capacity,
                                            symbols->keys.count + 1)
            ? intern_add(&symbols->keys, buffer_text(&key), &number)
            : error_no_memory();
    buffer_deinit(&key);
    error_destroy(error);
    return error ? NULL : &symbols->by_key[number];
}

/* Gives the symbol's number + 1. A new key joins the symbol in *number_after, unless that is 0. */
static msprint_error *find_symbol(struct symbols *symbols, struct symbol symbol,
                                  uint32_t *number_after)
{
    struct symbol_key *key = find_key(symbols, &symbol);
    if (!key || !ARRAY_RESERVE(symbols->list, symbols->capacity, symbols->count + 1))
        return error_no_memory();
    if (!key->symbol && !*number_after)
        symbols->list[symbols->count++] = symbol;
    if (!key->symbol)
        key->symbol = *number_after ? *number_after : (uint32_t)symbols->count;
    *number_after = key->symbol;
    return NULL;
}

/* Frames of one compiled function are one symbol, unless each is surely in a file of its own. */
static msprint_error *find_function(struct symbols *symbols, const struct site *site,
                                    struct symbol symbol, uint32_t *number_after)
{
    enum file_certainty certainty = certainty_of(site->frame);
    struct symbol whole = {site->function, TEXT(""), TEXT(""), UINT64_MAX, 0};
    struct symbol_key *found = find_key(symbols, &whole);
    if (!found)
        return error_no_memory();
    size_t index = (size_t)(found - symbols->by_key);
    *number_after =
        certainty == FILE_CERTAIN && found->certainty == FILE_CERTAIN ? 0 : found->symbol;
    symbol.file = certainty == FILE_UNKNOWN ? TEXT("") : symbol.file;
    if (certainty != FILE_UNKNOWN || !*number_after)
        TRY(find_symbol(symbols, symbol, number_after));
    found = &symbols->by_key[index];
    if (!found->symbol || certainty > found->certainty) {
        *found = (struct symbol_key){*number_after, (uint8_t)certainty};
        if (certainty != FILE_UNKNOWN)
            symbols->list[*number_after - 1].file = symbol.file;
    }
    return NULL;
}

msprint_error *symbols_add(struct symbols *symbols, uint32_t site_number)
{
    const struct site *site = &symbols->sites->list[site_number];
    struct symbol symbol = at_granularity(site, symbols->naming);
    if (!ARRAY_RESERVE_ZEROED(symbols->by_site, symbols->by_site_capacity, symbols->sites->count))
        return error_no_memory();
    bool may_be_misplaced = symbols->naming.granularity == BY_FUNCTION && site->code == CODE_OWN &&
                            site->frame->file.length && !site->frame->is_nameless &&
                            !site->is_inlined;
    uint32_t *number_after = &symbols->by_site[site_number].symbol;
    return may_be_misplaced ? find_function(symbols, site, symbol, number_after)
                            : find_symbol(symbols, symbol, number_after);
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
