#!/bin/sh
# growth on recordings of programs/shapes.c: a run is right if its leak, and nothing else, is found.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need valgrind jq cc
first=${FIRST_SEED:-1} runs=${RUNS:-20}
cc -gdwarf-4 -O0 "$SOURCE/tests/programs/shapes.c" -o shapes

# scores PERCENT RECORDER...: the recorder writes the file p.
scores() {
    target=$1
    shift
    right=0
    for seed in $(seq "$first" $((first + runs - 1))); do
        "$@" ./shapes "$seed" 2>said
        succeeds growth --json p
        # The leak alone holds at most 4% of the heap.
        found=$(jq -r '[.rows[] | .caller + if .growth > 300000 then " and more" else "" end] | join(",")' out)
        [ $((seed % 2)) = 1 ] && wanted=leak || wanted=
        [ "$found" = "$wanted" ] && [ "$(jq '.rows | length' out)" = $((seed % 2)) ] &&
            right=$((right + 1)) && continue
        echo "seed $seed $*: found '$found', wanted '$wanted'"
    done
    echo "$right of $runs right with: $*"
    check "$target% are right" [ $((100 * right)) -ge $((target * runs)) ]
}

scores 95 valgrind --tool=massif --massif-out-file=p --detailed-freq=1
scores 85 valgrind --tool=massif --massif-out-file=p
scores 95 msprint run -o p
finish
