#include "analyze/view.h"

#include "base/number.h"

#include <inttypes.h>

enum { LISTED_TREES = 12 };

struct window {
    uint64_t from;
    uint64_t to;
};

static bool is_inside(const struct snapshot *snapshot, const void *context)
{
    const struct window *window = context;
    return snapshot->time >= window->from && snapshot->time <= window->to;
}

static uint64_t resolve(const struct time_bound *bound, uint64_t end, bool rounds_up)
{
    if (bound->kind == BOUND_TIME)
        return bound->time;
    double exact = (double)end * bound->percent / 100;
    if (bound->percent == 100 || exact >= (double)end)
        return end;
    uint64_t whole = (uint64_t)exact;
    return whole + (rounds_up && (double)whole < exact);
}

static msprint_error *apply_window(const struct view *view, msprint_profile *profile)
{
    uint64_t end = profile->snapshots[profile->snapshot_count - 1].time;
    struct window window = {view->from.kind == BOUND_NONE ? 0 : resolve(&view->from, end, true),
                            view->to.kind == BOUND_NONE ? UINT64_MAX
                                                        : resolve(&view->to, end, false)};
    profile_keep_if(profile, is_inside, &window);
    profile->is_window = true;
    profile->start_time = window.from;
    if (profile->snapshot_count)
        return NULL;
    return error_create(ERROR_REFUSED,
                        "no snapshot lies between --from and --to; the run ends at time %" PRIu64
                        " (%s)",
                        end, time_unit_name(profile->header.time_unit));
}

static bool is_live(const struct snapshot *snapshot, const void *context)
{
    (void)context;
    return !snapshot->is_tally;
}

static msprint_error *drop_tallies(msprint_profile *profile)
{
    size_t before = profile->snapshot_count;
    profile_keep_if(profile, is_live, NULL);
    if (!profile->snapshot_count)
        return error_create(ERROR_REFUSED, "the xtree file has no 'curB' snapshot of live bytes");
    if (profile->snapshot_count == before)
        return NULL;
    return warnings_add(&profile->warnings, profile_name(profile),
                        "this is an xtree file: only its 'curB' snapshot, of live bytes, is used");
}

/* Takes the excess from the last children. */
static void settle(struct tree *tree)
{
    for (msprint_node *node = tree->nodes; node < tree->nodes + tree->nodes->span; node++) {
        uint64_t left = node->bytes;
        for (msprint_node *child = node + 1; child < node + node->span; child += child->span) {
            child->bytes = child->bytes < left ? child->bytes : left;
            left -= child->bytes;
        }
    }
    tree->has_excess = false;
}

static msprint_error *settle_all(msprint_profile *profile)
{
    const struct tree *first = NULL;
    for (size_t i = profile->tree_count; i--;) {
        if (profile->trees[i].has_excess) {
            settle(&profile->trees[i]);
            first = &profile->trees[i];
        }
    }
    if (!first)
        return NULL;
    return warnings_add(&profile->warnings, profile_name(profile),
                        "in snapshot %" PRIu64 ", children sum to more than their parent; "
                        "the excess is left out",
                        first->snapshot.number);
}

static msprint_error *apply(const struct view *view, enum view_purpose purpose,
                            msprint_profile *profile)
{
    bool is_filtered = filter_is_active(&view->filter);
    if (profile->is_window)
        TRY(warnings_add(&profile->warnings, profile_name(profile), "this is only part of a run"));
    if (purpose == VIEW_FOR_ANSWERS)
        TRY(drop_tallies(profile));
    if (view_has_window(view))
        TRY(apply_window(view, profile));
    if (purpose == VIEW_FOR_ANSWERS || is_filtered)
        TRY(settle_all(profile));
    return is_filtered ? filter_apply(&view->filter, profile) : NULL;
}

msprint_error *view_apply(const struct view *view, enum view_purpose purpose,
                          msprint_profile *profile)
{
    return error_in_file(apply(view, purpose, profile), profile_name(profile));
}

static msprint_error *no_such_tree(const msprint_profile *profile, struct tree_choice choice)
{
    struct buffer numbers = {0};
    size_t count = 0;
    for (size_t i = 0; i < profile->snapshot_count; i++)
        if (profile->snapshots[i].kind != SNAPSHOT_PLAIN && count++ < LISTED_TREES)
            buffer_format(&numbers, "%s%" PRIu64, count > 1 ? ", " : "",
                          profile->snapshots[i].number);
    msprint_error *error;
    if (count)
        error = error_create(
            ERROR_REFUSED, "there is no snapshot %" PRIu64 " with a tree; these have one: %s%s",
            choice.number, buffer_string(&numbers), count > LISTED_TREES ? ", ..." : "");
    else
        error = error_create(ERROR_REFUSED,
                             "no snapshot%s has a tree, so the bytes have no owners; run Massif "
                             "with --detailed-freq=1",
                             profile->is_window ? " in the window" : "");
    buffer_deinit(&numbers);
    return error_in_file(error, profile_name(profile));
}

msprint_error *view_choose_tree(msprint_profile *profile, struct tree_choice choice,
                                const struct tree **tree)
{
    *tree = choice_find(choice, profile);
    if (!*tree)
        return no_such_tree(profile, choice);
    const struct snapshot *peak = profile_peak(profile);
    uint64_t shortfall = snapshot_total(peak) - snapshot_total(&(*tree)->snapshot);
    if (choice.kind != CHOICE_PEAK || !shortfall)
        return NULL;
    return warnings_add(
        &profile->warnings, profile_name(profile),
        "the peak (snapshot %" PRIu64 ", %s B) has no tree; the largest that has one is snapshot "
        "%" PRIu64 ", %s B (%s%%) below it",
        peak->number, number_grouped(snapshot_total(peak)).string, (*tree)->snapshot.number,
        number_grouped(shortfall).string,
        number_fixed(100 * (double)shortfall / (double)snapshot_total(peak), 1).string);
}
