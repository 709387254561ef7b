/* A regular file in the making, which takes the place of its target whole or not at all. */
#ifndef CLI_DRAFT_H
#define CLI_DRAFT_H

#include "base/buffer.h"

/* Start from DRAFT_NONE. */
struct draft {
    int fd;               /* write here; -1 until it is begun */
    int target_fd;        /* the file that is there already, or -1 */
    struct buffer target; /* its path, with the links at the end followed */
    bool is_held_open;    /* it was named by a descriptor, as /dev/fd/3 is */
};

#define DRAFT_NONE ((struct draft){.fd = -1, .target_fd = -1})

/* Both return 0 or an errno value. The draft takes over target_fd, which is open for writing. */
int draft_begin(struct draft *draft, const char *path, int target_fd);
int draft_publish(const struct draft *draft);
void draft_deinit(struct draft *draft);

#endif
