#include "parse/pasted/lexer.h"

#include "base/number.h"

enum { GROUP = 3, GROUP_SIZE = 1000, SHORTEST_RULE = 8, LONGEST_NOTE = 32 };
enum { NUMBER, TIME, TOTAL, HEAP, EXTRA, STACKS, COLUMNS };

/* Removes a number that may have commas between its groups of digits. */
static bool take_number(struct text *rest, uint64_t *value)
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

struct text lexer_without_rule(struct text text)
{
    text = text_trim_end(text);
    size_t length = text.length;
    while (length && text.data[length - 1] == '-')
        length--;
    return text.length - length < SHORTEST_RULE ? text : text_trim_end(text_upto(text, length));
}

struct text lexer_trailing_indent(struct text text)
{
    size_t start = text.length;
    while (start && (text.data[start - 1] == '|' || byte_is_space(text.data[start - 1])))
        start--;
    return text_from(text, start);
}

size_t lexer_count_words(struct text text)
{
    text = lexer_without_rule(text);
    text.length -= lexer_trailing_indent(text).length;
    size_t words = 0;
    while (pasted_take_word(&text).length)
        words++;
    return words;
}

struct text lexer_rows_in_line(struct text line)
{
    struct text rest = line;
    size_t row_start = 0;
    for (int numbers = 1; numbers <= 2 * COLUMNS; numbers++) {
        rest = text_trim_end(rest);
        size_t end = rest.length;
        while (rest.length &&
               (byte_is_digit(rest.data[rest.length - 1]) || text_ends(rest, TEXT(","))))
            rest.length--;
        if (rest.length == end)
            return text_from(line, row_start);
        if (numbers == COLUMNS)
            row_start = rest.length;
    }
    return line;
}

msprint_error *lexer_take_row(struct text *rest, struct snapshot *row, bool *found)
{
    uint64_t cells[COLUMNS];
    *found = false;
    for (size_t count = 0; count < COLUMNS;) {
        struct text word = pasted_take_word(rest);
        if (!word.length)
            return NULL;
        count = take_number(&word, &cells[count]) && !word.length ? count + 1 : 0;
    }
    uint64_t sum;
    if (__builtin_add_overflow(cells[HEAP], cells[EXTRA], &sum) ||
        __builtin_add_overflow(sum, cells[STACKS], &sum) || sum != cells[TOTAL])
        return error_create(ERROR_DAMAGED, "a row's total is not the sum of its heap, extra and "
                                           "stacks: the row is cut or was changed");
    *row = (struct snapshot){.number = cells[NUMBER],
                             .time = cells[TIME],
                             .heap = cells[HEAP],
                             .extra = cells[EXTRA],
                             .stacks = cells[STACKS]};
    *found = true;
    return NULL;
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
    if (!text_ends(token->before, TEXT("% ")) || !take_number(&body, &token->bytes) ||
        !text_take(&body, TEXT("B)")))
        return false;
    struct text before = text_upto(token->before, token->before.length - 2);
    size_t start = before.length;
    while (start && (byte_is_digit(before.data[start - 1]) || before.data[start - 1] == '.'))
        start--;
    struct text percent = text_from(before, start);
    if (number_take_real(&percent, PERCENT_DECIMALS, &token->percent) != NUMBER_OK ||
        percent.length)
        return false;
    before.length = start;
    /* Allow a note after the arrow, except before a root's label: a root has no arrow. */
    size_t arrow = before.length;
    size_t reach = text_starts(body, TEXT(" (")) ? 0 : LONGEST_NOTE;
    while (before.length - arrow < reach && arrow &&
           !text_ends(text_upto(before, arrow), TEXT("->")))
        arrow--;
    token->kind = text_ends(text_upto(before, arrow), TEXT("->")) ? TOKEN_CHILD : TOKEN_ROOT;
    token->before = token->kind == TOKEN_CHILD ? text_upto(before, arrow - 2) : before;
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

/*
 * Whether ms_print ends this line with no space, so that one there reveals padding. A rule counts
 * only in the header, since it can fill the terminal's width and leave no room for padding.
 */
static bool ends_without_space(const struct lexer *lexer, const struct token *first)
{
    bool is_rule = first->kind == TOKEN_TEXT &&
                   lexer_without_rule(first->body).length < text_trim_end(first->body).length;
    return first->kind == TOKEN_TITLES || (is_rule && !lexer->is_past_header);
}

/* Mail breaks a line with '=' at about its 76th column, and writes a final space as "=20". */
static bool is_quoted_printable(struct text line, enum token_kind kind)
{
    enum { EARLIEST_BREAK = 70, LATEST_BREAK = 76 };
    bool is_node = kind == TOKEN_ROOT || kind == TOKEN_CHILD;
    if (text_ends(line, TEXT("=20")))
        return text_ends(text_trim_end(text_upto(line, line.length - 3)), TEXT("|"));
    return line.length >= EARLIEST_BREAK && line.length <= LATEST_BREAK &&
           (is_node ? text_ends(line, TEXT("=")) : text_ends(line, TEXT("--------=")));
}

static msprint_error *start_line(struct lexer *lexer)
{
    struct text line;
    bool found;
    TRY(pasted_next(&lexer->pasted, &line, &found));
    if (lexer->is_past_header && !lexer->raw_line && text_starts(line, TEXT("mem_heap_B=")))
        lexer->raw_line = lines_number(lexer->pasted.lines);
    struct token *first = &lexer->ahead;
    *first = find_landmark(line, lexer->is_past_header);
    if (is_quoted_printable(line, first->kind))
        return error_create(ERROR_REFUSED,
                            "this text is quoted-printable, as mail is sent; save it "
                            "from a mail reader, or decode it with "
                            "'python3 -m quopri -d FILE'");
    /* A tree's lines can look like table cells, so decide that from the other lines. */
    if (first->kind != TOKEN_END && first->kind != TOKEN_CHILD)
        lexer->cell_bars = pasted_cell_bars(line);
    if (first->kind == TOKEN_END && found)
        *first = (struct token){.kind = TOKEN_TEXT, .before = TEXT(""), .body = line};
    first->body = pasted_without_bars(first->body, lexer->cell_bars);
    /* A command may end in anything, and may take several lines. */
    if (first->kind != TOKEN_TEXT)
        lexer->is_in_arguments = first->kind >= TOKEN_COMMAND && first->kind < TOKEN_COUNT;
    if (!lexer->is_in_arguments)
        first->body = pasted_without_markup(first->body);
    bool ends_in_space = text_trim_end(first->body).length < first->body.length;
    if (ends_without_space(lexer, first))
        lexer->is_padded = ends_in_space;
    /* A fragment has no titles or rules, so judge padding by its labels. */
    else if (!lexer->is_past_header && (first->kind == TOKEN_ROOT || first->kind == TOKEN_CHILD))
        lexer->is_padded |= ends_in_space;
    if (lexer->is_padded)
        first->body = text_trim_end(first->body);
    first->starts_line = true;
    first->width = line.length;
    first->previous_width = lexer->width;
    lexer->width = line.length;
    first->follows_note = lexer_count_words(first->before) > lexer->prefix_words;
    return NULL;
}

msprint_error *lexer_next(struct lexer *lexer)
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
    token->line = lines_number(lexer->pasted.lines);
    token->followed_by = lexer->ahead.kind;
    return NULL;
}
