#include "parse/pasted/row.h"

#include "parse/pasted/lexer.h"

enum { NUMBER, TIME, TOTAL, HEAP, EXTRA, STACKS, COLUMNS };

static bool is_in_number(char byte)
{
    return byte_is_digit(byte) || byte == ',';
}

struct text report_rows_in_line(struct text line)
{
    struct text rest = line;
    size_t row_start = 0;
    for (int numbers = 1; numbers <= 2 * COLUMNS; numbers++) {
        rest = text_trim_end(rest);
        size_t end = rest.length;
        while (rest.length && is_in_number(rest.data[rest.length - 1]))
            rest.length--;
        if (rest.length == end)
            return text_from(line, row_start);
        if (numbers == COLUMNS)
            row_start = rest.length;
    }
    return line;
}

msprint_error *report_row_take(struct text *rest, struct snapshot *snapshot, bool *found)
{
    uint64_t cells[COLUMNS];
    *found = false;
    for (size_t count = 0; count < COLUMNS;) {
        struct text word = pasted_take_word(rest);
        if (!word.length)
            return NULL;
        count = report_take_number(&word, &cells[count]) && !word.length ? count + 1 : 0;
    }
    uint64_t sum;
    if (__builtin_add_overflow(cells[HEAP], cells[EXTRA], &sum) ||
        __builtin_add_overflow(sum, cells[STACKS], &sum) || sum != cells[TOTAL])
        return error_create(ERROR_DAMAGED, "a row's total is not the sum of its heap, extra and "
                                           "stacks: the row is cut or was changed");
    *snapshot = (struct snapshot){.number = cells[NUMBER],
                                  .time = cells[TIME],
                                  .heap = cells[HEAP],
                                  .extra = cells[EXTRA],
                                  .stacks = cells[STACKS]};
    *found = true;
    return NULL;
}
