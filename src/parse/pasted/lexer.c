#include "parse/pasted/lexer.h"

#include "base/number.h"

enum { GROUP = 3, GROUP_SIZE = 1000, SHORTEST_RULE = 8, SHARE_SCALE = 2 };

bool report_take_number(struct text *rest, uint64_t *value)
{
    if (number_take(rest, value) != NUMBER_OK)
        return false;
    while (rest->length > 1 && rest->data[0] == ',' && byte_is_digit(rest->data[1])) {
        size_t length = rest->length - 1;
        uint64_t group;
        *rest = text_from(*rest, 1);
        if (number_take(rest, &group) != NUMBER_OK || length - rest->length != GROUP ||
            __builtin_mul_overflow(*value, (uint64_t)GROUP_SIZE, value) ||
            __builtin_add_overflow(*value, group, value))
            return false;
    }
    return true;
}

struct text report_without_rule(struct text text)
{
    text = text_trim_end(text);
    size_t length = text.length;
    while (length && text.data[length - 1] == '-')
        length--;
    return text.length - length < SHORTEST_RULE ? text : text_trim_end(text_upto(text, length));
}

struct text report_trailing_stem(struct text text)
{
    size_t start = text.length;
    while (start && (text.data[start - 1] == '|' || byte_is_space(text.data[start - 1])))
        start--;
    return text_from(text, start);
}

/* Each matcher gets the text before and after a ':' or '(', and trims the landmark off both. */
static bool match_key(struct token *token, bool is_past_header)
{
    static const struct {
        const char *words;
        enum token_kind kind;
    } keys[] = {
        {"Number of snapshots", TOKEN_COUNT},
        {"Detailed snapshots", TOKEN_LIST},
        {"Command", TOKEN_COMMAND},
        {"Massif arguments", TOKEN_MASSIF_ARGUMENTS},
        {"ms_print arguments", TOKEN_PRINT_ARGUMENTS},
    };
    if (token->body.length && !byte_is_space(token->body.data[0]))
        return false;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (is_past_header && keys[i].kind < TOKEN_COUNT)
            continue;
        struct text words = text_of(keys[i].words);
        if (text_ends(token->before, words)) {
            token->before.length -= words.length;
            token->kind = keys[i].kind;
            return true;
        }
    }
    return false;
}

static bool match_titles(struct token *token)
{
    if (!text_ends(token->before, TEXT("time")))
        return false;
    struct text before = text_trim_end(text_upto(token->before, token->before.length - 4));
    struct text unit = text_before(text_upto(token->body, strlen("ms)")), ')');
    struct text body = text_from(token->body, unit.length);
    if (!text_ends(before, TEXT("n")) || !time_unit_parse(unit, &token->unit) ||
        !pasted_take(&body, ") total(B) useful-heap(B) extra-heap(B) stacks(B)"))
        return false;
    token->kind = TOKEN_TITLES;
    token->before = text_upto(before, before.length - 1);
    token->body = body;
    return true;
}

static bool match_node(struct token *token)
{
    struct text body = token->body;
    if (!text_ends(token->before, TEXT("% ")) || !report_take_number(&body, &token->bytes) ||
        !text_take(&body, TEXT("B)")))
        return false;
    struct text before = text_upto(token->before, token->before.length - 2);
    size_t start = before.length;
    while (start && (byte_is_digit(before.data[start - 1]) || before.data[start - 1] == '.'))
        start--;
    struct text share = text_from(before, start);
    if (number_take_real(&share, SHARE_SCALE, &token->share) != NUMBER_OK || share.length)
        return false;
    before.length = start;
    token->kind = text_ends(before, TEXT("->")) ? TOKEN_CHILD : TOKEN_ROOT;
    token->before = text_upto(before, token->kind == TOKEN_CHILD ? start - 2 : start);
    token->body = body;
    return true;
}

static struct token find_landmark(struct text text, bool is_past_header)
{
    for (size_t at = 0; at < text.length; at++) {
        char byte = text.data[at];
        if (byte != ':' && byte != '(')
            continue;
        struct token token = {.before = text_upto(text, at), .body = text_from(text, at + 1)};
        if (byte == ':' ? match_key(&token, is_past_header)
                        : match_node(&token) || match_titles(&token))
            return token;
    }
    return (struct token){.kind = TOKEN_END, .before = text, .body = TEXT("")};
}

/* As ms_print prints the line. A rule fills a terminal's width, so it is the weaker witness. */
static bool ends_without_space(const struct report_lexer *lexer, const struct token *first)
{
    bool is_rule = first->kind == TOKEN_TEXT &&
                   report_without_rule(first->body).length < text_trim_end(first->body).length;
    return first->kind == TOKEN_TITLES || (is_rule && !lexer->is_past_header);
}

static msprint_error *start_line(struct report_lexer *lexer)
{
    struct text line;
    bool found;
    TRY(pasted_next(&lexer->pasted, &line, &found));
    if (lexer->is_past_header && !lexer->raw_line && text_starts(line, TEXT("mem_heap_B=")))
        lexer->raw_line = lines_number(lexer->pasted.lines);
    struct token *first = &lexer->ahead;
    *first = find_landmark(line, lexer->is_past_header);
    /* A tree's own lines can look like cells, so only the others tell whether these are. */
    if (first->kind != TOKEN_END && first->kind != TOKEN_CHILD)
        lexer->cell_bars = pasted_cell_bars(line);
    if (first->kind == TOKEN_END && found)
        *first = (struct token){.kind = TOKEN_TEXT, .before = TEXT(""), .body = line};
    first->body = pasted_without_bars(first->body, lexer->cell_bars);
    if (ends_without_space(lexer, first))
        lexer->is_padded = text_trim_end(first->body).length < first->body.length;
    if (lexer->is_padded)
        first->body = text_trim_end(first->body);
    first->starts_line = true;
    return NULL;
}

msprint_error *report_lexer_next(struct report_lexer *lexer)
{
    if (lexer->ahead.kind == TOKEN_END)
        TRY(start_line(lexer));
    struct token *token = &lexer->token;
    *token = lexer->ahead;
    lexer->ahead.kind = TOKEN_END;
    lexer->is_past_header |= token->kind == TOKEN_TITLES;
    if (token->kind != TOKEN_TEXT) {
        lexer->ahead = find_landmark(token->body, lexer->is_past_header);
        token->body = lexer->ahead.before;
    }
    token->followed_by = lexer->ahead.kind;
    return NULL;
}
