/* Numbers to text and back. Unlike printf and strtod, these are fast and ignore the locale. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/text.h"

#include <stdint.h>

/* Returned by value, so that a call can stand as an argument. A NUL ends the string. */
struct numeral {
    char string[31];
    unsigned char length;
};

struct numeral number_plain(uint64_t value);
/* 1,234,567 */
struct numeral number_grouped(uint64_t value);
/* New less old: "+1,234" or "-1,234" for people, and otherwise "1234" or "-1234". */
struct numeral number_change(uint64_t old, uint64_t new, bool for_people);
/* As printf's "%.*f", for 0 to 3 decimals and a value from 0 up to 2^52. */
struct numeral number_fixed(double value, unsigned decimals);
/* "12.3%", for a part that is at most the whole. */
struct numeral number_percent(uint64_t part, uint64_t whole);
/* As Massif writes an address: 0x10A3F. */
struct numeral number_address(uint64_t address);
/* For people: "512 B", "13.9 MiB". */
struct numeral number_size(uint64_t bytes);

enum number_result { NUMBER_OK, NUMBER_MISSING, NUMBER_TOO_LARGE };

/* The slow path of number_take, for more than the 19 digits that always fit. */
enum number_result number_take_long(struct text *text, uint64_t *value);

/* Removes the decimal digits that start the text. */
static inline enum number_result number_take(struct text *text, uint64_t *value)
{
    uint64_t sum = 0;
    size_t count = 0;
    for (; count < text->length && byte_is_digit(text->data[count]); count++)
        sum = sum * 10 + (uint64_t)(text->data[count] - '0');
    if (count > 19)
        return number_take_long(text, value);
    *text = (struct text){text->data + count, text->length - count};
    *value = sum;
    return count ? NUMBER_OK : NUMBER_MISSING;
}

/* Removes ":NUMBER" from the end, if that is there. */
bool number_take_after_colon(struct text *text, uint64_t *value);
/* Removes hexadecimal digits. False unless there are from 1 to 16. */
bool number_take_hex(struct text *text, uint64_t *value);
/*
 * Removes a number like "12", "1.5" or "1e+06". Its value is scaled by 10^scale, rounded half up.
 */
enum number_result number_take_real(struct text *text, int scale, uint64_t *value);

/* Eight bytes at any alignment, with the first as the lowest. */
static inline uint64_t load_little_endian(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

static inline uint64_t number_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t number_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t number_add_saturating(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

/* To the nearest, for a value that is not negative; UINT64_MAX if it is larger. */
static inline uint64_t number_round(double value)
{
    return value < (double)UINT64_MAX ? (uint64_t)(value + 0.5) : UINT64_MAX; // NOLINT(bugprone-*)
}

/* A part of a whole, in so many steps. One that is not 0 gets at least one, so that it is seen. */
static inline uint64_t number_scale(uint64_t part, uint64_t whole, size_t steps)
{
    double share = part ? (double)part / (double)number_max(whole, part) : 0;
    return number_max(part > 0, number_round((double)steps * share));
}

static inline uint64_t number_distance(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

/* -1, 0 or 1, for qsort. */
static inline int number_compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

#endif
