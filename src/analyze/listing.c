#include "analyze/listing.h"

#include "base/number.h"

#include <stdlib.h>

enum { TAB_WIDTH = 4 };

/* One tree at one grain. */
struct grain_shares {
    struct owners owners;
    struct attribution owned;
    struct attribution through;
};

static msprint_error *attribute(struct grain_shares *shares, const struct frames *frames,
                                const msprint_node *root, struct owner_rules rules,
                                enum grain grain)
{
    rules.naming.grain = grain;
    owners_init(&shares->owners, frames, &rules);
    TRY(attribution_to_owners(&shares->owned, &shares->owners, root));
    return attribution_to_frames(&shares->through, &shares->owners, root);
}

static void shares_deinit(struct grain_shares *shares)
{
    owners_deinit(&shares->owners);
    attribution_deinit(&shares->owned);
    attribution_deinit(&shares->through);
}

/* One of 0 bytes if it has none. */
static struct share share_of(const struct attribution *attribution, uint32_t number)
{
    uint32_t position =
        number < attribution->position_capacity ? attribution->positions[number] : 0;
    return position ? attribution->shares[position - 1] : (struct share){0};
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

static void add_lines(struct listing *listing, const struct grain_shares *functions,
                      const struct grain_shares *lines)
{
    size_t count = 0;
    for (size_t i = 0; i < lines->through.count; i++) {
        const struct share *through = &lines->through.shares[i];
        uint32_t function = symbols_number(&functions->owners.symbols, through->site);
        if (through->owner.line)
            listing->lines[count++] = (struct listed_line){
                through->owner.line, share_of(&lines->owned, through->number).bytes, through->bytes,
                functions->through.positions[function] - 1};
    }
    qsort(listing->lines, count, sizeof *listing->lines, compare_lines);
    while (count--) {
        struct listed_function *function = &listing->functions[listing->lines[count].function];
        function->lines = &listing->lines[count];
        function->line_count++;
    }
}

static msprint_error *list(struct listing *listing, const struct grain_shares *functions,
                           const struct grain_shares *lines)
{
    listing->functions =
        calloc(functions->through.count + functions->owned.count + 1, sizeof *listing->functions);
    listing->lines = calloc(lines->through.count + 1, sizeof *listing->lines);
    if (!listing->functions || !listing->lines)
        return error_no_memory();
    for (; listing->count < functions->through.count; listing->count++) {
        const struct share *through = &functions->through.shares[listing->count];
        struct share owned = share_of(&functions->owned, through->number);
        listing->functions[listing->count] = (struct listed_function){
            .symbol = owned.bytes ? owned.owner : through->owner,
            .owned = owned.bytes,
            .bytes = through->bytes,
            .is_runtime =
                node_frame(through->site, functions->owners.symbols.frames)->code == CODE_RUNTIME};
    }
    /* Such as "(loader mappings)", which owns bytes but is no frame. */
    for (size_t i = 0; i < functions->owned.count; i++) {
        const struct share *owned = &functions->owned.shares[i];
        if (!share_of(&functions->through, owned->number).bytes)
            listing->functions[listing->count++] = (struct listed_function){
                .symbol = owned->owner, .owned = owned->bytes, .bytes = owned->bytes};
    }
    add_lines(listing, functions, lines);
    qsort(listing->functions, listing->count, sizeof *listing->functions, compare_functions);
    return NULL;
}

msprint_error *listing_init(struct listing *listing, const struct frames *frames,
                            const msprint_node *root, const struct owner_rules *rules)
{
    *listing = (struct listing){.total = root->bytes};
    struct grain_shares functions = {0};
    struct grain_shares lines = {0};
    msprint_error *error = attribute(&functions, frames, root, *rules, BY_FUNCTION);
    error = error ? error : attribute(&lines, frames, root, *rules, BY_LINE);
    error = error ? error : list(listing, &functions, &lines);
    shares_deinit(&functions);
    shares_deinit(&lines);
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
