/*
 * Sites as answers and exports show them: those that read alike are one symbol. Symbols are
 * numbered as they are first met, so their numbers do not depend on how the file was read.
 */
#ifndef ANALYZE_SYMBOLS_H
#define ANALYZE_SYMBOLS_H

#include "analyze/sites.h"

/* What makes two sites one symbol. */
enum granularity {
    BY_FUNCTION,
    BY_LINE,
    BY_FILE,
    BY_OBJECT,
    BY_ADDRESS,
    BY_SITE, /* the line; or, of a frame with no name, the address */
    BY_NAME, /* whatever the file, so that two builds agree */
};

struct naming {
    enum granularity granularity;
    bool full_names;
};

/* The texts are empty where the profile does not say, and live as long as the view. */
struct symbol {
    struct text name;
    struct text file;
    struct text object;
    uint64_t line;    /* 0 if unknown */
    uint64_t address; /* 0 unless the granularity parts frames by it */
};

/* A symbol that is no code, such as "(unattributed)". */
#define SYMBOL_NAMED(name) ((struct symbol){text_of(name), TEXT(""), TEXT(""), 0, 0})
/* For bytes that no frame accounts for. */
#define UNATTRIBUTED "(unattributed)"

/* By name, file, object, line and address. */
int symbol_compare(const struct symbol *a, const struct symbol *b);
/* Appends "file:line", the file alone, or the object's base name; nothing if the name says it. */
void symbol_write_location(const struct symbol *symbol, struct buffer *out);
/* Appends the name, printable, for a tool that shows no more: "???" is followed by its object. */
void symbol_write_title(const struct symbol *symbol, struct buffer *out);

/* Start with sites and naming set, and the rest zero. */
struct symbols {
    const struct sites *sites;
    struct naming naming;
    struct symbol *list;
    size_t count;
    size_t capacity;
    struct site_symbol {
        uint32_t symbol; /* its number + 1; 0 until it is asked for */
        uint32_t line;   /* likewise */
    } * by_site;
    size_t by_site_capacity;
    struct index by_key;      /* the first site that had each */
    struct index by_function; /* the site that is surest of each compiled function's file */
    struct intern lines;
};

void symbols_deinit(struct symbols *symbols);

msprint_error *symbols_add(struct symbols *symbols, uint32_t site);

static inline msprint_error *symbols_find(struct symbols *symbols, uint32_t site, uint32_t *number)
{
    if (site >= symbols->by_site_capacity || !symbols->by_site[site].symbol)
        TRY(symbols_add(symbols, site));
    *number = symbols->by_site[site].symbol - 1;
    return NULL;
}

#define NO_LINE UINT32_MAX

/*
 * For a site whose symbol was found: a number that the symbol's sites on one line share. NO_LINE if
 * the site is not in the symbol's file.
 */
msprint_error *symbols_find_line(struct symbols *symbols, uint32_t site, uint32_t *line);
/* The symbol with the line of one of its sites, unless that is in another file. */
struct symbol symbols_place(const struct symbols *symbols, uint32_t number, uint32_t site);
/* A site by itself, whatever the granularity. */
struct symbol symbols_describe(const struct symbols *symbols, uint32_t site_number);

/* Such as "(thread stacks)". */
static inline bool symbol_is_no_code(const struct symbol *symbol)
{
    return text_starts(symbol->name, TEXT("(")) && text_ends(symbol->name, TEXT(")")) &&
           !symbol->file.length && !symbol->object.length;
}

#endif
