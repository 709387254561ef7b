/* What the answers have in common. */
#ifndef RENDER_ANSWERS_PARTS_H
#define RENDER_ANSWERS_PARTS_H

#include "base/number.h"
#include "render/answers/answer.h"
#include "render/rows.h"

/* How many of these rows are to be shown. */
size_t answer_shown(const struct answer *answer, size_t count);

/* "+1,234" or "-1,234" for a table, or "1234" or "-1234" for a program. */
struct numeral answer_change(const uint64_t bytes[SIDES], bool for_people);
/* "instructions", "ms" or "bytes" */
const char *answer_time_unit(const msprint_profile *profile);

/* For a table: says so if the bytes are not live heap, or not all of it. */
void answer_caveats(const struct answer *answer, const struct provenance *provenance);
void answer_run_caveats(const struct answer *answer, const struct run *runs, size_t count);
/* For a table that shows final totals: says so if one is not the heap at exit. */
void answer_final_note(const struct answer *answer, const struct run *runs, size_t count);
/* For JSON: "file", "command", "time_unit", "measure", "count", "filtered" and "caveats". */
void answer_profile_members(struct json *json, const struct selection *selection);
/* For JSON: the array "errors". */
void answer_errors(struct json *json, const struct runs *runs);

#define OWNER_COLUMNS "name", "file", "line", "object"
void answer_owner_fields(struct rows *rows, const struct symbol *owner);
/* Two cells: the name and the location. */
void answer_owner_cells(struct table *table, enum tone tone, const char *prefix,
                        const struct symbol *owner);

/* "(3 more)" */
struct numeral answer_more(size_t count);

/* What was passed over on the way to an owner, and the owner's address if that is its grain. */
#define VIA_COLUMNS "via", "address"
void answer_via_fields(struct rows *rows, struct text via, const struct symbol *owner);
/* Appends the names, with commas between them. */
void answer_join_via(struct text via, struct buffer *out);
void answer_via_cell(struct table *table, struct text via);

/* The counts other than live bytes; and a column for each count, left out where it is empty. */
#define COUNT_COLUMNS "blocks", "allocated_bytes", "allocated_blocks"
#define COUNT_TABLE_COLUMN(count)                                                                  \
    {                                                                                              \
        count_words(count)->title, COLUMN_OPTIONAL_FIGURE                                          \
    }
#define COUNT_TABLE_COLUMNS                                                                        \
    COUNT_TABLE_COLUMN(COUNT_BYTES), COUNT_TABLE_COLUMN(COUNT_BLOCKS),                             \
        COUNT_TABLE_COLUMN(COUNT_ALLOCATED_BYTES), COUNT_TABLE_COLUMN(COUNT_ALLOCATED_BLOCKS)

#define CHANGE_COLUMNS OWNER_COLUMNS, "old", "new", "change", "may_be_hidden", VIA_COLUMNS
void answer_change_fields(struct rows *rows, const struct change *change);

#endif
