#include "analyze/calls.h"
#include "analyze/growth.h"
#include "analyze/listing.h"
#include "analyze/tree_reader.h"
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

/* The filters are written once for nodes and once for samples, and the two must agree. */
static void check_ways(const msprint_profile *profile, const struct selection_options *options)
{
    struct selection ways[WAYS];
    struct tree_reader readers[WAYS];
    struct view views[WAYS];
    for (size_t way = 0; way < WAYS; way++) {
        assert_ok(selection_init(&ways[way], profile, &options[way]));
        readers[way] = tree_reader_create(&ways[way], way == PRUNED ? 20 : 0);
        view_init(&views[way], &ways[way], &(struct owner_rules){0});
    }
    for (size_t i = 0; i < profile->tree_count; i++) {
        for (size_t way = 0; way < WAYS; way++) {
            const struct view_tree *tree;
            assert_ok(tree_reader_read(&readers[way], &ways[way].detailed[i]));
            assert_ok(view_read(&views[way], i, &tree));
            assert_int_equal(tree->total, readers[way].tree.nodes->bytes);
        }
        const msprint_node *root = readers[UNWRAPPED].tree.nodes;
        assert_int_equal(root->bytes, profile->trees[i].nodes->bytes);
        assert_int_equal(root->bytes,
                         readers[FOCUSED].tree.nodes->bytes + readers[IGNORING].tree.nodes->bytes);
        for (const msprint_node *node = root; node < root + root->span; node++)
            assert_false(
                text_equals(node_frame(node, &readers[UNWRAPPED].frames)->name, TEXT("load")));
    }
    for (size_t way = 0; way < WAYS; way++) {
        view_deinit(&views[way]);
        tree_reader_deinit(&readers[way]);
        selection_deinit(&ways[way]);
    }
}

TEST(several_selections_divide_a_profile_and_leave_it_whole)
{
    struct selection_options options[WAYS] = {0};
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

/* Appends "owner:line=amount " for each row of the tree with this index. */
static void append_rows(struct selection *selection, size_t index, struct buffer *out)
{
    struct view view;
    struct ranking ranking = {0};
    const struct view_tree *tree;
    view_init(&view, selection, &(struct owner_rules){0});
    assert_ok(view_read(&view, index, &tree));
    assert_ok(ranking_fill(&ranking, &view, tree, (struct call_shape){0}));
    for (size_t i = 0; i < ranking.rows.count; i++) {
        const struct ranked_row *row = &ranking.rows.list[i];
        buffer_format(out, "%.*s:%d=%s ", TEXT_ARGS(row->symbol.name), (int)row->symbol.line,
                      number_plain(row->amount).string);
    }
    ranking_deinit(&ranking);
    view_deinit(&view);
}

static void assert_rows(struct selection *selection, const char *wanted)
{
    struct buffer got = {0};
    append_rows(selection, 0, &got);
    assert_text(buffer_text(&got), text_of(wanted));
    buffer_deinit(&got);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): literals are joined
#define TREE(total, nodes) TEXT(HEADER SNAPSHOT("0", "0", total, "peak") nodes)

static void assert_owners(struct text input, const char *wanted)
{
    struct selected all;
    assert_rows(must_select(&all, input, NULL), wanted);
    selected_deinit(&all);
}

TEST(a_closure_is_named_under_its_own_stacks_caller)
{
    assert_owners(TREE("10", "n1: 10 root\nn1: 10 0x1: operator() (a.cpp:1)\n"
                             "n3: 10 0x1: std::f() (a.h:1)\n"
                             "n0: 6 0x2: walk() (a.cpp:5)\nn0: 3 0x3: visit() (a.cpp:9)\n"
                             "n0: 1 in 2 places, all below massif's threshold (1.00%)\n"),
                  "walk/operator():1=6 visit/operator():1=3 operator():1=1 ");
}

#define INLINED_HELPER                                                                             \
    "n1: 9 0x1: helper (util.h:1)\nn1: 9 0x1: std::f() (a.h:1)\nn0: 9 0x2: load (a.c:1)\n"

TEST(an_owner_does_not_depend_on_the_other_stacks_of_its_tree)
{
    assert_owners(TREE("9", "n1: 9 root\n" INLINED_HELPER), "load:1=9 ");
    assert_owners(TREE("10", "n2: 10 root\n" INLINED_HELPER "n0: 1 0x4: other (util.h:2)\n"),
                  "load:1=9 other:2=1 ");
}

TEST(a_rows_line_is_its_heaviest_over_all_stacks)
{
    assert_owners(TREE("11", "n3: 11 root\nn0: 5 0x1: fill (a.c:61)\nn0: 3 0x2: fill (a.c:63)\n"
                             "n1: 3 0x3: xmalloc (x.c:1)\nn0: 3 0x4: fill (a.c:63)\n"),
                  "fill:63=11 ");
}

TEST(a_line_is_never_shown_with_another_files_name)
{
    struct selected all;
    struct calls calls = {0};
    struct listing listing;
    assert_rows(must_select(&all,
                            TREE("41", "n2: 41 root\n"
                                       "n1: 40 0x1: fill() (new_allocator.h:137)\n"
                                       "n0: 40 0x9: main (c.cpp:8)\n"
                                       "n1: 1 0x2: fill() (c.cpp:5)\nn0: 1 0x9: main (c.cpp:8)\n"),
                            NULL),
                "fill:5=41 ");
    assert_ok(calls_init(&calls, &all.view, (struct tree_choice){0},
                         (struct calls_options){.depth = 1, .most_functions = 1}));
    assert_text(calls.rows->symbol.file, TEXT("c.cpp"));
    assert_int_equal(calls.rows->symbol.line, 5);
    assert_ok(listing_init(&listing, &all.view, calls.ranking.tree));
    assert_int_equal(listing.functions->owned, 41);
    assert_int_equal(listing.functions->line_count, 1);
    assert_int_equal(listing.functions->lines->number, 5);
    listing_deinit(&listing);
    calls_deinit(&calls);
    selected_deinit(&all);
}

TEST(a_stack_is_worked_out_once_however_many_answers_read_it)
{
    struct buffer input = {0};
    struct selected all;
    struct growth growth = {0};
    struct ranking ranking = {0};
    must_read_file("samples/cache.massif", &input);
    must_select(&all, buffer_text(&input), NULL);
    assert_ok(growth_init(&growth, &all.view));
    size_t walked = all.view.steps_walked;
    assert_true(all.view.stack_count < stacks_count(&all.profile->stacks));
    assert_int_equal(walked, all.view.step_count);
    growth_deinit(&growth);
    assert_ok(growth_init(&growth, &all.view));
    assert_ok(ranking_choose(&ranking, &all.view, (struct tree_choice){0}, EXACT_PATHS));
    assert_int_equal(all.view.steps_walked, walked);
    ranking_deinit(&ranking);
    growth_deinit(&growth);
    selected_deinit(&all);
    buffer_deinit(&input);
}

/* Appends each tree's owners. Returns how many frames were read. */
static size_t append_owners(struct text input, unsigned keeps, struct buffer *out)
{
    struct read_options options = {.plan = store_plan(NULL)};
    options.plan.keeps = keeps;
    struct selected all = {0};
    assert_ok(load_text(input, options, &all.profile));
    assert_ok(selection_init(&all.selection, all.profile, &(struct selection_options){0}));
    for (size_t i = 0; i < all.selection.tree_count; i++)
        append_rows(&all.selection, i, out);
    size_t frames = all.profile->frames.count;
    selected_deinit(&all);
    return frames;
}

TEST(owners_are_the_same_whether_or_not_empty_stacks_are_read)
{
    size_t skimming_seeds = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct buffer input = {0};
        struct buffer whole = {0};
        struct buffer without = {0};
        random_profile(seed, seed % 2 ? STYLE_ANY : STYLE_CONSISTENT, &input);
        skimming_seeds += append_owners(buffer_text(&input), STORE_SAMPLES | STORE_NODES, &whole) >
                          append_owners(buffer_text(&input), STORE_SAMPLES, &without);
        assert_text(buffer_text(&without), buffer_text(&whole));
        buffer_deinit(&input);
        buffer_deinit(&whole);
        buffer_deinit(&without);
    }
    assert_true(skimming_seeds > 10);
}

TEST(a_stack_has_one_number_wherever_it_is_met)
{
    struct stacks trie = {0};
    uint32_t ends[3] = {STACK_EMPTY, STACK_EMPTY, STACK_EMPTY};
    static const uint32_t stacks[3][2] = {{7, 8}, {8, 7}, {7, 8}};
    for (size_t i = 0; i < 6; i++)
        assert_ok(stacks_extend(&trie, &ends[i / 2], stacks[i / 2][i % 2]));
    assert_int_equal(ends[0], ends[2]);
    assert_int_not_equal(ends[0], ends[1]);
    assert_int_equal(stacks_count(&trie), 5);
    stacks_deinit(&trie);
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
    uint32_t path = STACK_EMPTY;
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
    assert_rows(&selection, "few (of:1):0=900 many:0=100 ");
    selection_deinit(&selection);
    assert_ok(selection_init(&selection, collector.profile,
                             &(struct selection_options){.count = COUNT_BLOCKS}));
    assert_rows(&selection, "many:0=50 few (of:1):0=2 ");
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
        cmocka_unit_test(a_closure_is_named_under_its_own_stacks_caller),
        cmocka_unit_test(an_owner_does_not_depend_on_the_other_stacks_of_its_tree),
        cmocka_unit_test(a_rows_line_is_its_heaviest_over_all_stacks),
        cmocka_unit_test(a_line_is_never_shown_with_another_files_name),
        cmocka_unit_test(a_stack_is_worked_out_once_however_many_answers_read_it),
        cmocka_unit_test(owners_are_the_same_whether_or_not_empty_stacks_are_read),
        cmocka_unit_test(a_stack_has_one_number_wherever_it_is_met),
        cmocka_unit_test(linking_gives_each_node_its_span_parent_and_flags),
        cmocka_unit_test(a_selection_chooses_among_the_counts_that_a_source_gave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
