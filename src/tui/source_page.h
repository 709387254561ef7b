/* The browser's page of source code: a whole file, with the bytes of one function's lines. */
#ifndef TUI_SOURCE_PAGE_H
#define TUI_SOURCE_PAGE_H

#include "analyze/listing.h"
#include "tui/rows.h"

/* Start from {0}. It lasts as long as the view. */
struct source_page {
    struct listing listing;
    const struct listed_function *function; /* NULL if it has no bytes in this tree */
    struct source_code code;
    struct excerpt *lines;
    size_t count;
    size_t capacity;
};

/* For the function of a row. Warns if the file may not be the one that was compiled. */
msprint_error *source_page_fill(struct source_page *page, struct view *view,
                                const struct view_tree *tree, const struct step *row,
                                struct source_reader reader, struct warnings *warnings);
/* The index of the line to open at: the row's, or else the function's heaviest. */
size_t source_page_find(const struct source_page *page, const struct symbol *row);
/* Releases all that it holds, and leaves it empty. */
void source_page_clear(struct source_page *page);

#endif
