/* Call paths, from the allocator outward. A path has one number in every tree that holds it. */
#ifndef MODEL_PATHS_H
#define MODEL_PATHS_H

#include "base/intern.h"

/* The empty path. Others are numbered from 1, each after the path that it extends. */
enum { PATH_ROOT = 0 };

/* Start from {0}. */
struct paths {
    struct intern steps;
};

/* Moves *path one frame outward. Any numbering of frames will do, if it is kept to. */
static inline msprint_error *paths_extend(struct paths *paths, uint32_t *path, uint32_t frame)
{
    const uint32_t step[] = {*path, frame};
    TRY(intern_add(&paths->steps, (struct text){(const char *)step, sizeof step}, path));
    ++*path;
    return NULL;
}

/* With the root. */
static inline size_t paths_count(const struct paths *paths)
{
    return paths->steps.count + 1;
}

static inline void paths_deinit(struct paths *paths)
{
    intern_deinit(&paths->steps);
}

#endif
