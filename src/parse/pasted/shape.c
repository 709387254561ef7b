#include "parse/pasted/shape.h"

#include "parse/pasted/fit.h"
#include "parse/pasted/indent.h"

#include <inttypes.h>

void mentions_add(struct mentions *mentions, uint64_t number)
{
    if (mentions->count < COUNT_OF(mentions->first))
        mentions->first[mentions->count] = number;
    mentions->count++;
}

msprint_error *mentions_warn(const struct mentions *mentions, msprint_profile *profile,
                             const char *what, const char *unit, const char *consequence)
{
    if (!mentions->count)
        return NULL;
    struct buffer list = {0};
    size_t shown = 0;
    for (; shown < mentions->count && shown < COUNT_OF(mentions->first); shown++)
        buffer_format(&list, "%s%" PRIu64, shown ? ", " : "", mentions->first[shown]);
    if (shown < mentions->count)
        buffer_format(&list, " and %zu more", mentions->count - shown);
    msprint_error *error =
        list.failed
            ? error_no_memory()
            : warnings_add(&profile->warnings, profile_name(profile), "%s in %s%s %s: %s", what,
                           unit, mentions->count > 1 ? "s" : "", list.data, consequence);
    buffer_deinit(&list);
    return error;
}

static msprint_error *shape_by_sums(struct shaper *shaper, struct printed_tree *tree,
                                    uint64_t snapshot)
{
    enum fit_result result;
    TRY(report_fit_shape(tree, &shaper->steps_used, &result));
    if (result == FIT_NO_TREE || result == FIT_GAVE_UP)
        return error_at_line(
            error_create(ERROR_DAMAGED, "snapshot %" PRIu64 " has lost its indentation, and %s",
                         snapshot,
                         result == FIT_GAVE_UP
                             ? "the search for a tree that fits its sizes reached its limit"
                             : "no tree fits its sizes and bars: part of it is missing"),
            tree->nodes[0].line);
    if (result != FIT_ONE_TREE)
        mentions_add(result == FIT_SEVERAL ? &shaper->ambiguous : &shaper->unproven, snapshot);
    return NULL;
}

/*
 * A few real profiles have callers that sum to less than their callee, so that alone is no proof
 * of an excerpt. Only heaptrack's lone lump falls short of a root.
 */
static msprint_error *check_sums(struct shaper *shaper, const struct printed_tree *tree,
                                 uint64_t snapshot, bool is_interrupted)
{
    for (size_t i = 0; i + 1 < tree->count; i++) {
        const struct printed_node *node = &tree->nodes[i];
        if (node[1].parent != i || node->child_bytes >= node->bytes)
            continue;
        if (is_interrupted || (i == 0 && tree->count > 2))
            return error_at_line(error_create(ERROR_DAMAGED,
                                              "this node's children sum to only %" PRIu64
                                              " bytes: part of the tree is missing",
                                              node->child_bytes),
                                 node->line);
        mentions_add(&shaper->short_sums, snapshot);
        break;
    }
    return NULL;
}

/* Spaces at the start of a line are the first to be lost, so any that are left vouch for all. */
static bool is_indented(const struct shaper *shaper, const struct printed_tree *tree)
{
    bool has_indentation = shaper->has_indentation;
    for (size_t i = 0; i < tree->count; i++) {
        if (!tree->nodes[i].starts_line)
            return false;
        has_indentation |= text_starts(printed_text(tree, tree->nodes[i].stem), TEXT("  "));
    }
    return has_indentation;
}

msprint_error *shaper_shape(struct shaper *shaper, struct printed_tree *tree, uint64_t snapshot,
                            bool is_interrupted)
{
    TRY(is_indented(shaper, tree) ? report_indent_shape(tree)
                                  : shape_by_sums(shaper, tree, snapshot));
    TRY(printed_link(tree));
    return check_sums(shaper, tree, snapshot, is_interrupted);
}

msprint_error *shaper_warn(const struct shaper *shaper, msprint_profile *profile)
{
    static const char guess[] = "the report has lost its indentation, so some callers may be "
                                "shown under the wrong function";
    TRY(mentions_warn(&shaper->ambiguous, profile, "more than one tree fits", "snapshot", guess));
    TRY(mentions_warn(&shaper->unproven, profile, "more than one tree may fit", "snapshot", guess));
    return mentions_warn(&shaper->short_sums, profile, "children sum to less than their parent",
                         "snapshot", "lines of the report may be missing");
}
