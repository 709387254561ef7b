/* generate SEED [any|consistent]: prints a random profile. */
#include "support/random_profile.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    bool is_consistent = argc > 2 && strcmp(argv[2], "consistent") == 0;
    struct buffer profile = {0};
    random_profile(strtoull(argv[1], NULL, 10), is_consistent ? STYLE_CONSISTENT : STYLE_ANY,
                   &profile);
    bool written = !profile.failed && fwrite(profile.data, profile.length, 1, stdout) == 1;
    buffer_deinit(&profile);
    return written && fflush(stdout) == 0 ? 0 : 1;
}
