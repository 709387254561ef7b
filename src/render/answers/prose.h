/* The sentences that several answers have above and below their tables. */
#ifndef RENDER_ANSWERS_PROSE_H
#define RENDER_ANSWERS_PROSE_H

#include "analyze/steps.h"
#include "analyze/view.h"
#include "check/runs.h"
#include "render/answers/layout.h"

/* "instructions", "ms", "bytes" or "runs" */
const char *prose_time_unit(const msprint_profile *profile);

/* The bytes of a row for the stack. They are live bytes, but no filter can say whose. */
uint64_t prose_stack_bytes(const struct selection *selection, const struct snapshot *snapshot);
/* Appends which tree it is, its total and its time. */
void prose_name_tree(const struct selection *selection, const struct snapshot *snapshot,
                     struct buffer *out);
/* That, what shares are of, the caveats and an empty line. */
void prose_headline(const struct answer *answer, const struct selection *selection,
                    const struct view_tree *tree, bool has_stack_row);

/* These say so if the bytes are not live heap, or not all of it. */
void prose_caveats(const struct answer *answer, const struct provenance *provenance);
void prose_run_caveats(const struct answer *answer, const struct run *runs, size_t count);
/* For a table that shows final totals: says so if one is not the heap at exit. */
void prose_final_note(const struct answer *answer, const struct run *runs, size_t count);

/* Says how many rows were left out, if any were. */
void prose_more(const struct answer *answer, size_t count);
/* The least, mean and most, if there are several. */
void prose_spread(const struct answer *answer, const char *what, const struct spread *spread,
                  const char *unit);

/* Says so, and how to record deeper, if much of a tree lies in stacks that were cut short. */
void prose_cut_stacks(const struct answer *answer, const struct view *view,
                      const struct view_tree *tree);
/* A clause for a profile whose lumps hide too much; NULL if nothing would help. */
const char *prose_advice_for_lumps(const msprint_profile *profile);
/* A clause for rows that have no name, and that as a sentence. */
const char *prose_advice_for_stripped_code(struct naming naming);
void prose_stripped_code(const struct answer *answer, const struct view *view);

#endif
