/* What the SVG and the page both show: the bands of a run, with their colours and words. */
#ifndef RENDER_PAGE_CHART_H
#define RENDER_PAGE_CHART_H

#include "analyze/bands.h"
#include "render/formats.h"

struct chart_band {
    struct symbol owner; /* only a name, for a band that is no owner */
    const char *color;
    bool grows;
};

/* Must not move once initialized. */
struct chart {
    struct bands bands;
    struct chart_band legend[BAND_COUNT];
    const char *quantity; /* what the totals are, in a word or two */
    const char *whole;    /* what a tree divides: "heap" */
    enum count count;
    bool is_cumulative;    /* the count is of the whole run, so there is no peak */
    struct warnings notes; /* sentences that a reader of the picture must not miss */
};

/* The threshold is bands_init's. Deinit the chart even after a failure. */
msprint_error *chart_init(struct chart *chart, const struct export_request *request,
                          double threshold);
void chart_deinit(struct chart *chart);

#endif
