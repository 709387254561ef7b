#include "render/answers/calls.h"

#include "render/answers/headline.h"
#include "render/answers/parts.h"

/* The tree of the owners stays short: it folds the callers that hold less than this of it. */
enum { LEAST_PERCENT = 1 };

static uint64_t amount_of(const struct calls *calls, const struct call *call)
{
    return call->counts[calls->ranking.selection->options.count];
}

/* The first row after this one that is not below it. */
static const struct call *skip(const struct calls *calls, const struct call *call)
{
    const struct call *next = call + 1;
    while (next < calls->rows + calls->count && next->depth > call->depth)
        next++;
    return next;
}

static void write_fields(struct rows *rows, const struct calls *calls, const struct call *call)
{
    answer_owner_fields(rows, &call->symbol);
    for (size_t count = 0; count < COUNT_KINDS; count++)
        rows_literal(rows,
                     calls->ranking.knows[count] ? number_plain(call->counts[count]).string : NULL);
    answer_via_fields(rows, call->via, &call->symbol);
}

#define CALL_COLUMNS OWNER_COLUMNS, "bytes", COUNT_COLUMNS, VIA_COLUMNS

static void write_csv(struct writer *out, const struct calls *calls)
{
    static const char *const fields[] = {"relation", "depth", CALL_COLUMNS, NULL};
    struct rows rows = rows_begin_csv(out, fields);
    for (size_t i = 0; i < calls->count; i++) {
        const struct call *call = &calls->rows[i];
        if (!branch_is_code(call->number))
            continue;
        rows_text(&rows, !call->depth                    ? TEXT("function")
                         : call->direction == TO_CALLERS ? TEXT("caller")
                                                         : TEXT("callee"));
        rows_number(&rows, call->depth);
        write_fields(&rows, calls, call);
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the user's, and at most CALLS_MOST_DEPTH */
static void write_json_rows(struct json *json, const char *key, const struct calls *calls,
                            const struct call *call, const struct call *end, enum direction way)
{
    static const char *const fields[] = {CALL_COLUMNS, NULL};
    static const char *const keys[] = {[TO_CALLERS] = "callers", [TO_CALLEES] = "callees"};
    struct rows rows = rows_begin_json(json, key, fields);
    for (; call != end; call = skip(calls, call)) {
        if (!branch_is_code(call->number) || call->direction != way)
            continue;
        write_fields(&rows, calls, call);
        for (enum direction next = TO_CALLERS; next < DIRECTIONS; next++)
            if (call->depth < calls->options.depth && (!call->depth || next == way))
                write_json_rows(json, keys[next], calls, call + 1, skip(calls, call), next);
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

static void write_json(const struct answer *answer, const struct calls *calls)
{
    const struct ranking *ranking = &calls->ranking;
    struct json json = {.out = answer->out};
    json_begin_document(&json);
    answer_profile_members(&json, ranking->selection);
    json_number(&json, "snapshot", ranking->tree.snapshot.number);
    json_number(&json, "time", ranking->tree.snapshot.time);
    json_number(&json, "tree_bytes", ranking->totals[COUNT_BYTES]);
    write_json_rows(&json, "functions", calls, calls->rows,
                    calls->count ? calls->rows + calls->count : calls->rows, TO_CALLERS);
    json_end_document(&json, answer->warnings);
}

/* A caller's share is of its function's bytes. With no whole, the row has no figures. */
static void add_row(struct table *table, const struct calls *calls, const struct call *call,
                    uint64_t whole)
{
    static const char *const words[] = {[TO_CALLERS] = "from ", [TO_CALLEES] = "into "};
    enum count ranked = calls->ranking.selection->options.count;
    enum tone tone = !branch_is_code(call->number) ? TONE_FAINT
                     : call->depth                 ? TONE_PLAIN
                                                   : TONE_STRONG;
    table_string(table, tone, whole ? number_grouped(call->counts[ranked]).string : "");
    table_string(table, tone, whole ? number_percent(call->counts[ranked], whole).string : "");
    for (enum count count = COUNT_BYTES; count < COUNT_KINDS; count++)
        table_string(table, tone,
                     whole && count != ranked && calls->ranking.knows[count]
                         ? number_grouped(call->counts[count]).string
                         : "");
    struct buffer prefix = {0};
    buffer_format(&prefix, "%*s%s", call->depth * 2, "", call->depth ? words[call->direction] : "");
    answer_owner_cells(table, tone, buffer_string(&prefix), &call->symbol);
    answer_via_cell(table, call->via);
    table->cells.failed |= prefix.failed;
    buffer_deinit(&prefix);
}

/* One row for this call and its later siblings, if they reach the floor. Returns what follows. */
static const struct call *add_rest(struct table *table, const struct calls *calls,
                                   const struct call *call, uint64_t whole, uint64_t floor)
{
    struct call rest = {
        .via = TEXT(""), .number = BRANCH_LUMP, .depth = call->depth, .direction = call->direction};
    size_t folded = 0;
    for (; call < calls->rows + calls->count && call->depth == rest.depth &&
           call->direction == rest.direction;
         call = skip(calls, call), folded++)
        for (size_t count = 0; count < COUNT_KINDS; count++)
            rest.counts[count] = number_add_saturating(rest.counts[count], call->counts[count]);
    if (amount_of(calls, &rest) < floor)
        return call;
    struct numeral name = answer_more(folded);
    rest.symbol = SYMBOL_NAMED(name.string);
    /* Under recursion one stack can be in several of them, so they have no sum. */
    add_row(table, calls, &rest, calls->options.functions ? 0 : whole);
    return call;
}

static void add_function(struct table *table, const struct answer *answer,
                         const struct calls *calls, const struct call *function)
{
    uint64_t total = calls->ranking.attribution.total;
    uint64_t floor = calls->options.functions ? 0 : total / 100 * LEAST_PERCENT;
    uint64_t whole = amount_of(calls, function);
    size_t siblings[CALLS_MOST_DEPTH + 2][DIRECTIONS] = {{0}};
    add_row(table, calls, function, total);
    for (const struct call *call = function + 1, *end = skip(calls, function); call < end;) {
        size_t earlier = siblings[call->depth][call->direction]++;
        bool is_folded =
            amount_of(calls, call) < floor || answer_shown(answer, SIZE_MAX) == earlier;
        siblings[call->depth + 1][call->direction] = 0;
        if (call->direction == TO_CALLEES && !calls->options.functions)
            break;
        if (is_folded)
            call = add_rest(table, calls, call, whole, floor);
        else
            add_row(table, calls, call++, whole);
    }
}

static void write_table(const struct answer *answer, const struct calls *calls)
{
    const struct ranking *ranking = &calls->ranking;
    const struct table_style *style = &answer->style;
    const struct count_words *words = count_words(ranking->selection->options.count);
    headline_answer(answer, ranking->selection, &ranking->tree, false);
    if (!calls->count && calls->options.functions) {
        table_paragraph(style, TONE_PLAIN, answer->out, "No function of that name has any %s here.",
                        words->noun);
        return;
    }
    const struct column columns[] = {
        {words->title, COLUMN_FIGURE},
        {"SHARE", COLUMN_FIGURE},
        COUNT_TABLE_COLUMNS,
        {calls->options.functions ? "FUNCTION" : "OWNER", COLUMN_NAME},
        {"LOCATION", COLUMN_PATH},
        {"VIA", COLUMN_NOTE},
        {0},
    };
    struct table table = table_begin(style, columns);
    for (size_t i = 0; i < calls->count; i++)
        if (!calls->rows[i].depth)
            add_function(&table, answer, calls, &calls->rows[i]);
    struct call unowned = {
        .symbol = SYMBOL_NAMED(UNATTRIBUTED), .via = TEXT(""), .number = BRANCH_LUMP};
    memcpy(unowned.counts, ranking->unattributed, sizeof unowned.counts);
    if (!calls->options.functions && amount_of(calls, &unowned))
        add_row(&table, calls, &unowned, ranking->attribution.total);
    table_end(&table, answer->out);
    if (calls->functions_left_out)
        table_paragraph(style, TONE_FAINT, answer->out, "... and %zu more; -n 0 shows them all",
                        calls->functions_left_out);
    writer_byte(answer->out, '\n');
    table_paragraph(
        style, TONE_FAINT, answer->out, "An indented row's share is of its %s. Next: %s.",
        calls->options.functions ? "function" : "owner",
        calls->options.functions ? "--depth=N goes further" : "--function=NAME shows all of one");
}

void answer_calls(const struct answer *answer, const struct calls *calls)
{
    if (answer->layout == LAYOUT_CSV)
        write_csv(answer->out, calls);
    else if (answer->layout == LAYOUT_JSON)
        write_json(answer, calls);
    else
        write_table(answer, calls);
}
