#!/bin/sh
# Several files, a directory or an archive of vgdb's snapshots are one profile.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need jq ms_print tar

# snapshot TIME LEAKED [COMMAND [UNIT]]: as vgdb's detailed_snapshot writes it.
snapshot() {
    cat <<END
desc: (none)
cmd: ${3:-./server}
time_unit: ${4:-i}
#-----------
snapshot=0
#-----------
time=$1
mem_heap_B=$((50000 + $2))
mem_heap_extra_B=8
mem_stacks_B=0
heap_tree=detailed
n2: $((50000 + $2)) (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 n0: 50000 0x1: load (server.c:1)
 n0: $2 0x2: leak (server.c:2)
END
}

# Neither the names nor the times sort as text.
mkdir snaps
for i in $(seq 12); do snapshot $((i * 100)) $((i * 1000)) >snaps/s$((13 - i)); done
echo "notes" >snaps/README
gzip snaps/s5
succeeds export snaps --format=massif
mv out joined
equal "the times" "$(sed -n 's/^time=//p' joined | xargs)" "$(seq 100 100 1200 | xargs)"
equal "the numbers" "$(sed -n 's/^snapshot=//p' joined | xargs)" "$(seq 0 11 | xargs)"
check "ms_print reads it" ms_print joined >/dev/null
succeeds export snaps/s* --format=massif && same out joined
for operand in snaps joined; do
    succeeds growth --json $operand
    json '[.rows[].name]' '["leak"]'
done
succeeds export snaps --format=folded --at=3
holds out "leak 4000"
succeeds export snaps --format=svg --at=3 && holds out leak
succeeds export snaps --format=csv --from=1100
equal "the rows of a window" "$(wc -l <out)" 3
if has ARCHIVE; then
    tar -czf snaps.tar.gz snaps
    succeeds export snaps.tar.gz --format=massif && same out joined
    succeeds export snaps.tar.gz --member=s1 --format=massif && same out snaps/s1
    succeeds export snaps.tar.gz --format=svg && holds out leak
    fails 1 "through a pipe" export - --format=svg <snaps.tar.gz
    tar -cf runs.tar joined snaps/s1
    fails 1 "different runs" growth runs.tar
    holds err "--member"
fi

# One moment twice is there once, with its tree.
sed '/^heap_tree=/{s/detailed/empty/;q;}' snaps/s1 >a-plain
succeeds export a-plain snaps snaps/s2 --format=massif && same out joined

snapshot 50 1 ./other >other
fails 1 "their commands differ" growth snaps other
snapshot 50 1 ./server ms >other
fails 1 "their units of time differ" growth snaps other
snapshot 50 1 | sed 's/(none)/--stacks=yes/' >other
fails 1 "their options for Massif differ" growth snaps other
snapshot 100 1 >other
fails 1 "their totals differ at the same time" growth snaps other
fails 1 "joined has 12 snapshots" growth snaps joined
fails 1 "joined has 12 snapshots" export joined other -o page.json
snapshot 7 1 ./server ms >ms1
snapshot 7 2 ./server ms >ms2
succeeds export ms1 ms2 --format=csv
equal "two snapshots in a millisecond" "$(wc -l <out)" 3
fails 1 "is an input too" export snaps --format=massif -o snaps/s1
mkdir empty
fails 1 "holds no profile" growth empty
fails 1 "holds no profile" top empty

succeeds diff --json --at=0 --at=last snaps && json '[.old.snapshot, .new.snapshot]' '[0,11]'
msprint joined >joined.txt
for series in joined joined.txt; do
    fails 1 "taken from outside" check --max-heap=1G $series
    succeeds check --max-final=1G --max-growth=1G $series
done

# `top` takes the largest, whether or not they are of one run.
succeeds top snaps
holds out "snaps/s1 is the largest of 12"
snapshot 5 99000 ./other >snaps/other
succeeds top --json snaps
json '[.file, .rows[0].bytes]' '["snaps/other",99000]'
rm snaps/other

# No part is passed over in silence.
head -n 13 snaps/s1 >snaps/cut
fails 1 "snaps/cut" growth snaps
fails 1 "snaps/cut" top snaps

if [ -d "$DATA/real/series" ]; then
    succeeds growth --json "$DATA/real/series"
    json '.rows[0].series | length' 12
fi
finish
