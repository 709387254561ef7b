/* The trees of the HTML page. page/data.js describes what is written. */
#ifndef RENDER_PAGE_TREES_H
#define RENDER_PAGE_TREES_H

#include "render/page/names.h"

/*
 * Writes the member "trees", in one of so many parts of a page's nodes, and adds a note to the
 * chart for each kind of thinning.
 */
msprint_error *page_write_trees(struct page *page, enum side side, size_t parts);

#endif
