#include "support/exercise.h"

#include "input/archive.h"
#include "input/decoder.h"
#include "render/report/stream.h"

msprint_error *collect_text(struct text input, const struct read_options *options,
                            struct collector *collector)
{
    struct origin origin;
    origin_open_memory(&origin, input);
    msprint_error *error = load_origin(&origin, INPUT_NAME, options, collector);
    origin_close(&origin);
    return error;
}

msprint_error *load_text(struct text input, struct read_options options, msprint_profile **profile)
{
    struct collector collector;
    options.plan = options.plan.sink ? options.plan : store_plan(NULL);
    *profile = NULL;
    TRY(collect_text(input, &options, &collector));
    *profile = collector_take_profile(&collector);
    collector_deinit(&collector);
    return NULL;
}

static msprint_error *render(struct text input, struct read_options options,
                             const struct report_options *report, bool streamed, struct buffer *out)
{
    struct collector collector;
    options.plan = streamed ? report_stream_plan(report) : store_plan(NULL);
    TRY(collect_text(input, &options, &collector));
    struct writer writer = {0};
    struct selection all;
    msprint_error *error =
        selection_init(&all, collector.profile, &(struct selection_options){.as_written = true});
    error = error ? error : writer_init(&writer, 4096, drain_to_buffer, out);
    if (!error) {
        if (streamed)
            report_stream_write(&collector, &all, &writer);
        else
            report_write(&all, report, &writer);
        for (const char *each = NULL; (each = warnings_next(&collector.profile->warnings, each));)
            writer_format(&writer, "warning: %s\n", each);
        error = writer_flush(&writer);
    }
    writer_deinit(&writer);
    selection_deinit(&all);
    collector_deinit(&collector);
    return error;
}

msprint_error *report_streamed(struct text input, struct read_options options,
                               struct report_options report, struct buffer *out)
{
    return render(input, options, &report, true, out);
}

msprint_error *report_loaded(struct text input, struct read_options options,
                             struct report_options report, struct buffer *out)
{
    return render(input, options, &report, false, out);
}

static void note_error(msprint_error *error, struct buffer *out)
{
    if (error)
        buffer_append_text(out, text_of(error->message));
    error_destroy(error);
}

bool reports_agree(struct text input, struct read_options options)
{
    struct buffer loaded = {0};
    struct buffer streamed = {0};
    note_error(report_loaded(input, options, REPORT_DEFAULTS, &loaded), &loaded);
    /* How much a decoder gives before it meets corruption depends on the size of the reads. */
    options.read_size = decoder_recognize(input) || archive_recognizes(input) ? 0 : 61;
    options.threads = 3;
    options.bytes_per_thread = 100;
    note_error(report_streamed(input, options, REPORT_DEFAULTS, &streamed), &streamed);
    bool agree = text_equals(buffer_text(&loaded), buffer_text(&streamed));
    buffer_deinit(&loaded);
    buffer_deinit(&streamed);
    return agree;
}
