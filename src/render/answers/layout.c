#include "render/answers/layout.h"

enum { TABLE_ROWS = 20 };

size_t answer_shown(const struct answer *answer, size_t count)
{
    size_t limit = answer->row_limit;
    if (!limit)
        limit = answer->layout == LAYOUT_TABLE ? TABLE_ROWS : SIZE_MAX;
    return count < limit ? count : limit;
}

struct sheet answer_sheet(const struct answer *answer, struct json *json, const char *key,
                          struct sheet_columns columns)
{
    if (answer->layout == LAYOUT_JSON)
        return sheet_begin_json(json, key, columns);
    return answer->layout == LAYOUT_CSV ? sheet_begin_csv(answer->out, columns)
                                        : sheet_begin_table(answer->out, &answer->style, columns);
}

void json_profile_members(struct json *json, const struct selection *selection)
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

void json_begin_snapshot(struct json *json, const struct selection *selection,
                         const struct snapshot *snapshot)
{
    json_begin_document(json);
    json_profile_members(json, selection);
    json_number(json, "snapshot", snapshot->number);
    json_number(json, "time", snapshot->time);
}

void json_errors(struct json *json, msprint_error *const *errors, size_t count)
{
    json_open(json, "errors", '[');
    for (size_t i = 0; i < count; i++) {
        json_open(json, NULL, '{');
        json_string(json, "file", errors[i]->file);
        json_number_or_null(json, "line", errors[i]->line, errors[i]->line);
        json_string(json, "message", errors[i]->cause);
        json_close(json, '}');
    }
    json_close(json, ']');
}
