/*
 * An owner is the function that a person would open first. From the allocator outward, a stack is
 * followed past runtime code, frames with no name, allocator wrappers and other people's libraries,
 * to the first named function of the program's own. Where there is none, or a lump cuts the stack
 * first, the best of those that were passed is charged. A few stacks are nobody's code, and are
 * known by a landmark among their runtime frames.
 *
 * The verdict depends only on the frames so far. So the tree is walked in pre-order with one step
 * of state for each fork, and once a node decides, its whole subtree is claimed and skipped.
 */
#include "analyze/owners.h"

#include <stdlib.h>

enum { MOST_VIA_NAMES = 4, VIA_SEARCH = 256 };

/* How good an owner a frame would be, from the worst up. */
enum merit {
    MERIT_NONE,
    MERIT_UNKNOWN,
    MERIT_ALLOCATOR,
    MERIT_RUNTIME,
    MERIT_NAMELESS, /* from here on, a lump does not leave the stack unattributed */
    MERIT_WRAPPER,
    MERIT_LIBRARY,
    MERIT_OWNER,
};

struct owner_step {
    const msprint_node *best;
    enum merit merit;
    bool has_left_libraries; /* so one further out only called the program, and owns nothing */
    bool has_cut_name;
};

void owners_init(struct owners *owners, const struct frames *frames,
                 const struct owner_rules *rules)
{
    *owners =
        (struct owners){.rules = *rules, .symbols = {.frames = frames, .naming = rules->naming}};
}

void owners_deinit(struct owners *owners)
{
    symbols_deinit(&owners->symbols);
    intern_deinit(&owners->vias);
    free(owners->own_matches);
    free(owners->steps);
}

static const struct frame *frame_of(const struct owners *owners, const msprint_node *node)
{
    return node_frame(node, owners->symbols.frames);
}

msprint_error *owners_prepare(struct owners *owners, const msprint_node *root)
{
    const struct frames *frames = owners->symbols.frames;
    if (!owners->rules.own)
        return NULL;
    if (!ARRAY_RESERVE_ZEROED(owners->own_matches, owners->match_capacity, frames->count))
        return error_no_memory();
    for (const msprint_node *node = root + 1; node < root + root->span; node++)
        if (!owners->own_matches[node->frame])
            owners->own_matches[node->frame] =
                1 + patterns_match(owners->rules.own, frames, node->frame);
    return NULL;
}

bool owners_is_users(const struct owners *owners, const msprint_node *node)
{
    return owners->rules.own ? owners->own_matches[node->frame] > 1
                             : frame_of(owners, node)->code >= CODE_LIBRARY;
}

static inline enum merit merit_of(const struct owners *owners, const msprint_node *node)
{
    const struct frame *frame = frame_of(owners, node);
    bool is_plain = owners->rules.innermost;
    if (!owners_is_users(owners, node))
        return !frame->function.length || (frame->is_nameless && !is_plain) ? MERIT_UNKNOWN
               : frame->is_wrapper && !is_plain                             ? MERIT_ALLOCATOR
                                                                            : MERIT_RUNTIME;
    if (is_plain)
        return MERIT_OWNER;
    if (frame->is_nameless || frame->is_wrapper)
        return frame->is_nameless ? MERIT_NAMELESS : MERIT_WRAPPER;
    return frame->code == CODE_LIBRARY && !owners->rules.own ? MERIT_LIBRARY : MERIT_OWNER;
}

/* What the stack is, if this runtime frame shows that it is nobody's code; else NULL. */
static const char *name_by_landmark(const struct owners *owners, const msprint_node *node,
                                    bool is_of_pages)
{
    const struct frame *frame = frame_of(owners, node);
    const struct frame *callee = frame_of(owners, node - node->ascent);
    if (frame->landmark == LANDMARK_CXX_POOL ||
        (frame->landmark == LANDMARK_LOADER && callee->landmark == LANDMARK_CXX_RUNTIME))
        return "(C++ runtime start-up)";
    if (!is_of_pages)
        return NULL;
    /* Massif gives address 0 to what was mapped before the program began. */
    if (frame->landmark == LANDMARK_LOADER ||
        (node->depth == 1 && frame->has_address && !frame->address))
        return "(loader mappings)";
    if (frame->landmark == LANDMARK_THREAD_STACK)
        return "(thread stacks)";
    return frame->landmark == LANDMARK_THREAD_ARENA ? "(thread arenas)" : NULL;
}

/* Takes a node into the step. Returns whether that decides the owner of all stacks through it. */
static bool advance(const struct owners *owners, const msprint_node *node, struct owner_step *step)
{
    const struct frame *frame = frame_of(owners, node);
    if (frame->is_lump) {
        /* A lump is many small callers, but a cut may have taken the one true owner. */
        if (step->merit < (frame->is_cut ? MERIT_LIBRARY : MERIT_NAMELESS))
            step->best = NULL;
        return true;
    }
    enum merit merit = merit_of(owners, node);
    step->has_cut_name |= frame->is_cut_at_hash;
    /* An installed program that only starts a library is that library. */
    if (merit == MERIT_OWNER && frame->is_launcher && step->merit == MERIT_LIBRARY)
        return true;
    /* Of wrappers the outermost says most, and of all others the innermost. */
    if ((merit > step->merit || (merit == MERIT_WRAPPER && step->merit == merit)) &&
        !(step->has_left_libraries && frame->code == CODE_LIBRARY)) {
        step->best = node;
        step->merit = merit;
    }
    step->has_left_libraries |= merit == MERIT_NAMELESS && frame->code == CODE_OWN;
    return merit == MERIT_OWNER;
}

static msprint_error *name_claim(struct owners *owners, struct claim *claim, const char *nobody)
{
    if (!claim->owner)
        return NULL;
    /* The loader is the first name only where it runs some nameless constructor. */
    if (!nobody && !owners->rules.innermost && claim->owner->depth > 1 &&
        frame_of(owners, claim->owner)->landmark == LANDMARK_LOADER)
        nobody = "(library start-up)";
    return nobody ? symbols_find_named(&owners->symbols, nobody, &claim->number)
                  : symbols_find(&owners->symbols, claim->owner, &claim->number);
}

msprint_error *owners_visit(struct owners *owners, const msprint_node *root, claim_visitor *visit,
                            void *context)
{
    TRY(owners_prepare(owners, root));
    bool is_of_pages = text_starts(frame_of(owners, root)->label, TEXT(PAGES_ROOT));
    struct owner_step step = {0};
    for (const msprint_node *node = root; node < root + root->span;) {
        bool is_decided = node->depth && advance(owners, node, &step);
        const char *nobody =
            node->depth && !is_decided && step.merit < MERIT_NAMELESS && !owners->rules.innermost
                ? name_by_landmark(owners, node, is_of_pages)
                : NULL;
        bool is_subtree = is_decided || nobody || !node->bytes;
        if (!is_subtree && node_passes_on(node)) {
            node++;
            continue;
        }
        if (!ARRAY_RESERVE(owners->steps, owners->step_capacity, (size_t)node->depth + 1))
            return error_no_memory();
        owners->steps[node->depth] = step;
        struct claim claim = {.end = node,
                              .is_subtree = is_subtree,
                              .bytes = is_subtree ? node->bytes : node_own_bytes(node),
                              .owner = nobody ? node : step.best,
                              .has_cut_name = step.has_cut_name};
        if (claim.bytes) {
            TRY(name_claim(owners, &claim, nobody));
            TRY(visit(context, &claim));
        }
        node += is_subtree ? node->span : 1;
        if (node < root + root->span)
            step = owners->steps[node->depth - 1];
    }
    return NULL;
}

/* Of a run of nameless frames, or of one library's, only the outermost is worth naming. */
static void list_passed(const struct owners *owners, const msprint_node *owner,
                        struct buffer *names)
{
    const msprint_node *runtime = NULL;
    struct text latest = frame_of(owners, owner)->name;
    unsigned listed_merits = 0;
    size_t count = 0;
    for (const msprint_node *node = owner - owner->ascent;
         node->depth && count < MOST_VIA_NAMES && owner->depth - node->depth < VIA_SEARCH;
         node -= node->ascent) {
        enum merit merit = merit_of(owners, node);
        const struct frame *frame = frame_of(owners, node);
        if (!runtime && (merit == MERIT_RUNTIME || merit == MERIT_ALLOCATOR))
            runtime = node;
        /* Inward of a library's entry, all is its own business. */
        bool repeats =
            merit == MERIT_WRAPPER ? text_equals(frame->name, latest) : listed_merits >> merit & 1;
        if (merit < MERIT_NAMELESS || repeats || listed_merits >> MERIT_LIBRARY & 1)
            continue;
        latest = frame->name;
        listed_merits |= 1U << merit;
        buffer_append_text(names, count++ ? TEXT("\n") : TEXT(""));
        buffer_append_text(names, frame->is_nameless ? TEXT("???") : frame->name);
    }
    if (!count && runtime)
        buffer_append_text(names, frame_of(owners, runtime)->name);
}

msprint_error *owners_describe(struct owners *owners, const struct claim *claim,
                               struct symbol *owner, struct text *via)
{
    const struct frame *frame = frame_of(owners, claim->owner);
    *owner = owners->symbols.list[claim->number];
    if (owners->rules.naming.grain == BY_FUNCTION && text_equals(owner->file, frame->file))
        owner->line = frame->line;
    if (!via)
        return NULL;
    struct buffer names = {0};
    if (owners_is_users(owners, claim->owner))
        list_passed(owners, claim->owner, &names);
    *via = names.length ? buffer_text(&names) : TEXT("");
    msprint_error *error =
        names.length && !names.failed ? intern_keep(&owners->vias, via) : buffer_check(&names);
    buffer_deinit(&names);
    return error;
}

struct symbol owners_frame(const struct owners *owners, const msprint_node *node)
{
    struct symbol symbol = symbol_of_frame(frame_of(owners, node), owners->rules.naming.full_names);
    symbol.address = owners->rules.naming.grain == BY_ADDRESS ? frame_of(owners, node)->address : 0;
    return symbol;
}

const msprint_node *owners_heaviest_caller(const struct owners *owners, const msprint_node *node)
{
    const msprint_node *heaviest = NULL;
    FOR_EACH_CHILD (child, node)
        if (!frame_of(owners, child)->is_lump && child->bytes > (heaviest ? heaviest->bytes : 0))
            heaviest = child;
    return heaviest;
}
