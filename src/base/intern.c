#include "base/intern.h"

#include "base/buffer.h"
#include "base/number.h"

#include <stdlib.h>

enum { BLOCK_SIZE = 32 * 1024 };
enum { LEAST_GUESSED = 16, FIRST_GUESSES = 256, MOST_GUESSES = 1 << 18, GUESSES_PER_STRING = 4 };

struct intern_block {
    struct intern_block *previous;
    size_t free; /* the bytes before this offset are unused */
    char bytes[];
};

static bool find(const struct intern *set, struct text string, uint32_t hash, uint32_t *number)
{
    FOR_EACH_CANDIDATE (slot, &set->index, hash) {
        *number = slot->number;
        if (text_equals(set->strings[*number], string))
            return true;
    }
    return false;
}

bool intern_find(const struct intern *set, struct text string, uint32_t *number)
{
    return find(set, string, hash_text(0, string), number);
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
    set->strings[set->count] = (struct text){copy, string.length};
    return true;
}

msprint_error *intern_add(struct intern *set, struct text string, uint32_t *number)
{
    uint32_t hash = hash_text(0, string);
    if (find(set, string, hash, number))
        return NULL;
    *number = (uint32_t)set->count;
    TRY(store(set, string) ? index_add(&set->index, hash, *number) : error_no_memory());
    set->count++;
    return NULL;
}

/* A label starts with an address and ends with a line number, which nearly always identify it. */
static inline uint32_t *find_guess(const struct intern *set, struct text string)
{
    uint64_t ends = (load_little_endian(string.data) + string.length) * GOLDEN_RATIO +
                    load_little_endian(string.data + 8);
    ends = ends * GOLDEN_RATIO + load_little_endian(string.data + string.length - 8);
    size_t hash = (size_t)((ends ^ ends >> 32) * GOLDEN_RATIO >> 32);
    return &set->guesses[hash & (set->guess_count - 1)];
}

/* Forgets the guesses so far if there would be too few for the strings. */
static msprint_error *reserve_guesses(struct intern *set)
{
    size_t count = set->guess_count ? set->guess_count : FIRST_GUESSES;
    while (count < MOST_GUESSES && count / GUESSES_PER_STRING < set->count)
        count *= 2;
    if (count == set->guess_count)
        return NULL;
    free(set->guesses);
    set->guesses = calloc(count, sizeof *set->guesses);
    set->guess_count = set->guesses ? count : 0;
    return set->guesses ? NULL : error_no_memory();
}

msprint_error *intern_add_all(struct intern *set, const struct text *strings, size_t count,
                              uint32_t *numbers)
{
    TRY(reserve_guesses(set));
    for (size_t i = 0; i < count; i++)
        numbers[i] = strings[i].length >= LEAST_GUESSED ? *find_guess(set, strings[i]) : 0;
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
    free(set->index.slots);
    free(set->guesses);
    *set = (struct intern){0};
}
