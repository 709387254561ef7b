/* A screenful of text, written line by line from the left. What does not fit is dropped. */
#ifndef TUI_CANVAS_H
#define TUI_CANVAS_H

#include "base/buffer.h"

/* Each is a control byte, which printable text never holds. */
enum ink {
    INK_PLAIN = 1,
    INK_STRONG,
    INK_FAINT,
    INK_CHART,
    INK_MARK,
    INK_RISE,
    INK_FALL,
    INK_BAR, /* the title, and the row under the cursor */
    INK_END
};

/* Start with the size and unicode set, and the rest zero. */
struct canvas {
    size_t width;
    size_t height;
    bool unicode;
    /* Printable, but for a line feed after each line and an ink before a span. */
    struct buffer text;
    size_t x;
    size_t y;
    enum ink line_ink; /* if set, it overrides the others to the end of the line */
};

/* How a cell aligns a short text, and which part of a long one it cuts. */
enum fitting { FIT_LEFT, FIT_RIGHT, FIT_NAME, FIT_END_OF_PATH };

/* Any text will do: it is made printable, and without unicode, ASCII. */
void canvas_text(struct canvas *canvas, enum ink ink, struct text text);
void canvas_string(struct canvas *canvas, enum ink ink, const char *string);
void canvas_format(struct canvas *canvas, enum ink ink, const char *format, ...) PRINTF_LIKE(3, 4);
/* Takes exactly that many columns. */
void canvas_cell(struct canvas *canvas, enum ink ink, struct text text, size_t width,
                 enum fitting fitting);
void canvas_pad_to(struct canvas *canvas, size_t x);
void canvas_end_line(struct canvas *canvas);
/* Releases a buffer that was drawn from. If it had failed, so has the canvas. */
void canvas_release(struct canvas *canvas, struct buffer *buffer);

static inline size_t canvas_room(const struct canvas *canvas)
{
    return canvas->width - canvas->x;
}

#endif
