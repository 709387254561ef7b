#include "record/objects.h"

#include "base/number.h"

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

msprint_error *objects_read_line(struct objects *objects, struct text line)
{
    struct buffer *key = &objects->pending;
    uint64_t bias = 0;
    if (text_take(&line, TEXT(OBJECTS_HEADING))) {
        buffer_truncate(key, 0);
        buffer_append(key, &bias, sizeof bias);
        buffer_append_text(key, line);
        return buffer_check(key);
    }
    if (!key->length || !parse_bias(line, &bias))
        return NULL;
    memcpy(key->data, &bias, sizeof bias);
    TRY(intern_add(&objects->keys, buffer_text(key), &(uint32_t){0}));
    buffer_truncate(key, 0);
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
    buffer_deinit(&objects->pending);
}
