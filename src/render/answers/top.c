#include "analyze/advice.h"
#include "render/answers/headline.h"
#include "render/answers/parts.h"
#include "render/answers/stacks.h"

static struct call_stack heaviest_stack(const struct answer *answer, const struct ranking *ranking,
                                        const msprint_node *node)
{
    struct call_stack stack = {0};
    for (; node; node = owners_heaviest_caller(&ranking->owners, node))
        writer_fail(answer->out, call_stack_add(&stack, call_of_node(&ranking->owners, node)));
    return stack;
}

static void write_rows(const struct answer *answer, struct rows rows, const struct ranking *ranking,
                       size_t shown)
{
    for (size_t i = 0; i < shown; i++) {
        const struct share *share = &ranking->attribution.shares[i];
        answer_owner_fields(&rows, &share->owner);
        rows_number(&rows, share->counts[COUNT_BYTES]);
        if (answer->shows_stacks) {
            struct call_stack stack = heaviest_stack(answer, ranking, share->site);
            stack_write_field(&rows, &stack, false);
        }
        answer_via_fields(&rows, share->via, &share->owner);
        for (enum count count = COUNT_BLOCKS; count < COUNT_KINDS; count++) {
            struct numeral amount = number_plain(share->counts[count]);
            rows_literal(&rows, ranking->knows[count] ? amount.string : NULL);
        }
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

enum { NAME_COLUMN = 2 + COUNT_KINDS };

/* A row that is no owner. */
static void add_remainder(struct table *table, enum tone tone, uint64_t amount, uint64_t whole,
                          const char *name)
{
    table_string(table, tone, number_grouped(amount).string);
    table_string(table, tone, number_percent(amount, whole).string);
    table_blanks(table, COUNT_KINDS);
    table_string(table, tone, name);
    table_blanks(table, 2);
}

static void add_share(const struct answer *answer, struct table *table,
                      const struct ranking *ranking, const struct share *share, uint64_t whole)
{
    table_string(table, TONE_PLAIN, number_grouped(share->bytes).string);
    table_string(table, TONE_PLAIN, number_percent(share->bytes, whole).string);
    for (enum count count = COUNT_BYTES; count < COUNT_KINDS; count++) {
        struct numeral amount = number_grouped(share->counts[count]);
        table_string(table, TONE_PLAIN,
                     ranking->knows[count] && count != ranking->selection->options.count
                         ? amount.string
                         : "");
    }
    answer_owner_cells(table, TONE_PLAIN, "", &share->owner);
    answer_via_cell(table, share->via);
    if (answer->shows_stacks) {
        struct call_stack stack = heaviest_stack(answer, ranking, share->site);
        stack_write_rows(table, &stack, NAME_COLUMN);
    }
}

static void write_shares(const struct answer *answer, const struct ranking *ranking, size_t shown,
                         bool cumulative)
{
    const struct attribution *attribution = &ranking->attribution;
    const struct column columns[] = {
        {count_words(ranking->selection->options.count)->title, COLUMN_FIGURE},
        {"SHARE", COLUMN_FIGURE},
        COUNT_TABLE_COLUMNS,
        {cumulative ? "FRAME" : "OWNER", COLUMN_NAME},
        {"LOCATION", COLUMN_PATH},
        {"VIA", COLUMN_NOTE},
        {0},
    };
    struct table table = table_begin(&answer->style, columns);
    uint64_t stacks = headline_stack_bytes(ranking->selection, &ranking->tree);
    uint64_t whole = number_add_saturating(attribution->total, stacks);
    uint64_t rest = attribution->total - attribution->unattributed;
    for (size_t i = 0; i <= shown; i++) {
        if (stacks && (i == shown || stacks > attribution->shares[i].bytes)) {
            add_remainder(&table, TONE_PLAIN, stacks, whole, "(stack)");
            stacks = 0;
        }
        if (i < shown) {
            add_share(answer, &table, ranking, &attribution->shares[i], whole);
            rest -= cumulative ? 0 : attribution->shares[i].bytes;
        }
    }
    if (shown < attribution->count && !cumulative)
        add_remainder(&table, TONE_FAINT, rest, whole,
                      answer_more(attribution->count - shown).string);
    if (attribution->unattributed)
        add_remainder(&table, TONE_FAINT, attribution->unattributed, whole, UNATTRIBUTED);
    table_end(&table, answer->out);
    if (shown < attribution->count && cumulative)
        table_paragraph(&answer->style, TONE_FAINT, answer->out,
                        "... and %zu more; -n 0 shows them all", attribution->count - shown);
}

/*
 * Massif seldom records a file's folder, so a library that was compiled into the program looks like
 * the program. The first owner may be one if it is in a header, or in another Rust file than its
 * outermost caller. Gives that caller's file, or an empty text.
 */
static struct text find_programs_file(const struct ranking *ranking)
{
    const struct share *first = ranking->attribution.shares;
    struct text file = first->owner.file;
    bool may_be_library = text_ends(file, TEXT(".h")) || text_ends(file, TEXT(".hpp")) ||
                          text_ends(file, TEXT(".hh")) || text_ends(file, TEXT(".rs"));
    struct text outermost = TEXT("");
    if (ranking->owners.rules.own || !may_be_library || text_starts(file, TEXT("/")))
        return outermost;
    for (const msprint_node *node = first->site; node;
         node = owners_heaviest_caller(&ranking->owners, node)) {
        const struct frame *frame = node_frame(node, &ranking->selection->frames);
        outermost = frame->code == CODE_OWN && frame->file.length ? frame->file : outermost;
    }
    return text_equals(outermost, file) ? TEXT("") : path_base_name(outermost);
}

static void suggest_own(const struct answer *answer, struct text library, struct text own_file)
{
    /* A dot matches itself too, and is easier to read bare. */
    struct buffer pattern = {0};
    struct buffer word = {0};
    while (own_file.length) {
        buffer_append_literal_pattern(&pattern, text_split(&own_file, '.'));
        buffer_append(&pattern, ".", own_file.length > 0);
    }
    buffer_append_shell_word(&word, buffer_text(&pattern));
    writer_fail(answer->out, error_first(buffer_check(&pattern), buffer_check(&word)));
    table_paragraph(&answer->style, TONE_FAINT, answer->out,
                    "Next: if %.*s is a library's, --own=%s charges only your code.",
                    TEXT_ARGS(library), buffer_string(&word));
    buffer_deinit(&pattern);
    buffer_deinit(&word);
}

static void write_advice(const struct answer *answer, const struct ranking *ranking,
                         bool cumulative)
{
    const struct attribution *attribution = &ranking->attribution;
    const struct table_style *style = &answer->style;
    const char *for_lumps = advice_for_lumps(ranking->selection->profile);
    bool is_all_stack =
        headline_stack_bytes(ranking->selection, &ranking->tree) > attribution->total;
    bool has_lumps = for_lumps && !is_all_stack &&
                     attribution->unattributed - attribution->cut_off > attribution->total / 10;
    bool is_stripped = ranking_is_mostly_nameless(ranking) && !cumulative;
    bool has_next = attribution->count && !answer->is_part && !is_stripped && !is_all_stack;
    if (attribution->cut_off || has_lumps || is_all_stack || is_stripped || has_next)
        writer_byte(answer->out, '\n');
    if (attribution->cut_off)
        table_paragraph(style, TONE_PLAIN, answer->out,
                        "%s B are unattributed because the text was cut short.",
                        number_grouped(attribution->cut_off).string);
    if (has_lumps)
        table_paragraph(style, TONE_PLAIN, answer->out, "Small stacks are lumped together; %s.",
                        for_lumps);
    if (is_all_stack)
        table_paragraph(style, TONE_PLAIN, answer->out,
                        "Most of it is stack, for which Massif records no owners: look for deep "
                        "recursion or large local arrays.");
    if (is_stripped)
        table_paragraph(style, TONE_PLAIN, answer->out, "The %s.",
                        advice_for_stripped_code(ranking->owners.rules.naming));
    if (!has_next)
        return;
    struct text own_file = cumulative ? TEXT("") : find_programs_file(ranking);
    if (own_file.length)
        suggest_own(answer, attribution->shares->owner.file, own_file);
    else if (cumulative)
        table_paragraph(style, TONE_FAINT, answer->out,
                        "Next: --focus=NAME keeps only the stacks through a frame.");
    else if (!attribution->shares->owner.file.length)
        table_paragraph(style, TONE_FAINT, answer->out,
                        "Next: 'msprint calls FILE' shows who calls each owner.");
    else
        table_paragraph(
            style, TONE_FAINT, answer->out,
            "Next: 'msprint calls FILE' shows the callers, 'msprint annotate FILE' the lines.");
}

static void write_json(const struct answer *answer, const struct ranking *ranking,
                       const char *const *fields, size_t shown)
{
    const struct snapshot *stored =
        &profile_tree(ranking->selection->profile, &ranking->tree.snapshot)->snapshot;
    struct json json = {.out = answer->out};
    json_begin_document(&json);
    answer_profile_members(&json, ranking->selection);
    json_number(&json, "snapshot", stored->number);
    json_number(&json, "time", stored->time);
    json_number(&json, "total", snapshot_total(stored));
    json_number(&json, "stacks", stored->stacks);
    json_number(&json, "tree_bytes", ranking->totals[COUNT_BYTES]);
    json_number(&json, "unattributed", ranking->unattributed[COUNT_BYTES]);
    write_rows(answer, rows_begin_json(&json, "rows", fields), ranking, shown);
    json_end_document(&json, answer->warnings);
}

void answer_top(const struct answer *answer, const struct ranking *ranking, bool cumulative)
{
    static const char *const fields[][13] = {
        {OWNER_COLUMNS, "bytes", VIA_COLUMNS, COUNT_COLUMNS},
        {OWNER_COLUMNS, "bytes", "stack", VIA_COLUMNS, COUNT_COLUMNS},
    };
    size_t shown = answer_shown(answer, ranking->attribution.count);
    if (answer->layout == LAYOUT_CSV) {
        write_rows(answer, rows_begin_csv(answer->out, fields[answer->shows_stacks]), ranking,
                   shown);
    } else if (answer->layout == LAYOUT_JSON) {
        write_json(answer, ranking, fields[answer->shows_stacks], shown);
    } else {
        headline_answer(answer, ranking->selection, &ranking->tree, true);
        if (ranking->attribution.total || headline_stack_bytes(ranking->selection, &ranking->tree))
            write_shares(answer, ranking, shown, cumulative);
        else
            table_paragraph(&answer->style, TONE_PLAIN, answer->out, "Nothing is held here%s.",
                            ranking->selection->provenance.caveats & CAVEAT_FILTERED
                                ? " that passes the filters"
                                : "");
        write_advice(answer, ranking, cumulative);
    }
}
