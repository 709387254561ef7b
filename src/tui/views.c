#include "tui/views.h"

#include "analyze/diff.h"
#include "render/answers/headline.h"
#include "tui/source_page.h"

#include <stdlib.h>

double views_threshold(const struct browser *browser)
{
    static const double percentages[VIEWS_THRESHOLDS] = {0, 0.01, 0.1, 1, 2, 5, 10};
    return percentages[browser->threshold_level];
}

static bool is_same(const struct browser *browser, struct symbol symbol,
                    const struct symbol *identity)
{
    symbol = symbol_identity(symbol, browser->options.owners.naming.grain);
    return symbol_compare(&symbol, identity) == 0;
}

static struct symbol symbol_of_branch(const struct browser *browser, const struct branch *branch)
{
    if (branch->number != BRANCH_END)
        return branch->symbol;
    return browser->view == VIEW_TREE ? SYMBOL_NAMED("(its own)") : SYMBOL_NAMED("(end of stack)");
}

static const struct branch *find_branch(const struct browser *browser, const struct fork *fork,
                                        const struct symbol *identity)
{
    for (size_t i = 0; i < fork->count; i++)
        if (is_same(browser, symbol_of_branch(browser, &fork->branches[i]), identity))
            return &fork->branches[i];
    return NULL;
}

/* Gives the fork at the place, and the bytes that reach it. */
static msprint_error *walk_to_place(struct browser *browser, struct walk *walk, size_t index,
                                    const struct fork **fork, uint64_t *whole)
{
    const struct place *place = browser_place(browser);
    bool is_inward = browser->view == VIEW_TREE;
    if (walk->index != index)
        TRY(selection_read(&browser->selection, &browser->selection.detailed[index], &walk->tree));
    walk->index = index;
    *whole = walk->tree.nodes->bytes;
    *fork = &walk->forks[0];
    TRY((is_inward ? fork_at_entries : fork_at_owners)(&walk->forks[0], walk->tree.nodes));
    for (size_t depth = 0; depth < place->depth; depth++) {
        const struct branch *branch = find_branch(browser, *fork, &place->steps[depth].identity);
        struct fork *next = &walk->forks[(depth + 1) % 2];
        *whole = branch ? branch->bytes : 0;
        TRY(fork_follow(*fork, branch, is_inward ? TO_CALLEES : TO_CALLERS, true, next));
        *fork = next;
    }
    return NULL;
}

static uint64_t bytes_in(const struct fork *fork, uint32_t number)
{
    const struct branch *branch = fork ? fork_find(fork, number) : NULL;
    return branch ? branch->bytes : 0;
}

static void add_row(struct browser *browser, const struct branch *branch, const struct fork *shown,
                    const struct fork *marked)
{
    struct row row = {.symbol = symbol_of_branch(browser, branch),
                      .number = branch->number,
                      .bytes = bytes_in(shown, branch->number),
                      .marked_bytes = bytes_in(marked, branch->number),
                      .via = TEXT("")};
    row.may_be_hidden = marked && row_is_code(&row) &&
                        ((!row.bytes && bytes_in(shown, BRANCH_LUMP)) ||
                         (!row.marked_bytes && bytes_in(marked, BRANCH_LUMP)));
    browser->rows[browser->row_count++] = row;
}

static void add_growers(struct browser *browser, const struct fork *shown)
{
    const struct growth *growth = &browser->history->growth;
    for (const struct grower *each = growth->rows; each < growth->rows + growth->count; each++) {
        struct symbol identity = symbol_identity(each->owner, browser->options.owners.naming.grain);
        const struct branch *branch = find_branch(browser, shown, &identity);
        browser->rows[browser->row_count++] = (struct row){.symbol = each->owner,
                                                           .bytes = branch ? branch->bytes : 0,
                                                           .grower = each,
                                                           .via = each->via};
    }
}

/* The owners' rows say all that `top` does, and the stack is one of them. */
static msprint_error *describe_owners(struct browser *browser, bool has_mark,
                                      uint64_t *marked_whole)
{
    const struct attribution *all = &browser->attribution;
    const struct walk *walks = browser->walks;
    TRY(attribution_to_owners(&browser->attribution, &browser->owners, walks[0].tree.nodes));
    for (struct row *row = browser->rows; row < browser->rows + browser->row_count; row++) {
        if (!row_is_code(row) || !row->bytes)
            continue;
        const struct share *share = &all->shares[all->positions[row->number] - 1];
        row->symbol = share->owner;
        row->via = share->via;
    }
    struct row stack = {
        .symbol = SYMBOL_NAMED("(stack)"),
        .number = BRANCH_END,
        .bytes = headline_stack_bytes(&browser->selection, &walks[0].tree),
        .marked_bytes = has_mark ? headline_stack_bytes(&browser->selection, &walks[1].tree) : 0,
        .via = TEXT("")};
    if (stack.bytes || stack.marked_bytes)
        browser->rows[browser->row_count++] = stack;
    browser->whole = number_add_saturating(browser->whole, stack.bytes);
    *marked_whole = number_add_saturating(*marked_whole, stack.marked_bytes);
    return NULL;
}

/* With no mark, the change is the bytes. Rows that are no code come last. */
static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left;
    const struct row *b = right;
    int order = row_is_code(b) - row_is_code(a);
    order = order ? order
                  : number_compare(change_size((uint64_t[]){b->marked_bytes, b->bytes}),
                                   change_size((uint64_t[]){a->marked_bytes, a->bytes}));
    order = order ? order : number_compare(b->bytes, a->bytes);
    return order ? order : symbol_compare(&a->symbol, &b->symbol);
}

/* The row that the user chose is never folded. */
static void fold_small_rows(struct browser *browser, uint64_t whole, const struct step *chosen)
{
    double floor = (double)whole * views_threshold(browser) / 100;
    struct row folded = {
        .symbol = SYMBOL_NAMED("(below the threshold)"), .number = ROW_FOLDED, .via = TEXT("")};
    size_t kept = 0;
    for (const struct row *row = browser->rows; row < browser->rows + browser->row_count; row++) {
        if (!row_is_code(row) || (double)number_max(row->bytes, row->marked_bytes) >= floor ||
            (chosen->is_chosen && is_same(browser, row->symbol, &chosen->identity))) {
            browser->rows[kept++] = *row;
            continue;
        }
        folded.bytes += row->bytes;
        folded.marked_bytes += row->marked_bytes;
    }
    browser->folded_count = browser->row_count - kept;
    browser->row_count = kept;
    if (browser->folded_count)
        browser->rows[browser->row_count++] = folded;
}

static msprint_error *make_rows(struct browser *browser)
{
    const struct moments *moments = browser_moments(browser);
    const struct place *place = browser_place(browser);
    bool lists_growers = browser->view == VIEW_GROWTH && !place->depth;
    size_t growers = browser->history ? browser->history->growth.count : 0;
    const struct fork *shown;
    const struct fork *marked = NULL;
    uint64_t marked_whole = 0;
    browser->row_count = browser->folded_count = 0;
    TRY(walk_to_place(browser, &browser->walks[0], moments->shown, &shown, &browser->whole));
    if (moments->marked != NO_TREE && !lists_growers)
        TRY(walk_to_place(browser, &browser->walks[1], moments->marked, &marked, &marked_whole));
    if (!ARRAY_RESERVE(browser->rows, browser->row_capacity,
                       shown->count + (marked ? marked->count : 0) + growers + 2))
        return error_no_memory();
    if (lists_growers) {
        if (growers)
            add_growers(browser, shown);
        return NULL;
    }
    for (size_t i = 0; i < shown->count; i++)
        add_row(browser, &shown->branches[i], shown, marked);
    for (size_t i = 0; marked && i < marked->count; i++)
        if (!fork_find(shown, marked->branches[i].number))
            add_row(browser, &marked->branches[i], shown, marked);
    if (browser->view == VIEW_OWNERS && !place->depth)
        TRY(describe_owners(browser, marked != NULL, &marked_whole));
    qsort(browser->rows, browser->row_count, sizeof *browser->rows, compare_rows);
    fold_small_rows(browser, number_max(browser->whole, marked_whole), &place->steps[place->depth]);
    return NULL;
}

msprint_error *views_refresh(struct browser *browser)
{
    const struct place *place = browser_place(browser);
    const struct step *step = &place->steps[place->depth];
    TRY(make_rows(browser));
    browser->cursor = 0;
    for (size_t i = browser->row_count; step->is_chosen && i--;)
        if (is_same(browser, browser->rows[i].symbol, &step->identity))
            browser->cursor = i;
    return browser->page == PAGE_SOURCE ? source_page_fill(browser, &step->identity) : NULL;
}

static msprint_error *make_step(struct browser *browser, struct symbol symbol, struct step *step)
{
    struct symbol identity = symbol_identity(symbol, browser->options.owners.naming.grain);
    TRY(intern_keep(&browser->texts, &identity.name));
    TRY(intern_keep(&browser->texts, &identity.file));
    TRY(intern_keep(&browser->texts, &identity.object));
    *step = (struct step){identity, true};
    return NULL;
}

msprint_error *views_choose_row(struct browser *browser, size_t index)
{
    struct place *place = browser_place(browser);
    browser->cursor = index;
    return make_step(browser, browser->rows[index].symbol, &place->steps[place->depth]);
}

/* Where the heaviest stack through the heaviest match ends; NULL if nothing matches. */
static msprint_error *find_stack(struct browser *browser, views_matcher *matches,
                                 const msprint_node **end)
{
    const msprint_node *root = browser->walks[0].tree.nodes;
    struct symbols *symbols = &browser->owners.symbols;
    TRY(symbols_cover(symbols, root));
    bool *is_match = calloc(symbols->count + 1, sizeof *is_match);
    if (!is_match)
        return error_no_memory();
    for (size_t i = 0; i < symbols->count; i++)
        is_match[i] = matches(browser, &symbols->list[i]);
    for (const msprint_node *node = root + 1; node < root + root->span; node++)
        if (is_match[symbols_number(symbols, node)] && node->bytes > (*end ? (*end)->bytes : 0))
            *end = node;
    free(is_match);
    while (*end && !node_own_bytes(*end)) {
        const msprint_node *parent = (*end)++;
        FOR_EACH_CHILD (child, parent)
            *end = child->bytes > (*end)->bytes ? child : *end;
    }
    return NULL;
}

msprint_error *views_seek(struct browser *browser, views_matcher *matches, bool *is_found)
{
    struct walk *walk = &browser->walks[0];
    bool is_inward = browser->view == VIEW_TREE;
    const msprint_node *end = NULL;
    struct place place = {0};
    *is_found = false;
    TRY(find_stack(browser, matches, &end));
    TRY((is_inward ? fork_at_entries : fork_at_owners)(&walk->forks[0], walk->tree.nodes));
    for (; end && place.depth < MOST_STEPS; place.depth++) {
        const struct fork *fork = &walk->forks[place.depth % 2];
        const struct branch *branch = fork_find_stack(fork, end);
        if (!branch || !(branch_is_code(branch->number) || (is_inward && !place.depth)))
            return NULL;
        TRY(make_step(browser, branch->symbol, &place.steps[place.depth]));
        if (matches(browser, &branch->symbol)) {
            *is_found = true;
            *browser_place(browser) = place;
            return views_refresh(browser);
        }
        TRY(fork_follow(fork, branch, is_inward ? TO_CALLEES : TO_CALLERS, true,
                        &walk->forks[(place.depth + 1) % 2]));
    }
    return NULL;
}
