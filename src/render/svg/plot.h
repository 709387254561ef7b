/* The middle of the SVG: the axes, the bands, and the marks of the peak and the chosen tree. */
#ifndef RENDER_SVG_PLOT_H
#define RENDER_SVG_PLOT_H

#include "render/svg/drawing.h"

/* Moves down past it. */
void plot_draw(struct drawing *drawing);
/* The last point that has a tree, if a stretch of time follows it; otherwise NULL. */
const struct point *plot_pale_start(const struct timeline *timeline);

#endif
