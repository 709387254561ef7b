dnl Writes config.mk, which the Makefile includes. Out of tree, it also links the Makefile in.
AC_PREREQ([2.69])
AC_INIT([msprint],
        m4_esyscmd_s([sed -n 's/^.define MSPRINT_VERSION "\(.*\)"/\1/p' include/msprint.h]))
AC_CONFIG_SRCDIR([include/msprint.h])

dnl Autoconf splits the prefix into words to find config.site, and would run the first as a script.
m4_divert_text([PARSE_ARGS], [AS_CASE([$prefix], [*' '* | *'	'*], [: "${CONFIG_SITE:=/dev/null}"])])

AC_PROG_CC
AC_CHECK_TOOL([AR], [ar])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AC_CHECK_TOOL([STRIP], [strip])
AC_CHECK_TOOL([PKG_CONFIG], [pkg-config], [false])

CPPFLAGS="$CPPFLAGS $($PKG_CONFIG --cflags zlib 2>/dev/null)"
AC_CHECK_HEADER([zlib.h], [], [AC_MSG_ERROR([zlib is required; `make setup` installs it])])

dnl MSPRINT_OPTIONAL(NAME, option, what it supports), for each row of src/libraries.txt
AC_DEFUN([MSPRINT_OPTIONAL], [
    AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [no $3 support (default: if it is found)])])
    AC_MSG_CHECKING([for $3 support])
    found=$(LIBRARY_ROW=$1 WITH_$1=$with_$2 PKG_CONFIG=$PKG_CONFIG \
        sh "$srcdir/src/libraries.sh" $CC $CPPFLAGS $CFLAGS $LDFLAGS) ||
        AC_MSG_ERROR([--with-$2 cannot be met])
    AS_CASE([$found], [*HAVE_$1*], [found=yes], [found=no])
    AC_MSG_RESULT([$found])
    CHOICES="$CHOICES
WITH_$1 = $found"
])
m4_esyscmd([awk '/^[A-Z]/ { call = "MSPRINT_OPTIONAL(" $1 ", " $2 ","
    for (i = 9; i <= NF; i++) call = call " " $i
    print call ")" }' src/libraries.txt])
AC_SUBST([CHOICES])

dnl MSPRINT_COMPLETION(shell, its folder under datarootdir)
AC_DEFUN([MSPRINT_COMPLETION], [
    AC_ARG_VAR([$1completiondir], [completions for $1 (default: DATAROOTDIR/$2)])
    test -n "$$1completiondir" || $1completiondir='${datarootdir}/$2'
])
MSPRINT_COMPLETION([bash], [bash-completion/completions])
MSPRINT_COMPLETION([zsh], [zsh/site-functions])
MSPRINT_COMPLETION([fish], [fish/vendor_completions.d])

dnl Of all that make would act on in a folder's name, only ${prefix} and its like are meant.
for folder in prefix exec_prefix bindir libdir includedir datarootdir mandir \
    bashcompletiondir zshcompletiondir fishcompletiondir; do
    eval "value=\$$folder"
    value=$(printf '%s\n' "$value" | sed ['s/[$]/&&/g; s/[$][$]{/${/g; s/\\/&$()/g; s/#/\\&/g'])
    eval "$folder=\$value"
done

AC_CONFIG_FILES([config.mk:src/config.mk.in])
AS_IF([test "$srcdir" != .], [AC_CONFIG_LINKS([Makefile:Makefile])])
AC_OUTPUT
