#!/bin/sh
# What `msprint run` costs beside plain `valgrind --tool=massif`: the processor time of all their
# processes, which a busy machine disturbs less than it does the clock. Each figure is a median of
# ROUNDS runs (5), taken in turns.
set -eu
target=1.3
mkdir -p "$BUILD/bench/run-cost"
cd "$BUILD/bench/run-cost"

cat >rows.sql <<'END'
create table t(a, b);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 300000)
insert into t select i, hex(i * 2654435761 % 4294967296) from n;
create index by_b on t(b);
END
cat >rows.py <<'END'
import argparse, decimal, json
rows = [json.loads(json.dumps({"a": list(range(50)), "b": str(i)})) for i in range(30000)]
END
printf '#include <map>\n#include <string>\nint main() { %s }\n' \
    'std::map<int, std::string> m; m[1] = "a"; return m.size();' | g++ -E -x c++ - -o small.ii

# seconds FILE COMMAND...: adds the command's processor time to the file.
seconds() {
    file=$1
    shift
    /usr/bin/time -o time -f '%U %S' "$@" >/dev/null 2>log || { cat log && exit 1; }
    awk '{ print $1 + $2 }' time >>"$file"
}

median() {
    sort -n "$1" | awk '{ each[NR] = $1 } END { print each[int((NR + 1) / 2)] }'
}

compare() {
    name=$1
    shift
    rm -f plain ours
    for _ in $(seq "${ROUNDS:-5}"); do
        seconds plain valgrind --tool=massif --vgdb-prefix="$PWD/vgdb" --massif-out-file=plain.out "$@"
        seconds ours "$BUILD/msprint" run -o ours.out "$@"
    done
    awk -v name="$name" -v plain="$(median plain)" -v ours="$(median ours)" -v target=$target 'BEGIN {
        printf "%-8s Massif %6.2f s   run %6.2f s   %5.2f x  %s %s\n", name, plain, ours,
            ours / plain, ours / plain <= target ? "within" : "OVER", target }'
}

# Without the addresses of the objects, run finds no names for inlined frames.
compare_names() {
    rm -f bare ours
    for _ in $(seq "${ROUNDS:-5}"); do
        seconds bare "$BUILD/msprint" run -o ours.out --valgrind-arg=--trace-redir=no "$@"
        seconds ours "$BUILD/msprint" run -o ours.out "$@"
    done
    awk -v bare="$(median bare)" -v ours="$(median ours)" 'BEGIN {
        printf "names    bare   %6.2f s   run %6.2f s   %5.2f x  %s 1.05\n", bare, ours,
            ours / bare, ours / bare <= 1.05 ? "within" : "OVER" }'
}

g++ -O2 -g -o graph "$SOURCE/tests/programs/graph.cpp"
compare_names ./graph
compare sqlite sqlite3 :memory: '.read rows.sql'
compare python /usr/bin/python3 rows.py
compare cc1plus "$(g++ -print-prog-name=cc1plus)" -quiet small.ii -o /dev/null
