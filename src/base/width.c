#include "base/width.h"

#include <wchar.h>

/* Where the locale cannot tell, a character of three bytes or more is taken to be wide. */
size_t width_take_character(struct text *rest)
{
    char escape[TEXT_ESCAPE_SIZE];
    struct text shown = text_next_printable(rest, escape);
    wchar_t character;
    if (shown.length == 1 || shown.data == escape)
        return shown.length;
    bool is_known =
        mbrtowc(&character, shown.data, shown.length, &(mbstate_t){0}) == shown.length &&
        wcwidth(character) >= 0;
    return is_known ? (size_t)wcwidth(character) : shown.length > 2 ? 2 : 1;
}

size_t width_of(struct text text)
{
    size_t width = 0;
    while (text.length)
        width += width_take_character(&text);
    return width;
}

struct text width_take_line(struct text *rest, size_t columns)
{
    struct text left = *rest;
    struct text fitting = text_upto(left, 0);
    struct text words = fitting;
    struct text scopes = fitting;
    for (size_t used = 0; left.length;) {
        if (left.data[0] == ' ')
            words = fitting;
        if ((used += width_take_character(&left)) > columns) {
            fitting = words.length ? words : scopes.length ? scopes : fitting;
            break;
        }
        fitting.length = rest->length - left.length;
        if (text_ends(fitting, TEXT("::")) || text_ends(fitting, TEXT("/")))
            scopes = fitting;
    }
    *rest = text_from(*rest, fitting.length);
    text_take(rest, TEXT(" "));
    return fitting;
}

struct cut_text width_cut(struct text text, size_t columns, enum cut cut)
{
    /* Long names share their leading namespaces, so keep more of the end. */
    size_t start_columns = cut == CUT_END ? columns : cut == CUT_MIDDLE ? columns / 4 : 0;
    size_t used = 0;
    struct text end = text;
    for (struct text next = end; end.length; end = next) {
        size_t added = width_take_character(&next);
        if (used + added > start_columns)
            break;
        used += added;
    }
    struct text start = text_upto(text, text.length - end.length);
    for (size_t width = width_of(end); end.length && (cut == CUT_END || used + width > columns);)
        width -= width_take_character(&end);
    if (cut == CUT_FOLDERS && text_contains(end, TEXT("/")))
        end = text_from(end, text_find(end, TEXT("/")));
    return (struct cut_text){start, end};
}
