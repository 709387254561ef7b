#include "parse/load.h"
#include "api/options.h"
#include "model/store.h"

/* Loads the path, or if that is NULL the memory. */
static msprint_error *load(const char *path, struct text memory, const msprint_options *given,
                           msprint_profile **profile)
{
    *profile = NULL;
    struct api_options options;
    TRY(api_options_init(&options, given));
    options.read.plan = store_plan(NULL);
    struct collector collector;
    if (path) {
        TRY(api_reword(load_file(path, &options.read, &collector)));
    } else {
        struct origin origin;
        origin_open_memory(&origin, memory);
        msprint_error *error = load_origin(&origin, "(memory)", &options.read, &collector);
        origin_close(&origin);
        TRY(api_reword(error));
    }
    *profile = collector_take_profile(&collector);
    collector_deinit(&collector);
    api_pass_warnings(&options, &(*profile)->warnings);
    return NULL;
}

msprint_error *msprint_load_file(const char *path, const msprint_options *options,
                                 msprint_profile **profile)
{
    return load(path, TEXT(""), options, profile);
}

msprint_error *msprint_load_memory(const void *data, size_t size, const msprint_options *options,
                                   msprint_profile **profile)
{
    return load(NULL, size ? (struct text){data, size} : TEXT(""), options, profile);
}

void msprint_profile_destroy(msprint_profile *profile)
{
    profile_destroy(profile);
}
