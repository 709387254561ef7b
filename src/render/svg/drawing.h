/* The SVG while it is drawn, and the text and lines that all of its parts are made of. */
#ifndef RENDER_SVG_DRAWING_H
#define RENDER_SVG_DRAWING_H

#include "render/page/chart.h"

/* In pixels. */
enum { WIDTH = 500, MARGIN = 12, RIGHT = WIDTH - MARGIN, LINE_HEIGHT = 18 };

#define MONOSPACE "font-family=\"Menlo,Consolas,'DejaVu Sans Mono',monospace\""
#define MONOSPACE_ADVANCE 8.43 /* pixels, at the usual size */
#define INK "#1f2328"
#define FAINT_INK "#59636e"
#define RULE "#d8dde3"
#define PIXELS(value) (number_fixed((value), 1).string)

/* The body is drawn from the top down, and only then is the picture's height known. */
struct drawing {
    const struct export_request *request;
    struct chart *chart;
    const struct timeline *timeline;
    struct buffer body;
    struct buffer scratch;
    double top_bytes; /* at the top of the plot */
    int y; /* the baseline of the last text, or the foot of the plot while that is drawn */
};

/* As XML text. Control bytes and bytes that are not UTF-8 become \xNN. */
void svg_append_escaped(struct buffer *out, struct text text);
void svg_text(struct drawing *drawing, double x, double y, const char *attributes,
              struct text text);
/* The direction is 'h' or 'v'. */
void svg_line(struct drawing *drawing, double x, double y, char direction, int length,
              const char *color);
/* Moves down a line for each that it writes. Returns the last. */
struct text svg_paragraph(struct drawing *drawing, int x, const char *attributes, struct text text,
                          size_t columns, size_t most_lines);
/* The scratch buffer, emptied. */
struct buffer *svg_scratch(struct drawing *drawing);

#endif
