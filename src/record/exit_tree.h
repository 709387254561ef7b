/*
 * Makes the snapshot at exit from the tree that Valgrind's core writes then.
 *
 * The core knows less than Massif: not the time in instructions or bytes, the overhead of blocks,
 * or the options that shape a tree. So we shape each of its stacks as Massif would have: drop the
 * allocation functions that it starts with, leave it out if --ignore-fn names the next frame, and
 * cut it at --depth. Massif applies all three to addresses, each of which is a function and those
 * that were inlined in it.
 */
#ifndef RECORD_EXIT_TREE_H
#define RECORD_EXIT_TREE_H

#include "model/splice.h"

/* Adds it after the history, which the splice has already. The tallies are the core's file. */
msprint_error *exit_tree_add(struct splice *splice, const msprint_profile *history,
                             const msprint_profile *tallies);

#endif
