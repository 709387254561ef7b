#include "analyze/owners.h"

#include "analyze/runtime.h"
#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

/* Keeps the search for a closure's caller from going quadratic in a deep tree. */
enum { CALLER_SEARCH = 256 };

struct account {
    struct owner owner;
    /* For the tree at hand: */
    uint64_t bytes;
    uint64_t site_bytes;
    const msprint_node *site;
    uint32_t open_frames;
};

/* What is known of the stack from the root down to a node. */
struct step {
    const msprint_node *fallback; /* its innermost named frame, or else its innermost */
    const msprint_node *closure;  /* the owner, if that still lacks a caller to be named under */
    const msprint_node *usual_caller; /* for a stack that ends before it has one */
    uint32_t number;                  /* the owner of the node itself, when accumulating */
};

struct owners {
    struct owner_rules rules;
    struct catalog catalog;
    bool *is_users;     /* by label */
    uint32_t *numbers;  /* by label: the owner's number + 1, or 0 if it is not known yet */
    struct intern keys; /* by number */
    struct buffer key;
    struct account *accounts;
    size_t account_capacity;
    uint32_t *charged; /* the accounts with bytes in the tree at hand */
    size_t charged_count;
    size_t charged_capacity;
    struct step steps[LIMIT_DEPTH + 1];
};

static msprint_error *prepare(struct owners *owners, const msprint_profile *profile)
{
    struct catalog *catalog = &owners->catalog;
    TRY(catalog_init(catalog, profile));
    owners->is_users = calloc(catalog->count + 1, sizeof *owners->is_users);
    owners->numbers = calloc(catalog->count + 1, sizeof *owners->numbers);
    if (!owners->is_users || !owners->numbers)
        return error_no_memory();
    if (!owners->rules.own)
        return runtime_find_users(catalog, owners->is_users);
    for (size_t i = 0; i < catalog->count; i++)
        owners->is_users[i] = patterns_match(owners->rules.own, &catalog->entries[i]);
    return NULL;
}

msprint_error *owners_create(const msprint_profile *profile, const struct owner_rules *rules,
                             struct owners **owners)
{
    *owners = calloc(1, sizeof **owners);
    if (!*owners)
        return error_no_memory();
    (*owners)->rules = *rules;
    msprint_error *error = prepare(*owners, profile);
    if (error) {
        owners_destroy(*owners);
        *owners = NULL;
    }
    return error;
}

void owners_destroy(struct owners *owners)
{
    if (!owners)
        return;
    catalog_deinit(&owners->catalog);
    intern_deinit(&owners->keys);
    buffer_deinit(&owners->key);
    free(owners->is_users);
    free(owners->numbers);
    free(owners->accounts);
    free(owners->charged);
    free(owners);
}

size_t owners_count(const struct owners *owners)
{
    return owners->keys.count;
}

bool owners_is_users(const struct owners *owners, const msprint_node *node)
{
    return owners->is_users[node->label];
}

static const struct catalog_entry *entry_of(const struct owners *owners, const msprint_node *node)
{
    return &owners->catalog.entries[node->label];
}

struct owner owners_frame(const struct owners *owners, const msprint_node *node)
{
    const struct catalog_entry *entry = entry_of(owners, node);
    const struct frame *frame = &entry->frame;
    bool is_whole = owners->rules.full_names && frame->function.length;
    return (struct owner){is_whole ? frame->function : entry->name, frame->file, frame->object,
                          frame->line};
}

static struct owner at_grain(struct owner frame, enum grain grain)
{
    if (grain == BY_FILE && frame.file.length)
        return (struct owner){frame.file, frame.file, TEXT(""), 0};
    if (grain == BY_FILE || grain == BY_OBJECT) {
        struct text unknown =
            frame.file.length ? TEXT("(code with debug information)") : frame.name;
        return (struct owner){frame.object.length ? frame.object : unknown, TEXT(""), frame.object,
                              0};
    }
    frame.line = grain == BY_LINE ? frame.line : 0;
    return frame;
}

static msprint_error *find_account(struct owners *owners, const msprint_node *node,
                                   const msprint_node *caller, uint32_t *number)
{
    if (!caller && owners->numbers[node->label]) {
        *number = owners->numbers[node->label] - 1;
        return NULL;
    }
    struct owner owner = at_grain(owners_frame(owners, node), owners->rules.grain);
    struct buffer *key = &owners->key;
    buffer_truncate(key, 0);
    if (caller) {
        buffer_append_text(key, owners_frame(owners, caller).name);
        buffer_append_text(key, TEXT("/"));
    }
    buffer_append_text(key, owner.name);
    size_t name_length = key->length;
    buffer_format(key, "\n%s\n%s\n%" PRIu64, owner.file.data, owner.object.data, owner.line);
    if (key->failed ||
        !ARRAY_RESERVE(owners->accounts, owners->account_capacity, owners->keys.count + 1))
        return error_no_memory();
    size_t known = owners->keys.count;
    TRY(intern_add(&owners->keys, buffer_text(key), number));
    owner.name = text_upto(owners->keys.strings[*number], name_length);
    if (*number == known)
        owners->accounts[known] = (struct account){.owner = owner};
    if (!caller)
        owners->numbers[node->label] = *number + 1;
    return NULL;
}

static msprint_error *credit(struct owners *owners, uint32_t number, const msprint_node *site,
                             uint64_t bytes)
{
    struct account *account = &owners->accounts[number];
    if (bytes && !account->bytes) {
        if (!ARRAY_RESERVE(owners->charged, owners->charged_capacity, owners->charged_count + 1))
            return error_no_memory();
        owners->charged[owners->charged_count++] = number;
    }
    account->bytes += bytes;
    if (bytes > account->site_bytes) {
        account->site_bytes = bytes;
        account->site = site;
    }
    return NULL;
}

static msprint_error *charge(struct owners *owners, const msprint_node *node,
                             const msprint_node *caller, uint64_t bytes)
{
    uint32_t number;
    if (!bytes)
        return NULL;
    TRY(find_account(owners, node, caller, &number));
    return credit(owners, number, node, bytes);
}

/* A lambda that was inlined has a bare name, which says nothing without its caller's. */
static bool needs_caller(const struct owners *owners, const msprint_node *node)
{
    struct text name = entry_of(owners, node)->name;
    return owners->rules.grain <= BY_LINE && owners->is_users[node->label] &&
           (text_equals(name, TEXT("operator()")) || text_starts(name, TEXT("{")));
}

static bool can_name_closure(const struct owners *owners, const msprint_node *node)
{
    return owners->is_users[node->label] && entry_of(owners, node)->frame.function.length &&
           !needs_caller(owners, node);
}

/* Along the first children, which are the largest. */
static const msprint_node *find_usual_caller(const struct owners *owners, const msprint_node *node)
{
    for (size_t steps = 0; node->span > 1 && steps < CALLER_SEARCH; steps++)
        if (can_name_closure(owners, ++node))
            return node;
    return NULL;
}

static bool is_better_fallback(const struct owners *owners, const msprint_node *node,
                               const msprint_node *fallback)
{
    return !fallback || (!entry_of(owners, fallback)->frame.function.length &&
                         entry_of(owners, node)->frame.function.length);
}

static msprint_error *attribute(struct owners *owners, const msprint_node *root,
                                uint64_t *unattributed)
{
    *unattributed = node_own_bytes(root);
    owners->steps[0] = (struct step){0};
    for (const msprint_node *node = root + 1; node < root + root->span;) {
        struct step step = owners->steps[node->depth - 1];
        if (!step.closure && needs_caller(owners, node)) {
            step.closure = node;
            step.usual_caller = find_usual_caller(owners, node);
        }
        if (step.closure ? can_name_closure(owners, node) : owners->is_users[node->label]) {
            TRY(step.closure ? charge(owners, step.closure, node, node->bytes)
                             : charge(owners, node, NULL, node->bytes));
            node += node->span;
        } else if (!step.closure && entry_of(owners, node)->frame.is_lump) {
            *unattributed += node->bytes;
            node += node->span;
        } else {
            if (is_better_fallback(owners, node, step.fallback))
                step.fallback = node;
            TRY(charge(owners, step.closure ? step.closure : step.fallback, step.usual_caller,
                       node_own_bytes(node)));
            owners->steps[node++->depth] = step;
        }
    }
    return NULL;
}

static msprint_error *accumulate(struct owners *owners, const msprint_node *root,
                                 uint64_t *unattributed)
{
    *unattributed = node_own_bytes(root);
    size_t open_depth = 0;
    for (const msprint_node *node = root + 1; node < root + root->span;) {
        for (; open_depth >= node->depth; open_depth--)
            owners->accounts[owners->steps[open_depth].number].open_frames--;
        if (entry_of(owners, node)->frame.is_lump) {
            *unattributed += node->depth == 1 ? node->bytes : 0;
            node += node->span;
            continue;
        }
        const msprint_node *caller =
            needs_caller(owners, node) ? find_usual_caller(owners, node) : NULL;
        uint32_t number;
        TRY(find_account(owners, node, caller, &number));
        if (owners->accounts[number].open_frames++ == 0)
            TRY(credit(owners, number, node, node->bytes));
        owners->steps[++open_depth].number = number;
        node++;
    }
    for (; open_depth; open_depth--)
        owners->accounts[owners->steps[open_depth].number].open_frames--;
    return NULL;
}

int owner_compare(const struct owner *a, const struct owner *b)
{
    int order = text_compare(a->name, b->name);
    order = order ? order : text_compare(a->file, b->file);
    order = order ? order : text_compare(a->object, b->object);
    return order ? order : number_compare(a->line, b->line);
}

static int compare_shares(const void *left, const void *right)
{
    const struct share *a = left;
    const struct share *b = right;
    return a->bytes != b->bytes ? number_compare(b->bytes, a->bytes)
                                : owner_compare(&a->owner, &b->owner);
}

static msprint_error *close_accounts(struct owners *owners, struct attribution *attribution)
{
    attribution->shares = calloc(owners->charged_count + 1, sizeof *attribution->shares);
    if (!attribution->shares)
        return error_no_memory();
    attribution->count = owners->charged_count;
    for (size_t i = 0; i < owners->charged_count; i++) {
        struct account *account = &owners->accounts[owners->charged[i]];
        struct share *share = &attribution->shares[i];
        *share = (struct share){account->owner, owners->charged[i], account->bytes, account->site};
        if (owners->rules.grain == BY_FUNCTION)
            share->owner.line = entry_of(owners, account->site)->frame.line;
        account->bytes = account->site_bytes = 0;
    }
    owners->charged_count = 0;
    return NULL;
}

static msprint_error *rank(struct attribution *attribution)
{
    qsort(attribution->shares, attribution->count, sizeof *attribution->shares, compare_shares);
    return NULL;
}

msprint_error *owners_tally(struct owners *owners, const struct tree *tree,
                            struct attribution *attribution)
{
    *attribution = (struct attribution){.total = tree->nodes->bytes};
    TRY(attribute(owners, tree->nodes, &attribution->unattributed));
    return close_accounts(owners, attribution);
}

msprint_error *owners_attribute(struct owners *owners, const struct tree *tree,
                                struct attribution *attribution)
{
    TRY(owners_tally(owners, tree, attribution));
    return rank(attribution);
}

msprint_error *owners_accumulate(struct owners *owners, const struct tree *tree,
                                 struct attribution *attribution)
{
    *attribution = (struct attribution){.total = tree->nodes->bytes};
    TRY(accumulate(owners, tree->nodes, &attribution->unattributed));
    TRY(close_accounts(owners, attribution));
    return rank(attribution);
}

const msprint_node *owners_heaviest_caller(const struct owners *owners, const msprint_node *node)
{
    const msprint_node *heaviest = NULL;
    FOR_EACH_CHILD (child, node)
        if (!entry_of(owners, child)->frame.is_lump &&
            (!heaviest || child->bytes > heaviest->bytes))
            heaviest = child;
    return heaviest;
}

void owner_location(const struct owner *owner, struct buffer *out)
{
    struct frame frame = {
        .file = owner->file, .object = path_base_name(owner->object), .line = owner->line};
    frame_location(&frame, out);
}
