#!/bin/sh
# setup.sh [GOAL...]: installs the Debian packages that building needs, and those of each goal.
# `make setup GOAL...` runs it. On other systems it names the packages.
set -eu

optional=$(awk '/^[A-Z]/ { printf " %s", $5 }' "$(dirname "$0")/../src/libraries.txt")
packages="zlib1g-dev pkg-config binutils$optional"
testing="libcmocka-dev valgrind perl jq zstd xz-utils bzip2 zip g++ tmux cmark-gfm"
# `make check` leaves out what it lacks a program for; in CI it may not.
thorough="autoconf clang libclang-rt-dev llvm libc++-dev libc++abi-dev gfortran zsh fish"
command -v rustc >/dev/null || thorough="$thorough rustc"
[ $# -gt 0 ] || set -- check
wants_npm='' wants_zig=
for goal in "$@"; do
    case $goal in
    check | check-unit | check-scripts | samples) packages="$packages $testing" ;;
    dist | distcheck | check-install) packages="$packages $testing autoconf automake" ;;
    check-exports)
        packages="$packages $testing chromium golang-go libdevel-nytprof-perl libxml2-utils"
        packages="$packages firefox-esr fonts-dejavu-core python3"
        command -v npm >/dev/null || packages="$packages nodejs npm"
        wants_npm=yes
        ;;
    check-cross)
        packages="$packages $testing qemu-user"
        for target in aarch64:arm64 i686:i386 s390x:s390x; do
            packages="$packages gcc-${target%:*}-linux-gnu libc6-dev-${target#*:}-cross"
        done
        ;;
    check-systems) command -v zig >/dev/null || wants_zig=yes ;;
    check-sanitizers | fuzz) packages="$packages $testing clang libclang-rt-dev llvm" ;;
    lint) packages="$packages $testing clang clang-format clang-tidy shellcheck mandoc" ;;
    bench) packages="$packages $testing hyperfine isal pigz clang python3 sqlite3 time" ;;
    esac
    case $goal:${CI:-} in check:?*) packages="$packages $thorough" ;; esac
done

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not a Debian system. Install its equivalents of these; only zlib is required:"
    echo "  $packages"
    exit 0
fi

missing=
for package in $packages; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
if [ -n "$missing" ]; then
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    echo "Installing:$missing"
    $as_root apt-get update -qq
    # ISA-L is not built for every processor.
    apt-cache show libisal-dev >/dev/null 2>&1 || missing=$(echo "$missing" | sed 's/ libisal-dev//')
    # shellcheck disable=SC2086 # a list of words
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi
[ -z "$wants_npm" ] || npm ci --no-audit --no-fund --prefix "$(dirname "$0")/exports"

# Debian has no zig, so it comes from conda-forge, into the build folder.
if [ -n "$wants_zig" ] && [ ! -x "${BUILD:=build}/zig/bin/zig" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "check-systems needs zig 0.15 or later: install it, or micromamba to fetch it with"
        exit 1
    fi
    mkdir -p "$BUILD"
    micromamba create -y -q -p "$(cd "$BUILD" && pwd)/zig" -c conda-forge zig=0.15
fi
