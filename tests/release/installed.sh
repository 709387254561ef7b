#!/bin/sh
# What a user has after `make install install-ms_print`, from the tarball and from a clone, with
# the source deleted. It builds the project four times, so `make distcheck` runs it.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/oracle.sh
. "$SOURCE/tests/support/oracle.sh"
need autoreconf pkg-config c++ nm
unset MAKEFLAGS MFLAGS MAKELEVEL BUILD MSPRINT
here=$PWD
jobs=-j$(nproc)

quietly() {
    "$@" >"$here/log" 2>&1 || { tail -n 40 "$here/log" && false; }
}

# uses PREFIX
uses() {
    MSPRINT=$1/bin/msprint
    matches "$SAMPLES/cache.massif"
    export PKG_CONFIG_PATH="$1/lib/pkgconfig"
    for compiler in "cc -std=c99" "c++ -x c++"; do
        # shellcheck disable=SC2046,SC2086 # lists of words
        check "$compiler links" $compiler -Wall -Wextra -Werror -pedantic \
            "$SOURCE/tests/release/every_function.c" $(pkg-config --cflags --libs msprint) -o program
        LD_LIBRARY_PATH=$1/lib ./program "$SAMPLES/words.massif.gz" >got
        same got "$SOURCE/tests/frozen/every_function.out"
    done
    readelf -d program >needs && holds needs "[libmsprint.so.1]"
    # shellcheck disable=SC2046
    check "a static link" cc "$SAMPLES/peak.c" $(pkg-config --cflags msprint) "$1/lib/libmsprint.a" \
        $(pkg-config --static --libs msprint | sed 's/-lmsprint//') -o peak
    ./peak "$SAMPLES/cache.massif" >got && holds got "render_report (cache.c"

    nm -D --defined-only "$1/lib/libmsprint.so" | awk '$2 == "T" { sub(/@.*/, "", $3); print $3 }' | sort >symbols
    same symbols "$SOURCE/tests/frozen/symbols"
    nm -g --defined-only "$1/lib/libmsprint.a" | awk 'NF == 3 && $3 !~ /^__/ { print $3 }' | sort >symbols
    same symbols "$SOURCE/tests/frozen/symbols"
    grep -o 'msprint_[a-z_]*(' "$1/include/msprint.h" | tr -d '(' | grep -v '_fn$' | sort -u >symbols
    same symbols "$SOURCE/tests/frozen/symbols"
    while read -r symbol; do
        check "a program uses $symbol" grep -q "$symbol(" "$SOURCE/tests/release/every_function.c"
        check "the manual has $symbol" grep -q -w "$symbol" "$1/share/man/man3/libmsprint.3"
    done <symbols
    unset MSPRINT
}

# Two scripts as people write them, which find ms_print on PATH.
workflows() {
    for profile in archive/*.massif; do
        peak=$(ms_print "$profile" | sed -n 's/.*[[ ]\([0-9]*\) (peak).*/\1/p')
        ms_print "$profile" | awk -v n="$peak" '$1 == n && NF == 6 { gsub(",", "", $3); print $3 }'
        for threshold in 0.1 1 10; do
            ms_print --threshold=$threshold "$profile" >"$1/$(basename "$profile").$threshold.txt"
        done
    done >"$1/peaks"
}

# The tarball: reproducible, then built out of tree and tested, with and without the options.
mkdir copy && tar -C "$SOURCE" --exclude=./build --exclude=./config.mk --exclude=./.git \
    --exclude=node_modules -cf - . | tar -C copy -xf -
check "make dist" quietly make -C copy dist SOURCE_DATE_EPOCH=1700000000
mv copy/msprint-*.tar.gz first.tar.gz
mkdir unpacked && tar -C unpacked --strip-components=1 -xzf first.tar.gz
(umask 077 && quietly make -C unpacked dist)
same first.tar.gz unpacked/msprint-*.tar.gz
for flavor in full bare; do
    set --
    # shellcheck disable=SC2046 # a list of words
    [ $flavor = full ] || set -- $(awk '/^[A-Z]/ { print "--without-" $2 }' unpacked/src/libraries.txt)
    mkdir $flavor && cd $flavor || exit 1
    check "$flavor: configure" quietly ../unpacked/configure --prefix="$here/$flavor-prefix" "$@"
    check "$flavor: make check" quietly make "$jobs" check
    check "$flavor: make install" quietly make install-ms_print
    cd "$here" || exit 1
done
check "a staged install" quietly make -C full install-ms_print DESTDIR="$here/stage"
equal "installed files" "$(find stage ! -type d | wc -l)" $((11 + $(find "$SOURCE/man" -type f | wc -l)))
check "uninstall" quietly make -C full uninstall DESTDIR="$here/stage"
equal "files left by uninstall" "$(find stage ! -type d)" ""
echo valgrind >"stage$here/full-prefix/bin/ms_print"
make -C full install-ms_print DESTDIR="$here/stage" >log 2>&1
equal "installing over another ms_print" $? 2
quietly make -C full uninstall DESTDIR="$here/stage"
equal "the other ms_print" "$(cat "stage$here/full-prefix/bin/ms_print")" valgrind

# A clone, which has no configure.
(cd copy && rm -f configure && autoreconf -i && ./configure --prefix="$here/clone-prefix") >log 2>&1
check "autoreconf and configure" [ -f copy/config.mk ]
check "install from a clone" quietly make -C copy "$jobs" install

rm -rf copy unpacked full bare
for prefix in full bare clone; do
    uses "$here/$prefix-prefix"
done

mkdir archive theirs ours
cp "$SAMPLES"/*.massif archive
workflows theirs
(PATH=$here/full-prefix/bin:$PATH && ms_print --version >version && workflows ours)
holds version msprint
equal "peaks scraped" "$(grep -c '^[0-9][0-9]*$' ours/peaks)" 2
check "both workflows give the same files" diff -r theirs ours
finish
