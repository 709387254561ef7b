#include "record/objects.h"

#include "base/buffer.h"
#include "base/number.h"

/* Removes the "--PID-- " of a debugging message, which may hold a time stamp too. */
static bool take_prefix(struct text *line)
{
    size_t end = text_take(line, TEXT("--")) ? text_find(*line, TEXT("-- ")) : TEXT_NOT_FOUND;
    if (end == TEXT_NOT_FOUND)
        return false;
    *line = text_from(*line, end + strlen("-- "));
    return true;
}

/* The two addresses are those of the object's code in the file and in the process. */
static bool parse_bias(struct text line, uint64_t *bias)
{
    uint64_t stated;
    uint64_t actual;
    if (!text_take(&line, TEXT("   svma 0x")) || !number_take_hex(&line, &stated) ||
        !text_take(&line, TEXT(", avma 0x")) || !number_take_hex(&line, &actual))
        return false;
    *bias = actual - stated;
    return true;
}

static msprint_error *add(struct objects *objects, struct text path, uint64_t bias)
{
    struct buffer key = {0};
    buffer_append(&key, &bias, sizeof bias);
    buffer_append_text(&key, path);
    struct text kept = buffer_text(&key);
    msprint_error *error = key.failed ? error_no_memory() : intern_keep(&objects->keys, &kept);
    buffer_deinit(&key);
    return error;
}

msprint_error *objects_add(struct objects *objects, struct text log)
{
    struct text path = TEXT("");
    while (log.length) {
        struct text line = text_split(&log, '\n');
        uint64_t bias;
        if (!take_prefix(&line))
            continue;
        if (text_take(&line, TEXT("Reading syms from "))) {
            path = line;
        } else if (path.length && parse_bias(line, &bias)) {
            TRY(add(objects, path, bias));
            path = TEXT("");
        }
    }
    return NULL;
}

struct object objects_get(const struct objects *objects, size_t number)
{
    const char *key = objects->keys.strings[number].data;
    struct object object = {.path = key + sizeof object.bias};
    memcpy(&object.bias, key, sizeof object.bias);
    return object;
}

void objects_deinit(struct objects *objects)
{
    intern_deinit(&objects->keys);
}
