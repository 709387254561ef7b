/*
 * The owners of both sides are sorted by a key that survives a rebuild, and each run of equal keys
 * is one row. A key that one side has twice is made more exact until the two are told apart.
 */
#include "analyze/diff.h"

#include "base/number.h"

#include <stdlib.h>

struct keyed_share {
    struct symbol key;
    const struct share *share;
    enum side side;
    enum { KEY_LOOSE, KEY_PLACED, KEY_EXACT } exactness;
};

/*
 * Lines move, and builds lie in different folders, so an object or a file goes by its base
 * name, unless that is ambiguous.
 */
static struct symbol key_of(const struct symbol *owner, enum grain grain)
{
    bool is_path = text_equals(owner->name, owner->object) || text_equals(owner->name, owner->file);
    bool is_unnamed = text_equals(owner->name, TEXT("???"));
    return (struct symbol){.name = is_path ? path_base_name(owner->name) : owner->name,
                           .file = path_base_name(owner->file),
                           .object = is_unnamed ? path_base_name(owner->object) : TEXT(""),
                           .line = grain == BY_LINE ? owner->line : 0,
                           .address = owner->address};
}

static int compare_keys(const void *left, const void *right)
{
    const struct keyed_share *a = left;
    const struct keyed_share *b = right;
    int order = symbol_compare(&a->key, &b->key);
    order = order ? order : (int)a->side - (int)b->side;
    return order ? order : symbol_compare(&a->share->owner, &b->share->owner);
}

static void sharpen(struct keyed_share *keyed)
{
    const struct symbol *owner = &keyed->share->owner;
    bool is_last_step = ++keyed->exactness == KEY_EXACT;
    keyed->key.file = owner->file;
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

/* How many from here have its key. */
static size_t take_run(struct keyed_share *all, size_t count)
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
             may_be_one_file(all[0].share->owner.file, all[1].share->owner.file)))
            return length;
        for (size_t i = 0; i < length; i++)
            sharpen(&all[i]);
        qsort(all, length, sizeof *all, compare_keys);
    }
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;
    int order = number_compare(change_size(b->bytes), change_size(a->bytes));
    return order ? order : symbol_compare(&a->owner, &b->owner);
}

static void pair_up(struct keyed_share *all, size_t count,
                    const struct attribution *const sides[SIDES], struct diff *diff)
{
    for (size_t first = 0, next = 0; first < count; first = next) {
        struct change change = {.via = TEXT("")};
        for (size_t end = first + take_run(all + first, count - first); next < end; next++) {
            change.owner = all[next].share->owner;
            change.via = all[next].share->bytes ? all[next].share->via : change.via;
            change.numbers[all[next].side] = all[next].share->number;
            change.bytes[all[next].side] += all[next].share->bytes;
            for (size_t kind = 0; kind < COUNT_KINDS; kind++)
                change.counts[kind][all[next].side] += all[next].share->counts[kind];
        }
        change.may_be_hidden = (!change.bytes[OLD] && sides[OLD]->concealed) ||
                               (!change.bytes[NEW] && sides[NEW]->concealed);
        if (change.bytes[OLD] != change.bytes[NEW])
            diff->rows[diff->count++] = change;
    }
}

msprint_error *diff_owners(const struct attribution *old, const struct attribution *new,
                           enum grain grain, struct diff *diff)
{
    const struct attribution *const sides[SIDES] = {old, new};
    size_t count = old->count_with_empty + new->count_with_empty;
    struct keyed_share *all = calloc(count + 1, sizeof *all);
    *diff = (struct diff){.rows = calloc(count + 1, sizeof *diff->rows)};
    if (!all || !diff->rows) {
        free(all);
        free(diff->rows);
        diff->rows = NULL;
        return error_no_memory();
    }
    for (size_t i = 0; i < count; i++) {
        const struct share *share =
            i < old->count_with_empty ? &old->shares[i] : &new->shares[i - old->count_with_empty];
        all[i] = (struct keyed_share){key_of(&share->owner, grain), share,
                                      i < old->count_with_empty ? OLD : NEW, KEY_LOOSE};
    }
    qsort(all, count, sizeof *all, compare_keys);
    pair_up(all, count, sides, diff);
    free(all);
    qsort(diff->rows, diff->count, sizeof *diff->rows, compare_changes);
    return NULL;
}

msprint_error *diff_compare_measures(struct warnings *warnings, const msprint_profile *old,
                                     const msprint_profile *new)
{
    if (old->provenance.measure == new->provenance.measure)
        return NULL;
    return warnings_add(warnings, "", "the two sides measure different things: %s is %s; %s is %s",
                        profile_name(old), measure_meaning(old->provenance.measure),
                        profile_name(new), measure_meaning(new->provenance.measure));
}
