/*
 * The symbol is read from left to right in pieces. Words and signs are copied, and bracketed groups
 * are passed over by counting brackets. In a symbol with parameters, a space ends the return type,
 * so all that was copied is dropped there. Operators are the exception to both rules.
 */
#include "model/short_name.h"

#include "base/number.h"

enum { RUST_HASH_LENGTH = sizeof "::h0123456789abcdef" - 1 };

static struct text cut_at(struct text symbol, const char *marker)
{
    size_t at = text_find(symbol, text_of(marker));
    return at == TEXT_NOT_FOUND || at == 0 ? symbol : text_upto(symbol, at);
}

static struct text without_offset(struct text symbol)
{
    size_t end = symbol.length;
    while (end && byte_is_digit(symbol.data[end - 1]))
        end--;
    return end > 1 && end < symbol.length && symbol.data[end - 1] == '+'
               ? text_upto(symbol, end - 1)
               : symbol;
}

static struct text without_hash(struct text symbol)
{
    if (symbol.length <= RUST_HASH_LENGTH)
        return symbol;
    struct text hash = text_from(symbol, symbol.length - RUST_HASH_LENGTH);
    uint64_t value;
    bool is_hash = text_take(&hash, TEXT("::h")) && number_take_hex(&hash, &value) && !hash.length;
    return is_hash ? text_upto(symbol, symbol.length - RUST_HASH_LENGTH) : symbol;
}

static struct text without_suffixes(struct text symbol)
{
    static const char *const markers[] = {
        " [clone ", "@",         ".isra.",      ".constprop.", ".part.",
        ".cold",    ".lto_priv", ".localalias", ".llvm.",      "._omp_fn.",
    };
    symbol = without_offset(symbol);
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        symbol = cut_at(symbol, markers[i]);
    return without_hash(symbol);
}

/* The demangler writes "(N)<(4)", "(N)<<(1)" and "(N)>=(4)" in template arguments; Rust, "->". */
static bool is_operator_in_group(struct text group, size_t at)
{
    struct text before = text_upto(group, at);
    struct text rest = text_from(group, at);
    if (rest.data[0] == '<')
        return text_ends(before, TEXT(")")) || text_ends(before, TEXT(")<"));
    return text_ends(before, TEXT("-")) || text_starts(rest, TEXT(">="));
}

/* Removes the bracketed group that starts the text, or all of it if the group never closes. */
static struct text take_group(struct text *rest)
{
    size_t angles = 0;
    size_t others = 0;
    size_t at = 0;
    do {
        char byte = rest->data[at];
        if (byte == '(' || byte == '[' || byte == '{')
            others++;
        else if (byte == ')' || byte == ']' || byte == '}')
            others -= others > 0;
        else if (others || is_operator_in_group(*rest, at))
            continue;
        else if (byte == '<')
            angles++;
        else if (byte == '>')
            angles--;
    } while (++at < rest->length && (angles || others));
    struct text group = text_upto(*rest, at);
    *rest = text_from(*rest, at);
    return group;
}

static struct text take_while(struct text *rest, bool (*test)(char))
{
    size_t length = 0;
    while (length < rest->length && test(rest->data[length]))
        length++;
    struct text taken = text_upto(*rest, length);
    *rest = text_from(*rest, length);
    return taken;
}

static bool is_operator_sign(char byte)
{
    return byte && strchr("+-*/%^&|~!=>,\"", byte);
}

static bool is_in_type_name(char byte)
{
    return byte != '(' && byte != '<';
}

/* What follows the word "operator": its brackets and spaces are part of the name. */
static void copy_operator(struct text *rest, struct buffer *out)
{
    static const char *const bracketed[] = {"()", "[]", "<=>", "<<=", "<<", "<=", "<"};
    struct text start = *rest;
    bool taken = false;
    for (size_t i = 0; !taken && i < COUNT_OF(bracketed); i++)
        taken = text_take(rest, text_of(bracketed[i]));
    if (!taken)
        take_while(rest, text_starts(*rest, TEXT(" ")) ? is_in_type_name : is_operator_sign);
    buffer_append_text(out, text_trim_end(text_upto(start, start.length - rest->length)));
    *rest = text_trim_start(*rest);
}

/* Copies all but the groups that open with this bracket. */
static void copy_without_groups(struct text text, char bracket, struct buffer *out)
{
    while (text.length) {
        struct text plain = text_before(text, bracket);
        buffer_append_text(out, plain);
        text = text_from(text, plain.length);
        if (text.length)
            take_group(&text);
    }
}

/* Rust's "<Type<T>>" is "Type", and its "<Type<T> as Trait<U>>" is "<Type as Trait>". */
static void copy_qualified_type(struct text group, struct buffer *out)
{
    struct text inside = text_from(text_upto(group, group.length - 1), 1);
    bool has_trait = text_contains(inside, TEXT(" as "));
    buffer_append_text(out, has_trait ? TEXT("<") : TEXT(""));
    copy_without_groups(inside, '<', out);
    buffer_append_text(out, has_trait ? TEXT(">") : TEXT(""));
}

struct shortening {
    struct text rest;
    struct buffer *out;
    size_t start;
    bool has_parameters; /* so a space ends a return type */
};

static void read_parenthesis(struct shortening *work)
{
    struct text so_far = text_from(buffer_text(work->out), work->start);
    if (text_take(&work->rest, TEXT("(anonymous namespace)"))) {
        buffer_append_text(work->out, TEXT("(anonymous namespace)"));
    } else if (!so_far.length && text_starts(work->rest, TEXT("(*"))) {
        work->rest = text_from(work->rest, 1); /* it returns a pointer to a function */
    } else if (!so_far.length || text_equals(so_far, TEXT("decltype"))) {
        take_group(&work->rest);
    } else {
        /* The parameters end the name, unless it goes on to something local to the function. */
        take_group(&work->rest);
        struct text after = work->rest;
        text_take(&after, TEXT(" const"));
        work->rest = text_starts(after, TEXT("::")) ? after : TEXT("");
    }
}

static void read_piece(struct shortening *work)
{
    struct text *rest = &work->rest;
    bool at_start = work->out->length == work->start;
    char byte = rest->data[0];
    if (byte_is_word(byte)) {
        struct text word = take_while(rest, byte_is_word);
        buffer_append_text(work->out, word);
        if (text_equals(word, TEXT("operator")))
            copy_operator(rest, work->out);
    } else if (byte == '<' && at_start) {
        copy_qualified_type(take_group(rest), work->out);
    } else if (byte == '<' || byte == '[') {
        take_group(rest);
    } else if (text_starts(*rest, TEXT("::<"))) {
        *rest = text_from(*rest, 2);
        take_group(rest);
    } else if (byte == '{') {
        copy_without_groups(take_group(rest), '(', work->out);
    } else if (byte == '(') {
        read_parenthesis(work);
    } else {
        if (byte == ' ' && work->has_parameters)
            buffer_truncate(work->out, work->start);
        else if (!at_start || (byte != '*' && byte != '&'))
            buffer_append(work->out, &byte, 1);
        *rest = text_from(*rest, 1);
    }
}

void short_name_append(struct text symbol, struct buffer *out)
{
    struct shortening work = {without_suffixes(symbol), out, out->length, false};
    work.has_parameters = text_contains(work.rest, TEXT("("));
    while (work.rest.length)
        read_piece(&work);
    if (out->length == work.start)
        buffer_append_text(out, symbol);
}
