/* The values that options take. */
#include "cli/options.h"

#include "base/number.h"
#include "cli/suggest.h"

#include <locale.h>
#include <stdlib.h>

msprint_error *option_wants(const char *what)
{
    return error_create(ERROR_USAGE, "takes %s", what);
}

static bool parse_number(struct text text, uint64_t *number)
{
    return number_take(&text, number) == NUMBER_OK && !text.length;
}

msprint_error *option_parse_whole(const char *value, uint64_t least, uint64_t most,
                                  uint64_t *number)
{
    if (parse_number(text_of(value), number) && *number >= least && *number <= most)
        return NULL;
    return error_create(ERROR_USAGE, "takes a whole number from %s to %s",
                        number_plain(least).string, number_plain(most).string);
}

/* Digits with at most one dot, then an optional '%'. */
msprint_error *option_parse_percent(const char *value, double *percent)
{
    char *end;
    *percent = strtod(value, &end);
    bool is_valid = end > value && end == value + strspn(value, "0123456789.") &&
                    (!*end || strcmp(end, "%") == 0) && *percent <= 100;
    return is_valid ? NULL : option_wants("a percentage from 0 to 100");
}

bool option_parse_tree(struct text text, struct tree_choice *choice)
{
    *choice = (struct tree_choice){.kind = text_equals(text, TEXT("peak"))   ? CHOICE_PEAK
                                           : text_equals(text, TEXT("last")) ? CHOICE_LAST
                                                                             : CHOICE_NUMBER};
    return choice->kind != CHOICE_NUMBER || parse_number(text, &choice->number);
}

void option_write_value(const struct option *option, struct buffer *out)
{
    buffer_append_text(out, text_of(option->value ? option->value : ""));
    for (size_t i = 0; option->choice && option->choice(i); i++)
        buffer_format(out, "%s%s", i ? "|" : "", option->choice(i));
}

msprint_error *option_parse_word(const struct option *option, const char *value, size_t *index)
{
    struct buffer words = {0};
    option_write_value(option, &words);
    struct suggestion suggestion = {.typed = text_of(value)};
    struct text rest = buffer_text(&words);
    for (*index = 0; rest.length; ++*index) {
        struct text word = text_split(&rest, '|');
        if (text_equals(word, suggestion.typed)) {
            buffer_deinit(&words);
            return NULL;
        }
        suggestion_offer(&suggestion, word);
    }
    msprint_error *error = words.failed ? error_no_memory() : option_wants(words.data);
    if (!words.failed && suggestion.distance == 1)
        error = error_append(error, "; did you mean '%.*s'?", TEXT_ARGS(suggestion.best));
    buffer_deinit(&words);
    return error;
}

msprint_error *option_set_flag(void *state, const struct option *option, const char *value)
{
    (void)value;
    *(bool *)((char *)state + option->variant) = true;
    return NULL;
}

msprint_error *option_set_string(void *state, const struct option *option, const char *value)
{
    *(const char **)(void *)((char *)state + option->variant) = value;
    return *value ? NULL : option_wants("a value that is not empty");
}

void option_prepare_for_patterns(void)
{
    (void)setlocale(LC_CTYPE, "");
}

msprint_error *option_add_pattern(void *state, const struct option *option, const char *value)
{
    struct pattern **list = (struct pattern **)(void *)((char *)state + option->variant);
    option_prepare_for_patterns();
    return patterns_add(list, option->name, value,
                        list == &((struct settings *)state)->selection.filter.allocators);
}

msprint_error *option_set_layout(void *state, const struct option *option, const char *value)
{
    (void)value;
    struct settings *settings = state;
    if (settings->layout != LAYOUT_TABLE && settings->layout != option->variant)
        return error_create(ERROR_USAGE, "cannot go with another form of output");
    settings->layout = (enum layout)option->variant;
    return NULL;
}

msprint_error *option_parse_seconds(const char *value, uint64_t *milliseconds)
{
    enum { MOST_SECONDS = 1000000 };
    struct text text = text_of(value);
    if (number_take_real(&text, 3, milliseconds) != NUMBER_OK || text.length ||
        *milliseconds > MOST_SECONDS * UINT64_C(1000))
        return option_wants("a number of seconds, such as 2 or 0.5");
    return NULL;
}
