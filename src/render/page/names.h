/*
 * The texts of the HTML page. Frames, owners and whole names are numbered as the page uses them,
 * and only those are listed at its end. page/data.js describes what is written.
 */
#ifndef RENDER_PAGE_NAMES_H
#define RENDER_PAGE_NAMES_H

#include "render/json.h"
#include "render/page/chart.h"

struct page_side {
    struct symbols lines;     /* the page's frames, and the nodes from the allocator outward */
    struct symbols functions; /* the nodes from the outermost caller; lines if the owners are */
    uint32_t *frame_numbers;  /* by line: its number on the page + 1 */
    struct function_use {
        uint8_t bands; /* a bit for each band whose owner is charged here */
        bool is_listed;
    } * uses; /* by function */
};

/* The page's data in one count, while it is written. Must not move once initialized. */
struct page {
    struct json *json;
    struct chart chart;
    struct page_side sides[SIDES];
    struct page_frame {
        const struct page_side *side;
        uint32_t site;
    } * frames; /* by number */
    size_t frame_count;
    uint32_t *owner_numbers; /* by index in the bands' owners: its number on the page + 1 */
    uint32_t *owners;        /* the reverse */
    size_t owner_count;
    struct intern whole_names;
};

/* The threshold is chart_init's. Deinit the page even after a failure. */
msprint_error *page_init(struct page *page, struct json *json, const struct export_request *request,
                         double threshold);
void page_deinit(struct page *page);

/* For a site of a stack that holds something. */
uint32_t page_frame_number(struct page *page, enum side side, uint32_t site);
/* For an owner's symbol in a side's view. */
uint32_t page_owner_number(struct page *page, enum side side, uint32_t symbol);
/* Writes the number of the site's whole name; 0 unless the shown name is its short one. */
msprint_error *page_write_whole_name(struct page *page, const struct site *site, struct text shown);
/* Writes the members from "byLine" to "owners". Nothing may be numbered after this. */
msprint_error *page_write_names(struct page *page);

/* Cuts a text that is too long for a page, and marks the cut. */
void page_write_as_is(struct page *page, const char *key, struct text text);
/* Likewise, and leaves out the sender's folders. */
void page_write_text(struct page *page, const char *key, struct text text);
/* The members "name", "place", "line" and, if the symbol has one, "address". */
void page_write_symbol(struct page *page, const struct symbol *symbol);

#endif
