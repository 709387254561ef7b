/* Owners: read_lines through getline, name_rows through asprintf. remember leaks. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 2000, LONG_LINE = 900000, ROUNDS = 4000 };

char *kept[ROWS + ROUNDS + 1];
static char input[LONG_LINE];

static inline void *wrapper(size_t size)
{
    return malloc(size);
}

__attribute__((noinline)) static void read_lines(void)
{
    memset(input, 'x', sizeof input);
    FILE *file = fmemopen(input, sizeof input, "r");
    size_t size = 0;
    if (!file || getline(&kept[0], &size, file) < 0 || fclose(file) != 0)
        abort();
}

__attribute__((noinline)) static void name_rows(void)
{
    for (int i = 1; i <= ROWS; i++)
        if (asprintf(&kept[i], "%0300d", i) < 0)
            abort();
}

__attribute__((noinline)) static void remember(int round)
{
    kept[ROWS + 1 + round] = wrapper(100);
}

int main(void)
{
    read_lines();
    name_rows();
    for (int round = 0; round < ROUNDS; round++) {
        remember(round);
        for (volatile int work = 0; work < 1000; work++)
            ;
    }
    return 0;
}
