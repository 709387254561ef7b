#include "render/answers/answer.h"
#include "render/answers/cells.h"
#include "render/answers/prose.h"

#include <stdio.h>

enum { CELL_AMOUNT, CELL_SHARE, CELL_RELATION, CELL_DEPTH };

/* The tree of the owners stays short: it folds the callers that hold less than this of it. */
enum { LEAST_PERCENT = 1 };

static uint64_t amount_of(const struct calls *calls, const struct call *call)
{
    return call->counts[calls->ranking.view->selection->options.count];
}

/* The first row after this one that is not below it. */
static const struct call *skip(const struct calls *calls, const struct call *call)
{
    const struct call *next = call + 1;
    while (next < calls->rows + calls->count && next->depth > call->depth)
        next++;
    return next;
}

/* Without a whole, a row of a table has no figures. A caller's whole is its function's amount. */
static void set_call(struct sheet *sheet, const struct calls *calls, const struct call *call,
                     uint64_t whole)
{
    static const char *const words[] = {[TO_CALLERS] = "from ", [TO_CALLEES] = "into "};
    static const char *const relations[] = {[TO_CALLERS] = "caller", [TO_CALLEES] = "callee"};
    sheet->tone = !call->is_code ? TONE_FAINT : call->depth ? TONE_PLAIN : TONE_STRONG;
    if (whole) {
        sheet_number(sheet, CELL_AMOUNT, amount_of(calls, call));
        sheet_string(sheet, CELL_SHARE, number_percent(amount_of(calls, call), whole).string);
    }
    if (whole || !sheet->is_table)
        cells_counts(sheet, calls->ranking.tree, calls->callees.ranked, call->counts);
    sheet_string(sheet, CELL_RELATION, call->depth ? relations[call->direction] : "function");
    sheet_number(sheet, CELL_DEPTH, call->depth);
    char prefix[2 * CALLS_MOST_DEPTH + sizeof "from "];
    (void)snprintf(prefix, sizeof prefix, "%*s%s", call->depth * 2, "",
                   call->depth ? words[call->direction] : "");
    cells_owner(sheet, prefix, &call->symbol, call->via);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the user's, and at most CALLS_MOST_DEPTH */
static void add_json_rows(struct sheet *sheet, const struct calls *calls, const struct call *call,
                          const struct call *end, enum direction way)
{
    static const char *const keys[] = {[TO_CALLERS] = "callers", [TO_CALLEES] = "callees"};
    for (; call != end; call = skip(calls, call)) {
        if (!call->is_code || call->direction != way)
            continue;
        set_call(sheet, calls, call, 0);
        sheet_open_row(sheet);
        for (enum direction next = TO_CALLERS; next < DIRECTIONS; next++) {
            if (call->depth == calls->options.depth || (call->depth && next != way))
                continue;
            json_open(sheet->json, keys[next], '[');
            add_json_rows(sheet, calls, call + 1, skip(calls, call), next);
            json_close(sheet->json, ']');
        }
        sheet_close_row(sheet);
    }
}

static void add_row(struct sheet *sheet, const struct calls *calls, const struct call *call,
                    uint64_t whole)
{
    set_call(sheet, calls, call, whole);
    sheet_row(sheet);
}

/* One row for this call and its later siblings, if they reach the floor. Returns what follows. */
static const struct call *add_rest(struct sheet *sheet, const struct calls *calls,
                                   const struct call *call, uint64_t whole, uint64_t floor)
{
    struct call rest = {.via = TEXT(""), .depth = call->depth, .direction = call->direction};
    size_t folded = 0;
    for (; call < calls->rows + calls->count && call->depth == rest.depth &&
           call->direction == rest.direction;
         call = skip(calls, call), folded++)
        for (size_t count = 0; count < COUNT_KINDS; count++)
            rest.counts[count] = number_add_saturating(rest.counts[count], call->counts[count]);
    if (amount_of(calls, &rest) < floor)
        return call;
    char name[32];
    (void)snprintf(name, sizeof name, "(%zu more)", folded);
    rest.symbol = SYMBOL_NAMED(name);
    /* Under recursion one stack can be in several of them, so they have no sum. */
    add_row(sheet, calls, &rest, calls->options.functions ? 0 : whole);
    return call;
}

static void add_function(struct sheet *sheet, const struct answer *answer,
                         const struct calls *calls, const struct call *function)
{
    uint64_t total = calls->ranking.tree->total;
    uint64_t floor = calls->options.functions ? 0 : total / 100 * LEAST_PERCENT;
    uint64_t whole = amount_of(calls, function);
    size_t siblings[CALLS_MOST_DEPTH + 2][DIRECTIONS] = {{0}};
    add_row(sheet, calls, function, total);
    for (const struct call *call = function + 1, *end = skip(calls, function); call < end;) {
        size_t earlier = siblings[call->depth][call->direction]++;
        bool is_folded =
            amount_of(calls, call) < floor || answer_shown(answer, SIZE_MAX) == earlier;
        siblings[call->depth + 1][call->direction] = 0;
        if (call->direction == TO_CALLEES && !calls->options.functions)
            break;
        if (is_folded)
            call = add_rest(sheet, calls, call, whole, floor);
        else
            add_row(sheet, calls, call++, whole);
    }
}

static void add_table_rows(struct sheet *sheet, const struct answer *answer,
                           const struct calls *calls)
{
    for (size_t i = 0; i < calls->count; i++)
        if (!calls->rows[i].depth)
            add_function(sheet, answer, calls, &calls->rows[i]);
    struct call unowned = {.symbol = SYMBOL_NAMED(UNATTRIBUTED), .via = TEXT("")};
    memcpy(unowned.counts, calls->ranking.unattributed, sizeof unowned.counts);
    if (!calls->options.functions && amount_of(calls, &unowned))
        add_row(sheet, calls, &unowned, calls->ranking.tree->total);
}

static void write_rows(const struct answer *answer, struct json *json, const struct calls *calls)
{
    bool is_flat = answer->layout == LAYOUT_CSV;
    const struct sheet_column columns[] = {
        FIGURE_COLUMN(CELL_AMOUNT, NULL, count_words(calls->callees.ranked)->title),
        FIGURE_COLUMN(CELL_SHARE, NULL, "SHARE"),
        KEY_COLUMN(CELL_RELATION, is_flat ? "relation" : NULL),
        KEY_COLUMN(CELL_DEPTH, is_flat ? "depth" : NULL),
        SYMBOL_COLUMNS(calls->options.functions ? "FUNCTION" : "OWNER"),
        COUNT_COLUMN(COUNT_BYTES, "bytes"),
        OTHER_COUNT_COLUMNS,
        VIA_COLUMNS,
    };
    struct sheet sheet = answer_sheet(answer, json, "functions", SHEET_COLUMNS(columns));
    if (sheet.is_table)
        add_table_rows(&sheet, answer, calls);
    if (sheet.json && calls->count)
        add_json_rows(&sheet, calls, calls->rows, calls->rows + calls->count, TO_CALLERS);
    for (size_t i = 0; is_flat && i < calls->count; i++)
        if (calls->rows[i].is_code)
            add_row(&sheet, calls, &calls->rows[i], 0);
    sheet_end(&sheet);
}

static void write_table(const struct answer *answer, const struct calls *calls)
{
    prose_headline(answer, calls->ranking.view->selection, calls->ranking.tree, false);
    if (!calls->count && calls->options.functions) {
        ANSWER_SAY(answer, TONE_PLAIN, "No function of that name has any %s here.",
                   count_words(calls->callees.ranked)->noun);
        return;
    }
    write_rows(answer, NULL, calls);
    prose_more(answer, calls->functions_left_out);
    writer_byte(answer->out, '\n');
    ANSWER_SAY(answer, TONE_FAINT, "An indented row's share is of its %s. Next: %s.",
               calls->options.functions ? "function" : "owner",
               calls->options.functions ? "--depth=N goes further"
                                        : "--function=NAME shows all of one");
}

void answer_calls(const struct answer *answer, const struct calls *calls)
{
    const struct view_tree *tree = calls->ranking.tree;
    struct json json = {.out = answer->out};
    if (answer->layout == LAYOUT_JSON) {
        json_begin_snapshot(&json, calls->ranking.view->selection, tree->snapshot);
        json_number(&json, "tree_bytes", tree->totals[COUNT_BYTES]);
        write_rows(answer, &json, calls);
        json_end_document(&json, answer->warnings);
    } else if (answer->layout == LAYOUT_CSV) {
        write_rows(answer, NULL, calls);
    } else {
        write_table(answer, calls);
    }
}
