#!/bin/sh
# Many runs as one table: their order, their steps, and those that are damaged or of other kinds.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need jq

# night PROGRAM INDEX CACHE SESSIONS: the bytes at the peak. Only the index stays to the end.
night() {
    printf 'desc: (none)\ncmd: %s\ntime_unit: i\n' "$1"
    printf 'snapshot=0\ntime=1\nmem_heap_B=%s\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\n' \
        $(($2 + $3 + $4))
    printf 'n3: %s root\n n0: %s 0x1: load_index (a.c:1)\n' $(($2 + $3 + $4)) "$2"
    printf ' n0: %s 0x2: warm_cache (a.c:2)\n n0: %s 0x3: sessions (a.c:3)\n' "$3" "$4"
    printf 'snapshot=1\ntime=2\nmem_heap_B=%s\nmem_heap_extra_B=0\nmem_stacks_B=0\n' "$2"
    printf 'heap_tree=detailed\nn1: %s root\n n0: %s 0x1: load_index (a.c:1)\n' "$2" "$2"
}
mkdir nights
for n in $(seq 24); do
    night "/build/$n/svc --seed=$n" $((n < 9 ? 200000 : 270000)) $((n < 18 ? 260000 : 200000)) \
        $((50000 + n * n * 7919 % 10000)) >"nights/run-$n"
done
steps='[.runs[] | select(.is_step) | .file, .owner, .owner_change]'
succeeds diff --json nights
json "$steps" '["nights/run-9","load_index",70000,"nights/run-18","warm_cache",-60000]'
json '[.runs[0, 9] | .file, (.rows | length)]' '["nights/run-1",0,"nights/run-10",1]'
json '.runs[0] | [.total, .change]' '[517919,null]'
jq -c '.runs[8].rows' out >rows
succeeds diff --json nights/run-8 nights/run-9 && json .rows "$(cat rows)"
succeeds diff nights && holds out "24 runs of svc in nights/" && holds out "run-9: load_index, +70,000 B"
equal "the rows" "$(grep -c '^run-' out)" 24
lacks out sessions
cp out table
for threads in 1 5; do
    succeeds diff --threads=$threads nights && same out table
done
succeeds diff --csv nights && equal "the lines of CSV" "$(wc -l <out)" 25
succeeds diff --markdown nights && holds out '| RUN |'
succeeds diff --json nights/run-10 nights/run-9 nights/run-8
json "$steps" '["nights/run-8","load_index",-70000]'
succeeds diff --json --at=last nights && json "$steps" '["nights/run-9","load_index",70000]'
succeeds diff --json --from=100% nights && json '.runs[0].total' 200000
succeeds diff --json --focus=warm_cache nights && json '[.runs[0, 23].total]' '[260000,200000]'
succeeds diff nights/run-1 nights/run-1 nights/run-1 && holds out "No step"
holds out "least 517,919 B, mean 517,919 B, most 517,919 B"
succeeds summary nights/run-1 nights/run-2
holds out "least 511,676 B, mean 514,798 B, most 517,919 B"
fails 2 "diff takes two files or more" diff nights/run-1
fails 2 "only one --at" diff --at=peak --at=last nights/run-1 nights/run-2 nights/run-3

if has ARCHIVE; then
    printf '%s\n' nights/* | tar -czf nights.tgz -T -
    succeeds diff --json nights.tgz && json '.runs[9].file' nights.tgz:nights/run-10
    succeeds diff --json - <nights.tgz && json '.runs | length' 24
    succeeds export --format=svg nights.tgz && holds out load_index
    succeeds export --format=html - <nights.tgz && holds out run-18
    mkdir packed && tar -cf packed/a.tar -C nights run-8 run-9
    succeeds diff --json --member=run-8 --member=run-9 packed packed
    json '[.old.file, .new.file]' '["packed/a.tar:run-8","packed/a.tar:run-9"]'
fi
succeeds export --format=html nights && holds out run-18
succeeds export --format=svg --at=last nights && holds out load_index && lacks out warm_cache
succeeds export --format=html nights/run-1 - nights/run-3 <nights/run-9 && holds out run-3
fails 1 "no snapshot 7" export --format=svg --at=7 nights
mkdir one && cp "$SAMPLES/cache.massif" one
msprint export --format=svg one/cache.massif >alone
succeeds export --format=svg one && same out alone
fails 1 "different runs" export --format=pprof -o many.pb.gz nights

mkdir doubling creeping tests
for n in 1 2 3 4 5 6; do night ./a $((100000 << (n - 1) / 2)) 1000 1000 >doubling/$n; done
succeeds diff --json doubling && json '[.runs[] | select(.is_step).file]' '["doubling/3","doubling/5"]'
for n in $(seq 24); do night ./a 1000 $((100000 + n * 4000)) 1000 >"creeping/$n"; done
succeeds diff creeping && holds out "No step" && holds out "warm_cache, +92,000 B"
for n in 1 2; do
    night './t big' 900000 1000 1000 >tests/$n-big
    night './t small' ${n}000 1000 1000 >tests/$n-small
done
succeeds diff tests && holds out "2 runs of t small" && holds out "2-small: load_index, +1,000 B"

for n in 1 2 3; do
    mkdir -p suite/$n
    night ./parse 1000 1000 $((n * 1000)) >suite/$n/parse.massif
    night ./print 9000 9000 9000 >suite/$n/print.massif
done
head -n 12 suite/1/print.massif >suite/2/print.massif
run diff --json suite
equal "the status with a damaged run" "$status" 1
json '[.runs[] | .change]' '[null,1000,1000,null,null,0]'
json '[.runs[] | select(.error).file]' '["suite/2/print.massif"]'
holds err "suite/2/print.massif:"
run diff suite && holds out "3 runs of parse" && holds out "3 runs of print" && holds out "could not be read"
run export suite -o suite.html
equal "the status of its page" "$status" 1
holds suite.html "could not be read"
for build in gcc clang icc; do night ./svc-$build 1000 1000 1000 >$build; done
succeeds diff --json gcc clang icc && json '[.runs[].change]' '[null,0,0]' && holds err "builds of one"
sed 's/^desc:.*/desc: --pages-as-heap=yes/' nights/run-3 >pages
fails 1 "measure different things" diff nights/run-1 nights/run-2 pages

succeeds export --format=csv --focus=open_session "$SAMPLES/cache.massif"
equal "the last column" "$(cut -d , -f 1,11 out | grep -e ^number -e '^6[45],' | xargs)" \
    "number,tree_bytes 64, 65,574400"
finish
