#include "input/directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

static msprint_error *add(struct file_list *list, const char *directory, const char *name)
{
    struct buffer path = {0};
    bool needs_slash = *directory && !text_ends(text_of(directory), TEXT("/"));
    buffer_format(&path, "%s%s%s", directory, needs_slash ? "/" : "", name);
    if (path.failed || !ARRAY_RESERVE(list->files, list->capacity, list->count + 1)) {
        buffer_deinit(&path);
        return error_no_memory();
    }
    list->files[list->count++] = (struct listed_file){path.data, *directory != '\0', 0};
    return NULL;
}

static mode_t type_of(DIR *directory, const struct dirent *entry)
{
    if (entry->d_type == DT_REG)
        return S_IFREG;
    struct stat status;
    if (fstatat(dirfd(directory), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return S_IFREG; /* so that opening it reports the cause */
    if (!S_ISLNK(status.st_mode))
        return status.st_mode & S_IFMT;
    bool is_file = fstatat(dirfd(directory), entry->d_name, &status, 0) == 0;
    return is_file && S_ISREG(status.st_mode) ? S_IFREG : S_IFLNK;
}

static msprint_error *list_one(const char *path, struct file_list *files,
                               struct file_list *directories)
{
    DIR *directory = opendir(path);
    msprint_error *error = NULL;
    const struct dirent *entry;
    while (directory && !error && (errno = 0, entry = readdir(directory))) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        mode_t type = type_of(directory, entry);
        if (type == S_IFREG || type == S_IFDIR)
            error = add(type == S_IFREG ? files : directories, path, entry->d_name);
    }
    int failure = errno;
    if (directory)
        closedir(directory);
    if (error || !failure)
        return error;
    TRY(add(files, "", path));
    files->files[files->count - 1].failure = failure;
    return NULL;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const struct listed_file *)a)->path, ((const struct listed_file *)b)->path);
}

msprint_error *file_list_add(struct file_list *list, const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return add(list, "", path);
    size_t first = list->count;
    struct file_list directories = {0};
    msprint_error *error = add(&directories, "", path);
    for (size_t i = 0; !error && i < directories.count; i++)
        error = list_one(directories.files[i].path, list, &directories);
    file_list_deinit(&directories);
    if (list->count > first)
        qsort(list->files + first, list->count - first, sizeof *list->files, compare_paths);
    return error;
}

void file_list_deinit(struct file_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->files[i].path);
    free(list->files);
    *list = (struct file_list){0};
}
