/* The report's graph of total bytes over time. */
#ifndef RENDER_REPORT_GRAPH_H
#define RENDER_REPORT_GRAPH_H

#include "analyze/selection.h"
#include "base/writer.h"

/* The snapshot at the marked position, if there is one, is drawn with '#'. */
void report_write_graph(const struct selection *selection, uint64_t marked, unsigned width,
                        unsigned height, struct writer *out);

#endif
