/*
 * The trees of the HTML page, thinned to fit it, and the frames and owners that they refer to by
 * number. page/data.js describes what is written.
 */
#ifndef RENDER_PAGE_TREES_H
#define RENDER_PAGE_TREES_H

#include "render/json.h"
#include "render/page/chart.h"

struct page_trees;

/*
 * The JSON and the chart must outlive it. It gets one of so many parts of a page's nodes. Destroy
 * it even after a failure.
 */
msprint_error *page_trees_create(struct json *json, struct chart *chart, size_t parts,
                                 struct page_trees **made);
/* Accepts NULL. */
void page_trees_destroy(struct page_trees *page);

/*
 * Writes the member "trees", and adds a note to the chart for each kind of thinning. Of a baseline,
 * and of a count that is the same in every tree, only the chosen one is written.
 */
msprint_error *page_write_trees(struct page_trees *page, enum side side);
/* The page's number for an owner, given its symbol in a side's view. */
uint32_t page_owner_number(struct page_trees *page, enum side side, uint32_t symbol);
/* Writes the members from "byLine" to "owners". Nothing may be numbered after this. */
msprint_error *page_write_names(struct page_trees *page);

/* Cuts a text that is too long for a page, and marks the cut. */
void page_write_as_is(struct json *json, const char *key, struct text text);
/* Likewise, and leaves out the sender's folders. */
void page_write_text(struct page_trees *page, const char *key, struct text text);
void page_write_run_name(struct page_trees *page, const char *key, const struct snapshot *snapshot);
/* The members "name", "place", "line" and, if the symbol has one, "address". */
void page_write_symbol(struct page_trees *page, const struct symbol *symbol);

#endif
