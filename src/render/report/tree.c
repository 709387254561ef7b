#include "render/report/tree.h"

#include "base/number.h"
#include "model/frame.h"

#include <stdlib.h>

/* Keeps the floor below the threshold, however the two were rounded. */
#define ROUNDING_MARGIN 0.99999

/* A node that was printed, and whose subtree is still being read. */
struct shown_node {
    uint64_t hidden_bytes;
    uint64_t hidden_count;
    unsigned depth;
};

struct tree_printer {
    const struct report_options *options;
    struct writer *out;
    uint64_t total;
    double threshold;
    uint64_t floor; /* a node with fewer bytes is surely hidden */
    /* "->12.34% (1,234B)", kept because most nodes have the bytes of the one before. */
    char figures[2 * sizeof(struct numeral)];
    size_t figures_length;
    uint64_t figures_bytes;
    struct buffer scratch;
    struct shown_node *top; /* shown[0] is a stand-in for the root's parent */
    struct shown_node shown[LIMIT_DEPTH + 2];
    char indent[2 * (LIMIT_DEPTH + 1)]; /* two bytes a level; the root's two are never printed */
};

struct tree_printer *tree_printer_create(const struct report_options *options)
{
    struct tree_printer *printer = malloc(sizeof *printer);
    if (printer) {
        printer->options = options;
        printer->scratch = (struct buffer){0};
    }
    return printer;
}

void tree_printer_destroy(struct tree_printer *printer)
{
    if (printer)
        buffer_deinit(&printer->scratch);
    free(printer);
}

uint64_t tree_printer_begin(struct tree_printer *printer, const msprint_profile *profile,
                            const struct snapshot *snapshot, struct writer *out)
{
    double asked = printer->options->threshold;
    printer->out = out;
    printer->total = snapshot_total(snapshot);
    printer->threshold =
        asked > profile->provenance.report_threshold ? asked : profile->provenance.report_threshold;
    printer->floor =
        (uint64_t)((double)printer->total * printer->threshold / 100 * ROUNDING_MARGIN);
    printer->figures_length = 0;
    printer->top = printer->shown;
    *printer->top = (struct shown_node){0};
    return printer->floor;
}

/* As ms_print has it: an exact integer where it can be, otherwise a quotient of doubles. */
static double share_of(uint64_t bytes, uint64_t total)
{
    uint64_t product;
    if (!total)
        return 0;
    if (__builtin_mul_overflow(bytes, 100U, &product)) {
        double real_product = 100 * (double)bytes;
        return real_product / (double)total;
    }
    if (product >> 53 && product % total == 0) {
        uint64_t quotient = product / total;
        return (double)quotient;
    }
    return (double)product / (double)total;
}

/* As printf's "%05.2f". */
static struct numeral percentage(double share)
{
    struct numeral numeral = number_fixed(share, 2);
    if (numeral.length == 4) {
        memmove(numeral.string + 1, numeral.string, 5);
        numeral.string[0] = '0';
        numeral.length++;
    }
    return numeral;
}

static struct text figures_of(struct tree_printer *printer, uint64_t bytes)
{
    if (!printer->figures_length || bytes != printer->figures_bytes) {
        struct numeral share = percentage(share_of(bytes, printer->total));
        struct numeral size = number_grouped(bytes);
        char *end = stpcpy(stpcpy(printer->figures, "->"), share.string);
        end = stpcpy(stpcpy(stpcpy(end, "% ("), size.string), "B)");
        printer->figures_length = (size_t)(end - printer->figures);
        printer->figures_bytes = bytes;
    }
    return (struct text){printer->figures, printer->figures_length};
}

static void write_indent(const struct tree_printer *printer, unsigned depth)
{
    writer_put(printer->out, printer->indent + 2, 2 * (size_t)depth);
}

static void write_lump(struct tree_printer *printer, const struct shown_node *parent)
{
    struct writer *out = printer->out;
    write_indent(printer, parent->depth);
    writer_text(out, figures_of(printer, parent->hidden_bytes));
    writer_text(out, TEXT(" in "));
    writer_number(out, parent->hidden_count);
    writer_text(out, TEXT("+ places, all below ms_print's threshold ("));
    writer_string(out, percentage(printer->threshold).string);
    writer_text(out, TEXT("%)\n"));
    write_indent(printer, parent->depth);
    writer_byte(out, '\n');
}

/* Finishes the shown nodes at this depth and deeper. */
static void close_from(struct tree_printer *printer, unsigned depth)
{
    for (; printer->top > printer->shown && printer->top->depth >= depth; printer->top--)
        if (printer->top->hidden_count)
            write_lump(printer, printer->top);
}

static struct text short_label(struct tree_printer *printer, struct text label)
{
    struct frame frame = frame_parse(label);
    if (!frame.has_address)
        return label;
    struct buffer *scratch = &printer->scratch;
    buffer_truncate(scratch, 0);
    buffer_append_text(scratch, TEXT(" "));
    frame_short_name(&frame, scratch);
    if (frame.file.length)
        buffer_format(scratch, " (%.*s%s%s)", TEXT_ARGS(frame.file), frame.line ? ":" : "",
                      frame.line ? number_plain(frame.line).string : "");
    else if (frame.object.length)
        buffer_format(scratch, " (in %.*s)", TEXT_ARGS(frame.object));
    writer_fail(printer->out, buffer_check(scratch));
    return buffer_text(scratch);
}

static void show(struct tree_printer *printer, const struct node_record *record)
{
    struct writer *out = printer->out;
    struct text figures = figures_of(printer, record->bytes);
    struct text label = record_label(record);
    if (printer->options->names == NAMES_CUT_AT_HASH)
        label = text_before(label, '#');
    else if (printer->options->names == NAMES_SHORT)
        label = short_label(printer, label);
    if (record->depth)
        write_indent(printer, record->depth - 1U);
    writer_text(out, record->depth ? figures : text_from(figures, 2));
    writer_text(out, label);
    writer_byte(out, '\n');
    if (record->flags & NODE_LEAF) {
        write_indent(printer, record->depth);
        writer_byte(out, '\n');
    }
    *++printer->top = (struct shown_node){.depth = record->depth};
}

static bool is_shown(const struct tree_printer *printer, const struct node_record *record)
{
    if (record->flags & NODE_REPORT_LUMP)
        return false;
    return record->depth == 0 || printer->threshold == 0 ||
           (record->bytes >= printer->floor &&
            share_of(record->bytes, printer->total) >= printer->threshold);
}

static void extend_indent(char *indent, const struct node_record *record)
{
    memcpy(indent + 2 * (size_t)record->depth, record->flags & NODE_LAST ? "  " : "| ", 2);
}

static void add_record(struct tree_printer *printer, const struct node_record *record)
{
    close_from(printer, record->depth);
    extend_indent(printer->indent, record);
    struct shown_node *parent = printer->top;
    if (is_shown(printer, record)) {
        show(printer, record);
    } else if (parent->depth + 1 == record->depth) {
        uint64_t count =
            record->flags & NODE_REPORT_LUMP ? frame_parse(record_label(record)).places : 1;
        parent->hidden_count = number_add_saturating(parent->hidden_count, count);
        parent->hidden_bytes = number_add_saturating(parent->hidden_bytes, record->bytes);
    }
}

void tree_printer_add(struct tree_printer *printer, const struct node_record *records, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_record(printer, &records[i]);
}

void tree_printer_end(struct tree_printer *printer)
{
    close_from(printer, 0);
}
