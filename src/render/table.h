/* Tables and paragraphs for people: fitted to a terminal, plain for a pipe, or in Markdown. */
#ifndef RENDER_TABLE_H
#define RENDER_TABLE_H

#include "base/buffer.h"
#include "base/writer.h"

struct table_style {
    size_t width; /* 0 to cut nothing */
    bool color;
    bool unicode;
    bool markdown;
};

enum column_kind {
    COLUMN_FIGURE,          /* set to the right */
    COLUMN_OPTIONAL_FIGURE, /* left out if all its cells are empty, as a note is */
    COLUMN_WORD,
    COLUMN_OPTIONAL_WORD,
    /* These hold text from a file, and give way in a narrow terminal. */
    COLUMN_NAME,     /* loses its middle */
    COLUMN_PATH,     /* loses its start */
    COLUMN_LOCATION, /* likewise, and is shown without the folder that its cells share */
    COLUMN_NOTE,     /* loses its end, before the others lose anything */
};

struct column {
    const char *title;
    enum column_kind kind;
};

enum tone { TONE_PLAIN, TONE_STRONG, TONE_FAINT, TONE_GOOD, TONE_BAD };

enum { TABLE_MOST_COLUMNS = 12 };

/* Start from {.style = style}. Most tables are made through render/sheet.h. */
struct table {
    const struct table_style *style;
    struct column columns[TABLE_MOST_COLUMNS];
    size_t column_count;
    size_t cell_count;
    bool is_used[TABLE_MOST_COLUMNS];
    struct buffer cells; /* row by row: the tone as a digit, the printable text, a line feed */
};

/* Add all columns before any cell. */
void table_add_column(struct table *table, struct column column);
/* Cells are added from left to right, and each row must be whole. */
void table_text(struct table *table, enum tone tone, struct text text);
/* Writes the table and releases it. */
void table_end(struct table *table, struct writer *out);

/* A bar that is filled out with spaces to the width, for a part that is at most the whole. */
void bar_append(struct buffer *out, uint64_t part, uint64_t whole, size_t width, bool unicode);
/* A bar for each value, scaled to the largest. */
void sparkline_append(struct buffer *out, const uint64_t *values, size_t count, bool unicode);

/* A line of prose, made printable and wrapped to the width. */
void table_paragraph(const struct table_style *style, enum tone tone, struct writer *out,
                     const char *format, ...) PRINTF_LIKE(4, 5);

#endif
