#include "input/archive.h"

#include "base/library.h"
#include "base/number.h"

static const struct library library = LIBRARY_ARCHIVE;

enum { TAR_BLOCK = 512, TAR_SUM_AT = 148, TAR_SUM_SIZE = 8 };

/* Check the header's checksum: old archives have no magic word, and a profile may contain one. */
static bool is_tar(struct text head)
{
    if (head.length < TAR_BLOCK || !memchr(head.data, 0, TAR_SUM_AT))
        return false;
    struct text digits = text_trim_start(text_upto(text_from(head, TAR_SUM_AT), TAR_SUM_SIZE));
    unsigned stated = 0;
    for (size_t i = 0; i < digits.length && byte_is_digit(digits.data[i]); i++)
        stated = stated * 8 + (unsigned)(digits.data[i] - '0');
    unsigned sum = 0;
    for (size_t i = 0; i < TAR_BLOCK; i++)
        sum += i - TAR_SUM_AT < TAR_SUM_SIZE ? ' ' : (unsigned char)head.data[i];
    return sum == stated;
}

static bool is_zip(struct text head)
{
    return text_starts(head, TEXT("PK\3\4")) || text_starts(head, TEXT("PK\5\6"));
}

bool archive_recognizes(struct text head)
{
    return is_zip(head) || is_tar(head);
}

#ifdef HAVE_ARCHIVE
#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdio.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

// clang-format off
#define FUNCTIONS(X) \
    X(archive_read_new) X(archive_read_support_format_tar) \
    X(archive_read_support_format_zip_streamable) X(archive_read_support_format_zip_seekable) \
    X(archive_read_set_seek_callback) X(archive_entry_hardlink) X(archive_entry_symlink) \
    X(archive_read_open) X(archive_read_next_header) X(archive_read_data_block) \
    X(archive_read_free) X(archive_error_string) X(archive_entry_pathname) \
    X(archive_entry_filetype) X(archive_filter_bytes)
// clang-format on

struct reader {
    struct {
        FUNCTIONS(LIBRARY_POINTER)
    } call;
    struct archive *archive;
    struct stream *source;
    const struct origin *seekable; /* NULL unless this is a zip that is read by its directory */
    struct origin copy;            /* then this is the source */
    struct text supplied;          /* the latest bytes that libarchive was given */
    uint64_t supplied_count;       /* with those */
    bool is_zip;
    bool source_ended;
};

struct member {
    struct stream stream;
    struct reader *reader;
    struct text block; /* libarchive's, not yet passed on */
    la_int64_t next_offset;
};

static la_ssize_t supply(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct reader *reader = context;
    struct text next = stream_available(reader->source);
    stream_skip(reader->source, next.length);
    reader->source_ended = !next.length && !reader->seekable;
    reader->supplied = next;
    reader->supplied_count += next.length;
    *bytes = next.data;
    return (la_ssize_t)next.length;
}

static la_int64_t seek(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    (void)archive;
    struct reader *reader = context;
    uint64_t base = whence == SEEK_END   ? reader->seekable->size
                    : whence == SEEK_CUR ? reader->source->position
                                         : 0;
    uint64_t position = base + (uint64_t)offset;
    if (position > reader->seekable->size || reader->source->error)
        return ARCHIVE_FATAL;
    origin_close(&reader->copy);
    origin_clone(&reader->copy, reader->seekable, position);
    return (la_int64_t)position;
}

/*
 * Whether the last central directory in the file belongs to this zip. If a zip is cut short,
 * libarchive may find the directory of a zip stored inside it, and silently miss the other members.
 */
static msprint_error *find_directory(const struct origin *zip, bool *found)
{
    enum { SEARCHED = 16 * 1024, END_RECORD = 22, SIZE_AT = 12, LOCATOR_64 = 20 };
    uint64_t start = zip->size > SEARCHED ? zip->size - SEARCHED : 0;
    struct origin copy;
    origin_clone(&copy, zip, start);
    struct text tail = stream_peek(&copy.stream, SEARCHED);
    for (size_t end = tail.length; end >= END_RECORD; end--) {
        size_t at = end - END_RECORD;
        if (!text_starts(text_from(tail, at), TEXT("PK\5\6")))
            continue;
        /* The directory's size and offset, in 32 bits each. */
        uint64_t both = load_little_endian(tail.data + at + SIZE_AT);
        *found = (both >> 32) + (uint32_t)both == start + at ||
                 text_starts(text_from(tail, at - LOCATOR_64), TEXT("PK\6\7"));
        break;
    }
    msprint_error *error = stream_check(&copy.stream);
    origin_close(&copy);
    return error;
}

static msprint_error *explain_failure(const struct reader *reader, bool in_member)
{
    const char *format = reader->is_zip ? "zip" : "tar";
    if (reader->source_ended || (reader->seekable && reader->source->error))
        return error_first(stream_check(reader->source),
                           error_create(ERROR_DAMAGED, "the %s archive is cut short", format));
    const char *cause = reader->call.archive_error_string(reader->archive);
    bool lacks_directory = in_member && reader->is_zip && !reader->seekable;
    return error_create(
        ERROR_CORRUPT, "%s %s archive cannot be %s: %.*s%s",
        in_member ? "this member of the" : "the", format, in_member ? "decoded" : "read",
        TEXT_ARGS(text_trim(text_of(cause ? cause : "it is corrupt"))),
        lacks_directory ? "; some zips can be read only as a file of their own" : "");
}

static msprint_error *read_member(struct stream *stream, char *bytes, size_t size, size_t *got)
{
    struct member *member = (struct member *)stream;
    const struct reader *reader = member->reader;
    while (!member->block.length) {
        const void *block = NULL;
        size_t length = 0;
        la_int64_t offset = 0;
        int status =
            reader->call.archive_read_data_block(reader->archive, &block, &length, &offset);
        if (status == ARCHIVE_EOF)
            return NULL;
        if (status != ARCHIVE_OK)
            return explain_failure(reader, true);
        if (length && offset != member->next_offset)
            return error_create(ERROR_DAMAGED, "the member is a sparse file with a hole in it");
        member->block = (struct text){block, length};
        member->next_offset += (la_int64_t)length;
    }
    *got = text_upto(member->block, size).length;
    memcpy(bytes, member->block.data, *got);
    member->block = text_from(member->block, *got);
    return NULL;
}

/* libarchive stops at the first end mark, and would silently miss an archive that follows it. */
static msprint_error *read_rest(struct reader *reader)
{
    enum { ZIP_MEMBER = 'P' << 24 | 'K' << 16 | 3 << 8 | 4 };
    uint64_t unread =
        reader->supplied_count - (uint64_t)reader->call.archive_filter_bytes(reader->archive, 0);
    struct text rest =
        text_from(reader->supplied,
                  reader->supplied.length - (size_t)number_min(unread, reader->supplied.length));
    uint32_t latest = 0;
    do {
        for (size_t i = 0; i < rest.length; i++) {
            latest = latest << 8 | (unsigned char)rest.data[i];
            if (reader->is_zip ? latest == ZIP_MEMBER : latest != 0)
                return error_create(
                    ERROR_REFUSED,
                    "more follows the end of the %s archive, as when two are joined "
                    "by cat; give each as a file of its own",
                    reader->is_zip ? "zip" : "tar");
        }
        rest = stream_available(reader->source);
        stream_skip(reader->source, rest.length);
    } while (rest.length);
    return stream_check(reader->source);
}

static msprint_error *visit_members(struct reader *reader, archive_visitor *visit, void *context)
{
    if (reader->seekable) {
        reader->call.archive_read_support_format_zip_seekable(reader->archive);
        reader->call.archive_read_set_seek_callback(reader->archive, seek);
    } else if (reader->is_zip) {
        reader->call.archive_read_support_format_zip_streamable(reader->archive);
    } else {
        reader->call.archive_read_support_format_tar(reader->archive);
    }
    if (reader->call.archive_read_open(reader->archive, reader, NULL, supply, NULL) != ARCHIVE_OK)
        return explain_failure(reader, false);
    for (;;) {
        struct archive_entry *entry;
        int status = reader->call.archive_read_next_header(reader->archive, &entry);
        /* libarchive accepts a tar that stops between two members, with no end mark. */
        if (status == ARCHIVE_EOF && (reader->is_zip || !reader->source_ended))
            return reader->seekable ? stream_drain(reader->source, UINT64_MAX) : read_rest(reader);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return explain_failure(reader, false);
        const char *hard_link = reader->call.archive_entry_hardlink(entry);
        const char *link = hard_link ? hard_link : reader->call.archive_entry_symlink(entry);
        if (!link && reader->call.archive_entry_filetype(entry) != AE_IFREG)
            continue;
        const char *path = reader->call.archive_entry_pathname(entry);
        struct member member = {.stream.read = read_member, .reader = reader};
        struct archive_member visited = {path ? path : "?", &member.stream, link,
                                         hard_link != NULL};
        msprint_error *error = visit(context, &visited);
        stream_deinit(&member.stream);
        TRY(error);
    }
}

msprint_error *archive_visit(struct stream *source, const struct origin *seekable,
                             archive_visitor *visit, void *context)
{
    struct reader reader = {.source = source, .is_zip = is_zip(stream_available(source))};
    TRY(library_load(&library, FUNCTIONS(LIBRARY_NAME), &reader.call));
    bool has_directory = false;
    if (reader.is_zip && seekable)
        TRY(find_directory(seekable, &has_directory));
    if (has_directory) {
        origin_clone(&reader.copy, seekable, 0);
        reader.seekable = seekable;
        reader.source = &reader.copy.stream;
    }
    /* libarchive gives paths in the thread's locale, and none if that cannot spell them. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    reader.archive = reader.call.archive_read_new();
    msprint_error *error =
        reader.archive ? visit_members(&reader, visit, context) : error_no_memory();
    reader.call.archive_read_free(reader.archive);
    origin_close(&reader.copy);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return error;
}
#else
msprint_error *archive_visit(struct stream *source, const struct origin *seekable,
                             archive_visitor *visit, void *context)
{
    (void)source, (void)seekable, (void)visit, (void)context;
    return library_not_built(&library, "unpack the file first");
}
#endif
