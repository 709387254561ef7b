#!/bin/sh
# `msprint watch` on real processes, which it must not disturb.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/record.sh
. "$SOURCE/tests/support/record.sh"
prefix=$TMPDIR/own

# subject BYTES STEP...: starts one under Massif, as $pid, with its messages in the file log.
subject() {
    bytes=$1
    shift
    rm -f pid stop idling
    valgrind -q --tool=massif --massif-out-file=final --vgdb-poll=10 --vgdb-prefix="$prefix" \
        --threshold=0 ./subject keep "$bytes" announce pid "$@" 2>log &
    pid=$!
    in_time [ -f pid ]
}

subject_ends() {
    : >stop
    wait "$pid"
    equal "after $last, the process's status" $? "$1"
}

# shellcheck disable=SC2317
has_lines() {
    [ "$(grep -c -e "$2" out)" -ge "$1" ]
}

fails 1 "no process" watch --vgdb-prefix="$prefix"
fails 1 "Massif" watch --vgdb-prefix="$prefix" $$
fails 2 "number" watch server
fails 2 "--interval" watch --interval=0 $$

# Until Ctrl-C, and then until the process ends.
subject 1000000 leak-until stop
fails 1 "cannot write" watch --vgdb-prefix="$prefix" -o missing/series
start watch --vgdb-prefix="$prefix" --interval=0.1 -o series
in_time has_lines 12 'leak +'
kill -INT "$started"
await
ends 0
holds out "Memory keeps growing"
plain series
owns series last keep 1000000
succeeds growth --json series
json '[.rows[].name]' '["leak"]'
start watch --vgdb-prefix="$prefix" --interval=0.1 -o series.gz "$pid"
in_time has_lines 2 'leak +'
subject_ends 0
await
ends 0
owns series.gz last keep 1000000
equal "Valgrind's messages" "$(cat log)" ""

# The series is saved even if nobody reads the lines, and an exec is the program's end.
subject 777 leak-until stop
msprint watch --vgdb-prefix="$prefix" --interval=0.05 -o series 2>err | head -n 3 >out
owns series last keep 777
subject_ends 0
rm stop
valgrind -q --tool=massif --massif-out-file=final --vgdb-poll=10 --vgdb-prefix="$prefix" \
    --trace-children=yes sh -c 'until [ -f go ]; do :; done; exec ./subject wait-until stop' &
pid=$!
start watch --vgdb-prefix="$prefix" --interval=0.05 -o series "$pid"
in_time has_lines 2 ' s '
: >go
await
ends 0
holds out "called exec"
lacks series "cmd: ./subject"
subject_ends 0

# Two are listed. One that is killed leaves its FIFOs, which do not count.
subject 111 wait-until never
first=$pid
subject 222 wait-until stop
fails 1 "$first" watch --vgdb-prefix="$prefix"
holds err "$pid"
start watch --vgdb-prefix="$prefix" --interval=0.1 "$first"
in_time has_lines 1 ' B'
kill -KILL "$first"
await
ends 0
wait "$first"
start watch --vgdb-prefix="$prefix" --interval=0.1 -o series
in_time has_lines 1 ' B'
subject_ends 0
await
owns series last keep 222

# A vgdb that never works is an error, not a wait without end.
subject 1 wait-until stop
mkdir broken
printf '#!/bin/sh\necho wrong version; exit 1\n' >broken/vgdb
chmod +x broken/vgdb
PATH=$PWD/broken:$PATH "$MSPRINT" watch --vgdb-prefix="$prefix" --interval=0.5 >out 2>err
status=$? last="watch with a broken vgdb"
ends 1
holds err "wrong version"
subject_ends 0

# An idle process is left asleep, unless --wake is given.
mkfifo bell
subject 3000 idle bell wait-until stop
in_time [ -f idling ]
start watch --vgdb-prefix="$prefix" --interval=0.1 -o nothing "$pid"
in_time has_lines 1 idle:
holds out "--vgdb-poll=10"
kill -TERM "$started"
await
ends 0
check "no snapshot is no file" [ ! -e nothing ]
start watch --vgdb-prefix="$prefix" --interval=0.1 -o series "$pid"
in_time has_lines 1 idle:
msprint watch --vgdb-prefix="$prefix" --interval=0.1 "$pid" >second &
second=$!
in_time grep -q busy: second
echo >bell
in_time has_lines 1 KiB
subject_ends 0
await
owns series last keep 3000
check "the second watch ends well" wait "$second"

subject 4000 idle bell
in_time [ -f idling ]
start watch --vgdb-prefix="$prefix" --wake -o series "$pid"
in_time has_lines 1 KiB || kill "$pid"
subject_ends 70
await
owns series last keep 4000

# One that has become another user would freeze if it were asked.
if [ "$(id -u)" = 0 ]; then
    chmod 755 .
    subject 1 become 65534 wait-until stop become 0
    in_time grep -q '^Uid:.*65534' "/proc/$pid/status"
    fails 1 "changed its user" watch --vgdb-prefix="$prefix" "$pid"
    subject_ends 0
fi

# One that `run` started is found without a prefix, and shares vgdb with its checkpoints.
rm -f pid stop
"$MSPRINT" run -o whole --checkpoint=0.1 --valgrind-arg=--threshold=0 \
    ./subject keep 5000 announce pid leak-until stop 2>log &
pid=$!
in_time [ -f pid ]
start watch --interval=0.1 -o series
in_time has_lines 5 'leak +'
subject_ends 0
await
ends 0
owns series last keep 5000
owns whole last keep 5000
finish
