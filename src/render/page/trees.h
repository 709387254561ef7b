/* The trees of the HTML page, thinned to fit it. page/data.js describes what is written. */
#ifndef RENDER_PAGE_TREES_H
#define RENDER_PAGE_TREES_H

#include "render/page/names.h"

/*
 * Writes the member "trees", and adds a note for each thinning. Of a baseline, and of a count that
 * is the same in every tree, only the chosen one is written.
 */
msprint_error *page_write_trees(struct json *json, struct chart *chart, enum side side,
                                struct page_names *names);

#endif
