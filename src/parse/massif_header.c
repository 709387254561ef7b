#include "parse/massif_header.h"

#include "parse/massif_line.h"

/*
 * Massif escapes nothing, so an argument with a line feed in it spreads "desc:" or "cmd:" over
 * several lines: each runs until the key that must follow it.
 */
struct header_reader {
    struct header *header;
    bool in_command;
    bool command_has_return;
    msprint_error *first_stray; /* for a line that shows the next key to be missing */
};

static msprint_error *read_unit(struct header_reader *reader, struct text line, bool *in_seconds)
{
    struct text unit = text_trim_start(text_from(massif_significant(line), strlen("time_unit:")));
    *in_seconds = text_equals(unit, TEXT("s"));
    if (!time_unit_parse(*in_seconds ? TEXT("ms") : unit, &reader->header->time_unit))
        return massif_unexpected("a time unit of i, ms, B or s", unit);
    /* A script saved on Windows leaves a CR in the last argument of a file that has no others. */
    if (reader->command_has_return && !text_ends(line, TEXT("\r")))
        buffer_append_text(&reader->header->command, TEXT("\r"));
    return error_first(buffer_check(&reader->header->description),
                       buffer_check(&reader->header->command));
}

static void add_line(struct header_reader *reader, struct text line)
{
    struct header *header = reader->header;
    struct text content = massif_without_returns(line);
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
    if (massif_significant(line).length)
        reader->command_has_return = content.length && text_ends(line, TEXT("\r"));
}

static msprint_error *missing_key(struct header_reader *reader)
{
    return error_create(ERROR_REFUSED, "the header has no '%s' line",
                        reader->in_command ? "time_unit:" : "cmd:");
}

static msprint_error *read_lines(struct header_reader *reader, struct lines *lines,
                                 bool *in_seconds)
{
    for (;;) {
        struct text line;
        bool found;
        TRY(lines_next(lines, &line, &found));
        if (found && reader->in_command && text_starts(line, TEXT("time_unit:")))
            return read_unit(reader, line, in_seconds);
        if (!reader->first_stray && text_starts(line, TEXT("snapshot=")))
            reader->first_stray = error_at_line(missing_key(reader), lines_number(lines));
        if (reader->first_stray && (!found || text_starts(line, TEXT("mem_heap_B="))))
            return error_copy(reader->first_stray);
        if (!found)
            return error_append(missing_key(reader), "; the file is cut short");
        if (reader->in_command && text_starts(line, TEXT("events: ")))
            return error_create(ERROR_REFUSED, "this is a Cachegrind or Callgrind file, not "
                                               "Massif's; read it with callgrind_annotate");
        add_line(reader, line);
        if (reader->header->description.length + reader->header->command.length > LIMIT_LINE + 4096)
            return error_create(ERROR_REFUSED, "the header is longer than the limit of 16 MiB");
    }
}

msprint_error *massif_read_header(struct lines *lines, struct header *header, bool *in_seconds)
{
    struct header_reader reader = {.header = header};
    msprint_error *error = read_lines(&reader, lines, in_seconds);
    error_destroy(reader.first_stray);
    return error;
}
