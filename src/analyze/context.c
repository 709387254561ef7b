/*
 * An inlined function has a bare name and, usually, only the base name of its file. It shares its
 * address with its host, the function that it was inlined into, and is taken for the same kind of
 * code, unless its file says otherwise: a runtime's header, a source file that is no header, or a
 * file in which this tree has a frame of the user's that was not inlined.
 */
#include "analyze/context.h"

#include "model/merge.h"

#include <stdlib.h>

/* Above the 200 frames that Massif records. It keeps the searches along a stack linear. */
enum { SEARCH_LENGTH = 256 };

enum file_fact { HAS_OWN_FRAME = 1, HAS_QT_CLASS = 2 };

static bool is_inlined(const struct frames *frames, const msprint_node *node)
{
    uint64_t address = node_frame(node, frames)->address;
    return node->span > 1 && address && node_frame(node + 1, frames)->address == address;
}

static bool is_compiled_alone(struct text file)
{
    static const char *const endings[] = {".c", ".cc", ".cpp", ".cxx", ".C"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends(file, text_of(endings[i])))
            return true;
    return false;
}

/* For a frame that seems the user's by itself. */
static bool is_own(const struct frames *frames, const msprint_node *node, const uint8_t *files)
{
    const msprint_node *host_node = node;
    while (host_node - node < SEARCH_LENGTH && is_inlined(frames, host_node))
        host_node++;
    const struct frame *frame = node_frame(node, frames);
    const struct frame *host = node_frame(host_node, frames);
    bool host_is_own = host->code == CODE_OWN && !(files[host->file_number] & HAS_QT_CLASS);
    bool file_is_own = files[frame->file_number] == HAS_OWN_FRAME;
    if (host_node == node)
        return host_is_own;
    if (frame->header == HEADER_OTHER)
        return host_is_own || file_is_own ||
               (is_compiled_alone(frame->file) && !is_compiled_alone(host->file));
    /* Every Rust crate has a mod.rs, so there it takes more than the name to make it the user's. */
    return frame->header == HEADER_COMMON && host_is_own && file_is_own &&
           (!text_ends(frame->file, TEXT(".rs")) || frame->file_number == host->file_number);
}

static bool is_closure(const struct frame *frame)
{
    return frame->code == CODE_OWN &&
           (text_equals(frame->name, TEXT("operator()")) || text_starts(frame->name, TEXT("{")));
}

static msprint_error *find_inlined_runtime(struct frames *frames, struct tree *tree, uint8_t *files,
                                           bool *has_closure)
{
    size_t count = tree->nodes->span;
    for (const msprint_node *node = tree->nodes + 1; node < tree->nodes + count; node++) {
        const struct frame *frame = node_frame(node, frames);
        if (frame->file.length && frame->is_qt_class)
            files[frame->file_number] |= HAS_QT_CLASS;
        if (frame->file.length && frame->code == CODE_OWN && !is_inlined(frames, node))
            files[frame->file_number] |= HAS_OWN_FRAME;
    }
    for (size_t i = 1; i < count; i++) {
        const struct frame *frame = node_frame(&tree->nodes[i], frames);
        if (frame->code != CODE_OWN || is_own(frames, &tree->nodes[i], files)) {
            *has_closure = *has_closure || is_closure(frame);
            continue;
        }
        struct frame runtime = *frame;
        runtime.code = CODE_RUNTIME;
        TRY(tree_make_writable(tree));
        TRY(frames_derive(frames, runtime, &tree->nodes[i].frame));
    }
    return NULL;
}

static bool can_name_closure(const struct frame *frame)
{
    return frame->code == CODE_OWN && frame->function.length && !is_closure(frame);
}

/* Extends the path by a node, which if it is a closure is named under the caller, if there is one.
 */
static msprint_error *descend(struct merge *merge, uint32_t *path, msprint_node node,
                              const msprint_node *caller)
{
    if (!caller || !is_closure(node_frame(&node, merge->frames)))
        return merge_descend(merge, path, &node);
    struct frame named = *node_frame(&node, merge->frames);
    const struct frame *outer = node_frame(caller, merge->frames);
    struct buffer names = {0};
    buffer_format(&names, "%.*s/%.*s", TEXT_ARGS(outer->name), TEXT_ARGS(named.name));
    size_t name_length = names.length;
    buffer_format(&names, "%.*s/%.*s", TEXT_ARGS(outer->function), TEXT_ARGS(named.function));
    named.name = text_upto(buffer_text(&names), name_length);
    named.function = text_from(buffer_text(&names), name_length);
    msprint_error *error = buffer_check(&names);
    error = error ? error : frames_derive(merge->frames, named, &node.frame);
    buffer_deinit(&names);
    return error ? error : merge_descend(merge, path, &node);
}

/* For the stacks that end before they have a caller of their own. */
static const msprint_node *usual_caller(const struct frames *frames, const msprint_node *closure)
{
    for (size_t i = 1; i < closure->span && i < SEARCH_LENGTH; i++)
        if (can_name_closure(node_frame(closure + i, frames)))
            return closure + i;
    return NULL;
}

struct step {
    const msprint_node *node;
    uint32_t path;
    uint16_t unnamed_depth; /* of the first closure so far that lacks its caller; else 0 */
};

/* A closure that has two callers becomes two nodes, so the stack is laid again at each caller. */
static msprint_error *name_closures(struct merge *merge, const msprint_node *root,
                                    struct step *steps)
{
    steps[0] = (struct step){root, PATH_ROOT, 0};
    merge_charge(merge, PATH_ROOT, node_own_bytes(root));
    for (const msprint_node *node = root + 1; node < root + root->span; node++) {
        struct step step = steps[node->depth - 1];
        bool is_unnamed = is_closure(node_frame(node, merge->frames));
        if (step.unnamed_depth && can_name_closure(node_frame(node, merge->frames))) {
            step.path = steps[step.unnamed_depth - 1].path;
            for (size_t depth = step.unnamed_depth; depth < node->depth; depth++)
                TRY(descend(merge, &step.path, *steps[depth].node, node));
            step.unnamed_depth = 0;
        }
        if (step.unnamed_depth + SEARCH_LENGTH < node->depth || !step.unnamed_depth)
            step.unnamed_depth = is_unnamed ? node->depth : 0;
        TRY(descend(merge, &step.path, *node,
                    is_unnamed ? usual_caller(merge->frames, node) : NULL));
        if (node_own_bytes(node) || node->span == 1)
            merge_charge(merge, step.path, node_own_bytes(node));
        step.node = node;
        steps[node->depth] = step;
    }
    return NULL;
}

msprint_error *context_apply(struct frames *frames, struct tree *tree)
{
    if (!frames->has_own_source)
        return NULL;
    bool has_closure = false;
    uint8_t *files = calloc(frames->file_count, sizeof *files);
    msprint_error *error =
        files ? find_inlined_runtime(frames, tree, files, &has_closure) : error_no_memory();
    free(files);
    if (error || !has_closure)
        return error;
    struct merge merge;
    struct step *steps = malloc((LIMIT_DEPTH + 1) * sizeof *steps);
    error = merge_init(&merge, frames, tree->nodes->frame);
    error = error ? error : steps ? name_closures(&merge, tree->nodes, steps) : error_no_memory();
    error = error ? error : merge_finish(&merge, tree);
    merge_deinit(&merge);
    free(steps);
    return error;
}
