/* The browser's pictures: the timeline, and a row's bar and sparkline. */
#ifndef TUI_CHARTS_H
#define TUI_CHARTS_H

#include "tui/browser.h"
#include "tui/canvas.h"

/* Takes that many lines, and one more for the axis, which points at the moments. */
void charts_timeline(struct canvas *canvas, const struct selection *selection,
                     struct moments moments, size_t height);
void charts_bar(struct canvas *canvas, uint64_t part, uint64_t whole, size_t width);
/* Of a row at the top of a view. Blank without a history. */
void charts_sparkline(struct canvas *canvas, const struct history *history, const struct row *row,
                      size_t width);

#endif
