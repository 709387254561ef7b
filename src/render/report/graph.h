/* The report's graph of total bytes over time. */
#ifndef RENDER_REPORT_GRAPH_H
#define RENDER_REPORT_GRAPH_H

#include "base/writer.h"
#include "model/profile.h"

/* The snapshot at the marked position, if there is one, is drawn with '#'. */
void report_write_graph(const msprint_profile *profile, uint64_t marked, unsigned width,
                        unsigned height, struct writer *out);

#endif
