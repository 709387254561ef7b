#include "render/answers/prose.h"

#include <inttypes.h>

const char *prose_time_unit(const msprint_profile *profile)
{
    static const char *const words[] = {
        [TIME_INSTRUCTIONS] = "instructions", [TIME_MILLISECONDS] = "ms", [TIME_BYTES] = "bytes"};
    return profile->run_names ? "runs" : words[profile->header.time_unit];
}

void prose_caveats(const struct answer *answer, const struct provenance *provenance)
{
    struct warnings sentences = {0};
    writer_fail(answer->out, provenance_write_sentences(provenance, &sentences));
    for (const char *each = NULL; (each = warnings_next(&sentences, each));)
        ANSWER_SAY(answer, TONE_PLAIN, "%s", each);
    warnings_deinit(&sentences);
}

uint64_t prose_stack_bytes(const struct selection *selection, const struct snapshot *snapshot)
{
    return selection->provenance.caveats & CAVEAT_FILTERED ? 0 : snapshot->stacks;
}

/* What sets a snapshot apart, after its number; it may be empty. */
static const char *role_of(const struct selection *selection, const struct snapshot *snapshot)
{
    const msprint_profile *profile = selection->profile;
    if (selection_is_peak(selection, snapshot))
        return selection->provenance.caveats & CAVEAT_WINDOW ? ", the window's peak" : ", the peak";
    bool is_last = snapshot->number == profile->snapshots[profile->snapshot_count - 1].number;
    return is_last && selection->provenance.ends_at_exit ? ", at exit" : "";
}

void prose_name_tree(const struct selection *selection, const struct snapshot *snapshot,
                     struct buffer *out)
{
    const struct provenance *provenance = &selection->provenance;
    enum count count = selection->options.count;
    uint64_t total = snapshot_total(snapshot);
    bool is_fragment = provenance->caveats & CAVEAT_FRAGMENT;
    struct text run = profile_run_name(selection->profile, snapshot);
    bool has_time = !is_fragment && !run.length && count < COUNT_ALLOCATED_BYTES &&
                    provenance->measure != MEASURE_ALLOCATED;
    if (run.length)
        buffer_append_text(out, run);
    else if (is_fragment)
        buffer_format(out, "A pasted tree%s", selection_knows_peak(selection) ? ", the peak" : "");
    else if (has_time)
        buffer_format(out, "Snapshot %" PRIu64 "%s", snapshot->number,
                      role_of(selection, snapshot));
    else
        buffer_append_text(out, TEXT("The whole run"));
    buffer_format(out, ": %s %s", number_grouped(total).string,
                  count_is_of_bytes(count) ? "B" : count_words(count)->noun);
    if (count_is_of_bytes(count) && total >= 1024)
        buffer_format(out, " (%s)", number_size(total).string);
    if (count == COUNT_ALLOCATED_BYTES)
        buffer_append_text(out, TEXT(" allocated"));
    if (has_time)
        buffer_format(out, " at %s %s", number_grouped(snapshot->time).string,
                      prose_time_unit(selection->profile));
}

void prose_headline(const struct answer *answer, const struct selection *selection,
                    const struct view_tree *tree, bool has_stack_row)
{
    const struct snapshot *snapshot = tree->snapshot;
    struct buffer line = {0};
    prose_name_tree(selection, snapshot, &line);
    writer_fail(answer->out, buffer_check(&line));
    ANSWER_SAY(answer, TONE_STRONG, "%s", buffer_string(&line));
    buffer_deinit(&line);

    uint64_t stacks = has_stack_row ? prose_stack_bytes(selection, snapshot) : 0;
    uint64_t rest = snapshot->extra + snapshot->stacks - stacks;
    if (rest)
        ANSWER_SAY(answer, TONE_PLAIN, "Shares are of %s B of heap%s, without %s B of overhead%s.",
                   number_grouped(number_add_saturating(tree->total, stacks)).string,
                   stacks ? " and stack" : "", number_grouped(rest).string,
                   snapshot->stacks > stacks ? " and stack" : "");
    prose_caveats(answer, &selection->provenance);
    writer_byte(answer->out, '\n');
}

void prose_run_caveats(const struct answer *answer, const struct run *runs, size_t count)
{
    for (const struct run *run = runs; run < runs + count; run++)
        if (run->measure != MEASURE_HEAP)
            ANSWER_SAY(answer, TONE_PLAIN, "In %s the bytes are %s.", buffer_string(&run->name),
                       measure_meaning(run->measure));
}

void prose_final_note(const struct answer *answer, const struct run *runs, size_t count)
{
    for (const struct run *run = runs; run < runs + count; run++) {
        if (run->ends_at_exit || run->measure > MEASURE_PAGES || run->summary.snapshot_count < 2)
            continue;
        ANSWER_SAY(answer, TONE_FAINT,
                   "Final is the last snapshot, which may hold memory that was freed later: "
                   "Massif takes none at exit.");
        return;
    }
}

void prose_more(const struct answer *answer, size_t count)
{
    if (count)
        ANSWER_SAY(answer, TONE_FAINT, "... and %zu more; -n 0 shows them all", count);
}

void prose_spread(const struct answer *answer, const char *what, const struct spread *spread,
                  const char *unit)
{
    if (spread->count > 1)
        ANSWER_SAY(answer, TONE_PLAIN, "%s: least %s %s, mean %s %s, most %s %s.", what,
                   number_grouped(spread->least).string, unit,
                   number_grouped(spread_mean(spread)).string, unit,
                   number_grouped(spread->most).string, unit);
}

void prose_cut_stacks(const struct answer *answer, const struct view *view,
                      const struct view_tree *tree)
{
    const struct provenance *provenance = &view->selection->provenance;
    uint64_t cut = view_sum_cut_short(view, tree);
    bool is_dhats = provenance->has_no_timeline || provenance->measure == MEASURE_ALLOCATED;
    if (cut <= tree->total / 10 || provenance->caveats & CAVEAT_FRAGMENT)
        return;
    writer_byte(answer->out, '\n');
    ANSWER_SAY(answer, TONE_PLAIN,
               "%s of this lies in stacks that were cut before they reached the program's code. To "
               "record deeper, %s.",
               number_percent(cut, tree->total).string,
               is_dhats ? "give the dhat crate's builder trim_backtraces(None), or Valgrind's DHAT "
                          "a larger --num-callers"
                        : "give Massif a larger --depth");
}

const char *prose_advice_for_lumps(const msprint_profile *profile)
{
    enum { HUNDREDTHS = 2, ADVISED = 10 };
    struct text given = header_option(&profile->header, TEXT("--threshold="));
    uint64_t threshold;
    if (profile->provenance.report_threshold > 0)
        return "the report left them out; the profile that it was printed from may show more";
    if (profile->provenance.measure > MEASURE_PAGES || header_is_heaptracks(&profile->header) ||
        (number_take_real(&given, HUNDREDTHS, &threshold) == NUMBER_OK && threshold <= ADVISED))
        return NULL;
    return "'msprint run', or Massif's --threshold=0.1, shows more of them";
}

#define STRIPPED                                                                                   \
    "frames named ??? are in stripped code: build it with -g, or install its debug symbols, and "  \
    "record again"

const char *prose_advice_for_stripped_code(struct naming naming)
{
    return naming.granularity == BY_ADDRESS ? STRIPPED : STRIPPED "; --by=address parts them";
}

void prose_stripped_code(const struct answer *answer, const struct view *view)
{
    ANSWER_SAY(answer, TONE_PLAIN, "The %s.", prose_advice_for_stripped_code(view->rules.naming));
}
