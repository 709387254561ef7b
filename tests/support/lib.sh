# shellcheck shell=sh
# What the test scripts share. A script runs in an empty directory, makes checks, and ends with
# `finish`. A failed check is reported and the script goes on.
set -u
export LC_ALL=C
SAMPLES=$SOURCE/samples
# Other people's profiles, used when they are there.
DATA=${MSPRINT_TEST_DATA:-$SOURCE/../shared/data}
MSPRINT=${MSPRINT:-$BUILD/msprint}
export SAMPLES DATA MSPRINT

scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
cd "$scratch" || exit 1
checks=0 failures=0 status=0 last=

msprint() {
    ${EMULATOR:-} "$MSPRINT" "$@"
}

# generate SEED [any|consistent]: a random profile.
generate() {
    ${EMULATOR:-} "$BUILD/tests/tools/generate" "$@"
}

# has NAME: whether the build has that library of src/libraries.txt.
has() {
    grep -q "HAVE_$1 " "$BUILD/generated/libraries.h"
}

# need PROGRAM...: skips the script without them, except in CI, where that is a failure.
# An ms_print that is our own link always fails, since any comparison with it would pass.
need() {
    for program in "$@"; do
        if [ "$program" = ms_print ] && ms_print --version 2>&1 | grep -q '^msprint '; then
            echo "the first ms_print on PATH is msprint itself; put Valgrind's before it"
            exit 1
        fi
        command -v "$program" >/dev/null && continue
        echo "$program is not installed"
        [ -z "${CI:-}" ] && [ $failures = 0 ] && exit 77
        exit 1
    done
}

# check DESCRIPTION COMMAND...: the command must succeed.
check() {
    description=$1
    shift
    checks=$((checks + 1))
    "$@" && return 0
    failures=$((failures + 1))
    echo "FAILED: $description"
    return 1
}

# run ARGUMENT...: runs msprint, leaving the files out and err, and $status.
run() {
    last="msprint $*"
    msprint "$@" >out 2>err
    status=$?
}

# succeeds ARGUMENT...
succeeds() {
    run "$@"
    check "$last exits 0, not $status" [ $status = 0 ] || head -n 5 err
}

# fails STATUS TEXT ARGUMENT...: that status, no output, and an error that holds the text.
fails() {
    wanted=$1 cause=$2
    shift 2
    run "$@"
    check "$last exits $wanted, not $status" [ $status = "$wanted" ]
    check "$last prints nothing" [ ! -s out ]
    holds err "$cause"
}

# holds FILE TEXT, lacks FILE TEXT
holds() {
    check "after $last, $1 holds '$2'" grep -a -q -F -e "$2" "$1" || head -n 12 "$1"
}

lacks() {
    check "after $last, $1 lacks '$2'" [ "$(grep -a -c -F -e "$2" "$1")" = 0 ]
}

# equal DESCRIPTION GOT WANTED
equal() {
    check "$1: got '$2', wanted '$3'" [ "$2" = "$3" ]
}

# same FILE FILE
same() {
    check "after $last, $1 equals $2" cmp -s "$1" "$2" || diff -a "$1" "$2" | head -n 8
}

# json FILTER WANTED: what jq makes of the last output, in compact form.
json() {
    equal "$last | jq '$1'" "$(jq -c -r "$1" out)" "$2"
}

# body [FILE]: a report without its line of arguments.
body() {
    sed '/^ms_print arguments:/d' "$@"
}

finish() {
    echo "$checks checks, $failures failed"
    [ $failures = 0 ] && [ $checks -gt 0 ]
    exit
}
