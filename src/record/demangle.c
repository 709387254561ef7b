#include "record/demangle.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_SECONDS = 30 };

/* "_Rep::add" is not. Nor may a symbol have what c++filt's file of arguments would split on. */
static bool is_mangled(struct text symbol)
{
    return (text_starts(symbol, TEXT("_Z")) || text_starts(symbol, TEXT("_R"))) &&
           !strpbrk(symbol.data, ": '\"\\");
}

static bool write_mangled(const struct intern *symbols, const char *path)
{
    FILE *out = fopen(path, "w");
    bool is_whole = out != NULL;
    for (size_t i = 0; is_whole && i < symbols->count; i++)
        is_whole =
            !is_mangled(symbols->strings[i]) || fprintf(out, "%s\n", symbols->strings[i].data) > 0;
    return out && fclose(out) == 0 && is_whole;
}

/*
 * Through files, so that neither side can block the other. The symbols go as arguments, since on
 * its standard input c++filt ends a symbol at the first byte that is not ASCII.
 */
static bool filter(const char *from, const char *to)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(MOST_SECONDS);
        /* --no-verbose, as in Valgrind, leaves out Rust's hashes. */
        if (freopen("/dev/null", "r", stdin) && freopen(to, "w", stdout) &&
            freopen("/dev/null", "w", stderr))
            execlp("c++filt", "c++filt", "--no-verbose", path_format("@%s", from).string,
                   (char *)NULL);
        _exit(1);
    }
    return child > 0 && process_reap(child) == 0;
}

msprint_error *demangle_all(const struct intern *symbols, const struct folder *folder,
                            struct intern *store, struct text *names)
{
    struct path from = folder_file(folder, "mangled", 0);
    struct path to = folder_file(folder, "demangled", 0);
    bool has_names = write_mangled(symbols, from.string) && filter(from.string, to.string);
    FILE *in = has_names ? fopen(to.string, "r") : NULL;
    msprint_error *error = NULL;
    char *line = NULL;
    size_t capacity = 0;
    for (size_t i = 0; !error && i < symbols->count; i++) {
        names[i] = symbols->strings[i];
        if (!is_mangled(names[i]))
            continue;
        ssize_t length = in ? getline(&line, &capacity, in) : 0;
        bool is_whole = length > 0 && line[length - 1] == '\n';
        struct text name = is_whole ? (struct text){line, (size_t)length - 1} : TEXT("");
        /* c++filt echoes what it cannot demangle. */
        names[i] = text_equals(name, names[i]) ? TEXT("") : name;
        error = intern_keep(store, &names[i]);
    }
    free(line);
    if (in)
        (void)fclose(in);
    (void)unlink(from.string);
    (void)unlink(to.string);
    return error;
}
