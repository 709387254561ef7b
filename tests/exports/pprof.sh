#!/bin/sh
# go tool pprof arrives at our totals, and keeps our names.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/export_profiles.sh
. "$SOURCE/tests/support/export_profiles.sh"
need go jq cc valgrind strip
export GOTOOLCHAIN=local GOPROXY=off

# top FILE OPTION...: pprof's table, in the file "table".
top() {
    profile=$1
    shift
    go tool pprof -top -unit=B -nodefraction=0 -nodecount=0 "$@" "$profile" >table 2>complaints
    check "pprof reads $profile" [ $? = 0 ]
    # It looks for the program of a stripped profile, which need not be on this machine.
    equal "pprof's complaints" "$(grep -v -i 'symboliz\|PPROF_BINARY_PATH' complaints)" ''
}

# figures NAME: its own bytes, and those through it.
figures() {
    NAME=$1 awk '{ name = $0; sub(/^ *([^ ]+ +[^ ]+% +)([^ ]+% +)([^ ]+ +[^ ]+% +)/, "", name) }
        { sub(/ \((partial-)?inline\)$/, "", name) }
        $2 ~ /%$/ && name == ENVIRON["NAME"] { print $1 + 0, $4 + 0 }' table
}

real_profiles >files
while read -r file; do
    gzip -dcf "$file" | grep -q '^heap_tree=[dp]' || continue
    succeeds top --json "$file" -o top.json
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

succeeds export odd.massif --threshold=20 -o odd.pprof
top odd.pprof
equal 'what is below --threshold' "$(figures '(below threshold)')" '1400 1400'

deep_profile 10000 >deep.massif
succeeds export deep.massif -o deep.pprof
top deep.pprof
equal 'the outermost of 10,000 frames' "$(figures f10000)" '0 4096'

# Addresses and objects are kept, and the frames that were inlined at an address are one location.
{
    printf 'desc: (none)\ncmd: ./app\ntime_unit: i\n'
    snapshot_head 0 0 100 peak
    printf '%s\n' 'n1: 100 root' ' n1: 100 0x4851A2B: ??? (in /opt/libz.so.1)' \
        '  n1: 100 0x109010: grow (a.h:3)' '   n1: 100 0x109010: walk (a.c:7)' \
        '    n1: 100 0x109010: grow (a.h:3)' '     n1: 100 0x109010: walk (a.c:7)' \
        '      n0: 100 0x109200: main (in /opt/app)'
} >places.massif
succeeds export places.massif -o places.pprof
go tool pprof -raw places.pprof >raw
equal 'the stack' "$(sed -n 's/^ *100: \(.*[0-9]\) *$/\1/p' raw)" '1 2 2 3'
equal 'the locations' "$(awk '/ 0x[0-9a-f]* M=/ { print $2, $3, $4 }' raw)" '0x4851a2b M=2 ???
0x109010 M=3 grow
0x109200 M=1 main'
equal 'the mappings' "$(awk '/^[12]: 0x/ { print $1, $3 }' raw)" '1: /opt/app
2: /opt/libz.so.1'

# A stripped program gets its names later, and a program that exists gets its source listed.
cat >app.c <<'END'
#include <stdlib.h>
void *volatile kept;
static void hoard(void) { kept = malloc(70000); }
static void nibble(void) { kept = malloc(3000); }
int main(void) { hoard(); nibble(); free(kept); return 0; }
END
cc -gdwarf-4 -fPIE -pie -o app app.c
strip -o stripped app
for program in app stripped; do
    valgrind -q --tool=massif --massif-out-file=$program.massif ./$program
    succeeds export $program.massif -o $program.pprof
done
top stripped.pprof
equal 'the nameless' "$(figures '??? (stripped)')" '73000 73000'
top stripped.pprof app
equal hoard "$(figures hoard)" '70000 70000'
equal nibble "$(figures nibble)" '3000 3000'
for program in app stripped; do
    check "pprof lists the source of $program" \
        go tool pprof -weblist=. -unit=B -output=$program.html $program.pprof 2>complaints
    lacks complaints panic
done
check 'the listing has the line that allocates' grep -q '70000B.*malloc(70000)' app.html

# Every count that is known is there, and --count says which is shown first.
cp "$SOURCE/tests/exports/dhat.json" .
succeeds export dhat.json -o dhat.pprof
top dhat.pprof
holds table 'Type: inuse_space'
for row in 'inuse_space leak 500' 'inuse_objects leak 5' 'alloc_space churn 25000' \
    'alloc_objects churn 100'; do
    # shellcheck disable=SC2086 # three words
    set -- $row
    top dhat.pprof -sample_index="$1"
    equal "$2 in $1" "$(figures "$2")" "$3 $3"
done
succeeds export dhat.json --count=allocated-blocks -o dhat.pprof
top dhat.pprof
holds table 'Type: alloc_objects'
finish
