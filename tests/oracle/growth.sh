#!/bin/sh
# growth on recordings of programs/shapes.c. A run's labels are right if its leak, and nothing else,
# keeps growing. Whatever the label, a leak that the trees of the last half show must be listed.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need valgrind jq cc
first=${FIRST_SEED:-1} runs=${RUNS:-28}
cc -gdwarf-4 -O0 "$SOURCE/tests/programs/shapes.c" -o shapes

# scores PERCENT RECORDER...: the recorder writes the file p.
scores() {
    target=$1
    shift
    right=0
    for seed in $(seq "$first" $((first + runs - 1))); do
        "$@" ./shapes "$seed" 2>said
        succeeds growth --json p
        [ $((seed % 2)) = 1 ] && wanted=leak || wanted=
        if [ -n "$wanted" ] && [ "$(jq .enough_trees out)" = true ] && grep -q ': leak (' p; then
            json 'any(.rows[], .stopped[]; .caller == "leak")' true || echo "seed $seed $*"
        fi
        # The leak alone holds at most 6% of the heap.
        found=$(jq -r '[.rows[] | (.caller // .name) + if .growth > 520000 then " and more" else "" end]
            | join(",")' out)
        [ "$found" = "$wanted" ] && right=$((right + 1)) && continue
        echo "seed $seed $*: found '$found', wanted '$wanted'"
    done
    echo "$right of $runs right with: $*"
    check "$target% are right" [ $((100 * right)) -ge $((target * runs)) ]
}

scores 96 valgrind --tool=massif --massif-out-file=p --detailed-freq=1
scores 80 valgrind --tool=massif --massif-out-file=p
scores 96 msprint run -o p
finish
