/*
 * damage PLAIN WRAPPED: cuts WRAPPED at every byte, and flips bits in it if it is not PLAIN itself.
 * Each result must be an error, the whole report, or the report of as many plain bytes as are left.
 * With salvage, a cut must give an error or a warning too. Prints the cuts that gave a report.
 */
#include "support/exercise.h"

#include <stdio.h>

static bool read_file(const char *path, struct buffer *out)
{
    struct origin origin;
    msprint_error *error = origin_open(&origin, path, NULL);
    if (!error) {
        buffer_append_text(out, stream_peek(&origin.stream, (size_t)origin.size));
        origin_close(&origin);
    }
    error_destroy(error);
    return out->length > 0;
}

enum outcome { REFUSED, WHOLE, WARNED, OTHER };

static enum outcome try_report(struct text input, bool salvage, struct text whole)
{
    struct buffer report = {0};
    msprint_error *error =
        report_streamed(input, (struct read_options){.salvage = salvage}, REPORT_DEFAULTS, &report);
    struct text got = buffer_text(&report);
    enum outcome outcome = error                     ? (got.length ? OTHER : REFUSED)
                           : text_equals(got, whole) ? WHOLE
                           : text_contains(got, TEXT("\nwarning: ")) ? WARNED
                                                                     : OTHER;
    error_destroy(error);
    buffer_deinit(&report);
    return outcome;
}

static bool survives(struct buffer *wrapped, bool is_plain, bool has_checksum, struct text whole)
{
    for (size_t at = 0; at < wrapped->length; at++) {
        struct text cut = text_upto(buffer_text(wrapped), at);
        enum outcome outcome = try_report(cut, false, whole);
        if (is_plain && outcome != REFUSED)
            printf("%zu\n", at);
        bool is_wrong = !is_plain && (outcome > WHOLE || try_report(cut, true, whole) == OTHER);
        if (has_checksum) {
            char kept = wrapped->data[at];
            wrapped->data[at] = (char)(kept ^ 1 << at % 8);
            is_wrong = is_wrong || try_report(buffer_text(wrapped), false, whole) > WHOLE;
            wrapped->data[at] = kept;
        }
        if (is_wrong) {
            (void)fprintf(stderr, "damage at byte %zu gave a wrong report\n", at);
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    struct buffer plain = {0};
    struct buffer wrapped = {0};
    struct buffer whole = {0};
    bool passed =
        argc == 3 && read_file(argv[1], &plain) && read_file(argv[2], &wrapped) &&
        !report_loaded(buffer_text(&plain), (struct read_options){0}, REPORT_DEFAULTS, &whole) &&
        try_report(buffer_text(&wrapped), false, buffer_text(&whole)) == WHOLE;
    if (passed) {
        bool is_plain = strcmp(argv[1], argv[2]) == 0;
        bool has_checksum = !is_plain && !text_ends(text_of(argv[2]), TEXT(".tar"));
        passed = survives(&wrapped, is_plain, has_checksum, buffer_text(&whole));
    }
    buffer_deinit(&plain);
    buffer_deinit(&wrapped);
    buffer_deinit(&whole);
    return !passed;
}
