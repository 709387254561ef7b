#include "api/answer.h"

#include <stdlib.h>

msprint_error *api_answer_add(msprint_answer *answer, struct api_finding finding)
{
    struct text texts[] = {
        [MSPRINT_NAME] = finding.owner.name,     [MSPRINT_FILE] = finding.owner.file,
        [MSPRINT_OBJECT] = finding.owner.object, [MSPRINT_VIA] = finding.via,
        [MSPRINT_CALLER] = finding.caller,       [MSPRINT_SHAPE] = finding.shape};
    struct api_row row = {.values = {[MSPRINT_AMOUNT] = finding.amount,
                                     [MSPRINT_OLD_AMOUNT] = finding.old_amount,
                                     [MSPRINT_LINE] = finding.owner.line,
                                     [MSPRINT_ADDRESS] = finding.owner.address,
                                     [MSPRINT_MAY_BE_HIDDEN] = finding.may_be_hidden}};
    for (size_t part = 0; part < COUNT_OF(texts); part++) {
        if (!texts[part].length)
            continue;
        TRY(intern_keep(&answer->texts, &texts[part]));
        row.texts[part] = texts[part].data;
    }
    if (!ARRAY_RESERVE(answer->rows, answer->capacity, answer->count + 1))
        return error_no_memory();
    answer->rows[answer->count++] = row;
    return NULL;
}

void msprint_answer_destroy(msprint_answer *answer)
{
    if (!answer)
        return;
    free(answer->rows);
    intern_deinit(&answer->texts);
    warnings_deinit(&answer->warnings);
    free(answer);
}

size_t msprint_answer_rows(const msprint_answer *answer)
{
    return answer->count;
}

const char *msprint_answer_text(const msprint_answer *answer, size_t row, msprint_part part)
{
    bool exists = row < answer->count && (size_t)part < COUNT_OF(answer->total.texts);
    return exists && answer->rows[row].texts[part] ? answer->rows[row].texts[part] : "";
}

uint64_t msprint_answer_value(const msprint_answer *answer, size_t row, msprint_figure figure)
{
    if ((size_t)figure >= COUNT_OF(answer->total.values))
        return 0;
    if (row == MSPRINT_ROW_TOTAL)
        return answer->total.values[figure];
    if (row == MSPRINT_ROW_UNATTRIBUTED)
        return answer->unattributed.values[figure];
    return row < answer->count ? answer->rows[row].values[figure] : 0;
}

const char *msprint_answer_warning(const msprint_answer *answer, size_t index)
{
    const char *warning = warnings_next(&answer->warnings, NULL);
    for (; warning && index; index--)
        warning = warnings_next(&answer->warnings, warning);
    return warning;
}
