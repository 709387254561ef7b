/*
 * The symbol is read from left to right in pieces. Words and signs are copied, and bracketed groups
 * are passed over by counting brackets. In a symbol with parameters, a space ends the return type,
 * so all that was copied is dropped there. Operators are the exception to both rules.
 */
#include "model/short_name.h"

#include "base/number.h"

enum { RUST_HASH_LENGTH = sizeof "::h0123456789abcdef" - 1 };

/* A marker with a dot counts only if no word goes on from it: Go and Zig join names with dots too.
 */
static struct text cut_at(struct text symbol, const char *marker)
{
    size_t at = text_find(symbol, text_of(marker));
    if (at == TEXT_NOT_FOUND || at == 0)
        return symbol;
    struct text rest = text_from(symbol, at + strlen(marker));
    bool is_suffix =
        marker[0] != '.' || !rest.length || rest.data[0] == '.' || byte_is_digit(rest.data[0]);
    return is_suffix ? text_upto(symbol, at) : symbol;
}

/* Removes a number at the end, if this sign comes before it. */
static struct text without_number(struct text symbol, char sign)
{
    size_t end = symbol.length;
    while (end && byte_is_digit(symbol.data[end - 1]))
        end--;
    return end > 1 && end < symbol.length && symbol.data[end - 1] == sign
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
        " [clone ",  "@",           ".isra.", ".constprop.", ".part.",  ".cold",
        ".lto_priv", ".localalias", ".llvm.", "._omp_fn.",   "__anon_",
    };
    symbol = without_number(symbol, '+');
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        symbol = cut_at(symbol, markers[i]);
    /* GCC numbers nested functions, as in "inner.0". Go's "main.init.0" has more dots. */
    struct text bare = without_number(symbol, '.');
    return without_hash(text_contains(bare, TEXT(".")) ? symbol : bare);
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
        text = text_from(text, plain.length);
        /* Rust's "a::<T>::b" is "a::b". */
        plain.length -= text.length && text_ends(plain, TEXT("::")) ? strlen("::") : 0;
        buffer_append_text(out, plain);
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
    copy_without_groups(text_trim_end(inside), '<', out);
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
    } else if (!so_far.length &&
               (text_starts(work->rest, TEXT("(*")) || text_starts(work->rest, TEXT("(&")))) {
        work->rest = text_from(work->rest, 1); /* it returns a function, or an array */
    } else if (!so_far.length || text_equals(so_far, TEXT("decltype"))) {
        take_group(&work->rest);
    } else {
        /* The parameters end the name, unless it goes on to something local to the function. */
        struct text group = take_group(&work->rest);
        if (text_starts(work->rest, TEXT("."))) {
            buffer_append_text(work->out, group); /* a receiver or a type in Go, Zig or D */
            return;
        }
        struct text after = work->rest;
        text_take(&after, TEXT(" const"));
        text_take(&after, TEXT(" volatile"));
        if (text_take(&after, TEXT(" &")))
            text_take(&after, TEXT("&"));
        work->rest = text_starts(after, TEXT("::")) ? after : TEXT("");
    }
}

static void read_piece(struct shortening *work)
{
    struct text *rest = &work->rest;
    bool at_start = work->out->length == work->start;
    char byte = rest->data[0];
    if (at_start && text_starts(*rest, TEXT("enum2$<"))) {
        *rest = text_from(*rest, strlen("enum2$")); /* how MSVC's debug data wraps a Rust enum */
    } else if (byte_is_word(byte)) {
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

/* gfortran's "__grid_MOD_refine" is "grid::refine". */
static bool append_module_procedure(struct text symbol, struct buffer *out)
{
    size_t at = text_take(&symbol, TEXT("__")) ? text_find(symbol, TEXT("_MOD_")) : TEXT_NOT_FOUND;
    if (at == TEXT_NOT_FOUND)
        return false;
    buffer_append_text(out, text_upto(symbol, at));
    buffer_append_text(out, TEXT("::"));
    buffer_append_text(out, text_from(symbol, at + strlen("_MOD_")));
    return true;
}

/* "-[Class selector:]", or a block inside one, "__24-[Class selector:]_block_invoke". */
static bool is_objective_c(struct text symbol)
{
    if (text_take(&symbol, TEXT("__")))
        take_while(&symbol, byte_is_digit);
    return text_starts(symbol, TEXT("-[")) || text_starts(symbol, TEXT("+["));
}

void short_name_append(struct text symbol, struct buffer *out)
{
    struct shortening work = {without_suffixes(symbol), out, out->length, false};
    work.has_parameters = text_contains(work.rest, TEXT("("));
    if (append_module_procedure(work.rest, out))
        return;
    while (work.rest.length && !is_objective_c(symbol))
        read_piece(&work);
    if (out->length == work.start)
        buffer_append_text(out, symbol);
}
