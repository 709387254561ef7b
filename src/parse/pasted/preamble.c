#include "parse/pasted/preamble.h"

#include "base/number.h"
#include "parse/source.h"
#include "parse/syntax.h"

/* Enough decimals for any threshold that is typed, and few enough to divide exactly. */
enum { THRESHOLD_SCALE = 12 };
#define THRESHOLD_UNIT 1e12

struct reader {
    struct preamble *preamble;
    struct header *header;
    /* A value can run over several lines, but they count only if the next key comes after them. */
    enum token_kind open_key;
    struct buffer value;
    size_t margin;          /* the length of the log's prefix in the key's line */
    msprint_error *instead; /* what the text seems to be, if it is no report */
    uint64_t lines_after_list;
};

static struct text value_of(const struct token *token)
{
    return token->followed_by == TOKEN_END ? token->body : text_trim_end(token->body);
}

static void open_value(struct reader *reader, const struct token *token)
{
    reader->open_key = token->kind;
    reader->margin = token->starts_line ? token->before.length : 0;
    buffer_truncate(&reader->value, 0);
}

static void continue_value(struct reader *reader, struct text line)
{
    line = text_from(line, reader->margin);
    if (reader->open_key == TOKEN_END || !text_trim(line).length)
        return;
    if (reader->open_key == TOKEN_COMMAND)
        buffer_append_text(&reader->value, TEXT("\n"));
    else
        buffer_append_text(&reader->value, TEXT("desc:"));
    buffer_append_text(&reader->value, line);
    if (reader->open_key != TOKEN_COMMAND)
        buffer_append_text(&reader->value, TEXT("\n"));
    if (reader->value.length > LIMIT_LINE)
        reader->open_key = TOKEN_END;
}

static void read_command(struct reader *reader, const struct token *token)
{
    /* Valgrind's banner has such a line too: "==123== Command: ./demo". */
    if (text_ends(text_trim_end(token->before), TEXT("==")))
        return;
    open_value(reader, token);
    buffer_append_text(&reader->value, text_trim_start(value_of(token)));
}

static void read_massif_arguments(struct reader *reader, const struct token *token)
{
    struct header *header = reader->header;
    buffer_truncate(&header->command, 0);
    buffer_truncate(&header->description, 0);
    reader->preamble->has_header = reader->open_key == TOKEN_COMMAND;
    if (reader->preamble->has_header)
        buffer_append_text(&header->command, buffer_text(&reader->value));
    open_value(reader, token);
    struct text text = value_of(token);
    if (!text.length && token->followed_by == TOKEN_PRINT_ARGUMENTS)
        return;
    text_take(&text, TEXT("  "));
    buffer_append_text(&header->description, TEXT("desc:"));
    buffer_append_text(&header->description, text);
    buffer_append_text(&header->description, TEXT("\n"));
}

static void read_print_arguments(struct reader *reader, struct text rest)
{
    struct preamble *preamble = reader->preamble;
    if (reader->open_key == TOKEN_MASSIF_ARGUMENTS)
        buffer_append_text(&reader->header->description, buffer_text(&reader->value));
    reader->open_key = TOKEN_END;
    *preamble = (struct preamble){.has_header = preamble->has_header,
                                  .listed = preamble->listed,
                                  .listed_capacity = preamble->listed_capacity};
    for (struct text value; (value = pasted_take_word(&rest)).length;) {
        struct text name = text_split(&value, '=');
        struct text after = rest;
        value = value.length ? value : pasted_take_word(&after);
        uint64_t scaled;
        if (text_equals(name, TEXT("--threshold"))) {
            preamble->has_threshold =
                number_take_real(&value, THRESHOLD_SCALE, &scaled) == NUMBER_OK;
            preamble->threshold = (double)scaled / THRESHOLD_UNIT;
        }
        if (text_equals(name, TEXT("--trees")))
            preamble->omits_trees = !text_equals(value, TEXT("all"));
        if (text_equals(name, TEXT("--from")) || text_equals(name, TEXT("--to")))
            preamble->caveats |= CAVEAT_WINDOW;
        if (text_equals(name, TEXT("--focus")) || text_equals(name, TEXT("--ignore")))
            preamble->caveats |= CAVEAT_FILTERED;
        if (text_equals(name, TEXT("--salvage")))
            preamble->caveats |= CAVEAT_SALVAGED;
    }
}

static msprint_error *read_count(struct preamble *preamble, struct text rest)
{
    rest = text_trim_start(rest);
    enum number_result result = number_take(&rest, &preamble->count);
    preamble->has_count = result == NUMBER_OK;
    preamble->has_list = preamble->has_mark = false;
    return result == NUMBER_TOO_LARGE ? syntax_number_too_large() : NULL;
}

static msprint_error *read_list(struct preamble *preamble, struct text list)
{
    struct text rest = list;
    if (!preamble->has_count || !pasted_take(&rest, "["))
        return NULL;
    preamble->has_list = true;
    preamble->listed_count = 0;
    while (!pasted_take(&rest, "]")) {
        uint64_t entry;
        rest = text_trim_start(rest);
        if (number_take(&rest, &entry) != NUMBER_OK)
            return syntax_unexpected("a whole list of detailed snapshots", text_trim_start(list));
        if (!ARRAY_RESERVE(preamble->listed, preamble->listed_capacity, preamble->listed_count + 1))
            return error_no_memory();
        preamble->listed[preamble->listed_count++] = entry;
        if (pasted_take(&rest, "(peak)")) {
            preamble->has_mark = true;
            preamble->mark = entry;
        }
        pasted_take(&rest, ",");
    }
    return NULL;
}

static msprint_error *describe(const struct token *token)
{
    const struct source *other = token->kind == TOKEN_TEXT ? source_claiming(token->body) : NULL;
    if (other)
        return error_create(ERROR_REFUSED,
                            "not a Massif profile, but %s; read it with --input-format=%s",
                            other->noun, other->name);
    if (token->kind == TOKEN_CHILD || token->kind == TOKEN_MASSIF_ARGUMENTS ||
        token->kind == TOKEN_LIST)
        return error_create(ERROR_REFUSED,
                            "this is only an excerpt of an ms_print report: its table of "
                            "snapshots, from the titles 'n time(i) total(B) ...' on, is missing");
    return NULL;
}

static msprint_error *no_report(const struct reader *reader)
{
    if (reader->instead)
        return error_copy(reader->instead);
    msprint_error *error = error_create(
        ERROR_REFUSED, "not a Massif profile: looked for massif.out (a 'desc:' or 'cmd:' line in "
                       "the first MiB), an ms_print report ('Number of snapshots:' and its table)");
    for (const struct source *const *source = named_sources; *source; source++)
        error = error_append(error, "%s%s", source[1] ? ", " : " and ", (*source)->noun);
    return error_at_line(error_append(error, ", and found none"), 1);
}

static msprint_error *read_token(struct reader *reader, const struct token *token)
{
    switch (token->kind) {
    case TOKEN_TEXT:
        continue_value(reader, token->body);
        reader->lines_after_list++;
        break;
    case TOKEN_COMMAND:
        read_command(reader, token);
        break;
    case TOKEN_MASSIF_ARGUMENTS:
        read_massif_arguments(reader, token);
        break;
    case TOKEN_PRINT_ARGUMENTS:
        read_print_arguments(reader, token->body);
        break;
    case TOKEN_COUNT:
        return read_count(reader->preamble, token->body);
    case TOKEN_LIST:
        reader->lines_after_list = 0;
        return read_list(reader->preamble, token->body);
    case TOKEN_END:
        return no_report(reader);
    default:
        break;
    }
    return buffer_check(&reader->value);
}

static msprint_error *read_tokens(struct reader *reader, struct report_lexer *lexer)
{
    do {
        TRY(report_lexer_next(lexer));
        if (!reader->instead)
            reader->instead = syntax_locate(describe(&lexer->token), lexer->pasted.lines);
        TRY(read_token(reader, &lexer->token));
    } while (lexer->token.kind != TOKEN_TITLES);
    /* The other line there is a rule. */
    reader->preamble->keeps_blank_lines =
        reader->preamble->has_list && reader->lines_after_list > 1;
    struct header *header = reader->header;
    header->time_unit = lexer->token.unit;
    return error_first(buffer_check(&header->description), buffer_check(&header->command));
}

msprint_error *preamble_read(struct preamble *preamble, struct report_lexer *lexer,
                             struct header *header)
{
    struct reader reader = {.preamble = preamble, .header = header};
    msprint_error *error = read_tokens(&reader, lexer);
    buffer_deinit(&reader.value);
    error_destroy(reader.instead);
    return error;
}
