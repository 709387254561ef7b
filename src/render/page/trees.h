/* The trees of the HTML page, thinned to fit it. page/data.js describes what is written. */
#ifndef RENDER_PAGE_TREES_H
#define RENDER_PAGE_TREES_H

#include "render/json.h"
#include "render/page/chart.h"

/* Writes the members "trees", "frames" and "owners", and adds a sentence for each thinning. */
msprint_error *page_write_trees(struct json *json, struct chart *chart, struct warnings *thinning);

/* Cuts a text that is too long for a page, and marks the cut. */
void page_write_text(struct json *json, const char *key, struct text text);
/* The members "name", "place" and "line". */
void page_write_owner(struct json *json, const struct symbol *owner);

#endif
