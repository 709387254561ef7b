#include "model/choice.h"

bool choice_prefers(struct tree_choice choice, const struct snapshot *later,
                    const struct snapshot *best)
{
    if (choice.kind == CHOICE_NUMBER)
        return !best && later->number == choice.number;
    if (choice.kind == CHOICE_INDEX)
        return later->tree_index == choice.number;
    if (later->is_tally)
        return false;
    if (!best || choice.kind == CHOICE_LAST)
        return true;
    return choice.kind == CHOICE_PEAK ? snapshot_outranks(later, best) : later->heap > best->heap;
}

const struct snapshot *choice_find(struct tree_choice choice, const struct snapshot *table,
                                   size_t count)
{
    const struct snapshot *best = NULL;
    for (size_t i = 0; i < count; i++)
        if (table[i].kind != SNAPSHOT_PLAIN && choice_prefers(choice, &table[i], best))
            best = &table[i];
    return best;
}

const struct snapshot *snapshots_peak(const struct snapshot *table, size_t count)
{
    const struct snapshot *peak = table;
    for (const struct snapshot *each = table; each < table + count; each++)
        if (!each->is_tally && (peak->is_tally || snapshot_outranks(each, peak)))
            peak = each;
    return peak;
}

const struct snapshot *snapshots_marked(const struct snapshot *table, size_t count)
{
    while (count--)
        if (table[count].kind == SNAPSHOT_MARKED)
            return &table[count];
    return NULL;
}
