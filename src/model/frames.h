/*
 * The table of frames, which nodes refer to by number. Each is parsed, named and classified once.
 * The numbers depend on how many threads read the file, so nothing may be ordered by them.
 */
#ifndef MODEL_FRAMES_H
#define MODEL_FRAMES_H

#include "base/intern.h"
#include "model/frame.h"

/* Start from {0}. */
struct frames {
    struct frame *list;
    size_t count;
    size_t capacity;
    size_t file_count;
    bool are_plain_names; /* the labels are a memory map's paths, which only look like code */
    bool has_cut_names;   /* some frame is_cut_at_hash */
    struct intern labels;
    struct intern texts;
    struct code_table *code_table; /* made for the first frame */
    /* In an overlay: the table that has the numbers below first. Its own list follows those. */
    const struct frames *base;
    size_t first;
};

static inline const struct frame *frames_get(const struct frames *frames, size_t number)
{
    return number < frames->first ? &frames->base->list[number]
                                  : &frames->list[number - frames->first];
}

void frames_deinit(struct frames *frames);

/* Numbers labels while a file is read. The frames are in the list only after frames_complete. */
static inline msprint_error *frames_add_labels(struct frames *frames, const struct text *labels,
                                               size_t count, uint32_t *numbers)
{
    return intern_add_all(&frames->labels, labels, count, numbers);
}
msprint_error *frames_complete(struct frames *frames);
/* For a source that knows a frame's parts. They are copied. */
msprint_error *frames_add_parts(struct frames *frames, const struct frame *parts, uint32_t *number);

/* A table for the lumps of rewritten trees, so that the base, which must outlive it, stays as is.
 */
static inline struct frames frames_overlay(const struct frames *base)
{
    return (struct frames){.base = base, .first = base->count};
}

/* Adds a lump whose label ends in the reason, such as " below the threshold". */
msprint_error *frames_add_lump(struct frames *frames, uint64_t places, bool is_report_lump,
                               struct text reason, uint32_t *number);

#endif
