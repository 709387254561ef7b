#include "render/answers/headline.h"

#include "render/answers/parts.h"

#include <inttypes.h>

uint64_t headline_stack_bytes(const struct selection *selection, const struct tree *tree)
{
    return selection->provenance.caveats & CAVEAT_FILTERED ? 0 : tree->snapshot.stacks;
}

void headline_write(const struct selection *selection, const struct snapshot *snapshot,
                    struct buffer *out)
{
    const struct provenance *provenance = &selection->provenance;
    enum count count = selection->options.count;
    uint64_t total = snapshot_total(snapshot);
    bool is_fragment = provenance->caveats & CAVEAT_FRAGMENT;
    bool has_time =
        !is_fragment && count < COUNT_ALLOCATED_BYTES && provenance->measure != MEASURE_ALLOCATED;
    /* A lone snapshot, such as an xtree file's, is the largest and need not be the peak. */
    bool has_peak = selection_has_timeline(selection) || provenance->has_no_timeline;
    if (!has_time)
        buffer_append_text(out, is_fragment ? TEXT("A pasted tree") : TEXT("The whole run"));
    else
        buffer_format(
            out, "Snapshot %" PRIu64 "%s", snapshot->number,
            has_peak && selection_is_peak(selection, snapshot)
                ? provenance->caveats & CAVEAT_WINDOW ? ", the window's peak" : ", the peak"
            : provenance->ends_at_exit &&
                    snapshot->number ==
                        selection->profile->snapshots[selection->profile->snapshot_count - 1].number
                ? ", at exit"
                : "");
    buffer_format(out, ": %s %s", number_grouped(total).string,
                  count_is_of_bytes(count) ? "B" : count_words(count)->noun);
    if (count_is_of_bytes(count) && total >= 1024)
        buffer_format(out, " (%s)", number_size(total).string);
    if (count == COUNT_ALLOCATED_BYTES)
        buffer_append_text(out, TEXT(" allocated"));
    if (has_time)
        buffer_format(out, " at %s %s", number_grouped(snapshot->time).string,
                      answer_time_unit(selection->profile));
}

void headline_answer(const struct answer *answer, const struct selection *selection,
                     const struct tree *tree, bool has_stack_row)
{
    const struct snapshot *snapshot = &tree->snapshot;
    struct buffer line = {0};
    headline_write(selection, snapshot, &line);
    writer_fail(answer->out, buffer_check(&line));
    table_paragraph(&answer->style, TONE_STRONG, answer->out, "%s", buffer_string(&line));
    buffer_deinit(&line);

    uint64_t stacks = has_stack_row ? headline_stack_bytes(selection, tree) : 0;
    uint64_t rest = snapshot->extra + snapshot->stacks - stacks;
    if (rest)
        table_paragraph(&answer->style, TONE_PLAIN, answer->out,
                        "Shares are of %s B of heap%s, without %s B of overhead%s.",
                        number_grouped(number_add_saturating(tree->nodes->bytes, stacks)).string,
                        stacks ? " and stack" : "", number_grouped(rest).string,
                        snapshot->stacks > stacks ? " and stack" : "");
    answer_caveats(answer, &selection->provenance);
    writer_byte(answer->out, '\n');
}
