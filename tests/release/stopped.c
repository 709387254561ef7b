/* A program written against release 1.2: it lists what rose and has stopped. */
#include <inttypes.h>
#include <msprint.h>
#include <stdio.h>

#define TREE(number, bytes)                                                                        \
    "snapshot=" number "\ntime=" number "\nmem_heap_B=" bytes "\nmem_heap_extra_B=0\n"             \
    "mem_stacks_B=0\nheap_tree=detailed\nn1: " bytes " root\n n0: " bytes " 0x1: fill (a.c:1)\n"

static const char step[] = "cmd: a\ntime_unit: i\n" TREE("0", "100") TREE("1", "100")
    TREE("2", "100") TREE("3", "100") TREE("4", "900") TREE("5", "900") TREE("6", "900");

int main(void)
{
    msprint_profile *profile = NULL;
    msprint_answer *answer = NULL;
    msprint_error *error = msprint_load_memory(step, sizeof step - 1, NULL, &profile);
    if (!error)
        error = msprint_growth_stopped(profile, NULL, &answer);
    if (error) {
        puts(msprint_error_message(error));
        return 1;
    }
    printf("%zu rows\n", msprint_answer_rows(answer));
    for (size_t row = 0; row < msprint_answer_rows(answer); row++)
        printf("%s %s %" PRIu64 "\n", msprint_answer_text(answer, row, MSPRINT_NAME),
               msprint_answer_text(answer, row, MSPRINT_SHAPE),
               msprint_answer_value(answer, row, MSPRINT_AMOUNT));
    msprint_answer_destroy(answer);
    msprint_profile_destroy(profile);
    return 0;
}
