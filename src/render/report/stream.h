/*
 * The report in one pass. Its graph comes first but needs the last snapshot, so the trees are
 * printed to a spool as they are read, and set between the rows of the table at the end.
 */
#ifndef RENDER_REPORT_STREAM_H
#define RENDER_REPORT_STREAM_H

#include "render/report/report.h"

/* The options must outlive the collector. */
struct collector_plan report_stream_plan(const struct report_options *options);
/* For a collector that was filled under that plan, and a selection of its profile with no filter.
 */
void report_stream_write(const struct collector *collector, const struct selection *selection,
                         struct writer *out);

#endif
