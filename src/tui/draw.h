/* Lays the browser out on a canvas of any size. */
#ifndef TUI_DRAW_H
#define TUI_DRAW_H

#include "tui/browser.h"
#include "tui/canvas.h"

/* Of the browser, it changes only what depends on the size: the height, and how far it scrolled. */
void draw_browser(struct browser *browser, struct canvas *canvas);

#endif
