/*
 * A site is a frame as one stack shows it. The stack tells whose code an inlined frame is, and what
 * to call a closure. Sites are numbered as they are first met.
 */
#ifndef ANALYZE_SITES_H
#define ANALYZE_SITES_H

#include "model/frames.h"

#define NO_SITE UINT32_MAX

struct site {
    const struct frame *frame;
    struct text name;     /* the frame's short name, or "caller/closure" */
    struct text function; /* likewise, whole */
    uint32_t next;        /* another site of the same frame + 1, or 0 */
    uint8_t code;         /* enum code_kind */
    bool is_inlined;
    bool is_wrapper; /* of an allocator; or it makes a copy for its caller */

    /* The view sets these. */
    bool is_users;   /* it matches --own; without that option, it is not runtime code */
    uint8_t matches; /* enum filter_match */
};

/* Start with frames and program set, and the rest zero. */
struct sites {
    const struct frames *frames;
    struct text program; /* that was run, without its folder */
    struct site *list;
    size_t count;
    size_t capacity;
    uint32_t *by_frame; /* its latest site + 1 */
    struct file_facts *files;
    uint32_t stacks_seen;
    struct intern closures;
    uint32_t *closure_sites; /* by key */
    size_t closure_capacity;
    struct intern names;
};

/* Replaces the frame numbers of a stack, which run from the allocator outward, with its sites. */
msprint_error *sites_of_stack(struct sites *sites, uint32_t *steps, size_t depth);
/* The site of a frame that is in no stack. The frame must outlive the sites. */
msprint_error *sites_add(struct sites *sites, const struct frame *frame, uint32_t *site);
void sites_deinit(struct sites *sites);

#endif
