/* The folders that a picture leaves out of its paths, since they tell of the sender's machine. */
#ifndef RENDER_PAGE_FOLDERS_H
#define RENDER_PAGE_FOLDERS_H

#include "analyze/view.h"

/* Start from {0}. */
struct folders {
    struct intern roots; /* such as "/home/"; that of all relative paths is empty */
    struct text *shared; /* by root */
    size_t shared_capacity;
    struct intern of_operands;
};

/* Takes in the paths that can be shown of the trees that were read. The view must outlive it. */
msprint_error *folders_add_view(struct folders *folders, const struct view *view);
/* The whole folder of a file that the user named is left out. */
msprint_error *folders_add_operand(struct folders *folders, const char *path);
void folders_deinit(struct folders *folders);

/* Removes them from every path in the text. */
void folders_strip(const struct folders *folders, struct buffer *text);

#endif
