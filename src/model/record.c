#include "model/record.h"

static const char *const time_unit_names[] = {"i", "ms", "B"};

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
