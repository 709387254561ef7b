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

msprint_error *frames_complete(struct frames *frames)
{
    while (frames->count < frames->labels.count) {
        struct text label = frames->labels.strings[frames->count];
        struct frame frame = frame_parse(label);
        bool is_name = frames->are_plain_names && !frame.is_lump;
        TRY(append(frames, is_name ? FRAME_NAMED(text_trim(label)) : frame, label));
    }
    return NULL;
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
