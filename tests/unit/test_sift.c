#include "analyze/sift.h"
#include "support/unit.h"

#include <stdlib.h>

enum { KEEPS = 1, DROPS = 2 };

/* An --alloc-fn that matches nothing changes nothing, but makes the filter merge. */
static bool sifts_as_it_merges(struct selection *selection, const struct snapshot *snapshot,
                               const struct filter *filter)
{
    struct tree sifted = {0};
    struct tree merged = {0};
    struct filtering filtering = {0};
    assert_ok(selection_read(selection, snapshot, &sifted));
    assert_ok(selection_read(selection, snapshot, &merged));
    uint8_t *verdicts = calloc(selection->frames.count, 1);
    assert_non_null(verdicts);
    for (uint32_t frame = 0; frame < selection->frames.count; frame++)
        verdicts[frame] =
            (uint8_t)(patterns_match(filter->focus, &selection->frames, frame) * KEEPS |
                      patterns_match(filter->ignore, &selection->frames, frame) * DROPS);
    struct sieve sieve = {.verdicts = verdicts, .keeps = filter->focus ? KEEPS : 0, .drops = DROPS};
    assert_ok(sift_tree(&sieve, &selection->frames, &sifted));
    assert_ok(filter_tree(filter, &filtering, &selection->frames, &merged));
    for (size_t i = 0; sieve.is_done && i < merged.nodes->span; i++) {
        const msprint_node *a = &sifted.nodes[i];
        const msprint_node *b = &merged.nodes[i];
        assert_true(a->bytes == b->bytes && a->frame == b->frame && a->span == b->span &&
                    a->ascent == b->ascent && a->depth == b->depth && a->flags == b->flags);
    }
    assert_true(!sieve.is_done || sieve.untested == filtering.most_untested);
    filtering_deinit(&filtering);
    free(verdicts);
    tree_deinit(&sifted);
    tree_deinit(&merged);
    return sieve.is_done;
}

TEST(sifting_gives_the_tree_that_merging_does)
{
    struct filter both = {0};
    size_t outcomes[2] = {0};
    assert_ok(patterns_add(&both.allocators, "alloc-fn", "no such function", true));
    assert_ok(patterns_add(&both.focus, "focus", "[a-e1]", false));
    assert_ok(patterns_add(&both.ignore, "ignore", "[v-z7]", false));
    const struct filter filters[] = {both,
                                     {.allocators = both.allocators, .focus = both.ignore},
                                     {.allocators = both.allocators, .ignore = both.ignore},
                                     {.allocators = both.allocators}};
    for (uint64_t seed = 1; seed <= 200; seed++) {
        struct buffer input = {0};
        struct selected all;
        random_profile(seed, seed % 2 ? STYLE_CONSISTENT : STYLE_ANY, &input);
        struct selection *selection = must_select(&all, buffer_text(&input), NULL);
        for (size_t i = 0; i < selection->tree_count * COUNT_OF(filters); i++)
            outcomes[sifts_as_it_merges(selection, &selection->detailed[i / COUNT_OF(filters)],
                                        &filters[i % COUNT_OF(filters)])]++;
        selected_deinit(&all);
        buffer_deinit(&input);
    }
    assert_true(outcomes[false] > 10 && outcomes[true] > 1000);
    patterns_destroy(both.allocators);
    patterns_destroy(both.focus);
    patterns_destroy(both.ignore);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sifting_gives_the_tree_that_merging_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
