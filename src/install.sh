#!/bin/sh
# install.sh install|install-strip|install-ms_print|uninstall
# The Makefile exports the folders, so that no character in their names means anything to make or
# to a shell. Nothing is written in the source or the build.
# shellcheck disable=SC2154 # those variables
set -eu
action=$1

# place PATH: where it goes. Some shells leave the ~ of `make prefix=~/local` to us.
place() {
    case $1 in
    \~/*) printf '%s\n' "$DESTDIR$HOME${1#?}" ;;
    *) printf '%s\n' "$DESTDIR$1" ;;
    esac
}

# file MODE FROM TO
file() {
    to=$(place "$3")
    if [ "$action" = uninstall ]; then
        rm -f -- "$to"
        return
    fi
    printf 'installing %s\n' "$to"
    [ -d "${to%/*}" ] || $INSTALL -d -- "${to%/*}"
    $INSTALL -m "$1" -- "$2" "$to"
    [ -z "$WANTS_STRIP" ] || [ "$1" != 755 ] || $STRIP "$to"
}

# link TARGET NAME
link() {
    rm -f -- "$(place "$2")"
    [ "$action" = uninstall ] || ln -s -- "$1" "$(place "$2")"
}

pkg_config_file() {
    printf '%s\n' "prefix=$(DESTDIR='' place "$prefix")" "libdir=$(DESTDIR='' place "$libdir")" \
        "includedir=$(DESTDIR='' place "$includedir")" | sed "s/[[:blank:]\"'#\\\\]/\\\\&/g"
    cat <<END

Name: msprint
Description: Read and render the heap profiles of Valgrind's Massif
Version: $VERSION
Cflags: -I\${includedir}
Libs: -L\${libdir} -lmsprint
Libs.private: $OWN_LIBS
END
}

file 755 "$BUILD/msprint" "$bindir/msprint"
for page in "$srcdir"/man/*; do
    file 644 "$page" "$mandir/man${page##*.}/${page##*/}"
done
file 644 "$COMPLETION.bash" "$bashcompletiondir/msprint"
file 644 "$COMPLETION.zsh" "$zshcompletiondir/_msprint"
file 644 "$COMPLETION.fish" "$fishcompletiondir/msprint.fish"

if [ -n "$LIBRARIES" ]; then
    file 644 "$srcdir/include/msprint.h" "$includedir/msprint.h"
    file 644 "$BUILD/libmsprint.a" "$libdir/libmsprint.a"
    [ -z "$WANTS_STRIP" ] || [ "$action" = uninstall ] || $STRIP -g "$(place "$libdir/libmsprint.a")"
    file 755 "$BUILD/$SHARED" "$libdir/$SHARED"
    link "$SHARED" "$libdir/$SONAME"
    link "$SONAME" "$libdir/libmsprint.so"
    written=$(mktemp)
    trap 'rm -f "$written"' EXIT
    pkg_config_file >"$written"
    file 644 "$written" "$libdir/pkgconfig/msprint.pc"
fi

case $action in uninstall | install-ms_print) ;; *) exit 0 ;; esac
alias=$(place "$bindir/ms_print")
if [ "$(readlink -- "$alias")" = msprint ] || { [ ! -e "$alias" ] && [ ! -L "$alias" ]; }; then
    link msprint "$bindir/ms_print"
elif [ "$action" != uninstall ]; then
    printf '%s is not ours and stays; choose a prefix that comes before it on PATH\n' "$alias" >&2
    exit 1
fi
