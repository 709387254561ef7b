#!/bin/sh
# check: its limits, its baselines, and the profiles that it must not pass.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need jq zip
cp "$SAMPLES/cache.massif" old
sed 's/^cmd: .*/cmd: build\/cache -v/' "$SAMPLES/cache-fixed.massif" >new

over() {
    run "$@"
    check "$last exits 3, not $status" [ $status = 3 ] || head -n 5 err
}

over check --baseline=old --max-heap=+5% --max-heap=100MiB new
holds out "FAIL    heap    4,048,200  3,224,200  +25.6%  3,385,410  662,790  new"
lacks err warning
over check --max-heap=1MiB --max-heap=100MiB new
succeeds check --baseline=new --max-heap=+0 old && holds out "  -20.4%  "
if has ARCHIVE; then
    tar -cf both.tar old new
    over check --json --baseline=both.tar --member=old --member=new --max-heap=+5% both.tar
    json '.results[] | [.file, .baseline_file]' '["both.tar:new","both.tar:old"]'
    fails 1 "its own baseline" check --baseline=both.tar --member=new --max-heap=+5% both.tar
    tar -cf first.tar old && tar -cf second.tar new && cat first.tar second.tar >joined.tar
    gzip -c first.tar >joined.tgz && gzip -c second.tar >>joined.tgz
    zip -q first.zip old && zip -q second.zip new && cat first.zip second.zip >joined.zip
    for joined in joined.tar joined.tgz joined.zip; do
        run check --max-total=3500000 $joined
        equal "$last" $status 1 && holds err "joined by cat"
    done
    head -n 30 new >r && tar -cf updated.tar r && head -c -1 new >r && tar -rf updated.tar r
    cp new r && tar -rf updated.tar r && cp old r && tar -rf updated.tar r
    succeeds check --max-total=3500000 updated.tar
    succeeds summary --json updated.tar && json '[[.profiles[].peak_total], .warnings]' '[[3272224],[]]'
fi

# What is not the whole of a run, or not the same thing as its baseline.
sed '1s/.*/desc: --pages-as-heap=yes/' old >pages
fails 1 "measure different things" check --baseline=pages --max-total=+5% old
succeeds check --baseline=pages --max-total=+5% pages
head -n 30 old >short
msprint export --format=massif --to=10% old >start
msprint export --format=massif --from=60% old >end
msprint export --format=massif --salvage short >salvaged 2>err
msprint --salvage short >salvaged-report 2>err
msprint end >end-report 2>err
fails 1 "--from or --to" check --max-total=1G start
fails 1 "--from or --to" check --baseline=start --max-total=+1G old
fails 1 "--salvage" check --max-total=1G salvaged
fails 1 "--salvage" check --max-total=1G salvaged-report
fails 1 "--from or --to" check --max-total=1G end-report
msprint start >start-report 2>err && fails 1 "--from or --to" check --max-total=1G start-report
sed 's/ (partial profile: window)//' end-report >late-start
fails 1 "starts at snapshot" check --max-total=1G late-start
sed 's/=peak/=detailed/' old | msprint - >unmarked-report
fails 1 "only the start of a run" check --max-total=1G unmarked-report
succeeds check --max-total=1G --to=50% old && holds out "Only the time between"
succeeds check --salvage --max-total=1G old
msprint export --format=massif --ignore=load_table old >filtered
succeeds check --max-total=1G filtered
fails 1 "its trees were filtered" check --max-owner=load_table=1 filtered
msprint filtered >filtered-report 2>err
fails 1 "its trees were filtered" check --max-owner=load_table=1 filtered-report
# The report of an export of release 1.1 has no such words.
unmarked() {
    msprint "$@" 2>err | sed 's/ (partial profile: filtered)//'
}
unmarked --threshold=0 filtered >filtered-report
fails 1 "may hide up to 1,024,000 B" check --max-owner=load_table=1023999 filtered-report
fails 1 "a tree lacks" check --max-owner=load_table=1 --focus=load_table filtered-report
fails 1 "a tree lacks" check --max-growth=400000 filtered-report
succeeds check --max-total=1G --max-owner=open_session=2M filtered-report
succeeds check --max-owner='load_table|open_session=600000' --ignore=load_table old
fails 1 "--focus=typo matches nothing" check --max-growth=1M --focus=typo old
# Neither what the filter took nor what the threshold hid would break this limit by itself.
unmarked --threshold=60 filtered >lumped-report
fails 1 "a tree lacks" check --max-owner='load_table|open_session=1100000' lumped-report
sed '/^snapshot=1$/,$d; s/^mem_heap_B=0/mem_heap_B=327221/' old | sed '$d' >moment
fails 1 "this is one snapshot" check --max-total=1G moment
succeeds check --max-final=1G moment
{ cat old && sed 1,3d old; } >joined
fails 1 "as if two runs were joined" check --max-growth=1G joined
succeeds growth --json joined && holds err "time goes back at snapshot 0"
json '[.enough_trees, .rows]' '[false,[]]'

# The wrong run.
fails 1 "fell by over nine tenths" check --baseline=old --max-final=+5% moment
sed 's/=327221/=327223/' moment >tenth
succeeds check --baseline=old --max-final=+5% tenth
sed 's/^mem_stacks_B=0/mem_stacks_B=9/' old >with-stack
fails 1 "--stacks=yes for both" check --baseline=with-stack --max-total=+5% old
succeeds check --baseline=with-stack --max-heap=+5% old
sed '3a\
# msprint: provenance: heap at_exit' old >exited
fails 1 "only one of it and its baseline ends" check --baseline=old --max-final=+5% exited
succeeds check --baseline=old --max-total=+5% exited

# A program is known by its name, or else by its functions.
sed 's/^cmd: .*/cmd: out\/cache-2.0/' old >other-name
sed 's/load_table/a/; s/render_report/b/; s/open_session/c/' other-name >other-functions
sed 's/main (\(.*\)cache.c/main (\1test.c/' other-name >other-main
mkdir one two && cp old one/a && cp other-name two/a
for limit in heap=+5% final=+5% growth=+100%; do
    succeeds check --baseline=old --max-$limit --focus=open_session other-name
    succeeds check --baseline=one --max-$limit two
    fails 1 "share 2 of 5 functions" check --baseline=old --max-$limit other-functions
done
succeeds check --baseline=old --max-heap=+5% - <other-name
succeeds check --baseline=old --max-heap=1G other-functions
cp other-main two/a && fails 1 "of cache.c and test.c" check --baseline=one --max-heap=+5% two
sed 's/cache.c/after.c/' other-name >other-file
sed 's/load_table/a/; s/render_report/b/' other-name >half-renamed
for file in other-file half-renamed; do
    succeeds check --baseline=old --max-heap=+5% $file
done
for file in old other-name; do
    sed -E 's/load_table|render_report|open_session|serve/main/' $file >$file-flat
done
succeeds check --baseline=old-flat --max-heap=+5% other-name-flat
over check --baseline=other-name --max-heap=+5% new && holds out load_table

run check --markdown --max-total=1G old short
holds out "short:30" && lacks out "Within budget"

succeeds check --max-final=1G old && holds out "may hold memory that was freed later"
succeeds check --max-total=1G old && lacks out "freed later"
succeeds summary old && holds out "may hold memory that was freed later"
succeeds summary exited && lacks out "freed later"
succeeds summary --json old exited && json '[.profiles[].ends_at_exit]' '[true,false]'

# Growth is the sum of both kinds of row.
growth=$(msprint growth --json old | jq '[.rows[], .stopped[] | .growth] | add')
fails 1 "snapshots with no tree may hide up to 22,200 B" check --max-growth="$growth" old
succeeds check --max-growth=$((growth + 22200)) old
over check --json --max-growth=$((growth - 1)) old
json '.results[] | [.metric, .value, .owners[0].name]' "[\"growth\",$growth,\"open_session\"]"
over check --baseline=new --max-growth=+10% old
fails 1 "too few trees" check --max-growth=1G --from=99% old
fails 1 "too few trees" check --max-growth=1G moment

# Owners count together, in whichever tree they are largest.
fails 1 "threshold may hide up to 7,800 B" check --max-owner=load_table=1031799 old
succeeds check --max-owner=load_table=1031800 old && lacks err warning
over check --json --max-owner='^(load|render)=3023999' --max-owner=open_session=300000 old
json '[.results[] | [.pattern, .value, [.owners[].name]]]' \
    '[["^(load|render)",3024000,["render_report","load_table"]],["open_session",574400,["open_session"]]]'
over check --baseline=old --max-owner=load=+99% new && holds out "+100.0%"
fails 1 "--max-owner=serve matches nothing" check --max-owner=serve=1M old
over check --max-owner=strdup=1023999 old && holds out load_table
over check --max-owner=serve=0 --alloc-fn=render_report old
sed 's/load_table/read_table/' new >renamed
for limit in +5% 1G; do
    fails 1 "matches only the baseline" check --baseline=old --max-owner=load=$limit renamed
done
over check --baseline=old --max-owner='load_table|read_table=+5%' renamed
sed 's/open_session/start_session/' old >renamed-leak
fails 1 "--focus=open_session matches nothing" \
    check --baseline=old --focus=open_session --max-growth=+10% renamed-leak
sed 's/load_table/größe/' old >wide
LC_ALL=C.UTF-8 msprint top --focus='^gr..e$' wide 2>&1 | grep -q 'matches nothing' ||
    check "a dot is a character" env LC_ALL=C.UTF-8 "$MSPRINT" check --max-owner='^gr..e$=1G' wide -o out
fails 1 "has a tree" check --max-owner=a=1 moment
fails 2 "takes an expression" check --max-owner=1M old
sed 's/render_report/xmalloc/' old >wrapped
over check --max-owner=serve=1 wrapped && holds out VIA && holds out xmalloc
sed 's/load_table (.*/allocate_stack (allocatestack.c:1)/; s/(heap allocation functions)/(page allocation syscalls)/' pages >threads
over check --json --max-owner='thread stacks=1' threads
json '.results[0] | [.value, .owners[0].name]' '[1024000,"(thread stacks)"]'
msprint old >report
succeeds check --max-owner=load_table=1100000 report
msprint --trees=peak old >peak-report
fails 1 "left out with --trees" check --max-owner=open_session=300000 peak-report
msprint --threshold=50 old >coarse-report
fails 1 "an export's threshold" check --max-owner=open_session=1000 coarse-report

# An xtree file tallies what was allocated.
xtree() {
    printf 'desc: xtree.produce_report\ncmd: ./a\ntime_unit: ms\n'
    number=0
    for tally in "0 0 curB" "0 0 curBk" "$1 50 totB" "$2 1 totBk"; do
        # shellcheck disable=SC2086 # three words
        set -- $tally
        printf 'snapshot=%d\ntime=1\nmem_heap_B=%d\nmem_heap_extra_B=0\nmem_stacks_B=0\n' $number $(($1 + $2))
        printf 'heap_tree=detailed\nn2: %d %s : a tally\n n0: %d 0x1: churn (a.c:1)\n n0: %d 0x2: setup (a.c:2)\n' \
            $(($1 + $2)) "$3" "$1" "$2"
        number=$((number + 1))
    done
}
xtree 950 99 >calm && xtree 1950 109 >busy
succeeds check --max-allocated=1000 --max-allocations=100 calm
over check --max-allocated=999 calm && holds out "950  churn"
over check --json --baseline=calm --max-allocated=+100% --max-allocations=+9% busy
json '[.results[] | [.metric, .value, .limit, .owners[0].change]]' \
    '[["allocated",2000,2000,null],["allocations",110,109,10]]'
succeeds check --max-allocations=1 --focus=setup busy
fails 1 "no count of allocated bytes" check --max-allocated=1G old
fails 1 "no count of allocated blocks" check --baseline=old --max-allocations=+1% calm
if has JANSSON && [ -d "$DATA/counts" ]; then
    for file in dhat-319.json dhat-327.json xtree-full.ms; do
        succeeds check --json --max-allocated=1G --max-allocations=999999 "$DATA/counts/$file"
        json '[.results[].value]' '[35600000,101002]'
    done
    fails 1 "left out some of the memory" check --input-format=memprof --max-total=1G \
        "$DATA/faults/memprof-big-llvm14.txt"
fi
printf '{"dhatFileVersion":2,"mode":"heap","verb":"Allocated","bklt":false,"bkacc":false,"tu":"instrs",
"Mtu":"Minstr","cmd":"a","pid":1,"te":9,"pps":[{"tb":70,"tbk":7,"fs":[1]}],"ftbl":["[root]","0x1: f (a.c:1)"]}' >lifeless
if has JANSSON; then
    succeeds check --max-allocated=70 --max-allocations=7 lifeless
    succeeds summary lifeless && lacks out "#"
    fails 1 "not live heap" check --max-heap=1G lifeless
fi

# A directory of baselines.
mkdir -p base/deep runs/deep
cp new base/a && cp old base/deep/a && cp old base/gone
cp new runs/a && cp new runs/deep/a && cp new runs/added
pairs='[.results[] | [.file, .baseline_file, .ok, .owners[0].change]] | sort'
for operands in runs runs/ 'runs/*' 'runs/a runs/added runs/deep/a'; do
    # shellcheck disable=SC2086 # several operands
    run check --baseline=base --max-heap=+5% $operands
    equal "$last" $status 1 && holds err "no limit holds for it"
    # shellcheck disable=SC2086 # several operands
    over check --json --baseline=base --baseline-optional --max-heap=+5% $operands
    json "$pairs" '[["runs/a","base/a",true,null],["runs/added",null,true,null],["runs/deep/a","base/deep/a",false,1024000]]'
    holds err "runs/added: the baseline has no 'added'"
done
run check --baseline=base --max-heap=+200% --max-heap=1G runs
equal "$last" $status 1 && holds err "base/gone: only the baseline has this" && lacks out "Within"
succeeds check --baseline=base --max-heap=+200% runs/a && lacks err warning
if has ARCHIVE; then
    tar -cf runs.tar -C runs . && over check --baseline=base --baseline-optional --max-heap=+5% runs.tar
    mkdir packed-base packed && tar -cf packed-base/p.tar -C base . && cp runs.tar packed/p.tar
    over check --baseline=packed-base --baseline-optional --max-heap=+5% packed && holds out "+1,024,000  load_table"
fi
over check --markdown --baseline=base/ --baseline-optional --max-heap=+5% --max-heap=4000000 runs
holds out "| **FAIL** | heap | 4,048,200 | none |  | 4,000,000 |" && holds out "base/gone: only the"
mkdir partly && cp -R base/* partly && sed 's/load_table/read_table/' old >partly/gone
fails 1 "partly/gone: --max-owner=load matches only" check --baseline=base --max-owner=load=+5% partly
fails 1 "no rise was checked" check --baseline=base --max-heap=+5% --max-heap=1G old
cp short base/massif.out.1 && fails 1 "base/massif.out.1:30" check --baseline=base --max-heap=+5% runs

# The first run.
mkdir empty && : >nothing && ln -s nowhere dangling
for baseline in missing missing/too empty; do
    fails 1 "$baseline" check --baseline=$baseline --max-heap=+5% new
    succeeds check --baseline=$baseline --baseline-optional --max-heap=+5% --markdown -o comment new
    holds comment "no baseline yet" && lacks comment "Within budget" && rm comment
    over check --baseline=$baseline --baseline-optional --max-heap=+5% --max-heap=1M --markdown -o comment new
    holds comment "Over budget"
done
for baseline in nothing dangling short; do
    fails 1 "$baseline" check --baseline=$baseline --baseline-optional --max-heap=+5% new
done
over check --baseline=old --baseline-optional --max-heap=+5% new
fails 2 "needs --baseline" check --baseline-optional --max-heap=1G new

# Massif is blind to the heap of a static program, but not to its stack.
awk '/^mem_heap/ { sub(/=.*/, "=0") } /^mem_stacks/ { $0 = "mem_stacks_B=900" }
     /^heap_tree/ { $0 = "heap_tree=empty" } !/^ *n[0-9]/' old >static
fails 1 "no heap was measured" check --max-heap=1M static
succeeds check --max-total=1M static
succeeds check --max-stacks=1M static
sed 's/=900$/=900000/' static >deep-static
fails 1 "of a static program" check --baseline=with-stack --max-total=+5% deep-static
succeeds check --baseline=deep-static --max-total=+5% deep-static

# Valgrind takes the last of an option.
sed '1s/$/ --threshold=50 --threshold=1/' old >twice
msprint export --threshold=50 twice -o lumped.massif
fails 1 "an export's threshold" check --max-owner=open_session=1K lumped.massif
sed '1s/$/ --pages-as-heap=yes --pages-as-heap=no/' old >twice
succeeds top --json twice && json .measure heap
fails 2 "takes a size" check --max-heap=1.0e-2GB old
succeeds check --json --to=10% --max-heap=1G old && json '.results[0].window' true

# More files than are gathered at a time keep their own owners.
mkdir many
sed -n '1,3p; /^snapshot=21$/,/^snapshot=22$/p' old | sed '/^#/d; $d; s/^snapshot=21/snapshot=0/' |
    awk '{ all = all $0 "\n" } END { for (i = 1000; i < 2100; i++) {
        text = all; sub(/render_report/, "f" i, text); printf "%s", text >("many/" i); close("many/" i) } }'
over check --json --max-total=1 many
json '[.results[] | select(.owners[0].name == "f" + .file[5:])] | length' 1100

# A comment has room for only some of them, and those that are over come first.
cp new many/9999
over check --markdown --max-total=3500000 many
check "the comment is short enough" [ "$(wc -c <out)" -le 65536 ]
equal "its first row" "$(sed -n 3p out | cut -d ' ' -f 2)" '**FAIL**'
holds out "of 1101 results, 0 of them over budget"
over check --markdown --max-total=1 -n 0 many
check "so is one of 1,101 failures" [ "$(wc -c <out)" -le 65536 ] && holds out "Over budget."
finish
