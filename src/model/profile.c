#include "model/profile.h"

#include <stdlib.h>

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
        tree_deinit(&profile->trees[i]);
    free(profile->trees);
    free(profile->snapshots);
    frames_deinit(&profile->frames);
    buffer_deinit(&profile->name);
    buffer_deinit(&profile->header.description);
    buffer_deinit(&profile->header.command);
    warnings_deinit(&profile->warnings);
    free(profile);
}

const struct tree *profile_tree(const msprint_profile *profile, const struct snapshot *snapshot)
{
    if (snapshot->kind == SNAPSHOT_PLAIN || !profile->tree_count)
        return NULL;
    return bsearch(snapshot, profile->trees, profile->tree_count, sizeof *profile->trees,
                   snapshot_compare_trees);
}
