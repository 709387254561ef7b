#include "tui/source_page.h"

#include <stdlib.h>

void source_page_clear(struct source_page *page)
{
    listing_deinit(&page->listing);
    free(page->lines);
    *page = (struct source_page){.code = {"", TEXT("")}};
}

/* A row that is a whole file or object stands for its heaviest function. */
static bool stands_for(const struct step *row, enum granularity granularity,
                       const struct symbol *function)
{
    bool is_whole = granularity == BY_FILE || granularity == BY_OBJECT;
    return (is_whole || text_equals(row->identity.name, function->name)) &&
           (text_equals(row->identity.file, function->file) ||
            text_equals(row->file, function->file)) &&
           text_equals(row->identity.object, function->object);
}

msprint_error *source_page_fill(struct source_page *page, struct view *view,
                                const struct view_tree *tree, const struct step *row,
                                struct source_reader reader, struct warnings *warnings)
{
    source_page_clear(page);
    TRY(listing_init(&page->listing, view, tree));
    for (size_t i = 0; !page->function && i < page->listing.count; i++)
        if (stands_for(row, view->rules.naming.granularity, &page->listing.functions[i].symbol))
            page->function = &page->listing.functions[i];
    if (!page->function)
        return NULL;
    TRY(reader.read(reader.context, page->function, &page->code, warnings));
    struct excerpt line = {
        .function = page->function, .rest = page->code.text, .around = UINT64_MAX};
    while (excerpt_next(&line)) {
        if (!ARRAY_RESERVE(page->lines, page->capacity, page->count + 1))
            return error_no_memory();
        page->lines[page->count++] = line;
    }
    return NULL;
}

size_t source_page_find(const struct source_page *page, const struct symbol *row)
{
    if (!page->count)
        return 0;
    const struct symbol *function = &page->function->symbol;
    uint64_t line =
        row->line && text_equals(row->file, function->file) ? row->line : function->line;
    /* All that it owns may be in a header that it inlined. */
    line = line ? line : page->function->lines->number;
    size_t index = 0;
    while (index + 1 < page->count && page->lines[index + 1].number <= line)
        index++;
    return index;
}
