/*
 * A program written against release 1.0, in C that is C++ too. It uses every function, and must
 * build and give the same output with every later release: add to it, never change it.
 */
#include <msprint.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static int count(void *context, const void *data, size_t size)
{
    (void)data;
    *(size_t *)context += size;
    return 0;
}

static void warn(void *context, const char *message)
{
    printf("%s %d\n", (const char *)context, strlen(message) > 0);
}

static void show(const msprint_profile *profile)
{
    size_t peak = msprint_snapshot_peak(profile);
    printf("%s %s %zu %zu\n", msprint_profile_command(profile), msprint_profile_time_unit(profile),
           msprint_snapshot_count(profile), peak);
    const msprint_field fields[] = {MSPRINT_NUMBER, MSPRINT_TIME,  MSPRINT_HEAP,  MSPRINT_EXTRA,
                                    MSPRINT_STACKS, MSPRINT_TOTAL, MSPRINT_MARKED};
    for (int i = 0; i < 7; i++)
        printf("%d=%" PRIu64 "\n", (int)fields[i],
               msprint_snapshot_value(profile, peak, fields[i]));
    const msprint_node *root = msprint_snapshot_tree(profile, peak);
    for (const msprint_node *node = msprint_node_first_child(root); node;
         node = msprint_node_next_sibling(node))
        printf("%s %" PRIu64 " %d\n", msprint_node_label(profile, node), msprint_node_bytes(node),
               msprint_node_parent(node) == root);
}

int main(int argc, char **argv)
{
    static const char text[] = "cmd: ./a\ntime_unit: ms\nsnapshot=7\ntime=5\nmem_heap_B=30\n"
                               "mem_heap_extra_B=2\nmem_stacks_B=1\nheap_tree=peak\n"
                               "n2: 30 root\n n0: 20 f\n n0: 10 g\ndamage\n";
    static char label[] = "warning";
    msprint_options options = MSPRINT_OPTIONS_INIT;
    msprint_profile *profile;
    printf("%d\n", strcmp(msprint_version(), MSPRINT_VERSION) >= 0);

    msprint_error *error = msprint_load_memory(text, strlen(text), &options, &profile);
    printf("%" PRIu64 " %.12s\n", msprint_error_line(error), msprint_error_message(error));
    printf("%d: %d %d %d %d\n", (int)msprint_error_cause(error), MSPRINT_SYSTEM, MSPRINT_DAMAGED,
           MSPRINT_REFUSED, MSPRINT_MISUSED);
    msprint_error_destroy(error);

    options.threshold = 50;
    options.graph_width = options.graph_height = 10;
    options.arguments = "a";
    options.member = NULL;
    options.salvage = 1;
    options.threads = 2;
    options.warn = warn;
    options.warn_context = label;
    if (argc < 2 || msprint_load_memory(text, strlen(text), &options, &profile))
        return 1;
    show(profile);
    msprint_profile_destroy(profile);

    size_t loaded = 0;
    size_t streamed = 0;
    if (msprint_load_file(argv[1], NULL, &profile) ||
        msprint_render(profile, &options, count, &loaded) ||
        msprint_render_file(argv[1], &options, count, &streamed))
        return 1;
    printf("%d\n", loaded > 0 && loaded == streamed);
    msprint_profile_destroy(profile);
    return 0;
}
