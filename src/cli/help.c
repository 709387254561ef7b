#include "cli/help.h"

enum { HELP_COLUMN = 24, QUESTION_COLUMN = 33 };

/* Spaces up to the column, on a new line if this one is past it. */
static void move_to(size_t column, uint64_t line_start, struct writer *out)
{
    size_t length = (size_t)(writer_position(out) - line_start);
    if (length + 2 > column) {
        writer_byte(out, '\n');
        length = 0;
    }
    writer_repeat(out, ' ', column - length);
}

static void write_usage(const struct command *command, struct writer *out)
{
    uint64_t line_start = writer_position(out);
    writer_format(out, "  msprint %s%s%s", command->name, *command->name ? " " : "",
                  command->operands);
    move_to(QUESTION_COLUMN, line_start, out);
    writer_format(out, "%s\n", command->question);
}

static void write_option(const struct option *option, struct writer *out)
{
    uint64_t line_start = writer_position(out);
    writer_string(out, "  ");
    if (option->letter)
        writer_format(out, "-%c, ", option->letter);
    struct buffer value = {0};
    option_write_value(option, &value);
    writer_format(out, "--%s%s%s", option->name, option->value ? "=" : "", buffer_string(&value));
    writer_fail(out, buffer_check(&value));
    buffer_deinit(&value);
    move_to(HELP_COLUMN, line_start, out);
    writer_format(out, "%s\n", option->help);
}

void help_write(const struct command *command, struct writer *out)
{
    writer_string(out, "Usage:\n");
    for (size_t i = 0; commands[i]; i++)
        if (command == &command_report || command == commands[i])
            write_usage(commands[i], out);
    writer_format(out, "\n%s", command->details);
    if (command->write_more_details)
        command->write_more_details(out);
    writer_string(out, "\nOptions:\n");
    for (size_t group = 0; command->groups[group]; group++)
        for (const struct option *option = command->groups[group]->options; option->name; option++)
            write_option(option, out);
    writer_format(out, "\nExamples:\n%s\n", command->examples);
    writer_format(out, "RE is a POSIX extended expression. The manual is 'man msprint%s%s'.\n",
                  *command->name ? "-" : "", command->name);
}
