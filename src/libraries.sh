#!/bin/sh
# libraries.sh COMPILER [FLAG...]: prints a C header that says which of libraries.txt are there.
# WITH_NAME=no leaves one out, and WITH_NAME=yes insists on it. LIBRARY_ROW=NAME asks of one.
#
# The name to load is the one that the linker records when it links a probe, so it is right for
# each system and for a cross-compiler, and nothing has to be run.
set -eu
export LC_ALL=C
probe=$(mktemp -d)
trap 'rm -rf "$probe"' EXIT

grep "^${LIBRARY_ROW:-[A-Z]}" "$(dirname "$0")/libraries.txt" >"$probe/rows"
while read -r name option link module package header function loader supports; do
    wanted=$(printenv "WITH_$name" || :) soname=
    folders=$(${PKG_CONFIG:-pkg-config} --cflags-only-I --libs-only-L "$module" 2>/dev/null || :)
    printf '#include <%s>\nvoid *probe = (void *)%s;\n' "$header" "$function" >"$probe/probe.c"
    # shellcheck disable=SC2086 # a list of words
    if [ "$wanted" != no ] &&
        "$@" -w -shared -fPIC -o "$probe/probe" "$probe/probe.c" $folders "-l$link" 2>"$probe/log"; then
        soname=$(tr -c '[:graph:]' '\n' <"$probe/probe" |
            grep -E "(^|/)lib${link}[.0-9]*[.](so|dylib)[.0-9]*$" | head -n 1)
    fi
    if [ -n "$soname" ]; then
        echo "#define HAVE_$name 1"
        echo "#define IF_$name(...) __VA_ARGS__"
        printf '{"soname":["%s"],"feature":"%s","description":"%s support","priority":"recommended"}\n' \
            "$soname" "$option" "$supports" >>"$probe/$loader"
    elif [ "$wanted" = yes ]; then
        cat "$probe/log" >&2
        echo "$supports support was asked for, but needs $header and a shared lib$link" >&2
        exit 1
    else
        echo "#define IF_$name(...) /* ${wanted:-not found} */"
    fi
    echo "#define LIBRARY_$name {\"$soname\", \"$supports\", \"lib$link\", \"$package\"}"
done <"$probe/rows"

# The JSON for each loader's .note.dlopen.
for loader in library command; do
    [ ! -f "$probe/$loader" ] || printf '#define LOADED_BY_%s "[%s]"\n' \
        "$(echo $loader | tr '[:lower:]' '[:upper:]')" "$(paste -s -d , "$probe/$loader" | sed 's/"/\\"/g')"
done
