#include "model/paths.h"

#include "base/buffer.h"

#include <stdlib.h>

static msprint_error *branch(struct paths *paths, uint32_t *path, uint32_t frame)
{
    const uint32_t step[] = {*path, frame};
    size_t known = paths->branches.count;
    uint32_t number;
    if (!ARRAY_RESERVE(paths->branch_paths, paths->branch_capacity, known + 1))
        return error_no_memory();
    TRY(intern_add(&paths->branches, (struct text){(const char *)step, sizeof step}, &number));
    if (number == known)
        paths->branch_paths[number] = ++paths->last;
    *path = paths->branch_paths[number];
    return NULL;
}

msprint_error *paths_extend(struct paths *paths, uint32_t *path, uint32_t frame)
{
    if (paths->last == INT32_MAX ||
        !ARRAY_RESERVE(paths->first, paths->capacity, paths_count(paths) + 1))
        return error_no_memory();
    if (!paths->last)
        paths->first[PATH_ROOT] = (struct extension){0};
    paths->first[paths->last + 1] = (struct extension){0};
    struct extension *first = &paths->first[*path];
    if (!first->path)
        *first = (struct extension){frame, ++paths->last};
    if (first->frame != frame)
        return branch(paths, path, frame);
    *path = first->path;
    return NULL;
}

void paths_deinit(struct paths *paths)
{
    free(paths->first);
    free(paths->branch_paths);
    intern_deinit(&paths->branches);
    *paths = (struct paths){0};
}
