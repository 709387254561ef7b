#include "cli/arguments.h"

#include "base/schedule.h"
#include "cli/command.h"
#include "cli/suggest.h"

#include <stdlib.h>

/* NULL if the command has none of that name or letter. Sets *group to the index of its group. */
static const struct option *find_option(const struct command *command, struct text name,
                                        bool is_long, size_t *group)
{
    for (*group = 0; command->groups[*group]; ++*group)
        for (const struct option *option = command->groups[*group]->options; option->name; option++)
            if (is_long ? text_equals(name, text_of(option->name)) : name.data[0] == option->letter)
                return option;
    return NULL;
}

static msprint_error *refuse_option(const struct command *command, const char *argument,
                                    struct text name)
{
    struct text typed = text_before(text_of(argument), '=');
    msprint_error *error = NULL;
    for (size_t i = 0, group; name.length && commands[i]; i++)
        if (find_option(commands[i], name, argument[1] == '-', &group))
            error = error_append(
                error ? error
                      : error_create(ERROR_USAGE, "%.*s is an option only of", TEXT_ARGS(typed)),
                "%s %s", error ? "," : "", i ? commands[i]->name : "the report");
    const char *hint = command->takes_program ? "; Valgrind's go in --valgrind-arg=OPTION" : "";
    if (error)
        return error_append(error, "%s", hint);
    struct suggestion suggestion = {.typed = text_from(typed, strspn(argument, "-"))};
    for (size_t group = 0; command->groups[group]; group++)
        for (const struct option *option = command->groups[group]->options; option->name; option++)
            suggestion_offer(&suggestion, text_of(option->name));
    if (*hint && suggestion.distance > suggestion.typed.length / 3)
        return error_create(ERROR_USAGE, "unknown option %.*s%s", TEXT_ARGS(typed), hint);
    return error_create(ERROR_USAGE, "unknown option %.*s; did you mean --%.*s?", TEXT_ARGS(typed),
                        TEXT_ARGS(suggestion.best));
}

static msprint_error *lacks_value(const struct option *option, const char *argument)
{
    struct buffer value = {0};
    option_write_value(option, &value);
    msprint_error *error =
        error_create(ERROR_USAGE, "%s needs a value: %s", argument, buffer_string(&value));
    buffer_deinit(&value);
    return error;
}

/* Takes the option at **next, and its value, and moves on past them. */
static msprint_error *take_option(struct settings *settings, char ***next)
{
    const char *argument = *(*next)++;
    bool is_long = argument[1] == '-';
    struct text name =
        is_long ? text_before(text_of(argument + 2), '=') : (struct text){argument + 1, 1};
    size_t group;
    const struct option *option = find_option(settings->command, name, is_long, &group);
    if (!option)
        return refuse_option(settings->command, argument, name);
    struct text given = text_of(option->name);
    TRY(intern_keep(&settings->given, &given));

    const char *attached = name.data + name.length;
    const char *value = *attached ? attached + (*attached == '=') : NULL;
    if (value && !option->value)
        return is_long ? error_create(ERROR_USAGE, "--%s takes no value", option->name)
                       : refuse_option(settings->command, argument, TEXT(""));
    if (!value && option->value && !(value = *(*next)++))
        return lacks_value(option, argument);
    msprint_error *error = option->apply(settings->states[group], option, value);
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
        buffer_append_text(&settings->arguments, TEXT(" "));
        buffer_append_text(&settings->arguments, text_of(*first));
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
    if (!settings->file_count && !command->needs_no_file)
        return error_create(ERROR_USAGE, "no %s was named",
                            command->takes_program ? "program" : "profile");
    if (settings->file_count > command->most_files)
        return error_create(ERROR_USAGE, "too many files: %s takes %s", command->name,
                            command->operands);
    bool has_two_files = settings->baseline || (command->compares && settings->file_count > 1);
    if (settings->at_count > 1 && !command->compares && !settings->baseline)
        return error_create(ERROR_USAGE, "--at is given twice, but only one tree is shown");
    if (settings->earlier_member && !has_two_files)
        return error_create(ERROR_USAGE, "--member is given twice, but no two files are compared");
    const struct time_bound *from = &settings->selection.from;
    const struct time_bound *to = &settings->selection.to;
    if (from->kind == to->kind &&
        (from->kind == BOUND_TIME ? from->time > to->time : from->percent > to->percent))
        return error_create(ERROR_USAGE, "--from is later than --to");
    return command->validate ? command->validate(settings) : NULL;
}

static msprint_error *create_states(struct settings *settings)
{
    settings->groups = settings->command->groups;
    for (size_t i = 0; settings->groups[i]; i++) {
        size_t size = settings->groups[i]->state_size;
        if (!(settings->states[i] = size ? calloc(1, size) : settings))
            return error_no_memory();
    }
    return NULL;
}

msprint_error *arguments_parse(struct settings *settings, int argc, char **argv)
{
    *settings = (struct settings){.command = argc ? find_command(argv) : &command_report,
                                  .files = (const char **)calloc((size_t)argc + 1, sizeof *argv)};
    if (!settings->files)
        return error_no_memory();
    TRY(create_states(settings));
    bool options_ended = false;
    for (char **next = argv + 1 + (settings->command != &command_report); next < argv + argc;) {
        char **first = next;
        bool is_option = !options_ended && (*first)[0] == '-' && (*first)[1];
        if (!is_option) {
            settings->files[settings->file_count++] = *next++;
            options_ended |= settings->command->takes_program;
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
    TRY(buffer_check(&settings->arguments));
    if (!settings->read.threads)
        settings->read.threads = schedule_processors();
    return validate(settings);
}
