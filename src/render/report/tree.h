/* Prints one tree of the report from its records, in memory that depends only on its depth. */
#ifndef RENDER_REPORT_TREE_H
#define RENDER_REPORT_TREE_H

#include "render/report/report.h"

struct tree_printer;

/* NULL if memory ran out. The options must outlive it. */
struct tree_printer *tree_printer_create(const struct report_options *options);
/* Accepts NULL. */
void tree_printer_destroy(struct tree_printer *printer);

/* Returns a floor: a node with fewer bytes is surely hidden. */
uint64_t tree_printer_begin(struct tree_printer *printer, const msprint_profile *profile,
                            const struct snapshot *snapshot, struct writer *out);
void tree_printer_add(struct tree_printer *printer, const struct node_record *records,
                      size_t count);
void tree_printer_end(struct tree_printer *printer);

#endif
