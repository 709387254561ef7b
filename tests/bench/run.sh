#!/bin/sh
# run.sh [large] [small] [library] [memory] [scale] [limits] [browse] [run]: the benchmarks of tests/bench/README.
# The profiles are made once, in $BUILD/bench, and take about 8 GB.
set -eu
[ $# -gt 0 ] || set -- large small library memory scale limits browse run
mkdir -p "$BUILD/bench"
cd "$BUILD/bench"
ln -sf ../msprint msprint
ln -sf ../tests/tools/ask ask
ln -sf ../zlib-only/msprint msprint-zlib

massif() {
    name=$1
    shift
    [ -f "$name" ] && return
    echo "making $name"
    valgrind -q --tool=massif --massif-out-file=unfinished "$@"
    mv unfinished "$name"
}

make_large() {
    PYTHONMALLOC=malloc massif python --depth=60 --threshold=0 --detailed-freq=5 \
        /usr/bin/python3 -S -c 'import json,decimal,argparse'
    printf '#include <map>\n#include <string>\n#include <vector>\nint main() { %s }\n' \
        'std::map<std::string, std::vector<int>> m; m["a"].push_back(1); return m.size();' >small.cpp
    massif clang --depth=24 --threshold=0.01 --detailed-freq=1 --max-snapshots=200 \
        clang++ -O1 -c small.cpp -o small.o
    for file in python clang; do
        [ -f $file.gz ] || gzip -k $file
    done
}

make_usual() {
    c++ -gdwarf-4 -O2 "$SOURCE/samples/words.cpp" -o words
    massif usual --time-unit=B --detailed-freq=5 ./words
}

# compare ROUNDS RUNS PEER [TARGET COMMAND]...: each command's median, as a multiple of the peer's.
compare() {
    rounds=$1 runs=$2 peer=$3
    shift 3
    : >targets
    for _ in $(seq $(($# / 2))); do
        echo "$1" >>targets
        set -- "$@" "$2"
        shift 2
    done
    # Each job in turn with its peer, so that a slow spell of the machine falls on all alike.
    for _ in $(seq "$rounds"); do
        hyperfine -N --runs "$runs" --export-json round.json "$peer" "$@" >/dev/null 2>&1
        cat round.json
    done | jq -r -s --rawfile targets targets '
        def median: sort | .[length / 2 | floor];
        map(.results) | transpose | map({command: .[0].command, time: (map(.times[]) | median)})
        | .[0].time as $peer | ($targets | split("\n")) as $targets
        | to_entries[] | [.value.time * 1000, .value.time / $peer,
            (if .key > 0 then $targets[.key - 1] else "-" end), .value.command[:70]] | @tsv' |
        awk -F '\t' '{ printf "%10.2f ms %8.3f x  %-14s %s\n", $1, $2,
            $3 == "-" ? "" : ($2 <= $3 ? "within " : "OVER ") $3, $4 }'
}

agree() {
    # Perl warns of every deep tree. If ms_print fails, the sums differ.
    ms_print "$1" 2>/dev/null | sed 4d | cksum >wanted
    for command in "./msprint $1" "./msprint --threads=1 $1" "./msprint $1.gz" "./msprint-zlib $1.gz"; do
        $command | sed 4d | cksum | cmp - wanted
    done
}

large() {
    make_large
    for file in python clang; do
        echo "== $file: $(wc -c <$file) bytes, $(wc -l <$file) lines"
        agree $file
        [ $file = python ] && target=0.01 || target=-
        compare 1 1 "ms_print $file" "$target" "./msprint --threads=1 $file"
        compare 15 1 "wc -l $file" 1.0 "./msprint --threads=2 $file" 1.6 "./msprint --threads=1 $file" \
            1.0 "./msprint summary $file" 1.0 "./msprint check --max-total=1T $file" \
            2 "./msprint top $file" 2 "./msprint diff --at=peak --at=last $file" \
            2.5 "./msprint growth $file" \
            2.5 "./msprint check --max-growth=1T --max-owner=a=1T --max-owner=e=1T --max-owner=o=1T $file" \
            6 "./msprint --focus=main $file" 4 "./msprint export --format=massif $file" \
            12 "./msprint export --format=json $file" 4 "./msprint export --format=html $file"
        # Apart, since the kernel is still freeing its large temporary file when the next job runs.
        compare 9 1 "wc -l $file" 10 "./msprint --threshold=0 $file"
        compare 7 1 "igzip -t $file.gz" 1.3 "./msprint $file.gz"
        compare 7 1 "pigz -t $file.gz" 1.15 "./msprint-zlib $file.gz"
    done
}

small() {
    make_usual
    echo "== usual: $(wc -c <usual) bytes"
    gzip -kf usual
    agree usual
    compare 10 10 "ms_print usual" 0.1 "./msprint usual"
    compare 30 30 "wc -l usual" 1.5 "./msprint usual"
    if [ ! -d many ]; then
        mkdir many
        seq 10000 | sed 's|^|many/|' | xargs -n 500 sh -c 'tee "$@" <usual' sh >/dev/null
    fi
    compare 7 1 "sh -c 'cat many/*'" 2 "./msprint summary many"
    mkdir -p nights
    seq 1000 | sed 's|.*|nights/&.gz|' | xargs -n 500 sh -c 'tee "$@" <usual.gz' sh >/dev/null
    compare 7 1 "sh -c 'zcat nights/*'" 1 "./msprint diff nights"
    measure ./msprint diff nights
}

library() {
    make_large
    make_usual
    for file in python clang usual; do
        echo "== the library on $file"
        compare 15 1 "wc -l $file" - "./ask load $file" - "./ask top $file" - "./ask growth $file" \
            - "./ask diff $file"
        measure ./ask load $file
    done
}

# measure COMMAND...: its time, its peak resident memory, and any error.
measure() {
    for _ in warm-up measured; do
        /usr/bin/time -o measured -f '%e s %M KB' "$@" >/dev/null 2>error || true
    done
    printf '%-22s %s  %s\n' "$(tail -n 1 measured)" "$*" "$(head -c 120 error)"
}

memory() {
    make_large
    echo "== time and memory"
    # Each copy starts when the one before it ends.
    [ -f huge ] || awk 'FNR == 1 { start = time } NR > FNR && FNR < 4 { next }
        /^time=/ { $0 = sprintf("time=%.0f", time = start + substr($0, 6)) } { print }' \
        python python python python python python >huge
    wc -c python huge | sed '$d'
    for file in python huge; do
        measure ./msprint --threads=1 $file
        measure ./msprint --threads=2 $file
        measure ./msprint --threads=2 --threshold=0 $file
        measure ./msprint summary $file
        measure ./msprint --focus=main $file
        measure ./msprint growth $file
        measure ./msprint check --max-growth=1T --max-owner=a=1T --max-owner=e=1T --max-owner=o=1T $file
        for format in massif json html; do
            measure ./msprint export --format=$format $file
        done
    done
    measure ./msprint --threads=64 --threshold=0 python
    measure ./msprint --threshold=0 python.gz
    measure ./msprint top python
}

# shape depth|width|line|snapshots SIZE [COPIES]: a profile that is large in one way.
shape() {
    [ -f "$1-$2" ] || awk -v shape="$1" -v size="$2" -v copies="${3:-1}" 'BEGIN {
        print "cmd: a\ntime_unit: i"
        for (name = "x"; shape == "line" && length(name) < size;) name = name name
        for (s = 0; s < (shape == "snapshots" ? size : copies); s++) {
            printf "snapshot=%d\ntime=%d\nmem_heap_B=99999999\nmem_heap_extra_B=0\nmem_stacks_B=0\n", s, s
            print shape == "snapshots" ? "heap_tree=empty" : "heap_tree=detailed"
            if (shape == "line") print "n1: 9 root\nn0: 9 0x1: " substr(name, 1, size) " (a.c:1)"
            if (shape == "width") print "n" size ": 99999999 root"
            for (i = 1; i <= size && (shape == "width" || shape == "depth"); i++)
                printf "n%d: 9 0x%X: f%d (a.c:1)\n", shape == "depth" && i < size, i, i
        } }' >"$1-$2"
}

scale() {
    echo "== ten times the size"
    for each in depth:1000:200 width:50000:4 line:1000000:8 snapshots:200000:1; do
        kind=${each%%:*} copies=${each##*:} size=${each#*:}
        size=${size%:*}
        shape "$kind" "$size" "$copies"
        shape "$kind" "${size}0" "$copies"
        for command in "" growth "top --cumulative --ignore=^f1$"; do
            # shellcheck disable=SC2086 # a list of words
            measure ./msprint $command "$kind-$size"
            # shellcheck disable=SC2086
            measure ./msprint $command "$kind-${size}0"
        done
    done
}

limits() {
    echo "== past each limit, in 1 GiB of address space"
    shape depth 10002
    shape line 17000000
    shape snapshots 10000001
    printf 'cmd: a\ntime_unit: i\nsnapshot=18446744073709551616\n' >number
    gzip <number | gzip | gzip | gzip | gzip >wrappers
    # A zstd frame that asks for a window of 4 GiB.
    printf '\050\265\057\375\000\260\001\000\000' >window
    for file in depth-10002 line-17000000 snapshots-10000001 number wrappers window; do
        measure prlimit --as=1073741824 ./msprint $file
    done
}

browse() {
    make_large
    sh "$SOURCE/tests/bench/browse.sh"
}

run() {
    sh "$SOURCE/tests/bench/run-cost.sh"
}

for benchmark in "$@"; do
    "$benchmark"
done
