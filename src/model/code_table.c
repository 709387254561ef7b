#include "model/code_table.h"

#include "base/buffer.h"

#include <fnmatch.h>
#include <stdlib.h>

/* The shell's patterns, joined by spaces. */
static const struct {
    enum evidence evidence;
    const char *patterns;
} rows[] = {
    /* Objective-C's blocks, static constructors and Cython's functions */
    {USERS_NAME, "__[0-9]* __static_initialization* __cxx_global_var_init* __pyx_*"},

    /* The C library, the loader, and the tools that replace malloc */
    {NAME, "__* _IO_* _dl_* _nl_* _nss_* _int_* _start (below* sysmalloc* arena_get2 tcache_init "
           "start_thread malloc calloc realloc reallocarray memalign posix_memalign aligned_alloc "
           "valloc mmap mmap64 mremap brk sbrk"},
    {BARE_NAME, "strdup strndup wcsdup asprintf vasprintf getline getdelim fopen fopen64 fdopen "
                "opendir qsort qsort_r setlocale realpath dlopen pthread_create printf vfprintf "
                "clone clone3 puts fwrite fread fgets new_heap alloc_new_heap call_init"},
    {OBJECT, "libc.so* libc-[0-9]* libc.musl* ld-musl* libuClibc* libpthread* libdl.so* "
             "libdl-[0-9]* libm.so* libm-[0-9]* librt.so* librt-[0-9]* libnss_* libresolv* "
             "libgcc_s* vgpreload_* libgomp* libomp* libclang_rt*"},
    {OF_LOADER, "_dl_* __dls* _dlstart* dynlink.c ld-linux* ld-[0-9]* ld-elf* ld-uClibc* "
                "ld-android* ld.so* ld64.so* linker linker64 dyld libdyld* rtld.c rtld-* "
                "dl-init.c dl-load.c dl-deps.c dl-open.c dl-object.c dl-tls.c dl-version.c "
                "dl-minimal* dl-misc.c dl-error* dl-catch.c dl-cache.c dl-close.c dl-lookup.c "
                "dl-reloc.c dl-runtime.c dl-sym.c dl-libc.c dl-map-segments.h dl-find_object.c "
                "dl-sysdep.c dl-hwcaps.c dl-scope.c dl-exception.c dl-trampoline.h"},
    {OF_THREAD_STACK, "allocate_stack pthread_create __pthread_create* _pthread_create"},
    {OF_THREAD_ARENA, "new_heap alloc_new_heap"},
    {OF_GLIBC, "_IO_* __GI_* __libc_* _nl_* _nss_* __nss_* __alloc_dir __gconv* __tz* "
               "__vasprintf* __vfprintf* libc.so.6"},
    {SHARED_SOURCE, "fts.c fts64.c ftw.c glob.c fnmatch* wordexp.c scandir* nftw* fseek* ftell* "
                    "freopen* tmpfile.c tempnam.c setvbuf.c iosetvbuf.c ioseek* iofflush.c "
                    "iopadn.c iofwide.c ioungetc.c iogetw* iovs* oldfmemopen.c wmemstream.c "
                    "obprintf.c perror.c strerror* strsignal.c error.c syslog.c backtrace* "
                    "mntent* fstab.c getXXent* getnssent* getgr* getpw* fgetpwent* fgetgrent* "
                    "initgroups.c getlogin* getutent* utmp* getnameinfo.c gethst* getsrv* "
                    "ifaddrs.c if_index.c gai_* res_* inet_* files-* nscd_* allocate_once.[ch] "
                    "argp-* argz-* envz.c getopt.c getdate.c mktime.c ctime.c strftime* strptime* "
                    "strcoll* strxfrm* mb*towc*.c mbrtoc*.c mblen.c btowc.c wc*tomb*.c wctob.c "
                    "wcsmbsload.[ch] wcsftime* wstrops.c getwc* scanf.c sscanf.c fxprintf.c "
                    "reg-printf.c reg-modifier.c reg-type.c getsp*.c getsg*.c getserv*.c "
                    "getproto.c getprt*.c getnet*.c getusershell.c dns-host.c dynarray-skeleton.c "
                    "timer_routines.c rpmatch.c openpty.c gmon.c iconv.c catgets.c "
                    "open_catalog.c plural* spawn_faction* spawni.c system.c on_exit.c atexit.c "
                    "register-atfork.c sem_open.c sem_routines.c aio_* timer_create.c "
                    "pthread_attr* pthread_getattr_np.c sched_cpualloc.c getsysstats.c ttyname.c "
                    "getdirname.c getpass.c malloc.c arena.c mmap*.c mremap.c brk.c sbrk.c"},
    {HEADER_PATH, "*/sysdeps/*"},

    /* The system libraries of FreeBSD, macOS and Android */
    {OBJECT, "libthr.so* libsys.so* libcxxrt* libsystem_* libSystem* libobjc* libdispatch* "
             "Foundation CoreFoundation liblog.so libutils.so"},
    {SOURCE, "dlopen.c dlerror.c dlsym.c strdup.c strndup.c wcsdup.c asprintf* vasprintf* "
             "vfprintf* vfscanf* vsnprintf* vdprintf.c printf.c fprintf.c printf_fp.c "
             "printf_chk.c printf_buffer* fprintf_chk.c iofopen* iofdopen.c iopopen.c "
             "iogetdelim.c iogetline.c iofgets* iofread* iofwrite* ioputs.c iofputs* getline.c "
             "filedoalloc.c wfiledoalloc.c genops.c wgenops.c fileops.c wfileops.c strops.c "
             "memstream.c fmemopen.c putchar.c getchar.c getc.c putc.c fputc.c isoc99_* isoc23_* "
             "opendir.c fdopendir.c scandir-tail* scandir64* msort.c qsort.c tsearch.c hsearch* "
             "regcomp.c regexec.c regex_internal.c obstack.c setlocale.c newlocale.c duplocale.c "
             "loadlocale.c loadarchive.c findlocale.c localealias.c l10nflist.c loadmsgcat.c "
             "finddomain.c dcigettext.c bindtextdom.c textdomain.c gconv* iconv_open.c tzset.c "
             "tzfile.c localtime.c setenv.c putenv.c getcwd.c canonicalize.c getaddrinfo.c "
             "check_pf.c getXXbyYY* nsswitch.c nss_* resolv_* res_init.c alloc_buffer* "
             "scratch_buffer* dynarray_emplace* dynarray_resize* allocatestack.c pthread_create.c "
             "pthread_setspecific.c pthread_once.c clone.S clone3.S cxa_atexit.c cxa_thread* "
             "morecore.c libc-start.c libc_start* vg_replace_* emutls.c unwind-dw2* libgcov*"},
    {HEADER, "stdio.h stdio2.h stdlib.h *_fortified.h rtld-malloc.h mm_malloc.h"},

    /* libstdc++ and libc++. A header with no dot in its name is theirs too. */
    {NAME, "std::* operator?new* _Unwind_* _ZSt* _ZNSt* _ZNKSt* _ZN9__gnu_cxx* "
           "_GLOBAL__sub_I_eh_alloc*"},
    {INLINED_NAME, "_M_* _S_*"},
    {OBJECT, "libstdc++* libc++* libunwind*"},
    {SOURCE, "eh_alloc.cc eh_globals.cc new_op.cc new_opv.cc new_opnt.cc new_opa.cc"},
    {HEADER, "stl_* __* basic_string* cow_string.h new_allocator.h alloc_traits.h allocated_ptr.h "
             "allocator_traits.h aligned_buffer.h hashtable_policy.h unordered_map.h "
             "unordered_set.h unique_ptr.h shared_ptr* std_function.h std_thread.h invoke.h "
             "forward_list.h regex_*.h string_conversions.h char_traits.h valarray_* fs_path.h "
             "ranges_* predefined_ops.h node_handle.h refwrap.h gthr-* ostream_insert.h "
             "uses_allocator* construct_at.h uninitialized_algorithms.h compressed_pair.h "
             "allocate_at_least.h temporary_buffer.h vector_bool.h"},
    {HEADER_PATH, "*/include/c++/*"},
    {COMMON_HEADER, "*.tcc allocator.h allocate.h hashtable.h function.h vector.h regex.h move.h "
                    "copy.h charconv.h memory_resource.h stable_sort.h for_each.h transform.h"},

    /* Rust's standard library. Its own frames, and those of older compilers, have bare files. */
    {RUST_NAME, "alloc::* core::* hashbrown::* panic_unwind::* rustc_demangle::* gimli::* "
                "addr2line::*"},
    {RUST_GENERIC, "*as?alloc::*Spec* *as?core::*Spec* *as?::* *as?core::ops::function::* "
                   "*::Into>::into *::ToString>::to_string *::ToOwned>::to_owned "
                   "*::Iterator>::collect *::Iterator>::*fold *::Iterator>::*for_each"},
    {NAME, "_ZN5alloc* _ZN4core* _ZN3std* _ZN9hashbrown*"}, /* Valgrind left them mangled */
    {OBJECT, "libstd-*"},
    {HEADER_PATH, "library/* */rustc/* */rustlib/* */hashbrown-*"},
    {COMMON_HEADER_PATH, "src/raw/* src/raw.rs src/map.rs src/set.rs src/table.rs "
                         "src/rustc_entry.rs mod.rs alloc.rs raw_vec.rs vec.rs spec_*.rs boxed.rs "
                         "string.rs str.rs slice.rs borrow.rs rc.rs sync.rs map.rs set.rs node.rs "
                         "entry.rs rustc_entry.rs iterator.rs collect.rs function.rs option.rs "
                         "result.rs fmt.rs linked_list.rs bufreader.rs bufwriter.rs buffer.rs"},

    /* Fortran */
    {NAME, "_gfortran* _Fortran* Fortran::runtime::* for_alloc* for__* GOMP_* gomp_*"},
    {OBJECT, "libgfortran* libquadmath* libflang* libFortran* libifcore*"},

    /* Go, Zig and Ada */
    {NAME, "runtime.*"},
    {GO_NAME, "runtime/* internal/* reflect.* sync.* sync/* syscall.* os.* io.* bufio.* bytes.* "
              "strings.* strconv.* fmt.* slices.* maps.* sort.* errors.* time.* context.* "
              "container/* unicode/* math/*"},
    {THIRD_PARTY_NAME, "encoding/* compress/* crypto/* net/* regexp/* text/* html/* database/*"},
    {ZIG_NAME, "heap.* mem.* array_list.* hash_map.* array_hash_map.* multi_array_list.* fmt.* "
               "Io.* io.* fs.* Thread.* start.* process.* debug.* json.*"},
    {SOURCE, "Allocator.zig array_list.zig hash_map.zig start.zig arena_allocator.zig "
             "[agis]-*.ad[bs]"},
    {NAME, "ada.* system.* gnat.*"},
    {OBJECT, "libgnat* libgnarl* libgo.so*"},

    /* Qt. Its classes, such as QString, are known by their shape, in code.c. */
    {NAME, "Qt::* QIODevice::* QtPrivate::* QtSharedPointer::* QtConcurrent::* qMalloc* qRealloc* "
           "qstrdup"},
    {OBJECT, "libQt*"},
    {SOURCE, "qarraydata.cpp qmalloc.cpp qstring.cpp qbytearray.cpp qlist.cpp qhash.cpp "
             "qeventdispatcher* qjpeghandler.cpp qpnghandler.cpp"},
    {HEADER, "qarraydata* qvector.h qlist.h qstring*.h qbytearray.h qhash.h qmap.h qset.h "
             "qqueue.h qstack.h qvarlengtharray.h qshared*.h qscopedpointer.h qobject*.h "
             "qvariant.h qmetatype.h qcontainer*.h"},

    /* GLib */
    {NAME, "g_malloc* g_realloc* g_try_malloc* g_slice_* g_strdup* g_strndup g_memdup* g_array_* "
           "g_ptr_array_* g_byte_array_* g_hash_table_* g_list_* g_slist_* g_queue_* g_string_* "
           "g_tree_* g_type_* g_object_*"},
    {OBJECT, "libglib-* libgobject-* libgio-* libglibmm*"},
    {SOURCE, "gmem.c gslice.c ghash.c garray.c glist.c gslist.c gqueue.c gstring.c gstrfuncs.c "
             "gprintf.c gtree.c gquark.c gdataset.c gtype.c gobject.c gsignal.c gclosure.c"},

    /* Boost, Abseil and Eigen */
    {NAME, "boost::* absl::* Eigen::*"},
    {OBJECT, "libboost_* libabsl_*"},
    {HEADER, "new_allocator.hpp allocator_traits.hpp allocator_access.hpp make_shared_object.hpp "
             "multi_index_container.hpp ord_index_*.hpp *ed_index.hpp index_base.hpp "
             "ptree_implementation.hpp shared_count.hpp operator_new_helpers.hpp "
             "node_alloc_holder.hpp raw_hash_* container_memory.h flat_hash_* node_hash_* "
             "inlined_vector.h DenseStorage.h PlainObjectBase.h AssignEvaluator.h "
             "CompressedStorage.h"},
    {HEADER_PATH, "*/boost/* */absl/* */Eigen/*"},
    {COMMON_HEADER, "vector.hpp flat_map.hpp flat_tree.hpp unordered_map.hpp implementation.hpp "
                    "adjacency_list.hpp object_pool.hpp split.hpp iter_split.hpp iter_find.hpp "
                    "fca.hpp btree.h btree_container.h Memory.h Matrix.h Array.h SparseMatrix.h"},

    {RUNTIME_PATH, "/usr/include/* /usr/lib* /usr/local/include/* /usr/src/debug/* /usr/src/lib* "
                   "*libc* *Libc* *glib* *musl* *bionic* *valgrind* *coregrind* *gcc* *llvm* "
                   "*clang* *compiler-rt* *c++* *sysroot* *[Qq]t* *boost* *absl* *[Ee]igen* "
                   "*rust* *zig* *gnat* *adainclude*"},

    /* Other people's libraries. Massif seldom records a path, so the commonest go by name too. */
    {SYSTEM_PATH, "/usr/* /lib* /bin/* /sbin/* /System/* /system/* /apex/* /snap/* /nix/store/* "
                  "/gnu/store/* /opt/homebrew/* /opt/local/* */site-packages/* *conda*/lib/* "
                  "*mamba*/lib/* */.conan* */vcpkg* */spack/*"},
    {THIRD_PARTY_PATH, "/usr/include/* /usr/local/include/* /usr/src/debug/* /usr/share/* "
                       "/nix/store/* */.cargo/* */cargo/registry/* */pkg/mod/* */_deps/* "
                       "*/third_party/* */vendor/* */.conan* */vcpkg* *conda*/include/* "
                       "*gl_any*.h *gl_*list.[ch] *gl_*set.[ch] *gl_*map.[ch]"},
    {THIRD_PARTY_NAME, "nlohmann::* rapidjson::* fmt::v[0-9]* spdlog::* google::protobuf::* "
                       "tbb::* serde::* serde_json::* indexmap::* smallvec::* regex_automata::* "
                       "tokio::*"},
};

/* Patterns are listed by their first byte, or as ANY_BYTE if that is a wildcard. */
enum { ANY_BYTE = 32 };

struct code_table {
    uint16_t firsts[EVIDENCE_KINDS][ANY_BYTE + 1]; /* numbers of patterns, which start at 1 */
    struct code_pattern {
        const char *start;
        uint8_t length;
        uint8_t plain_length; /* of its first letters, after any star, up to a wildcard */
        uint16_t next;
    } patterns[];
};

msprint_error *code_table_create(struct code_table **table)
{
    size_t most = 1;
    for (size_t row = 0; row < COUNT_OF(rows); row++)
        most += strlen(rows[row].patterns) / 2 + 1;
    if (!(*table = malloc(sizeof **table + most * sizeof *(*table)->patterns)))
        return error_no_memory();
    memset((*table)->firsts, 0, sizeof(*table)->firsts);
    uint16_t count = 0;
    for (size_t row = 0; row < COUNT_OF(rows); row++)
        for (struct text rest = text_of(rows[row].patterns); rest.length;) {
            struct text pattern = text_split(&rest, ' ');
            char byte = pattern.data[0];
            size_t list = byte == '*' || byte == '[' ? ANY_BYTE : (uint8_t)byte % ANY_BYTE;
            uint16_t *first = &(*table)->firsts[rows[row].evidence][list];
            (*table)->patterns[++count] = (struct code_pattern){
                pattern.data, (uint8_t)pattern.length,
                (uint8_t)strcspn(pattern.data + (byte == '*'), " *?["), *first};
            *first = count;
        }
    return NULL;
}

/* fnmatch is slow, so it sees only the patterns whose first letters fit. */
static bool matches(const struct code_pattern *pattern, struct text subject)
{
    bool is_anchored = pattern->start[0] != '*';
    struct text plain = {pattern->start + !is_anchored, pattern->plain_length};
    if (is_anchored ? !text_starts(subject, plain) : !text_contains(subject, plain))
        return false;
    char whole[UINT8_MAX + 1] = "";
    return fnmatch(memcpy(whole, pattern->start, pattern->length), subject.data, 0) == 0;
}

bool code_table_has(const struct code_table *table, enum evidence evidence, struct text subject)
{
    const size_t lists[] = {(uint8_t)subject.data[0] % ANY_BYTE, ANY_BYTE};
    for (size_t i = 0; subject.length && i < COUNT_OF(lists); i++)
        for (size_t at = table->firsts[evidence][lists[i]]; at; at = table->patterns[at].next)
            if (matches(&table->patterns[at], subject))
                return true;
    return false;
}
