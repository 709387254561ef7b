#!/bin/sh
# `msprint run` when processes are signalled, killed or left running.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/record.sh
. "$SOURCE/tests/support/record.sh"
need tmux

# await_pid: the subject has announced itself, as $pid.
await_pid() {
    in_time [ -f pid ]
    pid=$(cat pid)
    rm pid
}

# shellcheck disable=SC2317
checkpoint_holds() {
    grep -q -F -e "$1" tmp/msprint-*/snapshot."$pid"
}

# shellcheck disable=SC2317
is_tidy() {
    [ -z "$(ls tmp)" ]
}

# Signals are passed on, through a wrapper too.
start run -o p ./subject keep 1000000 announce pid wait-until never
await_pid
kill -TERM "$started"
await
ends 143
owns p last keep 1000000
start run -o p ./subject catch 1 keep 2000000 announce pid wait-until never
await_pid
kill -HUP "$started"
await
ends 1
owns p last keep 2000000
start run -o p sh -c './subject keep 3000000 announce pid wait-until never; exit'
await_pid
kill -TERM "$started"
await
ends 143
owns p last keep 3000000

# Ctrl-C on a terminal.
tmux -S socket -f /dev/null new-session -d sh -c "trap : INT; '$MSPRINT' run -o p \
    ./subject keep 4000000 announce pid wait-until never 2>err; echo \$? >status"
await_pid
tmux -S socket send-keys C-c
in_time [ -s status ]
status=$(cat status) last="run, and Ctrl-C"
ends 130
owns p last keep 4000000

# After SIGKILL, the last checkpoint is the profile.
start run -o p --checkpoint=0.1 ./subject spike 9000000 keep 5000000 announce pid wait-until never
await_pid
in_time checkpoint_holds "mem_heap_B=5000000"
kill -KILL "$pid"
await
ends 137
holds err "checkpoint"
owns p peak spike 9000000
owns p last keep 5000000
plain p
run check --max-heap=1GB p
equal "check of a checkpoint" $status 1
msprint p >printed 2>err
fails 1 "cut short" check --max-heap=1GB printed

# The same below a wrapper that hides the death, and changes the names of the FIFOs.
start run -o p --checkpoint=0.1 --max-heap=1GB sh -c \
    'LOGNAME=a-on-b HOST=c ./subject keep 6000000 announce pid wait-until never; exit 0'
await_pid
in_time checkpoint_holds "mem_heap_B=6000000"
kill -KILL "$pid"
await
ends 1
owns p last keep 6000000

# Massif forgets a program that calls exec, but its checkpoint tells.
start run -o p --checkpoint=0.1 --max-heap=1MB ./subject keep 8000000 announce pid \
    wait-until replace exec stop
await_pid
in_time checkpoint_holds "mem_heap_B=8000000"
: >replace
in_time checkpoint_holds "mem_heap_B=1234"
: >stop
await
ends 1
holds err "before it called exec"
rm stop

start run -o none --checkpoint=0 ./subject announce pid wait-until never
await_pid
kill -KILL "$pid"
await
ends 137
holds err "--checkpoint"
check "no profile is no file" [ ! -e none ]
start run -o lost/ --checkpoint=0 --max-heap=1GB sh -c './subject announce pid wait-until never; exit 0'
await_pid
kill -KILL "$pid"
await
ends 1
holds err "$pid was killed"
run check --max-heap=1GB lost
ends 1
holds err "massif.out.$pid"

# A checkpoint does not wake a blocked process. The busy one beside it shows that time has passed.
mkfifo bell
start run -o all/ --checkpoint=0.05 sh -c './subject idle bell & until [ -f idling ]; do sleep 1; done
    ./subject announce pid leak-until stop; wait $!'
await_pid
in_time checkpoint_holds "leak"
echo >bell
: >stop
await
ends 0
lacks err gdbsrv
rm stop

# Nor does it ask one that has become another user, which would freeze.
if [ "$(id -u)" = 0 ]; then
    chmod 755 .
    start run -o p --checkpoint=2 sh -c './subject become 65534 wait-until stop become 0 &
        ./subject announce pid leak-until stop; wait $!'
    await_pid
    in_time checkpoint_holds "leak"
    : >stop
    await
    ends 0
    rm stop
fi

# A server that detaches itself is waited for.
start run -o p ./subject detach 0 announce pid wait-until stop keep 7000000
await_pid
in_time grep -q "waiting" err
: >stop
await
ends 0
owns p last keep 7000000
rm stop

# A child that we were born with is not the program's.
# shellcheck disable=SC2016
sh -c './subject wait-until stop & exec "$0" run -o p ./subject keep 1' "$MSPRINT" 2>err
status=$? last="run with an older child"
ends 0

# If we are killed, the program goes on, and the folder goes when it does.
start run -o p ./subject announce pid wait-until stop2 announce survived
await_pid
kill -KILL "$started"
await
: >stop
: >stop2
in_time [ -f survived ]
in_time is_tidy
finish
