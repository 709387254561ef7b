#include "parse/massif/header.h"

#include "parse/syntax.h"

/*
 * Massif escapes nothing, so an argument with a line feed in it spreads "desc:" or "cmd:" over
 * several lines: each runs until the key that must follow it.
 */
struct header_reader {
    struct header *header;
    bool in_command;
    bool command_has_return;
    bool is_past_descriptions; /* some line has come that is not "desc:" */
    /* For the first suspect line. Dropped if a valid "time_unit:" proves it part of an argument. */
    msprint_error *pending_error;
};

static bool is_massifs_description(struct text line)
{
    return text_starts(line, TEXT("desc: --")) ||
           text_equals(syntax_without_returns(line), TEXT("desc: (none)"));
}

/* A log above the profile can have "cmd:" and "desc:" lines of its own. */
static void restart_at_true_header(struct header_reader *reader, struct text line)
{
    if (reader->is_past_descriptions && is_massifs_description(line)) {
        buffer_truncate(&reader->header->description, 0);
        buffer_truncate(&reader->header->command, 0);
        error_destroy(reader->pending_error);
        *reader = (struct header_reader){.header = reader->header};
    }
    reader->is_past_descriptions |=
        syntax_significant(line).length && !text_starts(line, TEXT("desc:"));
}

static struct text unit_of(struct text line)
{
    return text_trim_start(text_from(syntax_significant(line), strlen("time_unit:")));
}

static bool read_unit(struct header_reader *reader, struct text line, bool *in_seconds)
{
    *in_seconds = text_equals(unit_of(line), TEXT("s"));
    return reader->in_command && text_starts(line, TEXT("time_unit:")) &&
           time_unit_parse(*in_seconds ? TEXT("ms") : unit_of(line), &reader->header->time_unit);
}

static msprint_error *finish_header(struct header_reader *reader, struct text line)
{
    /* A script saved on Windows leaves a CR in the last argument of a file that has no others. */
    if (reader->command_has_return && !text_ends(line, TEXT("\r")))
        buffer_append_text(&reader->header->command, TEXT("\r"));
    return error_first(buffer_check(&reader->header->description),
                       buffer_check(&reader->header->command));
}

static void add_header_line(struct header_reader *reader, struct text line)
{
    struct header *header = reader->header;
    struct text content = syntax_without_returns(line);
    if (reader->in_command) {
        buffer_append_text(&header->command, TEXT("\n"));
    } else if (text_take(&content, TEXT("cmd:"))) {
        reader->in_command = true;
        content = text_trim_start(content);
    } else {
        buffer_append_text(&header->description, content);
        buffer_append_text(&header->description, TEXT("\n"));
        return;
    }
    buffer_append_text(&header->command, content);
    if (syntax_significant(line).length)
        reader->command_has_return = content.length && text_ends(line, TEXT("\r"));
}

static msprint_error *missing_key(struct header_reader *reader)
{
    return error_create(ERROR_REFUSED, "the header has no '%s' line",
                        reader->in_command ? "time_unit:" : "cmd:");
}

static msprint_error *check_header_line(struct header_reader *reader, struct text line)
{
    if (text_starts(line, TEXT("snapshot=")))
        return missing_key(reader);
    if (reader->in_command && text_starts(line, TEXT("time_unit:")))
        return syntax_unexpected("a time unit of i, ms, B or s", unit_of(line));
    if (reader->in_command && text_starts(line, TEXT("events: ")))
        return error_create(ERROR_REFUSED, "this is a Cachegrind or Callgrind file, not Massif's; "
                                           "read it with callgrind_annotate");
    return NULL;
}

static bool header_is_too_long(const struct header *header)
{
    return header->description.length + header->command.length > LIMIT_LINE + 4096;
}

static msprint_error *read_header_lines(struct header_reader *reader, struct lines *lines,
                                        bool *in_seconds)
{
    for (;;) {
        struct text line;
        bool found;
        TRY(lines_next(lines, &line, &found));
        restart_at_true_header(reader, line);
        if (read_unit(reader, line, in_seconds))
            return finish_header(reader, line);
        if (!reader->pending_error)
            reader->pending_error =
                error_at_line(check_header_line(reader, line), lines_number(lines));
        add_header_line(reader, line);
        if (reader->pending_error && (!found || text_starts(line, TEXT("mem_heap_B=")) ||
                                      header_is_too_long(reader->header)))
            return error_copy(reader->pending_error);
        if (!found)
            return error_append(missing_key(reader), "; the file is cut short");
        if (header_is_too_long(reader->header))
            return error_create(ERROR_REFUSED, "the header is longer than the limit of 16 MiB");
    }
}

msprint_error *massif_header_read(struct lines *lines, struct header *header, bool *in_seconds)
{
    struct header_reader reader = {.header = header};
    msprint_error *error = read_header_lines(&reader, lines, in_seconds);
    error_destroy(reader.pending_error);
    return error;
}

/* A program's last output may lack its line feed, and then "desc:" is in the middle of a line. */
static void keep_glued_description(struct buffer *description, struct text line)
{
    struct text rest = syntax_without_returns(text_from(line, text_find(line, TEXT("desc: "))));
    buffer_truncate(description, 0);
    if (is_massifs_description(rest))
        buffer_format(description, "%.*s\n", TEXT_ARGS(rest));
}

msprint_error *massif_header_seek(struct lines *lines, struct header *header, bool *is_last)
{
    struct text line = TEXT("");
    bool found = true;
    while (found && !massif_starts_profile(line)) {
        if (syntax_significant(line).length)
            keep_glued_description(&header->description, line);
        TRY(lines_next(lines, &line, &found));
    }
    if (!text_starts(line, TEXT("cmd:")))
        buffer_truncate(&header->description, 0);
    if (found)
        lines_put_back(lines);
    *is_last = found && !massif_starts_header(line);
    return NULL;
}
