/*
 * shapes SEED: a run with a data set, a cache that fills, a sawtooth, a step, a spike, two paths
 * that trade bytes and perhaps a teardown, of sizes and at times that the seed chooses. With an odd
 * seed, leak() also loses 3% to 6% of the heap, through the constructor that all the others use.
 * The odd seeds take the forms of enum leak_form in turn.
 */
#include <stdint.h>
#include <stdlib.h>

enum { TICKS = 1000, DATA_BYTES = 4000000, RECORD_BYTES = 200 };

enum leak_form { STEADY, PAUSING, LATE, ACCELERATING, BURSTS, DOUBLING, AFTER_SPIKE, FORMS };

#define APART __attribute__((noinline))

struct record {
    struct record *next;
};

static uint64_t state;
static volatile unsigned work;

static int between(int least, int most)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return least + (int)(state >> 33) % (most - least + 1);
}

APART static void new_records(struct record **list, int bytes)
{
    for (; bytes > 0; bytes -= RECORD_BYTES * 5) {
        struct record *record =
            malloc(bytes < RECORD_BYTES * 5 ? (size_t)bytes + sizeof *record : RECORD_BYTES * 5);
        if (!record)
            exit(1);
        record->next = *list;
        *list = record;
    }
}

static void drop(struct record **list)
{
    for (struct record *next; *list; *list = next) {
        next = (*list)->next;
        free(*list);
    }
}

#define HOLDER(name)                                                                               \
    static struct record *name##_list;                                                             \
    APART static void name(int bytes)                                                              \
    {                                                                                              \
        new_records(&name##_list, bytes);                                                          \
    }

HOLDER(data)
HOLDER(cache)
HOLDER(saw)
HOLDER(step)
HOLDER(spike)
HOLDER(leak)
HOLDER(preload)
HOLDER(refresh)

static int percent_of_data(int least, int most)
{
    return DATA_BYTES / 100 * between(least, most);
}

struct leak {
    enum leak_form form;
    int bytes;
    int start; /* of a pause, of a late leak, or of the last doubling */
    int length;
};

static struct leak choose_leak(unsigned long seed, int heap)
{
    struct leak plan = {.form = (enum leak_form)(seed / 2 % FORMS)};
    plan.bytes = seed % 2 ? heap / 100 * between(3, 6) : 0;
    plan.start = plan.form == LATE       ? between(550, 780)
                 : plan.form == DOUBLING ? between(510, 990)
                                         : between(350, 550);
    plan.length = plan.form == BURSTS ? between(60, 170) : between(100, 300);
    return plan;
}

/* What the leak's path holds after a tick. */
static int leak_size(struct leak plan, int tick)
{
    double progress = (double)tick / TICKS;
    int size = plan.bytes;
    switch (plan.form) {
    case PAUSING:
        tick -= tick < plan.start                 ? 0
                : tick < plan.start + plan.length ? tick - plan.start
                                                  : plan.length;
        return plan.bytes / (TICKS - plan.length) * tick;
    case LATE:
        return tick < plan.start ? 0 : plan.bytes / (TICKS - plan.start) * (tick - plan.start);
    case ACCELERATING:
        return (int)(plan.bytes * progress * progress * progress);
    case BURSTS:
        return plan.bytes / (TICKS / plan.length) * (tick / plan.length);
    case DOUBLING:
        for (int time = plan.start; time > tick; time /= 2)
            size /= 2;
        return size;
    default:
        return (int)(plan.bytes * progress) +
               (plan.form == AFTER_SPIKE && tick < plan.length / 2 ? 3 * plan.bytes : 0);
    }
}

static void drop_one(struct record **list)
{
    struct record *first = *list;
    *list = first->next;
    free(first);
}

int main(int argc, char **argv)
{
    unsigned long seed = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    state = seed * 0x9E3779B97F4A7C15U;
    int loaded_at = between(20, 300);
    int full_at = between(150, 650);
    int cache_bytes = percent_of_data(5, 50);
    int period = between(15, 220);
    int saw_bytes = percent_of_data(2, 30);
    int step_at = between(100, 950);
    int step_bytes = percent_of_data(3, 30);
    int spike_at = between(100, 940);
    int spike_length = between(1, 50);
    int spike_bytes = percent_of_data(10, 100);
    int trades = between(0, 1) * between(200, 600);
    struct leak plan = choose_leak(seed, DATA_BYTES + cache_bytes + step_bytes + saw_bytes / 2);
    preload(trades * RECORD_BYTES * 5);
    for (int tick = 0, leaked = 0; tick < TICKS; tick++) {
        data(tick < loaded_at ? DATA_BYTES / loaded_at : 0);
        cache(tick < full_at ? cache_bytes / full_at : 0);
        saw(saw_bytes / period);
        step(tick == step_at ? step_bytes : 0);
        spike(tick >= spike_at && tick < spike_at + spike_length ? spike_bytes / spike_length : 0);
        int size = leak_size(plan, tick);
        if (size < leaked) {
            drop(&leak_list);
            leaked = 0;
        }
        leak(size - leaked);
        leaked = size;
        if (tick * trades / TICKS < (tick + 1) * trades / TICKS) {
            drop_one(&preload_list);
            refresh(RECORD_BYTES * 5);
        }
        if (tick % period == period - 1)
            drop(&saw_list);
        if (tick == spike_at + spike_length)
            drop(&spike_list);
        for (int i = 0; i < 1000; i++)
            work++;
    }
    if (between(0, 1)) {
        drop(&cache_list);
        drop(&data_list);
        /* A leak in a table that is cleared at exit. */
        if (between(0, 1))
            drop(&leak_list);
        for (int i = between(0, 20000); i > 0; i--)
            work++;
    }
    return 0;
}
