#include "parse/pasted/refusal.h"

#include "parse/massif/tree.h"
#include "parse/source.h"

#define SEND "; send the massif.out file, or a tree just as ms_print printed it"

/* For a line of a report that has lost what a tree is read from. */
static const char *describe_loss(const struct token *token)
{
    uint64_t percent;
    struct text rest = token->body;
    if (token->kind == TOKEN_ROOT && text_starts(rest, TEXT(" 0x")))
        return "these lines of a tree have no arrows to show who calls whom" SEND;
    if (text_contains(rest, TEXT(" time(")) && text_contains(rest, TEXT(" total(B) ")))
        return "the column titles break off: the text was clipped or wrapped at under 80 columns, "
               "which splits the rows too" SEND;
    if (pasted_seek(&rest, TEXT("->")) && number_take_real(&rest, 0, &percent) == NUMBER_OK &&
        text_take(&rest, TEXT("% ")) && rest.length && !strchr("( ", *rest.data))
        return "these lines of a tree have percentages but no sizes in bytes" SEND;
    return NULL;
}

static msprint_error *describe_other(const struct token *token)
{
    struct node_line node;
    if (token->kind == TOKEN_MASSIF_ARGUMENTS || token->kind == TOKEN_LIST)
        return error_create(ERROR_REFUSED, "this is only an excerpt of an ms_print report: it has "
                                           "no tree, and no table of snapshots" SEND);
    if (text_contains(token->body, TEXT("Allocated at {")))
        return error_create(ERROR_REFUSED, "this is text from DHAT's viewer; send its JSON file");
    uint64_t bytes;
    struct text rest = text_from(token->body, 1);
    if (pasted_seek(&rest, TEXT("mem_heap_B=")) && number_take(&rest, &bytes) == NUMBER_OK)
        return error_create(ERROR_REFUSED, "this is massif.out with an indent or other text before "
                                           "each line; remove that, or send the file itself");
    if (node_line_parse(text_trim_start(token->body), &node) == NUMBER_OK)
        return error_create(ERROR_REFUSED, "not a Massif profile: it has lines of one, but no "
                                           "snapshot starts in its first MiB" SEND);
    const struct source *other = source_matching_line(token->body);
    if (!other || token->kind != TOKEN_TEXT)
        return NULL;
    return error_create(ERROR_REFUSED,
                        "not a Massif profile, but %s; read it with --input-format=%s", other->noun,
                        other->name);
}

void refusal_read(struct refusal *refusal, const struct token *token)
{
    const char *loss = describe_loss(token);
    if (loss && loss != refusal->loss) {
        refusal->loss = loss;
        refusal->loss_line = token->line;
    }
    if (!refusal->instead)
        refusal->instead = error_at_line(describe_other(token), token->line);
}

msprint_error *refusal_error(const struct refusal *refusal)
{
    if (refusal->loss)
        return error_at_line(error_create(ERROR_REFUSED, "%s", refusal->loss), refusal->loss_line);
    if (refusal->instead)
        return error_copy(refusal->instead);
    msprint_error *error = error_create(
        ERROR_REFUSED, "not a Massif profile: looked for massif.out (a 'desc:' or 'cmd:' line in "
                       "the first MiB), an ms_print report or one of its trees");
    for (const struct source *const *source = named_sources; *source; source++)
        error = error_append(error, "%s%s", source[1] ? ", " : " and ", (*source)->noun);
    return error_at_line(error_append(error, ", and found none"), 1);
}
