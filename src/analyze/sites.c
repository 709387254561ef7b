#include "analyze/sites.h"

#include "model/frame.h"

#include <stdlib.h>

struct namer {
    struct sites *sites;
    bool full_names;
    struct buffer name;
    struct buffer printable;
};

static void append_name(const struct frame *frame, bool full_names, struct buffer *out)
{
    if (frame->is_lump)
        buffer_append_text(out, TEXT("(below threshold)"));
    else if (full_names && frame->function.length)
        buffer_append_text(out, frame->function);
    else
        frame_short_name(frame, out);
    if (!out->length)
        buffer_append_text(out, TEXT("???"));
    /* Other tools know a frame by its name alone, and would take all of these for one. */
    if (!frame->function.length && frame->object.length) {
        buffer_append_text(out, TEXT(" ("));
        buffer_append_text(out, path_base_name(frame->object));
        buffer_append_text(out, TEXT(")"));
    }
}

static msprint_error *keep_printable(struct namer *namer, struct text *text, uint32_t *number)
{
    buffer_truncate(&namer->printable, 0);
    buffer_append_printable(&namer->printable, *text);
    TRY(buffer_check(&namer->printable));
    TRY(intern_add(&namer->sites->texts, buffer_text(&namer->printable), number));
    *text = namer->sites->texts.strings[*number];
    return NULL;
}

static msprint_error *find_or_add(struct sites *sites, const struct site *site,
                                  uint32_t place_number, uint32_t *number)
{
    const uint64_t key[] = {site->name_number, place_number, site->line, site->address};
    if (!ARRAY_RESERVE(sites->list, sites->capacity, sites->count + 1))
        return error_no_memory();
    TRY(intern_add(&sites->keys, (struct text){(const char *)key, sizeof key}, number));
    if (*number == sites->count)
        sites->list[sites->count++] = *site;
    return NULL;
}

static msprint_error *add_label(struct namer *namer, const msprint_node *node, struct text label)
{
    struct sites *sites = namer->sites;
    struct frame frame = frame_parse(label);
    buffer_truncate(&namer->name, 0);
    append_name(&frame, namer->full_names, &namer->name);
    TRY(buffer_check(&namer->name));
    struct site site = {.name = buffer_text(&namer->name),
                        .place = frame.file.length ? frame.file : frame.object,
                        .function = (uint32_t)sites->count,
                        .node = node,
                        .is_object = !frame.file.length,
                        .is_lump = frame.is_lump};
    uint32_t place_number;
    uint32_t number = 0;
    TRY(keep_printable(namer, &site.name, &site.name_number));
    TRY(keep_printable(namer, &site.place, &place_number));
    TRY(find_or_add(sites, &site, place_number, &number));
    site.function = number;
    site.line = frame.line;
    site.address = frame.function.length ? 0 : frame.address;
    TRY(find_or_add(sites, &site, place_number, &number));
    sites->by_label[node->label] = number + 1;
    return NULL;
}

static msprint_error *add_tree(struct namer *namer, const msprint_profile *profile,
                               const msprint_node *root)
{
    for (const msprint_node *node = root + 1; node < root + root->span; node++)
        if (!namer->sites->by_label[node->label])
            TRY(add_label(namer, node, profile_label(profile, node)));
    return NULL;
}

msprint_error *sites_init(struct sites *sites, const msprint_profile *profile,
                          const struct tree *trees, size_t tree_count, bool full_names)
{
    *sites = (struct sites){.by_label = calloc(profile->labels.count + 1, sizeof(uint32_t))};
    if (!sites->by_label)
        return error_no_memory();
    struct namer namer = {.sites = sites, .full_names = full_names};
    msprint_error *error = NULL;
    for (size_t i = 0; !error && i < tree_count; i++)
        error = add_tree(&namer, profile, trees[i].nodes);
    buffer_deinit(&namer.name);
    buffer_deinit(&namer.printable);
    return error;
}

void sites_deinit(struct sites *sites)
{
    free(sites->list);
    free(sites->by_label);
    intern_deinit(&sites->texts);
    intern_deinit(&sites->keys);
}
