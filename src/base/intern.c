#include "base/intern.h"

#include "base/buffer.h"
#include "base/number.h"

#include <stdlib.h>

enum { BLOCK_SIZE = 32 * 1024, FIRST_SLOT_COUNT = 256, SLOTS_PER_STRING = 4 };
enum { LEAST_GUESSED = 16 };

#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

struct intern_block {
    struct intern_block *previous;
    size_t free; /* the bytes before this offset are unused */
    char bytes[];
};

static uint64_t mix(uint64_t hash, const char *eight_bytes)
{
    hash = (hash ^ load_little_endian(eight_bytes)) * GOLDEN_RATIO;
    return hash ^ hash >> 32;
}

/* Seeded with the table's address, so that a file cannot be made to collide in it. */
static size_t hash_all(const struct intern *set, struct text string)
{
    uint64_t hash = (uintptr_t)set->slots + string.length;
    for (; string.length >= 8; string = text_from(string, 8))
        hash = mix(hash, string.data);
    char last[8] = {0};
    memcpy(last, string.data, string.length);
    return (size_t)mix(mix(hash, last), last);
}

static uint32_t *find_slot(const struct intern *set, struct text string)
{
    size_t mask = set->slot_count - 1;
    size_t at = hash_all(set, string) & mask;
    while (set->slots[at] && !text_equals(set->strings[set->slots[at] - 1], string))
        at = (at + 1) & mask;
    return &set->slots[at];
}

bool intern_find(const struct intern *set, struct text string, uint32_t *number)
{
    uint32_t slot = set->count ? *find_slot(set, string) : 0;
    *number = slot - 1;
    return slot;
}

static bool grow_table(struct intern *set)
{
    size_t slot_count = set->slot_count ? set->slot_count * 2 : FIRST_SLOT_COUNT;
    uint32_t *slots = set->count < INT32_MAX ? calloc(slot_count, 2 * sizeof *slots) : NULL;
    if (!slots)
        return false;
    free(set->slots);
    set->slots = slots;
    set->slot_count = slot_count;
    for (size_t i = 0; i < set->count; i++)
        *find_slot(set, set->strings[i]) = (uint32_t)i + 1;
    return true;
}

static bool store(struct intern *set, struct text string)
{
    if (!ARRAY_RESERVE(set->strings, set->capacity, set->count + 1))
        return false;
    if (!set->blocks || set->blocks->free <= string.length) {
        size_t size = string.length + BLOCK_SIZE;
        struct intern_block *block = malloc(sizeof *block + size);
        if (!block)
            return false;
        block->previous = set->blocks;
        block->free = size;
        set->blocks = block;
    }
    set->blocks->free -= string.length + 1;
    char *copy = set->blocks->bytes + set->blocks->free;
    memcpy(copy, string.data, string.length);
    copy[string.length] = '\0';
    set->strings[set->count++] = (struct text){copy, string.length};
    return true;
}

msprint_error *intern_add(struct intern *set, struct text string, uint32_t *number)
{
    if (set->count >= set->slot_count / SLOTS_PER_STRING && !grow_table(set))
        return error_no_memory();
    uint32_t *slot = find_slot(set, string);
    if (!*slot) {
        if (!store(set, string))
            return error_no_memory();
        *slot = (uint32_t)set->count;
    }
    *number = *slot - 1;
    return NULL;
}

/* A label starts with an address and ends with a line number, which nearly always identify it. */
static inline uint32_t *find_guess(const struct intern *set, struct text string)
{
    uint64_t ends = (load_little_endian(string.data) + string.length) * GOLDEN_RATIO +
                    load_little_endian(string.data + 8);
    ends = ends * GOLDEN_RATIO + load_little_endian(string.data + string.length - 8);
    size_t hash = (size_t)((ends ^ ends >> 32) * GOLDEN_RATIO >> 32);
    return &set->slots[set->slot_count + (hash & (set->slot_count - 1))];
}

msprint_error *intern_add_all(struct intern *set, const struct text *strings, size_t count,
                              uint32_t *numbers)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] =
            set->count && strings[i].length >= LEAST_GUESSED ? *find_guess(set, strings[i]) : 0;
    for (size_t i = 0; i < count; i++) {
        if (numbers[i]-- && text_equals(set->strings[numbers[i]], strings[i]))
            continue;
        TRY(intern_add(set, strings[i], &numbers[i]));
        if (strings[i].length >= LEAST_GUESSED)
            *find_guess(set, strings[i]) = numbers[i] + 1;
    }
    return NULL;
}

msprint_error *intern_keep(struct intern *set, struct text *string)
{
    uint32_t number;
    TRY(intern_add(set, *string, &number));
    *string = set->strings[number];
    return NULL;
}

void intern_deinit(struct intern *set)
{
    while (set->blocks) {
        struct intern_block *previous = set->blocks->previous;
        free(set->blocks);
        set->blocks = previous;
    }
    free(set->strings);
    free(set->slots);
    *set = (struct intern){0};
}
