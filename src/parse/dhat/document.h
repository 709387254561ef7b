/* What a DHAT file says, checked against version 2 of its format. */
#ifndef PARSE_DHAT_DOCUMENT_H
#define PARSE_DHAT_DOCUMENT_H

#include "input/stream.h"

#define DHAT_VERSION_KEY "\"dhatFileVersion\""
/* `msprint run` adds this, with the words of provenance_write_words. */
#define DHAT_PROVENANCE_KEY "msprintProvenance"

/* The whole run's, and those live at the peak and at the exit, which need lifetimes. */
enum dhat_figure { DHAT_TOTAL, DHAT_PEAK, DHAT_EXIT, DHAT_FIGURES };

struct dhat_amount {
    uint64_t bytes;
    uint64_t blocks;
};

/* A "program point": one stack. */
struct dhat_point {
    struct dhat_amount amounts[DHAT_FIGURES];
    uint32_t first_step;
    uint32_t depth;
};

/* Start from {0}. Its texts have their control bytes, and any that are not UTF-8, as \xNN. */
struct dhat_document {
    struct buffer mode;
    struct buffer command;
    struct buffer time_unit;
    struct buffer byte_unit; /* empty unless the file names one */
    bool has_lifetimes;
    struct buffer provenance; /* empty unless it has DHAT_PROVENANCE_KEY */
    uint64_t peak_time;
    uint64_t exit_time;
    struct dhat_amount sums[DHAT_FIGURES];

    struct dhat_point *points;
    size_t point_count;
    size_t point_capacity;
    uint32_t *steps; /* the points' stacks, innermost first, as numbers below frame_count */
    size_t step_count;
    size_t step_capacity;
    struct buffer frames; /* a line for each */
    size_t frame_count;
};

/* Reads the whole stream. Errors know their line. Deinit it even after a failure. */
msprint_error *dhat_document_read(struct dhat_document *document, struct stream *stream);
void dhat_document_deinit(struct dhat_document *document);

#endif
