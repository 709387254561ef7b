/* The rows of the browser's views: the owners, what grows, and the tree from main. */
#ifndef TUI_VIEWS_H
#define TUI_VIEWS_H

#include "tui/browser.h"

enum { VIEWS_THRESHOLDS = 7, VIEWS_USUAL_THRESHOLD = 2 };

/* Rows that have less than this percentage of the whole are folded into one. */
double views_threshold(const struct browser *browser);

/* Makes the rows, and any open source page, again: for the view, its place and its moments. */
msprint_error *views_refresh(struct browser *browser);
/* Puts the cursor on a row, and makes that a part of the place. */
msprint_error *views_choose_row(struct browser *browser, size_t index);

typedef bool views_matcher(const struct browser *browser, const struct symbol *symbol);

/*
 * Moves the place down the heaviest stack that has a matching frame, to that frame. If the view
 * shows none, it leaves the place alone.
 */
msprint_error *views_seek(struct browser *browser, views_matcher *matches, bool *is_found);

#endif
