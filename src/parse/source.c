#include "parse/source.h"

#include "parse/dhat/dhat.h"
#include "parse/foreign.h"
#include "parse/massif/massif.h"
#include "parse/pasted/pasted.h"

enum { FIRST_LOOK = 256, LIMIT_PREAMBLE = 1024 * 1024, HEADER_ALLOWANCE = 4096 };

const struct source source_massif = {.parse = massif_parse};
static const struct source source_pasted_report = {.parse = pasted_report_parse};

#define SOURCE_ADDRESS(name) &source_##name,
const struct source *const named_sources[] = {NAMED_SOURCES(SOURCE_ADDRESS) NULL};

const struct source *source_claiming(struct text line)
{
    const struct source *const *source = named_sources;
    while (*source && !(*source)->claims(line))
        source++;
    return *source;
}

/* Where massif.out starts in *head, or TEXT_NOT_FOUND. */
static size_t locate_massif(struct stream *stream, struct text *head, bool *settled)
{
    *head = stream_peek(stream, FIRST_LOOK);
    size_t start = massif_locate(*head, settled);
    if (*settled)
        return start;
    *head = stream_peek(stream, LIMIT_PREAMBLE + HEADER_ALLOWANCE);
    start = massif_locate(*head, settled);
    if (*settled)
        return start;
    /* A document that shows a report often quotes the start of massif.out too. */
    bool is_massif =
        start <= LIMIT_PREAMBLE && !foreign_describe(*head) && !pasted_report_is_in(*head);
    return is_massif ? start : TEXT_NOT_FOUND;
}

/* Stricter than for a file that was named: YAML and Cachegrind's files can start as ours do. */
static bool may_be_massif(struct stream *stream)
{
    if (massif_begins_unmistakably(stream_peek(stream, FIRST_LOOK)))
        return true;
    struct text head;
    bool settled;
    if (locate_massif(stream, &head, &settled) == TEXT_NOT_FOUND)
        return false;
    return massif_is_borne_out(head) || massif_is_borne_out(stream_peek(stream, LIMIT_PREAMBLE)) ||
           stream->error;
}

enum guess source_guess(struct stream *stream, const struct source *asked)
{
    if (dhat_recognizes(stream, LIMIT_PREAMBLE) || may_be_massif(stream))
        return GUESS_YES;
    struct text head = stream_peek(stream, asked ? LIMIT_PREAMBLE : FIRST_LOOK);
    for (struct text rest = head; asked && asked->claims && rest.length;)
        if (asked->claims(text_trim_end(text_split(&rest, '\n'))))
            return GUESS_YES;
    bool is_unreadable =
        stream->error && (stream->error->kind == ERROR_SYSTEM || head.length < FIRST_LOOK);
    return is_unreadable ? GUESS_UNREADABLE : GUESS_NO;
}

static bool starts_as_massif(struct stream *stream)
{
    bool settled;
    massif_locate(stream_peek(stream, FIRST_LOOK), &settled);
    return settled;
}

msprint_error *source_recognize(struct stream *stream, const struct source *asked,
                                const struct source **source)
{
    *source = &source_dhat;
    if (dhat_recognizes(stream, LIMIT_PREAMBLE))
        return NULL;
    *source = asked && !starts_as_massif(stream) ? asked : &source_massif;
    if (asked)
        return NULL;
    struct text head;
    bool settled;
    if (locate_massif(stream, &head, &settled) != TEXT_NOT_FOUND)
        return NULL;
    TRY(stream_check(stream));
    if (!text_trim(head).length && stream->ended)
        return error_create(ERROR_REFUSED, "the file is empty: Massif writes its profile only "
                                           "when the program exits; was it killed, or is it still "
                                           "running?");
    const char *foreign = foreign_describe(head);
    if (foreign)
        return error_at_line(error_create(ERROR_REFUSED, "%s", foreign), 1);
    /* A report can start anywhere in a log, so only its parser can tell that there is none. */
    bool is_dhat_in_log = source_dhat.claims(head) && !pasted_report_is_in(head);
    *source = is_dhat_in_log ? &source_dhat : &source_pasted_report;
    return NULL;
}
