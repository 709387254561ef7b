#include "render/xml.h"

void xml_append_text(struct buffer *out, struct text text)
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

/* Errs on the wide side: any character of three bytes or more may take two columns. */
static size_t take_character(struct text *rest)
{
    char escape[TEXT_ESCAPE_SIZE];
    struct text character = text_next_printable(rest, escape);
    return character.data == escape ? TEXT_ESCAPE_SIZE : character.length > 2 ? 2 : 1;
}

size_t xml_columns(struct text text)
{
    size_t columns = 0;
    while (text.length)
        columns += take_character(&text);
    return columns;
}

static bool may_end_line(struct text line)
{
    return text_ends(line, TEXT(" ")) || text_ends(line, TEXT("::")) || text_ends(line, TEXT("/"));
}

struct text xml_take_line(struct text *rest, size_t columns)
{
    struct text left = *rest;
    struct text line = text_upto(left, 0);
    struct text words = line;
    for (size_t used = 0; left.length;) {
        used += take_character(&left);
        if (used > columns) {
            line = words.length ? words : line;
            break;
        }
        line.length = rest->length - left.length;
        if (used > columns * 2 / 3 && may_end_line(line))
            words = line;
    }
    *rest = text_from(*rest, line.length);
    return line;
}
