#include "render/page/names.h"

#include <stdlib.h>

enum { MOST_ABSENT_FUNCTIONS = 20000, LONGEST_TEXT = 1000, LONGEST_WHOLE_NAME = 8000 };

/* For a site that page_init has seen. */
static uint32_t symbol_of(const struct symbols *symbols, uint32_t site)
{
    return symbols->by_site[site].symbol - 1;
}

static msprint_error *learn_stack(struct page_side *side, const struct bands *bands,
                                  const struct timeline *timeline, const struct view_stack *stack)
{
    const uint32_t *sites = timeline->view->steps + stack->first;
    uint32_t symbol;
    for (size_t at = 0; at < stack->depth; at++) {
        TRY(symbols_find(&side->lines, sites[at], &symbol));
        TRY(symbols_find(&side->functions, sites[at], &symbol));
    }
    if (!stack->owner.is_known)
        return NULL;
    uint8_t band = bands->owners[timeline->owners[bands_owner_symbol(timeline->view, stack)]].band;
    TRY(symbols_find(&side->functions, sites[stack->owner.at], &symbol));
    if (band < BAND_OTHER)
        side->uses[symbol].bands |= (uint8_t)(1U << band);
    return NULL;
}

/* Finds the symbols of every stack that ever holds anything. */
static msprint_error *init_side(struct page_side *side, const struct bands *bands,
                                const struct timeline *timeline)
{
    const struct view *view = timeline->view;
    struct naming naming = view->rules.naming;
    bool is_by_line = naming.granularity == BY_LINE || naming.granularity == BY_ADDRESS;
    naming.granularity = is_by_line ? BY_SITE : BY_FUNCTION;
    *side = (struct page_side){
        .lines = {.sites = &view->sites, .naming = {BY_SITE, .full_names = true}},
        .functions = {.sites = &view->sites, .naming = naming},
        .frame_numbers = calloc(view->sites.count + 1, sizeof *side->frame_numbers),
        .uses = calloc(view->sites.count + 1, sizeof *side->uses),
    };
    if (!side->frame_numbers || !side->uses)
        return error_no_memory();
    const struct samples *peaks = &timeline->growth.history.peaks;
    for (size_t i = 0; i < peaks->length; i++)
        TRY(learn_stack(side, bands, timeline, view_stack_of(view, &peaks->list[i])));
    return NULL;
}

msprint_error *page_init(struct page *page, struct json *json, const struct export_request *request,
                         double threshold)
{
    const struct bands *bands = &page->chart.bands;
    *page = (struct page){.json = json};
    TRY(chart_init(&page->chart, request, threshold));
    for (enum side side = bands->first_side; side < SIDES; side++)
        TRY(init_side(&page->sides[side], bands, &bands->sides[side]));
    size_t line_count = page->sides[OLD].lines.count + page->sides[NEW].lines.count;
    page->frames = calloc(line_count + 1, sizeof *page->frames);
    page->owner_numbers = calloc(bands->owner_count + 1, sizeof *page->owner_numbers);
    page->owners = calloc(bands->owner_count + 1, sizeof *page->owners);
    if (!page->frames || !page->owner_numbers || !page->owners)
        return error_no_memory();
    uint32_t none;
    return intern_add(&page->whole_names, TEXT(""), &none);
}

void page_deinit(struct page *page)
{
    for (struct page_side *side = page->sides; side < page->sides + SIDES; side++) {
        symbols_deinit(&side->lines);
        symbols_deinit(&side->functions);
        free(side->frame_numbers);
        free(side->uses);
    }
    free(page->frames);
    free(page->owner_numbers);
    free(page->owners);
    intern_deinit(&page->whole_names);
    chart_deinit(&page->chart);
}

uint32_t page_frame_number(struct page *page, enum side side, uint32_t site)
{
    struct page_side *names = &page->sides[side];
    uint32_t *number = &names->frame_numbers[symbol_of(&names->lines, site)];
    if (!*number) {
        names->uses[symbol_of(&names->functions, site)].is_listed = true;
        page->frames[page->frame_count++] = (struct page_frame){names, site};
        *number = (uint32_t)page->frame_count;
    }
    return *number - 1;
}

static uint32_t owner_number(struct page *page, uint32_t owner)
{
    uint32_t *number = &page->owner_numbers[owner];
    if (!*number) {
        page->owners[page->owner_count++] = owner;
        *number = (uint32_t)page->owner_count;
    }
    return *number - 1;
}

uint32_t page_owner_number(struct page *page, enum side side, uint32_t symbol)
{
    return owner_number(page, page->chart.bands.sides[side].owners[symbol]);
}

msprint_error *page_write_whole_name(struct page *page, const struct site *site, struct text shown)
{
    uint32_t number = 0;
    if (!site->frame->is_lump && text_equals(site->name, shown) &&
        !text_equals(site->function, shown))
        TRY(intern_add(&page->whole_names, site->function, &number));
    json_number(page->json, NULL, number);
    return NULL;
}

static void write_cut_text(struct json *json, const char *key, struct text text, size_t longest)
{
    char shown[LONGEST_WHOLE_NAME + TEXT_ESCAPE_SIZE + sizeof "..."];
    size_t length = 0;
    while (text.length && length < longest) {
        char escape[TEXT_ESCAPE_SIZE];
        struct text character = text_next_printable(&text, escape);
        for (size_t i = 0; i < character.length; i++)
            shown[length++] = character.data[i];
    }
    memset(shown + length, '.', 3);
    json_text(json, key, (struct text){shown, length + (text.length ? 3 : 0)});
}

void page_write_as_is(struct page *page, const char *key, struct text text)
{
    write_cut_text(page->json, key, text, LONGEST_TEXT);
}

void page_write_text(struct page *page, const char *key, struct text text)
{
    page_write_as_is(page, key, chart_show(&page->chart, text));
}

static struct text place_of(const struct symbol *symbol)
{
    return symbol->file.length ? symbol->file : path_base_name(symbol->object);
}

void page_write_symbol(struct page *page, const struct symbol *symbol)
{
    struct json *json = page->json;
    page_write_text(page, "name", symbol->name);
    page_write_text(page, "place", place_of(symbol));
    json_number(json, "line", symbol->line);
    if (symbol->address)
        json_string(json, "address", number_address(symbol->address).string);
}

/* Its name and its place. */
static msprint_error *write_function(struct page *page, const struct symbol *function)
{
    struct buffer title = {0};
    if (text_equals(function->name, TEXT("???")))
        symbol_write_title(function, &title);
    page_write_text(page, NULL, title.length ? buffer_text(&title) : function->name);
    page_write_text(page, NULL, place_of(function));
    msprint_error *error = buffer_check(&title);
    buffer_deinit(&title);
    return error;
}

static msprint_error *write_frame(struct page *page, const struct page_frame *frame)
{
    struct json *json = page->json;
    const struct bands *bands = &page->chart.bands;
    const struct page_side *side = frame->side;
    const struct site *site = &side->lines.sites->list[frame->site];
    const struct symbol *line = &side->lines.list[symbol_of(&side->lines, frame->site)];
    uint32_t number = symbol_of(&side->functions, frame->site);
    const struct symbol *function = &side->functions.list[number];
    json_open(json, NULL, '[');
    TRY(write_function(page, function));
    json_number(json, NULL, line->line);
    json_string(json, NULL, site->frame->is_lump ? "lump" : site->is_users ? "user" : "runtime");
    json_string(json, NULL, line->address ? number_address(line->address).string : "");
    TRY(page_write_whole_name(page, site, function->name));
    json_open(json, NULL, '[');
    for (size_t band = 0; band < BAND_OTHER; band++)
        if (side->uses[number].bands >> band & 1)
            json_number(json, NULL,
                        owner_number(page, (uint32_t)(bands->by_band[band] - bands->owners)));
    json_close(json, ']');
    if (!text_equals(place_of(line), place_of(function)))
        page_write_text(page, NULL, place_of(line));
    json_close(json, ']');
    return NULL;
}

/* So that a search can tell what was left out from what is not in the profile. */
static msprint_error *write_absent_functions(struct page *page)
{
    size_t count = 0;
    json_open(page->json, "absentFunctions", '[');
    for (const struct page_side *side = page->sides; side < page->sides + SIDES; side++)
        for (size_t i = 0; i < side->functions.count; i++) {
            if (side->uses[i].is_listed || ++count > MOST_ABSENT_FUNCTIONS)
                continue;
            json_open(page->json, NULL, '[');
            TRY(write_function(page, &side->functions.list[i]));
            json_close(page->json, ']');
        }
    json_close(page->json, ']');
    json_bool(page->json, "hasEveryFunction", count <= MOST_ABSENT_FUNCTIONS);
    return NULL;
}

msprint_error *page_write_names(struct page *page)
{
    struct json *json = page->json;
    json_bool(json, "byLine", page->sides[NEW].functions.naming.granularity == BY_SITE);
    json_open(json, "frames", '[');
    for (size_t i = 0; i < page->frame_count; i++)
        TRY(write_frame(page, &page->frames[i]));
    json_close(json, ']');
    json_open(json, "wholeNames", '[');
    for (size_t i = 0; i < page->whole_names.count; i++)
        write_cut_text(json, NULL, chart_show(&page->chart, page->whole_names.strings[i]),
                       LONGEST_WHOLE_NAME);
    json_close(json, ']');
    TRY(write_absent_functions(page));
    json_open(json, "owners", '[');
    for (size_t i = 0; i < page->owner_count; i++) {
        const struct band_owner *owner = &page->chart.bands.owners[page->owners[i]];
        json_open(json, NULL, '{');
        page_write_symbol(page, &owner->symbol);
        json_number(json, "band", owner->band);
        json_close(json, '}');
    }
    json_close(json, ']');
    return NULL;
}
