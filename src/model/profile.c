#include "model/profile.h"

#include <stdlib.h>

/* Twice the six that Valgrind writes. It keeps the search for a tally short in any other file. */
enum { MOST_XTREE_SNAPSHOTS = 12 };

void stored_tree_deinit(struct stored_tree *tree)
{
    free(tree->nodes);
    free(tree->samples.list);
    *tree = (struct stored_tree){0};
}

msprint_profile *profile_create(const char *name)
{
    msprint_profile *profile = calloc(1, sizeof *profile);
    if (!profile)
        return NULL;
    buffer_append_text(&profile->name, text_of(name));
    if (!profile->name.failed)
        return profile;
    profile_destroy(profile);
    return NULL;
}

void profile_destroy(msprint_profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->tree_count; i++)
        stored_tree_deinit(&profile->trees[i]);
    free(profile->trees);
    tree_spool_destroy(profile->spools);
    stacks_deinit(&profile->stacks);
    free(profile->snapshots);
    free(profile->run_names);
    intern_deinit(&profile->run_name_texts);
    frames_deinit(&profile->frames);
    buffer_deinit(&profile->name);
    buffer_deinit(&profile->header.description);
    buffer_deinit(&profile->header.command);
    warnings_deinit(&profile->warnings);
    free(profile);
}

const struct stored_tree *profile_tree(const msprint_profile *profile,
                                       const struct snapshot *snapshot)
{
    if (snapshot->kind == SNAPSHOT_PLAIN || !profile->tree_count)
        return NULL;
    return bsearch(snapshot, profile->trees, profile->tree_count, sizeof *profile->trees,
                   snapshot_compare_trees);
}

const struct stored_tree *profile_tally(const msprint_profile *profile, enum count count)
{
    for (size_t i = 0; count != COUNT_BYTES && i < profile->tree_count && i < MOST_XTREE_SNAPSHOTS;
         i++)
        if (profile->trees[i].snapshot.tally_count == count)
            return &profile->trees[i];
    return NULL;
}

msprint_error *profile_attach_tallies(msprint_profile *profile)
{
    size_t live = 0;
    while (live < profile->tree_count && profile->trees[live].snapshot.is_tally)
        live++;
    for (uint8_t count = COUNT_BLOCKS; live < profile->tree_count && count < COUNT_KINDS; count++) {
        const struct stored_tree *tally = profile_tally(profile, (enum count)count);
        struct samples *samples = &profile->trees[live].samples;
        samples->knows[count] |= tally != NULL;
        for (size_t i = 0; tally && i < tally->samples.length; i++) {
            struct sample sample = tally->samples.list[i];
            sample.count = count;
            TRY(samples_add(samples, sample));
        }
    }
    return NULL;
}

bool profile_has_count(const msprint_profile *profile, enum count count)
{
    return count == COUNT_BYTES || profile_tally(profile, count) ||
           (profile->tree_count && profile->trees->samples.knows[count]);
}

msprint_error *profile_complete_frames(msprint_profile *profile)
{
    enum measure measure = profile->provenance.measure;
    profile->frames.are_plain_names = measure == MEASURE_MAPPED || measure == MEASURE_RESIDENT;
    return frames_complete(&profile->frames);
}

bool profile_has_heap(const msprint_profile *profile)
{
    for (size_t i = 0; i < profile->snapshot_count; i++)
        if (profile->snapshots[i].heap)
            return true;
    return false;
}

uint64_t profile_peak(const msprint_profile *profile)
{
    uint64_t peak = 0;
    for (size_t i = 0; i < profile->snapshot_count; i++)
        if (!profile->snapshots[i].is_tally)
            peak = number_max(peak, snapshot_total(&profile->snapshots[i]));
    return peak;
}
