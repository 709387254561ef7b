/* cmocka, and the assertions that the unit tests share. */
#ifndef SUPPORT_UNIT_H
#define SUPPORT_UNIT_H

#include "analyze/view.h"
#include "support/exercise.h"
#include "support/random_profile.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* The start of a profile, and a snapshot whose heap is its total. All arguments are strings. */
#define HEADER "desc: (none)\ncmd: ./demo\ntime_unit: i\n"
#define SNAPSHOT(number, time, heap, kind)                                                         \
    "snapshot=" number "\ntime=" time "\nmem_heap_B=" heap                                         \
    "\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=" kind "\n"

#define DEFAULT_READ ((struct read_options){0})

/* Both destroy the error. */
void assert_ok(msprint_error *error);
void assert_fails(msprint_error *error, const char *part_of_message);
void assert_text(struct text got, struct text wanted);
void assert_holds(struct text text, const char *part);

/* With every tree; the caller destroys it. */
msprint_profile *must_load(struct text input);
/* An input with one selection of it, and its view by function. Must not move once initialized. */
struct selected {
    msprint_profile *profile;
    struct selection selection;
    struct view view;
};
/* NULL options select all. */
struct selection *must_select(struct selected *selected, struct text input,
                              const struct selection_options *options);
void selected_deinit(struct selected *selected);

static inline struct text profile_label(const msprint_profile *profile, const msprint_node *node)
{
    return node_frame(node, &profile->frames)->label;
}

/* Appends the file of this path below the top of the source tree. */
void must_read_file(const char *path, struct buffer *out);
/* Appends one gzip member. */
void must_gzip(struct text plain, struct buffer *out);

#endif
