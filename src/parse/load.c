#include "parse/load.h"

enum { LISTED_MEMBERS = 50 };

/* How well a leaf fits what was asked for. */
enum fit { FIT_NONE, FIT_SOME, FIT_EXACT };

static enum fit fit_of_name(const char *member, const char *wanted_name)
{
    struct text path = text_of(member);
    struct text wanted = text_of(wanted_name);
    text_take(&wanted, TEXT("./"));
    if (!text_ends(path, wanted))
        return FIT_NONE;
    if (path.length == wanted.length)
        return FIT_EXACT;
    return strchr("/:", path.data[path.length - wanted.length - 1]) ? FIT_SOME : FIT_NONE;
}

static enum fit fit_of(const struct leaf *leaf, const struct read_options *options, bool may_skip)
{
    if (leaf->member && options->member)
        return fit_of_name(leaf->member, options->member);
    if (!leaf->member && !may_skip)
        return FIT_SOME;
    bool is_asked_for = options->source && !may_skip;
    return is_asked_for || source_may_be_massif(leaf->stream) ? FIT_SOME : FIT_NONE;
}

static msprint_error *nothing_fits(const struct read_options *options)
{
    if (options->member)
        return error_create(ERROR_REFUSED, "the archive has no member named '%s'", options->member);
    return error_create(ERROR_REFUSED, "the archive holds no massif.out file; to read a report "
                                       "in it, name that with --member");
}

struct search {
    const struct read_options *options;
    struct collector *collector;
    msprint_error *failure; /* in place of the collector */
    enum fit best_fit;
    size_t best_count;
    bool in_archive;
    struct buffer profiles; /* their names, for an error */
    size_t profile_count;
};

static void list_profile(struct search *search, const char *member)
{
    if (search->profile_count++ == LISTED_MEMBERS)
        buffer_append_text(&search->profiles, TEXT(", ... ('msprint summary' lists them all)"));
    if (search->profile_count <= LISTED_MEMBERS)
        buffer_format(&search->profiles, "%s%s", search->profiles.length ? ", " : "", member);
}

/* The archive around the profile is damaged, so there may have been other profiles in it. */
static msprint_error *note_archive_damage(struct search *search, const struct leaf *leaf)
{
    const msprint_profile *profile = search->collector->profile;
    if (search->failure || (profile && profile->provenance.caveats & CAVEAT_SALVAGED))
        return NULL;
    msprint_error *error = error_in_file(stream_check(leaf->stream), leaf->name);
    return profile ? read_salvage(error, search->options, search->collector) : error;
}

static msprint_error *read_if_best_fit(void *context, const struct leaf *leaf)
{
    struct search *search = context;
    if (search->in_archive && !leaf->member)
        return note_archive_damage(search, leaf);
    search->in_archive = leaf->member != NULL;
    enum fit fit = fit_of(leaf, search->options, false);
    if (leaf->member && (fit != FIT_NONE || source_may_be_massif(leaf->stream)))
        list_profile(search, leaf->member);
    if (fit == search->best_fit)
        search->best_count++;
    if (fit <= search->best_fit)
        return NULL;
    collector_deinit(search->collector);
    error_destroy(search->failure);
    search->best_fit = fit;
    search->best_count = 1;
    search->failure = read_leaf(leaf, search->options, search->collector);
    return NULL;
}

static msprint_error *conclude_search(struct search *search)
{
    TRY(buffer_check(&search->profiles));
    const char *profiles = buffer_string(&search->profiles);
    if (search->best_fit == FIT_NONE)
        return error_append(nothing_fits(search->options), "%s%s",
                            *profiles ? "; its profiles are: " : "", profiles);
    if (search->best_count > 1)
        return error_create(ERROR_REFUSED,
                            "%zu profiles in the archive fit; choose one with "
                            "--member=NAME from: %s",
                            search->best_count, profiles);
    if (search->failure)
        return error_copy(search->failure);
    if (search->options->member && !search->in_archive)
        return warnings_add(&search->collector->profile->warnings,
                            profile_name(search->collector->profile),
                            "this is not an archive, so --member does not apply to it");
    return NULL;
}

msprint_error *load_origin(struct origin *origin, const char *name,
                           const struct read_options *options, struct collector *collector)
{
    *collector = (struct collector){0};
    struct search search = {.options = options, .collector = collector};
    msprint_error *error = unwrap_visit(origin, name, read_if_best_fit, &search);
    error = error ? error : conclude_search(&search);
    if (error)
        collector_deinit(collector);
    error_destroy(search.failure);
    buffer_deinit(&search.profiles);
    return error_in_file(error, name);
}

msprint_error *load_file(const char *path, const struct read_options *options,
                         struct collector *collector)
{
    struct origin origin;
    TRY(error_in_file(origin_open(&origin, path, options->progress), path));
    msprint_error *error = load_origin(&origin, path, options, collector);
    origin_close(&origin);
    return error;
}

struct walk {
    const struct read_options *options;
    const struct load_listener *listener;
    bool found_any;
};

static msprint_error *read_for_listener(void *context, const struct leaf *leaf)
{
    struct walk *walk = context;
    if (fit_of(leaf, walk->options, walk->listener->may_skip) == FIT_NONE)
        return NULL;
    walk->found_any = true;
    struct collector collector;
    /* A failure with no bytes before it is the wrapper's, and needs no word on snapshots. */
    msprint_error *failure = !stream_peek(leaf->stream, 1).length && leaf->stream->error
                                 ? error_in_file(stream_check(leaf->stream), leaf->name)
                                 : read_leaf(leaf, walk->options, &collector);
    if (failure)
        return walk->listener->receive(walk->listener->context, NULL, failure);
    msprint_error *error = walk->listener->receive(walk->listener->context, &collector, NULL);
    collector_deinit(&collector);
    return error;
}

msprint_error *load_each(const char *path, const struct read_options *options,
                         const struct load_listener *listener)
{
    struct origin origin;
    msprint_error *failure = origin_open(&origin, path, options->progress);
    if (!failure) {
        struct walk walk = {options, listener, false};
        msprint_error *error = unwrap_visit(&origin, path, read_for_listener, &walk);
        origin_close(&origin);
        if (error || walk.found_any || listener->may_skip)
            return error;
        failure = nothing_fits(options);
    }
    return listener->receive(listener->context, NULL, error_in_file(failure, path));
}
