/* An answer as the library's user holds it: rows that own their texts. */
#ifndef API_ANSWER_H
#define API_ANSWER_H

#include "analyze/symbols.h"
#include "base/warnings.h"

struct api_row {
    const char *texts[MSPRINT_SHAPE + 1]; /* NULL where there is none */
    uint64_t values[MSPRINT_MAY_BE_HIDDEN + 1];
};

struct msprint_answer {
    struct api_row *rows;
    size_t count;
    size_t capacity;
    struct api_row total;
    struct api_row unattributed;
    struct intern texts;
    struct warnings warnings;
};

struct api_finding {
    struct symbol owner;
    struct text via;
    struct text caller;
    struct text shape;
    uint64_t amount;
    uint64_t old_amount;
    bool may_be_hidden;
};

msprint_error *api_answer_add(msprint_answer *answer, struct api_finding finding);

#endif
