/* What the SVG and the page both show: the bands of a run, with their colours and words. */
#ifndef RENDER_PAGE_CHART_H
#define RENDER_PAGE_CHART_H

#include "analyze/bands.h"
#include "render/formats.h"
#include "render/page/folders.h"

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
    struct folders folders;
    size_t run_folder_length; /* that the names of all runs start with */
    struct buffer shown;
};

/* The threshold is bands_init's. Deinit the chart even after a failure. */
msprint_error *chart_init(struct chart *chart, const struct export_request *request,
                          double threshold);
void chart_deinit(struct chart *chart);

/* The text as the picture shows it, without the sender's folders. It lasts until the next call. */
struct text chart_show(struct chart *chart, struct text text);
/* Likewise, the name of the run that a snapshot stands for. */
struct text chart_run_name(struct chart *chart, const struct snapshot *snapshot);
/* Appends "snapshot 3", or "run NAME". */
void chart_name_point(struct chart *chart, const struct timeline *timeline,
                      const struct point *point, struct buffer *out);
/* "snapshot" or "run". */
const char *chart_noun(const struct timeline *timeline);
/* Whether memory sufficed for all that was shown. */
msprint_error *chart_check(const struct chart *chart);

#endif
