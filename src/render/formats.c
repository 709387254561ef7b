#include "render/formats.h"

#define EXPORT_ADDRESS(name) &export_##name,
const struct export_format *const export_formats[] = {EXPORT_FORMATS(EXPORT_ADDRESS) NULL};

/* As Valgrind names its files: massif.out.1234. */
static bool has_valgrinds_name(struct text name)
{
    uint64_t process;
    return text_take(&name, TEXT("massif.out.")) && number_take(&name, &process) == NUMBER_OK &&
           !name.length;
}

const struct export_format *export_format_of_path(const char *path)
{
    struct text name = path_base_name(text_of(path));
    if (text_ends(name, TEXT(".gz")))
        name.length -= strlen(".gz");
    for (const struct export_format *const *format = export_formats; *format; format++)
        for (struct text endings = text_of((*format)->endings); endings.length;)
            if (text_ends(name, text_split(&endings, ' ')))
                return *format;
    return has_valgrinds_name(name) ? &export_massif : NULL;
}

enum count export_count(const struct selection *selection)
{
    enum count count = selection->options.count;
    if (selection->provenance.measure != MEASURE_ALLOCATED)
        return count;
    return count_is_of_bytes(count) ? COUNT_ALLOCATED_BYTES : COUNT_ALLOCATED_BLOCKS;
}

msprint_error *export_complete_warnings(const struct export_request *request)
{
    if (request->views[OLD])
        TRY(selection_warn(request->views[OLD]->selection, request->warnings));
    TRY(selection_warn(request->selection, request->warnings));
    TRY(filter_warn(&request->selection->options.filter, &request->selection->filter_notes,
                    request->warnings));
    return request->views[NEW] ? patterns_warn(request->views[NEW]->rules.own, request->warnings)
                               : NULL;
}
