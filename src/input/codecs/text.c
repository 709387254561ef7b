/* Text as other systems save it: UTF-16 or UTF-32 behind a byte-order mark, and CR line ends. */
#include "input/codec.h"

#include <errno.h>
#include <iconv.h>

static const char *marked_encoding(struct text head)
{
    if (text_starts(head, TEXT("\xff\xfe\0\0")) || text_starts(head, TEXT("\0\0\xfe\xff")))
        return "UTF-32";
    if (text_starts(head, TEXT("\xff\xfe")) || text_starts(head, TEXT("\xfe\xff")))
        return "UTF-16";
    return NULL;
}

static bool has_mark(struct text head)
{
    return marked_encoding(head) != NULL;
}

static msprint_error *begin_unicode(void *state, struct text head)
{
    iconv_t *converter = state;
    *converter = iconv_open("UTF-8", marked_encoding(head));
    return (intptr_t)*converter == -1 ? error_system(errno, "cannot convert to UTF-8") : NULL;
}

static msprint_error *step_unicode(void *state, struct codec_io *io)
{
    char *input = (char *)io->input.data;
    char *output = io->output;
    size_t input_left = io->input.length;
    size_t room = io->room;
    bool invalid = iconv(*(iconv_t *)state, &input, &input_left, &output, &room) == (size_t)-1 &&
                   errno == EILSEQ;
    codec_advance(io, input_left, room);
    return invalid ? error_create(ERROR_DAMAGED, "the text is not the Unicode that its "
                                                 "byte-order mark promises")
                   : NULL;
}

static void end_unicode(void *state)
{
    iconv_close(*(iconv_t *)state);
}

const struct codec codec_unicode = {
    "Unicode", has_mark, .is_text = true, sizeof(iconv_t), begin_unicode, step_unicode, end_unicode,
};

static bool has_only_carriage_returns(struct text head)
{
    if (text_before(head, '\n').length + 1 < head.length)
        return false;
    for (int header_line = 0; header_line < 3; header_line++)
        text_split(&head, '\r');
    return head.length > 0;
}

static msprint_error *begin_nothing(void *state, struct text head)
{
    (void)state, (void)head;
    return NULL;
}

static msprint_error *step_carriage_returns(void *state, struct codec_io *io)
{
    (void)state;
    struct text taken = text_upto(io->input, io->room);
    for (size_t i = 0; i < taken.length; i++)
        io->output[i] = (char)(taken.data[i] == '\r' ? '\n' : taken.data[i]);
    codec_advance(io, io->input.length - taken.length, io->room - taken.length);
    return NULL;
}

const struct codec codec_carriage_returns = {
    "text", has_only_carriage_returns, .is_text = true, 1, begin_nothing, step_carriage_returns,
};
