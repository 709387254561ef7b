/* Turns the paths that a user named into the files to read. */
#ifndef INPUT_DIRECTORY_H
#define INPUT_DIRECTORY_H

#include "base/buffer.h"

#include <sys/stat.h>

struct listed_file {
    char *path;
    size_t root_length; /* of the directory that the walk started from; 0 if the file was named */
    int failure;        /* the errno value of a directory that could not be listed; else 0 */
};

/* Start from {0}. */
struct file_list {
    struct listed_file *files;
    size_t count;
    size_t capacity;
};

/*
 * Adds a path, or if it is a directory the regular files at any depth below it, sorted. Links are
 * followed, and one that leads nowhere is added if it is named like a profile.
 */
msprint_error *file_list_add(struct file_list *list, const char *path);
/* Given entries_left, it follows no link, leaves out .git, and stops once none are left. */
msprint_error *file_list_add_walk(struct file_list *list, const char *directory,
                                  size_t *entries_left);
void file_list_deinit(struct file_list *list);

/* Such as S_IFDIR, after any links. Standard input, "-", has none. */
bool operand_has_type(const char *path, mode_t type);

static inline bool operand_can_be_read_again(const char *path)
{
    return operand_has_type(path, S_IFREG) || operand_has_type(path, S_IFDIR);
}

static inline bool files_are_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
