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

static bool matches(const struct pattern *pattern, const struct frame *frame)
{
    if (!pattern->names_whole_function)
        return search(pattern, frame->name, NULL) || search(pattern, frame->file, NULL) ||
               search(pattern, frame->object, NULL);
    regmatch_t match;
    return search(pattern, frame->name, NULL) && search(pattern, frame->name, &match) &&
           match.rm_so == 0 && (size_t)match.rm_eo == frame->name.length;
}

/* A Fortran procedure answers to the linker's name for it too. */
static bool matches_symbol(const struct pattern *pattern, struct frame frame)
{
    frame.name = frame.function;
    return text_starts(frame.function, TEXT("__")) &&
           text_contains(frame.function, TEXT("_MOD_")) && matches(pattern, &frame);
}

/* A closure answers to its bare name too. */
bool patterns_match(struct pattern *list, const struct frames *frames, uint32_t number)
{
    const struct frame *frame = &frames->list[number];
    bool any = false;
    for (; list && !frame->is_lump; list = list->next)
        if (matches(list, frame) || matches_symbol(list, *frame) ||
            (frame->origin != number && matches(list, &frames->list[frame->origin])))
            list->has_matched = any = true;
    return any;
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
