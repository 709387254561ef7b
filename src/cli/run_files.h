/* Where `run` puts its profiles, and which of them the limits are to be checked on. */
#ifndef CLI_RUN_FILES_H
#define CLI_RUN_FILES_H

#include "cli/checker.h"
#include "record/outcomes.h"

/* Set the first three, and the rest to zero. */
struct run_files {
    struct job *job;
    const struct recording *recording;
    const struct checker *checker; /* NULL if there are no limits */

    const char *file;             /* from -o; NULL for a name that ends in the process's number */
    const char *directory;        /* from -o; NULL to keep only the first outcome's */
    struct recording_stamp stamp; /* for the profiles in a directory */

    struct selection *first; /* of the first outcome; NULL if there is no profile */
    struct path first_path;  /* empty if it cannot be read where it went */
    struct intern to_check;  /* paths */

    struct path rescue_folder;
    struct partial *partials;
    size_t partial_count;
    size_t partial_capacity;
};

/* Before the run: takes the value of -o, which may be NULL, and refuses what cannot be written. */
msprint_error *run_files_prepare(struct run_files *files, const char *output, const char *tool);
/* During it: leaves a process's new checkpoint beside the output. */
void run_files_note_checkpoint(struct run_files *files, pid_t pid, uint64_t peak);
/* After it. Once all is saved, the checkpoints are removed. */
msprint_error *run_files_save(struct run_files *files, const struct outcomes *outcomes);
void run_files_deinit(struct run_files *files);

#endif
