#include "render/answers/stacks.h"

#include "render/answers/parts.h"

#include <stdlib.h>

static void write_json(struct json *json, const char *key, const struct call_stack *stack,
                       bool has_old_bytes)
{
    static const char *const fields[][7] = {{OWNER_COLUMNS, "bytes"},
                                            {OWNER_COLUMNS, "old", "new"}};
    struct rows rows = rows_begin_json(json, key, fields[has_old_bytes]);
    for (size_t i = 0; i < stack->count; i++) {
        answer_owner_fields(&rows, &stack->calls[i].frame);
        if (has_old_bytes)
            rows_number(&rows, stack->calls[i].old_bytes);
        rows_number(&rows, stack->calls[i].bytes);
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

static void write_csv(struct rows *rows, const struct call_stack *stack)
{
    struct buffer path = {0};
    for (size_t i = 0; i < stack->count; i++) {
        buffer_append_text(&path, i ? TEXT(" <- ") : TEXT(""));
        buffer_append_text(&path, stack->calls[i].frame.name);
    }
    writer_fail(rows->out, buffer_check(&path));
    rows_text(rows, buffer_text(&path));
    buffer_deinit(&path);
}

void stack_write_field(struct rows *rows, struct call_stack *stack, bool has_old_bytes)
{
    if (rows->json)
        write_json(rows->json, rows_begin_field(rows), stack, has_old_bytes);
    else
        write_csv(rows, stack);
    free(stack->calls);
}

static bool is_same_function(const struct symbol *a, const struct symbol *b)
{
    return text_equals(a->name, b->name) && text_equals(a->file, b->file) &&
           text_equals(a->object, b->object) && a->address == b->address;
}

/* Runtime frames between the user's own would bury the path, and so would recursion. */
void stack_write_rows(struct table *table, struct call_stack *stack, size_t name_column)
{
    size_t count = stack->count > 0;
    for (size_t i = 1; i < stack->count; i++)
        if (stack->calls[i].is_users || !stack->calls->is_users)
            stack->calls[count++] = stack->calls[i];
    struct buffer name = {0};
    for (size_t first = 1, end; first < count; first = end) {
        struct symbol frame = stack->calls[first].frame;
        for (end = first + 1; end < count && is_same_function(&frame, &stack->calls[end].frame);)
            end++;
        buffer_truncate(&name, 0);
        buffer_append_text(&name, frame.name);
        if (end - first > 1)
            buffer_format(&name, " (%zu times)", end - first);
        frame.name = buffer_text(&name);
        table_blanks(table, name_column);
        answer_owner_cells(table, TONE_FAINT, "  from ", &frame);
        table_blanks(table, table->column_count - name_column - 2);
    }
    table->cells.failed |= name.failed;
    buffer_deinit(&name);
    free(stack->calls);
}
