#include "render/page/axis.h"

/* A list rises from a size of 1, and ends with a size of 0. */
struct unit {
    uint64_t size;
    const char *name;
};

#define BINARY_UNITS(suffix)                                                                       \
    {                                                                                              \
        {1, "bytes" suffix}, {UINT64_C(1) << 10, "KiB" suffix}, {UINT64_C(1) << 20, "MiB" suffix}, \
            {UINT64_C(1) << 30, "GiB" suffix}, {UINT64_C(1) << 40, "TiB" suffix},                  \
            {UINT64_C(1) << 50, "PiB" suffix}, {UINT64_C(1) << 60, "EiB" suffix}, {0, NULL},       \
    }

static const struct unit byte_units[] = BINARY_UNITS("");
static const struct unit byte_time_units[] = BINARY_UNITS(" allocated and freed");
static const struct unit block_units[] = {
    {1, "blocks"}, {1000, "thousands"}, {1000000, "millions"}, {1000000000, "billions"}, {0, NULL},
};
static const struct unit clock_units[] = {
    {1, "ms"}, {1000, "seconds"}, {60000, "minutes"}, {3600000, "hours"}, {0, NULL},
};
static const struct unit instruction_units[] = {
    {1, "instructions"},
    {1000, "thousand instructions"},
    {1000000, "million instructions"},
    {1000000000, "billion instructions"},
    {1000000000000, "trillion instructions"},
    {0, NULL},
};

static const struct unit *const time_units[] = {
    [TIME_INSTRUCTIONS] = instruction_units,
    [TIME_MILLISECONDS] = clock_units,
    [TIME_BYTES] = byte_time_units,
};

static const struct unit *unit_for(const struct unit *units, uint64_t amount)
{
    while (units[1].size && units[1].size <= amount)
        units++;
    return units;
}

/* The least of 1, 2, 5, 10, 20... that covers the length in so many steps. */
static uint64_t round_step(double length, unsigned most_steps)
{
    static const uint64_t multiples[] = {1, 2, 5};
    for (uint64_t power = 1;; power *= 10)
        for (size_t i = 0; i < COUNT_OF(multiples); i++)
            if ((double)(power * multiples[i]) * most_steps >= length)
                return power * multiples[i];
}

static struct numeral label_of_tenths(uint64_t tenths, bool shows_tenths)
{
    struct numeral label = number_grouped(tenths / 10);
    if (shows_tenths) {
        label.string[label.length++] = '.';
        label.string[label.length++] = (char)('0' + tenths % 10);
        label.string[label.length] = '\0';
    }
    return label;
}

static struct axis axis_of(uint64_t from, double length, const struct unit *unit)
{
    struct axis axis = {.unit = unit->name, .scale = unit->size, .length = length};
    /* Ticks are counted in tenths of the unit, unless that is the smallest. */
    bool in_tenths = unit->size > 1;
    double tick_size = in_tenths ? (double)unit->size / 10 : 1;
    bool has_long_labels = from / unit->size >= 100000;
    uint64_t step = round_step(length / tick_size, has_long_labels ? 3 : AXIS_MOST_STEPS);
    uint64_t first = in_tenths ? (uint64_t)((double)from / tick_size) : from;
    for (uint64_t at = first - first % step; axis.tick_count < COUNT_OF(axis.ticks); at += step) {
        double offset = in_tenths    ? (double)at * tick_size - (double)from
                        : at >= from ? (double)(at - from)
                                     : -1;
        if (offset > length)
            break;
        if (offset >= 0)
            axis.ticks[axis.tick_count++] = (struct tick){
                offset / length, in_tenths ? label_of_tenths(at, step < 10) : number_grouped(at)};
        if (at > UINT64_MAX - step)
            break;
    }
    return axis;
}

static struct axis axis_up_to(uint64_t peak, const struct unit *units)
{
    const double headroom = 1.1; /* for the peak's label */
    return axis_of(0, peak ? (double)peak * headroom : 1, unit_for(units, peak));
}

struct axis axis_of_bytes(uint64_t peak)
{
    return axis_up_to(peak, byte_units);
}

struct axis axis_of_blocks(uint64_t peak)
{
    return axis_up_to(peak, block_units);
}

struct axis axis_of_time(uint64_t from, uint64_t to, enum time_unit unit)
{
    if (from == to)
        return (struct axis){.unit = time_units[unit]->name, .scale = 1};
    return axis_of(from, (double)(to - from), unit_for(time_units[unit], to - from));
}

void axis_append_time(uint64_t time, enum time_unit unit, struct buffer *out)
{
    const struct unit *shown = unit_for(time_units[unit], time);
    double amount = (double)time / (double)shown->size;
    unsigned decimals = shown->size == 1 || amount >= 100 ? 0 : amount >= 10 ? 1 : 2;
    buffer_format(out, "%s %s", number_fixed(amount, decimals).string, shown->name);
}
