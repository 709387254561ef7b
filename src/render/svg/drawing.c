#include "render/svg/drawing.h"

#include "base/width.h"

void svg_append_escaped(struct buffer *out, struct text text)
{
    while (text.length) {
        char escape[TEXT_ESCAPE_SIZE];
        struct text character = text_next_printable(&text, escape);
        char first = character.data[0];
        buffer_append_text(out, first == '<'   ? TEXT("&lt;")
                                : first == '>' ? TEXT("&gt;")
                                : first == '&' ? TEXT("&amp;")
                                               : character);
    }
}

void svg_text(struct drawing *drawing, double x, double y, const char *attributes, struct text text)
{
    buffer_format(&drawing->body, "<text x=\"%s\" y=\"%s\"%s%s>", PIXELS(x), PIXELS(y),
                  *attributes ? " " : "", attributes);
    svg_append_escaped(&drawing->body, text);
    buffer_format(&drawing->body, "</text>\n");
}

void svg_line(struct drawing *drawing, double x, double y, char direction, int length,
              const char *color)
{
    buffer_format(&drawing->body, "<path d=\"M%s %s%c%d\" stroke=\"%s\"/>\n", PIXELS(x), PIXELS(y),
                  direction, length, color);
}

struct buffer *svg_scratch(struct drawing *drawing)
{
    buffer_truncate(&drawing->scratch, 0);
    return &drawing->scratch;
}

struct text svg_paragraph(struct drawing *drawing, int x, const char *attributes, struct text text,
                          size_t columns, size_t most_lines)
{
    struct text line;
    do {
        line = width_take_line(&text, columns);
        drawing->y += LINE_HEIGHT;
        buffer_format(&drawing->body, "<text x=\"%d\" y=\"%d\" %s>", x, drawing->y, attributes);
        svg_append_escaped(&drawing->body, line);
        buffer_format(&drawing->body, "%s</text>\n", --most_lines || !text.length ? "" : "&#8230;");
    } while (text.length && most_lines);
    return line;
}
