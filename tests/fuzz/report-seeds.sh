#!/bin/sh
set -eu
for seed in $(seq 60); do
    "$BUILD/tests/tools/generate" "$seed" consistent |
        "$BUILD/msprint" --x=5 --y=4 --threshold=$((seed % 4 * 9)) - >"seed-$seed"
    [ "$(wc -c <"seed-$seed")" -lt 5000 ] || { rm "seed-$seed" && continue; }
    tr -s ' \n' ' ' <"seed-$seed" >"flat-$seed"
    case $((seed % 4)) in
    0) tr '\n' ' ' ;;
    1) tr -s ' ' | sed 's/.*/| & | |/' ;;
    2) sed "s/^/12:00:01 $(printf '\033')[1m/" ;;
    3) sed '/^[- ]*$/d; s/ *$//; s/^ms_print arguments:/& --from 1 --trees=peak/' ;;
    esac <"seed-$seed" >"pasted-$seed"
done
