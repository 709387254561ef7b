/*
 * An owner is the function that a person would open first. From the allocator outward, a stack is
 * followed past runtime code, frames with no name, allocator wrappers, code that makes copies, and
 * other people's libraries, to the first named function of the program's own. If there is none, or
 * a lump cuts the stack first, the best frame that was passed over is charged. A few stacks are
 * overhead that no code of the program asked for, and a landmark among their runtime frames shows
 * that.
 */
#include "analyze/owner.h"

enum { MOST_VIA_NAMES = 4 };

/* How good an owner a frame would be, from the worst up. */
enum rank {
    RANK_NONE,
    RANK_UNKNOWN,
    RANK_ALLOCATOR,
    RANK_RUNTIME,
    RANK_NAMELESS, /* from here on, a lump does not leave the stack unattributed */
    RANK_WRAPPER,
    RANK_LIBRARY,
    RANK_OWNER,
};

#define OVERHEAD(words)                                                                            \
    .name = {words, sizeof(words) - 1}, .function.data = "", .file.data = "", .object.data = ""

const struct frame *overhead_frame(enum overhead overhead)
{
    static const struct frame frames[] = {
        [OVERHEAD_CXX_START_UP] = {OVERHEAD("(C++ runtime start-up)")},
        [OVERHEAD_LIBRARY_START_UP] = {OVERHEAD("(library start-up)")},
        [OVERHEAD_LOADER] = {OVERHEAD("(loader mappings)")},
        [OVERHEAD_THREAD_STACKS] = {OVERHEAD("(thread stacks)")},
        [OVERHEAD_THREAD_ARENAS] = {OVERHEAD("(thread arenas)")},
    };
    return &frames[overhead];
}

static const struct site *site_at(struct site_stack stack, size_t at)
{
    return &stack.sites[stack.steps[at]];
}

static enum rank rank_of(const struct site *site, const struct owner_rules *rules)
{
    const struct frame *frame = site->frame;
    if (!site->is_users)
        return !frame->function.length || (frame->is_nameless && !rules->innermost) ? RANK_UNKNOWN
               : frame->is_wrapper && !rules->innermost                             ? RANK_ALLOCATOR
                                                                                    : RANK_RUNTIME;
    if (rules->innermost)
        return RANK_OWNER;
    if (frame->is_nameless || site->is_wrapper)
        return frame->is_nameless ? RANK_NAMELESS : RANK_WRAPPER;
    return site->code == CODE_LIBRARY && !rules->own ? RANK_LIBRARY : RANK_OWNER;
}

static enum overhead overhead_at(struct site_stack stack, size_t at, bool is_of_pages)
{
    const struct frame *frame = site_at(stack, at)->frame;
    if (frame->landmark == LANDMARK_CXX_POOL ||
        (frame->landmark == LANDMARK_LOADER && at &&
         site_at(stack, at - 1)->frame->landmark == LANDMARK_CXX_RUNTIME))
        return OVERHEAD_CXX_START_UP;
    if (!is_of_pages)
        return OVERHEAD_NONE;
    /* Massif gives address 0 to what was mapped before the program began. */
    if (frame->landmark == LANDMARK_LOADER || (!at && frame->has_address && !frame->address))
        return OVERHEAD_LOADER;
    return frame->landmark == LANDMARK_THREAD_STACK   ? OVERHEAD_THREAD_STACKS
           : frame->landmark == LANDMARK_THREAD_ARENA ? OVERHEAD_THREAD_ARENAS
                                                      : OVERHEAD_NONE;
}

/* A stack of runtime code alone that the loader called is some library's constructor. */
static void find_start_up(struct site_stack stack, struct owner *owner)
{
    uint16_t at = owner->at;
    while (at < stack.depth && site_at(stack, at)->frame->landmark != LANDMARK_LOADER)
        at++;
    if (at && at < stack.depth) {
        owner->at = at;
        owner->overhead = OVERHEAD_LIBRARY_START_UP;
    }
}

struct owner owner_of(struct site_stack stack, const struct owner_rules *rules, bool is_of_pages)
{
    struct owner owner = {0};
    enum rank best = RANK_NONE;
    /* Once the stack has reached the program, a library further out only called it. */
    bool has_reached_program = false;
    for (uint16_t at = 0; at < stack.depth && best != RANK_OWNER && !owner.overhead; at++) {
        const struct site *site = site_at(stack, at);
        if (site->frame->is_lump) {
            /* A lump is many small callers, but a cut is one branch that must not go unseen. */
            best = best < RANK_NAMELESS && !site->frame->is_cut ? RANK_NONE : best;
            owner.is_in_doubt = true;
            break;
        }
        enum rank rank = rank_of(site, rules);
        owner.has_cut_name |= site->frame->is_cut_at_hash;
        /* An installed program that only starts a library leaves that library the owner. */
        if (rank == RANK_OWNER && site->frame->is_launcher && best == RANK_LIBRARY)
            break;
        /* Of wrappers the outermost says most, and of all others the innermost. */
        if ((rank > best || (rank == RANK_WRAPPER && best == rank)) &&
            !(has_reached_program && site->code == CODE_LIBRARY)) {
            owner.at = at;
            best = rank;
        }
        has_reached_program |= rank == RANK_NAMELESS && site->code == CODE_OWN;
        if (best < RANK_NAMELESS && !rules->innermost)
            owner.overhead = (uint8_t)overhead_at(stack, at, is_of_pages);
        owner.at = owner.overhead ? at : owner.at;
    }
    owner.is_known = best != RANK_NONE;
    if (owner.is_known && best < RANK_NAMELESS && !owner.overhead && !rules->innermost)
        find_start_up(stack, &owner);
    return owner;
}

/* Where a whole stack ends that has no frame of the program's. */
static bool is_bottom(const struct frame *frame)
{
    static const char *const names[] = {"clone", "start_thread", "thread_start", "_start", "main"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_contains(frame->name, text_of(names[i])) && !frame->makes_copy)
            return true;
    return frame->code == CODE_UNKNOWN || frame->landmark == LANDMARK_LOADER;
}

bool stack_is_cut_short(struct site_stack stack)
{
    for (size_t at = 0; at < stack.depth; at++)
        if (site_at(stack, at)->code == CODE_OWN)
            return false;
    return stack.depth > 1 && !is_bottom(site_at(stack, stack.depth - 1)->frame);
}

/*
 * Lists each wrapper, one "???" for all frames with no name, and only the library function that
 * the program called, not its internal calls. Runtime code is named only if there is nothing else.
 */
void owner_write_via(struct site_stack stack, size_t at, const struct owner_rules *rules,
                     struct buffer *names)
{
    if (!site_at(stack, at)->is_users)
        return;
    const struct site *runtime = NULL;
    struct text latest = site_at(stack, at)->name;
    unsigned listed_ranks = 0;
    size_t count = 0;
    while (at-- && count < MOST_VIA_NAMES && !(listed_ranks >> RANK_LIBRARY & 1)) {
        const struct site *site = site_at(stack, at);
        enum rank rank = rank_of(site, rules);
        if (!runtime && (rank == RANK_RUNTIME || rank == RANK_ALLOCATOR))
            runtime = site;
        bool repeats =
            rank == RANK_WRAPPER ? text_equals(site->name, latest) : listed_ranks >> rank & 1;
        /* What has no name is not worth listing if the program reached it through the runtime. */
        if (rank < RANK_NAMELESS || repeats || (rank == RANK_NAMELESS && runtime))
            continue;
        latest = site->name;
        listed_ranks |= 1U << rank;
        buffer_append_text(names, count++ ? TEXT("\n") : TEXT(""));
        buffer_append_text(names, site->frame->is_nameless ? TEXT("???") : site->name);
    }
    if (!count && runtime)
        buffer_append_text(names, runtime->name);
}
