#include "record/target.h"

#include "base/number.h"
#include "base/temporary.h"
#include "record/folder.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIFO_INFIX "-from-vgdb-to-"
#define SHARED_MEMORY_INFIX "-shared-mem-vgdb-"

/* Adds the process that "PID-by-USER-on-HOST" names. A text of another form is passed over. */
static msprint_error *add_target(struct target_list *list, const char *prefix, struct text rest)
{
    uint64_t pid;
    if (number_take(&rest, &pid) != NUMBER_OK || !pid || pid > INT_MAX ||
        !text_take(&rest, TEXT("-by-")))
        return NULL;
    size_t user_length = text_find(rest, TEXT("-on-"));
    if (user_length == TEXT_NOT_FOUND)
        return NULL;
    struct buffer names = {0};
    buffer_format(&names, "%s%c%.*s%c%.*s", prefix, '\0', TEXT_ARGS(text_upto(rest, user_length)),
                  '\0', TEXT_ARGS(text_from(rest, user_length + strlen("-on-"))));
    if (names.failed || !ARRAY_RESERVE(list->targets, list->capacity, list->count + 1)) {
        buffer_deinit(&names);
        return error_no_memory();
    }
    const char *user = names.data + strlen(prefix) + 1;
    list->targets[list->count++] =
        (struct target){(pid_t)pid, names.data, user, user + user_length + 1};
    return NULL;
}

static int compare_targets(const void *a, const void *b)
{
    pid_t left = ((const struct target *)a)->pid;
    pid_t right = ((const struct target *)b)->pid;
    return (left > right) - (left < right);
}

msprint_error *target_list_add(struct target_list *list, const char *prefix)
{
    const char *slash = strrchr(prefix, '/');
    const char *start = slash ? slash + 1 : prefix;
    DIR *folder = opendir(path_format("%.*s.", (int)(start - prefix), prefix).string);
    if (!folder)
        return NULL;
    msprint_error *error = NULL;
    for (const struct dirent *entry; !error && (entry = readdir(folder));) {
        struct text name = text_of(entry->d_name);
        if (text_take(&name, text_of(start)) && text_take(&name, TEXT(FIFO_INFIX)))
            error = add_target(list, prefix, name);
    }
    closedir(folder);
    if (list->count)
        qsort(list->targets, list->count, sizeof *list->targets, compare_targets);
    return error;
}

msprint_error *target_list_add_usual(struct target_list *list)
{
    TRY(target_list_add(list, path_format("%s/vgdb-pipe", temporary_directory()).string));
    DIR *parent = opendir(folder_parent());
    if (!parent)
        return NULL;
    msprint_error *error = NULL;
    for (const struct dirent *entry; !error && (entry = readdir(parent));)
        if (text_starts(text_of(entry->d_name), TEXT(FOLDER_NAME_START)))
            error = target_list_add(
                list,
                path_format("%s/%s/" FOLDER_VGDB_PREFIX, folder_parent(), entry->d_name).string);
    closedir(parent);
    return error;
}

#ifdef __linux__
static bool runs_a_file(const struct path *folder)
{
    char letter;
    return readlink(path_format("%s/exe", folder->string).string, &letter, 1) >= 0 ||
           errno != ENOENT;
}
#endif

/* A file of /proc/PID. Once the main thread has left, only the others' folders tell anything. */
static struct path proc_file(pid_t pid, const char *name)
{
    struct path folder = path_format("/proc/%ld", (long)pid);
#ifdef __linux__
    DIR *tasks =
        runs_a_file(&folder) ? NULL : opendir(path_format("%s/task", folder.string).string);
    for (const struct dirent *entry; tasks && !runs_a_file(&folder) && (entry = readdir(tasks));)
        folder = path_format("/proc/%ld/task/%s", (long)pid, entry->d_name);
    if (tasks)
        closedir(tasks);
#endif
    return path_format("%s/%s", folder.string, name);
}

/* Calls visit with each part of a file of /proc/PID, until it returns true. Only Linux has them. */
static void read_proc(pid_t pid, const char *name, char separator,
                      bool (*visit)(void *context, struct text part), void *context)
{
#ifdef __linux__
    FILE *file = fopen(proc_file(pid, name).string, "re");
    if (!file)
        return;
    char *part = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getdelim(&part, &capacity, separator, file)) > 0;)
        if (visit(context, text_before((struct text){part, (size_t)length}, separator)))
            break;
    free(part);
    (void)fclose(file);
#else
    (void)pid, (void)name, (void)separator, (void)visit, (void)context;
#endif
}

/* Valgrind maps a file that it shares with vgdb, and that lies beside the FIFOs. */
static bool find_prefix(void *context, struct text mapping)
{
    struct path *prefix = context;
    struct text file = text_from(mapping, text_before(mapping, '/').length);
    size_t length = text_find(file, TEXT(SHARED_MEMORY_INFIX));
    if (length != TEXT_NOT_FOUND)
        *prefix = path_format("%.*s", TEXT_ARGS(text_upto(file, length)));
    return length != TEXT_NOT_FOUND;
}

msprint_error *target_list_add_beside(struct target_list *list, pid_t pid)
{
    struct path prefix = {""};
    read_proc(pid, "maps", '\n', find_prefix, &prefix);
    return *prefix.string ? target_list_add(list, prefix.string) : NULL;
}

void target_list_keep(struct target_list *list, pid_t only, const char *tool)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        struct target target = target_list_take(list, i);
        if ((only && target.pid != only) || !target_runs(target.pid, tool))
            target_deinit(&target);
        else
            list->targets[kept++] = target;
    }
    list->count = kept;
}

struct target target_list_take(struct target_list *list, size_t index)
{
    struct target target = list->targets[index];
    list->targets[index] = (struct target){0};
    return target;
}

void target_list_deinit(struct target_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        target_deinit(&list->targets[i]);
    free(list->targets);
    *list = (struct target_list){0};
}

void target_deinit(struct target *target)
{
    free(target->prefix);
    *target = (struct target){0};
}

struct path target_fifo(const struct target *target)
{
    return path_format("%s" FIFO_INFIX "%ld-by-%s-on-%s", target->prefix, (long)target->pid,
                       target->user, target->host);
}

/* The last of the four ids on the "Uid:" line is the one that is used for file access. */
static bool find_user(void *user, struct text line)
{
    if (!text_take(&line, TEXT("Uid:")))
        return false;
    line = text_from(line, text_find_last(line, '\t') + 1);
    return number_take(&line, user) == NUMBER_OK;
}

bool target_can_answer(const struct target *target)
{
    struct path fifo = target_fifo(target);
    struct stat ours;
    if (stat(fifo.string, &ours) != 0)
        return true; /* vgdb will fail, and do no harm */
    uint64_t user = ours.st_uid;
    read_proc(target->pid, "status", '\n', find_user, &user);
    if (user != ours.st_uid && user != 0)
        return false;
    struct path start = proc_file(target->pid, *fifo.string == '/' ? "root/" : "cwd/");
    return access(start.string, F_OK) != 0 ||
           access(path_format("%s%s", start.string, fifo.string).string, F_OK) == 0 ||
           access(fifo.string, F_OK) != 0 || target_has_ended(target->pid);
}

/* False if the process has ended. Its executable's name is left empty if that cannot be known. */
static bool find_executable(pid_t pid, struct path *file)
{
    *file = (struct path){""};
    if (kill(pid, 0) != 0 && errno == ESRCH)
        return false;
#ifdef __linux__
    /* A zombie still takes signals, but runs no file. */
    if (readlink(proc_file(pid, "exe").string, file->string, sizeof file->string - 1) < 0 &&
        errno == ENOENT)
        return access("/proc/self/exe", F_OK) != 0;
#endif
    return true;
}

bool target_has_ended(pid_t pid)
{
    struct path file;
    return !find_executable(pid, &file);
}

bool target_runs(pid_t pid, const char *tool)
{
    struct path file;
    return find_executable(pid, &file) &&
           (!*file.string || strstr(file.string, path_format("/%s-", tool).string));
}

struct description {
    struct buffer *command;
    size_t words_seen;
    bool in_program;
};

/* The words are "valgrind", its options, and then the program's. */
static bool describe_word(void *context, struct text word)
{
    struct description *description = context;
    if (description->in_program)
        buffer_append_text(description->command, TEXT(" "));
    description->in_program |= description->words_seen++ && !text_starts(word, TEXT("-"));
    if (description->in_program)
        buffer_append_text(description->command, word);
    return false;
}

void target_describe(pid_t pid, struct buffer *command)
{
    read_proc(pid, "cmdline", '\0', describe_word, &(struct description){.command = command});
}
