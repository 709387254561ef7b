#include "render/report/report.h"

#include "analyze/tree_reader.h"
#include "render/report/graph.h"
#include "render/report/tree.h"

#include <inttypes.h>
#include <stdlib.h>

enum { RULE_WIDTH = 80, COLUMNS = 6 };

static void write_rule(struct writer *out)
{
    writer_repeat(out, '-', RULE_WIDTH);
    writer_byte(out, '\n');
}

static struct text without_comment(struct text line, const struct report_options *options)
{
    return options->names == NAMES_CUT_AT_HASH ? text_before(line, '#') : line;
}

/* Each line that is not blank, and then a line feed. The key that starts a line is left out. */
static void write_further_lines(struct text lines, struct text key,
                                const struct report_options *options, struct writer *out)
{
    while (lines.length) {
        struct text line = without_comment(text_split(&lines, '\n'), options);
        if (!text_trim(line).length)
            continue;
        text_take(&line, key);
        writer_text(out, line);
        writer_byte(out, '\n');
    }
}

static void write_header(const struct header *header, const struct report_options *options,
                         struct writer *out)
{
    struct text command = buffer_text(&header->command);
    write_rule(out);
    writer_string(out, "Command:            ");
    writer_text(out, without_comment(text_split(&command, '\n'), options));
    writer_byte(out, '\n');
    write_further_lines(command, TEXT(""), options, out);
    writer_string(out, "Massif arguments:  ");
    write_further_lines(buffer_text(&header->description), TEXT("desc:"), options, out);
    writer_string(out, "ms_print arguments:");
    writer_repeat(out, ' ', options->arguments.length > 0);
    writer_text(out, options->arguments);
    writer_byte(out, '\n');
    write_rule(out);
    writer_string(out, "\n\n");
}

static bool lists_by_number(const struct selection *selection)
{
    return selection_has_window(&selection->options) || selection->profile->lists_by_number;
}

/*
 * ms_print takes the number of the marked snapshot for its position. In a window that would be
 * wrong even for Massif's own files, so there each snapshot is found and listed by its number.
 */
static uint64_t marked_position(const struct selection *selection)
{
    const struct snapshot *marked =
        snapshots_marked(selection->snapshots, selection->snapshot_count);
    if (!marked)
        return UINT64_MAX;
    return lists_by_number(selection) ? (uint64_t)(marked - selection->snapshots) : marked->number;
}

static void write_list(const struct selection *selection, uint64_t marked, struct writer *out)
{
    writer_string(out, "\nNumber of snapshots: ");
    writer_number(out, selection->snapshot_count);
    writer_string(out, "\n Detailed snapshots: [");
    const char *separator = "";
    for (size_t i = 0; i < selection->snapshot_count; i++) {
        if (selection->snapshots[i].kind == SNAPSHOT_PLAIN)
            continue;
        writer_string(out, separator);
        writer_number(out, lists_by_number(selection) ? selection->snapshots[i].number : i);
        writer_string(out, i == marked ? " (peak)" : "");
        separator = ", ";
    }
    writer_string(out, "]\n\n");
}

static void write_cells(const char *const cells[COLUMNS], struct writer *out)
{
    static const size_t widths[COLUMNS] = {3, 14, 16, 16, 13, 12};
    for (size_t i = 0; i < COLUMNS; i++) {
        writer_right(out, widths[i], cells[i]);
        writer_byte(out, i + 1 < COLUMNS ? ' ' : '\n');
    }
}

static void write_table_head(enum time_unit unit, struct writer *out)
{
    static const char *const time_titles[] = {[TIME_INSTRUCTIONS] = "time(i)",
                                              [TIME_MILLISECONDS] = "time(ms)",
                                              [TIME_BYTES] = "time(B)"};
    const char *const titles[COLUMNS] = {
        "n", time_titles[unit], "total(B)", "useful-heap(B)", "extra-heap(B)", "stacks(B)",
    };
    write_rule(out);
    write_cells(titles, out);
    write_rule(out);
}

static void write_row(const struct snapshot *snapshot, struct writer *out)
{
    const struct numeral figures[COLUMNS] = {
        number_plain(snapshot->number),           number_grouped(snapshot->time),
        number_grouped(snapshot_total(snapshot)), number_grouped(snapshot->heap),
        number_grouped(snapshot->extra),          number_grouped(snapshot->stacks),
    };
    const char *cells[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        cells[i] = figures[i].string;
    write_cells(cells, out);
}

void report_lay_out(const struct selection *selection, const struct report_options *options,
                    report_tree_source *write_tree, void *context, struct writer *out)
{
    bool *is_chosen = calloc(selection->snapshot_count, sizeof *is_chosen);
    if (!is_chosen) {
        writer_fail(out, error_no_memory());
        return;
    }
    for (size_t i = 0; i < options->chosen_count; i++) {
        const struct snapshot *chosen =
            choice_find(options->chosen_trees[i], selection->snapshots, selection->snapshot_count);
        if (chosen)
            is_chosen[chosen - selection->snapshots] = true;
    }
    uint64_t marked = marked_position(selection);
    write_header(&selection->profile->header, options, out);
    report_write_graph(selection, marked, options->width, options->height, out);
    write_list(selection, marked, out);
    bool needs_head = true;
    for (size_t i = 0; i < selection->snapshot_count && !out->error; i++) {
        const struct snapshot *snapshot = &selection->snapshots[i];
        if (needs_head)
            write_table_head(selection->profile->header.time_unit, out);
        write_row(snapshot, out);
        needs_head = options->only_chosen_trees ? is_chosen[i] : snapshot->kind != SNAPSHOT_PLAIN;
        if (needs_head)
            write_tree(context, snapshot, out);
    }
    free(is_chosen);
}

struct replay {
    struct tree_reader reader;
    struct tree_printer *printer;
};

static void replay_tree(void *context, const struct snapshot *snapshot, struct writer *out)
{
    struct replay *replay = context;
    struct tree_reader *reader = &replay->reader;
    writer_fail(out, tree_reader_read(reader, snapshot));
    if (out->error)
        return;
    const msprint_node *root = reader->tree.nodes;
    uint64_t floor = tree_printer_begin(replay->printer, reader->selection->profile, snapshot, out);
    for (const msprint_node *node = root; node < root + root->span;) {
        struct node_record record = node_record_of(node, &reader->frames);
        tree_printer_add(replay->printer, &record, 1);
        bool hides_subtree = node->depth && node->bytes < floor && !reader->tree.has_excess;
        node += hides_subtree ? node->span : 1;
    }
    tree_printer_end(replay->printer);
}

void report_write(struct selection *selection, const struct report_options *options,
                  struct writer *out)
{
    struct replay replay = {tree_reader_create(selection, 0), tree_printer_create(options)};
    if (replay.printer)
        report_lay_out(selection, options, replay_tree, &replay, out);
    else
        writer_fail(out, error_no_memory());
    tree_printer_destroy(replay.printer);
    tree_reader_deinit(&replay.reader);
}

msprint_error *report_check(const struct selection *selection, const struct report_options *options,
                            struct warnings *warnings)
{
    if (selection->provenance.caveats & CAVEAT_FRAGMENT)
        return error_in_file(
            error_create(ERROR_REFUSED,
                         "this fragment has no table of the run, so there is no report to print; "
                         "its tree can still be questioned, as by 'msprint top'"),
            profile_name(selection->profile));
    if (options->threshold < selection->provenance.report_threshold)
        TRY(warnings_add(
            warnings, profile_name(selection->profile),
            "this is a report printed at a threshold of %s%%; what it hid stays hidden",
            number_fixed(selection->provenance.report_threshold, 2).string));
    for (size_t i = 0; i < options->chosen_count; i++) {
        struct tree_choice choice = options->chosen_trees[i];
        if (choice.kind == CHOICE_NUMBER &&
            !choice_find(choice, selection->snapshots, selection->snapshot_count))
            TRY(warnings_add(warnings, profile_name(selection->profile),
                             "there is no snapshot %" PRIu64 " with a tree", choice.number));
    }
    return NULL;
}
