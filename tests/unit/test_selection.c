#include "analyze/ranking.h"
#include "parse/tree_builder.h"
#include "support/unit.h"

static void append_report(const msprint_profile *profile, struct buffer *out)
{
    struct selection all;
    struct writer writer;
    struct report_options everything = REPORT_DEFAULTS;
    everything.threshold = 0;
    assert_ok(selection_init(&all, profile, &(struct selection_options){.as_written = true}));
    assert_ok(writer_init(&writer, 4096, drain_to_buffer, out));
    report_write(&all, &everything, &writer);
    assert_ok(writer_flush(&writer));
    writer_deinit(&writer);
    selection_deinit(&all);
}

enum { FOCUSED, IGNORING, UNWRAPPED, PRUNED, WAYS };

static void check_ways(const msprint_profile *profile, const struct selection_options *options)
{
    struct selection ways[WAYS];
    struct tree trees[WAYS] = {0};
    for (size_t way = 0; way < WAYS; way++)
        assert_ok(selection_init(&ways[way], profile, &options[way]));
    for (size_t i = 0; i < profile->tree_count; i++) {
        for (size_t way = 0; way < WAYS; way++)
            assert_ok(selection_read(&ways[way], &ways[way].detailed[i], &trees[way]));
        const msprint_node *root = trees[UNWRAPPED].nodes;
        assert_int_equal(root->bytes, profile->trees[i].nodes->bytes);
        assert_int_equal(root->bytes, trees[FOCUSED].nodes->bytes + trees[IGNORING].nodes->bytes);
        for (const msprint_node *node = root; node < root + root->span; node++)
            assert_false(
                text_equals(node_frame(node, &ways[UNWRAPPED].frames)->name, TEXT("load")));
    }
    for (size_t way = 0; way < WAYS; way++) {
        tree_deinit(&trees[way]);
        selection_deinit(&ways[way]);
    }
}

TEST(several_selections_divide_a_profile_and_leave_it_whole)
{
    struct selection_options options[WAYS] = {[PRUNED] = {.threshold = 20}};
    assert_ok(patterns_add(&options[FOCUSED].filter.focus, "focus", "store", false));
    assert_ok(patterns_add(&options[IGNORING].filter.ignore, "ignore", "store", false));
    assert_ok(
        patterns_add(&options[UNWRAPPED].filter.allocators, "alloc-fn", "xmalloc|load", true));
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct buffer input = {0};
        struct buffer before = {0};
        struct buffer after = {0};
        random_profile(seed, STYLE_ANY, &input);
        msprint_profile *profile = must_load(buffer_text(&input));
        append_report(profile, &before);
        check_ways(profile, options);
        append_report(profile, &after);
        assert_text(buffer_text(&after), buffer_text(&before));
        profile_destroy(profile);
        buffer_deinit(&input);
        buffer_deinit(&before);
        buffer_deinit(&after);
    }
    patterns_destroy(options[FOCUSED].filter.focus);
    patterns_destroy(options[IGNORING].filter.ignore);
    patterns_destroy(options[UNWRAPPED].filter.allocators);
}

static void assert_rows(struct selection *selection, const char *wanted)
{
    struct ranking ranking;
    struct buffer got = {0};
    assert_ok(ranking_init(&ranking, selection, (struct tree_choice){0}, &(struct owner_rules){0},
                           false));
    for (size_t i = 0; i < ranking.attribution.count; i++) {
        const struct share *share = &ranking.attribution.shares[i];
        buffer_format(&got, "%.*s=%d ", TEXT_ARGS(share->owner.name), (int)share->bytes);
    }
    assert_text(buffer_text(&got), text_of(wanted));
    buffer_deinit(&got);
    ranking_deinit(&ranking);
}

TEST(a_closure_with_two_callers_is_named_under_each)
{
    struct selected all;
    assert_rows(
        must_select(&all,
                    TEXT(HEADER SNAPSHOT(
                        "0", "0", "10",
                        "peak") "n1: 10 root\nn1: 10 0x1: operator() (a.cpp:1)\nn3: 10 0x1: "
                                "std::f() (a.h:1)\n"
                                "n0: 6 0x2: walk() (a.cpp:5)\nn0: 3 0x3: visit() (a.cpp:9)\n"
                                "n0: 1 in 2 places, all below massif's threshold (1.00%)\n"),
                    NULL),
        "walk/operator()=7 visit/operator()=3 ");
    selected_deinit(&all);
}

/* Appends each tree's owners. Returns how many nodes were read. */
static size_t append_owners(struct text input, bool skims_empty, struct buffer *out)
{
    struct read_options options = {.plan = store_plan(NULL)};
    options.plan.skims_empty = skims_empty;
    struct selected all;
    assert_ok(load_text(input, options, &all.profile));
    assert_ok(selection_init(&all.selection, all.profile, &(struct selection_options){0}));
    size_t nodes = 0;
    for (size_t i = 0; i < all.selection.tree_count; i++) {
        struct ranking ranking;
        assert_ok(
            ranking_init(&ranking, &all.selection,
                         (struct tree_choice){CHOICE_NUMBER, all.selection.detailed[i].number},
                         &(struct owner_rules){0}, false));
        const struct attribution *rows = &ranking.attribution;
        for (size_t row = 0; row < rows->count; row++)
            buffer_format(out, "%.*s=%s ", TEXT_ARGS(rows->shares[row].owner.name),
                          number_plain(rows->shares[row].bytes).string);
        nodes += all.profile->trees[i].nodes->span;
        ranking_deinit(&ranking);
    }
    selected_deinit(&all);
    return nodes;
}

TEST(owners_are_the_same_whether_or_not_empty_stacks_are_read)
{
    size_t skimmed = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct buffer input = {0};
        struct buffer whole = {0};
        struct buffer without = {0};
        /* Only an empty stack shows here that util.h is the user's. */
        if (!seed)
            buffer_append_text(
                &input, TEXT(HEADER SNAPSHOT(
                            "0", "0", "9",
                            "peak") "n2: 9 root\n"
                                    "n1: 9 0x1: helper (util.h:1)\nn1: 9 0x1: std::f() (a.h:1)\n"
                                    "n0: 9 0x2: main (a.c:1)\n"
                                    "n1: 0 0x3: open (a.c:2)\nn0: 0 0x4: other (util.h:2)\n"));
        else
            random_profile(seed, seed % 2 ? STYLE_ANY : STYLE_CONSISTENT, &input);
        skimmed += append_owners(buffer_text(&input), false, &whole);
        skimmed -= append_owners(buffer_text(&input), true, &without);
        assert_text(buffer_text(&without), buffer_text(&whole));
        buffer_deinit(&input);
        buffer_deinit(&whole);
        buffer_deinit(&without);
    }
    assert_true(skimmed > 100);
}

TEST(a_path_has_one_number_wherever_it_is_met)
{
    struct paths paths = {0};
    uint32_t ends[3] = {PATH_ROOT, PATH_ROOT, PATH_ROOT};
    static const uint32_t stacks[3][2] = {{7, 8}, {8, 7}, {7, 8}};
    for (size_t i = 0; i < 6; i++)
        assert_ok(paths_extend(&paths, &ends[i / 2], stacks[i / 2][i % 2]));
    assert_int_equal(ends[0], ends[2]);
    assert_int_not_equal(ends[0], ends[1]);
    assert_int_equal(paths_count(&paths), 5);
    paths_deinit(&paths);
}

/* By their definitions, from the depths alone. Returns whether its children exceed it. */
static bool assert_linked(const msprint_node *nodes, size_t count, size_t at)
{
    const msprint_node *node = &nodes[at];
    size_t parent = at;
    while (parent && nodes[parent].depth >= node->depth)
        parent--;
    size_t end = at + 1;
    uint64_t children = 0;
    for (; end < count && nodes[end].depth > node->depth; end++)
        children += nodes[end].depth == node->depth + 1 ? nodes[end].bytes : 0;
    bool is_last = end == count || nodes[end].depth < node->depth;
    assert_int_equal(node->ascent, at - parent);
    assert_int_equal(node->span, end - at);
    assert_int_equal(node->flags, (end == at + 1 ? NODE_LEAF : 0) | (is_last ? NODE_LAST : 0));
    return children > node->bytes;
}

TEST(linking_gives_each_node_its_span_parent_and_flags)
{
    for (uint64_t seed = 1, round = 0; round < 20000; round++) {
        msprint_node nodes[12] = {{.bytes = 9}};
        size_t count = 1 + (size_t)random_below(&seed, COUNT_OF(nodes));
        for (size_t i = 1; i < count; i++)
            nodes[i] = (msprint_node){
                .bytes = random_below(&seed, 4),
                .depth = (uint16_t)(1 + random_below(&seed, nodes[i - 1].depth + 1U))};
        bool has_excess = nodes_link(nodes, count);
        bool should_have = false;
        for (size_t i = 0; i < count; i++)
            should_have |= assert_linked(nodes, count, i);
        assert_int_equal(has_excess, should_have);
    }
}

static void add_stack(struct tree_builder *builder, const char *name, uint64_t bytes,
                      uint64_t blocks)
{
    uint32_t path = PATH_ROOT;
    assert_ok(tree_builder_descend(builder, &path, &FRAME_NAMED(TEXT("strdup"))));
    assert_ok(tree_builder_descend(builder, &path, &FRAME_NAMED(text_of(name))));
    assert_ok(tree_builder_charge(builder, path, COUNT_BYTES, bytes));
    assert_ok(tree_builder_charge(builder, path, COUNT_BLOCKS, blocks));
}

TEST(a_selection_chooses_among_the_counts_that_a_source_gave)
{
    struct collector collector;
    struct collector_plan plan = store_plan(NULL);
    struct tree_builder builder;
    assert_ok(collector_init(&collector, &plan, "in"));
    assert_ok(tree_builder_init(&builder, &collector, "root"));
    add_stack(&builder, "few (of:1)", 900, 2);
    add_stack(&builder, "many", 100, 50);
    assert_ok(tree_builder_yield(&builder, 0));
    assert_ok(collector_finish(&collector));
    struct selection selection;
    assert_ok(selection_init(&selection, collector.profile, &(struct selection_options){0}));
    assert_rows(&selection, "few (of:1)=900 many=100 ");
    selection_deinit(&selection);
    assert_ok(selection_init(&selection, collector.profile,
                             &(struct selection_options){.count = COUNT_BLOCKS}));
    assert_rows(&selection, "many=50 few (of:1)=2 ");
    selection_deinit(&selection);
    assert_fails(selection_init(&selection, collector.profile,
                                &(struct selection_options){.count = COUNT_ALLOCATED_BYTES}),
                 "in: ");
    selection_deinit(&selection);
    tree_builder_deinit(&builder);
    collector_deinit(&collector);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(several_selections_divide_a_profile_and_leave_it_whole),
        cmocka_unit_test(a_closure_with_two_callers_is_named_under_each),
        cmocka_unit_test(owners_are_the_same_whether_or_not_empty_stacks_are_read),
        cmocka_unit_test(a_path_has_one_number_wherever_it_is_met),
        cmocka_unit_test(linking_gives_each_node_its_span_parent_and_flags),
        cmocka_unit_test(a_selection_chooses_among_the_counts_that_a_source_gave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
