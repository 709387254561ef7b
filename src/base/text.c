#include "base/text.h"

int byte_hex_value(char byte)
{
    if (byte_is_digit(byte))
        return byte - '0';
    int lower = byte | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

int text_compare(struct text a, struct text b)
{
    int order = memcmp(a.data, b.data, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

size_t text_count_digits(struct text text)
{
    size_t count = 0;
    while (count < text.length && byte_is_digit(text.data[count]))
        count++;
    return count;
}

int text_compare_naturally(struct text a, struct text b)
{
    for (struct text left = a, right = b;;) {
        size_t lengths[] = {text_count_digits(left), text_count_digits(right)};
        bool are_numbers = lengths[0] && lengths[1];
        while (are_numbers && lengths[0] > 1 && text_take(&left, TEXT("0")))
            lengths[0]--;
        while (are_numbers && lengths[1] > 1 && text_take(&right, TEXT("0")))
            lengths[1]--;
        if (are_numbers && lengths[0] != lengths[1])
            return lengths[0] < lengths[1] ? -1 : 1;
        size_t length = are_numbers ? lengths[0] : 1;
        int order = text_compare(text_upto(left, length), text_upto(right, length));
        if (order || !left.length)
            return order ? order : text_compare(a, b);
        left = text_from(left, length);
        right = text_from(right, length);
    }
}

/* memmem takes long to start, and most texts lack even the needle's first byte. */
size_t text_find(struct text text, struct text needle)
{
    struct text rest = text_from(text, needle.length ? text_before(text, *needle.data).length : 0);
    const char *found = memmem(rest.data, rest.length, needle.data, needle.length);
    return found ? (size_t)(found - text.data) : TEXT_NOT_FOUND;
}

size_t text_find_last(struct text text, char byte)
{
    for (size_t at = text.length; at--;)
        if (text.data[at] == byte)
            return at;
    return TEXT_NOT_FOUND;
}

bool text_contains(struct text text, struct text needle)
{
    return text_find(text, needle) != TEXT_NOT_FOUND;
}

struct text text_before(struct text text, char byte)
{
    const char *found = memchr(text.data, byte, text.length);
    return found ? text_upto(text, (size_t)(found - text.data)) : text;
}

struct text text_split(struct text *rest, char separator)
{
    struct text first = text_before(*rest, separator);
    *rest = text_from(*rest, first.length + 1);
    return first;
}

struct text text_trim_start(struct text text)
{
    size_t spaces = 0;
    while (spaces < text.length && byte_is_space(text.data[spaces]))
        spaces++;
    return text_from(text, spaces);
}

struct text text_trim_end(struct text text)
{
    while (text.length && byte_is_space(text.data[text.length - 1]))
        text.length--;
    return text;
}

struct text text_trim(struct text text)
{
    return text_trim_end(text_trim_start(text));
}

size_t text_utf8_length(struct text text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    unsigned lead = bytes[0];
    if (lead < 0x80)
        return 1;
    size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || text.length < length)
        return 0;
    /* The second byte's range rules out long forms, surrogates and values past U+10FFFF. */
    unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < low || bytes[1] > high)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

/* These reorder or break the line that they are in, so that a name could pose as another. */
static bool is_layout_control(const unsigned char *bytes)
{
    if (bytes[0] != 0xE2)
        return bytes[0] == 0xD8 && bytes[1] == 0x9C; /* U+061C */
    unsigned code = 0x2000U | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU);
    return code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

static bool is_control(struct text character)
{
    const unsigned char *bytes = (const unsigned char *)character.data;
    /* U+FFFE and U+FFFF are here because XML cannot hold them. */
    return bytes[0] < 0x20 || bytes[0] == 0x7F || (bytes[0] == 0xC2 && bytes[1] < 0xA0) ||
           (bytes[0] == 0xEF && bytes[1] == 0xBF && bytes[2] >= 0xBE) || is_layout_control(bytes);
}

struct text text_next_printable(struct text *rest, char escape[TEXT_ESCAPE_SIZE])
{
    struct text character = text_upto(*rest, text_utf8_length(*rest));
    if (character.length && !is_control(character)) {
        *rest = text_from(*rest, character.length);
        return character;
    }
    static const char digits[] = "0123456789abcdef";
    unsigned char byte = (unsigned char)rest->data[0];
    escape[0] = '\\';
    escape[1] = 'x';
    escape[2] = digits[byte >> 4];
    escape[3] = digits[byte & 15];
    *rest = text_from(*rest, 1);
    return (struct text){escape, TEXT_ESCAPE_SIZE};
}

struct text path_base_name(struct text path)
{
    size_t slash = text_find_last(path, '/');
    return slash == TEXT_NOT_FOUND ? path : text_from(path, slash + 1);
}

struct text path_shared_folder(struct text folder, struct text path)
{
    size_t length = 0;
    for (size_t at = 0; at < folder.length && at < path.length && folder.data[at] == path.data[at];
         at++)
        length = folder.data[at] == '/' ? at + 1 : length;
    return text_upto(folder, length);
}

struct text path_top_folders(struct text path)
{
    size_t slashes = 0;
    for (size_t at = 0; at < path.length && path.data[0] == '/'; at++)
        if (path.data[at] == '/' && ++slashes == 3)
            return text_upto(path, at);
    return text_upto(path, slashes ? text_find_last(path, '/') : 0);
}
