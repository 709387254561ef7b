#!/bin/sh
# Runs test programs and scripts, shows the output of those that fail, and counts them.
# The Makefile sets BUILD and SOURCE. Status 77 means that a test was skipped.
set -u
export BUILD SOURCE
# A sanitizer's finding must not look like the status of an ordinary error.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
logs=$BUILD/logs
mkdir -p "$logs"
passed=0 failed=0 skipped=0

for test in "$@"; do
    name=$(basename "$(dirname "$test")")/$(basename "$test")
    log=$logs/$(echo "$name" | tr / -).log
    start=$(date +%s)
    case $test in
    *.sh) timeout 1800 sh "$test" ;;
    *) ${EMULATOR:-} "$test" ;;
    esac >"$log" 2>&1 </dev/null
    case $? in
    0) passed=$((passed + 1)) verdict=pass ;;
    77) skipped=$((skipped + 1)) verdict=skip ;;
    *) failed=$((failed + 1)) verdict=FAIL ;;
    esac
    [ $verdict = pass ] || tail -n 60 "$log"
    echo "$verdict $name ($(($(date +%s) - start)) s): $(grep -a -E 'checks|PASSED' "$log" | tail -n 1)"
done

echo "$passed passed, $failed failed, $skipped skipped"
[ $failed = 0 ] && [ $passed -gt 0 ]
