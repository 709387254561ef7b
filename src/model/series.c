#include "model/series.h"

#include "base/number.h"

#include <stdlib.h>

struct moment {
    struct snapshot snapshot;
    size_t place; /* in the pile */
    struct text file;
};

static msprint_error *admit(const msprint_profile *first, const msprint_profile *profile)
{
    const char *mismatch = splice_mismatch(first, profile);
    if (mismatch)
        return error_create(ERROR_REFUSED, "%s and %s are of different runs: their %s differ",
                            profile_name(first), profile_name(profile), mismatch);
    const msprint_profile *whole = first->snapshot_count > 1 ? first : profile;
    if (whole->snapshot_count > 1)
        return error_create(ERROR_REFUSED,
                            "%s and %s are taken for different runs: %s has %s snapshots, and only "
                            "files of one, as vgdb writes them, are joined",
                            profile_name(first), profile_name(profile), profile_name(whole),
                            number_grouped(whole->snapshot_count).string);
    return NULL;
}

static msprint_error *pile_up(struct series *series, const msprint_profile *profile)
{
    struct provenance *provenance = &series->pile.collector.profile->provenance;
    provenance->caveats |= profile->provenance.caveats;
    provenance->ends_at_exit = false;
    provenance->is_sampled = true;
    size_t place = collector_count(&series->pile.collector);
    if (!ARRAY_RESERVE(series->moments, series->capacity, place + 1))
        return error_no_memory();
    series->moments[place] =
        (struct moment){*profile->snapshots, place, buffer_text(&profile->name)};
    TRY(intern_keep(&series->names, &series->moments[place].file));
    TRY(warnings_add_all(&series->warnings, &profile->warnings));
    return splice_add_all(&series->pile, profile);
}

static msprint_error *add_later(struct series *series, const msprint_profile *profile)
{
    TRY(admit(series->first, profile));
    if (series->count == 2) {
        TRY(splice_init(&series->pile, store_plan(NULL), "", series->first));
        TRY(pile_up(series, series->first));
    }
    return pile_up(series, profile);
}

msprint_error *series_add(struct series *series, msprint_profile *profile)
{
    if (!series->count++) {
        series->first = profile;
        return NULL;
    }
    msprint_error *error = add_later(series, profile);
    profile_destroy(profile);
    return error;
}

/* Of several at one time, one with a tree comes first. */
static int compare_moments(const void *a, const void *b)
{
    const struct moment *left = a;
    const struct moment *right = b;
    int order = number_compare(left->snapshot.time, right->snapshot.time);
    order = order ? order : number_compare(right->snapshot.kind, left->snapshot.kind);
    return order ? order : text_compare(left->file, right->file);
}

static msprint_error *add_in_order(struct series *series, const msprint_profile *pile,
                                   struct splice *joined)
{
    qsort(series->moments, series->count, sizeof *series->moments, compare_moments);
    splice_from(joined, pile);
    for (size_t i = 0; i < series->count; i++) {
        const struct moment *now = &series->moments[i];
        const struct moment *before = i ? now - 1 : NULL;
        if (before && before->snapshot.time == now->snapshot.time) {
            if (snapshot_total(&before->snapshot) == snapshot_total(&now->snapshot))
                continue;
            /* A heap can change within a millisecond, but not without instructions or bytes. */
            if (pile->header.time_unit != TIME_MILLISECONDS)
                return error_create(ERROR_REFUSED,
                                    "%s and %s are of different runs: their totals differ at the "
                                    "same time, %s",
                                    before->file.data, now->file.data,
                                    number_grouped(now->snapshot.time).string);
        }
        TRY(splice_add(joined, now->place));
    }
    return warnings_add_all(&joined->collector.profile->warnings, &series->warnings);
}

msprint_error *series_join(struct series *series, struct collector_plan plan, const char *name,
                           msprint_profile **joined)
{
    if (series->count == 1) {
        *joined = series->first;
        series->first = NULL;
        return NULL;
    }
    msprint_profile *pile;
    TRY(splice_finish(&series->pile, &pile));
    struct splice splice;
    msprint_error *error = splice_init(&splice, plan, name, pile);
    error = error ? error : add_in_order(series, pile, &splice);
    error = error ? error : splice_finish(&splice, joined);
    splice_deinit(&splice);
    profile_destroy(pile);
    return error;
}

void series_deinit(struct series *series)
{
    profile_destroy(series->first);
    splice_deinit(&series->pile);
    free(series->moments);
    intern_deinit(&series->names);
    warnings_deinit(&series->warnings);
}
