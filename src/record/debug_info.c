/*
 * A unit of the DWARF is read only if its ranges hold an address, and then once for all of them:
 * the walk notes each inlined call that holds one. The innermost call's place is in the line table,
 * and each call states its place in the next one out. libdw's dwarf_getscopes would walk the unit
 * again for each address, and needs .debug_aranges, which clang does not write.
 */
#include "record/debug_info.h"

#include "base/library.h"

#ifdef HAVE_DW
#include "base/buffer.h"
#include "record/process.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

/* libelf's are found through libdw, which links it. */
#define DW_FUNCTIONS(X)                                                                            \
    X(elf_version)                                                                                 \
    X(elf_begin)                                                                                   \
    X(elf_end)                                                                                     \
    X(elf_rawfile)                                                                                 \
    X(gelf_getphdr)                                                                                \
    X(dwelf_elf_gnu_debuglink)                                                                     \
    X(dwarf_begin_elf)                                                                             \
    X(dwarf_end)                                                                                   \
    X(dwarf_nextcu)                                                                                \
    X(dwarf_offdie)                                                                                \
    X(dwarf_cu_getdwarf)                                                                           \
    X(dwarf_diecu)                                                                                 \
    X(dwarf_child)                                                                                 \
    X(dwarf_siblingof)                                                                             \
    X(dwarf_dieoffset)                                                                             \
    X(dwarf_tag)                                                                                   \
    X(dwarf_ranges)                                                                                \
    X(dwarf_diename)                                                                               \
    X(dwarf_attr)                                                                                  \
    X(dwarf_attr_integrate)                                                                        \
    X(dwarf_formstring)                                                                            \
    X(dwarf_formudata)                                                                             \
    X(dwarf_formref_die)                                                                           \
    X(dwarf_getsrcfiles)                                                                           \
    X(dwarf_filesrc)                                                                               \
    X(dwarf_getsrc_die)                                                                            \
    X(dwarf_linesrc)                                                                               \
    X(dwarf_lineno)

struct libdw {
    DW_FUNCTIONS(LIBRARY_POINTER)
};

/* Bounds on what a file may nest: entries, references between them, and the scopes of a name. */
enum { MOST_DEPTH = 512, MOST_REFERENCES = 8, MOST_SCOPES = 32 };

struct call {
    Dwarf_Die die;
    size_t outer; /* the number, from 1, of the call that it is within; 0 for none */
};

struct children {
    Dwarf_Off *offsets;
    size_t count;
    size_t capacity;
};

#define VISITED SIZE_MAX

struct search {
    struct libdw dw;
    const struct debug_info_query *query;
    uint64_t bias;
    size_t *innermost; /* by address: the number of a call in this unit, 0, or VISITED */
    struct call *calls;
    size_t call_count;
    size_t call_capacity;
    Dwarf *dwarf;
    struct intern scopes;      /* the entries whose children were listed */
    struct children *children; /* by scope */
    size_t scope_capacity;
    struct intern names;
};

/* The index of the first address that is not below this one of the file's. */
static size_t first_from(const struct search *search, uint64_t address)
{
    size_t low = 0;
    for (size_t high = search->query->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (search->query->addresses[middle] < address + search->bias)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Whether the entry holds an address that is still wanted. Each such gets the call, unless 0. */
static bool claim(struct search *search, Dwarf_Die *die, size_t call)
{
    bool holds = false;
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t at = 0; (at = search->dw.dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        /* The linker leaves the code that it discarded at 0. */
        for (size_t i = first_from(search, start), last = first_from(search, end);
             start && i < last; i++) {
            if (search->innermost[i] == VISITED)
                continue;
            holds = true;
            if (call)
                search->innermost[i] = call;
        }
    }
    return holds;
}

static bool is_class(int tag)
{
    return tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
           tag == DW_TAG_enumeration_type;
}

/*
 * Moves past an entry and its children, and returns the depth there; 0 at the end of the unit. LLVM
 * writes no links to siblings, so asking each parent for its own would read its children again.
 * Instead we count the null entries that end the lists, where libdw says that the last child ends.
 */
static size_t pass_over(const struct search *search, Dwarf_Die *die, size_t depth, Dwarf_Off end)
{
    Dwarf_Die next;
    int result = search->dw.dwarf_siblingof(die, &next);
    if (result == 0)
        *die = next;
    if (result <= 0 || !next.addr)
        return result == 0 ? depth : 0;
    const char *byte = next.addr;
    Dwarf_Off offset =
        search->dw.dwarf_dieoffset(die) + (Dwarf_Off)(byte - (const char *)die->addr);
    for (; depth && offset < end && !*byte; byte++, offset++)
        depth--;
    return offset < end && search->dw.dwarf_offdie(search->dwarf, offset, die) ? depth : 0;
}

/* Every function is entered, since gcc puts the methods of a local class inside its function. */
static msprint_error *find_calls(struct search *search, Dwarf_Die *unit, Dwarf_Off end)
{
    const struct libdw *dw = &search->dw;
    size_t outers[MOST_DEPTH] = {0};
    Dwarf_Die die;
    search->call_count = 0;
    for (size_t depth = dw->dwarf_child(unit, &die) == 0; depth;) {
        size_t within = outers[depth - 1];
        bool enters = dw->dwarf_tag(&die) != DW_TAG_inlined_subroutine;
        if (!enters && claim(search, &die, search->call_count + 1)) {
            if (!ARRAY_RESERVE(search->calls, search->call_capacity, search->call_count + 1))
                return error_no_memory();
            search->calls[search->call_count++] = (struct call){die, within};
            within = search->call_count;
            enters = true;
        }
        Dwarf_Die child;
        if (enters && depth < MOST_DEPTH && dw->dwarf_child(&die, &child) == 0) {
            outers[depth++] = within;
            die = child;
        } else {
            depth = pass_over(search, &die, depth, end);
        }
    }
    return NULL;
}

/* The entry that stands in the function's own scope. */
static Dwarf_Die declaration_of(const struct libdw *dw, Dwarf_Die die)
{
    for (size_t i = 0; i < MOST_REFERENCES; i++) {
        Dwarf_Attribute link;
        Dwarf_Die next;
        if (!(dw->dwarf_attr(&die, DW_AT_abstract_origin, &link) ||
              dw->dwarf_attr(&die, DW_AT_specification, &link)) ||
            !dw->dwarf_formref_die(&link, &next))
            break;
        die = next;
    }
    return die;
}

/* Listed once, since a unit or a namespace can have very many. */
static msprint_error *children_of(struct search *search, Dwarf_Die die, struct children **children)
{
    const struct libdw *dw = &search->dw;
    size_t known = search->scopes.count;
    uint32_t number;
    if (!ARRAY_RESERVE_ZEROED(search->children, search->scope_capacity, known + 1))
        return error_no_memory();
    TRY(intern_add(&search->scopes, (struct text){(const char *)&die.addr, sizeof die.addr},
                   &number));
    struct children *list = *children = &search->children[number];
    for (bool has_more = number == known && dw->dwarf_child(&die, &die) == 0; has_more;
         has_more = dw->dwarf_siblingof(&die, &die) == 0) {
        if (!ARRAY_RESERVE(list->offsets, list->capacity, list->count + 1))
            return error_no_memory();
        list->offsets[list->count++] = dw->dwarf_dieoffset(&die);
    }
    return NULL;
}

/* Entries do not know their parents, so go down from the unit by offsets. Outermost first. */
static msprint_error *find_parents(struct search *search, Dwarf_Die *die, Dwarf_Die *parents,
                                   size_t *count)
{
    const struct libdw *dw = &search->dw;
    Dwarf_Off wanted = dw->dwarf_dieoffset(die);
    Dwarf_Die here;
    *count = 0;
    /* dwz moves shared entries to another file, so the unit says whose offsets these are. */
    Dwarf *dwarf = dw->dwarf_cu_getdwarf(die->cu);
    for (bool is_found = dw->dwarf_diecu(die, &here, NULL, NULL);
         is_found && *count < MOST_SCOPES;) {
        struct children *children;
        TRY(children_of(search, here, &children));
        size_t after = children->count;
        while (after && children->offsets[after - 1] > wanted)
            after--;
        is_found = after && children->offsets[after - 1] != wanted &&
                   dw->dwarf_offdie(dwarf, children->offsets[after - 1], &here);
        if (is_found)
            parents[(*count)++] = here;
    }
    return NULL;
}

/* As the demangler would give it; NULL for what is no part of a name, such as a block. */
static const char *scope_name(const struct libdw *dw, Dwarf_Die *scope, const char *member)
{
    int tag = dw->dwarf_tag(scope);
    const char *name = dw->dwarf_diename(scope);
    if (tag == DW_TAG_namespace || tag == DW_TAG_module)
        return name ? name : "(anonymous namespace)";
    if (!is_class(tag) && tag != DW_TAG_subprogram)
        return NULL;
    if (name)
        return name;
    return text_starts(text_of(member), TEXT("operator()")) ? "{lambda}" : "{unnamed type}";
}

/* Adds a function's scopes to its name, which is the one in the list so far. Innermost first. */
static msprint_error *list_scopes(struct search *search, Dwarf_Die function, const char **names,
                                  size_t *count)
{
    const struct libdw *dw = &search->dw;
    /* A local class is in its function's definition, which is apart from that function's scope. */
    for (bool is_local = true; is_local;) {
        Dwarf_Die parents[MOST_SCOPES];
        Dwarf_Attribute unused;
        size_t depth;
        function = declaration_of(dw, function);
        TRY(find_parents(search, &function, parents, &depth));
        bool is_method = depth && is_class(dw->dwarf_tag(&parents[depth - 1]));
        /* A public function with no linkage name is extern "C", whatever namespace it is in. */
        if (*count == 1 && !is_method && dw->dwarf_attr(&function, DW_AT_external, &unused))
            break;
        for (is_local = false; depth-- && !is_local && *count < MOST_SCOPES;) {
            function = parents[depth];
            is_local = dw->dwarf_tag(&function) == DW_TAG_subprogram;
            if (is_local && !is_method)
                return NULL; /* the symbol of a nested function in C or Fortran is bare */
            names[*count] = scope_name(dw, &function, names[*count - 1]);
            *count += names[*count] != NULL;
        }
    }
    return NULL;
}

/* gcc gives no linkage name to what is static, local, or in an anonymous namespace. */
static msprint_error *name_in_scopes(struct search *search, Dwarf_Die *call,
                                     struct inlined_frame *frame)
{
    const char *names[MOST_SCOPES] = {frame->bare_name.data};
    size_t count = 1;
    TRY(list_scopes(search, *call, names, &count));
    struct buffer whole = {0};
    while (count--)
        buffer_format(&whole, "%s%s", names[count], count ? "::" : "");
    frame->symbol = buffer_text(&whole);
    msprint_error *error =
        whole.failed ? error_no_memory() : intern_keep(&search->names, &frame->symbol);
    buffer_deinit(&whole);
    return error;
}

static struct text text_or_empty(const char *string)
{
    return text_of(string ? string : "");
}

static msprint_error *name_frame(struct search *search, Dwarf_Die *call,
                                 struct inlined_frame *frame)
{
    const struct libdw *dw = &search->dw;
    Dwarf_Attribute linkage;
    frame->bare_name = text_or_empty(dw->dwarf_diename(call));
    frame->symbol = TEXT("");
    if (dw->dwarf_attr_integrate(call, DW_AT_linkage_name, &linkage) ||
        dw->dwarf_attr_integrate(call, DW_AT_MIPS_linkage_name, &linkage))
        frame->symbol = text_or_empty(dw->dwarf_formstring(&linkage));
    else if (frame->bare_name.length)
        return name_in_scopes(search, call, frame);
    return NULL;
}

/* 0 if it has none. */
static uint64_t number_of(const struct libdw *dw, Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    return dw->dwarf_formudata(dw->dwarf_attr(die, name, &attribute), &value) == 0 ? value : 0;
}

static msprint_error *visit_address(struct search *search, Dwarf_Die *unit, size_t index)
{
    const struct libdw *dw = &search->dw;
    Dwarf_Line *row = dw->dwarf_getsrc_die(unit, search->query->addresses[index] - search->bias);
    Dwarf_Files *files;
    int row_line;
    if (!row || dw->dwarf_lineno(row, &row_line) != 0 ||
        dw->dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return NULL;
    const char *file = dw->dwarf_linesrc(row, NULL, NULL);
    uint64_t line = (uint64_t)row_line;
    struct inlined_frame frames[MOST_DEPTH];
    size_t count = 0;
    for (size_t each = search->innermost[index]; each; each = search->calls[each - 1].outer) {
        Dwarf_Die *call = &search->calls[each - 1].die;
        frames[count] = (struct inlined_frame){.file = text_or_empty(file), .line = line};
        TRY(name_frame(search, call, &frames[count++]));
        file = dw->dwarf_filesrc(files, (size_t)number_of(dw, call, DW_AT_call_file), NULL, NULL);
        line = number_of(dw, call, DW_AT_call_line);
    }
    return search->query->visit(search->query->context, index, frames, count);
}

static msprint_error *visit_units(struct search *search)
{
    const struct libdw *dw = &search->dw;
    size_t header_size;
    for (Dwarf_Off start = 0, end;
         dw->dwarf_nextcu(search->dwarf, start, &end, &header_size, NULL, NULL, NULL) == 0;
         start = end) {
        Dwarf_Die unit;
        if (!dw->dwarf_offdie(search->dwarf, start + header_size, &unit) ||
            !claim(search, &unit, 0))
            continue;
        TRY(find_calls(search, &unit, end));
        /* Each unit that used a template may claim the one copy of it, so mark what is done. */
        for (size_t i = 0; i < search->query->count; i++) {
            if (!search->innermost[i] || search->innermost[i] == VISITED)
                continue;
            TRY(visit_address(search, &unit, i));
            search->innermost[i] = VISITED;
        }
    }
    return NULL;
}

struct elf_file {
    int fd;
    Elf *elf; /* NULL if it could not be opened; libelf takes that everywhere */
};

static struct elf_file elf_file_open(const struct libdw *dw, const char *path)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    return (struct elf_file){fd, fd < 0 ? NULL : dw->elf_begin(fd, ELF_C_READ_MMAP, NULL)};
}

static void elf_file_close(const struct libdw *dw, struct elf_file file)
{
    dw->elf_end(file.elf);
    if (file.fd >= 0)
        close(file.fd);
}

/* Asked first, since opening the DWARF unpacks it if it is compressed. */
static bool has_wanted_code(const struct search *search, Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; search->dw.gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
            first_from(search, segment.p_vaddr) <
                first_from(search, segment.p_vaddr + segment.p_memsz))
            return true;
    return false;
}

/* The file that .gnu_debuglink names. As in Valgrind, one from another build is passed over. */
static struct elf_file open_debug_file(const struct libdw *dw, const char *path, Elf *elf)
{
    static const char *const places[] = {"", ".debug/"};
    GElf_Word checksum;
    const char *link = dw->dwelf_elf_gnu_debuglink(elf, &checksum);
    struct text folder = text_upto(text_of(path), text_find_last(text_of(path), '/') + 1);
    for (size_t i = 0; link && i < COUNT_OF(places); i++) {
        struct elf_file file =
            elf_file_open(dw, path_format("%.*s%s%s", TEXT_ARGS(folder), places[i], link).string);
        size_t size;
        const char *bytes = dw->elf_rawfile(file.elf, &size);
        if (bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum)
            return file;
        elf_file_close(dw, file);
    }
    return (struct elf_file){.fd = -1};
}

/* The link comes first, since libdw takes a stripped object that has kept only .debug_frame. */
static msprint_error *visit_object(struct search *search, const char *path, Elf *elf)
{
    const struct libdw *dw = &search->dw;
    struct elf_file apart = open_debug_file(dw, path, elf);
    search->dwarf = dw->dwarf_begin_elf(apart.elf ? apart.elf : elf, DWARF_C_READ, NULL);
    msprint_error *error = search->dwarf ? visit_units(search) : NULL;
    dw->dwarf_end(search->dwarf);
    elf_file_close(dw, apart);
    return error;
}

msprint_error *debug_info_visit(struct object object, const struct debug_info_query *query)
{
    struct search search = {.query = query, .bias = object.bias};
    TRY(library_load(&(struct library)LIBRARY_DW, DW_FUNCTIONS(LIBRARY_NAME), &search.dw));
    search.dw.elf_version(EV_CURRENT);
    struct elf_file file = elf_file_open(&search.dw, object.path);
    msprint_error *error = NULL;
    if (file.elf && has_wanted_code(&search, file.elf)) {
        search.innermost = calloc(query->count, sizeof *search.innermost);
        error = search.innermost ? visit_object(&search, object.path, file.elf) : error_no_memory();
    }
    elf_file_close(&search.dw, file);
    for (size_t i = 0; i < search.scopes.count; i++)
        free(search.children[i].offsets);
    intern_deinit(&search.scopes);
    intern_deinit(&search.names);
    free(search.children);
    free(search.calls);
    free(search.innermost);
    return error;
}
#else
msprint_error *debug_info_visit(struct object object, const struct debug_info_query *query)
{
    (void)object;
    (void)query;
    return library_not_built(&(struct library)LIBRARY_DW, "keep Valgrind's names");
}
#endif
