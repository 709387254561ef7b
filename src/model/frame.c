#include "model/frame.h"

#include "base/number.h"
#include "model/short_name.h"

#include <inttypes.h>

bool path_is_compiled_alone(struct text path)
{
    static const char *const endings[] = {".c", ".cc", ".cpp", ".cxx", ".C"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends(path, text_of(endings[i])))
            return true;
    return false;
}

static bool parse_lump(struct text label, struct frame *frame)
{
    uint64_t places;
    if (!text_take(&label, TEXT("in ")) || number_take(&label, &places) != NUMBER_OK)
        return false;
    text_take(&label, TEXT("+"));
    frame->is_cut = text_equals(label, TEXT(" place, lost where the text was cut"));
    frame->is_lump = frame->is_cut || (text_starts(label, TEXT(" place")) &&
                                       text_contains(label, TEXT("threshold")));
    frame->places = frame->is_lump ? places : 0;
    struct text percent = text_from(text_from(label, text_find_last(label, '(')), 1);
    uint64_t hundredths;
    frame->threshold = number_take_real(&percent, 2, &hundredths) == NUMBER_OK
                           ? (uint32_t)number_min(hundredths, NO_THRESHOLD - 1)
                           : NO_THRESHOLD;
    return frame->is_lump;
}

static void take_address(struct text *label, struct frame *frame)
{
    /* People strip the address from what they paste, or mask it with dots. */
    frame->lost_address = text_take(label, TEXT(": ")) || text_take(label, TEXT("0x........: "));
    struct text rest = *label;
    uint64_t address;
    if (!text_take(&rest, TEXT("0x")) || !number_take_hex(&rest, &address) ||
        !text_take(&rest, TEXT(":")))
        return;
    frame->address = address;
    frame->has_address = true;
    *label = text_trim_start(rest);
}

/* Names and paths both hold parentheses, so the location's is found by matching from the right. */
static size_t find_location(struct text label)
{
    if (!text_ends(label, TEXT(")")))
        return TEXT_NOT_FOUND;
    /* Those of a path need not pair up, but no name holds these. */
    size_t whole =
        (size_t)number_min(text_find(label, TEXT(" (in /")), text_find(label, TEXT(" (/")));
    if (whole != TEXT_NOT_FOUND)
        return whole + 1;
    size_t depth = 0;
    size_t last_open = TEXT_NOT_FOUND;
    for (size_t at = label.length; at--;) {
        bool opens = label.data[at] == '(' && (at == 0 || label.data[at - 1] == ' ');
        depth += label.data[at] == ')';
        last_open = opens && last_open == TEXT_NOT_FOUND ? at : last_open;
        if (label.data[at] == '(' && --depth == 0)
            return opens ? at : last_open;
    }
    return last_open;
}

static bool parse_location(struct text location, struct frame *frame)
{
    if (text_take(&location, TEXT("in ")) || text_take(&location, TEXT("within "))) {
        frame->object = location;
        return true;
    }
    if (!number_take_after_colon(&location, &frame->line))
        return false;
    /* Valgrind puts the folder of the build even before a whole path, if clang recorded one. */
    struct text inner = text_from(text_from(location, text_find(location, TEXT("//"))), 1);
    bool is_doubled =
        text_starts(location, TEXT("/")) && inner.length && text_find_last(inner, '/');
    frame->file = is_doubled ? inner : location;
    return true;
}

struct frame frame_parse(struct text label)
{
    struct frame frame = FRAME_NAMED(TEXT(""));
    label = text_trim(label);
    if (!parse_lump(label, &frame)) {
        take_address(&label, &frame);
        size_t open = find_location(label);
        if (open != TEXT_NOT_FOUND &&
            parse_location(text_from(text_upto(label, label.length - 1), open + 1), &frame))
            label = text_trim_end(text_upto(label, open));
    }
    if (!text_equals(label, TEXT("???")) && !text_equals(label, text_trim(TEXT(LABEL_OF_GAP))))
        frame.function = label;
    return frame;
}

void frame_short_name(const struct frame *frame, struct buffer *out)
{
    if (!frame->function.length)
        buffer_append_text(out, TEXT("???"));
    else if (frame->has_address || frame->lost_address || frame->file.length ||
             frame->object.length)
        short_name_append(frame->function, out);
    else
        buffer_append_text(out, frame->function);
}

void frame_write_label(const struct frame *frame, struct buffer *out)
{
    if (frame->has_address)
        buffer_format(out, " %s:", number_address(frame->address).string);
    buffer_append_text(out, TEXT(" "));
    buffer_append_text(out, frame->function.length ? frame->function : TEXT("???"));
    if (frame->file.length)
        buffer_format(out, " (%.*s:%" PRIu64 ")", TEXT_ARGS(frame->file), frame->line);
    else if (frame->object.length)
        buffer_format(out, " (in %.*s)", TEXT_ARGS(frame->object));
}
