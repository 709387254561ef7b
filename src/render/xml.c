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
