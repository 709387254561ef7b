#include "api/options.h"
#include "parse/load.h"
#include "render/report/stream.h"

struct destination {
    msprint_write_fn *write;
    void *context;
};

static msprint_error *deliver(void *context, const char *bytes, size_t count)
{
    const struct destination *destination = context;
    int failure = destination->write(destination->context, bytes, count);
    return failure ? error_system(failure, "cannot write the report") : NULL;
}

static msprint_error *write_report(struct selection *selection, const struct collector *collector,
                                   const struct api_options *options, struct writer *out)
{
    TRY(report_check(selection, &options->report, &selection->warnings));
    api_pass_warnings(options, &selection->warnings);
    if (collector)
        report_stream_write(collector, selection, out);
    else
        report_write(selection, &options->report, out);
    return writer_flush(out);
}

/* From the collector's spool if there is a collector, else from the profile's trees. */
static msprint_error *render(const msprint_profile *profile, const struct collector *collector,
                             const struct api_options *options, struct destination destination)
{
    struct writer out;
    TRY(writer_init(&out, WRITER_CAPACITY, deliver, &destination));
    struct selection selection;
    msprint_error *error =
        selection_init(&selection, profile, &(struct selection_options){.as_written = true});
    error = error ? error : write_report(&selection, collector, options, &out);
    selection_deinit(&selection);
    writer_deinit(&out);
    return error;
}

msprint_error *msprint_render(const msprint_profile *profile, const msprint_options *options,
                              msprint_write_fn *write, void *context)
{
    struct api_options resolved;
    TRY(api_options_init(&resolved, options));
    return render(profile, NULL, &resolved, (struct destination){write, context});
}

msprint_error *msprint_render_file(const char *path, const msprint_options *options,
                                   msprint_write_fn *write, void *context)
{
    struct api_options resolved;
    TRY(api_options_init(&resolved, options));
    resolved.read.plan = report_stream_plan(&resolved.report);
    struct collector collector;
    TRY(api_reword(load_file(path, &resolved.read, &collector)));
    api_pass_warnings(&resolved, &collector.profile->warnings);
    msprint_error *error =
        render(collector.profile, &collector, &resolved, (struct destination){write, context});
    collector_deinit(&collector);
    return error;
}
