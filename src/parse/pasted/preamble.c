#include "parse/pasted/preamble.h"

#include "base/number.h"
#include "model/provenance.h"
#include "parse/syntax.h"

#include <inttypes.h>
#include <stdlib.h>

#define EXCERPT "this is an excerpt of a report: "

/* Enough decimals for any threshold that is typed, and few enough to divide exactly. */
enum { THRESHOLD_SCALE = 12 };
#define THRESHOLD_UNIT 1e12

void preamble_deinit(struct preamble *preamble)
{
    free(preamble->listed);
    buffer_deinit(&preamble->value);
}

static struct text value_of(const struct token *token)
{
    return token->followed_by == TOKEN_END ? token->body : text_trim_end(token->body);
}

static void open_value(struct preamble *preamble, const struct token *token)
{
    preamble->open_key = token->kind;
    preamble->margin = token->starts_line ? token->before.length : 0;
    buffer_truncate(&preamble->value, 0);
}

static void continue_value(struct preamble *preamble, struct text line)
{
    line = text_from(line, preamble->margin);
    if (preamble->open_key == TOKEN_END || !text_trim(line).length)
        return;
    bool is_command = preamble->open_key == TOKEN_COMMAND;
    buffer_append_text(&preamble->value, is_command ? TEXT("\n") : TEXT("desc:"));
    buffer_append_text(&preamble->value, line);
    buffer_append(&preamble->value, "\n", !is_command);
    if (preamble->value.length > LIMIT_LINE)
        preamble->open_key = TOKEN_END;
}

static void read_command(struct preamble *preamble, const struct token *token)
{
    /* Valgrind's banner has such a line too: "==123== Command: ./demo". */
    if (text_ends(text_trim_end(token->before), TEXT("==")))
        return;
    open_value(preamble, token);
    buffer_append_text(&preamble->value, text_trim_start(value_of(token)));
}

static void read_massif_arguments(struct preamble *preamble, const struct token *token)
{
    struct header *header = preamble->header;
    buffer_truncate(&header->command, 0);
    buffer_truncate(&header->description, 0);
    preamble->has_header = preamble->open_key == TOKEN_COMMAND;
    if (preamble->has_header)
        buffer_append_text(&header->command, buffer_text(&preamble->value));
    open_value(preamble, token);
    struct text text = value_of(token);
    if (!text.length && token->followed_by == TOKEN_PRINT_ARGUMENTS)
        return;
    text_take(&text, TEXT("  "));
    buffer_append_text(&header->description, TEXT("desc:"));
    buffer_append_text(&header->description, text);
    buffer_append_text(&header->description, TEXT("\n"));
}

static void read_print_arguments(struct preamble *preamble, struct text rest)
{
    if (preamble->open_key == TOKEN_MASSIF_ARGUMENTS)
        buffer_append_text(&preamble->header->description, buffer_text(&preamble->value));
    preamble->open_key = TOKEN_END;
    preamble->has_count = preamble->has_list = preamble->has_mark = false;
    struct print_arguments *arguments = &preamble->arguments;
    *arguments = (struct print_arguments){0};
    for (struct text value; (value = pasted_take_word(&rest)).length;) {
        struct text name = text_split(&value, '=');
        struct text after = rest;
        value = value.length ? value : pasted_take_word(&after);
        uint64_t scaled;
        if (text_equals(name, TEXT("--threshold")) &&
            number_take_real(&value, THRESHOLD_SCALE, &scaled) == NUMBER_OK)
            arguments->threshold = (double)scaled / THRESHOLD_UNIT;
        if (text_equals(name, TEXT("--trees")))
            arguments->omits_trees = !text_equals(value, TEXT("all"));
        if (text_equals(name, TEXT("--from")) || text_equals(name, TEXT("--to")))
            arguments->caveats |= CAVEAT_WINDOW;
        if (text_equals(name, TEXT("--focus")) || text_equals(name, TEXT("--ignore")))
            arguments->caveats |= CAVEAT_FILTERED;
        arguments->alters_stacks |= text_equals(name, TEXT("--alloc-fn"));
        if (text_equals(name, TEXT("--salvage")))
            arguments->caveats |= CAVEAT_SALVAGED;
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

/* The list is redundant, so ignore one that cannot be parsed. */
static msprint_error *read_list(struct preamble *preamble)
{
    struct text rest = buffer_text(&preamble->value);
    preamble->open_key = TOKEN_END;
    preamble->listed_count = 0;
    if (!preamble->has_count || !pasted_take(&rest, "["))
        return NULL;
    for (uint64_t entry; number_take(&rest, &entry) == NUMBER_OK; text_take(&rest, TEXT(","))) {
        if (!ARRAY_RESERVE(preamble->listed, preamble->listed_capacity, preamble->listed_count + 1))
            return error_no_memory();
        preamble->listed[preamble->listed_count++] = entry;
        if (text_take(&rest, TEXT("(peak)"))) {
            preamble->has_mark = true;
            preamble->mark = entry;
        }
    }
    preamble->has_list = text_starts(rest, TEXT("]"));
    preamble->list_is_cut = !preamble->has_list;
    return NULL;
}

/* A terminal wraps the list anywhere, even inside a number, so it is gathered without spaces. */
static msprint_error *continue_list(struct preamble *preamble, struct text line, bool is_first)
{
    line = text_trim_end(line);
    size_t start = is_first ? 0 : line.length;
    while (start && line.data[start - 1] && strchr("0123456789, (peak)]", line.data[start - 1]))
        start--;
    line = text_from(line, start);
    bool is_last = !line.length || text_contains(line, TEXT("]"));
    preamble->lines_after_list = !line.length;
    while (line.length)
        buffer_append_text(&preamble->value, pasted_take_word(&line));
    return is_last || preamble->value.length > LIMIT_LINE ? read_list(preamble) : NULL;
}

msprint_error *preamble_read(struct preamble *preamble, const struct token *token)
{
    struct header *header = preamble->header;
    if (preamble->open_key == TOKEN_LIST && token->kind != TOKEN_TEXT)
        TRY(read_list(preamble));
    switch (token->kind) {
    case TOKEN_TEXT:
        if (preamble->open_key == TOKEN_LIST)
            return continue_list(preamble, token->body, false);
        continue_value(preamble, token->body);
        preamble->lines_after_list++;
        break;
    case TOKEN_COMMAND:
        read_command(preamble, token);
        break;
    case TOKEN_MASSIF_ARGUMENTS:
        read_massif_arguments(preamble, token);
        break;
    case TOKEN_PRINT_ARGUMENTS:
        read_print_arguments(preamble, token->body);
        break;
    case TOKEN_COUNT:
        return read_count(preamble, token->body);
    case TOKEN_LIST:
        open_value(preamble, token);
        return continue_list(preamble, token->body, true);
    case TOKEN_TITLES:
        header->time_unit = token->unit;
        break;
    default:
        break;
    }
    TRY(buffer_check(&preamble->value));
    return error_first(buffer_check(&header->description), buffer_check(&header->command));
}

bool preamble_lists_next(const struct preamble *preamble, uint64_t row)
{
    return preamble->next_listed < preamble->listed_count &&
           preamble->listed[preamble->next_listed] == row;
}

void preamble_match_row(struct preamble *preamble, uint64_t row, bool has_tree, uint64_t line)
{
    bool is_listed = preamble_lists_next(preamble, row);
    preamble->next_listed += is_listed;
    if (preamble->has_list && !preamble->mismatch_line && is_listed != has_tree &&
        !(is_listed && preamble->arguments.omits_trees)) {
        preamble->mismatch_line = line;
        preamble->lacks_tree = is_listed;
    }
}

msprint_error *preamble_check_table(const struct preamble *preamble, bool has_table,
                                    uint64_t row_count)
{
    if (!has_table || !preamble->has_count)
        return error_create(ERROR_DAMAGED, EXCERPT "it has no 'Number of snapshots:' line");
    if (row_count != preamble->count || !row_count)
        return error_create(ERROR_DAMAGED,
                            EXCERPT "it has %" PRIu64 " of its %" PRIu64 " snapshots", row_count,
                            preamble->count);
    if (preamble->mismatch_line)
        return error_at_line(error_create(ERROR_DAMAGED, EXCERPT "this snapshot %s",
                                          preamble->lacks_tree
                                              ? "is listed as detailed, but its tree is missing"
                                              : "has a tree but is not listed as detailed"),
                             preamble->mismatch_line);
    if (preamble->has_list && preamble->next_listed < preamble->listed_count)
        return error_create(
            ERROR_DAMAGED, "the report lists a detailed snapshot %" PRIu64 " that it does not have",
            preamble->listed[preamble->next_listed]);
    return NULL;
}
