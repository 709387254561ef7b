# shellcheck shell=sh
# What the tests of `run` and `watch` share. Set VALGRIND_BIN to try another Valgrind's programs.
PATH=${VALGRIND_BIN:+$VALGRIND_BIN:}$PATH
need valgrind vgdb ms_print cc jq
# With a folder of their own for FIFOs, these tests never meet another's Valgrind.
mkdir tmp
export TMPDIR="$PWD/tmp"
cc -gdwarf-4 -O0 -o subject "$SOURCE/tests/programs/subject.c" || exit 1

# in_time COMMAND...: waits for it to succeed, for two minutes at most.
in_time() {
    for _ in $(seq 2400); do
        "$@" 2>/dev/null && return 0
        sleep 0.05
    done
    check "in the end, $*" false
}

# start ARGUMENT...: as run, but in the background, as $started; await gives its $status.
start() {
    last="msprint $*"
    : >out
    "$MSPRINT" "$@" >out 2>err &
    started=$!
}

await() {
    wait "$started"
    status=$?
}

# ends STATUS: the last run did so, and left nothing behind.
ends() {
    equal "the status of $last" "$status" "$1" || cat err
    equal "after $last, temporary folders" "$(find tmp -name 'msprint-*')" ""
}

# owns FILE AT OWNER BYTES
owns() {
    equal "in $1 at $2, $3" "$(msprint top --json --at="$2" "$1" 2>/dev/null |
        jq --arg name "$3" '.rows[] | select(.name == $name) | .bytes')" "$4"
}

# plain FILE: ms_print reads it, and prints what we do. massif-visualizer takes no other comment.
plain() {
    equal "comment lines in $1" "$(grep '^#' "$1" | sort -u)" "#-----------"
    ms_print "$1" >theirs 2>&1
    msprint "$1" >ours 2>/dev/null
    same ours theirs
}
