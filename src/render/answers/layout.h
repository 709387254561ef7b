/* How an answer is to be written, and the frame around its rows in each form. */
#ifndef RENDER_ANSWERS_LAYOUT_H
#define RENDER_ANSWERS_LAYOUT_H

#include "analyze/selection.h"
#include "render/sheet.h"

enum layout { LAYOUT_TABLE, LAYOUT_JSON, LAYOUT_CSV, LAYOUT_MARKDOWN };

struct answer {
    struct writer *out;
    enum layout layout;
    struct table_style style;
    size_t row_limit; /* 0 for the default: 20 in a table, and all otherwise */
    bool shows_stacks;
    bool is_part; /* of a longer answer, which says what to try next */
    const struct warnings *warnings;
};

static inline bool answer_is_for_people(const struct answer *answer)
{
    return answer->layout == LAYOUT_TABLE || answer->layout == LAYOUT_MARKDOWN;
}

/* How many of these rows are to be shown. */
size_t answer_shown(const struct answer *answer, size_t count);
/* A sheet in the answer's form. The JSON, which has the rows under this key, is for that form. */
struct sheet answer_sheet(const struct answer *answer, struct json *json, const char *key,
                          struct sheet_columns columns);
/* A paragraph, for people. */
#define ANSWER_SAY(answer, tone, ...)                                                              \
    table_paragraph(&(answer)->style, tone, (answer)->out, __VA_ARGS__)

/* "file", "command", "time_unit", "measure", "count", "filtered" and "caveats". */
void json_profile_members(struct json *json, const struct selection *selection);
/* Begins a document with those, "snapshot" and "time". */
void json_begin_snapshot(struct json *json, const struct selection *selection,
                         const struct snapshot *snapshot);
/* The array "errors", of the files that could not be used. */
void json_errors(struct json *json, msprint_error *const *errors, size_t count);

#endif
