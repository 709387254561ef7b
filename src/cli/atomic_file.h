/* Writes a regular file so that it replaces its target whole or not at all. */
#ifndef CLI_ATOMIC_FILE_H
#define CLI_ATOMIC_FILE_H

#include "base/buffer.h"

/* Start from ATOMIC_FILE_NONE. */
struct atomic_file {
    int fd;               /* write here; -1 until it is begun */
    int target_fd;        /* the file that is there already, or -1 */
    struct buffer target; /* its path, with the links at the end followed */
    bool is_held_open;    /* it was named by a descriptor, as /dev/fd/3 is */
};

#define ATOMIC_FILE_NONE ((struct atomic_file){.fd = -1, .target_fd = -1})

/* Both return 0 or an errno value. This takes over target_fd, which is open for writing. */
int atomic_file_begin(struct atomic_file *file, const char *path, int target_fd);
int atomic_file_publish(const struct atomic_file *file);
void atomic_file_deinit(struct atomic_file *file);

#endif
