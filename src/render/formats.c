#include "render/formats.h"

const struct export_format export_formats[] = {
    {"html", ".html .htm", CONTENT_PICTURE, false, export_html},
    {"svg", ".svg", CONTENT_PICTURE, false, export_svg},
    {"folded", ".folded .collapsed", CONTENT_TREE, false, export_folded},
    {"pprof", ".pprof .pb", CONTENT_TREE, true, export_pprof},
    {"json", ".json", CONTENT_PROFILE, false, export_json},
    {"csv", ".csv", CONTENT_TABLE, false, export_csv},
    {"massif", ".massif .ms .out", CONTENT_PROFILE, false, export_massif},
    {0},
};

const struct export_format *export_format_named(const char *name)
{
    for (const struct export_format *format = export_formats; format->name; format++)
        if (strcmp(format->name, name) == 0)
            return format;
    return NULL;
}

/* As Valgrind names its files: massif.out.1234. */
static bool has_valgrinds_name(struct text name)
{
    if (!text_take(&name, TEXT("massif.out.")))
        return false;
    while (name.length && byte_is_digit(name.data[0]))
        name = text_from(name, 1);
    return !name.length;
}

const struct export_format *export_format_of_path(const char *path)
{
    struct text name = path_base_name(text_of(path));
    if (text_ends(name, TEXT(".gz")))
        name.length -= strlen(".gz");
    for (const struct export_format *format = export_formats; format->name; format++)
        for (struct text endings = text_of(format->endings); endings.length;)
            if (text_ends(name, text_split(&endings, ' ')))
                return format;
    return has_valgrinds_name(name) ? export_format_named("massif") : NULL;
}

struct numeral export_address(uint64_t address)
{
    struct numeral numeral = {"0x", 2};
    for (int shift = 60; shift >= 0; shift -= 4)
        if (address >> shift || !shift)
            numeral.string[numeral.length++] = "0123456789ABCDEF"[address >> shift & 15];
    return numeral;
}
