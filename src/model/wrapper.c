/*
 * Names are split into words at underscores, digits and capitals, so that "itemMap" does not hold
 * "mmap". A wrapper has one of the C library's allocators in some word (xmalloc,
 * sqlite3MallocZero), ends in a word for allocating (ngx_palloc, do_allocate, AllocateSlow), or is
 * a method of an allocator or arena. What allocates something in particular (alloc_node) is no
 * wrapper.
 */
#include "model/wrapper.h"

#include "base/buffer.h"

enum { LONGEST_NAME = 120 };

/* In lower case, with a space before and after each word. */
static struct text split_words(struct text name, char words[2 * LONGEST_NAME + 2])
{
    size_t length = 0;
    words[length++] = ' ';
    for (size_t i = 0; i < name.length && i < LONGEST_NAME; i++) {
        char byte = name.data[i];
        bool is_letter = byte_is_word(byte) && byte != '_' && !byte_is_digit(byte);
        if (words[length - 1] != ' ' &&
            (!is_letter || (byte_is_capital(byte) && !byte_is_capital(name.data[i - 1]))))
            words[length++] = ' ';
        if (is_letter)
            words[length++] = (char)(byte_is_capital(byte) ? byte - 'A' + 'a' : byte);
    }
    if (words[length - 1] != ' ')
        words[length++] = ' ';
    return (struct text){words, length};
}

/* The choices are joined by bars. */
static bool holds_any(struct text words, struct text choices)
{
    while (choices.length)
        if (text_contains(words, text_split(&choices, '|')))
            return true;
    return false;
}

/* Last words that say only how the memory comes are passed over. */
static bool ends_in_any(struct text words, struct text choices)
{
    const struct text manners =
        TEXT(" impl | internal | slow | fast | aligned | zeroed | zero | raw | bytes "
             "| size | n | or | die | safe | checked | nofail | base | low ");
    while (words.length > 1) {
        size_t start = text_find_last(text_upto(words, words.length - 1), ' ');
        if (!holds_any(text_from(words, start), manners))
            return holds_any(text_from(words, start), choices);
        words.length = start + 1;
    }
    return false;
}

/* Removes and returns what follows the last "::" or dot. */
static struct text take_last_part(struct text *name)
{
    size_t start = name->length;
    while (start && name->data[start - 1] != ':' && name->data[start - 1] != '.')
        start--;
    struct text last = text_from(*name, start);
    for (name->length = start; text_ends(*name, TEXT(":")) || text_ends(*name, TEXT("."));)
        name->length--;
    return last;
}

/* As malloc_shadows does, and malloc_array or malloc_or_abort does not. */
static bool names_what_it_builds(struct text words)
{
    const struct text plain = TEXT(
        "alloc|align|wrap|check|safe|secure|guard| zone | pool | simple | or | and | with | no | "
        "array | mem | memory | block | buf | buffer "
        "| chunk | page | pages | hook | func | fn | helper | ex | debug | default | huge | large "
        "| small | atomic |track| retry | clear | init | e | f | r | x ");
    return text_take(&words, TEXT(" malloc")) && text_starts(words, TEXT(" ")) &&
           !holds_any(words, plain) && ends_in_any(words, TEXT(" "));
}

bool wrapper_is_named(struct text name, struct text file)
{
    char storage[2 * LONGEST_NAME + 2];
    struct text words = split_words(take_last_part(&name), storage);
    if (text_contains(words, TEXT(" prealloc")))
        return false;
    if (names_what_it_builds(words))
        return false;
    if (holds_any(
            words,
            TEXT("malloc|calloc|realloc|memalign|strdup|strndup|memdup| str dup |mmap | mremap "
                 "| brk | sbrk | morecore | operator new ")) ||
        ends_in_any(words, TEXT("alloc | allocate ")))
        return true;
    if (text_contains(words, TEXT(" alloc")) && text_contains(file, TEXT("malloc.")))
        return true;
    return ends_in_any(split_words(take_last_part(&name), storage), TEXT("allocator | arena "));
}

bool wrapper_makes_copy(struct text name, struct text function, struct text file)
{
    struct text last = take_last_part(&name);
    struct text type = take_last_part(&name);
    if (text_equals(last, TEXT("clone")) || text_equals(last, TEXT("clone_from")))
        return text_ends(file, TEXT(".rs")) || text_ends(type, TEXT("Clone>"));
    /* gfortran writes a "__copy_module_Type" for each type. */
    if (text_equals(last, TEXT("operator=")) || text_contains(function, TEXT("_MOD___copy_")))
        return true;
    /* A constructor whose one parameter is of its own class. */
    struct text parameter =
        text_before(text_from(function, text_find_last(function, '(') + 1), '<');
    parameter = text_before(parameter, ' ');
    return type.length && text_equals(last, type) && text_ends(function, TEXT(" const&)")) &&
           text_equals(take_last_part(&parameter), type) &&
           !text_contains(text_from(function, text_find_last(function, '(')), TEXT("&, "));
}
