#include "model/record.h"

#include "base/number.h"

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

int snapshot_compare_trees(const void *a, const void *b)
{
    return number_compare(((const struct snapshot *)a)->tree_index,
                          ((const struct snapshot *)b)->tree_index);
}
