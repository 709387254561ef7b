/*
 * A program whose every figure is known. It uses no stdio, so nothing else allocates.
 *
 *               at the peak           at the exit         allocated in all
 *     atlas       600,000 B    1            -                 600,000 B       1
 *     journal     150,000 B  300      400,000 B  800          400,000 B     800
 *     burst     4,000,000 B    2            -               4,000,000 B       2
 *     scratch           -                   -               7,680,000 B  40,000
 *     all       4,750,000 B  303      400,000 B  800       12,680,000 B  40,803
 *
 * An argument doubles the calls of scratch.
 */
#include <stdlib.h>

static void *volatile held[2];

static void *atlas(void)
{
    return malloc(600000);
}

static void journal(void)
{
    held[0] = malloc(500);
}

static void burst(void)
{
    for (int i = 0; i < 2; i++)
        held[i] = malloc(2000000);
    free(held[0]);
    free(held[1]);
}

static void scratch(void)
{
    held[1] = malloc(192);
    free(held[1]);
}

int main(int argument_count, char **arguments)
{
    (void)arguments;
    void *map = atlas();
    for (int entry = 1; entry <= 800; entry++) {
        journal();
        if (entry == 300)
            burst();
        for (int i = 0; i < 50 * argument_count; i++)
            scratch();
    }
    free(map);
    return 0;
}
