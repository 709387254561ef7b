#include "analyze/sites.h"
#include "model/merge.h"
#include "render/formats.h"

#include <stdlib.h>

/* By the sites' names, so that stacks that read alike make one line. */
static msprint_error *merge_stacks(struct merge *merge, const struct sites *sites,
                                   const msprint_node *root, uint32_t *path)
{
    path[0] = MERGE_ROOT;
    merge_charge(merge, MERGE_ROOT, node_own_bytes(root));
    for (const msprint_node *node = root + 1; node < root + root->span; node++) {
        const msprint_node named = {.label = sites->list[sites_number(sites, node)].name_number};
        path[node->depth] = path[node->depth - 1];
        TRY(merge_descend(merge, &path[node->depth], &named, 0));
        merge_charge(merge, path[node->depth], node_own_bytes(node));
    }
    return NULL;
}

static void write_without_semicolons(struct text name, struct writer *out)
{
    while (name.length) {
        struct text plain = text_before(name, ';');
        writer_text(out, plain);
        writer_repeat(out, ':', plain.length < name.length);
        name = text_from(name, plain.length + 1);
    }
}

/* flamegraph.pl would take a number that ends a name for the first count of a comparison. */
static void write_name(struct text name, struct writer *out)
{
    size_t number = name.length;
    while (number && (byte_is_digit(name.data[number - 1]) || name.data[number - 1] == '.'))
        number--;
    if (number && number < name.length && name.data[number - 1] == ' ' &&
        byte_is_digit(name.data[number])) {
        write_without_semicolons(text_upto(name, number - 1), out);
        writer_byte(out, '_');
        name = text_from(name, number);
    }
    write_without_semicolons(name, out);
}

static void write_stacks(const struct intern *names, const msprint_node *root, struct writer *out)
{
    for (const msprint_node *node = root; node < root + root->span; node++) {
        uint64_t bytes = node_own_bytes(node);
        if (!bytes)
            continue;
        if (node == root)
            writer_string(out, SITE_UNATTRIBUTED " ");
        for (const msprint_node *frame = node; frame != root; frame -= frame->ascent) {
            write_name(names->strings[frame->label], out);
            writer_byte(out, frame->depth > 1 ? ';' : ' ');
        }
        writer_number(out, bytes);
        writer_byte(out, '\n');
    }
}

static msprint_error *fold(struct sites *sites, const msprint_node *root, struct merge *merge,
                           struct writer *out)
{
    uint32_t *path = calloc(LIMIT_DEPTH + 1, sizeof *path);
    if (!path)
        return error_no_memory();
    msprint_error *error = merge_stacks(merge, sites, root, path);
    free(path);
    TRY(error);
    msprint_node *merged;
    TRY(merge_finish(merge, &sites->texts, &merged));
    write_stacks(&sites->texts, merged, out);
    free(merged);
    return NULL;
}

msprint_error *export_folded(const struct export_request *request, struct writer *out)
{
    struct sites sites;
    struct merge merge = {0};
    msprint_error *error =
        sites_init(&sites, request->profile, request->tree, 1, request->rules->full_names);
    error = error ? error : merge_init(&merge, request->tree->nodes);
    error = error ? error : fold(&sites, request->tree->nodes, &merge, out);
    merge_deinit(&merge);
    sites_deinit(&sites);
    return error;
}
