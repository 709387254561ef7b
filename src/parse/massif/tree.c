/*
 * A tree's shape comes from its counts of children alone, so the parser keeps a stack of the
 * siblings that are still to come. Nearly every line reads "nC: DIGITS label" with one digit of
 * children and at most eight of bytes. Such a line is matched in two machine words, and its digits
 * are summed pairwise inside one of them; any other goes to the plain parser. Below a node that is
 * under the sink's floor, lines are only skimmed: counting a line's digits proves it small too, so
 * its number is never converted and no record is made.
 */
#include "parse/massif/tree.h"

#include "parse/syntax.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BATCH = 128 };

/* Siblings that are still to come. A level leaves the stack when its last one is reached. */
struct level {
    uint64_t remaining;
    uint32_t depth;
};

struct tree_parser {
    struct node_record records[BATCH];
    struct level *top; /* levels[0] when the tree is whole */
    /* While the nodes below a small one are passed over: the top after them, and their depth. */
    struct level *skim_until;
    uint32_t skim_depth;
    struct level levels[LIMIT_DEPTH + 3];
};

struct tree_parser *tree_parser_create(void)
{
    return malloc(sizeof(struct tree_parser));
}

enum number_result node_line_parse(struct text line, struct node_line *node)
{
    if (!text_take(&line, TEXT("n")))
        return NUMBER_MISSING;
    enum number_result result = number_take(&line, &node->children);
    if (result != NUMBER_OK)
        return result;
    if (!text_take(&line, TEXT(":")))
        return NUMBER_MISSING;
    node->label = text_trim_start(line);
    result = number_take(&node->label, &node->bytes);
    /* "1,500" is a misspelt size, not 1 byte with the label ",500". */
    const char *rest = node->label.data;
    if (node->label.length > 1 && (rest[0] == ',' || rest[0] == '.') && byte_is_digit(rest[1]))
        return NUMBER_MISSING;
    return result;
}

/*
 * "nC: " with one digit, then up to eight digits, which are taken in one word, then a space.
 * Returns how many digits there are, or 0 for any other line.
 */
static inline unsigned match_usual(const char *line, uint64_t *children, uint64_t *digits)
{
    uint32_t head = (uint32_t)load_little_endian(line) ^ (uint32_t)load_little_endian("n0: ...");
    *children = head >> 8 | head << 24;
    *digits = load_little_endian(line + 4) ^ UINT64_C(0x3030303030303030);
    uint64_t others =
        (*digits | (*digits + UINT64_C(0x0606060606060606))) & UINT64_C(0xF0F0F0F0F0F0F0F0);
    unsigned length = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    return *children <= 9 && line[4 + length] == ' ' ? length : 0;
}

static inline bool parse_usual(struct text line, struct node_line *node)
{
    uint64_t digits;
    unsigned length = match_usual(line.data, &node->children, &digits);
    if (!length)
        return false;
    digits <<= 64 - 8 * length;
    digits = (digits * (10 * 256 + 1) >> 8) & UINT64_C(0x00FF00FF00FF00FF);
    digits = (digits * (100 * 65536 + 1) >> 16) & UINT64_C(0x0000FFFF0000FFFF);
    node->bytes = digits * (UINT64_C(10000) << 32 | 1) >> 32;
    node->label = (struct text){line.data + 4 + length, line.length - 4 - length};
    return true;
}

bool node_line_parse_usual(struct text line, struct node_line *node)
{
    return parse_usual(line, node);
}

/* Sets *is_node unless the line is blank or a comment. */
__attribute__((noinline)) static msprint_error *parse_unusual(struct text line,
                                                              struct node_line *node, bool *is_node)
{
    *is_node = syntax_significant(line).length > 0;
    enum number_result result = node_line_parse(text_trim_start(line), node);
    if (!*is_node || result == NUMBER_OK)
        return NULL;
    if (result == NUMBER_TOO_LARGE)
        return syntax_number_too_large();
    return syntax_unexpected("a tree node such as 'n1: 4096 0x4005E7: main (a.c:3)'", line);
}

static msprint_error *refuse_node(uint64_t bytes, uint64_t total)
{
    if (bytes <= total)
        return collector_too_deep();
    return error_create(
        ERROR_DAMAGED, "the node has %" PRIu64 " bytes, more than its snapshot's total of %" PRIu64,
        bytes, total);
}

/* Branch-free, because a processor cannot predict the shape of a tree. */
static inline struct level *descend(struct level *top, uint64_t children, bool *is_last)
{
    uint32_t depth = top->depth;
    *is_last = --top->remaining == 0;
    top -= *is_last;
    top[1] = (struct level){children, depth + 1};
    return top + (children != 0);
}

/* Fills parser->records from the batch of lines. Stops early at the tree's end, or to skim. */
static msprint_error *parse_batch(struct tree_parser *parser, struct lines *lines,
                                  const struct collector *collector, size_t *count)
{
    const char *data = lines->data;
    const struct line_span *span = lines->spans + lines->next;
    size_t available = lines->count - lines->next;
    size_t most = collector->root_seen ? BATCH : 1;
    const struct line_span *stop = span + (available < most ? available : most);
    uint64_t total = snapshot_total(&collector->current);
    uint64_t floor = collector->floor;
    struct node_record *record = parser->records;
    struct level *top = parser->top;
    msprint_error *error = NULL;

    while (span < stop && top != parser->levels) {
        struct text line = {data + span->text, span->end - span->text};
        span++;
        struct node_line node;
        if (__builtin_expect(!parse_usual(line, &node), 0)) {
            struct node_line unusual;
            bool is_node;
            if ((error = parse_unusual(line, &unusual, &is_node)))
                break;
            if (!is_node)
                continue;
            node = unusual;
        }
        uint32_t depth = top->depth;
        if (node.bytes > total || depth > LIMIT_DEPTH) {
            error = refuse_node(node.bytes, total);
            break;
        }
        if (line.data[line.length - 1] == '\r')
            node.label = syntax_without_returns(node.label);
        bool is_last;
        top = descend(top, node.children, &is_last);
        uint8_t flags = (uint8_t)(is_last * NODE_LAST | !node.children * NODE_LEAF);
        *record++ = (struct node_record){node.bytes, node.label.data, (uint32_t)node.label.length,
                                         (uint16_t)depth, flags};
        if (node.bytes < floor && node.children) {
            parser->skim_until = top - 1;
            parser->skim_depth = depth + 1;
            break;
        }
    }
    parser->top = top;
    lines->next = (size_t)(span - lines->spans);
    *count = (size_t)(record - parser->records);
    return error;
}

/* Emits placeholders for those ancestors of the next node that were skimmed. */
static msprint_error *stop_skimming(struct tree_parser *parser, struct collector *collector)
{
    const struct level *level = parser->skim_until + 1;
    parser->skim_until = NULL;
    for (uint32_t depth = parser->skim_depth; depth < parser->top->depth; depth++) {
        bool is_last = level->depth != depth;
        struct node_record stand_in = {0, "", 0, (uint16_t)depth, is_last ? NODE_LAST : 0};
        TRY(collector_nodes(collector, &stand_in, 1));
        level += !is_last;
    }
    return NULL;
}

/* Skims the nodes below a small one, while they are 0 or have too few digits to reach the floor. */
static msprint_error *skim_batch(struct tree_parser *parser, struct lines *lines,
                                 struct collector *collector, unsigned most_digits)
{
    const char *data = lines->data;
    const struct line_span *span = lines->spans + lines->next;
    const struct line_span *stop = lines->spans + lines->count;
    const struct level *until = parser->skim_until;
    struct level *top = parser->top;
    for (; span < stop && top != until && top->depth <= LIMIT_DEPTH; span++) {
        uint64_t children;
        uint64_t digits;
        unsigned length = match_usual(data + span->text, &children, &digits);
        if (length - 1 >= most_digits && (length != 1 || (uint8_t)digits != 0))
            break;
        bool is_last;
        top = descend(top, children, &is_last);
    }
    parser->top = top;
    lines->next = (size_t)(span - lines->spans);
    if (top == until)
        parser->skim_until = NULL;
    return top == until || span == stop ? NULL : stop_skimming(parser, collector);
}

/* The most digits that a number can have and be surely below the limit, and within the total. */
static unsigned digits_below(uint64_t limit, uint64_t total)
{
    unsigned digits = 0;
    for (limit = limit < total ? limit : total; limit >= 10; limit /= 10)
        digits++;
    return digits;
}

/* Yields a root that counts children, as a leaf if the next snapshot or the header follows. */
static msprint_error *yield_possibly_bare_root(struct tree_parser *parser, struct lines *lines,
                                               struct collector *collector)
{
    struct node_record *root = parser->records;
    /* Looking ahead can move the root's line. */
    struct buffer label = {0};
    buffer_append_text(&label, record_label(root));
    msprint_error *error = buffer_check(&label);
    struct text line = TEXT("");
    bool found = true;
    while (!error && found && !syntax_significant(line).length)
        error = lines_next(lines, &line, &found);
    if (!error && found)
        lines_put_back(lines);
    /* At the end of the file, the children of a root with bytes may have been cut off. */
    if (found ? text_starts(line, TEXT("snapshot=")) || text_starts(line, TEXT("desc:"))
              : !root->bytes) {
        root->flags |= NODE_LEAF;
        parser->top = parser->levels;
    }
    root->label = buffer_string(&label);
    error = error ? error : collector_nodes(collector, root, 1);
    buffer_deinit(&label);
    return error;
}

msprint_error *tree_parser_run(struct tree_parser *parser, struct lines *lines,
                               struct collector *collector, bool root_may_be_bare)
{
    unsigned most_digits = 0;
    parser->skim_until = NULL;
    parser->top = &parser->levels[1];
    *parser->top = (struct level){1, 0};
    while (parser->top != parser->levels) {
        if (lines->next == lines->count)
            TRY(lines_refill(lines));
        if (!lines->count)
            return error_create(ERROR_DAMAGED,
                                "the file is cut short inside the tree of snapshot %" PRIu64,
                                collector->current.number);
        if (parser->skim_until) {
            TRY(skim_batch(parser, lines, collector, most_digits));
            if (parser->skim_until || parser->top == parser->levels || lines->next == lines->count)
                continue;
        }
        size_t count;
        TRY(parse_batch(parser, lines, collector, &count));
        if (!count)
            continue;
        if (root_may_be_bare && !collector->root_seen && parser->top != parser->levels)
            TRY(yield_possibly_bare_root(parser, lines, collector));
        else
            TRY(collector_nodes(collector, parser->records, count));
        if (parser->records[0].depth == 0)
            most_digits = digits_below(collector->floor, snapshot_total(&collector->current));
    }
    return NULL;
}
