#include "analyze/filter.h"

#include "base/number.h"

/* A cut that takes so many functions with it is seldom meant. */
enum { FAR_FUNCTIONS = 2 };

static msprint_error *list_name(struct intern *names, struct text name)
{
    return names->count < FILTER_LISTED_NAMES ? intern_keep(names, &name) : NULL;
}

msprint_error *filter_test(const struct filter *filter, struct filter_notes *notes,
                           const struct frame *frame, struct text name, uint8_t *matches)
{
    *matches = (uint8_t)(patterns_match(filter->allocators, frame, name) * MATCHES_ALLOCATOR |
                         patterns_match(filter->focus, frame, name) * MATCHES_FOCUS |
                         patterns_match(filter->ignore, frame, name) * MATCHES_IGNORE);
    for (const struct pattern *each = filter->allocators; each; each = each->next)
        if (!each->has_matched && pattern_is_found_in(each, name))
            TRY(list_name(&notes->similar, name));
    return NULL;
}

msprint_error *filter_note_function(struct filter_notes *notes, struct filter_walk *walk,
                                    const struct frame *frame, struct text name, uint8_t matches)
{
    if (frame->is_nameless)
        return NULL;
    if (!walk->since_allocator)
        TRY(list_name(&notes->innermost, name));
    if (walk->functions < FILTER_LISTED_NAMES)
        notes->passed[walk->functions] = name;
    walk->functions++;
    if (!frame->is_wrapper && !(matches & MATCHES_ALLOCATOR))
        walk->since_allocator++;
    return NULL;
}

void filter_note_cut(struct filter_notes *notes, struct filter_walk *walk, struct text name,
                     uint64_t bytes)
{
    bool is_far = walk->since_allocator >= FAR_FUNCTIONS;
    walk->since_allocator = 0;
    if (!is_far || bytes <= notes->far_cut_bytes)
        return;
    struct buffer *names = &notes->far_cut;
    notes->far_cut_bytes = bytes;
    buffer_truncate(names, 0);
    buffer_format(names, "%.*s, and drops ", TEXT_ARGS(name));
    for (size_t i = 0; i < walk->functions && i < FILTER_LISTED_NAMES; i++)
        buffer_format(names, "%s%.*s", i ? " <- " : "", TEXT_ARGS(notes->passed[i]));
    buffer_append_text(names, walk->functions > FILTER_LISTED_NAMES ? TEXT(" <- ...") : TEXT(""));
}

static void append_names(const char *heading, const struct intern *names, struct buffer *out)
{
    for (size_t i = 0; i < names->count; i++)
        buffer_format(out, "%s%s", i ? ", " : heading, names->strings[i].data);
}

msprint_error *filter_warn(const struct filter *filter, const struct filter_notes *notes,
                           struct warnings *warnings)
{
    struct buffer advice = {0};
    buffer_append_text(&advice, TEXT("; it must match a whole short name"));
    if (notes) {
        append_names(", such as ", &notes->similar, &advice);
        append_names("; nearest the allocator are ", &notes->innermost, &advice);
    }
    msprint_error *error = advice.failed
                               ? error_no_memory()
                               : patterns_warn_with(filter->allocators, advice.data, warnings);
    buffer_deinit(&advice);
    TRY(error ? error : patterns_warn(filter->focus, warnings));
    return patterns_warn(filter->ignore, warnings);
}

msprint_error *filter_notes_warn(struct filter_notes *notes, const char *file,
                                 struct warnings *warnings)
{
    uint64_t untested = notes->most_untested;
    uint64_t far = notes->far_cut_bytes;
    notes->most_untested = notes->far_cut_bytes = 0;
    TRY(buffer_check(&notes->far_cut));
    if (far)
        TRY(warnings_add(
            warnings, file,
            "an allocator's pattern cuts a stack of %s B far from the allocator, at %s",
            number_grouped(far).string, buffer_string(&notes->far_cut)));
    if (!untested)
        return NULL;
    return warnings_add(warnings, file,
                        "the focus left out up to %s B of a tree that lie in lumps and may belong",
                        number_grouped(untested).string);
}

void filter_notes_deinit(struct filter_notes *notes)
{
    buffer_deinit(&notes->far_cut);
    intern_deinit(&notes->innermost);
    intern_deinit(&notes->similar);
}
