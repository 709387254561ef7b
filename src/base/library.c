#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

#ifdef LOADED_BY_LIBRARY
LIBRARY_NOTE(LOADED_BY_LIBRARY);
#endif

msprint_error *library_load(const struct library *library, const char *names, void *pointers)
{
    void *handle = dlopen(library->soname, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    char *next_pointer = pointers;
    for (; handle && *names; names += strlen(names) + 1) {
        void *function = dlsym(handle, names);
        if (!function)
            break;
        memcpy(next_pointer, (const void *)&function, sizeof function);
        next_pointer += sizeof function;
    }
    if (handle)
        dlclose(handle);
    if (!*names)
        return NULL;
    return error_create(ERROR_REFUSED, "%s support needs %s, which cannot be loaded; install %s",
                        library->supports, library->soname, library->project);
}

msprint_error *library_not_built(const struct library *library, const char *instead)
{
    return error_create(
        ERROR_REFUSED,
        "this msprint was built without %s support; %s, or install %s and build again",
        library->supports, instead, library->package);
}
