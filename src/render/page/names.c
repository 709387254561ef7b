#include "render/page/names.h"

#include <stdlib.h>

enum {
    LONGEST_TEXT = 1000,
    LONGEST_WHOLE_NAME = 8000,
    /* Bytes of JSON. */
    FRAME_COST = 40,
    WHOLE_NAMES_BUDGET = 600000,
    ABSENT_FUNCTIONS_BUDGET = 1200000,
};

struct listed_frame {
    msprint_node node; /* one that has the frame */
    enum side side;
    uint32_t whole_name;
    bool is_prominent;
};

struct listed_owner {
    enum side side;
    uint32_t number;
};

static const struct owner_series *series_of(const struct page_names *names, enum side side)
{
    return &names->chart->sides[side].series;
}

msprint_error *page_names_init(struct page_names *names, const struct chart *chart)
{
    *names = (struct page_names){.chart = chart};
    size_t owner_count = 0;
    for (enum side side = chart->first_side; side < SIDES; side++) {
        const struct owner_series *series = series_of(names, side);
        struct naming naming = series->owners.rules.naming;
        naming.grain =
            naming.grain == BY_LINE || naming.grain == BY_ADDRESS ? BY_SITE : BY_FUNCTION;
        names->sides[side].functions =
            (struct symbols){.frames = &series->selection->frames, .naming = naming};
        owner_count += series->owner_count;
        if (!(names->sides[side].owners = calloc(series->owner_count + 1, sizeof(uint32_t))))
            return error_no_memory();
    }
    names->owners = calloc(owner_count + 1, sizeof *names->owners);
    return names->owners ? NULL : error_no_memory();
}

void page_names_deinit(struct page_names *names)
{
    for (struct side_names *side = names->sides; side < names->sides + SIDES; side++) {
        symbols_deinit(&side->functions);
        free(side->uses);
        free(side->frames);
        free(side->owners);
    }
    free(names->frames);
    free(names->owners);
}

msprint_error *page_names_cover(struct page_names *names, enum side side, const msprint_node *root)
{
    struct side_names *own = &names->sides[side];
    size_t frame_count = own->functions.frames->count;
    TRY(symbols_cover(&own->functions, root));
    bool has_room = ARRAY_RESERVE_ZEROED(own->uses, own->use_capacity, own->functions.count) &&
                    ARRAY_RESERVE_ZEROED(own->frames, own->frame_capacity, frame_count) &&
                    ARRAY_RESERVE(names->frames, names->frame_capacity,
                                  names->frame_count + (size_t)number_min(frame_count, root->span));
    return has_room ? NULL : error_no_memory();
}

static const struct symbol *function_of(const struct side_names *own, const msprint_node *node)
{
    return &own->functions.list[symbols_number(&own->functions, node)];
}

static struct text place_of(const struct symbol *symbol)
{
    return symbol->file.length ? symbol->file : path_base_name(symbol->object);
}

static uint64_t cost_of(const struct symbol *symbol)
{
    return number_min(symbol->name.length, LONGEST_TEXT) +
           number_min(place_of(symbol).length, LONGEST_TEXT);
}

uint64_t page_frame_cost(const struct page_names *names, enum side side, const msprint_node *node)
{
    const struct side_names *own = &names->sides[side];
    return own->frames[node->frame] ? 0 : FRAME_COST + cost_of(function_of(own, node));
}

uint32_t page_frame_number(struct page_names *names, enum side side, const msprint_node *node,
                           bool is_prominent)
{
    struct side_names *own = &names->sides[side];
    uint32_t *number = &own->frames[node->frame];
    if (!*number) {
        names->cost += page_frame_cost(names, side, node);
        own->uses[symbols_number(&own->functions, node)].is_listed = true;
        names->frames[names->frame_count++] = (struct listed_frame){.node = *node, .side = side};
        *number = (uint32_t)names->frame_count;
    }
    if (is_prominent)
        names->frames[*number - 1].is_prominent = true;
    return *number - 1;
}

uint32_t page_owner_number(struct page_names *names, enum side side, uint32_t owner)
{
    if (side == OLD && names->chart->successors[owner] != NO_OWNER) {
        owner = names->chart->successors[owner];
        side = NEW;
    }
    uint32_t *number = &names->sides[side].owners[owner];
    if (!*number) {
        names->owners[names->owner_count++] = (struct listed_owner){side, owner};
        *number = (uint32_t)names->owner_count;
    }
    return *number - 1;
}

static void write_cut_text(struct json *json, const char *key, struct text text, size_t longest)
{
    char shown[LONGEST_WHOLE_NAME + TEXT_ESCAPE_SIZE + sizeof "..."];
    size_t length = 0;
    while (text.length && length < longest) {
        char escape[TEXT_ESCAPE_SIZE];
        struct text character = text_next_printable(&text, escape);
        for (size_t i = 0; i < character.length; i++)
            shown[length++] = character.data[i];
    }
    memset(shown + length, '.', 3);
    json_text(json, key, (struct text){shown, length + (text.length ? 3 : 0)});
}

void page_write_text(struct json *json, const char *key, struct text text)
{
    write_cut_text(json, key, text, LONGEST_TEXT);
}

void page_write_symbol(struct json *json, const struct symbol *symbol)
{
    page_write_text(json, "name", symbol->name);
    page_write_text(json, "place", place_of(symbol));
    json_number(json, "line", symbol->line);
    if (symbol->address)
        json_string(json, "address", number_address(symbol->address).string);
}

static const struct frame *frame_of(const struct page_names *names,
                                    const struct listed_frame *listed)
{
    return node_frame(&listed->node, names->sides[listed->side].functions.frames);
}

/* Of the frames that are prominent, or of those that are not. */
static msprint_error *write_whole_names(struct json *json, struct page_names *names,
                                        bool are_prominent, struct intern *written, size_t *cost)
{
    for (size_t i = 0; i < names->frame_count; i++) {
        struct listed_frame *listed = &names->frames[i];
        struct text whole = frame_of(names, listed)->function;
        if (listed->is_prominent != are_prominent || frame_of(names, listed)->is_lump ||
            !whole.length ||
            text_equals(whole, function_of(&names->sides[listed->side], &listed->node)->name))
            continue;
        if (*cost > WHOLE_NAMES_BUDGET)
            break;
        size_t known = written->count;
        TRY(intern_add(written, whole, &listed->whole_name));
        if (listed->whole_name++ < known)
            continue;
        write_cut_text(json, NULL, whole, LONGEST_WHOLE_NAME);
        *cost += (size_t)number_min(whole.length, LONGEST_WHOLE_NAME);
    }
    return NULL;
}

/* Its name and its place. */
static void write_function(struct json *json, const struct symbol *function, struct buffer *title)
{
    buffer_truncate(title, 0);
    if (text_equals(function->name, TEXT("???")))
        symbol_write_title(function, title);
    page_write_text(json, NULL, title->length ? buffer_text(title) : function->name);
    page_write_text(json, NULL, place_of(function));
}

static void write_frame(struct json *json, struct page_names *names,
                        const struct listed_frame *listed, struct buffer *title)
{
    const struct side_names *own = &names->sides[listed->side];
    const struct chart_side *side = &names->chart->sides[listed->side];
    const struct frame *frame = frame_of(names, listed);
    bool is_users = owners_is_users(&side->series.owners, &listed->node);
    json_open(json, NULL, '[');
    write_function(json, function_of(own, &listed->node), title);
    json_number(json, NULL, frame->line);
    json_string(json, NULL, frame->is_lump ? "lump" : is_users ? "user" : "runtime");
    json_string(json, NULL,
                frame->address && !frame->function.length ? number_address(frame->address).string
                                                          : "");
    json_number(json, NULL, listed->whole_name);
    json_open(json, NULL, '[');
    unsigned bands = own->uses[symbols_number(&own->functions, &listed->node)].bands;
    for (size_t band = 0; band < BAND_OTHER; band++)
        if (bands >> band & 1)
            json_number(json, NULL,
                        page_owner_number(names, listed->side, side->timeline.owners[band]));
    json_close(json, ']');
    json_close(json, ']');
}

/* So that a search can tell what was left out from what is not in the profile. */
static void write_absent_functions(struct json *json, const struct page_names *names,
                                   struct buffer *title)
{
    uint64_t cost = 0;
    json_open(json, "absentFunctions", '[');
    for (const struct side_names *own = names->sides; own < names->sides + SIDES; own++)
        for (size_t i = 0; i < own->functions.count && cost <= ABSENT_FUNCTIONS_BUDGET; i++) {
            if (own->uses[i].is_listed)
                continue;
            cost += cost_of(&own->functions.list[i]) + sizeof "[\"\",\"\"]";
            json_open(json, NULL, '[');
            write_function(json, &own->functions.list[i], title);
            json_close(json, ']');
        }
    json_close(json, ']');
    json_bool(json, "hasEveryFunction",
              cost <= ABSENT_FUNCTIONS_BUDGET && !names->has_unread_trees);
}

static void write_owners(struct json *json, const struct page_names *names)
{
    json_open(json, "owners", '[');
    for (size_t i = 0; i < names->owner_count; i++) {
        const struct chart_side *side = &names->chart->sides[names->owners[i].side];
        json_open(json, NULL, '{');
        page_write_symbol(json, &side->series.symbols[names->owners[i].number]);
        json_number(json, "band", bands_of_owner(&side->timeline, names->owners[i].number));
        json_close(json, '}');
    }
    json_close(json, ']');
}

msprint_error *page_write_names(struct json *json, struct page_names *names)
{
    struct intern written = {0};
    size_t cost = 0;
    json_open(json, "wholeNames", '[');
    json_string(json, NULL, "");
    msprint_error *error = write_whole_names(json, names, true, &written, &cost);
    error = error ? error : write_whole_names(json, names, false, &written, &cost);
    json_close(json, ']');
    json_bool(json, "hasEveryWholeName", cost <= WHOLE_NAMES_BUDGET);
    intern_deinit(&written);
    TRY(error);

    struct buffer title = {0};
    json_open(json, "frames", '[');
    for (size_t i = 0; i < names->frame_count; i++)
        write_frame(json, names, &names->frames[i], &title);
    json_close(json, ']');
    write_absent_functions(json, names, &title);
    write_owners(json, names);
    error = buffer_check(&title);
    buffer_deinit(&title);
    return error;
}
