#include "parse/recognize.h"

#include "parse/massif/header.h"
#include "parse/massif/massif.h"
#include "parse/pasted/pasted.h"
#include "parse/syntax.h"

#include <strings.h>

enum { FIRST_LOOK = 256, NEAR_START = 512, LIMIT_PREAMBLE = 1024 * 1024, HEADER_ALLOWANCE = 4096 };

const struct source source_massif = {.parse = massif_parse};
static const struct source source_pasted_report = {.parse = pasted_report_parse};

#define CALLGRIND                                                                                  \
    "this is a Callgrind file, not Massif's; read it with callgrind_annotate or KCachegrind "      \
    "(--xtree-memory-file writes Massif's format if its name ends in .ms)"
#define HEAPTRACK                                                                                  \
    "this is heaptrack's own format; convert it with 'heaptrack_print FILE --print-massif OUT'"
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
    {"v 1", "\nX ", HEAPTRACK},
    {"v 1", "\nx ", HEAPTRACK},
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

static bool is_dhat(struct stream *stream)
{
    if (!text_starts(text_trim_start(stream_peek(stream, FIRST_LOOK)), TEXT("{")))
        return false;
    /* A tool that reorders the keys may put the version behind all the stacks. */
    struct text head = text_upto(stream_peek(stream, LIMIT_PREAMBLE), LIMIT_PREAMBLE);
    return source_dhat.matches_line(head) || text_contains(head, TEXT("\"ftbl\":")) ||
           (text_contains(head, TEXT("\"pps\":")) && text_contains(head, TEXT("\"tbk\":")));
}

/* Whether a file starts as only massif.out does, however soon it is cut. */
static bool begins_unmistakably(struct text head)
{
    static const char *const beginnings[] = {"desc: --", "desc: (none)", "desc: heaptrack",
                                             "#-----------\nsnapshot="};
    for (size_t i = 0; head.length >= strlen("desc:") && i < COUNT_OF(beginnings); i++)
        if (text_starts(head, text_upto(text_of(beginnings[i]), head.length)))
            return head.data[0] != '#' || head.length >= strlen(beginnings[i]);
    return false;
}

/* Whether the text has a line that only massif.out has. */
static bool has_telltale_line(struct text text)
{
    return text_contains(text, TEXT("\ntime_unit:")) || text_contains(text, TEXT("\nmem_heap_B="));
}

/* Whether only blank lines and comments precede a header. */
static bool begins_with_header(struct text head)
{
    struct text line = TEXT("");
    while (head.length && !syntax_significant(line).length)
        line = text_split(&head, '\n');
    return massif_starts_header(line);
}

static bool is_massif(struct stream *stream)
{
    struct text head = stream_peek(stream, FIRST_LOOK);
    if (begins_with_header(head) && has_telltale_line(head))
        return true;
    head = stream_peek(stream, LIMIT_PREAMBLE + HEADER_ALLOWANCE);
    /* A note above a report can start with "cmd:" too. */
    if (begins_with_header(head))
        return has_telltale_line(head) || !pasted_report_is_in(head);
    struct text profile = head;
    while (profile.length && !massif_starts_profile(profile))
        text_split(&profile, '\n');
    /*
     * Below other text, one such line proves nothing: a log can say "cmd:" too. And a document that
     * shows a report often quotes the start of massif.out.
     */
    return head.length - profile.length <= LIMIT_PREAMBLE && has_telltale_line(profile) &&
           !describe_foreign_file(head) && !pasted_report_is_in(head);
}

/* Stricter than is_massif, since YAML and Cachegrind files can start the same way. */
static bool is_surely_massif(struct stream *stream)
{
    if (begins_unmistakably(stream_peek(stream, FIRST_LOOK)))
        return true;
    return is_massif(stream) &&
           (has_telltale_line(stream_peek(stream, FIRST_LOOK)) ||
            has_telltale_line(stream_peek(stream, LIMIT_PREAMBLE)) || stream->error);
}

enum guess recognize_guess(struct stream *stream, const struct source *asked)
{
    if (is_dhat(stream) || is_surely_massif(stream))
        return GUESS_YES;
    struct text head = stream_peek(stream, asked ? LIMIT_PREAMBLE : FIRST_LOOK);
    for (struct text rest = head; asked && asked->matches_line && rest.length;)
        if (asked->matches_line(text_trim_end(text_split(&rest, '\n'))))
            return GUESS_YES;
    bool is_unreadable =
        stream->error && (stream->error->kind == ERROR_SYSTEM || head.length < FIRST_LOOK);
    return is_unreadable ? GUESS_UNREADABLE : GUESS_NO;
}

msprint_error *recognize_source(struct stream *stream, const struct source *asked,
                                const struct source **source)
{
    *source = &source_dhat;
    if (is_dhat(stream))
        return NULL;
    *source =
        asked && !begins_with_header(stream_peek(stream, FIRST_LOOK)) ? asked : &source_massif;
    if (asked || is_massif(stream))
        return NULL;
    struct text head = stream_peek(stream, LIMIT_PREAMBLE + HEADER_ALLOWANCE);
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
