/* --alloc-fn, --focus and --ignore choose among a tree's stacks, and leave the totals alone. */
#ifndef ANALYZE_FILTER_H
#define ANALYZE_FILTER_H

#include "analyze/pattern.h"
#include "base/intern.h"

struct filter {
    struct pattern *allocators;
    struct pattern *focus;
    struct pattern *ignore;
};

static inline bool filter_is_active(const struct filter *filter)
{
    return filter->allocators || filter->focus || filter->ignore;
}

enum filter_match { MATCHES_ALLOCATOR = 1, MATCHES_FOCUS = 2, MATCHES_IGNORE = 4 };
enum { FILTER_LISTED_NAMES = 4 };

/* What filtering one profile has found for its warnings. Start from {0}. */
struct filter_notes {
    uint64_t most_untested;  /* bytes of a tree, in lumps that --focus cannot see into */
    uint64_t far_cut_bytes;  /* of the largest stack that --alloc-fn cut far from the allocator */
    struct buffer far_cut;   /* the names that it lost */
    struct intern innermost; /* a few of the names nearest the allocator */
    struct intern similar;   /* a few that contain a match of --alloc-fn, but are not one */
    struct text passed[FILTER_LISTED_NAMES]; /* the first functions of the stack being walked */
};

/* How far a walk outward along one stack has come. Start from {0}. */
struct filter_walk {
    uint16_t functions;
    uint16_t since_allocator; /* functions other than wrappers, since the last --alloc-fn */
};

/* Sets *matches to bits of enum filter_match. The name is the frame's, or a longer one for it. */
msprint_error *filter_test(const struct filter *filter, struct filter_notes *notes,
                           const struct frame *frame, struct text name, uint8_t *matches);
/* Under --alloc-fn, call this for each frame of a stack that is not runtime code. */
msprint_error *filter_note_function(struct filter_notes *notes, struct filter_walk *walk,
                                    const struct frame *frame, struct text name, uint8_t matches);
/* And before that, this for each frame that matches it, with the bytes that pass through. */
void filter_note_cut(struct filter_notes *notes, struct filter_walk *walk, struct text name,
                     uint64_t bytes);

/* Warns once of what could not be tested. */
msprint_error *filter_notes_warn(struct filter_notes *notes, const char *file,
                                 struct warnings *warnings);
/* Warns once of each pattern that has matched nothing. The notes may be NULL. */
msprint_error *filter_warn(const struct filter *filter, const struct filter_notes *notes,
                           struct warnings *warnings);
void filter_notes_deinit(struct filter_notes *notes);

#endif
