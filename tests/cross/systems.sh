#!/bin/sh
# systems.sh TARGET...: compiles and links for other operating systems with zig, which carries their
# C libraries' headers and symbols. Nothing is run. Each other library is this machine's headers
# and a stand-in that has only names.
set -eu
PATH=$BUILD/zig/bin:$PATH
if ! command -v zig >/dev/null; then
    echo "zig 0.15 or later is needed: install it, or micromamba and then 'make setup check-systems'"
    exit 1
fi
root=$BUILD/systems
export ZIG_GLOBAL_CACHE_DIR="$root/cache" ZIG_LOCAL_CACHE_DIR="$root/cache"
rows=$(grep '^[A-Z]' "$SOURCE/src/libraries.txt")

# Only those libraries' headers, so that one of Linux's own is not found by mistake.
mkdir -p "$root/include"
# shellcheck disable=SC2046 # a list of words
dpkg -L zlib1g-dev $(echo "$rows" | awk '{ print $5 }') 2>/dev/null | sed -n 's|^/usr/include/\(.*[.]h\)$|\1|p' |
    tar -C /usr/include -chf - -T - | tar -C "$root/include" -xf -

# stand_in NAME FUNCTION...
stand_in() {
    name=lib$1
    shift
    printf 'void %s(void) {}\n' "$@" >"$out/$name.c"
    case $target in
    *-macos) set -- "$out/$name.dylib" "-Wl,-install_name,/opt/lib/$name.7.dylib" ;;
    *) set -- "$out/$name.so" "-Wl,-soname,$name.so.7" ;;
    esac
    $compiler -O1 -w -shared "$out/$name.c" -o "$@"
}

for target in "$@"; do
    out=$root/$target compiler="zig cc -target $target"
    mkdir -p "$out"
    # shellcheck disable=SC2046
    stand_in z $(nm -D --defined-only "$(cc -print-file-name=libz.so)" |
        awk '$2 == "T" { sub(/@.*/, "", $3); print $3 }')
    stand_in iconv iconv iconv_open iconv_close
    echo "$rows" | while read -r _ _ link _ _ _ function _; do
        stand_in "$link" "$function"
    done
    # The compiler's own run-time library has this, but zig's does not.
    echo 'unsigned __cpu_model[4];' | $compiler -O1 -x c -c -o "$out/cpu_model.o" -
    "$MAKE" -s BUILD="$out" CC="$compiler" AR="zig ar" PKG_CONFIG=false CFLAGS='-O1 -Werror' \
        CPPFLAGS="-isystem $root/include" LDFLAGS="-L$out" LIBS="$out/cpu_model.o" "$out/msprint"
    # The name to load must be the other system's, not this machine's.
    grep -q -E '"(/opt/lib/libbz2.7.dylib|libbz2.so.7)"' "$out/generated/libraries.h"
    echo "pass $target: compiled and linked"
done
