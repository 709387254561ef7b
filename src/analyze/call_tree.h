/*
 * Groups samples by a key, and each group again by where its stacks go next. The root's children
 * are the rows of `top`. Below them lie callers or callees, which are found only when asked for.
 */
#ifndef ANALYZE_CALL_TREE_H
#define ANALYZE_CALL_TREE_H

#include "analyze/view.h"

enum direction { TO_CALLERS, TO_CALLEES, DIRECTIONS };

struct call_shape {
    /* Which frames of a stack are children of the root. */
    enum {
        FROM_OWNERS,
        FROM_ALL_FRAMES,
        FROM_MAIN, /* or else from the outermost frame that is not runtime code */
        FROM_INNERMOST,
        FROM_OUTERMOST,
    } start;
    enum direction direction;
    bool hides_runtime;   /* unless it is reached from runtime code */
    bool folds_recursion; /* a symbol is never its own child */
    bool skips_lines;     /* to save time, a node gets any of its sites, not the heaviest */
    /*
     * Below the root's children, group by site and not by symbol. An owner's children are then its
     * `via` numbers, and only their children are its callers.
     */
    bool is_by_site;
    struct symbols *symbols;       /* NULL for the view's */
    struct symbols *lower_symbols; /* below the root's children; NULL for the same */
};

/* The paths that --stacks shows and that growth tests. */
#define EXACT_PATHS ((struct call_shape){.is_by_site = true})

/* Keys for the stacks that go on in a lump, or have no owner; and for those that go no further. */
#define CALL_LUMP UINT32_MAX
#define CALL_END (UINT32_MAX - 1)

enum { CALL_ROOT = 0 };

struct call_node {
    uint64_t amounts[COUNT_KINDS]; /* a stack counts once, however it recurses */
    uint32_t key;                  /* usually a symbol's number */
    uint32_t site;                 /* one on its heaviest line; NO_SITE if it has no frame */
    uint32_t parent;
    uint32_t first_child; /* 0 until it is expanded; they go by amount, largest first, then name */
    uint32_t child_count;
    uint32_t first_cursor; /* its children's cursors lie within its own */
    uint32_t cursor_count;
    uint32_t depth;
};

/* A sample, and the frame of its stack that it has reached. */
struct call_cursor {
    uint32_t sample;
    uint32_t key;
    uint32_t step;   /* an index in the view's steps */
    uint16_t inward; /* how many frames lie to each side */
    uint16_t outward;
};

/* Start from {0}. It can be filled again. */
struct call_tree {
    struct view *view;
    struct call_shape shape;
    const struct sample *samples;
    enum count ranked;
    uint64_t concealed;
    struct call_node
        *nodes; /* a parent comes before its children; they move when one is expanded */
    size_t count;
    size_t capacity;
    struct call_cursor *cursors;
    size_t cursor_capacity;

    /* Scratch. */
    struct call_cursor *moved;
    size_t moved_capacity;
    struct call_slot *slots;
    size_t slot_capacity;
    struct call_rank *ranks;
    size_t rank_capacity;
};

/* Makes the root and its children, from a tree that the view has read. */
msprint_error *call_tree_fill(struct call_tree *tree, struct view *view,
                              const struct view_tree *source, struct call_shape shape);
/* Gives a node its children, unless it has them or is a CALL_END. */
msprint_error *call_tree_expand(struct call_tree *tree, uint32_t number);
void call_tree_deinit(struct call_tree *tree);

static inline bool call_is_code(uint32_t key)
{
    return key < CALL_END;
}

/* Of the view's count. */
static inline uint64_t call_amount(const struct call_tree *tree, uint32_t node)
{
    return tree->nodes[node].amounts[tree->ranked];
}

/* Safe while nodes are expanded. */
#define FOR_EACH_CALL(child, tree, node)                                                           \
    for (uint32_t(child) = (tree)->nodes[node].first_child;                                        \
         (child) < (tree)->nodes[node].first_child + (tree)->nodes[node].child_count; (child)++)

/* The child with this key, or CALL_ROOT if it has none. */
uint32_t call_find(const struct call_tree *tree, uint32_t node, uint32_t key);
/* The next node in pre-order, below this one only if that is asked; CALL_ROOT after the last. */
uint32_t call_next(const struct call_tree *tree, uint32_t node, bool descends);

/* With its heaviest line, which is always shown with the file that it is in. Not for the root. */
struct symbol call_symbol(const struct call_tree *tree, uint32_t number);
/* For an owner, or a node below one: the stack of the heaviest way to its line. */
msprint_error *call_heaviest_via(struct call_tree *tree, uint32_t number,
                                 const struct view_stack **stack);
/* Whether a child that an expanded node lacks may be hidden in a lump, and not truly absent. */
bool call_may_hide(const struct call_tree *tree, uint32_t node);

/* One stack to show below a row, from its owner outward. Start from {0}, and free the frames. */
struct call_path {
    struct path_frame {
        struct symbol symbol;
        uint64_t amount;
        uint64_t old_amount; /* in a diff */
        bool is_users;
        bool is_own_code; /* and no library's */
    } * frames;
    size_t length;
    size_t capacity;
};

/* Appends a node's frame. */
msprint_error *call_path_add(struct call_path *path, const struct call_tree *tree, uint32_t node);
/* Gives the heaviest child that is code, or CALL_ROOT if there is none. */
msprint_error *call_heaviest_child(struct call_tree *tree, uint32_t node, uint32_t *child);

#endif
