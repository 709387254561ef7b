#include "parse/pasted/clean.h"

#include "parse/syntax.h"

void pasted_deinit(struct pasted *pasted)
{
    buffer_deinit(&pasted->cleaned);
}

/* What follows "ESC [": parameters, and then one final byte. */
static struct text after_control_sequence(struct text rest)
{
    size_t length = 0;
    while (length < rest.length && rest.data[length] >= '0' && rest.data[length] <= '?')
        length++;
    return text_from(rest, length + 1);
}

/* Removes one character, or the escape for one, and returns it as it was printed. */
static struct text take_character(struct text *rest)
{
    static const char *const escapes[][2] = {
        {"\302\240", " "}, {"&nbsp;", " "}, {"&#160;", " "}, {"&lt;", "<"},   {"&#60;", "<"},
        {"&gt;", ">"},     {"&#62;", ">"},  {"&amp;", "&"},  {"&#38;", "&"},  {"&quot;", "\""},
        {"&#34;", "\""},   {"&apos;", "'"}, {"&#39;", "'"},  {"&#x27;", "'"}, {"&#43;", "+"},
    };
    struct text first = text_upto(*rest, 1);
    for (size_t i = 0; (*first.data == '&' || *first.data == '\302') && i < COUNT_OF(escapes); i++)
        if (text_take(rest, text_of(escapes[i][0])))
            return text_of(escapes[i][1]);
    *rest = text_from(*rest, 1);
    return first;
}

static void append_cleaned(struct buffer *out, struct text rest, bool has_tabs_for_spaces)
{
    while (rest.length) {
        /* 'tput sgr0' ends a colour with "ESC ( B" too. */
        if (text_take(&rest, TEXT("\033[")) || text_take(&rest, TEXT("\033(")))
            rest = after_control_sequence(rest);
        else if (has_tabs_for_spaces && text_take(&rest, TEXT("\t")))
            buffer_append_text(out, TEXT(" "));
        else
            buffer_append_text(out, take_character(&rest));
    }
}

msprint_error *pasted_next(struct pasted *pasted, struct text *line, bool *found)
{
    TRY(lines_next(pasted->lines, line, found));
    bool has_tabs_for_spaces =
        !memchr(line->data, ' ', line->length) && memchr(line->data, '\t', line->length);
    /* An indent may be all tabs and bars, so only a line with words proves spaces lost. */
    pasted->has_lost_spaces |= has_tabs_for_spaces && (memchr(line->data, '(', line->length) ||
                                                       memchr(line->data, ':', line->length));
    has_tabs_for_spaces &= pasted->has_lost_spaces;
    if (has_tabs_for_spaces || memchr(line->data, '\033', line->length) ||
        memchr(line->data, '\302', line->length) || memchr(line->data, ';', line->length)) {
        buffer_truncate(&pasted->cleaned, 0);
        append_cleaned(&pasted->cleaned, *line, has_tabs_for_spaces);
        TRY(buffer_check(&pasted->cleaned));
        *line = buffer_text(&pasted->cleaned);
    }
    *line = syntax_without_returns(*line);
    return NULL;
}

unsigned pasted_cell_bars(struct text line)
{
    line = text_trim(line);
    if (!text_starts(line, TEXT("|")))
        return 0;
    return text_ends(line, TEXT(" | |")) ? 2 : text_ends(line, TEXT(" |"));
}

struct text pasted_without_bars(struct text line, unsigned bars)
{
    for (; bars && text_ends(text_trim_end(line), TEXT(" |")); bars--)
        line.length = text_trim_end(line).length - 2;
    return line;
}

struct text pasted_without_markup(struct text line)
{
    static const char *const closers[] = {"</p>",  "</pre>", "</code>", "<br>",
                                          "<br/>", "<br />", "```",     "`"};
    struct text rest = line;
    for (size_t i = 0; i < COUNT_OF(closers); i++)
        rest.length -= text_ends(rest, text_of(closers[i])) ? strlen(closers[i]) : 0;
    /* Keep a lone fence, which marks the paste's end, and backticks that close a word of prose. */
    if (text_starts(text_trim(line), TEXT("`")) ||
        (text_ends(line, TEXT("`")) && rest.length &&
         !strchr("0123456789).?|- \t", rest.data[rest.length - 1])))
        return line;
    return rest;
}

struct text pasted_take_word(struct text *rest)
{
    struct text from = text_trim_start(*rest);
    size_t length = 0;
    while (length < from.length && !byte_is_space(from.data[length]))
        length++;
    *rest = text_from(from, length);
    return text_upto(from, length);
}

bool pasted_take(struct text *rest, const char *phrase)
{
    struct text left = *rest;
    for (struct text words = text_of(phrase); words.length;) {
        left = text_trim_start(left);
        if (!text_take(&left, text_split(&words, ' ')))
            return false;
    }
    *rest = left;
    return true;
}

bool pasted_seek(struct text *rest, struct text key)
{
    size_t at = text_find(*rest, key);
    if (at != TEXT_NOT_FOUND)
        *rest = text_from(*rest, at + key.length);
    return at != TEXT_NOT_FOUND;
}
