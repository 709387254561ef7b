/*
 * A frame is runtime code if its object, its short name or its source file is in code_table.c.
 * Otherwise it is a library's if it is installed or well known, and else the program's. Its file is
 * graded apart, since that matters only once analyze/sites.c finds the frame to be inlined.
 */
#include "model/code.h"

#include "model/wrapper.h"

/* Valgrind maps shared objects from about here up, and the program itself below. */
#define SHARED_OBJECTS_START 0x4800000

static bool is_in_executable(const struct frame *frame)
{
    return frame->has_address && frame->address < SHARED_OBJECTS_START;
}

/*
 * QString or QArrayData::allocate, unless it is from a file that Qt would not name so. A program
 * may have a QLearner in qlearner.cpp, so inside the executable a source must be one that we know.
 */
static bool is_qt_class(const struct code_table *table, const struct frame *frame)
{
    struct text name = frame->name;
    struct text file = path_base_name(frame->file);
    if (name.length < 3 || name.data[0] != 'Q' || !byte_is_capital(name.data[1]) ||
        name.data[2] < 'a' || !frame->has_scope)
        return false;
    if (!file.length)
        return !frame->object.length;
    return file.data[0] == 'q' && (!is_in_executable(frame) || !path_is_compiled_alone(file) ||
                                   code_table_has(table, SOURCE, file));
}

/* Empty for a whole path that leads through no runtime's folder, which says more than its end. */
static struct text telling_base_name(const struct code_table *table, const struct frame *frame)
{
    bool is_elsewhere =
        text_starts(frame->file, TEXT("/")) && !code_table_has(table, RUNTIME_PATH, frame->file);
    return is_elsewhere ? TEXT("") : path_base_name(frame->file);
}

/* For a piece of a name, which no NUL follows. */
static bool start_is_in_table(const struct code_table *table, enum evidence evidence,
                              struct text piece)
{
    char start[32] = "";
    memcpy(start, piece.data, text_upto(piece, sizeof start - 1).length);
    return code_table_has(table, evidence, text_of(start));
}

static bool is_standard_rust_path(const struct code_table *table, struct text path)
{
    while (text_take(&path, TEXT("&")) || text_take(&path, TEXT("mut ")) ||
           text_take(&path, TEXT("dyn ")) || text_take(&path, TEXT("[")) ||
           text_take(&path, TEXT("(")))
        ;
    /* A short name keeps only "::f::T" of "<[_]>::f::T", which is local to a built-in method. */
    return !text_contains(path, TEXT("::")) || text_starts(path, TEXT("::")) ||
           text_starts(path, TEXT("std::")) || start_is_in_table(table, RUST_NAME, path);
}

/*
 * Either side of "<Type as Trait>::method" can make it the user's. But v0 mangling names the user's
 * type even in the library's generic methods, so those go by their file, or failing that by name.
 */
static bool is_standard_rust_method(const struct code_table *table, const struct frame *frame)
{
    if (frame->file.length ? frame->header == HEADER_RUNTIME
                           : code_table_has(table, RUST_GENERIC, frame->name))
        return true;
    struct text pair = text_before(text_from(frame->name, 1), '>');
    size_t as = text_find(pair, TEXT(" as "));
    return as != TEXT_NOT_FOUND && is_standard_rust_path(table, text_upto(pair, as)) &&
           is_standard_rust_path(table, text_from(pair, as + strlen(" as ")));
}

/* Rust's inherent methods of built-in types, such as "<[T]>::to_vec" and "<str>::repeat". */
static bool is_rust_builtin_method(const struct frame *frame)
{
    struct text symbol = frame->function;
    return text_take(&symbol, TEXT("<")) && !text_starts(frame->name, TEXT("<")) &&
           (text_starts(symbol, TEXT("[")) || text_starts(symbol, TEXT("*")) ||
            !text_contains(text_before(text_before(symbol, '>'), '<'), TEXT("::")));
}

/* A leading "__" is reserved for the runtime, but much C is written as the Linux kernel is. */
static bool only_borrows_reserved_name(const struct code_table *table, const struct frame *frame)
{
    struct text file = path_base_name(frame->file);
    return is_in_executable(frame) && text_starts(frame->name, TEXT("__")) &&
           text_ends(file, TEXT(".c")) && !code_table_has(table, OF_GLIBC, frame->name) &&
           !code_table_has(table, SOURCE, file) && !code_table_has(table, SHARED_SOURCE, file);
}

/* By what the frame itself says, wherever it was inlined. */
static bool is_runtime_itself(const struct code_table *table, const struct frame *frame)
{
    if (code_table_has(table, OBJECT, path_base_name(frame->object)) ||
        text_contains(frame->function, TEXT("@GLIBC_")))
        return true;
    if (code_table_has(table, USERS_NAME, frame->name) || only_borrows_reserved_name(table, frame))
        return false;
    /* A C++ symbol has parameters, and a Rust one has none. */
    bool may_be_rust = frame->file.length ? text_ends(frame->file, TEXT(".rs"))
                                          : !text_ends(frame->function, TEXT(")")) &&
                                                !text_contains(frame->function, TEXT(") const")) &&
                                                !text_ends(frame->function, TEXT("]"));
    if (may_be_rust && text_starts(frame->name, TEXT("<")))
        return is_standard_rust_method(table, frame);
    if (may_be_rust &&
        (code_table_has(table, RUST_NAME, frame->name) || is_rust_builtin_method(frame)))
        return true;
    if (code_table_has(table, NAME, frame->name) || is_qt_class(table, frame) ||
        (text_ends(frame->file, TEXT(".go")) && code_table_has(table, GO_NAME, frame->name)) ||
        (text_ends(frame->file, TEXT(".zig")) && code_table_has(table, ZIG_NAME, frame->name)))
        return true;
    if (frame->has_scope)
        return false;
    bool has_known_name = code_table_has(table, BARE_NAME, frame->name);
    if (!path_base_name(frame->file).length)
        return has_known_name;
    struct text file =
        has_known_name ? path_base_name(frame->file) : telling_base_name(table, frame);
    /* Programs use these files' names too, so it takes a second sign. */
    bool has_sign = frame->address >= SHARED_OBJECTS_START || has_known_name;
    return code_table_has(table, SOURCE, file) ||
           (has_sign && code_table_has(table, SHARED_SOURCE, file));
}

static enum header_kind header_kind_of(const struct code_table *table, const struct frame *frame)
{
    struct text file = telling_base_name(table, frame);
    /* What is inlined and has a closure among its type arguments is nearly always an adaptor. */
    if (frame->is_cut_at_hash && !frame->is_closure && !frame->has_scope)
        return HEADER_RUNTIME;
    if (code_table_has(table, INLINED_NAME, frame->name) || code_table_has(table, HEADER, file) ||
        code_table_has(table, HEADER_PATH, frame->file) ||
        (file.length && !text_contains(file, TEXT("."))))
        return HEADER_RUNTIME;
    return code_table_has(table, COMMON_HEADER, file) ||
                   code_table_has(table, COMMON_HEADER_PATH, frame->file)
               ? HEADER_COMMON
               : HEADER_OTHER;
}

static bool any_part_is_in_table(const struct code_table *table, enum evidence evidence,
                                 const struct frame *frame)
{
    return code_table_has(table, evidence, frame->name) ||
           code_table_has(table, evidence,
                          path_base_name(frame->file.length ? frame->file : frame->object));
}

/* Of a runtime's frame. */
static enum landmark landmark_of(const struct code_table *table, const struct frame *frame)
{
    if (text_contains(frame->name, TEXT("eh_alloc")) ||
        (text_equals(frame->name, TEXT("pool")) && text_ends(frame->file, TEXT("eh_alloc.cc"))))
        return LANDMARK_CXX_POOL;
    if (frame->is_nameless && text_starts(path_base_name(frame->object), TEXT("libstdc++")))
        return LANDMARK_CXX_RUNTIME;
    if (code_table_has(table, OF_THREAD_STACK, frame->name))
        return LANDMARK_THREAD_STACK;
    return code_table_has(table, OF_THREAD_ARENA, frame->name) ? LANDMARK_THREAD_ARENA
                                                               : LANDMARK_NONE;
}

/* Rust's names have neither parameters nor, in some profiles, a file. */
static bool has_rust_name(const struct frame *frame)
{
    bool has_file = frame->file.length && !text_equals(frame->file, TEXT("???"));
    return frame->has_scope && (has_file ? text_ends(frame->file, TEXT(".rs"))
                                         : !text_contains(frame->function, TEXT("(")) &&
                                               !text_starts(frame->function, TEXT("__")));
}

static void classify_outside_runtime(const struct code_table *table, struct frame *frame)
{
    struct text object = path_base_name(frame->object);
    bool is_installed = code_table_has(table, SYSTEM_PATH, frame->object);
    bool is_shared = text_contains(object, TEXT(".so")) || text_ends(object, TEXT(".dylib")) ||
                     text_starts(frame->object, TEXT("/System/"));
    struct text name = frame->name;
    text_take(&name, TEXT("<"));
    /* A trait of a library's that the program implements is the program's: the type comes first. */
    frame->marks_file =
        code_table_has(table, THIRD_PARTY_NAME, name) && !path_is_compiled_alone(frame->file);
    frame->is_launcher =
        is_installed && (text_ends(name, TEXT("main")) || text_ends(name, TEXT("Main")));
    bool is_library = frame->marks_file || (is_installed && is_shared) ||
                      code_table_has(table, THIRD_PARTY_PATH, frame->file);
    frame->code = is_library ? CODE_LIBRARY : CODE_OWN;
    frame->is_rusts = !is_library && has_rust_name(frame);
}

void code_classify(const struct code_table *table, struct frame *frame)
{
    bool names_code =
        frame->has_address || frame->lost_address || frame->file.length || frame->object.length;
    frame->is_nameless =
        !frame->function.length || text_equals(frame->function, TEXT("UnknownInlinedFun"));
    if (frame->is_lump || (!frame->function.length && !frame->file.length && !frame->object.length))
        return;
    frame->has_scope = text_contains(frame->name, TEXT("::"));
    frame->is_closure =
        text_equals(frame->name, TEXT("operator()")) || text_starts(frame->name, TEXT("{"));
    struct text last_brace = text_from(frame->function, text_find_last(frame->function, '{'));
    frame->is_cut_at_hash = last_brace.length && !text_contains(last_brace, TEXT("}")) &&
                            !frame->file.length && !frame->object.length;
    frame->is_wrapper = names_code && wrapper_is_named(frame->name, path_base_name(frame->file));
    frame->makes_copy = wrapper_makes_copy(frame->name, frame->function, frame->file);
    frame->header = (uint8_t)header_kind_of(table, frame);
    /* Without addresses, as after --short-names, a bare name in such a file is all that tells. */
    bool seems_inlined_runtime =
        !frame->has_address && !frame->has_scope && frame->header != HEADER_OTHER;
    bool is_loader = any_part_is_in_table(table, OF_LOADER, frame);
    if (!is_loader && !seems_inlined_runtime && !is_runtime_itself(table, frame)) {
        classify_outside_runtime(table, frame);
        return;
    }
    frame->code = CODE_RUNTIME;
    frame->marks_file = is_qt_class(table, frame);
    frame->landmark = (uint8_t)(is_loader ? LANDMARK_LOADER : landmark_of(table, frame));
}
