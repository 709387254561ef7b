#!/bin/sh
# layers.sh SRC OBJECT...: each folder includes only itself and the layers below it, no modules
# include each other in a circle, and the library's objects neither print, exit nor hold a variable
# that can change.
set -eu
source=$1
shift
status=0

# allow FOLDER OTHER...: a subfolder is part of its folder.
allow() {
    [ -d "$source/$1" ] || return 0
    grep -r -n --include='*.[ch]' '^#include "[a-z]*/' "$source/$1" |
        grep -v -E "#include \"($(echo "$@" | tr ' ' '|'))/" || return 0
    echo "$1 may include only: $*"
    status=1
}

allow base
allow model base
allow input base
allow parse base model input
allow analyze base model
allow check base model analyze
allow render base model analyze check page
allow record base model input parse analyze check render
allow tui base model analyze check render
allow api base model input parse analyze check render
allow cli base model input parse analyze check render record tui

# A module is x.c with x.h. tsort names each circle on standard error, but need not fail.
circles=$(cd "$source" && grep -r --include='*.[ch]' '^#include "[a-z]*/.*[.]h"' -- * |
    sed 's/[.][ch]:#include "/ /; s/[.]h".*//' | tsort 2>&1 >/dev/null) || true
if [ -n "$circles" ]; then
    echo "$circles"
    echo "modules must not include each other in a circle"
    status=1
fi

# Constants that hold pointers lie in .data.rel.ro; whatever else is in .data or .bss can change.
symbols=$(objdump -t "$@")
if echo "$symbols" | grep -v '[.]data[.]rel[.]ro' | grep -E \
    ' (O | {2})[.]t?(data|bss)[^ ]*\s+0*[1-9a-f]|[*]COM[*]|[*]UND[*].* (_*v?[fd]?printf(_chk)?|f?puts|putchar|perror|_?exit|abort|std(out|err))$'; then
    echo "the library must not print, exit or keep global state"
    status=1
fi
exit $status
