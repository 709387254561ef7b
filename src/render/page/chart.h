/* What the SVG and the page both show: the timeline, with its axes, colours and words. */
#ifndef RENDER_PAGE_CHART_H
#define RENDER_PAGE_CHART_H

#include "analyze/bands.h"
#include "render/formats.h"
#include "render/page/axis.h"

struct chart_band {
    struct symbol owner; /* only a name, for a band that is no owner */
    const char *color;
    bool grows;
};

/* Must not move once initialized. */
struct chart {
    struct owner_series series;
    struct bands timeline;
    struct chart_band bands[BAND_COUNT];
    struct axis time;
    struct axis bytes;
    const char *quantity;  /* what the bytes are, in a word or two */
    struct warnings notes; /* sentences that a reader of the picture must not miss */
};

/* The threshold is bands_init's. Deinit the chart even after a failure. */
msprint_error *chart_init(struct chart *chart, const struct export_request *request,
                          double threshold);
void chart_deinit(struct chart *chart);

#endif
