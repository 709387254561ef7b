#!/bin/sh
# msprint export, as far as jq and ms_print can tell. tests/exports has the other consumers.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/oracle.sh
. "$SOURCE/tests/support/oracle.sh"
# shellcheck source=tests/support/export_profiles.sh
. "$SOURCE/tests/support/export_profiles.sh"
need jq gzip
cp "$SAMPLES/cache.massif" cache.massif
odd_profile >odd.massif

# The format comes from --format, or else from the name.
for pair in html:a.html html:a.htm svg:massif.out.1.svg folded:a.folded folded:a.collapsed \
    pprof:a.pprof json:a.json csv:a.csv massif:a.massif massif:a.ms massif:a.out \
    massif:massif.out.77; do
    msprint export cache.massif --format="${pair%:*}" >wanted
    succeeds export cache.massif -o "${pair#*:}"
    same "${pair#*:}" wanted
done
succeeds export cache.massif --format=csv -o b.json
same b.json a.csv
fails 2 'give -o a name' export cache.massif
fails 2 "'a.png' does not tell the format" export cache.massif -o a.png
fails 2 "did you mean 'pprof'" export cache.massif --format=prof
fails 1 odd.massif export cache.massif odd.massif -o a.folded
check 'a refused export makes no file' [ ! -e a.png ]

# A .gz compresses, and pprof is compressed exactly once.
succeeds export cache.massif -o a.json.gz
gzip -dc a.json.gz >unpacked
same unpacked a.json
for name in a.pb.gz a.pprof.gz a.pprof a.pb; do
    succeeds export cache.massif -o $name
    gzip -dc <$name >unpacked
    holds unpacked inuse_space
done
if script -qec true /dev/null >/dev/null 2>&1; then
    script -qec "${EMULATOR:-} '$MSPRINT' export cache.massif --format=pprof" /dev/null >out
    equal 'the status of pprof to a terminal' $? 2
    holds out 'not for a terminal'
fi

# -o appears whole or not at all, and never replaces an input.
mkdir kept
echo before >kept/old.html
head -c 3000 cache.massif >cut.massif
fails 1 cut.massif export cut.massif -o kept/old.html
fails 1 'no snapshot 3 with a tree' export cache.massif --at=3 -o kept/new.svg
(ulimit -f 8 && msprint export cache.massif -o kept/old.html 2>err)
equal 'the status of a write that fails' $? 1
equal 'what the failures left' "$(ls -A kept) $(cat kept/old.html)" 'old.html before'
ln -s cache.massif link.massif
fails 1 'an input too' export cache.massif --threshold=50 -o cache.massif
fails 1 'an input too' export cache.massif --threshold=50 -o link.massif
same cache.massif "$SAMPLES/cache.massif"

# massif: Valgrind's own file comes back, and ms_print reads what was changed.
for file in cache.massif odd.massif "$DATA"/answers/*.massif "$DATA"/producers/arg-*.massif \
    "$DATA"/producers/desc-newline.massif "$DATA"/producers/xtree-full.ms; do
    [ -f "$file" ] || continue
    succeeds export "$file" --format=massif
    same out "$file"
done
for filter in --focus=open_session --ignore=strdup --alloc-fn=strdup --to=50%; do
    succeeds export cache.massif $filter -o filtered.massif
    check "ms_print reads the export with $filter" oracle filtered.massif
    holds wanted "(partial profile: "
    body wanted | sed 's/ (partial profile: [a-z_]*)//' >theirs
    msprint $filter cache.massif 2>/dev/null | body >ours
    same ours theirs
done
succeeds export cache.massif --focus=open_session --format=massif
holds out "still the whole run's"
lacks out load_table

succeeds export odd.massif --threshold=15 -o thin.massif
check 'ms_print reads a thinned export' oracle thin.massif
holds thin.massif "n4: 2800 (heap"
holds thin.massif " n0: 900 in 4 places, all below massif's threshold (15.00%)"
succeeds export thin.massif --threshold=15 --format=massif
same out thin.massif

fails 2 "--at is given twice" export --format=folded --at=last --at=peak cache.massif

# json
succeeds export cache.massif --format=json
json '[.schema, .command, .time_unit, .measure, .filtered, .warnings]' \
    '[1,"./cache","i","heap",false,[]]'
json '.snapshots | length' "$(grep -c '^snapshot=' cache.massif)"
json '.snapshots[2] | [.number, .time, .heap, .extra, .stacks]' '[2,1177026,1031800,32624,0]'
json '.snapshots[3].tree' null
json '.snapshots[2].tree.children[0].children[0] | [.bytes, .name, .file, .line]' \
    '[1024000,"load_table","cache.c",24]'
json '.snapshots[2].tree.children[1].places' 1
json '[.. | .bytes? // empty] | length' "$(grep -c '^ *n[0-9]*:' cache.massif)"
succeeds export cache.massif --format=json --ignore=strdup
json '[.filtered, .snapshots[2].heap, .snapshots[2].tree.bytes]' '[true,1031800,7800]'
succeeds export odd.massif --format=json
json '.snapshots[1].tree.children[:4] | map(.name)' \
    '["</script><img src=x onerror=alert(3)>","=cmd()","rows::<[u8; 4]>","caf\\xe9\u001b"]'
json '.snapshots[1].tree.children[2].address' 0x10
deep_profile 10000 >deep.massif
succeeds export deep.massif --format=json
json '[.. | .descendants? // empty][0] | [length, .[0].depth, .[-1].name]' '[9920,81,"f10000"]'

# csv
succeeds export cache.massif --format=csv
equal 'the head of the CSV' "$(sed -n '1p;4p' out)" \
    'number,time,total,heap,extra,stacks,kind,time_unit,measure,count,tree_bytes
2,1177026,1064424,1031800,32624,0,detailed,i,heap,bytes,1031800'

# folded
succeeds export cache.massif --format=folded --at=10
equal 'the stacks of snapshot 10' "$(cat out)" 'main;load_table;strdup 1024000
main;serve;open_session 103800'
succeeds export odd.massif --format=folded --full-names
equal 'odd stacks' "$(cat out)" '</script><img src=x onerror=alert(3)> 700
=cmd() 600
main;rows::<[u8: 4]> 500
caf\xe9\x1b 400
worker_12 300
(below threshold) 200
(unattributed) 100'
succeeds export odd.massif --format=folded --threshold=20
equal 'the stacks above a threshold' "$(sed 1d out)" '</script><img src=x onerror=alert(3)> 700
=cmd() 600
(unattributed) 100'
holds out '(below threshold) 1400'
succeeds export deep.massif --format=folded
equal 'the frames of a deep stack' "$(tr ';' '\n' <out | wc -l)" 10000

# --baseline: a stack has both figures, whichever side lacks it; each side has its own --at.
succeeds export --baseline=odd.massif cache.massif --format=folded --at=1 --at=10
holds out 'main;load_table;strdup 0 1024000'
holds out 'worker_12 300 0'
equal 'the sums of the two columns' "$(awk '{ old += $(NF - 1); new += $NF } END { print old, new }' out)" \
    '2800 1127800'
succeeds export --baseline=cache.massif cache.massif --format=folded --at=2 --at=10
holds out 'main;load_table;strdup 1024000 1024000'
fails 2 'svg cannot show a --baseline' export --baseline=odd.massif cache.massif --format=svg
fails 2 'only one side can be standard input' export --baseline=- - --format=html
fails 1 'an input too' export --baseline=a.html cache.massif -o a.html
fails 1 cut.massif export --baseline=cut.massif cache.massif --format=html

# --count
if has JANSSON; then
    cp "$SOURCE/tests/exports/dhat.json" .
    succeeds export dhat.json --format=folded --count=allocated-blocks
    equal 'the allocations' "$(cat out)" 'main;churn 100
main;leak 10
main;spike 1'
    succeeds export dhat.json --format=json --count=blocks
    json '[.count, .snapshots[].tree.bytes]' '["blocks",6,10]'
    succeeds export dhat.json --format=csv --count=blocks
    equal 'the blocks' "$(cut -d , -f 3,10 out | xargs)" 'total,count 6,blocks 10,blocks'
fi
fails 2 'massif holds only live bytes' export cache.massif --format=massif --count=blocks
for format in html svg folded pprof json csv; do
    fails 1 'no count of live blocks' export cache.massif --format=$format --count=blocks
done

# Without a tree there is still a picture, but no stacks.
long_profile 3000 >long.massif
fails 1 'no snapshot has a tree' export long.massif --format=folded
fails 1 'no snapshot has a tree' export long.massif --format=pprof
fails 1 'no snapshot has a tree' export --baseline=long.massif cache.massif --format=html
succeeds export long.massif --format=svg
holds out 'Peak 4.9 KiB (5,000 B) in snapshot 1234'
holds out 'Of 3,000 snapshots'

# Every format says when the bytes are not live heap, and when the trees are filtered.
sed '1s/$/ --pages-as-heap=yes/' cache.massif >pages.massif
succeeds export pages.massif --format=csv && holds out pages
for format in html svg folded pprof json massif; do
    succeeds export pages.massif --format=$format --focus=serve
    # The picture wraps its notes.
    cat out err | sed 's/^<text[^>]*>//; s/ *<.text>$//' | tr '\n' ' ' >both
    holds both pages
    holds both "still the whole run's"
done
succeeds export cache.massif --format=svg --own=nothing_at_all
holds err nothing_at_all

# What is sent on names only the program, and a picture leaves out the sender's folders.
mkdir ann
sed 's|^cmd: .*|cmd: ./serve --password=hunter2|; s|(cache\.c:|(/home/ann/app/cache.c:|' \
    cache.massif >ann/private.massif
for format in html svg pprof json massif; do
    succeeds export ann/private.massif --format=$format
    gzip -dcf <out >plain
    case $format in
    json | massif) holds plain hunter2 ;;
    *) lacks plain hunter2 ;;
    esac
    holds plain serve
    succeeds export ann/private.massif --format=$format --show-command
    gzip -dcf <out >plain
    holds plain './serve --password=hunter2'
done
head -c 3000 ann/private.massif >ann/cut.massif
for format in svg html; do
    for by in function file; do
        succeeds export "$PWD/ann/cut.massif" --salvage --format=$format --by=$by
        holds out cache.c
        lacks out ann/
    done
done
holds err ann/cut.massif
holds out '"warnings":["cut.massif'

# The legend has the line of the tree that it is for, not that of the last tree.
{
    deep_profile 1
    snapshot_head 1 1 100 detailed
    printf '%s\n' 'n1: 100 root' ' n0: 100 0x2: f1 (deep.c:77)'
} >moved
succeeds export moved --format=svg && holds out '>deep.c:1<'
succeeds export moved --format=svg --at=last && holds out '>deep.c:77<'

# Of more runs than the page has room for, it keeps the first, which it compares with the last.
mkdir nights
{
    deep_profile 300
    snapshot_head 1 1 0 empty
} >night
sed s/4096/8192/ night >nights/200
seq 199 | sed 's|^|nights/|' | xargs sh -c 'tee "$@" <night' sh >copied
succeeds export nights --format=html
holds out 'Only 101 of the 200 trees'
holds out '"trees":[{"point":0,'

# The number of threads changes nothing.
wide_profile 40 1500 >wide.massif
for format in html svg folded pprof; do
    msprint export wide.massif --format=$format --threads=1 >wanted
    succeeds export wide.massif --format=$format --threads=5
    same out wanted
done

succeeds export cache.massif --format=svg
check "samples/cache.svg is current; run 'make samples'" cmp -s out "$SAMPLES/cache.svg"
finish
