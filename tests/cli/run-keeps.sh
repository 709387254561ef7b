#!/bin/sh
# `msprint run` and `watch` lose nothing that they have recorded.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/record.sh
. "$SOURCE/tests/support/record.sh"

kept_folder() {
    sed -n 's/.* is kept in //p' err
}

# The program removes the output's directory.
mkdir gone
run run -o gone/p --max-heap=1MB sh -c 'rmdir gone; exec ./subject keep 2000000'
ends 1
holds err "Over budget"
owns "$(kept_folder)" last keep 2000000
run run -o gone/ sh -c 'rmdir gone; ./subject keep 3000000; :'
ends 1
equal "the profiles that were kept" "$(grep -l '^cmd: ' "$(kept_folder)"/* | grep -c .)" 3

# The name is taken.
# shellcheck disable=SC2016
run run -o shared/ sh -c 'echo theirs >shared/massif.out.$$; exec ./subject keep 4000'
ends 0
equal "the other file" "$(cat shared/massif.out.*[0-9] | grep -c '^theirs$')" 1
owns shared/massif.out.*.2 last keep 4000

# We are killed. Another watch, whose output cannot be written, keeps its series elsewhere.
start run -o p --checkpoint=0.1 ./subject keep 5000000 announce pid leak-until stop
in_time grep -q "keep (" p.partial
kill -KILL "$started"
await
owns p.partial last keep 5000000
fails 1 "cut short" check --max-heap=1GB p.partial
start watch --interval=0.1 -o series "$(cat pid)"
in_time [ -s series.partial ]
kill -KILL "$started"
await
owns series.partial last keep 5000000
fails 1 "cut short" check --max-final=1GB series.partial
start watch --interval=0.1 -o /dev/full "$(cat pid)"
in_time grep -q MiB out
: >stop
await
equal "the status of $last" $status 1
holds out "The profile is in $(kept_folder)/"
owns "$(kept_folder)" last keep 5000000

# A run that ends removes its own checkpoint, and no other.
rm stop
start run -o p --checkpoint=0.1 ./subject leak-until stop
in_time [ -s p.partial.2 ]
: >stop
await
equal "the files after $last" "$(echo p p.*)" "p p.partial"

# A signal to our process group reaches the program once, and so does one to us alone.
if command -v setsid >/dev/null; then
    cc -pthread -o unusual "$SOURCE/tests/programs/unusual.c"
    setsid "$MSPRINT" run -o p ./unusual signals >out 2>err &
    started=$! last="run, and signals"
    in_time grep -q ready out
    kill -USR1 "-$started"
    in_time grep -q -F . out
    kill -TERM "$started"
    await
    equal "the signals that came" "$(cat out) $status" "ready. 143"
fi
finish
