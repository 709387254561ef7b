#include "cli/settings.h"

#include "base/schedule.h"
#include "cli/options.h"
#include "cli/suggest.h"
#include "model/frame.h"

#include <stdlib.h>

static bool is_named(const struct option *option, struct text name, bool is_long)
{
    return is_long ? text_equals(name, text_of(option->name)) : name.data[0] == option->letter;
}

static msprint_error *refuse_option(const struct settings *settings, const char *argument,
                                    const struct option *found)
{
    struct text typed = text_before(text_of(argument), '=');
    if (found) {
        msprint_error *error =
            error_create(ERROR_USAGE, "%.*s is an option only of", TEXT_ARGS(typed));
        for (size_t i = 0, listed = 0; commands[i]; i++)
            if (found->commands & commands[i]->bit)
                error = error_append(error, "%s %s", listed++ ? "," : "",
                                     i ? commands[i]->name : "the report");
        return error;
    }
    struct suggestion suggestion = {.typed = text_from(typed, strspn(argument, "-"))};
    for (const struct option *option = options; option->name; option++)
        if (option->commands & settings->command->bit)
            suggestion_offer(&suggestion, option->name);
    return error_create(ERROR_USAGE, "unknown option %.*s; did you mean --%s?", TEXT_ARGS(typed),
                        suggestion.best);
}

/* Takes the option at **next, and its value, and moves on past them. */
static msprint_error *take_option(struct settings *settings, char ***next)
{
    const char *argument = *(*next)++;
    bool is_long = argument[1] == '-';
    struct text name =
        is_long ? text_before(text_of(argument + 2), '=') : (struct text){argument + 1, 1};
    const struct option *option = options;
    while (option->name && !is_named(option, name, is_long))
        option++;
    if (!(option->commands & settings->command->bit))
        return refuse_option(settings, argument, option->name ? option : NULL);

    const char *attached = name.data + name.length;
    const char *value = *attached ? attached + (*attached == '=') : NULL;
    if (value && !option->value)
        return is_long ? error_create(ERROR_USAGE, "--%s takes no value", option->name)
                       : refuse_option(settings, argument, NULL);
    if (!value && option->value && !(value = *(*next)++))
        return error_create(ERROR_USAGE, "%s needs a value: %s", argument, option->value);
    msprint_error *error = option->apply(settings, option, value);
    if (!error || error->kind != ERROR_USAGE)
        return error;
    msprint_error *named =
        error_create(ERROR_USAGE, "--%s %s%s%s%s", option->name, error->cause,
                     value ? "; got '" : "", value ? value : "", value ? "'" : "");
    error_destroy(error);
    return named;
}

/* The report echoes its arguments, but must be the same bytes for every number of threads. */
static void echo(struct settings *settings, char **first, char **end, bool is_option)
{
    if (is_option && text_starts(text_of(*first), TEXT("--threads")))
        return;
    for (; first < end; first++) {
        buffer_append_text(&settings->echoed_arguments, TEXT(" "));
        buffer_append_text(&settings->echoed_arguments, text_of(*first));
    }
}

static const struct command *find_command(char **argv)
{
    bool is_ms_print = text_equals(path_base_name(text_of(argv[0])), TEXT("ms_print"));
    for (size_t i = 1; argv[1] && !is_ms_print && commands[i]; i++)
        if (strcmp(argv[1], commands[i]->name) == 0)
            return commands[i];
    return &command_report;
}

static msprint_error *validate(const struct settings *settings)
{
    const struct command *command = settings->command;
    if (!settings->file_count)
        return error_create(ERROR_USAGE, "no profile was named");
    if (settings->file_count > command->most_files)
        return error_create(ERROR_USAGE, "too many files: %s takes %s", command->name,
                            command->operands);
    const struct time_bound *from = &settings->view.from;
    const struct time_bound *to = &settings->view.to;
    if (from->kind == to->kind &&
        (from->kind == BOUND_TIME ? from->time > to->time : from->percent > to->percent))
        return error_create(ERROR_USAGE, "--from is later than --to");
    return command->validate ? command->validate(settings) : NULL;
}

msprint_error *settings_parse(struct settings *settings, int argc, char **argv)
{
    *settings = (struct settings){.command = argc ? find_command(argv) : &command_report,
                                  .files = (const char **)calloc((size_t)argc + 1, sizeof *argv),
                                  .report = REPORT_DEFAULTS};
    if (!settings->files)
        return error_no_memory();
    bool options_ended = false;
    for (char **next = argv + 1 + (settings->command != &command_report); next < argv + argc;) {
        char **first = next;
        bool is_option = !options_ended && (*first)[0] == '-' && (*first)[1];
        if (!is_option) {
            settings->files[settings->file_count++] = *next++;
        } else if (strcmp(*first, "--") == 0) {
            options_ended = true;
            next++;
        } else {
            TRY(take_option(settings, &next));
        }
        if (settings->wants_help || settings->wants_version)
            return NULL;
        echo(settings, first, next, is_option);
    }
    TRY(buffer_check(&settings->echoed_arguments));
    settings->report.arguments = text_from(buffer_text(&settings->echoed_arguments), 1);
    if (!settings->read.threads)
        settings->read.threads = schedule_processors();
    return validate(settings);
}

void settings_deinit(struct settings *settings)
{
    free((void *)settings->files);
    free(settings->chosen_trees);
    buffer_deinit(&settings->echoed_arguments);
    patterns_destroy(settings->view.filter.allocators);
    patterns_destroy(settings->view.filter.focus);
    patterns_destroy(settings->view.filter.ignore);
    patterns_destroy(settings->owners.own);
}
