/*
 * Gives inlined frames their whole names in the files that a run has left in its folder, before
 * anything reads them: Massif's profiles, checkpoints and trees at exit, and DHAT's JSON. Only the
 * function in a label changes.
 *
 * The names are a nicety and the recording is not, so this cannot fail. A child process does the
 * work, within a time limit, and replaces the files only once all of the new ones are written.
 */
#ifndef RECORD_RELABEL_H
#define RECORD_RELABEL_H

#include "record/folder.h"
#include "record/objects.h"

void relabel_folder(const struct folder *folder, const struct objects *objects);

#endif
