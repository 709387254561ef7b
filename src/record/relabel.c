#include "record/relabel.h"

#include "base/buffer.h"
#include "base/number.h"
#include "base/writer.h"
#include "record/inlined_names.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* For a symbolizer that hangs. Each profile adds a second. */
enum { MOST_SECONDS = 120 };

struct work {
    const struct folder *folder;
    const struct objects *objects;
    struct inlined_names names;
    struct intern profiles; /* the paths of those that have inlined frames */
    struct buffer unescaped;
};

/* Empty if it cannot be read, or is no plain file. */
static struct text map_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (uint64_t)status.st_size > SIZE_MAX / 2)
        return TEXT("");
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return TEXT("");
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    return bytes == MAP_FAILED ? TEXT("") : (struct text){bytes, (size_t)status.st_size};
}

static void unmap_file(struct text file)
{
    if (file.length)
        (void)munmap((void *)file.data, file.length);
}

static bool is_dhat(struct text file)
{
    return text_starts(file, TEXT("{\"dhatFileVersion\""));
}

/* From the address on, in ` n1: 64 0x1F: f (a.c:1)` or in ` ,"0x1F: f (a.c:1)"`. Else empty. */
static struct text label_in(struct text line, bool is_json)
{
    if (is_json) {
        if (!text_take(&line, TEXT(" ,\"")) || !text_ends(line, TEXT("\"")))
            return TEXT("");
        line.length--;
    } else {
        uint64_t bytes;
        text_split(&line, ':');
        if (!text_take(&line, TEXT(" ")) || number_take(&line, &bytes) != NUMBER_OK)
            return TEXT("");
        text_take(&line, TEXT(" "));
    }
    return text_starts(line, TEXT("0x")) ? line : TEXT("");
}

/* The labels of a file that may be of inlined frames: the next line has the same address. */
struct cursor {
    struct text rest;
    bool is_json;
    struct text next;
};

static struct cursor cursor_on(struct text file)
{
    return (struct cursor){file, is_dhat(file), TEXT("")};
}

static bool take_inlined(struct cursor *cursor, struct text *label)
{
    while (cursor->rest.length) {
        *label = cursor->next;
        cursor->next = label_in(text_split(&cursor->rest, '\n'), cursor->is_json);
        if (text_ends(*label, TEXT(")")) &&
            text_starts(cursor->next, text_upto(*label, text_before(*label, ':').length + 1)))
            return true;
    }
    return false;
}

/* Of JSON's escapes, a name needs only those of the quote and the backslash. */
static msprint_error *number_label(struct work *work, struct text label, bool is_json,
                                   uint32_t *number)
{
    if (is_json) {
        buffer_truncate(&work->unescaped, 0);
        for (size_t i = 0; i < label.length; i++) {
            i += text_starts(text_from(label, i), TEXT("\\\"")) ||
                 text_starts(text_from(label, i), TEXT("\\\\"));
            buffer_append(&work->unescaped, &label.data[i], 1);
        }
        TRY(buffer_check(&work->unescaped));
        label = buffer_text(&work->unescaped);
    }
    return intern_add(&work->names.labels, label, number);
}

static msprint_error *add_profile(struct work *work, const char *path, struct text file)
{
    struct cursor cursor = cursor_on(file);
    uint32_t number = UINT32_MAX;
    for (struct text label; take_inlined(&cursor, &label);)
        TRY(number_label(work, label, cursor.is_json, &number));
    return number == UINT32_MAX ? NULL : intern_add(&work->profiles, text_of(path), &number);
}

static msprint_error *read_folder(struct work *work)
{
    DIR *folder = opendir(work->folder->path.string);
    if (!folder)
        return error_system(errno, "cannot list");
    msprint_error *error = NULL;
    for (const struct dirent *entry; !error && (entry = readdir(folder));) {
        struct path path = path_format("%s/%s", work->folder->path.string, entry->d_name);
        struct text file = map_file(path.string);
        if (is_dhat(file) || text_starts(file, TEXT("desc:")))
            error = add_profile(work, path.string, file);
        unmap_file(file);
    }
    closedir(folder);
    return error;
}

static void write_escaped(struct writer *out, struct text text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '"' || text.data[i] == '\\')
            writer_byte(out, '\\');
        writer_byte(out, text.data[i]);
    }
}

static msprint_error *write_relabelled(struct work *work, struct text file, struct writer *out)
{
    size_t known = work->names.labels.count;
    struct cursor cursor = cursor_on(file);
    for (struct text label; take_inlined(&cursor, &label);) {
        uint32_t number;
        TRY(number_label(work, label, cursor.is_json, &number));
        if (number >= known)
            return error_create(ERROR_REFUSED, "a process is still writing");
        struct text whole = work->names.whole[number];
        if (!whole.length)
            continue;
        size_t before = (size_t)(label.data - file.data);
        writer_text(out, text_upto(file, before));
        (cursor.is_json ? write_escaped : writer_text)(out, whole);
        file = text_from(file, before + label.length);
    }
    writer_text(out, file);
    return writer_flush(out);
}

static msprint_error *drain_to_file(void *context, const char *bytes, size_t count)
{
    int failure = write_fully(*(const int *)context, bytes, count);
    return failure ? error_system(failure, "cannot write") : NULL;
}

static struct path copy_path(const struct work *work, size_t profile)
{
    return path_format("%s/relabelled.%zu", work->folder->path.string, profile);
}

static msprint_error *write_copy(struct work *work, size_t profile)
{
    int fd = open(copy_path(work, profile).string, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return error_system(errno, "cannot write");
    struct text file = map_file(work->profiles.strings[profile].data);
    struct writer out;
    msprint_error *error = writer_init(&out, WRITER_CAPACITY, drain_to_file, &fd);
    if (!error)
        error =
            file.length ? write_relabelled(work, file, &out) : error_system(errno, "cannot read");
    writer_deinit(&out);
    unmap_file(file);
    return error_first(error, close(fd) == 0 ? NULL : error_system(errno, "cannot write"));
}

static msprint_error *relabel(struct work *work)
{
    alarm(MOST_SECONDS);
    TRY(read_folder(work));
    alarm(MOST_SECONDS + (unsigned)work->profiles.count);
    TRY(inlined_names_find(&work->names, work->objects, work->folder));
    alarm(0);
    size_t count = work->names.found_count ? work->profiles.count : 0;
    for (size_t i = 0; i < count; i++)
        TRY(write_copy(work, i));
    for (size_t i = 0; i < count; i++)
        (void)rename(copy_path(work, i).string, work->profiles.strings[i].data);
    return NULL;
}

void relabel_folder(const struct folder *folder, const struct objects *objects)
{
    struct work work = {.folder = folder, .objects = objects};
    pid_t child = process_fork();
    if (child == 0) {
        sigset_t timer;
        sigemptyset(&timer);
        sigaddset(&timer, SIGALRM);
        (void)signal(SIGALRM, SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &timer, NULL);
        (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        _exit(relabel(&work) != NULL);
    }
    if (child < 0 || process_reap(child) == 0)
        return;
    /* If the disk is full, saving the profile may need the room. */
    for (size_t i = 0; unlink(copy_path(&work, i).string) == 0; i++)
        continue;
}
