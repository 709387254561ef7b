#include "base/number.h"

static void append(struct numeral *numeral, const char *bytes, size_t count)
{
    memcpy(numeral->string + numeral->length, bytes, count);
    numeral->length = (unsigned char)(numeral->length + count);
    numeral->string[numeral->length] = '\0';
}

/* Digits come out last first, so they are written backwards and then moved to the front. */
struct digits {
    char bytes[2 * sizeof(struct numeral)];
    size_t start;
};

#define DIGITS_END sizeof(struct numeral)

static void prepend(struct digits *digits, char byte)
{
    digits->bytes[--digits->start] = byte;
}

static uint64_t prepend_last(struct digits *digits, uint64_t value, unsigned count)
{
    for (; count; count--, value /= 10)
        prepend(digits, (char)('0' + value % 10));
    return value;
}

static struct numeral prepend_rest(struct digits *digits, uint64_t value)
{
    do
        value = prepend_last(digits, value, 1);
    while (value);
    struct numeral numeral;
    memcpy(numeral.string, digits->bytes + digits->start, sizeof numeral.string);
    numeral.length = (unsigned char)(DIGITS_END - digits->start);
    return numeral;
}

struct numeral number_plain(uint64_t value)
{
    struct digits digits = {.start = DIGITS_END};
    return prepend_rest(&digits, value);
}

struct numeral number_grouped(uint64_t value)
{
    struct digits digits = {.start = DIGITS_END};
    while (value >= 1000) {
        value = prepend_last(&digits, value, 3);
        prepend(&digits, ',');
    }
    return prepend_rest(&digits, value);
}

/* A double is mantissa / 2^shift, and mantissa * 1000 fits in 63 bits: so this is exact. */
static uint64_t scale_to_nearest_even(double value, unsigned decimals)
{
    static const uint64_t powers[] = {1, 10, 100, 1000};
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int shift = 1075 - (int)(bits >> 52 & 0x7FF);
    if (shift > 63)
        return 0;
    uint64_t hidden_bit = UINT64_C(1) << 52;
    uint64_t scaled = ((bits & (hidden_bit - 1)) | hidden_bit) * powers[decimals];
    if (shift <= 0)
        return scaled;
    uint64_t whole = scaled >> shift;
    uint64_t rest = scaled - (whole << shift);
    uint64_t half = UINT64_C(1) << (shift - 1);
    return whole + (rest > half || (rest == half && (whole & 1)));
}

struct numeral number_fixed(double value, unsigned decimals)
{
    struct digits digits = {.start = DIGITS_END};
    uint64_t whole = prepend_last(&digits, scale_to_nearest_even(value, decimals), decimals);
    if (decimals)
        prepend(&digits, '.');
    return prepend_rest(&digits, whole);
}

struct numeral number_size(uint64_t bytes)
{
    static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    double value = (double)bytes;
    size_t unit = 0;
    const double rounds_to_next_unit = 1023.95;
    for (; value >= rounds_to_next_unit; unit++)
        value /= 1024;
    struct numeral numeral = number_fixed(value, unit ? 1 : 0);
    append(&numeral, units[unit], strlen(units[unit]));
    return numeral;
}

struct numeral number_change(uint64_t old, uint64_t new, bool for_people)
{
    uint64_t size = number_distance(new, old);
    struct numeral numeral = for_people ? number_grouped(size) : number_plain(size);
    if (new < old || (for_people && size)) {
        memmove(numeral.string + 1, numeral.string, ++numeral.length);
        numeral.string[0] = new < old ? '-' : '+';
    }
    return numeral;
}

struct numeral number_percent(uint64_t part, uint64_t whole)
{
    struct numeral numeral = number_fixed(whole ? 100 * (double)part / (double)whole : 0, 1);
    append(&numeral, "%", 1);
    return numeral;
}

struct numeral number_address(uint64_t address)
{
    struct numeral numeral = {"0x", 2};
    for (int shift = 60; shift >= 0; shift -= 4)
        if (address >> shift || !shift)
            append(&numeral, &"0123456789ABCDEF"[address >> shift & 15], 1);
    return numeral;
}

static bool push_digit(uint64_t *value, unsigned digit)
{
    return !__builtin_mul_overflow(*value, 10U, value) &&
           !__builtin_add_overflow(*value, digit, value);
}

static struct text take_digits(struct text *text)
{
    struct text digits = text_upto(*text, text_count_digits(*text));
    *text = text_from(*text, digits.length);
    return digits;
}

enum number_result number_take_long(struct text *text, uint64_t *value)
{
    struct text digits = take_digits(text);
    *value = 0;
    for (size_t i = 0; i < digits.length; i++)
        if (!push_digit(value, (unsigned)(digits.data[i] - '0')))
            return NUMBER_TOO_LARGE;
    return NUMBER_OK;
}

bool number_take_after_colon(struct text *text, uint64_t *value)
{
    size_t colon = text_find_last(*text, ':');
    struct text digits = text_from(*text, colon + 1);
    uint64_t number;
    if (colon == TEXT_NOT_FOUND || number_take(&digits, &number) != NUMBER_OK || digits.length)
        return false;
    *value = number;
    text->length = colon;
    return true;
}

bool number_take_hex(struct text *text, uint64_t *value)
{
    size_t length = 0;
    for (*value = 0; length < text->length && byte_hex_value(text->data[length]) >= 0; length++)
        *value = *value << 4 | (uint64_t)byte_hex_value(text->data[length]);
    *text = text_from(*text, length);
    return length && length <= 2 * sizeof *value;
}

static int64_t take_exponent(struct text *text)
{
    struct text rest = *text;
    if (!text_take(&rest, TEXT("e")) && !text_take(&rest, TEXT("E")))
        return 0;
    bool negative = text_take(&rest, TEXT("-"));
    if (!negative)
        text_take(&rest, TEXT("+"));
    uint64_t size;
    if (number_take(&rest, &size) != NUMBER_OK || size > 999)
        return 0;
    *text = rest;
    return negative ? -(int64_t)size : (int64_t)size;
}

static unsigned digit_at(struct text whole, struct text fraction, int64_t place)
{
    if (place < 0 || (uint64_t)place >= whole.length + fraction.length)
        return 0;
    size_t at = (size_t)place;
    return (unsigned)((at < whole.length ? whole.data[at] : fraction.data[at - whole.length]) -
                      '0');
}

enum number_result number_take_real(struct text *text, int scale, uint64_t *value)
{
    struct text whole = take_digits(text);
    struct text fraction = text_take(text, TEXT(".")) ? take_digits(text) : TEXT("");
    *value = 0;
    if (!whole.length && !fraction.length)
        return NUMBER_MISSING;
    int64_t point = (int64_t)whole.length + take_exponent(text) + scale;
    for (int64_t place = 0; place < point; place++)
        if (!push_digit(value, digit_at(whole, fraction, place)))
            return NUMBER_TOO_LARGE;
    if (digit_at(whole, fraction, point) >= 5 && ++*value == 0)
        return NUMBER_TOO_LARGE;
    return NUMBER_OK;
}
