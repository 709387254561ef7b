#include "analyze/symbols.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

struct symbol symbol_of_frame(const struct frame *frame, bool full_names)
{
    bool is_whole = full_names && frame->function.length && !frame->is_lump;
    return (struct symbol){is_whole ? frame->function : frame->name, frame->file, frame->object,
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

static struct symbol at_grain(const struct frame *frame, struct naming naming)
{
    struct symbol symbol = symbol_of_frame(frame, naming.full_names);
    if (naming.grain == BY_FILE && frame->file.length)
        return (struct symbol){.name = frame->file, .file = frame->file, .object = TEXT("")};
    if (naming.grain == BY_FILE || naming.grain == BY_OBJECT) {
        struct text unknown =
            frame->file.length ? TEXT("(code with debug information)") : symbol.name;
        return (struct symbol){.name = frame->object.length ? frame->object : unknown,
                               .file = TEXT(""),
                               .object = frame->object};
    }
    symbol.line = naming.grain == BY_FUNCTION ? 0 : frame->line;
    if (naming.grain == BY_ADDRESS || (naming.grain == BY_SITE && !frame->function.length))
        symbol.address = frame->address;
    return symbol;
}

void symbols_deinit(struct symbols *symbols)
{
    free(symbols->list);
    free(symbols->by_frame);
    free(symbols->by_key);
    intern_deinit(&symbols->keys);
}

/*
 * How surely a frame's file is its function's. Without inline data, Massif gives the function that
 * was compiled with the file of whatever was inlined into it, and it may give "???" for any file.
 */
enum placing { PLACED_NOWHERE, PLACED_IN_HEADER, PLACED_SURELY };

struct symbol_key {
    uint32_t symbol; /* its number + 1 */
    uint8_t placing; /* for the key of a whole function: the best that its symbol has had */
};

static enum placing placing_of(const struct frame *frame)
{
    if (text_equals(frame->file, TEXT("???")) || frame->header == HEADER_RUNTIME)
        return PLACED_NOWHERE;
    bool is_cpp_header =
        text_contains(frame->function, TEXT("(")) && !path_is_compiled_alone(frame->file);
    return is_cpp_header || frame->header == HEADER_COMMON ? PLACED_IN_HEADER : PLACED_SURELY;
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

/* Gives the symbol's number + 1. A new one is added, unless that names one for it to join. */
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
static msprint_error *find_function(struct symbols *symbols, const struct frame *frame,
                                    struct symbol symbol, uint32_t *number_after)
{
    enum placing placing = placing_of(frame);
    struct symbol whole = {frame->function, TEXT(""), TEXT(""), UINT64_MAX, 0};
    struct symbol_key *found = find_key(symbols, &whole);
    if (!found)
        return error_no_memory();
    size_t index = (size_t)(found - symbols->by_key);
    *number_after = placing == PLACED_SURELY && found->placing == PLACED_SURELY ? 0 : found->symbol;
    symbol.file = placing == PLACED_NOWHERE ? TEXT("") : symbol.file;
    if (placing != PLACED_NOWHERE || !*number_after)
        TRY(find_symbol(symbols, symbol, number_after));
    found = &symbols->by_key[index];
    if (!found->symbol || placing > found->placing) {
        *found = (struct symbol_key){*number_after, (uint8_t)placing};
        if (placing != PLACED_NOWHERE)
            symbols->list[*number_after - 1].file = symbol.file;
    }
    return NULL;
}

static msprint_error *add(struct symbols *symbols, const msprint_node *node)
{
    const struct frame *frame = node_frame(node, symbols->frames);
    struct symbol symbol = at_grain(frame, symbols->naming);
    if (!ARRAY_RESERVE_ZEROED(symbols->by_frame, symbols->by_frame_capacity,
                              symbols->frames->count))
        return error_no_memory();
    bool may_be_misplaced = symbols->naming.grain == BY_FUNCTION && frame->code == CODE_OWN &&
                            frame->file.length && !frame->is_nameless &&
                            !node_is_inlined(node, symbols->frames);
    uint32_t *number_after = &symbols->by_frame[node->frame];
    return may_be_misplaced ? find_function(symbols, frame, symbol, number_after)
                            : find_symbol(symbols, symbol, number_after);
}

msprint_error *symbols_find_named(struct symbols *symbols, const char *name, uint32_t *number)
{
    *number = 0;
    TRY(find_symbol(symbols, SYMBOL_NAMED(name), number));
    --*number;
    return NULL;
}

msprint_error *symbols_find(struct symbols *symbols, const msprint_node *node, uint32_t *number)
{
    if (node->frame >= symbols->by_frame_capacity || !symbols->by_frame[node->frame])
        TRY(add(symbols, node));
    *number = symbols_number(symbols, node);
    return NULL;
}

msprint_error *symbols_cover(struct symbols *symbols, const msprint_node *root)
{
    uint32_t number;
    for (const msprint_node *node = root + 1; node < root + root->span; node++)
        TRY(symbols_find(symbols, node, &number));
    return NULL;
}
