#include "input/source_files.h"

#include "base/number.h"
#include "input/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

void source_files_deinit(struct source_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->list[i].path);
        buffer_deinit(&files->list[i].text);
    }
    free(files->list);
}

void source_files_default_folder(struct buffer *out)
{
    struct buffer way = {0};
    struct stat here;
    struct stat below = {0};
    bool is_top = false;
    buffer_append_text(&way, TEXT("./"));
    while (!is_top && !way.failed && stat(buffer_string(&way), &here) == 0 &&
           !files_are_same(&here, &below)) {
        size_t length = way.length;
        buffer_append_text(&way, TEXT(".git"));
        is_top = access(buffer_string(&way), F_OK) == 0;
        buffer_truncate(&way, length);
        buffer_append_text(&way, is_top ? TEXT("") : TEXT("../"));
        below = here;
    }
    buffer_append_text(out, is_top ? buffer_text(&way) : TEXT("."));
    out->failed |= way.failed;
    buffer_deinit(&way);
}

/* Removes and returns the last name of a path. */
static struct text take_last_name(struct text *path)
{
    struct text name = path_base_name(*path);
    path->length -= (size_t)number_min(path->length, name.length + 1);
    return name;
}

/* Takes over the path. */
static msprint_error *add_file(struct source_files *files, struct listed_file *listed)
{
    if (!ARRAY_RESERVE(files->list, files->capacity, files->count + 1))
        return error_no_memory();
    char *path = listed->path;
    listed->path = NULL;
    if (text_starts(text_of(path), TEXT("./")) && path[2] != '/')
        memmove(path, path + 2, strlen(path) - 1);
    files->list[files->count++] =
        (struct source_file){.path = path, .base_name = path_base_name(text_of(path))};
    return NULL;
}

static int compare_files(const void *left, const void *right)
{
    const struct source_file *a = left;
    const struct source_file *b = right;
    int order = text_compare(a->base_name, b->base_name);
    order = order ? order : number_compare(strlen(a->path), strlen(b->path));
    return order ? order : strcmp(a->path, b->path);
}

msprint_error *source_files_add(struct source_files *files, const char *folder,
                                struct warnings *warnings)
{
    struct file_list found = {0};
    size_t entries_left = SOURCE_MOST_FILES - files->entries_seen;
    msprint_error *error = file_list_add_walk(&found, folder, &entries_left);
    files->entries_seen = SOURCE_MOST_FILES - entries_left;
    for (size_t i = 0; !error && i < found.count; i++) {
        struct listed_file *each = &found.files[i];
        if (!each->failure)
            error = add_file(files, each);
        else if (strcmp(each->path, folder) == 0)
            error =
                error_in_file(error_system(each->failure, "cannot look for source code"), folder);
    }
    file_list_deinit(&found);
    if (files->count)
        qsort(files->list, files->count, sizeof *files->list, compare_files);
    if (error || files->entries_seen < SOURCE_MOST_FILES)
        return error;
    return warnings_add(warnings, folder,
                        "the search for source code stopped at %s files; name a smaller folder "
                        "with --source-dir",
                        number_grouped(SOURCE_MOST_FILES).string);
}

/* Why it cannot be read, or NULL. */
static const char *read_open_file(struct source_file *file, int fd)
{
    struct stat status;
    char block[16384];
    ssize_t count = 0;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return "it is not a regular file";
    file->modified = status.st_mtime;
    while (file->text.length <= SOURCE_MOST_BYTES && (count = read(fd, block, sizeof block)) > 0)
        buffer_append(&file->text, block, (size_t)count);
    return count < 0 ? strerror(errno) : count ? "it is over the limit of 16 MiB" : NULL;
}

static msprint_error *try_file(struct source_file *file, struct warnings *warnings)
{
    if (file->is_tried)
        return NULL;
    file->is_tried = true;
    /* It may have become a link or a pipe since the walk. */
    int fd = open(file->path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    const char *cause = fd < 0 ? strerror(errno) : read_open_file(file, fd);
    if (fd >= 0)
        close(fd);
    TRY(buffer_check(&file->text));
    if (cause) {
        buffer_deinit(&file->text);
        return warnings_add(warnings, file->path, "cannot show this source: %s", cause);
    }
    for (struct text rest = buffer_text(&file->text); rest.length; text_split(&rest, '\n'))
        file->line_count++;
    file->is_read = true;
    return NULL;
}

static size_t common_names(struct text a, struct text b)
{
    size_t count = 0;
    while (a.length && b.length && text_equals(take_last_name(&a), take_last_name(&b)))
        count++;
    return count;
}

/*
 * The identifier that a function's source must contain: "build" for "app::Index::build", and for a
 * closure inside it. Empty if there is none.
 */
static struct text spelt_name(struct text name, bool may_be_fortran)
{
    /* These characters start a suffix that a compiler or Valgrind added. */
    static const char *const ends[] = {"/",        "{",      "operator",
                                       "._omp_fn", "MAIN__", "UnknownInlinedFun"};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        name = text_upto(name, text_find(name, text_of(ends[i])));
    /* A whole name has template arguments and parameters, and Go's has a receiver. */
    if (text_ends(name, TEXT(")")) || text_ends(name, TEXT(">")) || text_ends(name, TEXT(" const")))
        name = text_before(text_before(name, '('), '<');
    while (name.length && !byte_is_word(name.data[name.length - 1]))
        name.length--;
    /* gfortran adds an underscore. */
    name.length -= may_be_fortran && text_ends(name, TEXT("_"));
    size_t start = name.length;
    while (start && byte_is_word(name.data[start - 1]))
        start--;
    name = text_from(name, start);
    size_t module = text_find(name, TEXT("_MOD_")); /* gfortran's */
    return module == TEXT_NOT_FOUND ? name : text_from(name, module + TEXT("_MOD_").length);
}

/* Fortran, Ada and Pascal may spell a name in any case. */
static bool ignores_case(struct text file)
{
    static const char *const endings[] = {".f", ".F", ".ad", ".pas"};
    struct text ending = text_from(file, text_find_last(file, '.'));
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_starts(ending, text_of(endings[i])))
            return true;
    return false;
}

/* The first line that holds the word, or 0. */
static uint64_t line_of_word(const struct source_file *file, struct text word)
{
    int (*compare)(const char *, const char *, size_t) =
        ignores_case(file->base_name) ? strncasecmp : strncmp;
    struct text text = buffer_text(&file->text);
    uint64_t line = 1;
    for (size_t start = 0, end = 0; start < text.length; start = ++end) {
        while (end < text.length && byte_is_word(text.data[end]))
            end++;
        if (end - start == word.length && compare(text.data + start, word.data, word.length) == 0)
            return line;
        line += end < text.length && text.data[end] == '\n';
    }
    return 0;
}

/* Each flag outweighs all the smaller ones together. */
enum likeness { IS_LONG_ENOUGH = 1, NAMES_IT_ABOVE_LINE = 2, NAMES_IT = 4, IS_READ = 8 };

static unsigned fit_of(const struct source_file *file, const struct source_clues *clues)
{
    struct text word = spelt_name(clues->function, ignores_case(file->base_name));
    uint64_t line = word.length ? line_of_word(file, word) : 1;
    return (file->is_read ? IS_READ : 0U) | (line ? NAMES_IT : 0U) |
           (line && line <= clues->first_line ? NAMES_IT_ABOVE_LINE : 0U) |
           (file->line_count >= clues->last_line ? IS_LONG_ENOUGH : 0U);
}

static size_t first_named(const struct source_files *files, struct text name)
{
    size_t low = 0;
    for (size_t high = files->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (text_compare(files->list[middle].base_name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static msprint_error *warn_of_mismatch(const struct source_file *file, unsigned fit,
                                       const struct source_file *rival,
                                       const struct source_clues *clues, struct warnings *warnings)
{
    if (rival)
        TRY(warnings_add(warnings, file->path,
                         "%s fits %.*s as well as this file does; choose with --source-dir",
                         rival->path, TEXT_ARGS(clues->function)));
    if (!(fit & IS_LONG_ENOUGH))
        return warnings_add(warnings, file->path,
                            "too short: the profile names line %" PRIu64 ", and it has %" PRIu64,
                            clues->last_line, file->line_count);
    return fit & NAMES_IT ? NULL
                          : warnings_add(warnings, file->path,
                                         "it does not name %.*s, so it may be the wrong file",
                                         TEXT_ARGS(clues->function));
}

msprint_error *source_files_find(struct source_files *files, const struct source_clues *clues,
                                 const struct source_file **found, struct warnings *warnings)
{
    struct text folder = clues->path;
    struct text name = take_last_name(&folder);
    size_t first = first_named(files, name);
    size_t end = first;
    size_t longest = 0;
    for (; end < files->count && text_equals(files->list[end].base_name, name); end++)
        longest =
            (size_t)number_max(longest, common_names(text_of(files->list[end].path), clues->path));
    const struct source_file *best = NULL;
    const struct source_file *rival = NULL;
    unsigned best_fit = IS_READ - 1;
    for (size_t i = first; i < end; i++) {
        struct source_file *file = &files->list[i];
        if (common_names(text_of(file->path), clues->path) < longest)
            continue;
        TRY(try_file(file, warnings));
        unsigned fit = fit_of(file, clues);
        if (fit > best_fit) {
            best = file;
            best_fit = fit;
            rival = NULL;
        } else if (best && fit == best_fit && !rival &&
                   !text_equals(buffer_text(&file->text), buffer_text(&best->text))) {
            rival = file;
        }
    }
    *found = best;
    return best ? warn_of_mismatch(best, best_fit, rival, clues, warnings) : NULL;
}
