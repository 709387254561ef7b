#include "parse/foreign.h"

#include "base/buffer.h"

#include <strings.h>

enum { NEAR_START = 512 };

#define CALLGRIND                                                                                  \
    "this is a Callgrind file, not Massif's; read it with callgrind_annotate or KCachegrind "      \
    "(--xtree-memory-file writes Massif's format if its name ends in .ms)"
#define HTML "this is an HTML page, not a profile; download the raw file, or save the page as text"
#define UNPACK(format) "this is " format " data, which msprint does not read; unpack it first"

static const struct {
    const char *start;  /* in any case, after white space */
    const char *nearby; /* within the first NEAR_START bytes */
    const char *description;
} signatures[] = {
    {"# callgrind format", "", CALLGRIND},
    {"version: 1", "\ncreator:", CALLGRIND},
    {"v 1", "\nX ",
     "this is heaptrack's own format; convert it with "
     "'heaptrack_print FILE --print-massif OUT'"},
    {"v 1", "\nx ",
     "this is heaptrack's own format; convert it with "
     "'heaptrack_print FILE --print-massif OUT'"},
    {"\201rforpm\377", "",
     "this is a binary MemProf profile; run again with MEMPROF_OPTIONS=print_text=true and read "
     "that with --input-format=memprof"},
    {"version https://git-lfs", "",
     "this is a Git LFS pointer, not the profile itself; fetch that with 'git lfs pull'"},
    {"<!doctype html", "", HTML},
    {"<html", "", HTML},
    {"\177ELF", "",
     "this is a program, not its profile; make one with "
     "'valgrind --tool=massif PROGRAM' and read the massif.out.PID that it writes"},
    {"\004\"M\030", "", UNPACK("lz4")},
    {"7z\274\257", "", UNPACK("7-Zip")},
    {"Rar!\032", "", UNPACK("RAR")},
    {"LZIP\001", "", UNPACK("lzip")},
    {"\037\235", "", UNPACK("compress (.Z)")},
};

const char *foreign_describe(struct text head)
{
    /* Its usual settings stand in for a magic number. */
    if (text_starts(head, TEXT("]\0\0")))
        return UNPACK("lzma") ", with 'xz -d --format=lzma'";
    head = text_upto(text_trim_start(head), NEAR_START);
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        size_t length = strlen(signatures[i].start);
        if (head.length >= length && strncasecmp(head.data, signatures[i].start, length) == 0 &&
            text_contains(head, text_of(signatures[i].nearby)))
            return signatures[i].description;
    }
    return NULL;
}
