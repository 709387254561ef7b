#!/bin/sh
# layers.sh SRC: each folder includes only itself and the layers below it, and only cli prints,
# exits or has a variable at file scope that can change.
set -eu
cd "$1"
status=0

allow() {
    layer=$1
    shift
    allowed=$(echo "$layer $*" | tr ' ' '|')
    grep -n '^#include "[a-z]*/' "$layer"/*.[ch] | grep -v -E "#include \"($allowed)/" || return 0
    echo "$layer may include only: $*"
    status=1
}

allow base
allow model base
allow input base
allow parse base model input
allow analyze base model
allow render base model analyze page
allow api base model input parse render
allow cli base model input parse analyze render

if grep -n -E '\b(printf|fprintf|puts|fputs|perror|exit|abort)\(|^ *static [^(]*;$|^ *static [^(]* = ' \
    base/*.c model/*.c input/*.c parse/*.c analyze/*.c render/*.c api/*.c | grep -v -w const; then
    echo "the library must not print, exit or keep global state"
    status=1
fi
exit $status
