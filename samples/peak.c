/*
 * Prints a profile's peak, and the heaviest call path in it.
 *
 *     cc peak.c $(pkg-config --cflags --libs msprint) -o peak && ./peak cache.massif
 */
#include <inttypes.h>
#include <msprint.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    msprint_profile *profile;
    msprint_error *error = msprint_load_file(argc > 1 ? argv[1] : "-", NULL, &profile);
    if (error) {
        (void)fprintf(stderr, "peak: %s\n", msprint_error_message(error));
        msprint_error_destroy(error);
        return 1;
    }
    size_t peak = msprint_snapshot_peak(profile);
    printf("%s peaks at %" PRIu64 " bytes\n", msprint_profile_command(profile),
           msprint_snapshot_value(profile, peak, MSPRINT_TOTAL));
    /* Massif sorts children by size, so the first is the heaviest. */
    for (const msprint_node *node = msprint_snapshot_tree(profile, peak); node;
         node = msprint_node_first_child(node))
        printf("%12" PRIu64 " %s\n", msprint_node_bytes(node), msprint_node_label(profile, node));
    msprint_profile_destroy(profile);
    return 0;
}
