#include "analyze/runtime.h"

#include "analyze/runtime_table.h"

#include <stdlib.h>

static bool is_rust_file(struct text file)
{
    return text_ends(file, TEXT(".rs"));
}

/* QString or QArrayData::allocate, unless it is from a file that Qt would not name so. */
static bool is_qt_class(const struct catalog_entry *entry)
{
    struct text name = entry->name;
    struct text file = path_base_name(entry->frame.file);
    return name.length > 2 && name.data[0] == 'Q' && name.data[1] >= 'A' && name.data[1] <= 'Z' &&
           name.data[2] >= 'a' && text_contains(name, TEXT("::")) &&
           (file.length ? file.data[0] == 'q' : !entry->frame.object.length);
}

static bool is_standard_rust_path(struct text path)
{
    while (text_take(&path, TEXT("&")) || text_take(&path, TEXT("mut ")) ||
           text_take(&path, TEXT("dyn ")) || text_take(&path, TEXT("[")) ||
           text_take(&path, TEXT("(")))
        ;
    return !text_contains(path, TEXT("::")) || text_starts(path, TEXT("std::")) ||
           runtime_table_has(RUST_NAME, path);
}

/* Either side of "<Type as Trait>::method" can make it the user's. */
static bool is_standard_rust_method(struct text name)
{
    struct text pair = text_before(text_from(name, 1), '>');
    size_t as = text_find(pair, TEXT(" as "));
    return as != TEXT_NOT_FOUND && is_standard_rust_path(text_upto(pair, as)) &&
           is_standard_rust_path(text_from(pair, as + strlen(" as ")));
}

/* Rust's inherent methods of built-in types, such as "<[T]>::to_vec" and "<str>::repeat". */
static bool is_rust_builtin_method(const struct catalog_entry *entry)
{
    struct text symbol = entry->frame.function;
    return text_take(&symbol, TEXT("<")) && !text_starts(entry->name, TEXT("<")) &&
           !text_contains(text_before(text_before(symbol, '>'), '<'), TEXT("::"));
}

/* By what the frame itself says, wherever it was inlined. */
static bool is_runtime_itself(const struct catalog_entry *entry)
{
    const struct frame *frame = &entry->frame;
    if (runtime_table_has(OBJECT, path_base_name(frame->object)))
        return true;
    if (runtime_table_has(USERS_NAME, entry->name))
        return false;
    /* A C++ symbol has parameters, and a Rust one has none. */
    bool may_be_rust = frame->file.length ? is_rust_file(frame->file)
                                          : !text_ends(frame->function, TEXT(")")) &&
                                                !text_contains(frame->function, TEXT(") const")) &&
                                                !text_ends(frame->function, TEXT("]"));
    if (may_be_rust && text_starts(entry->name, TEXT("<")))
        return is_standard_rust_method(entry->name);
    if (may_be_rust && (runtime_table_has(RUST_NAME, entry->name) || is_rust_builtin_method(entry)))
        return true;
    if (runtime_table_has(NAME, entry->name) || is_qt_class(entry))
        return true;
    if (text_contains(entry->name, TEXT("::")))
        return false;
    return frame->file.length ? runtime_table_has(SOURCE, path_base_name(frame->file))
                              : runtime_table_has(LIBRARY_NAME, entry->name);
}

static bool is_from_runtime_header(const struct catalog_entry *entry)
{
    struct text file = path_base_name(entry->frame.file);
    return runtime_table_has(INLINED_NAME, entry->name) || runtime_table_has(HEADER, file) ||
           runtime_table_has(HEADER_PATH, entry->frame.file) ||
           (file.length && !text_contains(file, TEXT(".")));
}

static bool is_from_common_header(const struct catalog_entry *entry)
{
    return runtime_table_has(COMMON_HEADER, path_base_name(entry->frame.file)) ||
           runtime_table_has(COMMON_HEADER_PATH, entry->frame.file);
}

/* Without addresses, as after --short-names, a bare name in such a file is all that tells. */
static bool seems_inlined_runtime(const struct catalog_entry *entry)
{
    return !entry->frame.has_address && !text_contains(entry->name, TEXT("::")) &&
           (is_from_runtime_header(entry) || is_from_common_header(entry));
}

static bool says_anything(const struct catalog_entry *entry)
{
    const struct frame *frame = &entry->frame;
    return entry->is_used && !frame->is_lump &&
           (frame->function.length || frame->file.length || frame->object.length);
}

static bool is_inlined_users(const struct catalog_entry *entry, const struct catalog_entry *host,
                             bool host_is_users, bool file_has_users_frame)
{
    if ((!host_is_users && !file_has_users_frame) || is_runtime_itself(entry) ||
        is_from_runtime_header(entry))
        return false;
    if (!is_from_common_header(entry))
        return true;
    /* Every Rust crate has a mod.rs, so there it takes more than the name to make it the user's. */
    return host_is_users && file_has_users_frame &&
           (!is_rust_file(entry->frame.file) || entry->file_number == host->file_number);
}

struct file_facts {
    bool has_users_frame; /* one that is not inlined */
    bool has_qt_class;    /* so its plain functions are Qt's too */
};

msprint_error *runtime_find_users(const struct catalog *catalog, bool *is_users)
{
    struct file_facts *files = calloc(catalog->strings.count + 1, sizeof *files);
    if (!files)
        return error_no_memory();
    for (size_t i = 0; i < catalog->count; i++) {
        const struct catalog_entry *entry = &catalog->entries[i];
        if (entry->frame.file.length && is_qt_class(entry))
            files[entry->file_number].has_qt_class = true;
    }
    for (size_t i = 0; i < catalog->count; i++) {
        const struct catalog_entry *entry = &catalog->entries[i];
        struct file_facts *file = &files[entry->file_number];
        is_users[i] = says_anything(entry) && entry->host == i && !file->has_qt_class &&
                      !is_runtime_itself(entry) && !seems_inlined_runtime(entry);
        file->has_users_frame |= is_users[i] && entry->frame.file.length;
    }
    for (size_t i = 0; i < catalog->count; i++) {
        const struct catalog_entry *entry = &catalog->entries[i];
        if (says_anything(entry) && entry->host != i)
            is_users[i] =
                is_inlined_users(entry, &catalog->entries[entry->host], is_users[entry->host],
                                 files[entry->file_number].has_users_frame);
    }
    free(files);
    return NULL;
}
