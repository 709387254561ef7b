#include "record/folder.h"

#include "base/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Short enough that a FIFO's name can be added, and that a vgdb command can hold it. */
enum { LONGEST_PARENT = 400 };

const char *folder_parent(void)
{
    /* vgdb cuts a path at white space, and Valgrind expands '%' in some of its options. */
    const char *wanted = temporary_directory();
    bool fits = *wanted == '/' && !strpbrk(wanted, " \t\n%") && strlen(wanted) <= LONGEST_PARENT;
    return fits ? wanted : "/tmp";
}

static void remove_flat_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        (void)unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    (void)rmdir(path);
}

static void remove_folder(const char *path)
{
    remove_flat_folder(path_format("%s/" FOLDER_INBOX, path).string);
    remove_flat_folder(path);
}

static msprint_error *start_cleanup_process(struct folder *folder)
{
    int ends[2];
    TRY(process_pipe(ends, false));
    pid_t cleanup_pid = process_fork();
    if (cleanup_pid == 0) {
        char nothing;
        close(ends[1]);
        (void)setsid(); /* so that signals to the job miss it */
        process_close_streams(ends[0]);
        (void)!read(ends[0], &nothing, 1);
        remove_folder(folder->path.string);
        _exit(0);
    }
    int failure = errno;
    close(ends[0]);
    if (cleanup_pid < 0) {
        close(ends[1]);
        return error_system(failure, "cannot start a process");
    }
    folder->cleanup_pid = cleanup_pid;
    folder->cleanup_fd = ends[1];
    return NULL;
}

msprint_error *folder_create(struct folder *folder)
{
    *folder =
        (struct folder){.path = path_format("%s/" FOLDER_NAME_START "XXXXXX", folder_parent())};
    if (!mkdtemp(folder->path.string))
        return error_in_file(error_system(errno, "cannot make a temporary folder"),
                             folder_parent());
    msprint_error *error =
        mkdir(path_format("%s/" FOLDER_INBOX, folder->path.string).string, 0700) == 0
            ? start_cleanup_process(folder)
            : error_in_file(error_system(errno, "cannot make a temporary folder"), folder_parent());
    if (error)
        remove_folder(folder->path.string);
    return error;
}

void folder_destroy(struct folder *folder, bool still_in_use)
{
    if (!folder->cleanup_pid)
        return;
    close(folder->cleanup_fd);
    if (!still_in_use && process_reap(folder->cleanup_pid) != 0)
        remove_folder(folder->path.string);
    folder->cleanup_pid = 0;
}

struct path folder_file(const struct folder *folder, const char *kind, pid_t pid)
{
    return path_format("%s/%s.%ld", folder->path.string, kind, (long)pid);
}
