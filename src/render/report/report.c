#include "render/report/report.h"

#include "base/number.h"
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

/*
 * ms_print takes the number of the marked snapshot for its position. In a window that would be
 * wrong even for Massif's own files, so there each snapshot is found and listed by its number.
 */
static uint64_t marked_position(const msprint_profile *profile)
{
    const struct snapshot *marked = profile_marked(profile);
    if (!marked)
        return UINT64_MAX;
    return profile->is_window ? (uint64_t)(marked - profile->snapshots) : marked->number;
}

static void write_list(const msprint_profile *profile, uint64_t marked, struct writer *out)
{
    writer_string(out, "\nNumber of snapshots: ");
    writer_number(out, profile->snapshot_count);
    writer_string(out, "\n Detailed snapshots: [");
    const char *separator = "";
    for (size_t i = 0; i < profile->snapshot_count; i++) {
        if (profile->snapshots[i].kind == SNAPSHOT_PLAIN)
            continue;
        writer_string(out, separator);
        writer_number(out, profile->is_window ? profile->snapshots[i].number : i);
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

static const struct snapshot *find_chosen(const msprint_profile *profile, struct tree_choice choice)
{
    const struct snapshot *best = NULL;
    for (size_t i = 0; i < profile->snapshot_count; i++) {
        const struct snapshot *snapshot = &profile->snapshots[i];
        if (snapshot->kind != SNAPSHOT_PLAIN && choice_prefers(choice, snapshot, best))
            best = snapshot;
    }
    return best;
}

void report_lay_out(const msprint_profile *profile, const struct report_options *options,
                    report_tree_source *write_tree, const void *context, struct writer *out)
{
    bool *is_chosen = calloc(profile->snapshot_count, sizeof *is_chosen);
    if (!is_chosen) {
        writer_fail(out, error_no_memory());
        return;
    }
    for (size_t i = 0; i < options->chosen_count; i++) {
        const struct snapshot *chosen = find_chosen(profile, options->chosen_trees[i]);
        if (chosen)
            is_chosen[chosen - profile->snapshots] = true;
    }
    uint64_t marked = marked_position(profile);
    write_header(&profile->header, options, out);
    report_write_graph(profile, marked, options->width, options->height, out);
    write_list(profile, marked, out);
    bool needs_head = true;
    for (size_t i = 0; i < profile->snapshot_count && !out->error; i++) {
        const struct snapshot *snapshot = &profile->snapshots[i];
        if (needs_head)
            write_table_head(profile->header.time_unit, out);
        write_row(snapshot, out);
        needs_head = options->only_chosen_trees ? is_chosen[i] : snapshot->kind != SNAPSHOT_PLAIN;
        if (needs_head)
            write_tree(context, snapshot, out);
    }
    free(is_chosen);
}

struct replay {
    const msprint_profile *profile;
    struct tree_printer *printer;
};

static void replay_tree(const void *context, const struct snapshot *snapshot, struct writer *out)
{
    const struct replay *replay = context;
    const msprint_node *root = profile_tree(replay->profile, snapshot)->nodes;
    tree_printer_begin(replay->printer, replay->profile, snapshot, out);
    for (const msprint_node *node = root; node < root + root->span; node++) {
        struct text label = profile_label(replay->profile, node);
        struct node_record record = {node->bytes, label.data, (uint32_t)label.length, node->depth,
                                     node->flags};
        tree_printer_add(replay->printer, &record, 1);
    }
    tree_printer_end(replay->printer);
}

void report_write(const msprint_profile *profile, const struct report_options *options,
                  struct writer *out)
{
    struct replay replay = {profile, tree_printer_create(options)};
    if (replay.printer)
        report_lay_out(profile, options, replay_tree, &replay, out);
    else
        writer_fail(out, error_no_memory());
    tree_printer_destroy(replay.printer);
}

msprint_error *report_warn(const msprint_profile *profile, const struct report_options *options,
                           struct warnings *warnings)
{
    if (options->threshold < profile->provenance.report_threshold)
        TRY(warnings_add(
            warnings, profile_name(profile),
            "this is a report printed at a threshold of %s%%; what it hid stays hidden",
            number_fixed(profile->provenance.report_threshold, 2).string));
    for (size_t i = 0; i < options->chosen_count; i++) {
        struct tree_choice choice = options->chosen_trees[i];
        if (choice.kind == CHOICE_NUMBER && !find_chosen(profile, choice))
            TRY(warnings_add(warnings, profile_name(profile),
                             "there is no snapshot %" PRIu64 " with a tree", choice.number));
    }
    return NULL;
}
