#include "tui/canvas.h"

#include "base/number.h"
#include "base/width.h"

/* Removes a character, and returns how it is shown. */
static struct text take_shown(const struct canvas *canvas, struct text *rest,
                              char escape[TEXT_ESCAPE_SIZE])
{
    struct text shown = text_next_printable(rest, escape);
    return canvas->unicode || (unsigned char)shown.data[0] < 0x80 ? shown : TEXT("?");
}

static size_t shown_width(const struct canvas *canvas, struct text text)
{
    char escape[TEXT_ESCAPE_SIZE];
    size_t width = 0;
    while (text.length)
        width += width_of(take_shown(canvas, &text, escape));
    return width;
}

static void put(struct canvas *canvas, enum ink ink, struct text text, size_t end)
{
    char escape[TEXT_ESCAPE_SIZE];
    char code = (char)(canvas->line_ink ? canvas->line_ink : ink);
    if (canvas->y >= canvas->height)
        return;
    buffer_append(&canvas->text, &code, 1);
    while (text.length) {
        struct text shown = take_shown(canvas, &text, escape);
        size_t width = width_of(shown);
        if (canvas->x + width > number_min(end, canvas->width))
            return;
        buffer_append_text(&canvas->text, shown);
        canvas->x += width;
    }
}

void canvas_text(struct canvas *canvas, enum ink ink, struct text text)
{
    put(canvas, ink, text, canvas->width);
}

void canvas_string(struct canvas *canvas, enum ink ink, const char *string)
{
    canvas_text(canvas, ink, text_of(string));
}

void canvas_format(struct canvas *canvas, enum ink ink, const char *format, ...)
{
    struct buffer text = {0};
    va_list values;
    va_start(values, format);
    buffer_vformat(&text, format, values);
    va_end(values);
    canvas_text(canvas, ink, buffer_text(&text));
    canvas_release(canvas, &text);
}

void canvas_cell(struct canvas *canvas, enum ink ink, struct text text, size_t width,
                 enum fitting fitting)
{
    struct text dots = canvas->unicode ? TEXT("\u2026") : TEXT("..");
    size_t dots_width = canvas->unicode ? 1 : dots.length;
    size_t needed = shown_width(canvas, text);
    size_t end = canvas->x + width;
    if (needed <= width || width <= dots_width) {
        canvas_pad_to(canvas, fitting == FIT_RIGHT && needed < width ? end - needed : 0);
        put(canvas, ink, text, end);
    } else {
        struct cut_text cut = width_cut(text, width - dots_width,
                                        fitting == FIT_NAME          ? CUT_MIDDLE
                                        : fitting == FIT_END_OF_PATH ? CUT_START
                                                                     : CUT_END);
        put(canvas, ink, cut.start, end);
        put(canvas, ink, dots, end);
        put(canvas, ink, cut.end, end);
    }
    canvas_pad_to(canvas, end);
}

void canvas_pad_to(struct canvas *canvas, size_t x)
{
    if (x > canvas->x)
        canvas_format(canvas, INK_PLAIN, "%*s", (int)(number_min(x, canvas->width) - canvas->x),
                      "");
}

void canvas_end_line(struct canvas *canvas)
{
    if (canvas->line_ink)
        canvas_pad_to(canvas, canvas->width);
    if (canvas->y++ < canvas->height)
        buffer_append_text(&canvas->text, TEXT("\n"));
    canvas->x = 0;
    canvas->line_ink = 0;
}

void canvas_release(struct canvas *canvas, struct buffer *buffer)
{
    canvas->text.failed |= buffer->failed;
    buffer_deinit(buffer);
}
