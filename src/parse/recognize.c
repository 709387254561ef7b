#include "parse/recognize.h"

#include "parse/dhat/dhat.h"
#include "parse/massif/massif.h"
#include "parse/pasted/pasted.h"

#include <strings.h>

enum { FIRST_LOOK = 256, NEAR_START = 512, LIMIT_PREAMBLE = 1024 * 1024, HEADER_ALLOWANCE = 4096 };

const struct source source_massif = {.parse = massif_parse};
static const struct source source_pasted_report = {.parse = pasted_report_parse};

#define CALLGRIND                                                                                  \
    "this is a Callgrind file, not Massif's; read it with callgrind_annotate or KCachegrind "      \
    "(--xtree-memory-file writes Massif's format if its name ends in .ms)"
#define HTML "this is an HTML page, not a profile; download the raw file, or save the page as text"
#define UNPACK(format) "this is " format " data, which msprint does not read; unpack it first"

/* Files that people mistake for a Massif profile. */
static const struct {
    const char *start;  /* in any case, after white space */
    const char *nearby; /* within the first NEAR_START bytes */
    const char *description;
} signatures[] = {
    {"# callgrind format", "", CALLGRIND},
    {"version: 1", "\ncreator:", CALLGRIND},
    {"v 1", "\nX ",
     "this is heaptrack's own format; convert it with "
     "'heaptrack_print FILE --print-massif OUT'"},
    {"v 1", "\nx ",
     "this is heaptrack's own format; convert it with "
     "'heaptrack_print FILE --print-massif OUT'"},
    {"\201rforpm\377", "",
     "this is a binary MemProf profile; run again with MEMPROF_OPTIONS=print_text=true and read "
     "that with --input-format=memprof"},
    {"version https://git-lfs", "",
     "this is a Git LFS pointer, not the profile itself; fetch that with 'git lfs pull'"},
    {"<!doctype html", "", HTML},
    {"<html", "", HTML},
    {"\177ELF", "",
     "this is a program, not its profile; make one with "
     "'valgrind --tool=massif PROGRAM' and read the massif.out.PID that it writes"},
    {"\004\"M\030", "", UNPACK("lz4")},
    {"7z\274\257", "", UNPACK("7-Zip")},
    {"Rar!\032", "", UNPACK("RAR")},
    {"LZIP\001", "", UNPACK("lzip")},
    {"\037\235", "", UNPACK("compress (.Z)")},
};

/* Says what kind of file this is and what to do with it. NULL if it has no known signature. */
static const char *describe_foreign_file(struct text head)
{
    /* lzma has no magic number, so match the bytes of its default settings. */
    if (text_starts(head, TEXT("]\0\0")))
        return UNPACK("lzma") ", with 'xz -d --format=lzma'";
    head = text_upto(text_trim_start(head), NEAR_START);
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        size_t length = strlen(signatures[i].start);
        if (head.length >= length && strncasecmp(head.data, signatures[i].start, length) == 0 &&
            text_contains(head, text_of(signatures[i].nearby)))
            return signatures[i].description;
    }
    return NULL;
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
        start <= LIMIT_PREAMBLE && !describe_foreign_file(*head) && !pasted_report_is_in(*head);
    return is_massif ? start : TEXT_NOT_FOUND;
}

/*
 * Stricter than for a file that the user named: YAML and Cachegrind files can start the same way.
 */
static bool may_be_massif(struct stream *stream)
{
    if (massif_begins_unmistakably(stream_peek(stream, FIRST_LOOK)))
        return true;
    struct text head;
    bool settled;
    if (locate_massif(stream, &head, &settled) == TEXT_NOT_FOUND)
        return false;
    return massif_has_telltale_line(head) ||
           massif_has_telltale_line(stream_peek(stream, LIMIT_PREAMBLE)) || stream->error;
}

enum guess recognize_guess(struct stream *stream, const struct source *asked)
{
    if (dhat_recognizes(stream, LIMIT_PREAMBLE) || may_be_massif(stream))
        return GUESS_YES;
    struct text head = stream_peek(stream, asked ? LIMIT_PREAMBLE : FIRST_LOOK);
    for (struct text rest = head; asked && asked->matches_line && rest.length;)
        if (asked->matches_line(text_trim_end(text_split(&rest, '\n'))))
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

msprint_error *recognize_source(struct stream *stream, const struct source *asked,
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
    const char *foreign = describe_foreign_file(head);
    if (foreign)
        return error_at_line(error_create(ERROR_REFUSED, "%s", foreign), 1);
    /* A report can start anywhere in a log, so only its parser can tell that there is none. */
    bool is_dhat_in_log = source_dhat.matches_line(head) && !pasted_report_is_in(head);
    *source = is_dhat_in_log ? &source_dhat : &source_pasted_report;
    return NULL;
}
