/* The parser for massif.out. */
#ifndef PARSE_MASSIF_MASSIF_H
#define PARSE_MASSIF_MASSIF_H

#include "input/lines.h"
#include "model/collector.h"

struct massif_parser {
    struct lines *lines;
    struct collector *collector;
    int time_scale;          /* times are multiplied by 10 to this power */
    bool header_is_last;     /* as heaptrack writes it */
    bool is_heaptracks;      /* or may be, since the header is yet to come */
    uint64_t stop_at;        /* stop before the first snapshot at or past this position */
    size_t most_snapshots;   /* stop after this many */
    bool stopped;            /* for one of those two reasons, rather than at the end of the file */
    uint64_t stopped_at;     /* the position of the first unread snapshot */
    uint64_t trailer_line;   /* where other text starts after the profile, or 0 */
    const char *sign_of_cut; /* what is wrong with the file's last line, or NULL */
};

/* The three steps of massif_parse, for split.c. The lines may be replaced between them. */
msprint_error *massif_begin(struct massif_parser *parser, struct lines *lines,
                            struct collector *collector);
msprint_error *massif_read_snapshots(struct massif_parser *parser);
msprint_error *massif_end(struct massif_parser *parser);

msprint_error *massif_parse(struct lines *lines, struct collector *collector);

#endif
