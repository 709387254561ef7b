#!/bin/sh
# Profiles that the installed Valgrind makes now, in each of its modes.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/oracle.sh
. "$SOURCE/tests/support/oracle.sh"
need valgrind cc

cc -gdwarf-4 -o cache "$SAMPLES/cache.c"
for mode in --time-unit=i --time-unit=ms --time-unit=B --stacks=yes --pages-as-heap=yes \
    --threshold=0 --heap=no; do
    rm -f live.massif
    check "Massif runs with $mode" \
        valgrind -q --tool=massif --massif-out-file=live.massif $mode ./cache 'a#b' "$(printf '\351%%s')"
    matches_widely live.massif
done

valgrind -q --tool=massif --massif-out-file=two-lines.massif ./cache "$(printf 'a\nb')"
succeeds two-lines.massif
equal "a command of two lines" "$(sed -n 2,3p out)" "$(printf 'Command:            ./cache a\nb')"

valgrind -q --tool=massif --massif-out-file=unused --xtree-memory=full --xtree-memory-file=x.ms ./cache
matches x.ms
finish
