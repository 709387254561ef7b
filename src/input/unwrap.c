#include "input/unwrap.h"

#include "input/archive.h"
#include "input/decoder.h"

enum { LIMIT_WRAPPERS = 4, HEAD_SIZE = 4096 };

struct unwrapping {
    const struct origin *origin;
    struct buffer name;
    size_t file_name_length;
    unsigned wrappers;
    entry_visitor *visit;
    void *context;
    msprint_error *stop; /* the visitor's */
};

static void skip_byte_order_mark(struct stream *stream)
{
    struct text mark = TEXT("\xef\xbb\xbf");
    while (text_starts(stream_peek(stream, mark.length), mark))
        stream_skip(stream, mark.length);
}

static void visit_entry(struct unwrapping *work, struct input_entry entry)
{
    const char *name = buffer_string(&work->name);
    bool is_member = work->name.length > work->file_name_length;
    entry.name = name;
    entry.member = is_member ? name + work->file_name_length + 1 : NULL;
    entry.plain = entry.stream == &work->origin->stream ? work->origin : NULL;
    work->stop = work->name.failed ? error_no_memory() : work->visit(work->context, &entry);
}

static void visit_failure(struct unwrapping *work, msprint_error *error)
{
    struct stream failing = {.error = error, .ended = true};
    if (!work->stop)
        visit_entry(work, (struct input_entry){.stream = &failing});
    stream_deinit(&failing);
}

/* The recursion is bounded: by LIMIT_WRAPPERS, and no text codec recognizes its own output. */
static void unwrap(struct unwrapping *work, struct stream *stream);

static struct text without_leading_dot(const char *path)
{
    struct text relative = text_of(path);
    text_take(&relative, TEXT("./"));
    return relative;
}

/* Appends the names of a path to the path that starts at root, taking "." and ".." as they mean. */
static void follow_path(struct buffer *out, size_t root, struct text path)
{
    while (path.length) {
        struct text name = text_split(&path, '/');
        struct text so_far = text_from(buffer_text(out), root);
        size_t slash = text_find_last(so_far, '/');
        if (text_equals(name, TEXT("..")) && so_far.length && !text_ends(so_far, name))
            buffer_truncate(out, root + (slash == TEXT_NOT_FOUND ? 0 : slash));
        else if (name.length && !text_equals(name, TEXT(".")))
            buffer_format(out, "%s%.*s", so_far.length ? "/" : "", TEXT_ARGS(name));
    }
}

/* The member's path is the end of the name, from root on. */
static void visit_link(struct unwrapping *work, size_t root, const struct archive_member *member)
{
    struct buffer target = {0};
    buffer_append_text(&target, text_upto(buffer_text(&work->name), root));
    if (member->is_hard_link || member->link[0] == '/') {
        buffer_append_text(&target, without_leading_dot(member->link));
    } else {
        buffer_append_text(&target, without_leading_dot(member->path));
        follow_path(&target, root, TEXT(".."));
        follow_path(&target, root, text_of(member->link));
    }
    struct stream empty = {.ended = true};
    /* tar stores a file that is named twice as a link to itself. */
    if (target.failed)
        work->stop = error_no_memory();
    else if (!member->is_hard_link || !text_equals(buffer_text(&target), buffer_text(&work->name)))
        visit_entry(work, (struct input_entry){&empty, .link = target.data, member->is_hard_link});
    buffer_deinit(&target);
}

static msprint_error *unwrap_member(void *context, const struct archive_member *member)
{
    struct unwrapping *work = context;
    size_t outer_length = work->name.length;
    buffer_format(&work->name, ":%s", without_leading_dot(member->path).data);
    if (member->link)
        visit_link(work, outer_length + 1, member);
    else
        unwrap(work, member->stream);
    buffer_truncate(&work->name, outer_length);
    return work->stop ? error_copy(work->stop) : NULL;
}

static void unwrap(struct unwrapping *work, struct stream *stream) // NOLINT(misc-no-recursion)
{
    struct text head = text_upto(stream_peek(stream, HEAD_SIZE), HEAD_SIZE);
    bool is_archive = archive_recognizes(head);
    const struct codec *codec = is_archive ? NULL : decoder_recognize(head);
    unsigned added = is_archive || (codec && !codec->is_text);
    work->wrappers += added;
    if (work->wrappers > LIMIT_WRAPPERS) {
        visit_failure(work, error_create(ERROR_REFUSED,
                                         "more wrappers inside one another than the limit of 4; "
                                         "unpack the outer ones first"));
    } else if (is_archive) {
        bool can_seek = stream == &work->origin->stream && work->origin->can_seek;
        msprint_error *error =
            archive_visit(stream, can_seek ? work->origin : NULL, unwrap_member, work);
        if (error)
            visit_failure(work, error);
    } else if (codec) {
        struct decoder decoder;
        decoder_init(&decoder, codec, stream);
        unwrap(work, &decoder.stream);
        decoder_deinit(&decoder);
    } else {
        skip_byte_order_mark(stream);
        visit_entry(work, (struct input_entry){.stream = stream});
    }
    work->wrappers -= added;
}

msprint_error *unwrap_visit(struct origin *origin, const char *name, entry_visitor *visit,
                            void *context)
{
    struct unwrapping work = {
        .origin = origin, .file_name_length = strlen(name), .visit = visit, .context = context};
    buffer_append_text(&work.name, text_of(name));
    unwrap(&work, &origin->stream);
    buffer_deinit(&work.name);
    return work.stop;
}
