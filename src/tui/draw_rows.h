/* The middle of the screen. Each draws a line of titles and then at most browser->height lines. */
#ifndef TUI_DRAW_ROWS_H
#define TUI_DRAW_ROWS_H

#include "tui/browser.h"
#include "tui/canvas.h"

void draw_rows(struct browser *browser, struct canvas *canvas);
void draw_source(struct browser *browser, struct canvas *canvas);
void draw_help(struct browser *browser, struct canvas *canvas);

#endif
