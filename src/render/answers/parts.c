#include "render/answers/parts.h"

#include <stdio.h>

enum { TABLE_ROWS = 20 };

size_t answer_shown(const struct answer *answer, size_t count)
{
    size_t limit = answer->row_limit;
    if (!limit)
        limit = answer->layout == LAYOUT_TABLE ? TABLE_ROWS : SIZE_MAX;
    return count < limit ? count : limit;
}

struct numeral answer_change(const uint64_t bytes[SIDES], bool for_people)
{
    uint64_t size = change_size(bytes);
    struct numeral numeral = for_people ? number_grouped(size) : number_plain(size);
    if (bytes[NEW] < bytes[OLD] || (for_people && size)) {
        memmove(numeral.string + 1, numeral.string, ++numeral.length);
        numeral.string[0] = bytes[NEW] < bytes[OLD] ? '-' : '+';
    }
    return numeral;
}

const char *answer_time_unit(const msprint_profile *profile)
{
    static const char *const words[] = {
        [TIME_INSTRUCTIONS] = "instructions", [TIME_MILLISECONDS] = "ms", [TIME_BYTES] = "bytes"};
    return words[profile->header.time_unit];
}

void answer_caveats(const struct answer *answer, const struct provenance *provenance)
{
    struct warnings sentences = {0};
    writer_fail(answer->out, provenance_write_sentences(provenance, &sentences));
    for (const char *each = NULL; (each = warnings_next(&sentences, each));)
        table_paragraph(&answer->style, TONE_PLAIN, answer->out, "%s", each);
    warnings_deinit(&sentences);
}

void answer_profile_members(struct json *json, const struct selection *selection)
{
    const msprint_profile *profile = selection->profile;
    unsigned caveats = selection->provenance.caveats;
    json_string(json, "file", profile_name(profile));
    json_text(json, "command", buffer_text(&profile->header.command));
    json_string(json, "time_unit", time_unit_name(profile->header.time_unit));
    json_string(json, "measure", measure_key(profile->provenance.measure));
    json_string(json, "count", count_words(selection->options.count)->key);
    json_bool(json, "filtered", caveats & CAVEAT_FILTERED);
    json_open(json, "caveats", '[');
    for (unsigned caveat = 1; caveat < CAVEAT_END; caveat *= 2)
        if (caveats & caveat)
            json_string(json, NULL, caveat_key((enum caveat)caveat));
    json_close(json, ']');
}

void answer_errors(struct json *json, const struct runs *runs)
{
    static const char *const columns[] = {"file", "line", "message", NULL};
    struct rows rows = rows_begin_json(json, "errors", columns);
    for (size_t i = 0; i < runs->failure_count; i++) {
        rows_text(&rows, text_of(runs->failures[i]->file));
        rows_optional_number(&rows, runs->failures[i]->line);
        rows_text(&rows, text_of(runs->failures[i]->cause));
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

void answer_owner_fields(struct rows *rows, const struct symbol *owner)
{
    rows_text(rows, owner->name);
    rows_optional_text(rows, owner->file);
    rows_optional_number(rows, owner->line);
    rows_optional_text(rows, owner->object);
}

void answer_owner_cells(struct table *table, enum tone tone, const char *prefix,
                        const struct symbol *owner)
{
    struct buffer text = {0};
    buffer_append_text(&text, text_of(prefix));
    buffer_append_text(&text, owner->name);
    table_text(table, tone, buffer_text(&text));
    buffer_truncate(&text, 0);
    symbol_write_location(owner, &text);
    table_text(table, TONE_FAINT, buffer_text(&text));
    table->cells.failed |= text.failed;
    buffer_deinit(&text);
}

struct numeral answer_more(size_t count)
{
    struct numeral more;
    more.length = (unsigned char)snprintf(more.string, sizeof more.string, "(%zu more)", count);
    return more;
}

void answer_join_via(struct text via, struct buffer *out)
{
    while (via.length) {
        buffer_append_text(out, text_split(&via, '\n'));
        buffer_append_text(out, via.length ? TEXT(", ") : TEXT(""));
    }
}

void answer_via_fields(struct rows *rows, struct text via, const struct symbol *owner)
{
    if (rows->json) {
        json_open(rows->json, rows_begin_field(rows), '[');
        while (via.length)
            json_text(rows->json, NULL, text_split(&via, '\n'));
        json_close(rows->json, ']');
    } else {
        struct buffer names = {0};
        answer_join_via(via, &names);
        writer_fail(rows->out, buffer_check(&names));
        rows_text(rows, buffer_text(&names));
        buffer_deinit(&names);
    }
    struct numeral address = number_address(owner->address);
    rows_optional_text(rows, text_of(owner->address ? address.string : ""));
}

void answer_via_cell(struct table *table, struct text via)
{
    struct buffer names = {0};
    answer_join_via(via, &names);
    table_text(table, TONE_FAINT, buffer_text(&names));
    table->cells.failed |= names.failed;
    buffer_deinit(&names);
}

void answer_change_fields(struct rows *rows, const struct change *change)
{
    answer_owner_fields(rows, &change->owner);
    rows_number(rows, change->bytes[OLD]);
    rows_number(rows, change->bytes[NEW]);
    rows_literal(rows, answer_change(change->bytes, false).string);
    rows_literal(rows, change->may_be_hidden ? "true" : "false");
    answer_via_fields(rows, change->via, &change->owner);
}

void answer_run_caveats(const struct answer *answer, const struct run *runs, size_t count)
{
    for (const struct run *run = runs; run < runs + count; run++)
        if (run->measure != MEASURE_HEAP)
            table_paragraph(&answer->style, TONE_PLAIN, answer->out, "In %s the bytes are %s.",
                            buffer_string(&run->name), measure_meaning(run->measure));
}

void answer_final_note(const struct answer *answer, const struct run *runs, size_t count)
{
    for (const struct run *run = runs; run < runs + count; run++) {
        if (run->ends_at_exit || run->measure > MEASURE_PAGES || run->summary.snapshot_count < 2)
            continue;
        table_paragraph(&answer->style, TONE_FAINT, answer->out,
                        "Final is the last snapshot, which may hold memory that was freed later: "
                        "Massif takes none at exit.");
        return;
    }
}
