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

# A week in which the load varies, and the table doubles on the fifth night.
mkdir nights
for night in 1 2 3 4 5 6 7; do
    sed "s/ROWS = 4000/ROWS = $((night < 5 ? 4000 : 8000))/
         s/REQUESTS = 3000/REQUESTS = $((3000 + night * 370 % 500))/" "$samples/cache.c" >cache.c
    cc -gdwarf-4 -O0 -fdebug-prefix-map="$PWD"=. -o cache cache.c
    valgrind -q --tool=massif --massif-out-file=nights/$night.massif ./cache
done
tar --sort=name --owner=0 --group=0 -cf - nights | gzip -9n >nights.tar.gz
cp nights.tar.gz cache.massif cache-fixed.massif words.massif.gz "$samples"
