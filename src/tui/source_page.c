#include "tui/source_page.h"

#include <stdlib.h>

void source_page_clear(struct source_page *page)
{
    listing_deinit(&page->listing);
    free(page->lines);
    *page = (struct source_page){.code = {"", TEXT("")}};
}

/* A row that is a whole file or object stands for its heaviest function. */
static bool stands_for(const struct symbol *row, enum grain grain, const struct symbol *function)
{
    bool is_whole = grain == BY_FILE || grain == BY_OBJECT;
    return text_equals(row->file, function->file) && text_equals(row->object, function->object) &&
           (is_whole || text_equals(row->name, function->name));
}

msprint_error *source_page_fill(struct browser *browser, const struct symbol *function)
{
    struct source_page *page = &browser->source;
    const struct browser_options *options = &browser->options;
    source_page_clear(page);
    TRY(listing_init(&page->listing, &browser->selection.frames, browser->walks[0].tree.nodes,
                     &options->owners));
    for (size_t i = page->listing.count; i--;)
        if (stands_for(function, options->owners.naming.grain, &page->listing.functions[i].symbol))
            page->function = &page->listing.functions[i];
    if (!page->function)
        return NULL;
    struct warnings doubts = {0};
    msprint_error *error =
        options->sources.read(options->sources.context, page->function, &page->code, &doubts);
    browser_say_warnings(browser, &doubts);
    warnings_deinit(&doubts);
    TRY(error);
    struct excerpt line = {
        .function = page->function, .rest = page->code.text, .around = UINT64_MAX};
    while (excerpt_next(&line)) {
        if (!ARRAY_RESERVE(page->lines, page->capacity, page->count + 1))
            return error_no_memory();
        page->lines[page->count++] = line;
    }
    if (browser->page_cursor >= page->count)
        browser->page_cursor = page->count ? page->count - 1 : 0;
    return NULL;
}
