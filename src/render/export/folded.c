/* Stacks that read alike make one line, so a line is known by the numbers of its frames' titles. */
#include "render/formats.h"

#include <stdlib.h>

struct line {
    uint64_t bytes[SIDES];
    uint32_t key;
};

struct folding {
    const struct view *view;
    enum side side;
    struct intern titles;
    uint32_t *title_of_site; /* each + 1 */
    size_t site_capacity;
    struct intern keys;
    struct line *lines; /* by key, until they are sorted */
    size_t line_capacity;
    struct buffer title;
    struct buffer key;
};

/* flamegraph.pl splits at ';', and would take a number that ends a name for a baseline's count. */
static void escape_title(char *title, size_t length)
{
    size_t number = length;
    while (number && (byte_is_digit(title[number - 1]) || title[number - 1] == '.'))
        number--;
    if (number && number < length && title[number - 1] == ' ' && byte_is_digit(title[number]))
        title[number - 1] = '_';
    for (size_t i = 0; i < length; i++)
        if (title[i] == ';')
            title[i] = ':';
}

static msprint_error *find_title(struct folding *work, uint32_t site, uint32_t *title)
{
    if (!ARRAY_RESERVE_ZEROED(work->title_of_site, work->site_capacity, (size_t)site + 1))
        return error_no_memory();
    if (!work->title_of_site[site]) {
        struct symbol symbol = symbols_describe(&work->view->symbols, site);
        buffer_truncate(&work->title, 0);
        symbol_write_title(&symbol, &work->title);
        TRY(buffer_check(&work->title));
        escape_title(work->title.data, work->title.length);
        TRY(intern_add(&work->titles, buffer_text(&work->title), title));
        work->title_of_site[site] = *title + 1;
    }
    *title = work->title_of_site[site] - 1;
    return NULL;
}

static msprint_error *add_stack(void *context, const struct sample *sample, const uint32_t *sites,
                                size_t depth)
{
    struct folding *work = context;
    if (sample->count != work->view->selection->options.count)
        return NULL;
    buffer_truncate(&work->key, 0);
    while (depth--) {
        uint32_t title;
        TRY(find_title(work, sites[depth], &title));
        buffer_append(&work->key, &title, sizeof title);
    }
    uint32_t key;
    TRY(buffer_check(&work->key));
    TRY(intern_add(&work->keys, buffer_text(&work->key), &key));
    if (!ARRAY_RESERVE_ZEROED(work->lines, work->line_capacity, work->keys.count))
        return error_no_memory();
    work->lines[key].key = key;
    work->lines[key].bytes[work->side] += sample->amount;
    return NULL;
}

static int compare_lines(const void *left, const void *right)
{
    const struct line *a = left;
    const struct line *b = right;
    int order = number_compare(b->bytes[NEW], a->bytes[NEW]);
    order = order ? order : number_compare(b->bytes[OLD], a->bytes[OLD]);
    return order ? order : number_compare(a->key, b->key);
}

static void write_line(const struct folding *work, const struct line *line, enum side first_side,
                       struct writer *out)
{
    for (struct text key = work->keys.strings[line->key]; key.length;) {
        uint32_t title;
        memcpy(&title, key.data, sizeof title);
        key = text_from(key, sizeof title);
        writer_text(out, work->titles.strings[title]);
        writer_byte(out, key.length ? ';' : ' ');
    }
    for (enum side side = first_side; side < SIDES; side++) {
        writer_number(out, line->bytes[side]);
        writer_byte(out, side == OLD ? ' ' : '\n');
    }
}

static msprint_error *fold(struct folding *work, const struct export_request *request,
                           struct writer *out)
{
    enum side first_side = request->views[OLD] ? OLD : NEW;
    for (work->side = first_side; work->side < SIDES; work->side++) {
        work->view = request->views[work->side];
        for (size_t site = 0; site < work->site_capacity; site++)
            work->title_of_site[site] = 0;
        TRY(export_visit_stacks(request, work->side, add_stack, work));
    }
    if (!work->lines)
        return NULL;
    qsort(work->lines, work->keys.count, sizeof *work->lines, compare_lines);
    for (size_t i = 0; i < work->keys.count; i++)
        write_line(work, &work->lines[i], first_side, out);
    return NULL;
}

static msprint_error *write_folded(const struct export_request *request, struct writer *out)
{
    struct folding work = {0};
    msprint_error *error = fold(&work, request, out);
    intern_deinit(&work.titles);
    free(work.title_of_site);
    intern_deinit(&work.keys);
    free(work.lines);
    buffer_deinit(&work.title);
    buffer_deinit(&work.key);
    return error;
}

const struct export_format export_folded = {
    .name = "folded",
    .endings = ".folded .collapsed",
    .purpose = "the tree --at, for flamegraph.pl",
    .unused = "by own innermost show-command",
    .content = CONTENT_TREE,
    .takes_baseline = true,
    .write = write_folded,
};
