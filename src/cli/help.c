#include "cli/help.h"

#include "cli/options.h"

enum { HELP_COLUMN = 24, QUESTION_COLUMN = 33 };

/* Spaces up to the column, on a new line if this one is past it. */
static void move_to(size_t column, uint64_t line_start, struct writer *out)
{
    size_t length = (size_t)(out->drained + out->used - line_start);
    if (length + 2 > column) {
        writer_byte(out, '\n');
        length = 0;
    }
    writer_repeat(out, ' ', column - length);
}

static void write_usage(const struct command *command, struct writer *out)
{
    uint64_t line_start = out->drained + out->used;
    writer_format(out, "  msprint %s%s%s", command->name, *command->name ? " " : "",
                  command->operands);
    move_to(QUESTION_COLUMN, line_start, out);
    writer_format(out, "%s\n", command->question);
}

static void write_option(const struct option *option, struct writer *out)
{
    uint64_t line_start = out->drained + out->used;
    writer_string(out, "  ");
    if (option->letter)
        writer_format(out, "-%c, ", option->letter);
    writer_format(out, "--%s%s%s", option->name, option->value ? "=" : "",
                  option->value ? option->value : "");
    move_to(HELP_COLUMN, line_start, out);
    writer_format(out, "%s\n", option->help);
}

void help_write(const struct command *command, struct writer *out)
{
    writer_string(out, "Usage:\n");
    for (size_t i = 0; commands[i]; i++)
        if (command == &command_report || command == commands[i])
            write_usage(commands[i], out);
    writer_format(out, "\n%s\nOptions:\n", command->details);
    for (const struct option *option = options; option->name; option++)
        if (option->commands & command->bit)
            write_option(option, out);
    writer_format(out, "\nExamples:\n%s\n", command->examples);
    writer_string(out, "RE is a POSIX extended expression. The manual is 'man msprint'.\n");
}
