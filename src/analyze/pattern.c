#include "analyze/pattern.h"

#include <stdlib.h>

msprint_error *patterns_add(struct pattern **list, const char *option, const char *source,
                            bool names_whole_function)
{
    struct pattern *pattern = calloc(1, sizeof *pattern);
    if (!pattern)
        return error_no_memory();
    int status = regcomp(&pattern->compiled, source, REG_EXTENDED);
    if (status != 0) {
        char cause[100];
        regerror(status, &pattern->compiled, cause, sizeof cause);
        free(pattern);
        return error_create(ERROR_USAGE, "takes a POSIX extended expression (%s)", cause);
    }
    pattern->option = option;
    pattern->source = source;
    pattern->names_whole_function = names_whole_function;
    while (*list)
        list = &(*list)->next;
    *list = pattern;
    return NULL;
}

void patterns_destroy(struct pattern *list)
{
    for (struct pattern *next; list; list = next) {
        next = list->next;
        regfree(&list->compiled);
        free(list);
    }
}

/* regexec can take quadratic time, so it sees only the start of an absurdly long text. */
static bool search(const struct pattern *pattern, struct text text, regmatch_t *match)
{
    char start[4096];
    text = text_upto(text, sizeof start - 1);
    memcpy(start, text.data, text.length);
    start[text.length] = '\0';
    return text.length && regexec(&pattern->compiled, start, match != NULL, match, 0) == 0;
}

bool pattern_is_found_in(const struct pattern *pattern, struct text text)
{
    return search(pattern, text, NULL);
}

static bool matches_name(const struct pattern *pattern, struct text name)
{
    regmatch_t match;
    return search(pattern, name, NULL) &&
           (!pattern->names_whole_function || (search(pattern, name, &match) && match.rm_so == 0 &&
                                               (size_t)match.rm_eo == name.length));
}

bool patterns_match(struct pattern *list, const struct frame *frame, struct text name)
{
    /* A Fortran procedure answers to the linker's name for it too. */
    bool is_fortran = list && text_starts(frame->function, TEXT("__")) &&
                      text_contains(frame->function, TEXT("_MOD_"));
    bool any = false;
    for (; list && !frame->is_lump; list = list->next)
        if (matches_name(list, frame->name) ||
            (name.data != frame->name.data && matches_name(list, name)) ||
            (is_fortran && matches_name(list, frame->function)) ||
            (!list->names_whole_function &&
             (search(list, frame->file, NULL) || search(list, frame->object, NULL))))
            list->has_matched = any = true;
    return any;
}

bool patterns_match_name(struct pattern *list, struct text name)
{
    struct frame frame = FRAME_NAMED(TEXT(""));
    frame.name = name;
    return patterns_match(list, &frame, name);
}

msprint_error *patterns_warn_with(struct pattern *list, const char *advice,
                                  struct warnings *warnings)
{
    for (; list; list = list->next)
        if (!atomic_exchange(&list->has_matched, true))
            TRY(warnings_add(warnings, "", "--%s=%s matches nothing%s", list->option, list->source,
                             advice));
    return NULL;
}
