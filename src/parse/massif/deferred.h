/*
 * In a run that keeps growing, each tree is the peak until the next one comes, and building them
 * all takes longer than reading the file. So in a large plain file the store only notes where the
 * chosen trees are, and they are read afterwards.
 */
#ifndef PARSE_MASSIF_DEFERRED_H
#define PARSE_MASSIF_DEFERRED_H

#include "input/origin.h"
#include "model/collector.h"

msprint_error *deferred_read(const struct origin *origin, struct collector *collector);

#endif
