/*
 * An inlined function has a bare name and, usually, only the base name of its file. It shares its
 * address with its host, the function that it was inlined into, and is taken for the same kind of
 * code unless its file says otherwise. That file may be a runtime's header; a source file that is
 * no header; one in which this stack has a frame of the user's that was not inlined; or a path that
 * lies far from the host's. A Rust frame is a library's if the stack shows the user's crate, and
 * the frame is of another; so is what was inlined into it, or from its file.
 */
#include "analyze/sites.h"

#include <stdlib.h>

/* What the current stack shows of a file. */
struct file_facts {
    uint32_t stack;     /* the value of stacks_seen when these were set */
    bool has_own_frame; /* one that is not inlined */
    uint8_t marked;     /* enum code_kind of a frame that marks it */
};

/* What lies outward of a frame. */
struct surroundings {
    const struct frame *host; /* the nearest that is not inlined */
    enum code_kind host_kind;
    const struct frame *library; /* the nearest of a library's up to the host, or NULL */
    const struct frame *caller;  /* the nearest that a closure can be named under, or NULL */
};

void sites_deinit(struct sites *sites)
{
    free(sites->list);
    free(sites->by_frame);
    free(sites->files);
    intern_deinit(&sites->closures);
    free(sites->closure_sites);
    intern_deinit(&sites->names);
}

static bool is_inlined_into(const struct frame *frame, const struct frame *caller)
{
    return caller && frame->address && frame->address == caller->address;
}

/* Up to any '_' or '-', since the crates of one project share that: shop, shop_core, shop-cli. */
static struct text crate_stem(struct text name)
{
    size_t length = 0;
    while (length < name.length && byte_is_word(name.data[length]) && name.data[length] != '_')
        length++;
    return text_upto(name, length);
}

/* The stem of the crate that has main, or that the program is named for; empty if none is here. */
static struct text find_users_crate(const struct sites *sites, const uint32_t *steps, size_t depth)
{
    while (depth--) {
        const struct frame *frame = &sites->frames->list[steps[depth]];
        if (!frame->is_rusts)
            continue;
        struct text stem = crate_stem(frame->name);
        struct text rest = text_from(frame->name, text_find(frame->name, TEXT("::")));
        if (text_equals(rest, TEXT("::main")) || text_equals(stem, crate_stem(sites->program)))
            return stem;
    }
    return TEXT("");
}

/* A whole path says where a crate lies. Either side of "<Type as Trait>" can be the user's. */
static bool is_of_dependency(const struct frame *frame, struct text crate)
{
    if (!crate.length || !frame->is_rusts || text_starts(frame->file, TEXT("/")))
        return false;
    for (struct text rest = frame->name; rest.length; text_split(&rest, ' ')) {
        while (rest.length && !byte_is_word(rest.data[0]))
            rest = text_from(rest, 1);
        if (text_equals(crate_stem(rest), crate))
            return false;
    }
    return true;
}

static void gather_facts(struct sites *sites, const uint32_t *steps, size_t depth,
                         struct text crate)
{
    const struct frame *caller = NULL;
    sites->stacks_seen++;
    while (depth--) {
        const struct frame *frame = &sites->frames->list[steps[depth]];
        struct file_facts *file = &sites->files[frame->file_number];
        if (file->stack != sites->stacks_seen)
            *file = (struct file_facts){.stack = sites->stacks_seen};
        bool is_dependency = is_of_dependency(frame, crate);
        /* Nearly every crate has a lib.rs, so that name tells nothing. */
        bool marks_file =
            frame->marks_file || (is_dependency && !text_ends(frame->file, TEXT("lib.rs")));
        if (frame->file.length && marks_file && frame->header == HEADER_OTHER)
            file->marked = is_dependency ? CODE_LIBRARY : frame->code;
        if (frame->file.length && frame->code == CODE_OWN && !is_dependency &&
            !is_inlined_into(frame, caller))
            file->has_own_frame = true;
        caller = frame;
    }
}

/* Leaving aside what it was inlined into. */
static enum code_kind kind_by_file(const struct frame *frame, const struct file_facts *file)
{
    /* Base names clash, so a library does not take a file from the user. */
    bool is_marked = file->marked == CODE_RUNTIME || (file->marked && !file->has_own_frame);
    return (enum code_kind)(is_marked && frame->code >= CODE_LIBRARY ? file->marked : frame->code);
}

/* Whether the frame is the user's code that a template called, such as a constructor. */
static bool is_called_back_by(const struct frame *frame, const struct frame *host)
{
    struct text home = path_top_folders(frame->file);
    struct text hosts_home = path_top_folders(host->file);
    if (home.length && hosts_home.length && !text_equals(home, hosts_home))
        return true;
    /* The standard library has no such names of its own. */
    return text_starts(host->name, TEXT("std::")) && byte_is_capital(frame->name.data[0]);
}

/* For a frame that would be of this kind, and no runtime's, if it were not inlined. */
static enum code_kind kind_when_inlined(const struct frame *frame, enum code_kind kind,
                                        bool file_is_own, const struct surroundings *around)
{
    const struct frame *host = around->host;
    if (frame->header == HEADER_OTHER) {
        if (file_is_own ||
            (path_is_compiled_alone(frame->file) && !path_is_compiled_alone(host->file)))
            return kind;
        if (around->library && !is_called_back_by(frame, around->library))
            return CODE_LIBRARY;
        return around->host_kind == CODE_OWN || is_called_back_by(frame, host) ? kind
                                                                               : CODE_RUNTIME;
    }
    /* Every Rust crate has a mod.rs, so there it takes more than the name to make it the user's. */
    bool is_own = frame->header == HEADER_COMMON && around->host_kind == CODE_OWN && file_is_own &&
                  (!text_ends(frame->file, TEXT(".rs")) || frame->file_number == host->file_number);
    return is_own ? kind : CODE_RUNTIME;
}

/* As arena.cc and arena.h do. */
static bool shares_unit(const struct frame *a, const struct frame *b)
{
    return text_equals(text_before(path_base_name(a->file), '.'),
                       text_before(path_base_name(b->file), '.'));
}

/* An inlined copy constructor has only the name of its class, but "construct<T, const T&>" tells.
 */
static bool is_copied_by(const struct frame *frame, const struct frame *caller)
{
    if (!text_ends(caller->name, TEXT("onstruct")) && !text_ends(caller->name, TEXT("onstruct_at")))
        return false;
    struct text arguments = text_before(caller->function, '(');
    size_t at = text_find(arguments, frame->name);
    struct text later = text_from(text_from(arguments, at), frame->name.length);
    later = text_from(text_from(later, text_find(later, frame->name)), frame->name.length);
    text_take(&later, TEXT(" const"));
    return text_equals(later, TEXT("&>"));
}

static msprint_error *append(struct sites *sites, struct site site, uint32_t *number)
{
    if (!ARRAY_RESERVE(sites->list, sites->capacity, sites->count + 1))
        return error_no_memory();
    *number = (uint32_t)sites->count;
    sites->list[sites->count++] = site;
    return NULL;
}

static struct site site_of(const struct frame *frame)
{
    return (struct site){.frame = frame,
                         .name = frame->name,
                         .function = frame->function,
                         .is_wrapper = frame->is_wrapper || frame->makes_copy};
}

msprint_error *sites_add(struct sites *sites, const struct frame *frame, uint32_t *site)
{
    return append(sites, site_of(frame), site);
}

static msprint_error *name_under(struct sites *sites, struct text caller, struct text *name)
{
    struct buffer both = {0};
    buffer_format(&both, "%.*s/%.*s", TEXT_ARGS(caller), TEXT_ARGS(*name));
    *name = buffer_text(&both);
    msprint_error *error = both.failed ? error_no_memory() : intern_keep(&sites->names, name);
    buffer_deinit(&both);
    return error;
}

/* As find_site. A closure can have as many callers as there are frames, so these are hashed. */
static msprint_error *find_closure(struct sites *sites, struct site site,
                                   const struct frame *caller, uint32_t *step)
{
    const uint32_t key[] = {*step, (uint32_t)(caller - sites->frames->list), site.code,
                            site.is_inlined, site.is_wrapper};
    size_t known = sites->closures.count;
    uint32_t number;
    if (!ARRAY_RESERVE(sites->closure_sites, sites->closure_capacity, known + 1))
        return error_no_memory();
    TRY(intern_add(&sites->closures, (struct text){(const char *)key, sizeof key}, &number));
    if (number == known) {
        TRY(name_under(sites, caller->name, &site.name));
        TRY(name_under(sites, caller->function, &site.function));
        TRY(append(sites, site, &sites->closure_sites[number]));
    }
    *step = sites->closure_sites[number];
    return NULL;
}

/* Replaces the number of the site's frame with its own. */
static msprint_error *find_site(struct sites *sites, struct site site, uint32_t *step)
{
    uint32_t *latest = &sites->by_frame[*step];
    for (uint32_t each = *latest; each; each = sites->list[each - 1].next) {
        const struct site *known = &sites->list[each - 1];
        *step = each - 1;
        if (known->code == site.code && known->is_inlined == site.is_inlined &&
            known->is_wrapper == site.is_wrapper)
            return NULL;
    }
    site.next = *latest;
    TRY(append(sites, site, step));
    *latest = *step + 1;
    return NULL;
}

msprint_error *sites_of_stack(struct sites *sites, uint32_t *steps, size_t depth)
{
    if (!sites->by_frame)
        sites->by_frame = calloc(sites->frames->count + 1, sizeof *sites->by_frame);
    if (!sites->files)
        sites->files = calloc(sites->frames->file_count + 1, sizeof *sites->files);
    if (!sites->by_frame || !sites->files)
        return error_no_memory();
    struct text crate = find_users_crate(sites, steps, depth);
    gather_facts(sites, steps, depth, crate);
    struct surroundings around = {0};
    bool is_in_wrapper = false;
    for (const struct frame *outer = NULL, *frame; depth--; outer = frame) {
        frame = &sites->frames->list[steps[depth]];
        const struct file_facts *file = &sites->files[frame->file_number];
        enum code_kind kind =
            is_of_dependency(frame, crate) ? CODE_LIBRARY : kind_by_file(frame, file);
        struct site site = site_of(frame);
        site.code = (uint8_t)kind;
        site.is_inlined = is_inlined_into(frame, outer);
        if (!site.is_inlined)
            around = (struct surroundings){frame, kind, NULL, around.caller};
        else if (kind >= CODE_LIBRARY && !frame->has_scope)
            site.code = (uint8_t)kind_when_inlined(frame, kind, file->has_own_frame, &around);
        bool is_bare = site.is_inlined && !frame->has_scope;
        is_in_wrapper =
            frame->is_wrapper || (is_bare && is_in_wrapper && shares_unit(frame, outer));
        site.is_wrapper |= is_in_wrapper || (is_bare && is_copied_by(frame, outer));
        if (kind == CODE_LIBRARY && frame->header != HEADER_RUNTIME)
            around.library = frame;
        bool is_named = site.code >= CODE_LIBRARY && !frame->is_nameless;
        if (is_named && !frame->is_closure)
            around.caller = frame;
        TRY(is_named && frame->is_closure && around.caller
                ? find_closure(sites, site, around.caller, &steps[depth])
                : find_site(sites, site, &steps[depth]));
    }
    return NULL;
}
