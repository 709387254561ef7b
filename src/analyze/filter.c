#include "analyze/filter.h"

#include "analyze/sift.h"
#include "base/number.h"
#include "model/merge.h"

#include <stdlib.h>

enum verdict { IS_MET = 1, IS_ALLOCATOR = 2, IS_FOCUSED = 4, IS_IGNORED = 8 };

/* What holds for the stack from the root down to a node. */
struct step {
    uint32_t path;
    bool is_focused;
    unsigned functions; /* of the program's, since the allocator or the last --alloc-fn */
};

enum { FAR_FUNCTIONS = 2, LISTED_NAMES = 4 };

static bool is_function(const struct frame *frame)
{
    return frame->code >= CODE_LIBRARY && !frame->is_nameless;
}

static msprint_error *list_name(struct intern *names, struct text name)
{
    return names->count < LISTED_NAMES ? intern_keep(names, &name) : NULL;
}

static void note_far_cut(struct filtering *filtering, const struct frames *frames,
                         const msprint_node *match)
{
    struct buffer *names = &filtering->far_cut;
    filtering->far_cut_bytes = match->bytes;
    buffer_truncate(names, 0);
    buffer_format(names, "%.*s, and drops ", TEXT_ARGS(node_frame(match, frames)->name));
    /* The names nearest the allocator are found last, so the list is a ring. */
    struct text nearest[LISTED_NAMES];
    size_t count = 0;
    for (const msprint_node *node = match - match->ascent; node->depth; node -= node->ascent)
        if (is_function(node_frame(node, frames)))
            nearest[count++ % LISTED_NAMES] = node_frame(node, frames)->name;
    for (size_t i = 1; i <= count && i <= LISTED_NAMES; i++)
        buffer_format(names, "%s%.*s", i > 1 ? " <- " : "",
                      TEXT_ARGS(nearest[(count - i) % LISTED_NAMES]));
    buffer_append_text(names, count > LISTED_NAMES ? TEXT(" <- ...") : TEXT(""));
}

/* Even frames that other patterns take out are tested, so that no pattern seems to match nothing.
 */
static msprint_error *test_frames(const struct filter *filter, struct filtering *filtering,
                                  const struct frames *frames, const msprint_node *root)
{
    if (!ARRAY_RESERVE_ZEROED(filtering->verdicts, filtering->capacity, frames->count))
        return error_no_memory();
    for (const msprint_node *node = root + 1; node < root + root->span; node++) {
        if (filtering->verdicts[node->frame])
            continue;
        filtering->verdicts[node->frame] =
            (uint8_t)(IS_MET |
                      patterns_match(filter->allocators, frames, node->frame) * IS_ALLOCATOR |
                      patterns_match(filter->focus, frames, node->frame) * IS_FOCUSED |
                      patterns_match(filter->ignore, frames, node->frame) * IS_IGNORED);
        struct text name = node_frame(node, frames)->name;
        for (const struct pattern *each = filter->allocators; each; each = each->next)
            if (!each->has_matched && pattern_is_found_in(each, name))
                TRY(list_name(&filtering->similar, name));
    }
    return NULL;
}

static msprint_error *keep_stacks(struct filtering *filtering, const msprint_node *root,
                                  struct step *steps, struct merge *merge)
{
    uint64_t untested = 0;
    if (steps[0].is_focused)
        merge_charge(merge, PATH_ROOT, node_own_bytes(root));
    for (const msprint_node *node = root + 1; node < root + root->span;) {
        uint8_t verdict = filtering->verdicts[node->frame];
        struct step step = steps[node->depth - 1];
        step.is_focused = step.is_focused || (verdict & IS_FOCUSED);
        if (!step.is_focused && node_frame(node, merge->frames)->is_lump)
            untested += node->bytes;
        if ((verdict & IS_IGNORED) || (node->span == 1 && !step.is_focused)) {
            node += node->span;
            continue;
        }
        const struct frame *frame = node_frame(node, merge->frames);
        if (!step.functions && is_function(frame))
            TRY(list_name(&filtering->innermost, frame->name));
        if (verdict & IS_ALLOCATOR) {
            if (step.functions >= FAR_FUNCTIONS && node->bytes > filtering->far_cut_bytes)
                note_far_cut(filtering, merge->frames, node);
            step = (struct step){PATH_ROOT, step.is_focused, 0};
        } else {
            step.functions += is_function(frame) && !frame->is_wrapper;
            TRY(merge_descend(merge, &step.path, node));
        }
        uint64_t own = node_own_bytes(node);
        if (step.is_focused && (own || node->span == 1))
            merge_charge(merge, step.path, own);
        steps[node++->depth] = step;
    }
    filtering->most_untested = number_max(filtering->most_untested, untested);
    return NULL;
}

msprint_error *filter_tree(const struct filter *filter, struct filtering *filtering,
                           struct frames *frames, struct tree *tree)
{
    TRY(test_frames(filter, filtering, frames, tree->nodes));
    struct sieve sieve = {filtering->verdicts, filter->focus ? IS_FOCUSED : 0, IS_IGNORED, false,
                          0};
    if (!filter->allocators)
        TRY(sift_tree(&sieve, frames, tree));
    if (sieve.is_done) {
        filtering->most_untested = number_max(filtering->most_untested, sieve.untested);
        return NULL;
    }
    struct step *steps = malloc((LIMIT_DEPTH + 1) * sizeof *steps);
    if (!steps)
        return error_no_memory();
    steps[0] = (struct step){PATH_ROOT, !filter->focus, 0};
    struct merge merge;
    msprint_error *error = merge_init(&merge, frames, tree->nodes->frame);
    error = error ? error : keep_stacks(filtering, tree->nodes, steps, &merge);
    error = error ? error : merge_finish(&merge, tree);
    merge_deinit(&merge);
    free(steps);
    return error;
}

static void append_names(const char *heading, const struct intern *names, struct buffer *out)
{
    for (size_t i = 0; i < names->count; i++)
        buffer_format(out, "%s%s", i ? ", " : heading, names->strings[i].data);
}

msprint_error *filter_warn(const struct filter *filter, const struct filtering *filtering,
                           struct warnings *warnings)
{
    struct buffer advice = {0};
    buffer_append_text(&advice, TEXT("; it must match a whole short name"));
    if (filtering) {
        append_names(", such as ", &filtering->similar, &advice);
        append_names("; nearest the allocator are ", &filtering->innermost, &advice);
    }
    msprint_error *error = advice.failed
                               ? error_no_memory()
                               : patterns_warn_with(filter->allocators, advice.data, warnings);
    buffer_deinit(&advice);
    TRY(error ? error : patterns_warn(filter->focus, warnings));
    return patterns_warn(filter->ignore, warnings);
}

msprint_error *filtering_warn(struct filtering *filtering, const char *file,
                              struct warnings *warnings)
{
    uint64_t untested = filtering->most_untested;
    uint64_t far = filtering->far_cut_bytes;
    filtering->most_untested = filtering->far_cut_bytes = 0;
    TRY(buffer_check(&filtering->far_cut));
    if (far)
        TRY(warnings_add(
            warnings, file,
            "an allocator's pattern cuts a stack of %s B far from the allocator, at %s",
            number_grouped(far).string, buffer_string(&filtering->far_cut)));
    if (!untested)
        return NULL;
    return warnings_add(warnings, file,
                        "the focus left out up to %s B of a tree that lie in lumps and may belong",
                        number_grouped(untested).string);
}

void filtering_deinit(struct filtering *filtering)
{
    free(filtering->verdicts);
    buffer_deinit(&filtering->far_cut);
    intern_deinit(&filtering->innermost);
    intern_deinit(&filtering->similar);
}
