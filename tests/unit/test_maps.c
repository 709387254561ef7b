#include "support/unit.h"

#define LOW "1000-3000 r-xp 00000000 fe:00 12 /lib/a.so\n"
#define HIGH "5000-9000 rw-p 00000000 00:00 0 \n"

static msprint_error *load(struct text input, msprint_profile **profile)
{
    return load_text(input, (struct read_options){.source = &source_maps}, profile);
}

static void assert_total(struct text input, uint64_t total, enum measure measure)
{
    msprint_profile *profile;
    assert_ok(load(input, &profile));
    assert_int_equal(profile->snapshot_count, 1);
    assert_int_equal(snapshot_total(profile->snapshots), total);
    assert_int_equal(profile->provenance.measure, measure);
    profile_destroy(profile);
}

static void assert_refused(struct text input, const char *part)
{
    msprint_profile *profile;
    assert_fails(load(input, &profile), part);
}

TEST(mappings_group_by_file_and_then_by_permission)
{
    static const char *const labels[] = {
        " [anonymous]", " rw-p", " /lib/a.so", " r-xp", " r--p", " /tmp/my file (deleted)", " rw-s",
    };
    msprint_profile *profile;
    assert_ok(load(TEXT("crash:\n" LOW "[7]3000-4000 r--p 2000 fe:00 12   /lib/a.so\r\n" HIGH
                        "| 9000-a000 rw-s 0 00:01 9 /tmp/my file (deleted) | |\nbye\n"),
                   &profile));
    const msprint_node *root = profile->trees[0].nodes;
    assert_int_equal(root->span, 1 + COUNT_OF(labels));
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        assert_text(profile_label(profile, root + 1 + i), text_of(labels[i]));
    assert_int_equal(root[3].bytes, 0x3000);
    profile_destroy(profile);
}

TEST(rss_is_used_when_present)
{
    assert_total(TEXT(LOW HIGH "MaxRss: 9 kB\n"), 0x6000, MEASURE_MAPPED);
    assert_total(TEXT(LOW "Size: 8 kB\nRss:   4 kB\n" HIGH "Rss: 12 kB\nPss: 1 kB\n"), 0x4000,
                 MEASURE_RESIDENT);
}

TEST(huge_pages_are_added_to_rss)
{
    assert_total(TEXT(LOW "Rss: 4 kB\nAnonHugePages: 4 kB\nShared_Hugetlb: 0 kB\n" HIGH
                          "Rss: 0 kB\nShared_Hugetlb: 4 kB\nPrivate_Hugetlb: 8 kB\n"),
                 0x4000, MEASURE_RESIDENT);
    assert_total(TEXT(HIGH "Private_Hugetlb: 8 kB\n"), 0x4000, MEASURE_MAPPED);
    assert_refused(TEXT(HIGH "Rss: 0 kB\nShared_Hugetlb: 10"), "in:3: expected 'Hugetlb: N kB'");
}

TEST(huge_pages_that_no_line_counts_are_an_undercount)
{
    static const char *const listings[] = {
        "5000-9000 rw-s 0 00:0f 7 /anon_hugepage (deleted)\nRss: 0 kB\n",
        HIGH "Rss: 0 kB\nVmFlags: rd wr de ht sd\n",
    };
    for (size_t i = 0; i < COUNT_OF(listings); i++) {
        msprint_profile *profile;
        assert_ok(load(text_of(listings[i]), &profile));
        assert_int_equal(profile->provenance.caveats, CAVEAT_UNDERCOUNT);
        profile_destroy(profile);
    }
}

TEST(a_path_that_ends_like_a_location_is_still_a_name)
{
    msprint_profile *profile;
    assert_ok(load(TEXT("1000-3000 rw-s 0 fe:00 12 /a b (c:1)\n"), &profile));
    const struct frame *frame = node_frame(profile->trees[0].nodes + 1, &profile->frames);
    assert_text(frame->name, TEXT("/a b (c:1)"));
    assert_text(frame->file, TEXT(""));
    profile_destroy(profile);
}

TEST(a_mapping_that_grew_while_being_listed_counts_once)
{
    assert_total(TEXT(LOW HIGH "5000-b000 rw-p 0 00:00 0\n"), 0x8000, MEASURE_MAPPED);
    assert_total(TEXT(HIGH "Rss: 4 kB\n5000-b000 rw-p 0 00:00 0\nRss: 8 kB\n"), 0x2000,
                 MEASURE_RESIDENT);
}

TEST(damage_is_named)
{
    assert_refused(TEXT("a log\n"), "in:1: not a memory map");
    assert_refused(TEXT(LOW "5000-9000 rw-p 0000"), "in:2: expected 'START-END PERMS");
    assert_refused(TEXT("9000-5000 rw-p 0 00:00 0\n"), "in:1: the mapping does not end after");
    assert_refused(TEXT(LOW HIGH LOW), "in:3: the addresses stop rising");
    assert_refused(TEXT(LOW "Rss: 4 kB\n" HIGH), "in:3: this mapping has no 'Rss:' line");
    assert_refused(TEXT(LOW "Rss: 4 kB\nRss: 4 kB\n"), "in:3: a second 'Rss:' line");
    assert_refused(TEXT(LOW "Rss: 18014398509481984 kB\n"), "in:2: the number is past the limit");
}

TEST(a_last_mapping_that_breaks_off_may_be_a_cut)
{
#define FIELDS "Rss: 4 kB\nPss: 4 kB\nVmFlags: rd\n"
    static const struct {
        const char *listing;
        unsigned caveats;
    } cases[] = {
        {LOW FIELDS HIGH FIELDS "bye", 0},
        {LOW "Rss: 4 kB\n" HIGH "Rss: 4 kB\n", 0},
        {LOW FIELDS HIGH "Rss: 4 kB\nPs", CAVEAT_MAY_BE_CUT},
        {LOW FIELDS HIGH "Rss: 4 kB\n", CAVEAT_MAY_BE_CUT},
        {LOW "5000-9000 rw-p 0 00:00 7 /li", CAVEAT_MAY_BE_CUT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        msprint_profile *profile;
        assert_ok(load(text_of(cases[i].listing), &profile));
        assert_int_equal(profile->provenance.caveats, cases[i].caveats);
        profile_destroy(profile);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mappings_group_by_file_and_then_by_permission),
        cmocka_unit_test(rss_is_used_when_present),
        cmocka_unit_test(huge_pages_are_added_to_rss),
        cmocka_unit_test(huge_pages_that_no_line_counts_are_an_undercount),
        cmocka_unit_test(a_path_that_ends_like_a_location_is_still_a_name),
        cmocka_unit_test(a_mapping_that_grew_while_being_listed_counts_once),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(a_last_mapping_that_breaks_off_may_be_a_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
