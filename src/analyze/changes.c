/*
 * The owners of both sides are sorted by a key that survives a rebuild, and each run of equal keys
 * is one row. A key that one side has twice is made more exact until the two are told apart.
 */
#include "analyze/changes.h"

#include "base/number.h"

#include <stdlib.h>

/* Between the first two, a key has that many of its file's folders. */
enum { KEY_LOOSE, KEY_PLACED = 4, KEY_EXACT };

struct keyed_row {
    struct symbol key;
    const struct ranked_row *row;
    enum side side;
    unsigned exactness;
};

/* GCC and Clang each have a name for the function that initializes a file's globals. */
static struct text portable_name(struct text name)
{
    return text_starts(name, TEXT("__static_initialization_and_destruction_"))
               ? TEXT("__cxx_global_var_init")
               : name;
}

/*
 * Lines move, and builds lie in different folders, so an object or a file goes by its base
 * name, unless that is ambiguous.
 */
static struct symbol key_of(const struct symbol *owner, enum granularity granularity)
{
    bool is_path = text_equals(owner->name, owner->object) || text_equals(owner->name, owner->file);
    bool is_unnamed = text_equals(owner->name, TEXT("???"));
    return (struct symbol){.name =
                               is_path ? path_base_name(owner->name) : portable_name(owner->name),
                           .file = path_base_name(owner->file),
                           .object = is_unnamed ? path_base_name(owner->object) : TEXT(""),
                           .line = granularity == BY_LINE ? owner->line : 0,
                           .address = owner->address};
}

static int compare_keys(const void *left, const void *right)
{
    const struct keyed_row *a = left;
    const struct keyed_row *b = right;
    int order = symbol_compare(&a->key, &b->key);
    order = order ? order : (int)a->side - (int)b->side;
    return order ? order : symbol_compare(&a->row->symbol, &b->row->symbol);
}

static void refine_key(struct keyed_row *keyed)
{
    const struct symbol *owner = &keyed->row->symbol;
    bool is_last_step = ++keyed->exactness == KEY_EXACT;
    size_t start = owner->file.length - keyed->key.file.length;
    start = start && keyed->exactness < KEY_PLACED
                ? text_find_last(text_upto(owner->file, start - 1), '/') + 1
                : 0;
    keyed->key.file = text_from(owner->file, start);
    keyed->key.object = is_last_step ? owner->object : path_base_name(owner->object);
    keyed->key.name = is_last_step ? owner->name : keyed->key.name;
}

/* Without the folders that only lead to it, as in "build/../". */
static struct text inside_project(struct text path)
{
    for (size_t dots; (dots = text_find(path, TEXT("./"))) != TEXT_NOT_FOUND;)
        path = text_from(path, dots + strlen("./"));
    return path;
}

/* Relative paths are the same in every build, unless one has more of its folders. */
static bool may_be_one_file(struct text a, struct text b)
{
    if (text_starts(a, TEXT("/")) || text_starts(b, TEXT("/")))
        return true;
    a = inside_project(a);
    b = inside_project(b);
    return text_ends(a, b) || text_ends(b, a);
}

/* How many rows from here have its key. */
static size_t take_run(struct keyed_row *all, size_t count)
{
    /* A function whose file is unknown on one side is the only one of its name on the other. */
    if (count > 1 && !all->key.file.length && all[0].side != all[1].side &&
        all->key.line == all[1].key.line && all[1].key.file.length &&
        text_equals(all->key.name, all[1].key.name) &&
        (count == 2 || !text_equals(all->key.name, all[2].key.name)))
        return 2;
    for (;;) {
        size_t length = 1;
        while (length < count && symbol_compare(&all->key, &all[length].key) == 0)
            length++;
        if (all->exactness == KEY_EXACT || length < 2 ||
            (length == 2 && all[0].side != all[1].side &&
             may_be_one_file(all[0].row->symbol.file, all[1].row->symbol.file)))
            return length;
        for (size_t i = 0; i < length; i++)
            refine_key(&all[i]);
        qsort(all, length, sizeof *all, compare_keys);
    }
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;
    int order = (change_size(b->bytes) > 0) - (change_size(a->bytes) > 0);
    order = order ? order : a->only_crosses_threshold - b->only_crosses_threshold;
    order = order ? order : number_compare(change_size(b->bytes), change_size(a->bytes));
    return order ? order : symbol_compare(&a->owner, &b->owner);
}

static void pair_up(struct keyed_row *all, size_t count, struct changes *changes)
{
    for (size_t first = 0, next = 0; first < count; first = next) {
        struct change change = {.via = TEXT(""), .caller = SYMBOL_NAMED("")};
        uint64_t most = 0;
        for (size_t end = first + take_run(all + first, count - first); next < end; next++) {
            const struct ranked_row *row = all[next].row;
            enum side side = all[next].side;
            change.owner = row->amount || !change.bytes[OLD] ? row->symbol : change.owner;
            change.via = row->amount ? row->via : change.via;
            if (row->caller && side == NEW && row->amount > most) {
                change.caller = *row->caller;
                most = row->amount;
            }
            change.nodes[side] = row->node;
            change.bytes[side] += row->amount;
            for (size_t kind = 0; kind < COUNT_KINDS; kind++)
                change.counts[kind][side] += row->amounts[kind];
        }
        changes->rows[changes->count_with_unchanged++] = change;
    }
}

/* A row that a side's threshold can hide whole has not changed, if that side's lumps gained it. */
static void find_crossings(const struct view_tree *const trees[SIDES], struct changes *changes)
{
    for (enum side side = OLD; trees[OLD] && trees[NEW] && side < SIDES; side++) {
        uint64_t lumps = trees[side]->unattributed;
        uint64_t gained = lumps - number_min(lumps, trees[!side]->unattributed);
        for (struct change *row = changes->rows; row < changes->rows + changes->count; row++) {
            uint64_t bytes = row->bytes[!side];
            if (row->bytes[side] || bytes > number_min(gained, trees[side]->most_hidden))
                continue;
            row->only_crosses_threshold = true;
            gained -= bytes;
        }
    }
}

msprint_error *changes_pair(const struct ranked_rows *old, const struct ranked_rows *new,
                            enum granularity granularity, struct changes *changes)
{
    const struct ranked_rows *const sides[SIDES] = {old, new};
    size_t count = old->count_with_empty + new->count_with_empty;
    *changes = (struct changes){.rows = calloc(count + 1, sizeof *changes->rows)};
    struct keyed_row *all = changes->rows ? calloc(count + 1, sizeof *all) : NULL;
    if (!all)
        return error_no_memory();
    struct keyed_row *next = all;
    for (enum side side = OLD; side < SIDES; side++)
        for (size_t i = 0; i < sides[side]->count_with_empty; i++) {
            const struct ranked_row *row = &sides[side]->list[i];
            *next++ = (struct keyed_row){key_of(&row->symbol, granularity), row, side, KEY_LOOSE};
        }
    qsort(all, count, sizeof *all, compare_keys);
    pair_up(all, count, changes);
    free(all);
    return NULL;
}

void changes_rank(struct changes *changes, const struct view_tree *const trees[SIDES])
{
    for (size_t i = 0; i < changes->count_with_unchanged; i++) {
        struct change *row = &changes->rows[i];
        enum side lacking = row->bytes[OLD] ? NEW : OLD;
        row->may_be_hidden = !row->bytes[lacking] && trees[lacking] &&
                             trees[lacking]->concealed > row->bytes[!lacking] / 10;
        changes->count += row->bytes[OLD] != row->bytes[NEW];
    }
    qsort(changes->rows, changes->count_with_unchanged, sizeof *changes->rows, compare_changes);
    find_crossings(trees, changes);
    qsort(changes->rows, changes->count, sizeof *changes->rows, compare_changes);
}

msprint_error *changes_find(const struct ranked_rows *old, const struct ranked_rows *new,
                            enum granularity granularity, struct changes *changes)
{
    TRY(changes_pair(old, new, granularity, changes));
    changes_rank(changes, (const struct view_tree *[]){old->tree, new->tree});
    return NULL;
}
