#include "model/code.h"

#include "model/code_table.h"

/* QString or QArrayData::allocate, unless it is from a file that Qt would not name so. */
static bool is_qt_class(const struct frame *frame)
{
    struct text name = frame->name;
    struct text file = path_base_name(frame->file);
    return name.length > 2 && name.data[0] == 'Q' && name.data[1] >= 'A' && name.data[1] <= 'Z' &&
           name.data[2] >= 'a' && text_contains(name, TEXT("::")) &&
           (file.length ? file.data[0] == 'q' : !frame->object.length);
}

static bool is_standard_rust_path(struct text path)
{
    while (text_take(&path, TEXT("&")) || text_take(&path, TEXT("mut ")) ||
           text_take(&path, TEXT("dyn ")) || text_take(&path, TEXT("[")) ||
           text_take(&path, TEXT("(")))
        ;
    char crate[32] = "";
    memcpy(crate, path.data, text_upto(path, sizeof crate - 1).length);
    return !text_contains(path, TEXT("::")) || text_starts(path, TEXT("std::")) ||
           code_table_has(RUST_NAME, text_of(crate));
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
static bool is_rust_builtin_method(const struct frame *frame)
{
    struct text symbol = frame->function;
    return text_take(&symbol, TEXT("<")) && !text_starts(frame->name, TEXT("<")) &&
           !text_contains(text_before(text_before(symbol, '>'), '<'), TEXT("::"));
}

/* By what the frame itself says, wherever it was inlined. */
static bool is_runtime_itself(const struct frame *frame)
{
    if (code_table_has(OBJECT, path_base_name(frame->object)))
        return true;
    if (code_table_has(USERS_NAME, frame->name))
        return false;
    /* A C++ symbol has parameters, and a Rust one has none. */
    bool may_be_rust = frame->file.length ? text_ends(frame->file, TEXT(".rs"))
                                          : !text_ends(frame->function, TEXT(")")) &&
                                                !text_contains(frame->function, TEXT(") const")) &&
                                                !text_ends(frame->function, TEXT("]"));
    if (may_be_rust && text_starts(frame->name, TEXT("<")))
        return is_standard_rust_method(frame->name);
    if (may_be_rust && (code_table_has(RUST_NAME, frame->name) || is_rust_builtin_method(frame)))
        return true;
    if (code_table_has(NAME, frame->name) || frame->is_qt_class)
        return true;
    if (text_contains(frame->name, TEXT("::")))
        return false;
    return frame->file.length ? code_table_has(SOURCE, path_base_name(frame->file))
                              : code_table_has(LIBRARY_NAME, frame->name);
}

static enum header_kind header_kind_of(const struct frame *frame)
{
    struct text file = path_base_name(frame->file);
    if (code_table_has(INLINED_NAME, frame->name) || code_table_has(HEADER, file) ||
        code_table_has(HEADER_PATH, frame->file) ||
        (file.length && !text_contains(file, TEXT("."))))
        return HEADER_RUNTIME;
    return code_table_has(COMMON_HEADER, file) || code_table_has(COMMON_HEADER_PATH, frame->file)
               ? HEADER_COMMON
               : HEADER_OTHER;
}

void code_classify(struct frame *frame)
{
    if (frame->is_lump || (!frame->function.length && !frame->file.length && !frame->object.length))
        return;
    frame->is_qt_class = is_qt_class(frame);
    frame->header = (uint8_t)header_kind_of(frame);
    /* Without addresses, as after --short-names, a bare name in such a file is all that tells. */
    bool seems_inlined_runtime = !frame->has_address && !text_contains(frame->name, TEXT("::")) &&
                                 frame->header != HEADER_OTHER;
    frame->code = seems_inlined_runtime || is_runtime_itself(frame) ? CODE_RUNTIME : CODE_OWN;
}
