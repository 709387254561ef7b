/* Numbers call paths, from the allocator outward: equal paths get one number, in whatever tree. */
#ifndef MODEL_PATHS_H
#define MODEL_PATHS_H

#include "base/intern.h"

/* The empty path. Others are numbered from 1, each after the path that it extends. */
enum { PATH_ROOT = 0 };

/* Start from {0}. Most paths have one extension, so only the later ones are looked up by hash. */
struct paths {
    struct extension {
        uint32_t frame;
        uint32_t path; /* PATH_ROOT if there is none */
    } * first;         /* by path */
    size_t capacity;
    uint32_t last; /* the highest number */
    struct intern branches;
    uint32_t *branch_paths; /* by branch */
    size_t branch_capacity;
};

/* Moves *path one frame outward. Any numbering of frames will do, if it is kept to. */
msprint_error *paths_extend(struct paths *paths, uint32_t *path, uint32_t frame);

/* With the root. */
static inline size_t paths_count(const struct paths *paths)
{
    return (size_t)paths->last + 1;
}

void paths_deinit(struct paths *paths);

#endif
