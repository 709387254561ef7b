#include "check/runs.h"

#include "base/number.h"

#include <stdlib.h>

bool run_is_over(const struct run *run)
{
    for (size_t i = 0; i < run->result_count; i++)
        if (result_is_over(&run->results[i]))
            return true;
    return false;
}

bool run_is_numbered(const struct run *run)
{
    struct text name = path_base_name(run_relative_name(run));
    return (text_take(&name, TEXT("massif.out.")) || text_take(&name, TEXT("dhat.out."))) &&
           name.length && byte_is_digit(name.data[0]);
}

static void run_deinit(struct run *run)
{
    for (size_t i = 0; i < run->result_count; i++)
        free(run->results[i].blame);
    free(run->results);
    buffer_deinit(&run->name);
    buffer_deinit(&run->command);
}

msprint_error *runs_add(struct runs *runs, const struct selection *selection)
{
    const msprint_profile *profile = selection->profile;
    if (!ARRAY_RESERVE(runs->list, runs->capacity, runs->count + 1))
        return error_no_memory();
    struct run *run = &runs->list[runs->count++];
    *run = (struct run){.time_unit = profile->header.time_unit,
                        .measure = selection->provenance.measure,
                        .ends_at_exit = selection->provenance.ends_at_exit,
                        .has_no_timeline = selection->provenance.has_no_timeline,
                        .is_window = selection->provenance.caveats & CAVEAT_WINDOW,
                        .stamp = selection->provenance.stamp,
                        .summary = summary_of(selection)};
    buffer_append_text(&run->name, buffer_text(&profile->name));
    buffer_append_text(&run->command, buffer_text(&profile->header.command));
    return error_first(buffer_check(&run->name), buffer_check(&run->command));
}

void runs_drop_last(struct runs *runs)
{
    run_deinit(&runs->list[--runs->count]);
}

msprint_error *runs_add_failure(struct runs *runs, msprint_error *failure)
{
    if (!ARRAY_RESERVE(runs->failures, runs->failure_capacity, runs->failure_count + 1))
        return failure;
    runs->failures[runs->failure_count++] = failure;
    return NULL;
}

static void retract_warnings(struct buffer *messages, struct text name)
{
    size_t kept = 0;
    for (struct text rest = buffer_text(messages); rest.length;) {
        struct text message = text_split(&rest, '\0');
        struct text cause = message;
        if (text_take(&cause, name) && text_starts(cause, TEXT(":")))
            continue;
        memmove(messages->data + kept, message.data, message.length + 1);
        kept += message.length + 1;
    }
    buffer_truncate(messages, kept);
}

void runs_retract(struct runs *runs, const char *name)
{
    size_t kept = 0;
    for (size_t i = 0; i < runs->count; i++)
        if (strcmp(buffer_string(&runs->list[i].name), name) == 0)
            run_deinit(&runs->list[i]);
        else
            runs->list[kept++] = runs->list[i];
    runs->count = kept;
    kept = 0;
    for (size_t i = 0; i < runs->failure_count; i++)
        if (strcmp(runs->failures[i]->file, name) == 0)
            error_destroy(runs->failures[i]);
        else
            runs->failures[kept++] = runs->failures[i];
    runs->failure_count = kept;
    retract_warnings(&runs->warnings.messages, text_of(name));
}

static msprint_error *move_texts(struct runs *runs, const struct runs *from, struct blame *blame)
{
    for (size_t i = 0; blame && i < blame->count; i++) {
        struct change change = runs_unpack_change(from, &blame->rows[i]);
        TRY(runs_pack_change(runs, &change, &blame->rows[i]));
    }
    return NULL;
}

msprint_error *runs_move(struct runs *runs, struct runs *more)
{
    for (size_t i = 0; i < more->count; i++)
        for (size_t limit = 0; limit < more->list[i].result_count; limit++)
            TRY(move_texts(runs, more, more->list[i].results[limit].blame));
    if (!ARRAY_RESERVE(runs->list, runs->capacity, runs->count + more->count) ||
        !ARRAY_RESERVE(runs->failures, runs->failure_capacity,
                       runs->failure_count + more->failure_count))
        return error_no_memory();
    for (size_t i = 0; i < more->count; i++)
        runs->list[runs->count++] = more->list[i];
    for (size_t i = 0; i < more->failure_count; i++)
        runs->failures[runs->failure_count++] = more->failures[i];
    more->count = more->failure_count = 0;
    return warnings_add_all(&runs->warnings, &more->warnings);
}

static int compare_peaks(const void *left, const void *right)
{
    const struct run *a = left;
    const struct run *b = right;
    int order = number_compare(b->summary.values[METRIC_TOTAL], a->summary.values[METRIC_TOTAL]);
    return order ? order : text_compare(buffer_text(&a->name), buffer_text(&b->name));
}

void runs_sort_by_peak(struct runs *runs)
{
    if (runs->count)
        qsort(runs->list, runs->count, sizeof *runs->list, compare_peaks);
}

bool runs_are_over(const struct runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        if (run_is_over(&runs->list[i]))
            return true;
    return false;
}

void runs_deinit(struct runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        run_deinit(&runs->list[i]);
    for (size_t i = 0; i < runs->failure_count; i++)
        error_destroy(runs->failures[i]);
    free(runs->list);
    free((void *)runs->failures);
    warnings_deinit(&runs->warnings);
    intern_deinit(&runs->texts);
    *runs = (struct runs){0};
}

enum { OWNER_TEXTS = 8 };

/* Its bytes are kept as one more text, so it must have no padding. */
struct packed_owner {
    uint32_t texts[OWNER_TEXTS];
    uint64_t line;
    uint64_t address;
    uint64_t callers_line;
};

msprint_error *runs_pack_change(struct runs *runs, const struct change *change,
                                struct packed_change *packed)
{
    const struct symbol *symbol = &change->owner;
    const struct text texts[OWNER_TEXTS] = {
        symbol->name,        symbol->file,        symbol->object,        change->via,
        change->caller.name, change->caller.file, change->caller.object, TEXT("")};
    struct packed_owner owner = {
        .line = symbol->line, .address = symbol->address, .callers_line = change->caller.line};
    for (size_t i = 0; i < OWNER_TEXTS; i++)
        TRY(intern_add(&runs->texts, texts[i], &owner.texts[i]));
    *packed = (struct packed_change){.may_be_hidden = change->may_be_hidden,
                                     .bytes = {change->bytes[OLD], change->bytes[NEW]}};
    return intern_add(&runs->texts, (struct text){(const char *)&owner, sizeof owner},
                      &packed->owner);
}

struct change runs_unpack_change(const struct runs *runs, const struct packed_change *packed)
{
    const struct text *texts = runs->texts.strings;
    struct packed_owner owner;
    memcpy(&owner, texts[packed->owner].data, sizeof owner);
    return (struct change){.owner = {.name = texts[owner.texts[0]],
                                     .file = texts[owner.texts[1]],
                                     .object = texts[owner.texts[2]],
                                     .line = owner.line,
                                     .address = owner.address},
                           .via = texts[owner.texts[3]],
                           .caller = {.name = texts[owner.texts[4]],
                                      .file = texts[owner.texts[5]],
                                      .object = texts[owner.texts[6]],
                                      .line = owner.callers_line},
                           .bytes = {packed->bytes[OLD], packed->bytes[NEW]},
                           .may_be_hidden = packed->may_be_hidden};
}
