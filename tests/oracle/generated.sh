#!/bin/sh
# Seeded profiles, each with other options. SEEDS=5000 makes it a long run.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/oracle.sh
. "$SOURCE/tests/support/oracle.sh"

# pick N WORD...: one of the words, in turn.
pick() {
    shift $(($1 % ($# - 1) + 1))
    echo "$1"
}

for seed in $(seq "${SEEDS:-250}"); do
    generate "$seed" "$(pick "$seed" any any any consistent)" >"seed-$seed"
    matches "seed-$seed" --threshold="$(pick "$seed" 1 0 .5 12.5 5. 50% 100 0.005 33.333)" \
        --x="$(pick "$seed" 72 4 5 6 1000 33 100)" --y="$(pick "$seed" 20 4 7 1000 49)"
    rm "seed-$seed"
done
finish
