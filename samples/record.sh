#!/bin/sh
# Records the sample profiles again, beside their programs. `make samples` runs it.
set -eu
samples=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

record() {
    program=$1
    shift
    valgrind -q --tool=massif --massif-out-file="$program.massif" "$@" "./$program"
}

cc -gdwarf-4 -O0 -o cache "$samples/cache.c"
cc -gdwarf-4 -O0 -DFIXED -o cache-fixed "$samples/cache.c"
c++ -gdwarf-4 -O2 -o words "$samples/words.cpp"
record cache --detailed-freq=5
record cache-fixed --detailed-freq=5
record words --time-unit=B
gzip -9n words.massif
cp cache.massif cache-fixed.massif words.massif.gz "$samples"
