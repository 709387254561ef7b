/* The browser's pictures: the timeline, and a row's bar and sparkline. */
#ifndef TUI_CHARTS_H
#define TUI_CHARTS_H

#include "tui/canvas.h"
#include "tui/rows.h"

/* Takes that many lines, and one more for the axis, which points at the two trees. */
void charts_timeline(struct canvas *canvas, const struct selection *selection,
                     struct tree_pair trees, size_t height);
void charts_bar(struct canvas *canvas, uint64_t part, uint64_t whole, size_t width);
/* Takes a column for each value, of which there is at least one. A value of 0 is left blank. */
void charts_sparkline(struct canvas *canvas, const uint64_t *values, size_t count);

#endif
