/* Finds where lines end and where their indentation does. All scanners give the same spans. */
#ifndef INPUT_SCAN_H
#define INPUT_SCAN_H

#include <stddef.h>
#include <stdint.h>

/* Offsets in the scanned buffer. */
struct line_span {
    uint32_t text; /* the first byte that is not a space */
    uint32_t end;  /* the line feed */
};

enum { SCAN_BLOCK = 64 };

struct scan_range {
    uint32_t line_start; /* of the line that is open at from */
    uint32_t from;
    uint32_t to;
};

/*
 * Writes a span for each line feed in the range and returns how many; spans needs room for two
 * more. SCAN_BLOCK bytes past the range must be readable, and hold no line feed unless the range
 * is a whole number of blocks.
 */
typedef size_t line_scanner(const char *data, struct scan_range range, struct line_span *spans);

enum { SCAN_MOST_SCANNERS = 3 };

/* The scanners that this processor can run, from the portable one to the fastest. */
size_t scan_list(line_scanner *scanners[SCAN_MOST_SCANNERS]);

#endif
