#!/bin/sh
# go tool pprof arrives at our totals, and keeps our names.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/export_profiles.sh
. "$SOURCE/tests/support/export_profiles.sh"
need go jq
export GOTOOLCHAIN=local GOPROXY=off

# top FILE OPTION...: pprof's table, in the file "table".
top() {
    profile=$1
    shift
    go tool pprof -top -unit=B -nodefraction=0 -nodecount=0 "$@" "$profile" >table 2>complaints
    check "pprof reads $profile" [ $? = 0 ]
    equal "pprof's complaints" "$(cat complaints)" ''
}

# figures NAME: its own bytes, and those through it.
figures() {
    NAME=$1 awk '{ name = $0; sub(/^ *([^ ]+ +[^ ]+% +)([^ ]+% +)([^ ]+ +[^ ]+% +)/, "", name) }
        name == ENVIRON["NAME"] { print $1 + 0, $4 + 0 }' table
}

real_profiles >files
while read -r file; do
    msprint top --json "$file" >top.json 2>/dev/null || continue
    bytes=$(jq .tree_bytes top.json)
    succeeds export "$file" -o peak.pb.gz
    top peak.pb.gz
    holds table "of ${bytes}B total"
    equal "the sum of pprof's rows for $file" \
        "$(awk '$2 ~ /^[0-9.e-]+%$/ { sum += $1 } END { printf "%.0f", sum }' table)" "$bytes"
done <files

succeeds export "$SAMPLES/cache.massif" --at=10 -o cache.pprof
top cache.pprof
holds table 'Type: inuse_space'
equal strdup "$(figures strdup)" '1024000 1024000'
equal main "$(figures main)" '0 1127800'
top cache.pprof -lines
equal 'a line of main' "$(figures 'main cache.c:55')" '0 103800'

odd_profile >odd.massif
succeeds export odd.massif --full-names -o odd.pprof
top odd.pprof
equal markup "$(figures '</script><img src=x onerror=alert(3)>')" '700 700'
equal 'a formula' "$(figures '=cmd()')" '600 600'
equal "a template's instance" "$(figures 'rows::<[u8; 4]>')" '500 500'
equal 'bytes that are not UTF-8' "$(figures 'caf\xe9\x1b')" '400 400'
equal 'a lump' "$(figures '(below threshold)')" '200 200'
equal "the root's own bytes" "$(figures '(unattributed)')" '100 100'

deep_profile 10000 >deep.massif
succeeds export deep.massif -o deep.pprof
top deep.pprof
equal 'the outermost of 10,000 frames' "$(figures f10000)" '0 4096'
finish
