/*
 * A hash table of numbers, by which to find items that lie in some array. It holds no keys, so a
 * search gives candidates, which the caller compares with what it wants.
 */
#ifndef BASE_INDEX_H
#define BASE_INDEX_H

#include "base/error.h"
#include "base/text.h"

/* Start from {0}, and free the slots. */
struct index {
    struct index_slot {
        uint32_t hash; /* 0 if the slot is free */
        uint32_t number;
    } * slots;
    size_t slot_count;
    size_t count;
};

#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

/* Neither gives 0. For a key of several texts, start from 0 and pass on each result. */
uint32_t hash_text(uint32_t hash, struct text text);
uint32_t hash_pair(uint64_t a, uint64_t b);

/* The first slot with this hash from a position on, or NULL. */
static inline struct index_slot *index_seek(const struct index *index, uint32_t hash, size_t at)
{
    for (size_t mask = index->slot_count - 1; index->count && index->slots[at & mask].hash; at++)
        if (index->slots[at & mask].hash == hash)
            return &index->slots[at & mask];
    return NULL;
}

#define FOR_EACH_CANDIDATE(slot, index, hash)                                                      \
    for (struct index_slot * (slot) = index_seek(index, hash, hash); (slot);                       \
         (slot) = index_seek(index, hash, (size_t)((slot) - (index)->slots) + 1))

msprint_error *index_add(struct index *index, uint32_t hash, uint32_t number);

#endif
