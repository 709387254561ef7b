#include "record/logs.h"

#include "base/number.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { OF_PROGRAM = 1, OF_FORK = 2, MOST_COMPLAINT_BYTES = 2000 };

static struct path log_path(const struct log *log, const struct folder *folder)
{
    return path_format("%s/log.%ld.%d.%s", folder->path.string, (long)log->pid,
                       log->is_of_fork ? OF_FORK : OF_PROGRAM, number_plain(log->number).string);
}

/* Takes "PID.N". */
static bool take_name(struct text *name, struct log *log)
{
    uint64_t pid;
    uint64_t kind;
    if (number_take(name, &pid) != NUMBER_OK || pid > INT_MAX || !text_take(name, TEXT(".")) ||
        number_take(name, &kind) != NUMBER_OK)
        return false;
    *log = (struct log){.pid = (pid_t)pid, .is_of_fork = kind != OF_PROGRAM};
    return true;
}

static void file_away(const struct folder *folder, const char *name, struct log log,
                      uint64_t *count)
{
    log.number = *count;
    *count += rename(path_format("%s/" FOLDER_INBOX "/%s", folder->path.string, name).string,
                     log_path(&log, folder).string) == 0;
}

void logs_sweep(const struct folder *folder, uint64_t *count)
{
    DIR *inbox = opendir(path_format("%s/" FOLDER_INBOX, folder->path.string).string);
    if (!inbox)
        return;
    for (const struct dirent *entry; (entry = readdir(inbox));) {
        struct text name = text_of(entry->d_name);
        struct log log;
        if (!take_name(&name, &log))
            continue;
        /* If both are here, the fork came before the exec. */
        if (!log.is_of_fork)
            file_away(folder, path_format("%ld.%d", (long)log.pid, OF_FORK).string,
                      (struct log){.pid = log.pid, .is_of_fork = true}, count);
        file_away(folder, entry->d_name, log, count);
    }
    closedir(inbox);
}

/* Whether the text starts with any of the words, which are joined by '|'. */
static bool starts_with_any(struct text text, const char *words)
{
    for (struct text rest = text_of(words); rest.length;)
        if (text_starts(text, text_split(&rest, '|')))
            return true;
    return false;
}

/* Removes "==PID== " or "--PID-- ", and returns its first character; 0 for a line with neither. */
static char take_prefix(struct text *line)
{
    if (!starts_with_any(*line, "==|--"))
        return 0;
    char mark = line->data[0];
    (void)text_split(line, ' ');
    return mark;
}

static bool starts_complaint(struct text line)
{
    /* Valgrind tells of any fatal signal, but only a crash needs its stack. */
    if (text_take(&line, TEXT("Process terminating with default action of signal ")))
        return starts_with_any(text_from(line, text_find(line, TEXT("("))),
                               "(SIGSEGV|(SIGBUS|(SIGILL|(SIGFPE|(SIGABRT");
    return starts_with_any(text_trim_start(line), "valgrind: |Valgrind: |Valgrind's |VALGRIND |vex|"
                                                  "Massif: |DHAT: |Use --max-threads");
}

static void read_debugging_line(struct log *log, struct text line)
{
    struct stat status;
    if (text_take(&line, TEXT(OBJECTS_HEADING))) {
        struct text name = path_base_name(line);
        if (!log->executable.length)
            buffer_append_text(&log->executable, line);
        log->sees_malloc |= starts_with_any(name, "vgpreload_massif-|vgpreload_dhat-");
        if (!starts_with_any(name, "massif-|dhat-") &&
            stat(path_format("%.*s", TEXT_ARGS(line)).string, &status) == 0)
            log->object_bytes += (uint64_t)status.st_size;
    }
    if (text_take(&line, TEXT("WARNING: ")) && text_starts(line, TEXT("unhandled ")) &&
        !log->unhandled.length)
        buffer_append_text(&log->unhandled, line);
    /* These are the last of the figures that --stats prints. */
    log->has_finished |= starts_with_any(text_trim_start(line), "exectx:|errormgr:");
}

/* Valgrind puts a backslash before each space, angle bracket and backslash of an argument. */
static void append_unescaped(struct buffer *command, struct text words)
{
    for (size_t i = 0; i < words.length; i++) {
        i += words.data[i] == '\\' && i + 1 < words.length;
        buffer_append(command, words.data + i, 1);
    }
}

enum part { IN_TITLE, IN_COMMAND, IN_BODY, IN_COMPLAINT, PAST_COMPLAINT };

static enum part read_line(struct log *log, char mark, struct text line, enum part part)
{
    uint64_t parent;
    if (part == IN_TITLE && mark == '=' && text_take(&line, TEXT("Command: "))) {
        append_unescaped(&log->command, line);
        return IN_COMMAND;
    }
    if (part == IN_COMMAND && text_take(&line, TEXT("Parent PID: "))) {
        log->parent_pid = number_take(&line, &parent) == NUMBER_OK ? (pid_t)parent : 0;
        return IN_BODY;
    }
    if (part == IN_COMMAND) {
        buffer_append_text(&log->command, TEXT(" "));
        append_unescaped(&log->command, line);
        return part;
    }
    if (mark == '-') {
        read_debugging_line(log, line);
        return part;
    }
    log->lacks_dwarf5 |= text_starts(line, TEXT("### unhandled dwarf2 abbrev form code"));
    if (part == IN_COMPLAINT && (starts_with_any(line, "host stacktrace|xtree memory|Total: ") ||
                                 log->complaint.length > MOST_COMPLAINT_BYTES))
        return PAST_COMPLAINT;
    if (part != IN_COMPLAINT && (part == PAST_COMPLAINT || !starts_complaint(line)))
        return part;
    if (text_trim(line).length)
        buffer_format(&log->complaint, "%.*s\n", TEXT_ARGS(line));
    return IN_COMPLAINT;
}

static msprint_error *read_log(struct log *log, struct objects *objects, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_in_file(error_system(errno, "cannot read"), path);
    char *bytes = NULL;
    size_t capacity = 0;
    enum part part = IN_TITLE;
    msprint_error *error = NULL;
    for (ssize_t length; !error && (length = getline(&bytes, &capacity, file)) > 0;) {
        struct text line = text_before((struct text){bytes, (size_t)length}, '\n');
        char mark = take_prefix(&line);
        part = read_line(log, mark, line, part);
        error = mark == '-' ? objects_read_line(objects, line) : NULL;
        log->is_cut = bytes[length - 1] != '\n';
    }
    free(bytes);
    (void)fclose(file);
    TRY(error);
    TRY(buffer_check(&log->command));
    return buffer_check(&log->executable);
}

static msprint_error *add_log(struct logs *logs, const struct folder *folder, struct text name)
{
    struct log log;
    if (!text_take(&name, TEXT("log.")) || !take_name(&name, &log) ||
        !text_take(&name, TEXT(".")) || number_take(&name, &log.number) != NUMBER_OK)
        return NULL;
    if (!ARRAY_RESERVE(logs->list, logs->capacity, logs->count + 1))
        return error_no_memory();
    logs->list[logs->count] = log;
    return read_log(&logs->list[logs->count++], &logs->objects, log_path(&log, folder).string);
}

static int compare_pids(const void *a, const void *b)
{
    return number_compare((uint64_t)((const struct log *)a)->pid,
                          (uint64_t)((const struct log *)b)->pid);
}

static int compare_logs(const void *a, const void *b)
{
    int order = compare_pids(a, b);
    return order ? order
                 : number_compare(((const struct log *)a)->number, ((const struct log *)b)->number);
}

/* The last log of the parent process that has this one's command, or NULL. */
static const struct log *find_parent(const struct logs *logs, const struct log *child)
{
    const struct log *log = bsearch(&(struct log){.pid = child->parent_pid}, logs->list,
                                    logs->count, sizeof *log, compare_pids);
    const struct log *found = NULL;
    while (log && log > logs->list && log[-1].pid == log->pid)
        log--;
    for (; log && log < logs->list + logs->count && log->pid == child->parent_pid; log++)
        if (text_equals(buffer_text(&log->command), buffer_text(&child->command)))
            found = log;
    return found;
}

/* A parent may have exited before its child asked who it was. Then the command has to tell. */
static const struct log *find_start(const struct logs *logs, const struct log *child)
{
    const struct log *log = child;
    for (size_t steps = 0; log && log->is_of_fork && steps < logs->count; steps++)
        log = find_parent(logs, log);
    if (log && !log->is_of_fork)
        return log;
    for (log = logs->list; log < logs->list + logs->count; log++)
        if (!log->is_of_fork &&
            text_equals(buffer_text(&log->command), buffer_text(&child->command)))
            return log;
    return child;
}

msprint_error *logs_read(struct logs *logs, const struct folder *folder)
{
    /* Any that are left came after all that the subreaper has seen. */
    uint64_t count = UINT32_MAX;
    logs_sweep(folder, &count);
    DIR *files = opendir(folder->path.string);
    if (!files)
        return error_in_file(error_system(errno, "cannot read"), folder->path.string);
    msprint_error *error = NULL;
    for (const struct dirent *entry; !error && (entry = readdir(files));)
        error = add_log(logs, folder, text_of(entry->d_name));
    closedir(files);
    if (logs->count)
        qsort(logs->list, logs->count, sizeof *logs->list, compare_logs);
    for (size_t i = 0; i < logs->count; i++)
        logs->list[i].start = find_start(logs, &logs->list[i]);
    return error;
}

void logs_deinit(struct logs *logs)
{
    for (size_t i = 0; i < logs->count; i++) {
        buffer_deinit(&logs->list[i].command);
        buffer_deinit(&logs->list[i].complaint);
        buffer_deinit(&logs->list[i].unhandled);
        buffer_deinit(&logs->list[i].executable);
    }
    free(logs->list);
    objects_deinit(&logs->objects);
}

bool log_is_of_launcher(const struct log *log)
{
    static const char launchers[] =
        " sh ash bash dash fish ksh ksh93 mksh tcsh zsh busybox coreutils env nice nohup setsid "
        "stdbuf taskset chrt ionice numactl setarch prlimit flock timeout unshare ccache rustup ";
    struct text name = path_base_name(buffer_text(&log->start->executable));
    return strstr(launchers, path_format(" %.*s ", TEXT_ARGS(name)).string) != NULL;
}

bool log_is_of_own_program(const struct log *log)
{
    struct text path = buffer_text(&log->start->executable);
    return !log_is_of_launcher(log) &&
           !starts_with_any(path, "/bin/|/sbin/|/lib/|/lib32/|/lib64/|/usr/bin/|/usr/sbin/|"
                                  "/usr/lib|/nix/store/");
}
