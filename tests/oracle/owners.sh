#!/bin/sh
# Programs with known owners and a known leak, built and profiled now, at -O0 and -O2.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need valgrind jq cc
programs=$SOURCE/tests/programs

profile() {
    output=$1
    shift
    valgrind -q --tool=massif --threshold=0 --depth=60 --detailed-freq=1 --max-snapshots=40 \
        --massif-out-file="$output" "$@" ./program
}

# finds OWNERS LEAK COMPILER...: those owners hold over a twentieth of the peak, and one grows.
# Both are patterns, for names without their namespaces and closures.
finds() {
    owners=$1 leak=$2
    shift 2
    if ! command -v "$1" >/dev/null && [ -z "${CI:-}" ]; then
        echo "$1 is not installed"
        return
    fi
    check "$* compiles" "$@" -o program || return
    profile massif.out
    bare='.name | sub("(/|::)\\{.*"; "") | sub(".*(::|_MOD_)"; "")'
    succeeds top --json massif.out
    last="$* && $last"
    json ".tree_bytes as \$all | [.rows[] | select(.bytes > \$all / 20) | $bare] | unique | join(\" \") | test(\"^$owners\$\")" true ||
        msprint top massif.out
    succeeds growth --json massif.out
    json "[.rows[] | $bare] | join(\" \")" "$leak"
}

has_libcxx() {
    [ -n "${CI:-}" ] || echo '#include <list>' | clang++ -stdlib=libc++ -E -x c++ - >/dev/null 2>&1
}

for level in 0 2; do
    finds "name_rows read_lines wrapper" wrapper cc -gdwarf-4 -O$level "$programs/log.c"
    finds "label link note share" note c++ -gdwarf-4 -O$level "$programs/graph.cpp"
    has_libcxx && finds "label link note share" note \
        clang++ -stdlib=libc++ -gdwarf-4 -O$level "$programs/graph.cpp"
    finds "audit describe open_accounts queue" audit \
        rustc --edition=2021 -g -C opt-level=$level "$programs/ledger.rs"
    finds "make_grid record_step smooth" record_step gfortran -gdwarf-4 -O$level "$programs/heat.f90"
done
finds "label link note share" note c++ -O2 "$programs/graph.cpp"

# Our --alloc-fn against Massif's own.
cc -gdwarf-4 -O0 "$programs/log.c" -o program
profile plain.out
profile theirs.out --alloc-fn=wrapper
msprint export --format=folded --at=last theirs.out | sort >wanted
succeeds export --format=folded --at=last --alloc-fn=wrapper plain.out
sort out >got
same got wanted
holds got "main;remember "
succeeds diff --at=last --by=line --alloc-fn=wrapper plain.out theirs.out
holds out "No owner changed"
finish
