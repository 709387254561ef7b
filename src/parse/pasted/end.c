#include "parse/pasted/end.h"

#include <inttypes.h>

enum verdict { END_WHOLE, END_DOUBTFUL, END_CUT };

static bool ends_like_a_label(struct text label)
{
    label = text_trim_end(label);
    return text_ends(label, TEXT(")")) || text_ends(label, TEXT("???")) ||
           text_ends(label, TEXT("etc."));
}

static enum verdict judge(const struct printed_tree *tree, const struct tree_ending *ending)
{
    const struct printed_node *last = printed_last(tree);
    uint64_t lines_after = ending->last_line - last->line;
    /* Spaces with no line feed after them may be the start of another node's line. */
    bool ends_text = lines_after <= ending->lacks_final_feed;
    if (last->is_report_lump || (last->has_closing && !ends_text))
        return END_WHOLE;
    if (!ending->is_last_snapshot)
        return ending->table_goes_on || !(ending->keeps_blank_lines || ends_text) ? END_WHOLE
                                                                                  : END_CUT;
    /* Massif never leaves a root with bytes childless. */
    if (tree->count == 1 && last->bytes)
        return END_CUT;
    bool label_is_whole = ends_like_a_label(printed_text(tree, last->label));
    if (!ending->keeps_blank_lines)
        return label_is_whole || !ends_text ? END_WHOLE : END_DOUBTFUL;
    bool may_be_trimmed = ending->lacks_final_feed &&
                          (lines_after ? last->closing.length > last->stem.length : label_is_whole);
    return !ends_text || may_be_trimmed ? END_DOUBTFUL : END_CUT;
}

msprint_error *report_check_end(const struct printed_tree *tree, const struct tree_ending *ending,
                                msprint_profile *profile)
{
    uint64_t line = printed_last(tree)->line;
    enum verdict verdict = judge(tree, ending);
    if (verdict == END_WHOLE)
        return NULL;
    if (verdict == END_CUT)
        return error_at_line(error_create(ERROR_DAMAGED, "the tree is cut short after this node"),
                             line);
    return warnings_add(&profile->warnings, profile_name(profile),
                        "no whole blank line closes the last tree after line %" PRIu64
                        ": its outermost callers may be cut off",
                        line);
}
