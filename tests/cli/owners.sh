#!/bin/sh
# Owners, growth by call path and the advice that goes with them, on profiles made for each rule.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need jq

# snapshot NUMBER TIME HEAP STACKS KIND
snapshot() {
    printf 'snapshot=%s\ntime=%s\nmem_heap_B=%s\nmem_heap_extra_B=0\nmem_stacks_B=%s\nheap_tree=%s\n' "$@"
}
header() {
    printf 'desc: %s\ncmd: ./a\ntime_unit: i\n' "${1:-(none)}"
}

# A leak of 3% shares a wrapper and a constructor with the data set. Time does not start at zero.
{
    header
    for i in 1 2 3 4 5 6 7 8 9; do
        all=$((1000000 + i * 4000))
        snapshot $i $((900000 + i * 100)) $all 0 detailed
        echo "n1: $all root
n1: $all 0x1: xmalloc (util.c:1)
n2: $all 0x2: new_node (node.c:2)
n0: 1000000 0x3: load (main.c:3)
n1: $((i * 4000)) 0x4: zählen (main.c:4)
n1: $((i * 4000)) 0x5: walk (main.c:5)
n1: $((i * 4000)) 0x5: walk (main.c:5)
n0: $((i * 4000)) 0x5: walk (main.c:5)"
    done
} >leak
succeeds top --json leak && json '.rows[] | [.name, .via]' '["new_node",["xmalloc"]]'
succeeds top leak && holds out VIA && holds out xmalloc
succeeds top --json --innermost leak && json '.rows[].name' xmalloc
succeeds top --json --at=50% leak && json .snapshot 5
succeeds top --json --to=100% --at=last leak && json .snapshot 9
succeeds growth --json leak
json '[.heap_growth, .stacks_growth, (.rows[] | .name, .caller, .growth)]' '[16000,0,"new_node","zählen",16000]'
succeeds growth --stacks leak && equal "lines for three equal frames" "$(grep -c walk out)" 1
succeeds diff --json --stacks --at=1 --at=last leak
json '[.rows[0].stack[].name] | index("zählen") != null' true
LC_ALL=C.UTF-8 succeeds top --json --focus='^z.hlen$' leak && json .tree_bytes 36000
succeeds top --alloc-fn=node leak && holds err "matches nothing" && holds err new_node

# in_trees AWK: nine trees of two stacks, whose labels and bytes the program sets from i.
in_trees() {
    header
    awk 'BEGIN { for (i = 1; i <= 9; i++) { '"$1"'
        printf "snapshot=%d\ntime=%d\nmem_heap_B=%d\nmem_heap_extra_B=0\nmem_stacks_B=0\n", i, i, a + b
        printf "heap_tree=detailed\nn2: %d root\n%s\n%s\n", a + b, sprintf(A, a, a), sprintf(B, b, b) } }'
}
# A lump that rises says only how much a path may have had before it was seen.
in_trees 'a = 100000; A = "n0: %d 0x1: data (a.c:1)"; b = i * 1000
    B = i < 9 ? "n0: %d in 9 places, all below massif\047s threshold (1.00%%)" : "n0: %d 0x2: once (a.c:2)"' >late
succeeds growth --json late && json .rows '[]'
in_trees 'a = 9000 - i * 1000; A = "n1: %d 0x1: make (a.c:1)\nn0: %d 0x2: load (a.c:2)"
    b = i * 1000; B = "n1: %d 0x1: make (a.c:1)\nn0: %d 0x4: refresh (a.c:3)"' >cache
succeeds growth --json cache && json '[.rows, [.stopped[] | .caller, .shape]]' '[[],["refresh","traded"]]'
succeeds growth cache && holds out "replaces another path"
succeeds growth leak && lacks out "replaces"

# A file is known however much of its path a build records.
for path in /app/net/util.c build/../net/util.c util.c db/util.c; do
    { header && snapshot 0 0 9 0 peak && printf 'n1: 9 root\nn0: 9 0x1: grow (%s:1)\n' $path; } >moved
    sed 's|(.*util.c|(net/util.c|' moved >net
    succeeds diff --json net moved
    case $path in db/*) json '.rows | length' 2 ;; *) json .rows '[]' ;; esac
done

# A limit on a method holds for its inlined copies, which have only its last name.
in_trees 'a = 9000; A = "n1: %d 0x1: put (a.cpp:4)\nn0: %d 0x1: main (a.cpp:9)"
    b = 100; B = "n0: %d 0x3: Cache::put(int) (a.cpp:4)"' >inlined
succeeds check --json --max-owner=Cache::put=1M inlined && json '.results[].value' 9100
in_trees 'a = i < 8 ? 100 : 9000; A = "n0: %d 0x1: step (a.c:1)"; b = 9; B = "n0: %d 0x2: b (a.c:2)"' >step
succeeds check --max-growth=10 step && holds err "the heap rose by 8,900 B"

# ms_print cuts a name at '#', and its file goes with it.
in_trees 'a = 9000; A = "n1: %d 0x1: fold<a::{closure_env#0}> (a.rs:1)\nn0: %d 0x1: load (a.rs:2)"
    b = 100; B = "n0: %d 0x3: other (a.rs:3)"' >closures
succeeds closures && mv out printed
succeeds printed && check "the report of it draws no warning" [ ! -s err ]
succeeds top printed && holds err "cut its names at '#'"
succeeds check --max-owner=fold=10000 printed
fails 1 "cut at '#'" check --max-owner=fold=1000 printed

{
    header
    snapshot 0 0 900 0 peak
    printf 'n2: 900 root\nn0: 600 0x10: ??? (in /bin/a)\nn0: 300 0x20: ??? (in /bin/a)\n'
} >stripped
succeeds top stripped && holds out stripped && holds out --by=address
lacks out "the peak"
succeeds top --by=address stripped && holds out stripped && lacks out --by=address
succeeds top --json --by=address stripped && json '[.rows[] | .address, .bytes]' '["0x10",600,"0x20",300]'

{
    header --stacks=yes
    for i in 1 2 3 4; do
        snapshot $i $i 0 $((i * 1000)) detailed
        echo 'n0: 0 root'
    done
} >deep
succeeds top deep && holds out "(stack)"
succeeds top --json deep && json '[.rows, .stacks, .tree_bytes]' '[[],4000,0]'
succeeds growth --json deep && json '[.rows, .stacks_growth]' '[[],2000]'

{ header && snapshot 0 0 0 0 empty && snapshot 1 9 0 0 empty; } >zero
{ header '--heap=no --stacks=yes' && snapshot 0 0 0 8 empty && snapshot 1 9 0 9 empty; } >no-heap
{ header && snapshot 0 9 100 0 empty; } >plain
for advice in 'zero:linked statically' no-heap:--heap=no plain:detailed_snapshot; do
    fails 1 "${advice#*:}" top "${advice%%:*}"
    lacks err --detailed-freq
done
finish
