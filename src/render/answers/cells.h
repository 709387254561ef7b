/* The columns that several answers have, and how their cells are filled. */
#ifndef RENDER_ANSWERS_CELLS_H
#define RENDER_ANSWERS_CELLS_H

#include "analyze/diff.h"
#include "render/answers/layout.h"

/* In the order of a table. An answer numbers its own cells from 0, so they come first. */
enum shared_cell {
    CELL_OLD = 16,
    CELL_NEW,
    CELL_COUNTS, /* one for each */
    CELL_NAME = CELL_COUNTS + COUNT_KINDS,
    CELL_LOCATION,
    CELL_VIA,
    CELL_FILE,
    CELL_LINE,
    CELL_OBJECT,
    CELL_ADDRESS,
    CELL_STACK,
    CELL_MAY_BE_HIDDEN,
    CELL_CALLER,
};

// clang-format off
#define KEY_COLUMN(cell, key) {cell, key, NULL, COLUMN_FIGURE}
#define FIGURE_COLUMN(cell, key, title) {cell, key, title, COLUMN_FIGURE}

#define SYMBOL_COLUMNS(title)                                                                      \
    {CELL_NAME, "name", title, COLUMN_NAME}, KEY_COLUMN(CELL_FILE, "file"),                        \
    KEY_COLUMN(CELL_LINE, "line"), KEY_COLUMN(CELL_OBJECT, "object"),                              \
    {CELL_LOCATION, NULL, "LOCATION", COLUMN_LOCATION}
/* What was passed over on the way to an owner, and its address if that is its granularity. */
#define VIA_COLUMNS {CELL_VIA, "via", "VIA", COLUMN_NOTE}, KEY_COLUMN(CELL_ADDRESS, "address")
/* A table leaves out the counts that are not known. */
#define COUNT_COLUMN(count, key)                                                                   \
    {CELL_COUNTS + (unsigned)(count), key, count_words(count)->title, COLUMN_OPTIONAL_FIGURE}
#define OTHER_COUNT_COLUMNS                                                                        \
    COUNT_COLUMN(COUNT_BLOCKS, "blocks"), COUNT_COLUMN(COUNT_ALLOCATED_BYTES, "allocated_bytes"),  \
    COUNT_COLUMN(COUNT_ALLOCATED_BLOCKS, "allocated_blocks")
/* Only CSV has the stack in a cell: see cells_open_row. */
#define STACK_COLUMN(answer)                                                                       \
    KEY_COLUMN(CELL_STACK, (answer)->shows_stacks && (answer)->layout == LAYOUT_CSV ? "stack" : NULL)
#define CHANGE_COLUMNS(change_cell, change_title, old_title, new_title)                            \
    SYMBOL_COLUMNS("OWNER"), FIGURE_COLUMN(CELL_OLD, "old", old_title),                            \
    FIGURE_COLUMN(CELL_NEW, "new", new_title), FIGURE_COLUMN(change_cell, "change", change_title), \
    KEY_COLUMN(CELL_MAY_BE_HIDDEN, "may_be_hidden"), VIA_COLUMNS
// clang-format on

/* The prefix goes before the name. */
void cells_symbol(struct sheet *sheet, const char *prefix, const struct symbol *symbol);
void cells_owner(struct sheet *sheet, const char *prefix, const struct symbol *owner,
                 struct text via);
/* Those that the tree knows; in a table, without the ranked one, which has a column of its own. */
void cells_counts(struct sheet *sheet, const struct view_tree *tree, enum count ranked,
                  const uint64_t amounts[COUNT_KINDS]);
void cells_change(struct sheet *sheet, unsigned change_cell, const struct change *change);
/* In a table, a row that says "from" this caller, if it has a name. */
void cells_caller_row(struct sheet *sheet, const struct symbol *caller);
/* Names a row that stands for so many others. */
void cells_more(struct sheet *sheet, size_t count);

/*
 * Writes a row with its call path, and frees that; the path is empty unless the answer shows
 * stacks. A table gets a row for each caller on the path, or else for the one that is given, if
 * any. The JSON row is left open. A row that has CELL_OLD has old bytes on its path too.
 */
void cells_open_row(const struct answer *answer, struct sheet *sheet, struct call_path path,
                    const struct symbol *caller);

#endif
