#include "base/index.h"

#include "base/buffer.h"
#include "base/number.h"

#include <stdlib.h>

enum { FIRST_SLOT_COUNT = 128 };

/* Its address differs from run to run, so that a file cannot be made to collide in a table. */
static const char seed;

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * GOLDEN_RATIO;
    return hash ^ hash >> 32;
}

uint32_t hash_pair(uint64_t a, uint64_t b)
{
    uint32_t hash = (uint32_t)mix(mix(mix((uintptr_t)&seed, a), b), 0);
    return hash ? hash : 1;
}

uint32_t hash_text(uint32_t hash, struct text text)
{
    uint64_t sum = mix((uintptr_t)&seed + hash, text.length);
    for (; text.length >= 8; text = text_from(text, 8))
        sum = mix(sum, load_little_endian(text.data));
    char last[8] = {0};
    memcpy(last, text.data, text.length);
    return hash_pair(sum, load_little_endian(last));
}

static void place(struct index *index, struct index_slot slot)
{
    size_t mask = index->slot_count - 1;
    size_t at = slot.hash & mask;
    while (index->slots[at].hash)
        at = (at + 1) & mask;
    index->slots[at] = slot;
    index->count++;
}

static bool grow(struct index *index)
{
    struct index grown = {.slot_count = index->count ? index->slot_count * 2 : FIRST_SLOT_COUNT};
    size_t capacity = 0;
    if (index->count >= INT32_MAX || !ARRAY_RESERVE_ZEROED(grown.slots, capacity, grown.slot_count))
        return false;
    for (size_t i = 0; i < index->slot_count; i++)
        if (index->slots[i].hash)
            place(&grown, index->slots[i]);
    free(index->slots);
    *index = grown;
    return true;
}

msprint_error *index_add(struct index *index, uint32_t hash, uint32_t number)
{
    if (index->count >= index->slot_count / 2 && !grow(index))
        return error_no_memory();
    place(index, (struct index_slot){hash, number});
    return NULL;
}
