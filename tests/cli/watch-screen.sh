#!/bin/sh
# `msprint watch` on a terminal is the browser, live.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/record.sh
. "$SOURCE/tests/support/record.sh"
# shellcheck source=tests/support/tmux.sh
. "$SOURCE/tests/support/tmux.sh"

valgrind -q --tool=massif --massif-out-file=final --vgdb-poll=10 --vgdb-prefix="$TMPDIR/own" \
    --threshold=0 ./subject keep 1000000 wait-until go leak-until stop &
pid=$!

enter "msprint watch --lines --interval=0.1 $pid; echo status=\$?"
shows '^ +[0-9.]+ s +976.[0-9] KiB'
press C-c
shows 'status=0'

if has CURSES; then
    enter "msprint watch --interval=0.1 -o series $pid; echo status=\$?"
    shows 'live'
    shows ' keep'
    press Space
    shows 'paused'
    : >go
    press Space
    shows ' leak'
    press q
    shows 'status=0'
    owns series last keep 1000000

    enter "msprint watch --interval=0.1 $pid; echo status=\$?"
    shows 'live'
fi
: >go
: >stop
wait "$pid"
equal "the process's status" $? 0
shows 'status=0'
equal "temporary folders" "$(find tmp -name 'msprint-*')" ""
finish
