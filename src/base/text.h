/* A view of bytes that someone else owns. Any byte can occur, so there is no terminator. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct text {
    const char *data; /* never NULL */
    size_t length;
};

#define TEXT(literal) ((struct text){"" literal, sizeof(literal) - 1})
/* The two arguments of printf's "%.*s". */
#define TEXT_ARGS(text) (int)(text).length, (text).data
#define TEXT_NOT_FOUND ((size_t)-1)

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

/* What follows the first count bytes, and those bytes. Both accept a count that is too large. */
static inline struct text text_from(struct text text, size_t count)
{
    count = count < text.length ? count : text.length;
    return (struct text){text.data + count, text.length - count};
}

static inline struct text text_upto(struct text text, size_t count)
{
    return (struct text){text.data, count < text.length ? count : text.length};
}

static inline bool text_starts(struct text text, struct text prefix)
{
    return text.length >= prefix.length && memcmp(text.data, prefix.data, prefix.length) == 0;
}

static inline bool text_equals(struct text a, struct text b)
{
    return a.length == b.length && text_starts(a, b);
}

static inline bool text_ends(struct text text, struct text suffix)
{
    return text.length >= suffix.length &&
           text_starts(text_from(text, text.length - suffix.length), suffix);
}

/* Removes the prefix if it is there. */
static inline bool text_take(struct text *text, struct text prefix)
{
    if (!text_starts(*text, prefix))
        return false;
    *text = text_from(*text, prefix.length);
    return true;
}

/* Unlike <ctype.h>, these ignore the locale. */
static inline bool byte_is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool byte_is_capital(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static inline bool byte_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool byte_is_word(char byte)
{
    return byte_is_digit(byte) || byte == '_' || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/* The value of a hexadecimal digit, or -1. */
int byte_hex_value(char byte);

/* How many digits start the text. */
size_t text_count_digits(struct text text);
int text_compare(struct text a, struct text b);
/* The same, but numbers go by their values, so that "run-9" comes before "run-10". */
int text_compare_naturally(struct text a, struct text b);
/* Offsets, or TEXT_NOT_FOUND. */
size_t text_find(struct text text, struct text needle);
size_t text_find_last(struct text text, char byte);
bool text_contains(struct text text, struct text needle);
/* All that precedes the first such byte; the whole text if there is none. */
struct text text_before(struct text text, char byte);
/* Removes and returns all that precedes the first separator, and removes that too. */
struct text text_split(struct text *rest, char separator);
struct text text_trim_start(struct text text);
struct text text_trim_end(struct text text);
struct text text_trim(struct text text);
/* What follows the last slash. */
struct text path_base_name(struct text path);

/*
 * The folder that holds both a folder and a path, with its last slash; it may be empty. To find the
 * folder that many paths share, start from the first path as the folder.
 */
struct text path_shared_folder(struct text folder, struct text path);

/* Such as /usr/include or /home/ann. Empty for a path that is not whole. */
struct text path_top_folders(struct text path);

/* The length of the well-formed UTF-8 character that starts a non-empty text, or 0. */
size_t text_utf8_length(struct text text);

/*
 * Removes one character from a non-empty text and returns it in a form that is safe to show:
 * itself, or \xNN for a control byte or one that is not UTF-8. The result may point into escape.
 */
#define TEXT_ESCAPE_SIZE 4
struct text text_next_printable(struct text *rest, char escape[TEXT_ESCAPE_SIZE]);

#endif
