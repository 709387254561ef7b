#include "cli/suggest.h"

#include "base/number.h"

enum { LONGEST = 24 };

static size_t edit_distance(struct text a, struct text b)
{
    uint64_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            cost[i][j] = i + j;
            if (i && j)
                cost[i][j] = number_min(number_min(cost[i - 1][j], cost[i][j - 1]) + 1,
                                        cost[i - 1][j - 1] + (a.data[i - 1] != b.data[j - 1]));
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                cost[i][j] = number_min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return (size_t)cost[a.length][b.length];
}

void suggestion_offer(struct suggestion *suggestion, struct text word)
{
    struct text typed = text_upto(suggestion->typed, LONGEST);
    struct text right = text_upto(word, LONGEST);
    bool is_abbreviation = typed.length > 2 && text_starts(right, typed);
    size_t distance =
        (size_t)number_min(edit_distance(typed, right), is_abbreviation ? 1 : LONGEST);
    if (!suggestion->best.length || distance < suggestion->distance) {
        suggestion->best = word;
        suggestion->distance = distance;
    }
}
