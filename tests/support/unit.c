#include "support/unit.h"

#include "base/deflate.h"

#include <stdlib.h>

void assert_ok(msprint_error *error)
{
    if (error)
        fail_msg("unexpected error: %s", error->message);
}

void assert_fails(msprint_error *error, const char *part_of_message)
{
    assert_holds(text_of(error ? error->message : "(no error)"), part_of_message);
    error_destroy(error);
}

void assert_text(struct text got, struct text wanted)
{
    if (!text_equals(got, wanted))
        fail_msg("got '%.*s', wanted '%.*s'", TEXT_ARGS(text_upto(got, 3000)),
                 TEXT_ARGS(text_upto(wanted, 3000)));
}

void assert_holds(struct text text, const char *part)
{
    if (!text_contains(text, text_of(part)))
        fail_msg("'%s' is not in '%.*s'", part, TEXT_ARGS(text_upto(text, 3000)));
}

msprint_profile *must_load(struct text input)
{
    msprint_profile *profile;
    assert_ok(load_text(input, DEFAULT_READ, &profile));
    return profile;
}

struct selection *must_select(struct selected *selected, struct text input,
                              const struct selection_options *options)
{
    selected->profile = must_load(input);
    assert_ok(selection_init(&selected->selection, selected->profile,
                             options ? options : &(struct selection_options){0}));
    view_init(&selected->view, &selected->selection, &(struct owner_rules){0});
    return &selected->selection;
}

void selected_deinit(struct selected *selected)
{
    view_deinit(&selected->view);
    selection_deinit(&selected->selection);
    profile_destroy(selected->profile);
}

void must_read_file(const char *path, struct buffer *out)
{
    const char *source = getenv("SOURCE");
    struct buffer whole_path = {0};
    buffer_format(&whole_path, "%s/%s", source ? source : ".", path);
    struct origin origin;
    assert_ok(origin_open(&origin, buffer_string(&whole_path), NULL));
    buffer_append_text(out, stream_peek(&origin.stream, (size_t)origin.size));
    origin_close(&origin);
    buffer_deinit(&whole_path);
}

void must_gzip(struct text plain, struct buffer *out)
{
    struct writer compressed;
    struct deflater deflater;
    assert_ok(writer_init(&compressed, 100, drain_to_buffer, out));
    assert_ok(deflater_init(&deflater, &compressed));
    writer_text(&deflater.writer, plain);
    deflater_finish(&deflater);
    assert_ok(writer_flush(&compressed));
    writer_deinit(&compressed);
}
