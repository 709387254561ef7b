#include "model/choice.h"
#include "model/profile.h"

const char *msprint_version(void)
{
    return MSPRINT_VERSION;
}

msprint_cause msprint_error_cause(const msprint_error *error)
{
    static const msprint_cause causes[] = {
        [ERROR_SYSTEM] = MSPRINT_SYSTEM,   [ERROR_DAMAGED] = MSPRINT_DAMAGED,
        [ERROR_CORRUPT] = MSPRINT_DAMAGED, [ERROR_REFUSED] = MSPRINT_REFUSED,
        [ERROR_USAGE] = MSPRINT_MISUSED,
    };
    return causes[error->kind];
}

const char *msprint_error_message(const msprint_error *error)
{
    return error->message;
}

uint64_t msprint_error_line(const msprint_error *error)
{
    return error->line;
}

void msprint_error_destroy(msprint_error *error)
{
    error_destroy(error);
}

const char *msprint_profile_command(const msprint_profile *profile)
{
    return buffer_string(&profile->header.command);
}

const char *msprint_profile_time_unit(const msprint_profile *profile)
{
    return time_unit_name(profile->header.time_unit);
}

int msprint_profile_has_count(const msprint_profile *profile, msprint_count count)
{
    return (unsigned)count < COUNT_KINDS && profile_has_count(profile, (enum count)count);
}

size_t msprint_snapshot_count(const msprint_profile *profile)
{
    return profile->snapshot_count;
}

size_t msprint_snapshot_peak(const msprint_profile *profile)
{
    return (size_t)(snapshots_peak(profile->snapshots, profile->snapshot_count) -
                    profile->snapshots);
}

uint64_t msprint_snapshot_value(const msprint_profile *profile, size_t position,
                                msprint_field field)
{
    if (position >= profile->snapshot_count)
        return 0;
    const struct snapshot *snapshot = &profile->snapshots[position];
    const uint64_t values[] = {
        [MSPRINT_NUMBER] = snapshot->number,
        [MSPRINT_TIME] = snapshot->time,
        [MSPRINT_HEAP] = snapshot->heap,
        [MSPRINT_EXTRA] = snapshot->extra,
        [MSPRINT_STACKS] = snapshot->stacks,
        [MSPRINT_TOTAL] = snapshot_total(snapshot),
        [MSPRINT_MARKED] = snapshot->kind == SNAPSHOT_MARKED,
    };
    return (size_t)field < COUNT_OF(values) ? values[field] : 0;
}

const msprint_node *msprint_snapshot_tree(const msprint_profile *profile, size_t position)
{
    if (position >= profile->snapshot_count)
        return NULL;
    const struct stored_tree *tree = profile_tree(profile, &profile->snapshots[position]);
    return tree ? tree->nodes : NULL;
}

uint64_t msprint_node_bytes(const msprint_node *node)
{
    return node->bytes;
}

const char *msprint_node_label(const msprint_profile *profile, const msprint_node *node)
{
    return text_trim_start(node_frame(node, &profile->frames)->label).data;
}

const char *msprint_node_name(const msprint_profile *profile, const msprint_node *node)
{
    return node_frame(node, &profile->frames)->name.data;
}

const char *msprint_node_function(const msprint_profile *profile, const msprint_node *node,
                                  size_t *length)
{
    struct text function = node_frame(node, &profile->frames)->function;
    *length = function.length;
    return function.length ? function.data : "";
}

const char *msprint_node_file(const msprint_profile *profile, const msprint_node *node)
{
    return node_frame(node, &profile->frames)->file.data;
}

const char *msprint_node_object(const msprint_profile *profile, const msprint_node *node)
{
    return node_frame(node, &profile->frames)->object.data;
}

uint64_t msprint_node_line(const msprint_profile *profile, const msprint_node *node)
{
    return node_frame(node, &profile->frames)->line;
}

uint64_t msprint_node_address(const msprint_profile *profile, const msprint_node *node)
{
    return node_frame(node, &profile->frames)->address;
}

const msprint_node *msprint_node_parent(const msprint_node *node)
{
    return node->ascent ? node - node->ascent : NULL;
}

const msprint_node *msprint_node_first_child(const msprint_node *node)
{
    return node->flags & NODE_LEAF ? NULL : node + 1;
}

const msprint_node *msprint_node_next_sibling(const msprint_node *node)
{
    return node->flags & NODE_LAST ? NULL : node + node->span;
}
