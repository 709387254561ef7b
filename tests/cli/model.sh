#!/bin/sh
# What holds across all commands: one name for a frame, provenance that lasts, no option ignored.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/export_profiles.sh
. "$SOURCE/tests/support/export_profiles.sh"
need jq
cp "$SAMPLES/cache.massif" p
gzip -dc "$SAMPLES/words.massif.gz" >words

closure='words::each/operator()'
for command in top 'top --cumulative -n 0' 'diff --at=peak --at=last' 'check --max-total=1' \
    'export --format=folded' 'export --format=svg' 'export --format=html'; do
    # shellcheck disable=SC2086 # a list of words
    run $command words
    holds out "$closure"
done
succeeds export words -o words.pb.gz && gzip -dc words.pb.gz >out && holds out "$closure"
succeeds top --json --alloc-fn='words::each/operator\(\)' words && lacks out "$closure"

# The first tree alone shows that util.h is the user's.
{
    printf 'cmd: a\ntime_unit: i\n'
    snapshot_head 0 0 10 detailed
    printf 'n1: 10 root\nn0: 10 0x9: setup (util.h:9)\n'
    snapshot_head 1 1 100 peak
    printf 'n1: 100 root\nn1: 100 0x1: helper (util.h:3)\nn1: 100 0x1: std::f() (a.h:1)\nn0: 100 0x2: main (main.c:1)\n'
} >inlined
for file in inlined words "$DATA"/faults/owner-depends-on-trees.massif "$DATA"/answers/rust*.massif; do
    [ -f "$file" ] || continue
    msprint top --csv "$file" >wanted 2>/dev/null
    succeeds top --csv --from=0 "$file" && same out wanted
done

head -c 5000 p >short
for case in 'filtered --focus=serve p' 'window --to=50% p' 'salvaged --salvage short'; do
    # shellcheck disable=SC2086
    succeeds export ${case#* } -o once.massif
    succeeds export once.massif -o twice.massif && same twice.massif once.massif
    succeeds top --json twice.massif && json .caveats "[\"${case%% *}\"]"
    json '.warnings | length > 0' true
done
succeeds export p --format=massif && same out p

# Trees wait in a temporary file, or where none can be made in memory, to the same effect.
{ cat words && for _ in $(seq 400); do sed 1,3d words; done; } >long
for command in 'top --at=50% --json' 'growth --json' 'export --format=massif'; do
    # shellcheck disable=SC2086
    TMPDIR=$PWD/none msprint $command --threads=1 long >wanted 2>/dev/null
    # shellcheck disable=SC2086
    succeeds $command --threads=3 long && same out wanted
done

# massif-visualizer refuses a line that is only a comment.
succeeds export --to=50% --format=massif "$SAMPLES/cache.massif"
equal "the comment lines of a window" "$(grep '^#' out | sort -u)" "#-----------"

# one_tree STACKS LINE...: a profile whose tree has 1,000 bytes.
one_tree() {
    printf 'cmd: a\ntime_unit: i\nsnapshot=0\ntime=0\nmem_heap_B=1000\nmem_heap_extra_B=0\n'
    printf 'mem_stacks_B=%s\nheap_tree=peak\n' "$1"
    shift
    printf '%s\n' "$@"
}
for objects in "/a/liba.so /a/libb.so" "/a/plugin.so /b/plugin.so"; do
    first="0x1: init (in ${objects% *})" second="0x2: init (in ${objects#* })"
    one_tree 0 'n2: 1000 root' " n0: 900 $first" " n0: 100 $second" >before
    one_tree 0 'n2: 1000 root' " n0: 900 $second" " n0: 100 $first" >after
    for grain in function object; do
        succeeds diff --json --by=$grain before after && json '[.rows[].change] | sort' '[-800,800]'
    done
done
wrapper=' n2: 1000 0x1: xmalloc (x.c:1)' big='  n0: 991 0x2: big (a.c:1)'
one_tree 0 'n1: 1000 root' "$wrapper" "$big" "  n0: 9 in 1 place, below massif's threshold (1.00%)" >before
one_tree 0 'n1: 1000 root' "$wrapper" "$big" '  n0: 9 0x3: small (a.c:2)' >after
succeeds diff --json before after && json '.rows[] | select(.name == "small") | .may_be_hidden' true
sed 's/stacks_B=0/stacks_B=5/' after >deeper
succeeds diff after deeper && holds out "(stack)"
one_tree 0 'n1: 1000 root' ' n1: 1000 0x1: f (lib.h:1)' '  n1: 1000 0x2: load (a;b.c++:1)' \
    '   n0: 1000 0x3: main (a;b.c++:2)' >odd
succeeds top odd && holds out "--own='a;b.c\\+\\+'"
one_tree 0 'n1: 1000 root' ' n1: 1000 0x1: f (lib.h:1)' '  n0: 1000 0x2: main (a.c:1)' >only-main
succeeds top only-main && lacks out --own

# A report drops the comment of a filtered export, but its trees fall short of their snapshots.
msprint export --format=massif --ignore=load_table "$SAMPLES/cache.massif" >without-table 2>err
msprint without-table 2>err | sed 's/ (partial profile: filtered)//' >without-table.txt
for answer in top growth calls 'export --format=folded' "diff without-table"; do
    # shellcheck disable=SC2086 # a command and its arguments
    succeeds $answer without-table.txt && holds err "the tree holds less than the heap"
done
succeeds top without-table && lacks err "holds less"
succeeds without-table.txt && lacks err "holds less"
msprint "$SAMPLES/cache.massif" >with-table.txt
succeeds top --ignore=load_table with-table.txt && lacks err "holds less"

old=$SOURCE/tests/frozen/1.0
succeeds top --json "$old/filtered.massif" && json '[.filtered, .rows[0].name]' '[true,"open_session"]'
for measure in memprof mapped resident; do
    succeeds top --json "$old/$measure.massif" && json '[.measure, .caveats]' "[\"$measure\",[]]"
    msprint export "$old/$measure.massif" --format=massif | sed 's/^desc:[^#]*/desc:/' >bare
    succeeds top --json bare && json .measure $measure
done
succeeds export "$old/plain.massif" --format=massif && same out "$old/plain.massif"
succeeds export "$old/plain.massif" --format=json
equal "the JSON export holds all that release 1.0's did" "$(jq --slurpfile old "$old/plain.json" \
    '. as $new | $old[0] | del(.file) | [paths(type | IN("object", "array") | not) as $path
        | getpath($path) == ($new | getpath($path))] | all' out)" true

old=$SOURCE/tests/frozen/1.1
owners='[.caveats[], (.rows[] | .name, .bytes)]'
for name in run dhat; do
    succeeds top --json --at=last "$old/$name.massif" && json "$owners" '["leak",60000,"keep",50000]'
    succeeds summary --json "$old/$name.massif" && json '.profiles[0].ends_at_exit' true
done
succeeds top --json --at=last "$old/partial.massif" && json "$owners" '["filtered","window","leak",60000]'
succeeds growth --json "$old/watch.massif" && json '[.rows[].name]' '["leak"]'
fails 1 "cannot pass" check --max-total=1G "$old/watch.massif"
for name in run dhat; do
    succeeds export --format=massif "$old/$name.massif" && same out "$old/$name.massif"
done
succeeds export --format=json --threshold=1 --from=90% "$old/run.massif"
equal "the JSON export holds all that release 1.1's did" "$(jq --slurpfile old "$old/partial.json" \
    '. as $new | $old[0] | del(.file, .warnings) | [paths(type | IN("object", "array") | not) as $path
        | getpath($path) == ($new | getpath($path))] | all' out)" true

# unused OPTION ARGUMENT...: it changes nothing, and draws one warning that says so.
unused() {
    option=$1
    shift
    msprint "$@" 2>/dev/null | sed 's/"warnings":.*//' >wanted
    succeeds "$@" "$option"
    holds err "${option%%=*} has no effect"
    lacks err "matches nothing"
    sed 's/"warnings":.*//' out >got && same got wanted
}
for format in folded pprof json csv massif; do
    fails 2 "--own has no effect on $format" export --own=main --format=$format p
    fails 2 "--by has no effect on $format" export --by=line --format=$format p
done
for format in json csv massif; do
    fails 2 "--at has no effect on $format" export --at=last --format=$format p
    fails 2 "--full-names has no effect on $format" export --full-names --format=$format p
done
fails 2 "--threshold has no effect on csv" export --threshold=5 --format=csv p
fails 2 "--alloc-fn has no effect on csv" export --alloc-fn=strdup --format=csv p
unused --alloc-fn=strdup summary p
unused --own=main top --cumulative p
unused --color=always top --json p

# Answers keep samples in memory, so they need no temporary file however many trees there are.
awk 'BEGIN {
    print "desc: (none)\ncmd: ./wide\ntime_unit: i"
    for (t = 1; t <= 200; t++) {
        printf "snapshot=%d\ntime=%d\nmem_heap_B=%d\nmem_heap_extra_B=0\n", t - 1, t, t * 2000
        printf "mem_stacks_B=0\nheap_tree=detailed\nn2000: %d root\n", t * 2000
        for (i = 1; i <= 2000; i++) printf " n0: %d 0x%X: f%d (a.c:%d)\n", t, i, i % 4, i
    }
}' >wide
# A limit of 0 on the size of files kills a process that writes to one.
without_files() {
    (ulimit -f 0 && msprint "$@" 2>&1; echo "exit $?") | tail -n 1
}
equal "growth with no files" "$(without_files growth wide)" "exit 0"
equal "check with no files" "$(without_files check --max-growth=1G --max-owner=f1=1G wide)" "exit 0"
check "an export does need one" [ "$(without_files export --format=massif wide)" != "exit 0" ]
finish
