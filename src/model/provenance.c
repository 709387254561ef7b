#include "model/provenance.h"

#include "base/number.h"

#define COMMENT "# msprint: "
#define KEYS "provenance:"
/* Release 1.0 marked a filtered export with these words alone, so they must not change. */
#define FILTERED "the trees are filtered; the snapshots' totals are still the whole run's"
/* Stored reports hold these in their description, so they must not change either. */
#define TWO_MOMENTS "only the peak and the exit were recorded"
#define KILLED "(the process was killed)"
#define PARTIAL " (partial profile:"
#define UNDERCOUNT "its source left out some of the memory"

static const struct {
    const char *key;
    const char *meaning;
    const char *in_description; /* stored files hold these words, so they must not change */
} measures[] = {
    [MEASURE_HEAP] = {"heap", "live heap", NULL},
    [MEASURE_PAGES] = {"pages", "address space (--pages-as-heap=yes), not live heap", NULL},
    [MEASURE_MEMPROF] = {"memprof",
                         "those live at each MemProf dump or freed since the one before, less any "
                         "live block of about 128 KiB or more",
                         "live at each MemProf dump"},
    [MEASURE_MAPPED] = {"mapped", "address space from a memory map, not live heap",
                        "address space from a memory map"},
    [MEASURE_RESIDENT] = {"resident", "resident pages (Rss) from a memory map, not live heap",
                          "resident pages (Rss)"},
    [MEASURE_ALLOCATED] = {"allocated",
                           "all that the run allocated, not live heap: DHAT recorded no lifetimes",
                           "all that the run allocated"},
};

/* By the number of the caveat's bit. */
static const struct {
    const char *key;
    const char *clause;
} caveats[] = {
    {"filtered", FILTERED},
    {"window", "this is only part of a run: a window of its time"},
    {"salvaged", "this was salvaged from a damaged file, and the rest of the run is missing"},
    {"may_be_cut", "the file may be cut short"},
    {"fragment", "this is only a fragment of a report, and the rest of the run is missing"},
    {"undercount", UNDERCOUNT ", so the true figures are higher"},
    {"unmeasured", "a process of this run could not be measured"},
    {"excerpt", "this is only an excerpt of a report"},
};

/* The members that are true or false. */
static const struct {
    const char *key;
    size_t offset;
    bool is_partial;
} traits[] = {
    {"omits_trees", offsetof(struct provenance, omits_trees), true},
    {"alters_stacks", offsetof(struct provenance, alters_stacks), true},
    {"lacks_inlined", offsetof(struct provenance, lacks_inlined), true},
    {"sampled", offsetof(struct provenance, is_sampled), true},
    {"no_timeline", offsetof(struct provenance, has_no_timeline), false},
    {"at_exit", offsetof(struct provenance, ends_at_exit), false},
    {"never_allocates", offsetof(struct provenance, never_allocates), false},
};

/* The members that are numbers, and are written unless 0. */
static const struct {
    const char *key;
    size_t offset;
} numbers[] = {
    {"snapshots=", offsetof(struct provenance, stated_snapshots)},
    {"run_command=", offsetof(struct provenance, stamp.command)},
    {"run_time=", offsetof(struct provenance, stamp.time)},
};

const char *measure_key(enum measure measure)
{
    return measures[measure].key;
}

const char *measure_meaning(enum measure measure)
{
    return measures[measure].meaning;
}

const char *caveat_key(enum caveat caveat)
{
    return caveats[__builtin_ctz(caveat)].key;
}

msprint_error *provenance_describe(const struct provenance *provenance, const char *file,
                                   struct warnings *clauses)
{
    if (provenance->measure != MEASURE_HEAP)
        TRY(warnings_add(clauses, file, "the bytes are %s", measure_meaning(provenance->measure)));
    for (size_t bit = 0; bit < COUNT_OF(caveats); bit++)
        if (provenance->caveats >> bit & 1)
            TRY(warnings_add(clauses, file, "%s", caveats[bit].clause));
    return NULL;
}

msprint_error *provenance_write_sentences(const struct provenance *provenance,
                                          struct warnings *sentences)
{
    struct warnings clauses = {0};
    msprint_error *error = provenance_describe(provenance, "", &clauses);
    for (const char *each = NULL; !error && (each = warnings_next(&clauses, each));)
        error = warnings_add(sentences, "", "%c%s.", *each - 'a' + 'A', each + 1);
    warnings_deinit(&clauses);
    return error;
}

/* Appends " KEY" for each way in which it differs from a file as Massif wrote it. */
static void write_keys(const struct provenance *provenance, bool only_partial, struct buffer *out)
{
    for (size_t bit = 0; bit < COUNT_OF(caveats); bit++)
        if (provenance->caveats >> bit & 1)
            buffer_format(out, " %s", caveats[bit].key);
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        if (*((const bool *)provenance + traits[i].offset) &&
            (traits[i].is_partial || !only_partial))
            buffer_format(out, " %s", traits[i].key);
}

void provenance_write_words(const struct provenance *provenance, struct buffer *out)
{
    buffer_append_text(out, text_of(measure_key(provenance->measure)));
    write_keys(provenance, false, out);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uint64_t value;
        memcpy(&value, (const char *)provenance + numbers[i].offset, sizeof value);
        if (value)
            buffer_format(out, " %s%s", numbers[i].key, number_plain(value).string);
    }
}

/* Appends nothing for a file as Massif wrote it. */
static void write_comment(const struct provenance *provenance, struct buffer *out)
{
    size_t start = out->length;
    buffer_append_text(out, TEXT(COMMENT KEYS " "));
    size_t after_measure = out->length + strlen(measure_key(provenance->measure));
    provenance_write_words(provenance, out);
    if (out->length == after_measure && provenance->measure <= MEASURE_PAGES)
        buffer_truncate(out, start);
}

/* A report keeps "desc:" up to any '#', so these words last where the comment does not. */
static void write_partial(const struct provenance *provenance, size_t description,
                          struct buffer *out)
{
    struct text lines = text_from(buffer_text(out), description);
    size_t start = out->length;
    if (!lines.length || text_contains(lines, TEXT("#")))
        buffer_append_text(out, lines.length ? TEXT("\ndesc:") : TEXT("desc:"));
    buffer_append_text(out, TEXT(PARTIAL));
    size_t first_key = out->length;
    write_keys(provenance, true, out);
    if (out->length == first_key)
        buffer_truncate(out, start);
    else
        buffer_append_text(out, TEXT(")"));
}

struct text provenance_without_keys(struct text description)
{
    description = text_upto(description, text_find(description, TEXT("\ndesc:" PARTIAL)));
    description = text_upto(description, text_find(description, TEXT(PARTIAL)));
    return text_upto(description, text_find(description, TEXT(COMMENT KEYS)));
}

/* massif-visualizer refuses a line that is only a comment, so it ends "desc:" if there is one. */
msprint_error *provenance_write_header(const struct provenance *provenance,
                                       const struct header *header, struct buffer *out)
{
    struct text description = buffer_text(&header->description);
    size_t start = out->length;
    buffer_append_text(out,
                       provenance_without_keys(text_upto(description, description.length - 1)));
    write_partial(provenance, start, out);
    bool has_description = out->length > start;
    if (has_description) {
        write_comment(provenance, out);
        buffer_append_text(out, TEXT("\n"));
    }
    buffer_append_text(out, TEXT("cmd: "));
    buffer_append_text(out, buffer_text(&header->command));
    buffer_format(out, "\ntime_unit: %s\n", time_unit_name(header->time_unit));
    size_t end = out->length;
    if (!has_description)
        write_comment(provenance, out);
    buffer_append_text(out, out->length > end ? TEXT("\n") : TEXT(""));
    if (provenance->caveats & CAVEAT_FILTERED)
        buffer_append_text(out, TEXT(COMMENT FILTERED "\n"));
    return buffer_check(out);
}

void provenance_read_words(struct provenance *provenance, struct text words)
{
    for (words = text_trim(words); words.length;) {
        struct text key = text_split(&words, ' ');
        for (size_t i = 0; i < COUNT_OF(traits); i++)
            *((bool *)provenance + traits[i].offset) |= text_equals(key, text_of(traits[i].key));
        for (size_t i = 0; i < COUNT_OF(measures); i++)
            if (text_equals(key, text_of(measures[i].key)))
                provenance->measure = (enum measure)i;
        for (size_t bit = 0; bit < COUNT_OF(caveats); bit++)
            if (text_equals(key, text_of(caveats[bit].key)))
                provenance->caveats |= 1U << bit;
        uint64_t value;
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            if (text_take(&key, text_of(numbers[i].key)) && number_take(&key, &value) == NUMBER_OK)
                memcpy((char *)provenance + numbers[i].offset, &value, sizeof value);
    }
}

void provenance_read_comment(struct provenance *provenance, struct text line)
{
    if (text_starts(line, TEXT(COMMENT FILTERED)))
        provenance->caveats |= CAVEAT_FILTERED;
    if (text_take(&line, TEXT(COMMENT KEYS)))
        provenance_read_words(provenance, line);
}

msprint_error *provenance_write_description(const struct provenance *provenance, struct buffer *out)
{
    buffer_format(out, "desc: (the bytes are %s%s%s)\n", measure_meaning(provenance->measure),
                  provenance->has_no_timeline && provenance->ends_at_exit ? "; " TWO_MOMENTS : "",
                  provenance->caveats & CAVEAT_UNDERCOUNT ? "; " UNDERCOUNT : "");
    return buffer_check(out);
}

msprint_error *provenance_note_kill(struct provenance *provenance, struct header *header)
{
    provenance->caveats |= CAVEAT_MAY_BE_CUT;
    buffer_truncate(&header->description, text_trim_end(buffer_text(&header->description)).length);
    buffer_append_text(&header->description, TEXT(" " KILLED "\n"));
    return buffer_check(&header->description);
}

void provenance_read_header(struct provenance *provenance, const struct header *header)
{
    struct text description = buffer_text(&header->description);
    struct text comment = text_from(description, text_find(description, TEXT(COMMENT KEYS)));
    provenance_read_comment(provenance, text_before(comment, '\n'));
    struct text partial = text_from(description, text_find(description, TEXT(PARTIAL)));
    if (text_take(&partial, TEXT(PARTIAL)))
        provenance_read_words(provenance, text_before(partial, ')'));
    if (text_equals(header_option(header, TEXT("--pages-as-heap=")), TEXT("yes")))
        provenance->measure = MEASURE_PAGES;
    provenance->has_no_timeline |= text_contains(description, TEXT(TWO_MOMENTS));
    if (text_contains(description, TEXT(KILLED)))
        provenance->caveats |= CAVEAT_MAY_BE_CUT;
    if (text_contains(description, TEXT(UNDERCOUNT)))
        provenance->caveats |= CAVEAT_UNDERCOUNT;
    for (size_t i = MEASURE_MEMPROF; i < COUNT_OF(measures); i++)
        if (text_contains(description, text_of(measures[i].in_description)))
            provenance->measure = (enum measure)i;
}
