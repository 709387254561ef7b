#!/bin/sh
# calls: callers and callees with their bytes, which are those of top.
# shellcheck disable=SC2016 # jq has variables too
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/export_profiles.sh
. "$SOURCE/tests/support/export_profiles.sh"
need jq
cache=$SAMPLES/cache.massif
pairs='map([.name, .bytes])'

succeeds calls --json --function=serve "$cache"
json ".functions | $pairs" '[["serve",2200200]]'
json ".functions[0].callers | $pairs" '[["main",2200200]]'
json ".functions[0].callees | $pairs" '[["render_report",2000000],["open_session",200200]]'
json '.functions[0] | [.blocks, .allocated_bytes, .allocated_blocks, (.callers[0] | has("callers"))]' \
    '[null,null,null,false]'
succeeds calls --json --function='^main$' --depth=2 --at=last --ignore=load_table "$cache"
json '[.functions[0].callees[] | .name, .callees[].name]' '["serve","open_session"]'
succeeds calls --csv --function=serve "$cache"
holds out 'callee,1,open_session,cache.c,29,,200200,,,'

# The expression is for names, not files.
succeeds calls --json --function=cache "$cache"
json .functions '[]'
holds err '--function=cache matches nothing'
fails 2 'from 1 to 200' calls --depth=0 "$cache"
fails 2 'POSIX extended expression' calls '--function=(' "$cache"
fails 1 'no count of live blocks' calls --count=blocks "$cache"

# main calls a, which calls itself and, through b, itself again. A runtime's qsort calls c.
{
    printf 'desc: (none)\ncmd: ./cycle\ntime_unit: i\n'
    snapshot_head 0 0 1000 peak
    cat <<'END'
n3: 1000 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 n3: 700 0x1: a (m.c:1)
  n1: 400 0x2: a (m.c:2)
   n1: 400 0x3: b (m.c:10)
    n1: 400 0x4: a (m.c:3)
     n0: 400 0x5: main (m.c:20)
  n0: 250 0x5: main (m.c:20)
  n0: 50 in 2 places, all below massif's threshold (1.00%)
 n1: 295 0x6: c (m.c:30)
  n1: 295 0x7: qsort (in /lib/libc.so.6)
   n0: 295 0x8: main (m.c:21)
 n0: 5 in 1 place, below massif's threshold (1.00%)
END
} >cycle
succeeds calls --json '--function=^a$' --depth=2 cycle
json ".functions | $pairs" '[["a",700]]'
json ".functions[0].callers | $pairs" '[["main",650],["b",400]]'
json ".functions[0].callers[1].callers | $pairs" '[["a",400]]'
json ".functions[0].callees | $pairs" '[["b",400]]'
succeeds calls --json '--function=^c$' cycle
json '.functions[0].callers[0].name' qsort
succeeds calls --json cycle
json ".functions[0].callers | $pairs" '[["b",400],["main",250]]'
json ".functions[1].callers | $pairs" '[["main",295]]'
succeeds calls cycle
holds out 'from (unattributed)'
lacks out qsort
succeeds calls -n 1 '--function=^a$' cycle
holds out 'from (2 more)'

deep_profile 9999 >deep
succeeds calls --json --depth=200 '--function=^f5000$' deep
holds out '"f5200"'
lacks out '"f5201"'
succeeds calls --depth=200 deep
holds out 'from f201 '
fails 1 'limit of 1,000,000 rows' calls --json --depth=200 --function=f deep
odd_profile >odd
succeeds calls odd
holds out 'caf\xe9\x1b'

msprint "$cache" | sed -n '/ (3,224,200B) (heap/,/^---/p' | sed '$d' >fragment
succeeds calls fragment
holds out 'A pasted tree'
holds out 'from main'

if has JANSSON; then
    cat >dhat.json <<'END'
{"dhatFileVersion":2,"mode":"heap","verb":"Allocated","bklt":true,"bkacc":false,"tu":"instrs",
"Mtu":"Minstr","tuth":500,"cmd":"./a","pid":1,"te":90,"tg":50,"pps":[
{"tb":900,"tbk":3,"tl":1,"mb":600,"mbk":2,"gb":600,"gbk":2,"eb":0,"ebk":0,"fs":[1,2]},
{"tb":80,"tbk":8,"tl":1,"mb":10,"mbk":1,"gb":10,"gbk":1,"eb":0,"ebk":0,"fs":[1,3]}],
"ftbl":["[root]","0x1: make (a.c:1)","0x2: large (a.c:5)","0x3: often (a.c:9)"]}
END
    succeeds calls --json --function=make --count=allocated-blocks dhat.json
    json '.functions[0].callers | map([.name, .bytes, .blocks, .allocated_bytes, .allocated_blocks])' \
        '[["often",10,1,80,8],["large",600,2,900,3]]'
    succeeds calls dhat.json
    holds out ALLOCATIONS
fi

rows='map([.name, .file, .line, .object, .bytes])'
for seed in 1 2 3; do generate $seed consistent >random-$seed; done
for file in cycle odd random-* $(real_profiles); do
    msprint top --json "$file" >top.json 2>/dev/null || continue
    succeeds calls --json "$file"
    json ".functions | $rows" "$(jq -c ".rows | $rows" top.json)"
    json '[.functions[] | recurse(.callers[]?) | .bytes >= ([.callers[]?.bytes] | add // 0)] | all' true
    succeeds calls --json --function=^ "$file"
    json ".functions | $rows" "$(msprint top --json --cumulative "$file" 2>/dev/null | jq -c ".rows | $rows")"
    # Each call has the same bytes, seen from either end.
    json '[.functions[] | . as $f | .callers[] | [.name, $f.name, .bytes]] | sort' \
        "$(jq -c '[.functions[] | . as $f | .callees[] | [$f.name, .name, .bytes]] | sort' out)"
done

if [ -f "$DATA/real/lua.massif" ]; then
    succeeds calls --function=luaC_newobj "$DATA/real/lua.massif"
    holds out '44.2%    from createstrobj'
fi
finish
