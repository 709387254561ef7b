#include "render/markdown.h"

#include <strings.h>

/* A bare address becomes a link, by its "www." or its "://". */
static bool makes_link(struct text text, size_t at)
{
    if (text.data[at] == '.')
        return at >= 3 && strncasecmp(text.data + at - 3, "www", 3) == 0;
    return text_starts(text_from(text, at), TEXT("://"));
}

void markdown_write_text(struct text text, struct writer *out)
{
    for (size_t i = 0; i < text.length; i++) {
        if (strchr("\\`*_[]<>|&~$#!", text.data[i]) || makes_link(text, i))
            writer_byte(out, '\\');
        writer_byte(out, text.data[i]);
        /* Mentions and mail addresses are found after backslashes are gone, but not across this. */
        if (text.data[i] == '@')
            writer_string(out, "&#8203;");
    }
}

/* Spaces would start code; "1." and "-" a list; "=" a heading; "/" a command to GitLab. */
void markdown_write_line(struct text text, struct writer *out)
{
    size_t digits = 0;
    while (digits < text.length && byte_is_digit(text.data[digits]))
        digits++;
    if (text_take(&text, TEXT(" "))) {
        writer_string(out, "&#32;");
    } else if (digits < text.length && strchr(digits ? ".)" : "-+=/", text.data[digits])) {
        writer_text(out, text_upto(text, digits));
        writer_byte(out, '\\');
        text = text_from(text, digits);
    }
    markdown_write_text(text, out);
}

/* A backtick would end the span and a bar the cell, and not every reader keeps a tag inside one. */
void markdown_write_code(struct text text, struct writer *out)
{
    if (text_contains(text, TEXT("`")) || text_contains(text, TEXT("|")) ||
        text_contains(text, TEXT("<"))) {
        markdown_write_text(text, out);
        return;
    }
    writer_byte(out, '`');
    writer_text(out, text);
    writer_byte(out, '`');
}
