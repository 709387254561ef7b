#!/bin/sh
# Runs test programs and scripts, JOBS at a time (default: one for each processor), shows the output
# of those that fail, and counts them. The Makefile sets BUILD and SOURCE. Status 77 is a skip.
set -u
export BUILD SOURCE
# A sanitizer's finding must not look like the status of an ordinary error.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
logs=$BUILD/logs
mkdir -p "$logs"

# run.sh --one TALLY TEST
if [ "${1:-}" = --one ]; then
    name=$(basename "$(dirname "$3")")/$(basename "$3")
    log=$logs/$(echo "$name" | tr / -).log
    start=$(date +%s)
    case $3 in
    *.sh) timeout 1800 sh "$3" ;;
    *) ${EMULATOR:-} "$3" ;;
    esac >"$log" 2>&1 </dev/null
    case $? in
    0) verdict=pass ;;
    77) verdict=skip ;;
    *) verdict=FAIL ;;
    esac
    # In one piece, so that two tests' lines do not mix.
    report=$(
        [ $verdict = pass ] || tail -n 60 "$log"
        echo "$verdict $name ($(($(date +%s) - start)) s): $(grep -a -E 'checks|PASSED' "$log" | tail -n 1)"
    )
    printf '%s\n' "$report"
    echo $verdict >>"$2"
    exit 0
fi

tally=$(mktemp)
trap 'rm -f "$tally"' EXIT
printf '%s\0' "$@" | xargs -0 -n 1 -P "${JOBS:-$(getconf _NPROCESSORS_ONLN)}" sh "$0" --one "$tally"
passed=$(grep -c pass "$tally") skipped=$(grep -c skip "$tally")
# One that left no verdict has failed too.
failed=$(($# - passed - skipped))
echo "$passed passed, $failed failed, $skipped skipped"
[ $failed = 0 ] && [ "$passed" -gt 0 ]
