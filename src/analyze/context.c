/*
 * An inlined function has a bare name and, usually, only the base name of its file. It shares its
 * address with its host, the function that it was inlined into, and is taken for the same kind of
 * code, unless its file says otherwise: a runtime's header, a source file that is no header, a file
 * in which this tree has a frame of the user's that was not inlined, or a path that lies far from
 * the host's.
 *
 * A frame with debug information names no object. Where its address lies among, or close to, those
 * that are surely glibc's, it is glibc's too.
 */
#include "analyze/context.h"

#include "base/number.h"
#include "model/merge.h"

#include <stdlib.h>

/* Above the 200 frames that Massif records. It keeps the searches along a stack linear. */
enum { SEARCH_LENGTH = 256 };

/* glibc's code is shorter than the first, and has more than the second of other data at each end.
 */
enum { GLIBC_MOST_CODE = 2 * 1024 * 1024, GLIBC_MARGIN = 128 * 1024 };

/* What a tree shows beyond any one stack. */
struct facts {
    struct file_facts {
        bool has_own_frame; /* one that is not inlined */
        uint8_t marked;     /* enum code_kind of a frame that marks it */
    } * files;
    bool has_other_counts; /* so a node with none of this one still matters */
    uint64_t glibc_start;
    uint64_t glibc_end;
    /* The nodes that these can say something about: in stripped code, very few. */
    uint32_t *nodes;
    size_t node_count;
};

static void gather_facts(const struct frames *frames, const msprint_node *root, struct facts *facts)
{
    for (const msprint_node *node = root + 1; node < root + root->span; node++) {
        /* Whether empty stacks were read must make no difference. */
        if (!node->bytes && !facts->has_other_counts)
            continue;
        const struct frame *frame = node_frame(node, frames);
        if (!frame->file.length && !frame->landmark && !frame->is_closure &&
            !node_is_inlined(node, frames))
            continue;
        facts->nodes[facts->node_count++] = (uint32_t)(node - root);
        struct file_facts *file = &facts->files[frame->file_number];
        if (frame->file.length && frame->marks_file && frame->header == HEADER_OTHER)
            file->marked = frame->code;
        if (frame->file.length && frame->code == CODE_OWN && !node_is_inlined(node, frames))
            file->has_own_frame = true;
        if (frame->landmark == LANDMARK_GLIBC) {
            facts->glibc_start = number_min(facts->glibc_start, frame->address - GLIBC_MARGIN);
            facts->glibc_end = number_max(facts->glibc_end, frame->address + GLIBC_MARGIN);
        }
    }
    if (facts->glibc_end - facts->glibc_start > GLIBC_MOST_CODE)
        facts->glibc_end = 0;
}

/* Leaving aside what it was inlined into. */
static enum code_kind kind_by_facts(const struct frame *frame, const struct facts *facts)
{
    if (frame->code < CODE_LIBRARY || !frame->file.length)
        return (enum code_kind)frame->code;
    if (frame->address > facts->glibc_start && frame->address < facts->glibc_end)
        return CODE_RUNTIME;
    const struct file_facts *file = &facts->files[frame->file_number];
    /* Base names clash, so a library does not take a file from the user. */
    bool is_marked = file->marked == CODE_RUNTIME || (file->marked && !file->has_own_frame);
    return (enum code_kind)(is_marked ? file->marked : frame->code);
}

/* Such as /usr/include or /home/ann. Empty for a path that is not whole. */
static struct text top_folders(struct text path)
{
    size_t slashes = 0;
    for (size_t at = 0; at < path.length && path.data[0] == '/'; at++)
        if (path.data[at] == '/' && ++slashes == 3)
            return text_upto(path, at);
    return text_upto(path, slashes ? text_find_last(path, '/') : 0);
}

/* A template runs its user's constructors and functions, which it holds inlined. */
static bool is_guest_of(const struct frame *frame, const struct frame *host)
{
    struct text home = top_folders(frame->file);
    struct text hosts_home = top_folders(host->file);
    if (home.length && hosts_home.length && !text_equals(home, hosts_home))
        return true;
    /* The standard library has no such names of its own. */
    return text_starts(host->name, TEXT("std::")) && byte_is_capital(frame->name.data[0]);
}

static enum code_kind kind_in_stack(const struct frames *frames, const msprint_node *node,
                                    const struct facts *facts)
{
    const struct frame *frame = node_frame(node, frames);
    enum code_kind kind = kind_by_facts(frame, facts);
    const msprint_node *outer = node;
    enum code_kind host_kind = kind;
    bool is_in_library = false;
    while (kind >= CODE_LIBRARY && outer - node < SEARCH_LENGTH && node_is_inlined(outer, frames)) {
        const struct frame *around = node_frame(++outer, frames);
        host_kind = kind_by_facts(around, facts);
        is_in_library |= host_kind == CODE_LIBRARY && around->header != HEADER_RUNTIME &&
                         !is_guest_of(frame, around);
    }
    if (outer == node)
        return kind;
    const struct frame *host = node_frame(outer, frames);
    bool file_is_own = facts->files[frame->file_number].has_own_frame;
    if (frame->header == HEADER_OTHER) {
        if (file_is_own ||
            (path_is_compiled_alone(frame->file) && !path_is_compiled_alone(host->file)))
            return kind;
        if (is_in_library)
            return CODE_LIBRARY;
        return host_kind == CODE_OWN || is_guest_of(frame, host) ? kind : CODE_RUNTIME;
    }
    /* Every Rust crate has a mod.rs, so there it takes more than the name to make it the user's. */
    bool is_own = frame->header == HEADER_COMMON && host_kind == CODE_OWN && file_is_own &&
                  (!text_ends(frame->file, TEXT(".rs")) || frame->file_number == host->file_number);
    return is_own ? kind : CODE_RUNTIME;
}

static bool is_closure(const struct frame *frame)
{
    return frame->code >= CODE_LIBRARY && frame->is_closure;
}

static msprint_error *correct_kinds(struct frames *frames, struct tree *tree, struct facts *facts,
                                    bool *has_closure)
{
    gather_facts(frames, tree->nodes, facts);
    for (size_t at = 0; at < facts->node_count; at++) {
        uint32_t i = facts->nodes[at];
        enum code_kind kind = kind_in_stack(frames, &tree->nodes[i], facts);
        if (kind != node_frame(&tree->nodes[i], frames)->code) {
            struct frame corrected = *node_frame(&tree->nodes[i], frames);
            corrected.code = (uint8_t)kind;
            TRY(tree_make_writable(tree));
            TRY(frames_derive(frames, corrected, &tree->nodes[i].frame));
        }
        *has_closure = *has_closure || is_closure(node_frame(&tree->nodes[i], frames));
    }
    return NULL;
}

static bool can_name_closure(const struct frame *frame)
{
    return frame->code >= CODE_LIBRARY && !frame->is_nameless && !is_closure(frame);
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
    named.is_closure = false;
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
        if ((closure[i].bytes || !closure->bytes) &&
            can_name_closure(node_frame(closure + i, frames)))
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

msprint_error *context_apply(struct frames *frames, struct tree *tree, bool has_other_counts)
{
    if (!frames->has_own_source)
        return NULL;
    bool has_closure = false;
    struct facts facts = {.files = calloc(frames->file_count, sizeof *facts.files),
                          .has_other_counts = has_other_counts,
                          .glibc_start = UINT64_MAX,
                          .nodes = malloc(tree->nodes->span * sizeof *facts.nodes)};
    msprint_error *error = facts.files && facts.nodes
                               ? correct_kinds(frames, tree, &facts, &has_closure)
                               : error_no_memory();
    free(facts.files);
    free(facts.nodes);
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
