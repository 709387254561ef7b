/*
 * The only module that starts threads or takes locks. Where a thread cannot be started, the
 * caller's thread does the work, so no result depends on how many there are.
 */
#ifndef BASE_SCHEDULE_H
#define BASE_SCHEDULE_H

#include "base/error.h"

#include <stdbool.h>

/* How many processors this process may use. */
unsigned schedule_processors(void);

/* Calls job for each index below count, on up to this many threads, the caller's among them. */
void schedule_each(size_t count, unsigned threads, void (*job)(void *context, size_t index),
                   void *context);

/* A relay produces chunks in a thread of its own, a few ahead of the thread that takes them. */
struct relay;

/* Fills the chunk in a slot, from 0 to RELAY_SLOTS - 1. Returns false after the last chunk. */
typedef bool relay_producer(void *context, size_t slot);

enum { RELAY_SLOTS = 8 };

/* NULL if there is no thread to be had. */
struct relay *relay_create(relay_producer *produce, void *context);
/* Gives back the slot taken before and waits for the next. Not to be called after the last. */
size_t relay_take(struct relay *relay);
/* Waits for the chunk that is being produced. Accepts NULL. */
void relay_destroy(struct relay *relay);

#endif
