#include "model/frames.h"

#include "base/number.h"
#include "model/code.h"

#include <inttypes.h>
#include <stdlib.h>

void frames_deinit(struct frames *frames)
{
    free(frames->list);
    free(frames->code_table);
    intern_deinit(&frames->labels);
    intern_deinit(&frames->texts);
}

/* Lists the frame of the next number. Its label and function must outlive the table. */
static msprint_error *append(struct frames *frames, struct frame frame, struct text label)
{
    struct buffer name = {0};
    if (frame.is_lump)
        buffer_append_text(&name, frame.is_cut ? TEXT("(cut off)") : TEXT("(below threshold)"));
    else if (text_equals(label, TEXT(LABEL_OF_GAP)))
        buffer_append_text(&name, TEXT("(left out)"));
    else
        frame_short_name(&frame, &name);
    frame.name = buffer_text(&name);
    msprint_error *error = buffer_check(&name);
    error = error ? error : intern_keep(&frames->texts, &frame.name);
    buffer_deinit(&name);
    TRY(error);
    TRY(intern_keep(&frames->texts, &frame.object));
    TRY(intern_add(&frames->texts, frame.file, &frame.file_number));
    frame.file = frames->texts.strings[frame.file_number];
    frame.label = label;
    if (!frames->code_table)
        TRY(code_table_create(&frames->code_table));
    code_classify(frames->code_table, &frame);
    if (!ARRAY_RESERVE(frames->list, frames->capacity, frames->count + 1))
        return error_no_memory();
    frames->list[frames->count++] = frame;
    frames->has_cut_names |= frame.is_cut_at_hash;
    if (frame.file_number >= frames->file_count)
        frames->file_count = (size_t)frame.file_number + 1;
    return NULL;
}

/* Labels that differ only in their address are parsed once. A stripped program has thousands. */
struct seen_labels {
    struct intern rests; /* of the labels, after the address */
    uint32_t *firsts;    /* by rest: the frame that had it first */
    size_t capacity;
};

/* A frame's kind depends on which side of SHARED_OBJECTS_START it lies, so each has a table. */
static msprint_error *append_label(struct frames *frames, struct text label,
                                   struct seen_labels seen_labels[2])
{
    struct text rest = label;
    uint64_t address;
    if (!frames->are_plain_names && text_take(&rest, TEXT(" 0x")) &&
        number_take_hex(&rest, &address) && text_starts(rest, TEXT(":"))) {
        struct seen_labels *side = &seen_labels[address >= SHARED_OBJECTS_START];
        size_t known = side->rests.count;
        uint32_t number;
        if (!ARRAY_RESERVE(side->firsts, side->capacity, known + 1) ||
            !ARRAY_RESERVE(frames->list, frames->capacity, frames->count + 1))
            return error_no_memory();
        TRY(intern_add(&side->rests, rest, &number));
        if (number < known) {
            struct frame *frame = &frames->list[frames->count++];
            *frame = frames->list[side->firsts[number]];
            frame->address = address;
            frame->label = label;
            return NULL;
        }
        side->firsts[number] = (uint32_t)frames->count;
    }
    struct frame frame = frame_parse(label);
    return append(frames,
                  frames->are_plain_names && !frame.is_lump ? FRAME_NAMED(text_trim(label)) : frame,
                  label);
}

msprint_error *frames_complete(struct frames *frames)
{
    struct seen_labels seen_labels[2] = {0};
    msprint_error *error = NULL;
    while (!error && frames->count < frames->labels.count)
        error = append_label(frames, frames->labels.strings[frames->count], seen_labels);
    for (size_t i = 0; i < COUNT_OF(seen_labels); i++) {
        intern_deinit(&seen_labels[i].rests);
        free(seen_labels[i].firsts);
    }
    return error;
}

/* Releases the key. The frame is new if its number is the table's count. */
static msprint_error *find(struct frames *frames, struct buffer *key, uint32_t *number)
{
    msprint_error *error = buffer_check(key);
    error = error ? error : intern_add(&frames->labels, buffer_text(key), number);
    buffer_deinit(key);
    TRY(error);
    *number += (uint32_t)frames->first;
    return NULL;
}

msprint_error *frames_add_parts(struct frames *frames, const struct frame *parts, uint32_t *number)
{
    TRY(frames_complete(frames));
    struct buffer label = {0};
    frame_write_label(parts, &label);
    TRY(find(frames, &label, number));
    if (*number < frames->count)
        return NULL;
    struct frame frame = *parts;
    TRY(intern_keep(&frames->texts, &frame.function));
    return append(frames, frame, frames->labels.strings[*number]);
}

msprint_error *frames_add_lump(struct frames *frames, uint64_t places, bool is_report_lump,
                               struct text reason, uint32_t *number)
{
    struct buffer label = {0};
    buffer_format(&label, " in %" PRIu64 "%s %s", places, is_report_lump ? "+" : "",
                  places == 1 && !is_report_lump ? "place," : "places, all");
    buffer_append_text(&label, reason);
    TRY(find(frames, &label, number));
    return frames_complete(frames);
}
