/*
 * The rows at one place in a call tree: the children of a node, in the tree that is shown and in
 * the one that is marked.
 *
 * A place is kept as the names that were chosen on the way to it, and not as nodes or numbers, so
 * it holds in another snapshot, under another filter and in a profile that has grown.
 */
#ifndef TUI_ROWS_H
#define TUI_ROWS_H

#include "analyze/growth.h"

/* Every tree of a profile, under the current filters. Must not move once initialized. */
struct analysis {
    struct selection selection;
    struct view view; /* its symbols are the owners only, as in `top` */
    struct growth growth;
    /*
     * The symbol of every site. A symbol's file can change when another of its sites is added, so
     * all are added at the start, and these names are the ones that a place keeps.
     */
    struct symbols frames;
};

/* The profile and the patterns must outlive it. Deinit it even after a failure. */
msprint_error *analysis_init(struct analysis *analysis, const msprint_profile *profile,
                             const struct selection_options *options,
                             const struct owner_rules *rules);
/* Accepts one that is all zero. */
void analysis_deinit(struct analysis *analysis);

enum { MOST_STEPS = 256 };

/* The row under the cursor at one depth. */
struct step {
    struct symbol identity;
    struct text file; /* that the row showed; it may be a header that the function inlined */
    /* One owner can have several rows of growth. These two tell them apart. */
    struct text caller;
    enum trend_shape shape;
    bool is_chosen; /* otherwise the cursor is on the first row, whichever that is */
};

struct place {
    struct step steps[MOST_STEPS];
    size_t depth;
};

#define NO_TREE SIZE_MAX

/* Indexes among the selection's detailed snapshots. */
struct tree_pair {
    size_t shown;
    size_t marked; /* or NO_TREE */
};

enum row_kind {
    ROW_CODE,
    ROW_LUMP,
    ROW_END,    /* stacks that go no further */
    ROW_FOLDED, /* stands for the rows below the threshold */
};

/* Its texts last as long as the analysis. */
struct row {
    enum row_kind kind;
    struct symbol symbol;   /* with its heaviest line */
    struct symbol identity; /* the same in every tree */
    uint32_t key;           /* of its call-tree node */
    uint64_t bytes;
    uint64_t marked_bytes;
    bool may_be_hidden;          /* one of the two trees lacks it, but may have it in a lump */
    struct text via;             /* of an owner; otherwise empty */
    const struct grower *grower; /* NULL unless it is a row of `growth` */
};

/* Start from {0}. It can be filled again. */
struct rows {
    struct row *list;
    size_t count;
    size_t capacity;
    size_t folded_count;
    uint64_t whole; /* what the rows are parts of */
    uint64_t marked_whole;

    struct call_tree calls[SIDES]; /* OLD is the marked tree, and NEW the shown one */
    struct samples subsets[SIDES]; /* for a fill that keeps to some of their stacks */
};

struct rows_request {
    struct analysis *analysis;
    const struct view_tree *trees[SIDES]; /* the marked one, or NULL; and the shown one */
    struct call_shape shape;
    const struct place *place;
    double threshold; /* a percentage of the whole */
};

/* Replaces the rows with the children of the place, in no particular order. */
msprint_error *rows_fill(struct rows *rows, const struct rows_request *request);
msprint_error *rows_add(struct rows *rows, struct row row);
/* Puts the largest change first, and folds the rows below the threshold, except the chosen one. */
msprint_error *rows_rank(struct rows *rows, const struct rows_request *request);
void rows_deinit(struct rows *rows);

/* The row for a node of any call tree of the analysis, without its bytes. */
struct row row_of_node(const struct analysis *analysis, const struct call_tree *tree,
                       uint32_t node);
/* A row that is no code, such as "(stack)". */
struct row row_named(enum row_kind kind, const char *name);

static inline bool row_is_chosen(const struct row *row, const struct step *step)
{
    return step->is_chosen && symbol_compare(&row->identity, &step->identity) == 0 &&
           (!row->grower || (row->grower->shape == step->shape &&
                             text_equals(row->grower->caller.name, step->caller)));
}

/* Whether a text holds the query, in any case; and whether a symbol's name or location does. */
bool query_matches_text(struct text query, struct text text);
bool query_matches_symbol(struct text query, const struct symbol *symbol);

/*
 * Finds the heaviest match at any depth of the shown tree, as a node of rows->calls[NEW]. It gives
 * CALL_ROOT if nothing matches. The rows stay as they are.
 */
msprint_error *rows_seek(struct rows *rows, const struct rows_request *request, struct text query,
                         uint32_t *found);

#endif
