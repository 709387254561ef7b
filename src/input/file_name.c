#include "input/file_name.h"

static struct text extension_of(struct text name)
{
    return text_from(name, text_find_last(name, '.'));
}

static bool is_among(struct text word, struct text words)
{
    while (words.length)
        if (text_equals(word, text_split(&words, ' ')))
            return true;
    return false;
}

struct text file_name_stem(const char *path)
{
    struct text name = path_base_name(text_of(path));
    /* Editors and macOS keep their own notes on a file in a hidden one of much the same name. */
    if (text_starts(name, TEXT(".")))
        return TEXT("");
    while (is_among(extension_of(name), TEXT(".gz .zst .xz .bz2 .lzma .lz .lz4 .Z .br")))
        name.length -= extension_of(name).length;
    while (name.length && strchr("0123456789.-_", name.data[name.length - 1]))
        name.length--;
    return name;
}

bool file_name_is_profile(const char *path)
{
    struct text stem = file_name_stem(path);
    struct text extension = extension_of(stem);
    if (text_equals(text_upto(stem, stem.length - extension.length), TEXT("massif.out")))
        return !is_among(extension, TEXT(".txt .log .err .md .csv .json .html .svg .png .pdf "
                                         ".folded .pb .pprof .sha .sig .asc .sh .py"));
    return text_ends(stem, TEXT("massif.out")) ||
           (text_starts(stem, TEXT("massif.")) && text_equals(extension, TEXT(".out"))) ||
           text_equals(extension, TEXT(".massif")) ||
           is_among(stem, TEXT("massif.vgdb.out xtmemory.ms dhat.out dhat-heap.json"));
}
