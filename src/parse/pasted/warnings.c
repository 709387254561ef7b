#include "parse/pasted/warnings.h"

#include <inttypes.h>

#define GUESSED ": its indentation is lost, so some callers may be shown under the wrong function"

/* The words before and after the list of places; with none after, there is no list. */
static const char *const wordings[WARNING_KINDS][2] = {
    [WARNING_NO_HEADER] = {"the report has lost its 'Command:' line and what Massif was asked"},
    [WARNING_RAW_LINES] = {"only the report was read, not the lines of massif.out around line", ""},
    [WARNING_TREES_OMITTED] = {"the report was printed with --trees, so the other trees are lost"},
    [WARNING_LIST_CUT] = {"the list of detailed snapshots is not whole, so a missing tree or mark "
                          "of the peak would go unnoticed"},
    [WARNING_OTHER_TEXT] =
        {"passed over other text inside the report in line",
         ": if a long line was wrapped there, its name is cut; if lines were left "
         "out, callers are missing"},
    [WARNING_OTHER_NODES] = {"passed over what looks like part of another tree in line", ""},
    [WARNING_NOTE] = {"passed over a note in line",
                      ": if it stands for lines that were left out, callers are missing"},
    [WARNING_CLIPPED] = {"the text is cut at a fixed width, as in line",
                         ": names are clipped, so one function may show as several, or several as "
                         "one"},
    [WARNING_NO_ROOT] = {"the root line is missing above line",
                         ": the least indented functions are taken to call the allocator"},
    [WARNING_SEVERAL_SHAPES] = {"more than one tree fits in snapshot", GUESSED},
    [WARNING_SHAPE_UNPROVEN] = {"more than one tree may fit in snapshot", GUESSED},
    [WARNING_SHORT_SUM] = {"children sum to less than their parent in snapshot",
                           ": lines of the report may be missing"},
    [WARNING_OPEN_END] = {"no whole blank line closes the last tree after line",
                          ": its outermost callers may be cut off"},
};

void paste_warnings_add(struct paste_warnings *warnings, enum paste_warning kind, uint64_t place)
{
    if (warnings->of[kind].count < COUNT_OF(warnings->of[kind].places))
        warnings->of[kind].places[warnings->of[kind].count] = place;
    warnings->of[kind].count++;
}

bool paste_warnings_affect_stacks(const struct paste_warnings *warnings)
{
    for (enum paste_warning kind = WARNING_OTHER_TEXT; kind < WARNING_KINDS; kind++)
        if (warnings->of[kind].count)
            return true;
    return false;
}

static void append_places(struct buffer *out, const struct paste_warnings *warnings,
                          enum paste_warning kind)
{
    size_t count = warnings->of[kind].count;
    size_t shown = 0;
    for (; shown < count && shown < COUNT_OF(warnings->of[kind].places); shown++) {
        const char *before = count > 1 ? "s " : " ";
        buffer_format(out, "%s%" PRIu64, shown ? ", " : before, warnings->of[kind].places[shown]);
    }
    if (shown < count)
        buffer_format(out, " and %zu more", count - shown);
    buffer_append_text(out, text_of(wordings[kind][1]));
}

msprint_error *paste_warnings_emit(const struct paste_warnings *warnings, msprint_profile *profile)
{
    for (enum paste_warning kind = 0; kind < WARNING_KINDS; kind++) {
        if (!warnings->of[kind].count)
            continue;
        struct buffer rest = {0};
        if (wordings[kind][1])
            append_places(&rest, warnings, kind);
        msprint_error *error = rest.failed
                                   ? error_no_memory()
                                   : warnings_add(&profile->warnings, profile_name(profile), "%s%s",
                                                  wordings[kind][0], buffer_string(&rest));
        buffer_deinit(&rest);
        TRY(error);
    }
    return NULL;
}
