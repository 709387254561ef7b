#!/bin/sh
# What a user has after `make install install-ms_print`, from the tarball and from a clone, with
# the source deleted. It builds the project three times, so `make distcheck` runs it.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/oracle.sh
. "$SOURCE/tests/support/oracle.sh"
need autoreconf aclocal pkg-config c++ nm readelf jq
unset MAKEFLAGS MFLAGS MAKELEVEL BUILD MSPRINT
here=$PWD
RELEASE=$SOURCE/tests/release
jobs=-j$(nproc)

quietly() {
    "$@" >"$here/log" 2>&1 || { tail -n 40 "$here/log" && false; }
}

# runs_as_released PREFIX CLIENT
runs_as_released() {
    LD_LIBRARY_PATH=$1/lib ./program "$SAMPLES/words.massif.gz" >got
    equal "the status of $2" $? 0
    same got "$SOURCE/tests/frozen/$2.out"
}

# loads FILE: the libraries that its .note.dlopen names.
loads() {
    readelf -p .note.dlopen "$1" 2>/dev/null | sed -n 's/.*\(\[{.*\)/\1/p' | jq -r '.[].soname[]' | sort
}

# uses PREFIX
uses() {
    MSPRINT=$1/bin/msprint
    matches "$SAMPLES/cache.massif"
    export PKG_CONFIG_PATH="$1/lib/pkgconfig"
    # Release 1.0's client, with its header and its static link line.
    for compiler in "cc -std=c99" "c++ -x c++"; do
        # shellcheck disable=SC2046,SC2086 # lists of words
        check "$compiler links" $compiler -Wall -Wextra -Werror -pedantic -I"$RELEASE/1.0" \
            "$RELEASE/every_function.c" $(pkg-config --libs msprint) -o program
        runs_as_released "$1" every_function
    done
    readelf -d program >needs && holds needs "[libmsprint.so.1]"
    check "the static link of 1.0" cc -I"$RELEASE/1.0" "$RELEASE/every_function.c" \
        "$1/lib/libmsprint.a" -lz -ldl -pthread -o program
    runs_as_released "$1" every_function
    nm -D "$1/lib/libmsprint.so" >versions
    grep -o 'msprint_[a-z_]*(' "$RELEASE/1.0/msprint.h" | tr -d '(' | grep -v '_fn$' | sort -u >symbols
    while read -r symbol; do
        holds versions " $symbol@@MSPRINT_1.0"
    done <symbols

    # shellcheck disable=SC2046
    check "release 1.1's client links" cc -I"$RELEASE/1.1" -pthread "$RELEASE/answers.c" \
        $(pkg-config --libs msprint) -o program
    runs_as_released "$1" answers

    # Every client, with today's header.
    for client in "$RELEASE"/*.c; do
        for compiler in "cc -std=c99" "c++ -x c++"; do
            # shellcheck disable=SC2046,SC2086
            check "$compiler links $client" $compiler -Wall -Wextra -Werror -pedantic -pthread \
                "$client" $(pkg-config --cflags --libs msprint) -o program
            runs_as_released "$1" "$(basename "$client" .c)"
        done
    done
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
        check "a program uses $symbol" grep -q "$symbol(" "$RELEASE"/*.c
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

equal "release 1.0's client and header" "$(cat "$RELEASE/every_function.c" "$RELEASE/1.0/msprint.h" | cksum)" \
    "3740152923 9347"
equal "release 1.1's client and header" "$(cat "$RELEASE/answers.c" "$RELEASE/1.1/msprint.h" | cksum)" \
    "2542276932 14768"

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
check "several goals at once" quietly make -C full -j4 uninstall install install-ms_print DESTDIR="$here/stage"
equal "installed files" "$(find stage ! -type d | wc -l)" $((11 + $(find "$SOURCE/man" -type f | wc -l)))
check "uninstall" quietly make -C full uninstall DESTDIR="$here/stage"
equal "files left by uninstall" "$(find stage ! -type d)" ""
echo valgrind >"stage$here/full-prefix/bin/ms_print"
make -C full install-ms_print DESTDIR="$here/stage" >log 2>&1
equal "installing over another ms_print" $? 2
quietly make -C full uninstall DESTDIR="$here/stage"
equal "the other ms_print" "$(cat "stage$here/full-prefix/bin/ms_print")" valgrind

# Packagers' needs: the note, stripping, their own folders, and a built tree left alone.
sed -n 's/^#define LIBRARY_[A-Z0-9]* {"\([^"]\{1,\}\)".*/\1/p' full/build/generated/libraries.h | sort >wanted
loads full-prefix/bin/msprint >got && same got wanted && holds got libzstd.so
grep -v curses wanted >fewer && loads full-prefix/lib/libmsprint.so >got && same got fewer
equal "what a bare build loads" "$(loads bare-prefix/bin/msprint)" ""
find full unpacked -printf '%p %T@\n' >before
check "install-strip" quietly make -C full install-strip DESTDIR="$here/lean" prefix=/usr CFLAGS=-O0 \
    bashcompletiondir=/bash zshcompletiondir=/zsh fishcompletiondir=/fish
find full unpacked -printf '%p %T@\n' >after && same before after
equal "completions" "$(echo lean/*sh/*)" "lean/bash/msprint lean/fish/msprint.fish lean/zsh/_msprint"
for file in bin/msprint lib/libmsprint.so lib/libmsprint.a; do
    readelf -S full-prefix/$file >sections && holds sections .debug_info
    readelf -S lean/usr/$file >sections && holds sections .note.dlopen && lacks sections .debug_info
done
check "a stripped library links" cc -Ilean/usr/include "$SAMPLES/peak.c" lean/usr/lib/libmsprint.a \
    -lz -ldl -pthread -o peak

# Folders with any name, given to make or to configure. The file "my" must come to no harm.
# shellcheck disable=SC2016 # no expansion is meant
for name in 'my apps' 'my:apps' "my's \"apps\"" 'my;`b`&|*%,(c)' "my#apps\\#\\" 'my$HOME'; do
    rm -rf odd && mkdir odd && echo mine >odd/my
    for_make=$(printf '%s\n' "$here/odd/$name" | sed 's/[$]/&&/g')
    check "install in $name" quietly make -C full install-ms_print prefix="$for_make"
    check "the command in $name" quietly "odd/$name/bin/ms_print" --version
    equal "pkg-config in $name" "$(PKG_CONFIG_PATH=$(ln -s "$name" odd/link && echo odd/link/lib/pkgconfig) \
        pkg-config --cflags-only-I msprint | xargs printf %s)" "-I$here/odd/$name/include"
    rm odd/link
    check "stage in $name" quietly make -C full install DESTDIR="$for_make/stage" mandir="$for_make"
    check "unstage in $name" quietly make -C full uninstall DESTDIR="$for_make/stage" mandir="$for_make"
    (cd full && quietly ../unpacked/configure --prefix="$here/odd/$name")
    check "uninstall from $name" quietly make -C full uninstall
    equal "what is left beside $name" "$(find odd ! -type d -exec head -c 9 {} +)" mine
    equal "folders beside $name" "$(find odd -maxdepth 1 | wc -l)" 3
done

# A clone, which has no configure.
mv copy "a clone"
(cd "a clone" && rm -f configure && autoreconf -i && ./configure --prefix="$here/clone-prefix") >log 2>&1
check "autoreconf and configure" [ -f "a clone/config.mk" ]
check "install from a clone" quietly make -C "a clone" "$jobs" install

rm -rf "a clone" unpacked full bare
for prefix in full bare clone; do
    uses "$here/$prefix-prefix"
done

mkdir archive theirs ours
cp "$SAMPLES"/*.massif archive
workflows theirs
(
    PATH=$here/full-prefix/bin:$PATH
    ms_print --version >version && workflows ours
    need ms_print >refusal
)
equal "a test that would take our link for its oracle" $? 1
holds refusal "msprint itself"
holds version msprint
equal "peaks scraped" "$(grep -c '^[0-9][0-9]*$' ours/peaks)" 2
check "both workflows give the same files" diff -r theirs ours
finish
