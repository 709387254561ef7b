/* The browser's page of source code: a whole file, with the bytes of one function's lines. */
#ifndef TUI_SOURCE_PAGE_H
#define TUI_SOURCE_PAGE_H

#include "tui/browser.h"

/* For the tree that is shown. Says any doubt about the file. */
msprint_error *source_page_fill(struct browser *browser, const struct symbol *function);
/* Leaves it empty, as it starts. */
void source_page_clear(struct source_page *page);

#endif
