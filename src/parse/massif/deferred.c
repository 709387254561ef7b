#include "parse/massif/deferred.h"

#include "model/store.h"
#include "parse/massif/tree.h"

#include <stdlib.h>

static msprint_error *read_tree(const struct origin *origin, const struct stored_tree *noted,
                                struct tree_parser *parser, struct collector *collector)
{
    struct origin copy;
    struct lines lines;
    origin_clone(&copy, origin, noted->position);
    lines_init(&lines, &copy.stream, 0);
    collector_begin_tree(collector, &noted->snapshot);
    /* The first reading has checked it. */
    msprint_error *error = tree_parser_run(parser, &lines, collector, true);
    lines_deinit(&lines);
    origin_close(&copy);
    return error ? error : collector_end_tree(collector);
}

msprint_error *deferred_read(const struct origin *origin, struct collector *collector)
{
    msprint_profile *profile = collector->profile;
    struct stored_tree noted[STORE_MOST_TREES];
    size_t count = profile->tree_count;
    for (size_t i = 0; i < count; i++)
        noted[i] = profile->trees[i];
    profile->tree_count = 0;
    collector->defers_trees = false;
    struct tree_parser *parser = tree_parser_create();
    msprint_error *error = parser ? NULL : error_no_memory();
    for (size_t i = 0; !error && i < count; i++)
        error = read_tree(origin, &noted[i], parser, collector);
    free(parser);
    return error;
}
