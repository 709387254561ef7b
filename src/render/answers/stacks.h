/* The call path of a row, for --stacks. */
#ifndef RENDER_ANSWERS_STACKS_H
#define RENDER_ANSWERS_STACKS_H

#include "analyze/call_stack.h"
#include "render/rows.h"
#include "render/table.h"

/* Both release the stack. A row of a diff has old bytes too. */
void stack_write_field(struct rows *rows, struct call_stack *stack, bool has_old_bytes);
/* Adds a row for each caller, with its name in this column and its location in the next. */
void stack_write_rows(struct table *table, struct call_stack *stack, size_t name_column);

#endif
