#include "analyze/listing.h"

#include "base/number.h"

#include <stdlib.h>

enum { TAB_WIDTH = 4 };

/* One tree at one granularity. */
struct grouping {
    struct symbols symbols;
    struct call_tree owned;
    struct call_tree through;
    struct pair {
        uint32_t owned; /* nodes, or CALL_ROOT */
        uint32_t through;
        uint32_t function; /* its index in the listing */
    } * by_symbol;
};

static msprint_error *group(struct grouping *grouping, struct view *view,
                            const struct view_tree *tree, enum granularity granularity)
{
    struct symbols *symbols = &grouping->symbols;
    *symbols = (struct symbols){.sites = &view->sites,
                                .naming = {granularity, view->rules.naming.full_names}};
    TRY(call_tree_fill(&grouping->owned, view, tree, (struct call_shape){.symbols = symbols}));
    TRY(call_tree_fill(&grouping->through, view, tree,
                       (struct call_shape){.start = FROM_ALL_FRAMES, .symbols = symbols}));
    if (!(grouping->by_symbol = calloc(symbols->count + 1, sizeof *grouping->by_symbol)))
        return error_no_memory();
    FOR_EACH_CALL (node, &grouping->owned, CALL_ROOT)
        if (call_is_code(grouping->owned.nodes[node].key) && call_amount(&grouping->owned, node))
            grouping->by_symbol[grouping->owned.nodes[node].key].owned = node;
    FOR_EACH_CALL (node, &grouping->through, CALL_ROOT)
        if (call_is_code(grouping->through.nodes[node].key) &&
            call_amount(&grouping->through, node))
            grouping->by_symbol[grouping->through.nodes[node].key].through = node;
    return NULL;
}

static void grouping_deinit(struct grouping *grouping)
{
    symbols_deinit(&grouping->symbols);
    call_tree_deinit(&grouping->owned);
    call_tree_deinit(&grouping->through);
    free(grouping->by_symbol);
}

static int compare_lines(const void *left, const void *right)
{
    const struct listed_line *a = left;
    const struct listed_line *b = right;
    return a->function != b->function ? number_compare(a->function, b->function)
                                      : number_compare(a->number, b->number);
}

static int compare_functions(const void *left, const void *right)
{
    const struct listed_function *a = left;
    const struct listed_function *b = right;
    int order = number_compare(b->owned, a->owned);
    order = order ? order : number_compare(b->bytes, a->bytes);
    return order ? order : symbol_compare(&a->symbol, &b->symbol);
}

static void add_functions(struct listing *listing, struct grouping *functions)
{
    const struct site *sites = functions->symbols.sites->list;
    for (size_t symbol = 0; symbol < functions->symbols.count; symbol++) {
        struct pair *pair = &functions->by_symbol[symbol];
        if (!pair->owned && !pair->through)
            continue;
        uint64_t owned = pair->owned ? call_amount(&functions->owned, pair->owned) : 0;
        pair->function = (uint32_t)listing->count;
        /* Overhead such as "(loader mappings)" owns bytes, but is no frame for them to pass. */
        listing->functions[listing->count++] = (struct listed_function){
            .symbol = owned ? call_symbol(&functions->owned, pair->owned)
                            : call_symbol(&functions->through, pair->through),
            .owned = owned,
            .bytes = pair->through ? call_amount(&functions->through, pair->through) : owned,
            .is_runtime = pair->through &&
                          sites[functions->through.nodes[pair->through].site].code == CODE_RUNTIME};
    }
}

static msprint_error *add_lines(struct listing *listing, struct grouping *functions,
                                const struct grouping *lines)
{
    size_t count = 0;
    for (size_t symbol = 0; symbol < lines->symbols.count; symbol++) {
        struct pair line = lines->by_symbol[symbol];
        if (!line.through)
            continue;
        uint32_t site = lines->through.nodes[line.through].site;
        uint32_t function;
        TRY(symbols_find(&functions->symbols, site, &function));
        uint64_t number = symbols_place(&functions->symbols, function, site).line;
        if (number)
            listing->lines[count++] = (struct listed_line){
                number, line.owned ? call_amount(&lines->owned, line.owned) : 0,
                call_amount(&lines->through, line.through),
                functions->by_symbol[function].function};
    }
    qsort(listing->lines, count, sizeof *listing->lines, compare_lines);
    while (count--) {
        struct listed_function *function = &listing->functions[listing->lines[count].function];
        function->lines = &listing->lines[count];
        function->line_count++;
    }
    return NULL;
}

static msprint_error *list(struct listing *listing, struct grouping *functions,
                           const struct grouping *lines)
{
    listing->functions = calloc(functions->symbols.count + 1, sizeof *listing->functions);
    listing->lines = calloc(lines->symbols.count + 1, sizeof *listing->lines);
    if (!listing->functions || !listing->lines)
        return error_no_memory();
    add_functions(listing, functions);
    TRY(add_lines(listing, functions, lines));
    qsort(listing->functions, listing->count, sizeof *listing->functions, compare_functions);
    return NULL;
}

msprint_error *listing_init(struct listing *listing, struct view *view,
                            const struct view_tree *tree)
{
    *listing = (struct listing){0};
    struct grouping functions = {0};
    struct grouping lines = {0};
    msprint_error *error = group(&functions, view, tree, BY_FUNCTION);
    error = error ? error : group(&lines, view, tree, BY_LINE);
    error = error ? error : list(listing, &functions, &lines);
    grouping_deinit(&functions);
    grouping_deinit(&lines);
    return error;
}

void listing_deinit(struct listing *listing)
{
    free(listing->functions);
    free(listing->lines);
}

bool excerpt_next(struct excerpt *excerpt)
{
    const struct listed_function *function = excerpt->function;
    const struct listed_line *lines = function->lines;
    size_t given = excerpt->lines_given;
    uint64_t last = excerpt->number;
    bool has_more = given < function->line_count;
    bool trails = given && last - lines[given - 1].number < excerpt->around && excerpt->rest.length;
    if (!trails && !has_more)
        return false;
    uint64_t wanted = last + 1;
    if (!trails && lines[given].number - wanted > excerpt->around)
        wanted = lines[given].number - excerpt->around;
    for (; excerpt->number + 1 < wanted && excerpt->rest.length; excerpt->number++)
        text_split(&excerpt->rest, '\n');
    excerpt->has_text = excerpt->rest.length;
    excerpt->text = text_trim_end(text_split(&excerpt->rest, '\n'));
    excerpt->number = excerpt->has_text ? wanted : lines[given].number;
    excerpt->follows_gap = given && excerpt->has_text && wanted != last + 1;
    excerpt->line = has_more && lines[given].number == excerpt->number ? &lines[given] : NULL;
    excerpt->lines_given += excerpt->line != NULL;
    return true;
}

void excerpt_write_text(const struct excerpt *excerpt, struct buffer *out)
{
    size_t start = out->length;
    for (struct text rest = excerpt->text; rest.length;) {
        buffer_append_text(out, text_split(&rest, '\t'));
        if (rest.length)
            buffer_format(out, "%*s", (int)(TAB_WIDTH - (out->length - start) % TAB_WIDTH), "");
    }
}
