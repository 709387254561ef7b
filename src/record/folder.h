/*
 * A private folder for Valgrind's files and FIFOs. A cleanup process removes it once we and all our
 * forks have exited, so that not even SIGKILL leaves it behind.
 */
#ifndef RECORD_FOLDER_H
#define RECORD_FOLDER_H

#include "record/process.h"

#define FOLDER_NAME_START "msprint-"
/* The --vgdb-prefix of the processes that are recorded there, within the folder. */
#define FOLDER_VGDB_PREFIX "vgdb"
/* A folder within it for new logs, which stays small enough to be listed often. */
#define FOLDER_INBOX "new"

/* Start from {0}. */
struct folder {
    struct path path; /* absolute, and with nothing that Valgrind or vgdb would misread */
    pid_t cleanup_pid;
    int cleanup_fd; /* the cleanup process waits for this to be closed */
};

/* Where such folders are made. */
const char *folder_parent(void);
msprint_error *folder_create(struct folder *folder);
/* Removes the folder now, or leaves that to the cleanup process if it is still in use. */
void folder_destroy(struct folder *folder, bool still_in_use);

/* FOLDER/KIND.PID */
struct path folder_file(const struct folder *folder, const char *kind, pid_t pid);

#endif
