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
    intern_deinit(&symbols->keys);
}

static msprint_error *add(struct symbols *symbols, const msprint_node *node)
{
    struct symbol symbol = at_grain(node_frame(node, symbols->frames), symbols->naming);
    const struct text parts[] = {symbol.name, symbol.file, symbol.object};
    struct buffer key = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buffer_append_text(&key, parts[i]);
        buffer_append_text(&key, TEXT("\n"));
    }
    buffer_append(&key, &symbol.line, sizeof symbol.line);
    buffer_append(&key, &symbol.address, sizeof symbol.address);
    uint32_t number = 0;
    msprint_error *error =
        !key.failed && ARRAY_RESERVE(symbols->list, symbols->capacity, symbols->count + 1) &&
                ARRAY_RESERVE_ZEROED(symbols->by_frame, symbols->by_frame_capacity,
                                     symbols->frames->count)
            ? intern_add(&symbols->keys, buffer_text(&key), &number)
            : error_no_memory();
    buffer_deinit(&key);
    TRY(error);
    if (number == symbols->count)
        symbols->list[symbols->count++] = symbol;
    symbols->by_frame[node->frame] = number + 1;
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
