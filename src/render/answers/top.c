#include "render/answers/parts.h"

#include <inttypes.h>

static void write_json_stack(struct json *json, const struct ranking *ranking,
                             const msprint_node *node)
{
    static const char *const fields[] = {OWNER_COLUMNS, "bytes", NULL};
    struct rows rows = rows_begin_json(json, "stack", fields);
    for (; node; node = owners_heaviest_caller(&ranking->owners, node)) {
        struct symbol frame = owners_frame(&ranking->owners, node);
        answer_owner_fields(&rows, &frame);
        rows_number(&rows, node->bytes);
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

static void write_csv_stack(struct rows *rows, const struct ranking *ranking,
                            const msprint_node *node)
{
    struct buffer path = {0};
    for (; node; node = owners_heaviest_caller(&ranking->owners, node)) {
        buffer_append_text(&path, path.length ? TEXT(" <- ") : TEXT(""));
        buffer_append_text(&path, owners_frame(&ranking->owners, node).name);
    }
    writer_fail(rows->out, buffer_check(&path));
    rows_text(rows, buffer_text(&path));
    buffer_deinit(&path);
}

static void write_rows(struct rows rows, const struct ranking *ranking, size_t shown, bool stacks)
{
    for (size_t i = 0; i < shown; i++) {
        const struct share *share = &ranking->attribution.shares[i];
        answer_owner_fields(&rows, &share->owner);
        rows_number(&rows, share->bytes);
        if (stacks && rows.json)
            write_json_stack(rows.json, ranking, share->site);
        else if (stacks)
            write_csv_stack(&rows, ranking, share->site);
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

static void add_figures(struct table *table, enum tone tone, uint64_t bytes, uint64_t total)
{
    table_string(table, tone, number_grouped(bytes).string);
    table_string(table, tone, number_percent(bytes, total).string);
}

/* Runtime frames between the user's own would bury the path. */
static void add_callers(struct table *table, const struct ranking *ranking,
                        const msprint_node *site)
{
    bool hides_runtime = owners_is_users(&ranking->owners, site);
    for (const msprint_node *node = site;
         (node = owners_heaviest_caller(&ranking->owners, node));) {
        if (hides_runtime && !owners_is_users(&ranking->owners, node))
            continue;
        struct symbol frame = owners_frame(&ranking->owners, node);
        table_string(table, TONE_PLAIN, "");
        table_string(table, TONE_PLAIN, "");
        answer_owner_cells(table, TONE_FAINT, "  from ", &frame);
    }
}

static void write_headline(const struct answer *answer, const struct ranking *ranking)
{
    const struct snapshot *snapshot = &ranking->tree.snapshot;
    uint64_t total = snapshot_total(snapshot);
    bool is_peak = total == snapshot_total(selection_peak(ranking->selection));
    const char *note = ranking->selection->provenance.caveats & CAVEAT_WINDOW
                           ? ", the window's peak"
                           : ", the peak";
    table_paragraph(&answer->style, TONE_STRONG, answer->out,
                    "Snapshot %" PRIu64 "%s: %s B (%s) at %s %s", snapshot->number,
                    is_peak ? note : "", number_grouped(total).string, number_size(total).string,
                    number_grouped(snapshot->time).string,
                    answer_time_unit(ranking->selection->profile));
    if (snapshot->extra || snapshot->stacks)
        table_paragraph(&answer->style, TONE_PLAIN, answer->out,
                        "Shares are of the tree's %s B, without %s B of overhead and stack.",
                        number_grouped(ranking->attribution.total).string,
                        number_grouped(snapshot->extra + snapshot->stacks).string);
    answer_caveats(answer, &ranking->selection->provenance);
    writer_byte(answer->out, '\n');
}

static void write_table(const struct answer *answer, const struct ranking *ranking, size_t shown,
                        struct top_options options)
{
    const struct attribution *attribution = &ranking->attribution;
    const struct column columns[] = {
        {"BYTES", COLUMN_FIGURE},
        {"SHARE", COLUMN_FIGURE},
        {options.cumulative ? "FRAME" : "OWNER", COLUMN_NAME},
        {"LOCATION", COLUMN_PATH},
        {0},
    };
    write_headline(answer, ranking);
    struct table table = table_begin(&answer->style, columns);
    uint64_t rest = attribution->total - attribution->unattributed;
    for (const struct share *share = attribution->shares; share < attribution->shares + shown;
         share++) {
        add_figures(&table, TONE_PLAIN, share->bytes, attribution->total);
        answer_owner_cells(&table, TONE_PLAIN, "", &share->owner);
        if (options.stacks)
            add_callers(&table, ranking, share->site);
        rest -= options.cumulative ? 0 : share->bytes;
    }
    if (shown < attribution->count && !options.cumulative) {
        add_figures(&table, TONE_FAINT, rest, attribution->total);
        table_format(&table, TONE_FAINT, "(%zu more)", attribution->count - shown);
        table_string(&table, TONE_FAINT, "");
    }
    if (attribution->unattributed) {
        add_figures(&table, TONE_FAINT, attribution->unattributed, attribution->total);
        table_string(&table, TONE_FAINT, UNATTRIBUTED);
        table_string(&table, TONE_FAINT, "");
    }
    table_end(&table, answer->out);
    if (shown < attribution->count && options.cumulative)
        table_paragraph(&answer->style, TONE_FAINT, answer->out,
                        "... and %zu more; -n 0 shows them all", attribution->count - shown);
    writer_byte(answer->out, '\n');
    if (attribution->unattributed > attribution->total / 10 &&
        !(ranking->selection->provenance.report_threshold > 0))
        table_paragraph(&answer->style, TONE_PLAIN, answer->out,
                        "Massif lumps small stacks together; its --threshold=0 gives them owners.");
    table_paragraph(&answer->style, TONE_FAINT, answer->out,
                    "Next: %s; --alloc-fn=NAME looks past a malloc wrapper.",
                    options.stacks ? "--by=line splits a row" : "--stacks shows callers");
}

void answer_top(const struct answer *answer, const struct ranking *ranking,
                struct top_options options)
{
    size_t shown = answer_shown(answer, ranking->attribution.count);
    const char *const fields[] = {OWNER_COLUMNS, "bytes", options.stacks ? "stack" : NULL, NULL};
    if (answer->layout == LAYOUT_CSV) {
        write_rows(rows_begin_csv(answer->out, fields), ranking, shown, options.stacks);
    } else if (answer->layout == LAYOUT_JSON) {
        struct json json = {.out = answer->out};
        json_begin_document(&json);
        answer_profile_members(&json, ranking->selection);
        json_number(&json, "snapshot", ranking->tree.snapshot.number);
        json_number(&json, "time", ranking->tree.snapshot.time);
        json_number(&json, "total", snapshot_total(&ranking->tree.snapshot));
        json_number(&json, "tree_bytes", ranking->attribution.total);
        json_number(&json, "unattributed", ranking->attribution.unattributed);
        write_rows(rows_begin_json(&json, "rows", fields), ranking, shown, options.stacks);
        json_end_document(&json, answer->warnings);
    } else {
        write_table(answer, ranking, shown, options);
    }
}
