/* The frames and owners that the page's trees refer to by number. page/data.js describes them. */
#ifndef RENDER_PAGE_NAMES_H
#define RENDER_PAGE_NAMES_H

#include "render/json.h"
#include "render/page/chart.h"

/* What is known of one side's frames. */
struct side_names {
    struct symbols functions; /* or lines, if the owners are lines */
    struct function_use {
        uint8_t bands; /* a bit for each band whose owner is charged here */
        bool is_listed;
    } * uses; /* by function */
    size_t use_capacity;
    uint32_t *frames; /* by frame: its number on the page + 1 */
    size_t frame_capacity;
    uint32_t *owners; /* likewise, by owner */
};

/* Things are numbered in the order of their first use, so that the page lists only those. */
struct page_names {
    const struct chart *chart;
    struct side_names sides[SIDES];
    struct listed_frame *frames;
    size_t frame_count;
    size_t frame_capacity;
    struct listed_owner *owners;
    size_t owner_count;
    uint64_t cost;         /* about how many bytes the frames will take to write */
    bool has_unread_trees; /* so that some functions may not have been met */
};

/* Deinit it even after a failure. */
msprint_error *page_names_init(struct page_names *names, const struct chart *chart);
void page_names_deinit(struct page_names *names);

/* Must come before any use of a tree's frames. */
msprint_error *page_names_cover(struct page_names *names, enum side side, const msprint_node *root);
/* About how many bytes the frame would add to the page. */
uint64_t page_frame_cost(const struct page_names *names, enum side side, const msprint_node *node);
/* A prominent frame is among the first to get its whole name. */
uint32_t page_frame_number(struct page_names *names, enum side side, const msprint_node *node,
                           bool is_prominent);
/* An owner that both sides have has one number. */
uint32_t page_owner_number(struct page_names *names, enum side side, uint32_t owner);

/* The members from "wholeNames" to "owners". */
msprint_error *page_write_names(struct json *json, struct page_names *names);

/* Cuts a text that is too long for a page, and marks the cut. */
void page_write_text(struct json *json, const char *key, struct text text);
/* The members "name", "place", "line" and, if that tells it from others, "address". */
void page_write_symbol(struct json *json, const struct symbol *symbol);

#endif
