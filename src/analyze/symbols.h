/*
 * Frames as answers and exports show them: those that read alike are one symbol. Symbols are
 * numbered as they are first met, so their numbers do not depend on how the file was read.
 */
#ifndef ANALYZE_SYMBOLS_H
#define ANALYZE_SYMBOLS_H

#include "model/tree.h"

/* What makes two frames one symbol. */
enum grain {
    BY_FUNCTION,
    BY_LINE,
    BY_FILE,
    BY_OBJECT,
    BY_ADDRESS,
    BY_SITE, /* the line; or, of a frame with no name, the address */
};

struct naming {
    enum grain grain;
    bool full_names;
};

/* The texts are empty where the profile does not say, and live as long as the table of frames. */
struct symbol {
    struct text name;
    struct text file;
    struct text object;
    uint64_t line;    /* 0 if unknown */
    uint64_t address; /* 0 unless the grain parts frames by it */
};

/* A symbol that is no code, such as "(unattributed)". */
#define SYMBOL_NAMED(name) ((struct symbol){text_of(name), TEXT(""), TEXT(""), 0, 0})
/* For bytes that no frame accounts for. */
#define UNATTRIBUTED "(unattributed)"

/* A frame by itself, whatever the grain. */
struct symbol symbol_of_frame(const struct frame *frame, bool full_names);
/* By name, file, object, line and address. */
int symbol_compare(const struct symbol *a, const struct symbol *b);
/* Appends "file:line", the file alone, or the object's base name; nothing if the name says it. */
void symbol_write_location(const struct symbol *symbol, struct buffer *out);
/* Appends the name, printable, for a tool that shows no more: "???" is followed by its object. */
void symbol_write_title(const struct symbol *symbol, struct buffer *out);

/* Start with frames and naming set, and the rest zero. */
struct symbols {
    const struct frames *frames;
    struct naming naming;
    struct symbol *list;
    size_t count;
    size_t capacity;
    uint32_t *by_frame; /* a symbol's number + 1 */
    size_t by_frame_capacity;
    struct intern keys;
    struct symbol_key *by_key;
    size_t key_capacity;
};

void symbols_deinit(struct symbols *symbols);

msprint_error *symbols_find(struct symbols *symbols, const msprint_node *node, uint32_t *number);
/* One that is no code. The name must outlive the symbols. */
msprint_error *symbols_find_named(struct symbols *symbols, const char *name, uint32_t *number);
/* Finds the symbol of every node below the root, so that symbols_number can be used. */
msprint_error *symbols_cover(struct symbols *symbols, const msprint_node *root);

static inline uint32_t symbols_number(const struct symbols *symbols, const msprint_node *node)
{
    return symbols->by_frame[node->frame] - 1;
}

/* Such as "(thread stacks)". */
static inline bool symbol_is_no_code(const struct symbol *symbol)
{
    return text_starts(symbol->name, TEXT("(")) && text_ends(symbol->name, TEXT(")")) &&
           !symbol->file.length && !symbol->object.length;
}

#endif
