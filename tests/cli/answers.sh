#!/bin/sh
# summary, top, growth, diff and check on the samples, whose figures follow from their source.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need jq
cp "$SAMPLES/cache.massif" old
cp "$SAMPLES/cache-fixed.massif" new
peak=$(awk -F= '/^mem_/ { sum += $2 } /^heap_tree/ { if (sum > most) most = sum; sum = 0 } END { print most }' old)
owners='[.rows[] | "\(.name)=\(.bytes)"] | join(" ")'

succeeds top --json old
json "$owners" "render_report=2000000 load_table=1024000 open_session=200200"
json '[.schema, .tree_bytes, .unattributed, .rows[1].file, .rows[1].object, .warnings]' \
    '[1,3224200,0,"cache.c",null,[]]'
succeeds top --json --alloc-fn='render_.*' --alloc-fn=open_session old
json "$owners" "serve=2200200 load_table=1024000"
succeeds top --json --alloc-fn=render old
holds out "--alloc-fn=render matches nothing; it must match a whole short name, such as render_report"
succeeds top --json --focus=serve --ignore=render old
json "$owners" "open_session=200200"
json .filtered true
succeeds top --json --own=main old && json "$owners" "main=3224200"
succeeds top --json --by=file old && json "$owners" "cache.c=3224200"
succeeds top --json --cumulative -n 2 old && json "$owners" "main=3224200 serve=2200200"
succeeds top --json --stacks old && json '[.rows[0].stack[].name]' '["render_report","serve","main"]'
succeeds top --csv --stacks -n 1 old && holds out ",2000000,render_report <- serve <- main"
succeeds top -n 1 old && holds out "1,224,200  38.0%  (2 more)"
succeeds top --json --from=60% old && json '.rows[0].name' load_table
succeeds top --json --at=last old && json '.rows | length' 2
fails 1 "there is no snapshot 0 with a tree; these have one: " top --at=0 old
succeeds top --json "$SAMPLES/words.massif.gz"
json '[.rows[:2][].name]' '["words::read","words::each/operator()"]'
succeeds top --json --full-names "$SAMPLES/words.massif.gz"
json '.rows[0].name' 'words::read[abi:cxx11](int)'

sed '/^ *n[0-9]/d; s/^heap_tree=.*/heap_tree=empty/' old >treeless
fails 1 "--detailed-freq=1" top treeless
succeeds growth --json treeless && json '[.enough_trees, .rows]' '[false,[]]'
succeeds growth treeless && holds out "too few trees"
{ cat old && printf 'snapshot=999\ntime=99999999\nmem_heap_B=9000000\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=empty\n'; } >late
succeeds top late && holds err "the peak (snapshot 999, 9,000,000 B) has no tree"

succeeds growth --json old
json '[.rows[].name]' '["open_session"]'
json '.rows[0].series | map(.bytes | values) | . == sort' true
succeeds growth --csv old && holds out "open_session,cache.c,"
awk '/^time=/ { t = int(substr($0, 6) / 100) } /^mem_heap_B/ { $0 = "mem_heap_B=9000000" }
         /^n[0-9]/ { print "n2: 9000000 root\n n0: " t " 0x1: a (a.c:1)\n n0: " 2 * t " 0x2: b (a.c:2)" }
         !/^ *n[0-9]/' old >two
succeeds growth -n 1 two && holds out "(1 more)"
succeeds top two && holds out "shows no stack for" && lacks out "--threshold=0"
succeeds top --stacks "$SAMPLES/words.massif.gz" && holds out "from main" && lacks out _M_invoke
succeeds growth new && holds out "Nothing grows"

succeeds diff --json old new
json '[.rows[] | [.name, .change]]' '[["load_table",1024000],["open_session",-200200]]'
json '[.old_total, .rows[1].may_be_hidden]' "[$peak,false]"
succeeds diff --csv new old && holds out ",2048000,1024000,-1024000,false"
succeeds diff -n 1 old new && holds out "(1 more)"
succeeds diff old old && holds out "No owner changed"
succeeds diff --json --at=peak --at=last old && json '.rows[0] | [.name, .new]' '["render_report",0]'
sed 's/^desc:/& --pages-as-heap=yes/' new >pages
succeeds diff old pages && holds err "measure different things" && holds out "address space"
fails 2 "one file with --at=A --at=B" diff old
sed 's|(cache.c|(/build/one/cache.c|' old >here && sed 's|(cache.c|(/build/two/cache.c|' old >there
succeeds diff here there && holds out "No owner changed"
sed 's|load_table (/build/one|open_session (/build/one/sub|' here >twins
succeeds diff --json here twins && json '[.rows[] | .file]' '["/build/one/cache.c","/build/one/sub/cache.c"]'
printf '1000-3000 rw-p 00000000 00:00 0\n' >map
succeeds diff --input-format=maps map old && holds err "measure different things"

mkdir -p runs/deep && cp old runs/a && gzip <new >runs/deep/b && msprint old >runs/report && : >runs/empty
ln -s .. runs/deep/loop
printf 'desc: I1 cache\ncmd: ./a\nevents: Ir\n' >runs/cachegrind && seq 9000 | gzip | head -c 2000 >runs/log.gz
succeeds summary --json runs
json '[.profiles[].file]' '["runs/deep/b","runs/a"]'
json '.profiles[1] | [.command, .time_unit, .peak_total, .max_heap, .max_stacks, .peak_snapshot == .marked_snapshot]' \
    "[\"./cache\",\"i\",$peak,3224200,0,true]"
json '.profiles[1].snapshots' "$(grep -c '^snapshot=' old)"
succeeds summary --json treeless && json '.profiles[0].marked_snapshot' null
succeeds summary --csv old && holds out "old,./cache,i,"
succeeds summary --focus=main -n 1 old new && holds err "still the whole run's" && holds out "1 more"
head -n 30 old >runs/short
run summary --json runs missing
equal "a bad file among good ones" $status 1
json '[(.profiles | length), [.errors[] | [.file, .line]]]' '[2,[["runs/short",30],["missing",null]]]'
fails 1 "cannot open" summary --json missing
mkdir bare && fails 1 "no Massif profile" check --max-total=1G bare
if has ARCHIVE; then
    tar -czf both.tgz old new runs/report
    succeeds summary --json both.tgz && json '[.profiles[].file]' '["both.tgz:new","both.tgz:old"]'
    succeeds diff --json --member=old --member=new both.tgz both.tgz && json '.rows[0].change' 1024000
    run check --json --max-total="$peak" both.tgz
    json '[.results[] | [.ok, .owners[0].name]]' '[[true,null],[false,"load_table"]]'
fi

succeeds check --max-total="$peak" old && holds out "Within budget"
run check --json --max-total=$((peak - 1)) --max-final=1G old
equal "one byte over" $status 3
json '[.ok, (.results[] | [.metric, .ok]), .results[0].value, .results[0].owners[0].name]' \
    "[false,[\"total\",false],[\"final\",true],$peak,\"render_report\"]"
cp out from-file
msprint check --json --max-total=$((peak - 1)) --max-final=1G - <old | sed 's/"file":"-"/"file":"old"/g' >out
same out from-file
succeeds check --baseline=old --max-heap=+26% new
run check --baseline=old --max-heap=+25% --markdown new
equal "a rise" $status 3
# shellcheck disable=SC2016 # Markdown
holds out '| +1,024,000 | `load_table` |'
run check --baseline=old --max-heap=+1G pages && holds err "measure different things"
sed '1s/.*/desc: another profiler/' treeless >foreign
run check --max-total=1 --csv foreign && holds out "foreign,total,$peak,1,false"
run check --max-total=1 foreign && holds out "the owners are unknown"
run check --max-final=1 late && holds out "the snapshot over the limit has none"
msprint --to=30% old >window && fails 1 "may be cut" check --max-total=1G window
{ msprint new && cat old; } >mixed
succeeds summary mixed && holds err "the lines of massif.out around line"
fails 1 "no budget can pass" check --max-total=1G mixed
fails 1 "--stacks=yes" check --max-stacks=1 old
run check --json --max-total=1 old missing
equal "an error outranks a broken budget" $status 1
sed 's/_B=.*/_B=0/' treeless >zero
fails 1 "linked statically" check --max-total=1G zero
fails 1 "linked statically" check --baseline=zero --max-total=+1G old
head -c -1 old >unended
fails 1 "may be cut" check --max-total=1G unended
fails 1 "may be cut" check --salvage --max-total=1G runs/short
fails 2 "no limit was given" check old
fails 2 "needs --baseline" check --max-total=+5% old
finish
