/* Undoes what a terminal, a log or a web page has done to lines of text. */
#ifndef PARSE_PASTED_CLEAN_H
#define PARSE_PASTED_CLEAN_H

#include "input/lines.h"

/* Start with lines set and the rest zero. */
struct pasted {
    struct lines *lines;
    struct buffer cleaned;
    bool has_lost_spaces; /* each became a tab */
};

void pasted_deinit(struct pasted *pasted);

/*
 * Takes a line, without its colour codes and final CRs, with HTML's entities decoded, and with
 * plain spaces for non-breaking ones and for tabs that replaced spaces. It is valid until the next
 * call. At the end of the stream, *found is false.
 */
msprint_error *pasted_next(struct pasted *pasted, struct text *line, bool *found);

/*
 * A row of a web page's table is copied as "| TEXT | |". The first bar is a prefix like any other;
 * this says how many end the line, or 0 if it is no such row.
 */
unsigned pasted_cell_bars(struct text line);
/* The line without up to that many bars at its end. */
struct text pasted_without_bars(struct text line, unsigned bars);
/* The line without the tags or backticks that close a paste, or each line of one. */
struct text pasted_without_markup(struct text line);

/* Removes and returns the first word. Empty if there is none. */
struct text pasted_take_word(struct text *rest);
/* Removes white space and then the phrase, in which a space stands for any amount of it. */
bool pasted_take(struct text *rest, const char *phrase);
/* Removes all up to the end of the key, if it is there. */
bool pasted_seek(struct text *rest, struct text key);

#endif
