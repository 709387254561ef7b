#include "support/random_profile.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_CHILDREN = 12, MOST_DEPTH = 130 };

uint64_t random_below(uint64_t *seed, uint64_t limit)
{
    uint64_t bits = *seed += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    bits ^= bits >> 31;
    return limit ? bits % limit : bits;
}

struct maker {
    uint64_t seed;
    bool is_wild;
    struct buffer *out;
    uint64_t total;
    unsigned nodes_left;
};

static uint64_t below(struct maker *maker, uint64_t limit)
{
    return random_below(&maker->seed, limit);
}

static bool wild_one_in(struct maker *maker, unsigned odds)
{
    return maker->is_wild && below(maker, odds) == 0;
}

#define PICK(maker, choices) ((choices)[below(maker, COUNT_OF(choices))])

/* Often where a figure changes its unit or its width, or a share falls on a half. */
static uint64_t magnitude(struct maker *maker)
{
    static const uint64_t corners[] = {
        1,          20,         999,        1000,          1023,
        1024,       10239,      20000,      102395,        200000,
        1023999,    1024000,    1048575,    3599999,       3600000,
        10485235,   104852357,  800,        9999500,       35999000,
        3909240000, 1048576000, 1073741824, 1099511627776, 9007199254740992,
    };
    unsigned most_bits = maker->is_wild ? 61 : 40;
    if (below(maker, 2)) {
        uint64_t corner = PICK(maker, corners);
        if (corner >> most_bits == 0)
            return corner + (below(maker, 3) ? 0 : below(maker, 3) - 1);
    }
    uint64_t bits = 1 + below(maker, below(maker, 4) ? 30 : most_bits);
    return below(maker, UINT64_C(1) << bits);
}

static uint64_t part_of(struct maker *maker, uint64_t whole)
{
    static const uint64_t divisors[] = {1, 2, 3, 8, 20, 100, 200, 800, 20000};
    if (below(maker, 3))
        return below(maker, whole + 1);
    uint64_t part = whole / PICK(maker, divisors);
    return part - (part && below(maker, 4) == 0);
}

static void end_line(struct maker *maker)
{
    static const char *const fillers[] = {"\n", "# a comment\n", " \t \n", "  # n1: 5 x\n"};
    buffer_append_text(maker->out, TEXT("\n"));
    if (wild_one_in(maker, 30))
        buffer_append_text(maker->out, text_of(PICK(maker, fillers)));
}

static const char *pick_label(struct maker *maker)
{
    static const char *const frames[] = {
        " 0x1010: main (main.c:12)",
        " 0x1020: load (store.c:40)",
        " 0x1030: load (store.c:44)",
        " 0x1040: load (other.c:7)",
        " 0x1050: xmalloc (util.c:3)",
        " 0x1060: app::Index<int, char>::build(int) const (index.cpp:31)",
        " 0x1070: allocate (new_allocator.h:137)",
        " 0x1080: std::vector<int>::push_back(int&&) (stl_vector.h:1294)",
        " 0x1090: operator() (index.cpp:61)",
        " 0x10A0: strdup (strdup.c:42)",
        " 0x10B0: ??? (in /opt/demo/libcodec.so)",
        " 0x10C0: ???",
        " 0x10D0: rows::<[u8; 4]> (rows.rs:2)",
    };
    static const char *const odd[] = {
        "",
        " ",
        "x",
        " trailing  ",
        " {lambda()#1}::run (a.cc:3)",
        "#",
        " 100%s \\n",
        " \xe9\x1b[1m",
        " in 3 places, all below massif's threshold (1.00%)",
        "\ttab",
        " snapshot=3",
    };
    return wild_one_in(maker, 4) ? PICK(maker, odd) : PICK(maker, frames);
}

static int descending(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left < right) - (left > right);
}

struct siblings {
    uint64_t bytes[MOST_CHILDREN];
    size_t count;
    size_t next;
};

static void divide(struct maker *maker, uint64_t bytes, size_t count, struct siblings *children)
{
    *children = (struct siblings){.count = count};
    for (size_t i = 0; i < count; i++) {
        children->bytes[i] = i + 1 < count ? part_of(maker, bytes) : bytes;
        bytes -= children->bytes[i];
        /* Kept well below 2^64 / MOST_CHILDREN, past which ms_print's sums turn into reals. */
        if (wild_one_in(maker, 8) && maker->total >> 58 == 0)
            children->bytes[i] = part_of(maker, maker->total);
    }
    if (!wild_one_in(maker, 4))
        qsort(children->bytes, count, sizeof children->bytes[0], descending);
}

static size_t count_children(struct maker *maker, size_t depth, bool is_chain)
{
    size_t count = is_chain ? 1 : (size_t)below(maker, below(maker, 12) ? 4 : MOST_CHILDREN + 1);
    if (depth == 0 && !count && !wild_one_in(maker, 2))
        count = 2;
    if (depth + 1 == MOST_DEPTH || count > maker->nodes_left)
        return 0;
    maker->nodes_left -= (unsigned)count;
    return count;
}

static void write_tree(struct maker *maker, uint64_t heap)
{
    struct siblings levels[MOST_DEPTH + 1] = {{.bytes = {heap}, .count = 1}};
    bool is_chain = below(maker, 40) == 0;
    maker->nodes_left = is_chain ? MOST_DEPTH : 2 + (unsigned)below(maker, 60);
    for (size_t open = 1; open;) {
        struct siblings *level = &levels[open - 1];
        if (level->next == level->count) {
            open--;
            continue;
        }
        uint64_t bytes = level->bytes[level->next++];
        size_t children = count_children(maker, open - 1, is_chain);
        const char *label = pick_label(maker);
        if (open == 1)
            label = " (heap allocation functions) malloc/new/new[], --alloc-fns, etc.";
        else if (open > 2 && !children && level->next == level->count && below(maker, 3) == 0)
            label = " in 2 places, all below massif's threshold (1.00%)";
        int indent = wild_one_in(maker, 20) ? (int)below(maker, 150) : (int)open - 1;
        const char *gap = wild_one_in(maker, 20) ? "\t " : " ";
        buffer_format(maker->out, "%*sn%zu:%s%" PRIu64 "%s", indent, "", children,
                      wild_one_in(maker, 30) ? "" : gap, bytes, label);
        end_line(maker);
        divide(maker, bytes, children, &levels[open++]);
    }
}

static void write_header(struct maker *maker)
{
    static const char *const units[] = {"i", "ms", "B"};
    static const char *const descriptions[] = {
        "",
        "desc:\n",
        "desc: one\ndesc:two  \n",
        "# above\n\ndesc: --a=b#c\n",
    };
    static const char *const commands[] = {"", "./a  ", "\t./a b#c", "./a %s \xff"};
    const char *description = wild_one_in(maker, 3) ? PICK(maker, descriptions) : "desc: (none)\n";
    const char *command = wild_one_in(maker, 3) ? PICK(maker, commands) : "./demo --fast";
    buffer_format(maker->out, "%scmd: %s", description, command);
    end_line(maker);
    buffer_format(maker->out, "time_unit: %s\n", PICK(maker, units));
}

static void write_snapshot(struct maker *maker, uint64_t number, uint64_t time, uint64_t size,
                           const char *kind)
{
    uint64_t extra = below(maker, 2) ? 0 : part_of(maker, size);
    uint64_t stacks = below(maker, 4) ? 0 : part_of(maker, size - extra);
    uint64_t heap = size - extra - stacks;
    buffer_format(maker->out,
                  "#-----------\nsnapshot=%" PRIu64 "\n#-----------\ntime=%" PRIu64
                  "\nmem_heap_B=%" PRIu64 "\nmem_heap_extra_B=%" PRIu64 "\nmem_stacks_B=%" PRIu64
                  "\nheap_tree=%s",
                  number, time, heap, extra, stacks, kind);
    end_line(maker);
    maker->total = size;
    if (strcmp(kind, "empty") != 0)
        write_tree(maker, heap);
}

void random_profile(uint64_t seed, enum profile_style style, struct buffer *out)
{
    struct maker state = {.seed = seed, .is_wild = style == STYLE_ANY, .out = out};
    struct maker *maker = &state;
    write_header(maker);
    uint64_t count = 1 + below(maker, below(maker, 6) ? 14 : 150);
    uint64_t marked = below(maker, count + 1);
    uint64_t peak = magnitude(maker);
    uint64_t end = magnitude(maker);
    uint64_t number = 0;
    for (uint64_t i = 0; i < count; i++, number++) {
        uint64_t time = i + 1 == count ? end : end / count * i;
        if (wild_one_in(maker, 6))
            time = part_of(maker, end + end / 4);
        if (wild_one_in(maker, 25))
            number += below(maker, 1200);
        const char *kind = below(maker, 3) ? "empty" : "detailed";
        if (i == marked || wild_one_in(maker, 30))
            kind = "peak";
        write_snapshot(maker, number, time, i == marked ? peak : part_of(maker, peak), kind);
    }
    if (wild_one_in(maker, 10))
        buffer_truncate(out, out->length - 1);
}
