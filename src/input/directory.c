#include "input/directory.h"

#include "base/intern.h"
#include "input/file_name.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

static msprint_error *add(struct file_list *list, const char *directory, const char *name)
{
    struct buffer path = {0};
    bool needs_slash = *directory && !text_ends(text_of(directory), TEXT("/"));
    buffer_format(&path, "%s%s%s", directory, needs_slash ? "/" : "", name);
    if (path.failed || !ARRAY_RESERVE(list->files, list->capacity, list->count + 1)) {
        buffer_deinit(&path);
        return error_no_memory();
    }
    list->files[list->count++] = (struct listed_file){.path = path.data};
    return NULL;
}

/*
 * Each directory is listed once, which ends any loop. Links to directories wait until the others
 * are done, so that a file that can be reached both ways goes by its own path.
 */
struct walk {
    struct file_list *files;
    struct file_list directories;
    struct file_list links;
    struct intern listed; /* the device and inode of each directory */
    size_t *entries_left; /* NULL, unless the walk is confined */
};

static msprint_error *add_entry(struct walk *walk, DIR *directory, const char *path,
                                const struct dirent *entry)
{
    const char *name = entry->d_name;
    struct stat status;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return NULL;
    if (walk->entries_left && strcmp(name, ".git") == 0)
        return NULL;
    if (walk->entries_left)
        --*walk->entries_left;
    /* One that cannot be examined is listed, so that opening it reports the cause. */
    if (entry->d_type == DT_REG ||
        fstatat(dirfd(directory), name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return add(walk->files, path, name);
    bool is_link = S_ISLNK(status.st_mode);
    if (is_link && walk->entries_left)
        return NULL;
    if (is_link && fstatat(dirfd(directory), name, &status, 0) != 0)
        return errno == EACCES || file_name_is_profile(name) ? add(walk->files, path, name) : NULL;
    if (S_ISDIR(status.st_mode))
        return add(is_link ? &walk->links : &walk->directories, path, name);
    return S_ISREG(status.st_mode) ? add(walk->files, path, name) : NULL;
}

static msprint_error *list_one(struct walk *walk, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        uint64_t identity[] = {(uint64_t)status.st_dev, status.st_ino};
        size_t known = walk->listed.count;
        uint32_t number;
        TRY(intern_add(&walk->listed, (struct text){(char *)identity, sizeof identity}, &number));
        if (number < known)
            return NULL;
    }
    DIR *directory = opendir(path);
    msprint_error *error = NULL;
    const struct dirent *entry;
    while (directory && !error && (errno = 0, !walk->entries_left || *walk->entries_left) &&
           (entry = readdir(directory)))
        error = add_entry(walk, directory, path, entry);
    int failure = errno;
    if (directory)
        closedir(directory);
    if (error || !failure)
        return error;
    TRY(add(walk->files, "", path));
    walk->files->files[walk->files->count - 1].failure = failure;
    return NULL;
}

static int compare_paths(const void *a, const void *b)
{
    return text_compare_naturally(text_of(((const struct listed_file *)a)->path),
                                  text_of(((const struct listed_file *)b)->path));
}

static void sort_from(struct file_list *list, size_t first)
{
    if (list->count > first)
        qsort(list->files + first, list->count - first, sizeof *list->files, compare_paths);
}

static msprint_error *list_all(struct walk *walk, const char *path)
{
    TRY(add(&walk->links, "", path));
    for (size_t link = 0, directory = 0; link < walk->links.count; link++) {
        size_t first_new_link = walk->links.count;
        TRY(list_one(walk, walk->links.files[link].path));
        while (directory < walk->directories.count)
            TRY(list_one(walk, walk->directories.files[directory++].path));
        sort_from(&walk->links, first_new_link);
    }
    return NULL;
}

msprint_error *file_list_add_walk(struct file_list *list, const char *directory,
                                  size_t *entries_left)
{
    size_t first = list->count;
    struct walk walk = {.files = list};
    walk.entries_left = entries_left;
    msprint_error *error = list_all(&walk, directory);
    file_list_deinit(&walk.directories);
    file_list_deinit(&walk.links);
    intern_deinit(&walk.listed);
    sort_from(list, first);
    for (size_t i = first; i < list->count; i++)
        list->files[i].root_length = strlen(directory);
    return error;
}

msprint_error *file_list_add(struct file_list *list, const char *path)
{
    return operand_has_type(path, S_IFDIR) ? file_list_add_walk(list, path, NULL)
                                           : add(list, "", path);
}

void file_list_deinit(struct file_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->files[i].path);
    free(list->files);
    *list = (struct file_list){0};
}

bool operand_has_type(const char *path, mode_t type)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && (status.st_mode & S_IFMT) == type;
}
