#!/bin/sh
# Cut and corrupt files, and a machine that runs out of things.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/oracle.sh
. "$SOURCE/tests/support/oracle.sh"
need tar zip zstd xz bzip2

damage() {
    ${EMULATOR:-} "$BUILD/tests/tools/damage" "$@"
}

# The first two snapshots of the sample, and its first tree.
awk '/^snapshot=/ { n++ } n > 2 && /^snapshot=/ { held = "" } /^heap_tree=[dp]/ && !tree { tree = n }
     tree && n > tree { exit } { if (n <= 2) print; else held = held $0 "\n" }
     END { printf "%s", held }' "$SAMPLES/cache.massif" | sed '$d' >small
holds small "n0: "
damage small small >accepted
check "a plain file survives every cut" [ $? = 0 ]
check "some cuts are whole files" [ -s accepted ]
while read -r length; do
    head -c "$length" small >part
    matches part
done <accepted

gzip -c small >small.gz && check gzip damage small small.gz
has ZSTD && zstd -q small && check zstd damage small small.zst
has XZ && xz -k small && check xz damage small small.xz
has BZIP2 && bzip2 -k small && check bzip2 damage small small.bz2
if has ARCHIVE; then
    tar -b 1 -cf small.tar small && check tar damage small small.tar
    tar -czf small.tgz small && check tar.gz damage small small.tgz
    zip -q small.zip small && check zip damage small small.zip
fi

cp "$SAMPLES/cache.massif" p
line=$(grep -n '^snapshot=20$' p | cut -d: -f1)
head -n $((line - 2)) p >twenty
msprint twenty | body >wanted
head -n $((line + 3)) p >short
{ gzip <short && gzip <p | head -c 12; } >short.gz
sed "$((line + 2))s/=/:/" p >spoilt
for file in short short.gz spoilt; do
    fails 1 "--salvage reads the 20 whole snapshots" $file
    equal "one line of error" "$(wc -l <err)" 1
    succeeds --salvage $file
    holds err "salvaged the 20 whole snapshots before this and left out the rest"
    body out >got
    same got wanted
done
{ gzip <spoilt | head -c -8 && printf 12345678; } >corrupt.gz
fails 1 "corrupt.gz:$((line + 2)): the gzip data is corrupt" corrupt.gz
succeeds --salvage corrupt.gz
holds err "the corruption may reach into them"
head -c -1 p >unended
succeeds unended
holds err "may be cut short"

# A report that is too long for memory.
awk 'BEGIN { print "cmd: a\ntime_unit: i\nsnapshot=0\ntime=0\nmem_heap_B=1\nmem_heap_extra_B=0"
             print "mem_stacks_B=0\nheap_tree=peak\nn100000: 1 root"
             for (i = 0; i < 100000; i++) printf " n0: 1 0x%X: a_function_with_a_long_name (a.c:1)\n", i }' >long
mkdir tmp
export TMPDIR="$PWD/tmp"
matches long
TMPDIR=$PWD/none fails 1 "cannot use a temporary file" long
(ulimit -f 100 && msprint long 2>err) | wc -c >count
equal "a full TMPDIR prints nothing" "$(cat count)" 0
holds err "set TMPDIR"
msprint long | head -n 1 >out
holds out ----------
if [ -w /dev/full ]; then
    msprint p >/dev/full 2>err
    equal "a failed write" $? 1
    holds err "standard output: cannot write: No space left"
fi
msprint p >&- 2>err
equal "a closed output" $? 1

# Interrupted while it holds a spool and an unfinished output. A shell ignores INT for its jobs.
mkfifo fifo
for signal in INT TERM; do
    env --default-signal "$MSPRINT" - -o tmp/report <fifo &
    exec 3>fifo
    cat long >&3
    kill -s $signal $!
    wait $!
    check "SIG$signal ends it" [ $? -gt 128 ]
    exec 3>&-
done
equal "nothing is left behind" "$(ls -A tmp)" ""
finish
