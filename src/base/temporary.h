/* Files that no one else sees, and that go when they are closed. */
#ifndef BASE_TEMPORARY_H
#define BASE_TEMPORARY_H

/* $TMPDIR, or the system's. */
const char *temporary_directory(void);
/* Opens a new file with no name. Returns 0, or an errno value with *fd at -1. */
int temporary_open(const char *directory, int *fd);

#endif
