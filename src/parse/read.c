#include "parse/read.h"

#include "base/number.h"
#include "input/read_ahead.h"
#include "parse/massif/deferred.h"
#include "parse/massif/split.h"

enum { BYTES_PER_THREAD = 2 * 1024 * 1024, CHECKSUM_SEARCH = 32 * 1024 * 1024 };

static size_t bytes_per_thread(const struct read_options *options)
{
    return options->bytes_per_thread ? options->bytes_per_thread : BYTES_PER_THREAD;
}

static unsigned count_parts(const struct input_entry *entry, const struct read_options *options)
{
    if (!entry->plain || !entry->plain->can_seek)
        return 1;
    uint64_t worthwhile = entry->plain->size / bytes_per_thread(options);
    unsigned parts = options->threads < SPLIT_MOST_PARTS ? options->threads : SPLIT_MOST_PARTS;
    return worthwhile < parts ? (unsigned)worthwhile : parts;
}

/* Corrupt compressed data first shows as a syntax error. Read on to the checksum to find out. */
static msprint_error *blame_corruption(msprint_error *error, const struct lines *lines)
{
    if (error->kind != ERROR_DAMAGED || !lines->next)
        return error;
    msprint_error *deeper = stream_drain(lines->stream, lines_position(lines) + CHECKSUM_SEARCH);
    if (!deeper || deeper->kind != ERROR_CORRUPT)
        return error_first(error, deeper);
    deeper = error_at_line(deeper, error->line);
    error_destroy(error);
    return deeper;
}

static msprint_error *parse_stream(const struct input_entry *entry, struct stream *stream,
                                   const struct source *source, const struct read_options *options,
                                   struct collector *collector)
{
    struct lines lines;
    lines_init(&lines, stream, options->read_size);
    lines.squeezes_blanks = source != &source_massif;
    unsigned parts = source == &source_massif ? count_parts(entry, options) : 1;
    msprint_error *error = parts > 1 ? split_parse(entry->plain, &lines, collector, parts)
                                     : source->parse(&lines, collector);
    if (error && !entry->plain)
        error = blame_corruption(error, &lines);
    lines_deinit(&lines);
    return error;
}

static msprint_error *parse_entry(const struct input_entry *entry,
                                  const struct read_options *options, struct collector *collector)
{
    const struct source *source;
    TRY(recognize_source(entry->stream, options->source, &source));
    collector->defers_trees = options->plan.may_defer && source == &source_massif && entry->plain &&
                              entry->plain->can_seek &&
                              entry->plain->size >= bytes_per_thread(options);
    if (entry->plain || options->threads < 2)
        return parse_stream(entry, entry->stream, source, options, collector);
    struct read_ahead ahead;
    read_ahead_init(&ahead, entry->stream, bytes_per_thread(options));
    msprint_error *error = parse_stream(entry, &ahead.stream, source, options, collector);
    read_ahead_deinit(&ahead);
    return error;
}

msprint_error *read_salvage(msprint_error *error, const struct read_options *options,
                            struct collector *collector)
{
    if (!error || (error->kind != ERROR_DAMAGED && error->kind != ERROR_CORRUPT))
        return error;
    size_t whole = collector_count(collector);
    struct numeral count = number_grouped(whole);
    const char *plural = whole == 1 ? "" : "s";
    if (!whole)
        return options->salvage ? error_append(error, "; no whole snapshot comes before this")
                                : error;
    if (collector->reads_past_damage)
        error = error_append(error, "; --salvage reads what is there");
    else if (!options->salvage)
        error = error_append(error, "; --salvage reads the %s whole snapshot%s before this",
                             count.string, plural);
    else
        error = error_append(
            error, "; salvaged the %s whole snapshot%s before this and left out the rest%s",
            count.string, plural,
            error->kind == ERROR_CORRUPT ? "; the corruption may reach into them" : "");
    if (!options->salvage || error->kind == ERROR_SYSTEM)
        return error;
    collector->profile->provenance.caveats |= CAVEAT_SALVAGED;
    msprint_error *failure = warnings_add(&collector->profile->warnings, "", "%s", error->message);
    error_destroy(error);
    return failure;
}

msprint_error *read_entry(const struct input_entry *entry, const struct read_options *options,
                          struct collector *collector)
{
    TRY(collector_init(collector, &options->plan, entry->name));
    collector->accepts_excerpt = options->accepts_excerpt && !options->salvage;
    msprint_error *error = error_in_file(parse_entry(entry, options, collector), entry->name);
    error = read_salvage(error, options, collector);
    if (!error && collector->defers_trees)
        error = error_in_file(deferred_read(entry->plain, collector), entry->name);
    error = error ? error : collector_finish(collector);
    if (error)
        collector_deinit(collector);
    return error;
}
