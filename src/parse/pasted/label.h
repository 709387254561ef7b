/* Knows the form of a node's label, to separate it from other text and to detect when it is cut. */
#ifndef PARSE_PASTED_LABEL_H
#define PARSE_PASTED_LABEL_H

#include "parse/pasted/lexer.h"

/* Stands for the bytes whose lines are missing. */
#define LABEL_OF_CUT TEXT(" in 1 place, lost where the text was cut")

/* Whether it ends as Massif ends one. A label that ms_print cut at '#' does not. */
bool label_is_whole(struct text label);
/* Whether it starts as Massif starts one, and was cut by something other than ms_print. */
bool label_breaks_off(struct text label);
/* Whether it names a function at which stacks end. */
bool label_is_outermost(struct text label);
/* The label of a root or child. *has_note is set if words were typed into its line. */
struct text label_of(const struct token *token, bool *has_note);

#endif
