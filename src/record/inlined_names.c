#include "record/inlined_names.h"

#include "base/number.h"
#include "model/frame.h"
#include "model/short_name.h"
#include "record/demangle.h"

#include <stdlib.h>

/* A label is repeated in every tree, and the name of a template can run to megabytes. */
enum { LONGEST_NAME = 2048 };

struct label {
    struct frame frame;
    uint32_t number;
};

/* A function that a label may stand for. */
struct match {
    uint32_t label; /* an index into the sorted labels */
    uint32_t symbol;
};

struct search {
    struct label *labels; /* by address */
    uint64_t *addresses;
    size_t *firsts; /* by address, and one more: the index of its first label */
    size_t address_count;
    struct intern symbols;
    struct text *demangled; /* by symbol */
    struct match *matches;
    size_t match_count;
    size_t match_capacity;
};

static int compare_labels(const void *a, const void *b)
{
    return number_compare(((const struct label *)a)->frame.address,
                          ((const struct label *)b)->frame.address);
}

static int compare_matches(const void *a, const void *b)
{
    const struct match *left = a;
    const struct match *right = b;
    int order = number_compare(left->label, right->label);
    return order ? order : number_compare(left->symbol, right->symbol);
}

static msprint_error *sort_labels(struct search *search, const struct intern *labels)
{
    search->labels = calloc(labels->count, sizeof *search->labels);
    search->addresses = calloc(labels->count, sizeof *search->addresses);
    search->firsts = calloc(labels->count + 1, sizeof *search->firsts);
    if (!search->labels || !search->addresses || !search->firsts)
        return error_no_memory();
    for (size_t i = 0; i < labels->count; i++)
        search->labels[i] = (struct label){frame_parse(labels->strings[i]), (uint32_t)i};
    qsort(search->labels, labels->count, sizeof *search->labels, compare_labels);
    for (size_t i = 0; i < labels->count; i++) {
        if (!i || compare_labels(&search->labels[i - 1], &search->labels[i]))
            search->addresses[search->address_count++] = search->labels[i].frame.address;
        search->firsts[search->address_count] = i + 1;
    }
    return NULL;
}

/* Valgrind and libdw join a file to its folders in different ways, so only base names compare. */
static bool is_at(const struct frame *label, const struct inlined_frame *frame)
{
    return label->line == frame->line && label->file.length &&
           text_equals(path_base_name(label->file), path_base_name(frame->file));
}

/* Valgrind has this for a function that another unit describes, as after link-time optimization. */
static bool is_unnamed(const struct frame *label)
{
    return text_equals(label->function, TEXT("UnknownInlinedFun"));
}

static bool is_printable(struct text text)
{
    for (size_t length; text.length; text = text_from(text, length))
        if (!(length = text_utf8_length(text)) || (unsigned char)text.data[0] < ' ')
            return false;
    return true;
}

static msprint_error *add_match(struct search *search, size_t label, struct text symbol)
{
    if (!ARRAY_RESERVE(search->matches, search->match_capacity, search->match_count + 1))
        return error_no_memory();
    struct match *match = &search->matches[search->match_count++];
    match->label = (uint32_t)label;
    return intern_add(&search->symbols, is_printable(symbol) ? symbol : TEXT(""), &match->symbol);
}

/* A frame goes to the label that names it, and failing that to an unnamed one at its line. */
static msprint_error *match_frames(void *context, size_t address,
                                   const struct inlined_frame *frames, size_t count)
{
    struct search *search = context;
    for (const struct inlined_frame *frame = frames; frame < frames + count; frame++) {
        size_t best = SIZE_MAX;
        for (size_t i = search->firsts[address]; i < search->firsts[address + 1]; i++) {
            const struct frame *label = &search->labels[i].frame;
            if (is_at(label, frame) && (text_equals(label->function, frame->bare_name) ||
                                        (best == SIZE_MAX && is_unnamed(label))))
                best = i;
        }
        if (best != SIZE_MAX)
            TRY(add_match(search, best, frame->symbol));
    }
    return NULL;
}

/*
 * What all of a label's matches are called. Where a template is inlined into another instance of
 * itself, that is their short name.
 */
static void append_name(const struct search *search, const struct match *matches, size_t count,
                        struct buffer *out)
{
    struct text first = search->demangled[matches[0].symbol];
    if (matches[0].symbol == matches[count - 1].symbol && first.length <= LONGEST_NAME) {
        buffer_append_text(out, first);
        return;
    }
    struct buffer other = {0};
    short_name_append(first, out);
    for (size_t i = 1; i < count; i++) {
        buffer_truncate(&other, 0);
        short_name_append(search->demangled[matches[i].symbol], &other);
        if (!text_equals(buffer_text(&other), buffer_text(out)))
            buffer_truncate(out, 0);
    }
    buffer_deinit(&other);
}

/* ms_print cuts a line at '#', and the file and line with it. So "{lambda()#1}" is "{lambda()}". */
static void append_without_hashes(struct text name, struct buffer *out)
{
    while (name.length) {
        buffer_append_text(out, text_split(&name, '#'));
        name = text_from(name, text_count_digits(name));
    }
}

static msprint_error *complete(struct inlined_names *names, const struct label *label,
                               struct text name)
{
    struct text old = names->labels.strings[label->number];
    struct text bare = label->frame.function;
    if (!name.length || text_equals(name, bare))
        return NULL;
    size_t start = (size_t)(bare.data - old.data);
    struct buffer whole = {0};
    buffer_append_text(&whole, text_upto(old, start));
    /* A Rust closure, "{closure#0}", is cut already, and its number tells it from the others. */
    if (text_starts(bare, TEXT("{")) && text_contains(bare, TEXT("#")))
        buffer_append_text(&whole, name);
    else
        append_without_hashes(name, &whole);
    buffer_append_text(&whole, text_from(old, start + bare.length));
    names->whole[label->number] = buffer_text(&whole);
    names->found_count++;
    msprint_error *error =
        whole.failed ? error_no_memory() : intern_keep(&names->texts, &names->whole[label->number]);
    buffer_deinit(&whole);
    return error;
}

static msprint_error *complete_all(struct inlined_names *names, struct search *search)
{
    qsort(search->matches, search->match_count, sizeof *search->matches, compare_matches);
    const struct match *end = search->matches + search->match_count;
    struct buffer name = {0};
    msprint_error *error = NULL;
    for (const struct match *first = search->matches, *next = first; !error && first < end;
         first = next) {
        while (next < end && next->label == first->label)
            next++;
        buffer_truncate(&name, 0);
        append_name(search, first, (size_t)(next - first), &name);
        error = name.failed ? error_no_memory()
                            : complete(names, &search->labels[first->label], buffer_text(&name));
    }
    buffer_deinit(&name);
    return error;
}

static msprint_error *find(struct inlined_names *names, struct search *search,
                           const struct objects *objects, const struct folder *folder)
{
    TRY(sort_labels(search, &names->labels));
    struct debug_info_query query = {search->addresses, search->address_count, match_frames,
                                     search};
    for (size_t i = 0; i < objects->keys.count; i++)
        TRY(debug_info_visit(objects_get(objects, i), &query));
    if (!search->match_count)
        return NULL;
    search->demangled = calloc(search->symbols.count, sizeof *search->demangled);
    names->whole = calloc(names->labels.count, sizeof *names->whole);
    if (!search->demangled || !names->whole)
        return error_no_memory();
    TRY(demangle_all(&search->symbols, folder, &names->texts, search->demangled));
    return complete_all(names, search);
}

msprint_error *inlined_names_find(struct inlined_names *names, const struct objects *objects,
                                  const struct folder *folder)
{
    struct search search = {0};
    msprint_error *error = names->labels.count ? find(names, &search, objects, folder) : NULL;
    free(search.labels);
    free(search.addresses);
    free(search.firsts);
    free(search.demangled);
    free(search.matches);
    intern_deinit(&search.symbols);
    return error;
}
