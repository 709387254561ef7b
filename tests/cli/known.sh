#!/bin/sh
# The known answers of the outside test data, when that is at hand.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
[ -d "$DATA/answers" ] || { echo "no outside test data" && exit 77; }
need jq
owners='[.rows[] | "\(.name)=\(.bytes)"] | join(" ")'
answer() {
    command=$1 file=$2
    shift 2
    succeeds "$command" --json "$DATA/$file" "$@"
}
peak() {
    answer summary "answers/$1.massif"
    json '.profiles[0] | [.peak_total, .max_stacks]' "$2"
}

answer top answers/cpp-before.massif
json "$owners" "app::render_report=6291456 app::Index::build=4730000 main/operator()=1605632 app::parse=1048320 app::Audit::record=240200"
json '[.snapshot, .unattributed]' '[39,142974]'
answer top answers/cpp-before.massif --by=line
json '[.rows[] | select(.name == "main/operator()") | .bytes]' '[819200,524288,262144]'
answer top answers/cpp-before.massif --cumulative
json '.rows[] | select(.name == "app::parse") | .bytes' 1048320
for name in cpp-before cpp-before-319 cpp-before-O0; do
    answer growth answers/$name.massif && json '[.rows[].name]' '["app::Audit::record"]'
done
answer growth answers/cpp-after.massif && json .rows '[]'
answer diff answers/cpp-before.massif "$DATA/answers/cpp-after.massif"
json '[.rows[] | [.name, .change]]' '[["app::Index::build",4730000],["app::Audit::record",-240200]]'
answer diff answers/cpp-before.massif "$DATA/answers/cpp-before-319.massif" && json .rows '[]'
for name in rust rust-v0-inl; do
    answer top answers/$name.massif
    json '.rows | group_by(.name | split("/")[0]) | map(map(.bytes) | add)' '[2445648,3040000,3000000]'
    peak $name '[9086264,0]'
done
answer top answers/rust-semicolon.massif && json "$owners" "arrays::rows=640000"
answer top answers/python.massif && json '.rows[0] | [.name, .via]' '["PyUnicode_New",["_PyObject_Malloc"]]'
answer top answers/python.massif --innermost && json '.rows[0].name' _PyObject_Malloc
answer top answers/python.massif --alloc-fn=_PyObject_Malloc && json '.rows[0].name' PyUnicode_New
answer top answers/sqlite.massif && json '.rows[0] | [.name, .bytes]' '["sqlite3BtreeInsert",18406752]'
answer top answers/sqlite.massif --innermost && json '.rows[0] | [.name, (.object | test("libsqlite3"))]' '["???",true]'
answer summary answers/fork
json '[(.profiles | length), (.profiles | map(.peak_total) | unique), (.profiles[0].file | endswith("6817"))]' \
    '[31,[5000016,11000728],true]'
answer summary answers/nofree.massif
json '.profiles[0] | [.peak_total, .peak_snapshot, .marked_snapshot]' '[5300424,56,2]'
answer top answers/nofree.massif && json '[.snapshot, .rows[0].name]' '[52,"hoard"]'
peak onlygrow '[5000040,0]'
peak deepstack '[2052928,2051912]'
peak cpp-before-pages '[24506368,0]'
fails 1 "linked statically" check --max-total=1G "$DATA/answers/static.massif"

for wanted in perl.massif:Perl_more_sv redis.massif:_sdsnewlen sqlite.massif:sqlite3BtreeInsert \
    python.massif:_PyUnicode_JoinArray glib.massif:load nlohmann.massif.gz:load; do
    answer top "real/${wanted%%:*}" && json '.rows[0].name' "${wanted#*:}"
done
answer growth real/redis-slow-leak.massif.gz && json '.rows[0] | [.caller, .growth]' '["processMultibulkBuffer",1454400]'
answer growth builds/lua-leak.massif.gz && json '[.rows[] | [.caller // .name, .growth]] | first, last' '["gmatch",65882]
["os_date",23529]'
succeeds check --baseline="$DATA/builds/leveldb-gcc-again1.massif.gz" --max-growth=+10% "$DATA/builds/leveldb-gcc-again2.massif.gz"
succeeds check --baseline="$DATA/builds/leveldb-gcc-again2.massif.gz" --max-growth=+10% "$DATA/builds/leveldb-gcc-again1.massif.gz"
run check --json --max-owner=Arena=100K "$DATA/builds/leveldb-gcc-4x-write-buffer.massif.gz"
json '.results[0] | [.ok, .value]' '[false,1830912]'
for name in redis-no-leak.massif.gz nginx-worker.massif; do
    answer growth real/$name && json .rows '[]'
done

answer top cases/children-short.massif && json "$owners" grow=9000
answer top cases/inlined.massif && json "$owners" load=8000
answer top cases/lambda-hash.massif && json '[.rows[].bytes]' '[5000,4000]'
answer top cases/long-line.massif && json "$owners" fill=4000
answer top cases/no-location.massif && json "$owners" "???=5000 ???=3000 (below main)=1000"
answer top cases/one-library.massif --focus=libcodec && json .tree_bytes 6000
answer top cases/over-4gib.massif && json "$owners" load=6442450944
answer top cases/pages.massif && json '[.measure, .rows[1].name]' '["pages","load"]'
answer growth cases/slow-leak.massif && json '.rows[0] | [.name, .growth, .series[0].bytes]' '["remember",1200,null]'
answer diff cases/vgdb-a.massif "$DATA/cases/vgdb-b.massif" && json '[.rows[] | [.name, .change]]' '[["remember",3000]]'
for name in header-last seconds-unit; do
    succeeds "$DATA/cases/$name.massif" && holds out "1,250"
done
fails 1 "empty" "$DATA/cases/empty-file.massif"
fails 1 "no snapshot" "$DATA/cases/no-snapshots.massif"
answer summary producers/xtree-full.ms && json '.profiles[0].peak_total' 28122
answer top producers/xtree-full.ms && json .tree_bytes 28122
succeeds "$DATA/producers/heaptrack.massif" && holds out "time(ms)"
succeeds "$DATA/producers/desc-newline.massif" && equal "a second line" "$(sed -n 4p out)" b
fails 1 Callgrind "$DATA/producers/xtleak-is-callgrind.ms"
for pasted in memprof:memprof-in-web-page:75146 maps:omnitrace-crash-log:226951168; do
    name=${pasted#*:}
    succeeds export --format=folded --input-format="${pasted%%:*}" "$DATA/pasted/${name%:*}.txt"
    equal "folded $name" "$(awk '{ sum += $NF } END { print sum }' out)" "${pasted##*:}"
done
if has ARCHIVE && has BZIP2; then
    succeeds summary --json "$DATA"/public/raw/*.tar.gz "$DATA"/public/raw/*.bz2
    json '.profiles | length' 31
fi
for file in "$DATA"/public/raw/*.test "$DATA"/public/raw/*.1checking "$DATA"/public/raw/*--massif.1.out; do
    fails 1 "whole snapshot" "$file"
done
finish
