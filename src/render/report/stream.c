#include "render/report/stream.h"

#include "base/spool.h"
#include "render/report/tree.h"

#include <stdlib.h>

enum { SPOOL_SIZE = 2 * 1024 * 1024, PART_SPOOL_SIZE = 1024 * 1024 };

/* The trees of one part of the file, as printed. */
struct printed {
    struct spool spool;
    struct tree_printer *printer;
    uint64_t *ends; /* where each whole tree ends in the spool */
    size_t count;
    size_t capacity;
    struct printed *next; /* the part that was joined after this one; owned */
};

static void destroy(void *state)
{
    for (struct printed *printed = state, *next; printed; printed = next) {
        next = printed->next;
        spool_deinit(&printed->spool);
        tree_printer_destroy(printed->printer);
        free(printed->ends);
        free(printed);
    }
}

static msprint_error *create(struct collector *collector)
{
    const struct report_options *options = collector->plan.settings;
    struct printed *printed = calloc(1, sizeof *printed);
    if (!printed)
        return error_no_memory();
    collector->state = printed;
    size_t usual_size = collector->is_part ? PART_SPOOL_SIZE : SPOOL_SIZE;
    TRY(spool_init(&printed->spool, options->spool_size ? options->spool_size : usual_size));
    printed->printer = tree_printer_create(options);
    return printed->printer ? NULL : error_no_memory();
}

static struct printed *last_part(const struct collector *collector)
{
    struct printed *printed = collector->state;
    while (printed->next)
        printed = printed->next;
    return printed;
}

static bool begin(struct collector *collector)
{
    struct printed *printed = last_part(collector);
    collector->floor = tree_printer_begin(printed->printer, collector->profile, &collector->current,
                                          &printed->spool.writer);
    return true;
}

static msprint_error *add_nodes(struct collector *collector, const struct node_record *records,
                                size_t count)
{
    struct printed *printed = last_part(collector);
    tree_printer_add(printed->printer, records, count);
    return writer_check(&printed->spool.writer);
}

static msprint_error *end(struct collector *collector)
{
    struct printed *printed = last_part(collector);
    tree_printer_end(printed->printer);
    if (!ARRAY_RESERVE(printed->ends, printed->capacity, printed->count + 1))
        return error_no_memory();
    printed->ends[printed->count++] = writer_position(&printed->spool.writer);
    return writer_check(&printed->spool.writer);
}

static msprint_error *join(struct collector *collector, struct collector *part)
{
    last_part(collector)->next = part->state;
    part->state = NULL;
    return NULL;
}

struct collector_plan report_stream_plan(const struct report_options *options)
{
    static const struct tree_sink sink = {create, destroy, begin, add_nodes, end, join};
    bool prints_trees = !options->only_chosen_trees || options->chosen_count;
    return (struct collector_plan){.sink = prints_trees ? &sink : NULL, .settings = options};
}

static void copy_tree(void *context, const struct snapshot *snapshot, struct writer *out)
{
    const struct printed *printed = context;
    size_t index = snapshot->tree_index;
    for (; index >= printed->count; printed = printed->next)
        index -= printed->count;
    spool_copy(&printed->spool, index ? printed->ends[index - 1] : 0, printed->ends[index], out);
}

void report_stream_write(const struct collector *collector, const struct selection *selection,
                         struct writer *out)
{
    report_lay_out(selection, collector->plan.settings, copy_tree, collector->state, out);
}
