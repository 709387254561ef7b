/*
 * A program in /home and its headers in /usr share no folder at all. So paths are grouped by their
 * first folder, and each group loses the folder that it shares. A path may also stand within a
 * name, as in clang's "(lambda at /home/ann/app.cc:9:5)", or within a warning.
 */
#include "render/page/folders.h"

#include <stdlib.h>

static bool parts_words(char byte)
{
    return byte && strchr(" ()<>,='\"", byte);
}

static bool starts_word(struct text text, size_t at)
{
    return !at || parts_words(text.data[at - 1]);
}

static struct text folder_of(struct text path)
{
    return text_upto(path, path.length - path_base_name(path).length);
}

static struct text root_of(struct text path)
{
    if (!text_starts(path, TEXT("/")))
        return TEXT("");
    return text_upto(path, text_before(text_from(path, 1), '/').length + 2);
}

static msprint_error *add_path(struct folders *folders, struct text path)
{
    uint32_t root;
    if (folder_of(path).length < strlen("./"))
        return NULL;
    TRY(intern_add(&folders->roots, root_of(path), &root));
    if (!ARRAY_RESERVE_ZEROED(folders->shared, folders->shared_capacity, folders->roots.count))
        return error_no_memory();
    struct text *shared = &folders->shared[root];
    *shared = path_shared_folder(shared->data ? *shared : path, path);
    return NULL;
}

static msprint_error *add_paths_in_name(struct folders *folders, struct text name)
{
    for (size_t at = 0; (at += text_before(text_from(name, at), '/').length) < name.length; at++) {
        if (!starts_word(name, at))
            continue;
        size_t start = at;
        while (at + 1 < name.length && !parts_words(name.data[at + 1]))
            at++;
        TRY(add_path(folders, (struct text){name.data + start, at + 1 - start}));
    }
    return NULL;
}

msprint_error *folders_add_view(struct folders *folders, const struct view *view)
{
    enum granularity granularity = view->rules.naming.granularity;
    for (size_t i = 0; i < view->sites.count; i++) {
        const struct frame *frame = view->sites.list[i].frame;
        TRY(add_path(folders, frame->file));
        TRY(add_paths_in_name(folders, frame->function));
        /* Otherwise only an object's base name is shown. */
        if (granularity == BY_FILE || granularity == BY_OBJECT)
            TRY(add_path(folders, frame->object));
    }
    return NULL;
}

msprint_error *folders_add_operand(struct folders *folders, const char *path)
{
    uint32_t number;
    struct text name = text_of(path);
    while (text_ends(name, TEXT("/")))
        name.length--;
    return intern_add(&folders->of_operands, folder_of(name), &number);
}

void folders_deinit(struct folders *folders)
{
    intern_deinit(&folders->roots);
    free(folders->shared);
    intern_deinit(&folders->of_operands);
}

/* Of the longest one that starts the text. */
static size_t folder_length(const struct folders *folders, struct text text)
{
    uint32_t root;
    size_t length = 0;
    if (intern_find(&folders->roots, root_of(text), &root) &&
        text_starts(text, folders->shared[root]))
        length = folders->shared[root].length;
    for (size_t i = 0; i < folders->of_operands.count; i++) {
        struct text folder = folders->of_operands.strings[i];
        if (folder.length > length && folder.length > 1 && text_starts(text, folder))
            length = folder.length;
    }
    return length;
}

void folders_strip(const struct folders *folders, struct buffer *text)
{
    struct text whole = buffer_text(text);
    size_t paths_end = folder_of(whole).length;
    size_t kept = 0;
    bool is_start = true;
    for (size_t at = 0; at < whole.length;) {
        if (is_start && at < paths_end)
            at += folder_length(folders, text_from(whole, at));
        if (at == whole.length)
            break;
        is_start = parts_words(whole.data[at]);
        text->data[kept++] = whole.data[at++];
    }
    buffer_truncate(text, kept);
}
