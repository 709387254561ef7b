#include "render/answers/headline.h"

#include "render/answers/parts.h"

#include <inttypes.h>

void headline_write(const struct selection *selection, const struct snapshot *snapshot,
                    struct buffer *out)
{
    enum count count = selection->options.count;
    uint64_t total = snapshot_total(snapshot);
    bool is_peak = count == COUNT_BYTES && total == snapshot_total(selection_peak(selection));
    bool is_window = selection->provenance.caveats & CAVEAT_WINDOW;
    if (selection->provenance.caveats & CAVEAT_FRAGMENT)
        buffer_format(out, "A pasted tree");
    else if (count == COUNT_ALLOCATED_BYTES || count == COUNT_ALLOCATED_BLOCKS)
        buffer_format(out, "Allocated in the whole run");
    else
        buffer_format(out, "Snapshot %" PRIu64 "%s", snapshot->number,
                      !is_peak    ? ""
                      : is_window ? ", the window's peak"
                                  : ", the peak");
    buffer_format(out, ": %s%s", count_briefly(count, total).string,
                  count_is_of_bytes(count) ? "" : " blocks");
    if (selection_has_timeline(selection))
        buffer_format(out, " at %s %s", number_grouped(snapshot->time).string,
                      answer_time_unit(selection->profile));
}

void headline_answer(const struct answer *answer, const struct selection *selection,
                     const struct tree *tree)
{
    struct buffer line = {0};
    headline_write(selection, &tree->snapshot, &line);
    writer_fail(answer->out, buffer_check(&line));
    table_paragraph(&answer->style, TONE_STRONG, answer->out, "%s", buffer_string(&line));
    buffer_deinit(&line);
    answer_caveats(answer, &selection->provenance);
    writer_byte(answer->out, '\n');
}
