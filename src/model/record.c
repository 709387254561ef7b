#include "model/record.h"

#include "base/number.h"

static const char *const time_unit_names[] = {"i", "ms", "B"};

struct text header_option(const struct header *header, struct text name)
{
    struct text value = TEXT("");
    for (struct text lines = buffer_text(&header->description); lines.length;) {
        struct text words = text_before(text_split(&lines, '\n'), '#');
        while (words.length) {
            struct text word = text_split(&words, ' ');
            value = text_take(&word, name) ? word : value;
        }
    }
    return value;
}

const char *time_unit_name(enum time_unit unit)
{
    return time_unit_names[unit];
}

bool time_unit_parse(struct text name, enum time_unit *unit)
{
    for (size_t i = 0; i < COUNT_OF(time_unit_names); i++) {
        if (text_equals(name, text_of(time_unit_names[i]))) {
            *unit = (enum time_unit)i;
            return true;
        }
    }
    return false;
}

int snapshot_compare_trees(const void *a, const void *b)
{
    return number_compare(((const struct snapshot *)a)->tree_index,
                          ((const struct snapshot *)b)->tree_index);
}

struct text command_first_word(struct text command)
{
    size_t length = 0;
    command = text_trim_start(command);
    while (length < command.length && (unsigned char)command.data[length] > ' ')
        length++;
    return text_upto(command, length);
}
