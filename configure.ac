dnl Writes config.mk, which the Makefile includes. Out of tree, it also links the Makefile in.
AC_PREREQ([2.69])
AC_INIT([msprint],
        m4_esyscmd_s([sed -n 's/^.define MSPRINT_VERSION "\(.*\)"/\1/p' include/msprint.h]))
AC_CONFIG_SRCDIR([include/msprint.h])

AC_PROG_CC
AC_CHECK_TOOL([AR], [ar])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AC_CHECK_TOOL([PKG_CONFIG], [pkg-config], [false])

for module in zlib libzstd liblzma libarchive libisal; do
    CPPFLAGS="$CPPFLAGS $($PKG_CONFIG --cflags $module 2>/dev/null)"
done

AC_CHECK_HEADER([zlib.h], [], [AC_MSG_ERROR([zlib is required; `make setup` installs it])])

dnl MSPRINT_OPTIONAL(name, VARIABLE, header, purpose)
AC_DEFUN([MSPRINT_OPTIONAL], [
    AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do not $4 (default: if it is found)])])
    WITH_$2=no
    AS_IF([test "x$with_$1" != xno], [AC_CHECK_HEADER([$3], [WITH_$2=yes])])
    AS_IF([test "x$with_$1" = xyes && test $WITH_$2 = no],
          [AC_MSG_ERROR([--with-$1 was given, but $3 was not found])])
    AC_SUBST([WITH_$2])
])
MSPRINT_OPTIONAL([zstd], [ZSTD], [zstd.h], [read zstd files with libzstd])
MSPRINT_OPTIONAL([xz], [XZ], [lzma.h], [read xz files with liblzma])
MSPRINT_OPTIONAL([bzip2], [BZIP2], [bzlib.h], [read bzip2 files with libbz2])
MSPRINT_OPTIONAL([libarchive], [ARCHIVE], [archive.h], [read tar and zip with libarchive])
MSPRINT_OPTIONAL([isal], [ISAL], [isa-l/igzip_lib.h], [inflate gzip faster with ISA-L])

AC_CONFIG_FILES([config.mk:src/config.mk.in])
AS_IF([test "$srcdir" != .], [AC_CONFIG_LINKS([Makefile:Makefile])])
AC_OUTPUT
