#include "base/library.h"
#include "input/decoder.h"
#include "input/lines.h"
#include "parse/massif/tree.h"
#include "support/unit.h"

#include <stdlib.h>

static void random_bytes(uint64_t *seed, struct text alphabet, size_t count, struct buffer *out)
{
    while (out->length < count) {
        char byte = alphabet.data[random_below(seed, alphabet.length)];
        for (uint64_t run = 1 + random_below(seed, random_below(seed, 9) ? 1 : 150); run; run--)
            buffer_append(out, &byte, 1);
    }
    buffer_truncate(out, count);
}

TEST(every_scanner_agrees_with_the_portable_one)
{
    enum { MOST = 1500 };
    line_scanner *scanners[SCAN_MOST_SCANNERS];
    size_t scanner_count = scan_list(scanners);
#if defined(__x86_64__) || defined(__AARCH64EL__)
    assert_true(scanner_count > 1);
#endif
    for (uint64_t seed = 0, round = 0; round < 3000; round++) {
        static const char padding[2 * SCAN_BLOCK];
        static struct line_span wanted[MOST + 2];
        static struct line_span got[MOST + 2];
        struct buffer data = {0};
        uint32_t to = 1 + (uint32_t)random_below(&seed, MOST);
        random_bytes(&seed, TEXT("\n\n  n\x8a\xa0"), to, &data);
        buffer_append(&data, padding, sizeof padding);
        uint32_t from = (uint32_t)random_below(&seed, to);
        struct scan_range range = {from, from, to};
        size_t count = scanners[0](data.data, range, wanted);
        for (size_t i = 1; i < scanner_count; i++) {
            assert_int_equal(scanners[i](data.data, range, got), count);
            assert_memory_equal(got, wanted, count * sizeof *got);
        }
        buffer_deinit(&data);
    }
}

/* Of this many blank lines and a last one, how many are given when they come 7 bytes at a time. */
static size_t given_of_blank_run(size_t length)
{
    struct buffer text = {0};
    while (text.length < length)
        buffer_append_text(&text, TEXT("\n"));
    buffer_append_text(&text, TEXT("end\n"));
    struct origin origin;
    struct lines lines;
    origin_open_memory(&origin, buffer_text(&text));
    lines_init(&lines, &origin.stream, 7);
    lines.squeezes_blanks = true;
    size_t given = 0;
    bool found = true;
    for (struct text line = TEXT(""); found && !line.length; given++)
        assert_ok(lines_next(&lines, &line, &found));
    assert_int_equal(lines_number(&lines), length + 1);
    lines_deinit(&lines);
    origin_close(&origin);
    buffer_deinit(&text);
    return given;
}

TEST(only_a_very_long_run_of_blank_lines_is_squeezed)
{
    assert_int_equal(given_of_blank_run(5000), 5001);
    assert_true(given_of_blank_run(1000000) < 100000);
}

TEST(the_fast_node_parser_agrees_with_the_general_one)
{
    size_t taken = 0;
    for (uint64_t seed = 0, round = 0; round < 200000; round++) {
        char line[48] = "n1: 123456789 x\n";
        line[5 + random_below(&seed, 9)] = ' ';
        for (uint64_t changes = random_below(&seed, 3); changes; changes--)
            line[random_below(&seed, 15)] = "0799/: ,n\xfa\xff\tx"[random_below(&seed, 13)];
        struct node_line fast;
        struct node_line general;
        if (!node_line_parse_usual((struct text){line, 15}, &fast))
            continue;
        taken++;
        assert_int_equal(node_line_parse((struct text){line, 15}, &general), NUMBER_OK);
        assert_int_equal(fast.children, general.children);
        assert_int_equal(fast.bytes, general.bytes);
        assert_text(fast.label, general.label);
    }
    assert_true(taken > 50000);
}

TEST(lines_and_their_places_do_not_depend_on_the_read_size)
{
    for (uint64_t seed = 0, round = 0; round < 200; round++) {
        struct buffer data = {0};
        random_bytes(&seed, TEXT("\n ab\r\0"), 1 + (size_t)random_below(&seed, 30000), &data);
        struct origin origin;
        struct lines lines;
        origin_open_memory(&origin, buffer_text(&data));
        lines_init(&lines, &origin.stream, (size_t)(round % 3 ? round : 0));
        struct text rest = buffer_text(&data);
        struct text line = TEXT("");
        bool found = false;
        for (uint64_t number = 1; rest.length; number++) {
            assert_ok(lines_next(&lines, &line, &found));
            assert_int_equal(lines_position(&lines), data.length - rest.length);
            assert_int_equal(lines_number(&lines), number);
            assert_text(line, text_split(&rest, '\n'));
        }
        assert_ok(lines_next(&lines, &line, &found));
        assert_false(found);
        assert_int_equal(lines.lacks_final_feed, !text_ends(buffer_text(&data), TEXT("\n")));
        lines_deinit(&lines);
        origin_close(&origin);
        buffer_deinit(&data);
    }
}

static bool decode(const struct codec *codec, struct text input, struct buffer *out)
{
    struct origin origin;
    struct decoder decoder;
    origin_open_memory(&origin, input);
    decoder_init(&decoder, codec, &origin.stream);
    for (struct text next; (next = stream_available(&decoder.stream)).length;) {
        buffer_append_text(out, next);
        stream_skip(&decoder.stream, next.length);
    }
    bool is_whole = !decoder.stream.error;
    decoder_deinit(&decoder);
    origin_close(&origin);
    return is_whole;
}

static void assert_same_verdict(struct text input)
{
    struct buffer fast = {0};
    struct buffer plain = {0};
    bool is_whole = decode(&codec_gzip_zlib, input, &plain);
    assert_int_equal(decode(&codec_gzip, input, &fast), is_whole);
    if (is_whole)
        assert_text(buffer_text(&fast), buffer_text(&plain));
    buffer_deinit(&fast);
    buffer_deinit(&plain);
}

TEST(both_inflaters_give_one_verdict_on_every_cut_and_flipped_bit)
{
    struct buffer sample = {0};
    struct buffer gzip = {0};
    must_read_file("samples/cache.massif", &sample);
    must_gzip(text_upto(buffer_text(&sample), 3000), &gzip);
    must_gzip(TEXT("short"), &gzip);
    must_gzip(TEXT(""), &gzip);
    for (size_t at = 0; at < gzip.length; at++) {
        assert_same_verdict(text_upto(buffer_text(&gzip), at));
        for (int bit = 0; bit < 8; bit++) {
            gzip.data[at] = (char)(gzip.data[at] ^ 1 << bit);
            assert_same_verdict(buffer_text(&gzip));
            gzip.data[at] = (char)(gzip.data[at] ^ 1 << bit);
        }
    }
    buffer_deinit(&sample);
    buffer_deinit(&gzip);
}

TEST(gzip_members_are_joined_across_padding)
{
    struct buffer gzip = {0};
    struct buffer out = {0};
    must_gzip(TEXT("one "), &gzip);
    buffer_append(&gzip, "\0\0\0", 3);
    must_gzip(TEXT("two"), &gzip);
    buffer_append(&gzip, "\0", 1);
    assert_true(decode(&codec_gzip, buffer_text(&gzip), &out));
    assert_text(buffer_text(&out), TEXT("one two"));
    buffer_append(&gzip, "x", 1);
    assert_false(decode(&codec_gzip, buffer_text(&gzip), &out));
    buffer_deinit(&gzip);
    buffer_deinit(&out);
}

TEST(a_library_that_is_not_installed_is_named)
{
    const struct library absent = {"libmsprint-absent.so.1", "some", "libsome", "libsome-dev"};
    void *pointers[1];
    assert_fails(library_load(&absent, "function\0", (void *)pointers), "install libsome");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_library_that_is_not_installed_is_named),
        cmocka_unit_test(every_scanner_agrees_with_the_portable_one),
        cmocka_unit_test(only_a_very_long_run_of_blank_lines_is_squeezed),
        cmocka_unit_test(the_fast_node_parser_agrees_with_the_general_one),
        cmocka_unit_test(lines_and_their_places_do_not_depend_on_the_read_size),
        cmocka_unit_test(both_inflaters_give_one_verdict_on_every_cut_and_flipped_bit),
        cmocka_unit_test(gzip_members_are_joined_across_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
