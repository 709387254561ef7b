#include "cli/sources.h"

#include "input/source_files.h"

#include <sys/stat.h>

struct sources {
    struct intern folders;
    struct source_files files;
    bool are_searched;
    bool knows_profile_time;
    time_t profile_time;
};

static void sources_deinit(void *state)
{
    struct sources *sources = state;
    intern_deinit(&sources->folders);
    source_files_deinit(&sources->files);
}

APPLY(add_folder)
{
    struct stat status;
    uint32_t number;
    if (stat(value, &status) != 0 || !S_ISDIR(status.st_mode))
        return option_wants("a folder");
    return intern_add(&((struct sources *)state)->folders, text_of(value), &number);
}

// clang-format off
STATE_GROUP(options_sources, struct sources, sources_deinit,
    {"source-dir", 0, "DIR", "look for source code below DIR (the git work tree, or .)", add_folder,
     0, NULL});
// clang-format on

static msprint_error *search(struct sources *sources, struct warnings *warnings)
{
    sources->are_searched = true;
    for (size_t i = 0; i < sources->folders.count; i++)
        TRY(source_files_add(&sources->files, sources->folders.strings[i].data, warnings));
    if (sources->folders.count)
        return NULL;
    struct buffer folder = {0};
    source_files_default_folder(&folder);
    msprint_error *error = buffer_check(&folder);
    error = error ? error : source_files_add(&sources->files, buffer_string(&folder), warnings);
    buffer_deinit(&folder);
    return error;
}

static msprint_error *read_code(void *context, const struct listed_function *function,
                                struct source_code *code, struct warnings *warnings)
{
    struct sources *sources = context;
    *code = (struct source_code){"", TEXT("")};
    if (!function->line_count)
        return NULL;
    if (!sources->are_searched)
        TRY(search(sources, warnings));
    struct source_clues clues = {function->symbol.file, function->symbol.name,
                                 function->lines[0].number,
                                 function->lines[function->line_count - 1].number};
    const struct source_file *file;
    TRY(source_files_find(&sources->files, &clues, &file, warnings));
    if (!file)
        return NULL;
    *code = (struct source_code){file->path, buffer_text(&file->text)};
    if (!sources->knows_profile_time || file->modified <= sources->profile_time)
        return NULL;
    return warnings_add(warnings, file->path,
                        "newer than the profile, so its lines may have moved");
}

struct source_reader sources_reader(const struct settings *settings, const char *profile_path)
{
    struct sources *sources = settings_of(settings, &options_sources);
    struct stat status;
    sources->knows_profile_time = profile_path && stat(profile_path, &status) == 0;
    sources->profile_time = sources->knows_profile_time ? status.st_mtime : 0;
    return (struct source_reader){read_code, sources};
}
