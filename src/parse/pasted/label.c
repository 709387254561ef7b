#include "parse/pasted/label.h"

#include "base/number.h"
#include "model/frame.h"

/* Each candidate end of a label costs a scan back to its '(', so limit the candidates. */
enum { MOST_TRIES = 256 };

bool label_is_whole(struct text label)
{
    label = text_trim_end(label);
    if (!text_ends(label, TEXT(")")))
        return text_ends(label, TEXT(" ???")) || text_ends(label, TEXT(", etc."));
    struct frame frame = frame_parse(label);
    return frame.file.length || frame.object.length || text_ends(label, TEXT("%)"));
}

bool label_is_outermost(struct text label)
{
    struct text function = frame_parse(label).function;
    static const char *const names[] = {"main", "(below main)", "_start", "clone", "clone3"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equals(function, text_of(names[i])))
            return true;
    return false;
}

/* The shortest whole label that starts the text, or else all of it. */
static struct text first_whole_label(struct text text)
{
    for (size_t end = 1, tries = 0; end < text.length && tries < MOST_TRIES; end++) {
        char last = text.data[end - 1];
        if (last != ')' && last != '.' && last != '?')
            continue;
        tries += last == ')';
        if (label_is_whole(text_upto(text, end)) &&
            !(last == '?' && text_starts(text_from(text, end), TEXT(" ("))))
            return text_upto(text, end);
    }
    return text;
}

/* Cuts at the first location, since a note can end like a label: "<-- see serve (cache.c:46)". */
static struct text upto_first_location(struct text label)
{
    size_t depth = 0;
    for (size_t at = 0, tries = 0; at + 1 < label.length && tries < MOST_TRIES; at++) {
        depth += label.data[at] == '(';
        /* Only outside all parentheses, since a path may hold "(in work) ". */
        if (label.data[at] != ')' || !depth || --depth || label.data[at + 1] != ' ')
            continue;
        tries++;
        struct frame frame = frame_parse(text_upto(label, at + 1));
        struct text rest = text_from(label, at + 1);
        bool closes_path = text_find(rest, TEXT(")")) < text_find(rest, TEXT("("));
        /* Clang names a type "(lambda at a.cpp:3:9)". */
        if ((frame.line || frame.object.length) && !closes_path &&
            !text_contains(frame.file, TEXT(" at ")))
            return text_upto(label, at + 1);
    }
    return label;
}

/* A label starts with an address (a paste may keep only its colon), or with "in N" for a lump. */
static bool starts_label(struct text text)
{
    uint64_t number;
    if (text_take(&text, TEXT(" 0x")))
        return number_take_hex(&text, &number) && (!text.length || text_starts(text, TEXT(":")));
    if (text_take(&text, TEXT(" in ")))
        return number_take(&text, &number) == NUMBER_OK;
    return text_starts(text, TEXT(" : "));
}

bool label_breaks_off(struct text label)
{
    bool is_root = text_starts(label, TEXT(" (heap alloc")) ||
                   text_starts(label, TEXT(" (page allocation syscalls) mmap"));
    /* ms_print itself cuts "{lambda()#1}" at the '#'. */
    return (starts_label(label) || is_root) && !label_is_whole(label) &&
           !text_contains(label, TEXT("{"));
}

/* Stops looking at the first bracket, since a name may hold anything inside one. */
static struct text without_leading_note(struct text label)
{
    for (size_t at = 0; at < label.length && !strchr("({", label.data[at]); at++)
        if (starts_label(text_from(label, at)))
            return text_from(label, at);
    return label;
}

/* Of "{closure#0}" or "{lambda(int)#1}", ms_print leaves what precedes the '#'. */
static struct text upto_hash(struct text text)
{
    size_t at = text_find_last(text, '{');
    if (at == TEXT_NOT_FOUND || text_contains(text_from(text, at), TEXT("}")))
        return text;
    for (size_t depth = 0; at < text.length; at++) {
        struct text rest = text_from(text, at);
        depth += (size_t)(*rest.data == '(') - (size_t)(*rest.data == ')');
        if (!depth && (*rest.data == ' ' || *rest.data == '*') &&
            !text_starts(rest, TEXT(" type")) && !text_starts(rest, TEXT(" arg")))
            break;
    }
    return text_upto(text, at);
}

struct text label_of(const struct token *token, bool *has_note)
{
    struct text body = token->body;
    if (token->followed_by == TOKEN_CHILD || token->followed_by == TOKEN_TITLES) {
        body = lexer_without_rule(body);
        struct text gap = lexer_trailing_indent(body);
        /* As in "operator|". */
        while (text_take(&gap, TEXT("|")))
            continue;
        body.length -= gap.length;
    } else if (token->followed_by != TOKEN_END || !token->starts_line) {
        /* Where line breaks are lost, the text after the report runs on from its last label. */
        body = first_whole_label(text_trim_end(body));
    }
    struct text label = label_is_whole(body) ? upto_first_location(body) : first_whole_label(body);
    label = label_is_whole(label) ? label : upto_hash(label);
    struct text note = text_from(body, label.length);
    /* A path may close a parenthesis that it did not open. */
    if (!lexer_count_words(note) || (text_ends(note, TEXT(")")) && !text_contains(note, TEXT("("))))
        label = body;
    if (token->kind == TOKEN_CHILD)
        label = without_leading_note(label);
    *has_note = label.length < body.length;
    return label;
}
