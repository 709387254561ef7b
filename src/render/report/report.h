/* The report that ms_print prints, from a loaded profile or while the file is being read. */
#ifndef RENDER_REPORT_REPORT_H
#define RENDER_REPORT_REPORT_H

#include "analyze/selection.h"
#include "render/report/tree.h"

/* Writes the tree of a snapshot that has one. */
typedef void report_tree_source(void *context, const struct snapshot *snapshot, struct writer *out);

/* All of the report around its trees. As in every renderer, out keeps any failure. */
void report_lay_out(const struct selection *selection, const struct report_options *options,
                    report_tree_source *write_tree, void *context, struct writer *out);
/* The selection is as_written, and must hold every tree that is to be printed. */
void report_write(struct selection *selection, const struct report_options *options,
                  struct writer *out);
/* Fails if there can be no report, and warns where the profile cannot give what the options ask
 * for. */
msprint_error *report_check(const struct selection *selection, const struct report_options *options,
                            struct warnings *warnings);

#endif
