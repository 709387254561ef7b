#include "parse/memprof_frame.h"

#include "base/number.h"
#include "parse/pasted/clean.h"

bool memprof_frame_find(struct text line, struct memprof_frame *frame)
{
    while (pasted_seek(&line, TEXT("#"))) {
        if (number_take(&line, &frame->index) == NUMBER_OK && pasted_take(&line, "0x") &&
            number_take_hex(&line, &frame->address)) {
            frame->symbol = text_trim(line);
            return true;
        }
    }
    return false;
}

/* Both a name and a path can hold spaces, but no word of a name starts with a slash. */
static size_t find_place(struct text symbol)
{
    if (text_starts(symbol, TEXT("(/")) || text_starts(symbol, TEXT("/")))
        return 0;
    size_t space = text_find(symbol, text_ends(symbol, TEXT(")")) ? TEXT(" (/") : TEXT(" /"));
    if (space == TEXT_NOT_FOUND)
        space = text_find_last(symbol, ' ');
    return space == TEXT_NOT_FOUND ? symbol.length : space + 1;
}

/* "(OBJECT+0xOFFSET)", or "FILE:LINE:COLUMN", of which either number may be missing. */
static void read_place(struct text place, struct frame *parts)
{
    if (text_take(&place, TEXT("("))) {
        size_t plus = text_find_last(place, '+');
        parts->object = text_upto(place, plus == TEXT_NOT_FOUND ? 0 : plus);
        return;
    }
    uint64_t line = 0;
    if (number_take_after_colon(&place, &line))
        number_take_after_colon(&place, &line);
    if (!place.length || text_equals(place, TEXT("??")))
        return;
    parts->file = path_base_name(place);
    parts->line = line;
}

struct frame memprof_frame_parts(const struct memprof_frame *frame)
{
    struct text symbol = frame->symbol;
    symbol = text_upto(symbol, text_find(symbol, TEXT("(BuildId: ")));
    symbol = text_trim_end(text_upto(symbol, text_find(symbol, TEXT("(<unknown module>)"))));
    size_t place = text_take(&symbol, TEXT("in ")) ? find_place(symbol) : 0;
    struct frame parts = FRAME_NAMED(text_trim(text_upto(symbol, place)));
    parts.address = frame->address;
    parts.has_address = true;
    read_place(text_from(symbol, place), &parts);
    return parts;
}

bool memprof_frame_starts_thread(const struct frame *parts)
{
    return text_contains(parts->function, TEXT("pthread_create"));
}

bool memprof_frame_may_be_start_up(const struct frame *parts)
{
    static const char *const functions[] = {
        "_dl", "__dl", "dlopen", "dlsym", "dlerror", "__vasprintf", "_IO_vasprintf", "__asprintf"};
    static const char *const objects[] = {"ld-", "libc.so", "libc-", "libdl"};
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (text_starts(parts->function, text_of(functions[i])))
            return true;
    if (parts->function.length)
        return text_equals(parts->file, TEXT("rtld-malloc.h"));
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        if (text_starts(path_base_name(parts->object), text_of(objects[i])))
            return true;
    return !parts->object.length;
}
