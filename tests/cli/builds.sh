#!/bin/sh
# Two builds of one program have the same owners, and a row of diff says only what is so.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need jq

# stacks 'BYTES FRAME; FRAME...'...: a profile of one tree. A frame that starts with = is at the
# address of the one before it, which was inlined into it.
stacks() {
    printf '%s\n' "$@" | awk -v command="${command:-./a}" '
        { bytes[NR] = $1; total += $1; sub(/^[0-9]+ /, ""); lines[NR] = $0 }
        END { printf "desc: (none)\ncmd: %s\ntime_unit: i\nsnapshot=0\ntime=0\n", command
            printf "mem_heap_B=%d\nmem_heap_extra_B=0\nmem_stacks_B=0\n", total
            printf "heap_tree=peak\nn%d: %d root\n", NR, total
            for (s = 1; s <= NR; s++)
                for (n = split(lines[s], frames, "; "); (i = ++at[s]) <= n;) {
                    address += !sub(/^=/, "", frames[i])
                    label = frames[i] ~ /^in / ? "" : sprintf("0x%X: ", address)
                    printf "n%d: %d %s%s\n", i < n, bytes[s], label, frames[i] } }'
}
# owner NAME STACK
owner() {
    stacks "100 $2" >one && succeeds top --json one && json '.rows[0].name' "$1"
}
main='main (a.cc:90)'
lump="in 9 places, all below massif's threshold (1.00%)"

stacks "5000 add (a.cc:7); =$main" "2000 add (a.cc:15); =$main" >inlined
stacks "5000 Index::add(int) (a.cc:7); $main" "2000 Log::add(int) (a.cc:15); $main" >whole
stacks "5000 Index::add(int) (a.cc:9); $main" "3000 Log::add(int) (a.cc:17); $main" >moved
succeeds diff --json inlined whole && json .rows '[]'
succeeds diff --json whole inlined && json .rows '[]'
succeeds diff --json inlined moved && json '[.rows[] | .name, .change]' '["Log::add",1000]'
succeeds diff --json inlined whole moved && json '[.runs[].rows[].name]' '["Log::add"]'
for shift in 2 8 20; do
    stacks "5000 add (a.cc:$((7 + shift))); =$main" "2000 add (a.cc:$((15 + shift))); =$main" >shifted
    succeeds diff --json whole shifted && json .rows '[]'
    succeeds diff --json whole shifted whole && json '[.runs[].rows[]]' '[]'
done
succeeds diff inlined inlined moved && holds out "in moved: Log::add, +1,000 B"
for folder in one two; do
    stacks "5000 init (/$folder/net/util.c:1)" "2000 init (/$folder/db/util.c:1)" >$folder
done
succeeds diff --json one two && json .rows '[]'

# Processes that are named by their ids go by the words that their commands share.
mkdir suite later
command='./t /tmp/a1 small' stacks "1000 $main" >suite/massif.out.1
command='./t /tmp/a2 big' stacks "9000 $main" >suite/massif.out.2
command='./t /tmp/b1 small' stacks "5000 $main" >later/massif.out.3
command='./t /tmp/b2 big' stacks "9000 $main" >later/massif.out.4
run check --json --baseline=suite --max-heap=+5% later
json '[.results[] | select(.ok | not) | .baseline]' '[1000]'
mkdir twice
stacks "9000 $main" "100 cache (a.c:1)" >twice/massif.out.1
stacks "1000 cache (a.c:1)" >twice/massif.out.2
cp -R twice again
succeeds check --baseline=twice --max-owner=cache=+5% again

mkdir old new && cp inlined old/a && cp whole new/a
for sides in 'inlined whole' 'old new'; do
    succeeds check --json --max-owner=Log::add=+0% --baseline="${sides% *}" "${sides#* }"
    json '.results[] | [.baseline, .value]' '[2000,2000]'
done
run check --json --max-heap=+0% --baseline=inlined moved
json '[.results[].owners[] | .name, .change]' '["Log::add",1000]'
# A method that is gone does not take the name of one that has stayed on its line.
stacks "2000 Log::add(int) (a.cc:15); $main" >fewer
succeeds diff --json inlined fewer && json '[.rows[] | .name, .change]' '["add",-5000]'
stacks "5000 main::{lambda()#1}::operator()() const (a.cc:7); $main" >gcc
stacks "5000 main::\$_0::operator()() const (a.cc:7); $main" >clang
succeeds diff --json gcc clang && json .rows '[]'
stacks "5000 __static_initialization_and_destruction_0(int, int) (a.cc:4)" >gcc
stacks "3000 __cxx_global_var_init (a.cc:4)" "2500 __cxx_global_var_init.1 (a.cc:5)" >clang
succeeds diff --json gcc clang && json '[.rows[].change]' '[500]'

# A tail call leaves no frame, whether or not the code has moved or grown.
stacks "5000 write() (a.cc:20); $main" "700 write() (a.cc:25); $main" >frameless
stacks "5000 push() (a.cc:3); write() (a.cc:20); $main" "700 write() (a.cc:25); $main" >framed
sed 's/a.cc:2/a.cc:3/' framed >framed-moved
stacks "8000 push() (a.cc:3); write() (a.cc:20); $main" "700 write() (a.cc:25); $main" >framed-more
stacks "4000 push() (a.cc:3); write() (a.cc:22); $main" "700 write() (a.cc:25); $main" >replaced
for file in framed framed-moved; do
    succeeds diff --json frameless $file && json .rows '[]'
    succeeds diff --json $file frameless && json .rows '[]'
done
succeeds diff --json frameless framed-more && json '[.rows[] | .name, .old, .new]' '["push",5000,8000]'
succeeds diff --json frameless replaced && json '[.rows[] | .name, .change]' '["write",-5000,"push",4000]'

owner Table::Add "Grow (arena.cc:29); =Arena::Grow(long) (arena.cc:20); Table::Add() (t.cc:1); $main"
owner Node "Node (node.h:2); =Arena::New() (arena.h:20); Table::Add() (t.cc:1); $main"
owner Report::Report "Order::Order(Order const&) (a.cc:7); Report::Report(Orders const&) (a.cc:27)"
owner Order::Order "Order::Order(Text const&) (a.cc:7); $main"
owner Order::Order "Order::Order(Order const&, Text const&) (a.cc:7); $main"
owner main "Order (a.cc:7); =_Construct<Order, const Order&> (stl_construct.h:119); =$main"
owner Order "Order (a.cc:7); =_Construct<Order, const Text&> (stl_construct.h:119); =$main"
owner a::snapshot "<a::Row as core::clone::Clone>::clone (a.rs:21); a::snapshot (a.rs:24)"
owner a::load "<u8 as <[_]>::to_vec_in::ConvertVec>::to_vec (slice.rs:448); a::load (a.rs:24)"
owner Shape::clone "Shape::clone() const (a.cc:7); $main"
owner malloc_shadows "malloc_shadows (a.c:1); $main"
for name in malloc_aligned malloc_align malloc_or_die malloc_array malloc_wrapper; do
    owner main "$name (a.c:1); $main"
done
owner shop::load "bag::Bag::insert (lib.rs:1); shop::load (main.rs:2); shop::main (main.rs:3)"
owner shop_core::load "shop_core::load (lib.rs:1); shop::main (main.rs:3)"
owner bag::insert "bag::insert (/src/bag/lib.rs:1); shop::main (/src/shop/main.rs:3)"
command=deps/shop-12ab owner shop::work "bag::insert (lib.rs:1); shop::work (main.rs:2)"
owner shop::tally "enum2\$<alloc::Entry<u32> >::or_insert<u32> (entry.rs:1); shop::tally (main.rs:9)"
musl='(in /lib/ld-musl-x86_64.so.1)'
stacks "100 mmap $musl; ??? $musl; load (a.c:1)" | sed 's/(none)/--pages-as-heap=yes/' >pages
succeeds top --json pages && json '.rows[0].name' load
stacks "100 ??? (in /usr/lib/libqjpeg.so); QPixmap::load() (in /usr/lib/libQt6Gui.so.6); $main" >via
succeeds top --json via && json '.rows[0].via' '["QPixmap::load"]'

for file in 'e) f/big.c' '/a/e) f/big.c' '/a/e (f/big.c' '(e) f/big.c'; do
    stacks "100 load(int) ($file:3)" >odd
    succeeds top --json odd && json '.rows[0] | "\(.name) \(.file)"' "load $file"
done
stacks "100 load (/cwd//abs/big.c:3)" >odd && succeeds top --json odd && json '.rows[0].file' /abs/big.c

qt='(in /usr/lib/libQt5Gui.so.5)'
stacks "900 QImage::create() $qt; QWidget::draw() $qt" "100 $main" >shallow
succeeds top shallow && holds out "90.0% of this lies in stacks that were cut" && holds out --depth
stacks "900 QImage::create() $qt; start_thread (pthread_create.c:1)" "100 $main" >thread
succeeds top thread && lacks out "were cut"

shared() {
    stacks "9000 make (/p/q/src/gc.c:2); load (/p/q/src/a.c:4)" \
        "$1 make (/p/q/src/gc.c:2); std::wrap (/usr/include/c++/12/bits/w.h:1); gmatch (/p/q/lib/s.c:8)"
}
shared 1000 >before && shared 3000 >after
succeeds diff --json before after && json '.rows[0] | [.caller, .file]' '["gmatch","/p/q/src/gc.c"]'
succeeds diff before after && holds out "from gmatch  lib/s.c:8" && lacks out /p/q
run check --baseline=before --max-heap=+0% after && holds out "from gmatch"
succeeds diff --json whole moved && json '[.rows[].caller]' '[null]'

stacks "90000 load (a.c:1)" "2000 names (a.c:2)" "500 $lump" >small
stacks "900000 load (a.c:1)" "2500 $lump" >large
succeeds diff small large && lacks out names && lacks out unattributed
run check --baseline=large --max-heap=1 small && lacks out names
stacks "2000 names (a.c:2)" "500 $lump" >gone
succeeds diff small gone && holds out -90,000 && lacks out '0?'
stacks "90000 load (a.c:1)" "500 $lump" >doubt
succeeds diff small doubt && holds out '0?'

stacks "200 $(printf 'long%.0s' $(seq 25)) (a.c:1)" "100 short (a.c:2)" >long
succeeds top long
equal "the columns of the locations" "$(awk '/a[.]c/ { print index($0, "a.c") }' out | uniq | wc -l)" 1

# teeth SIZE...: an owner's bytes in each tree.
teeth() {
    printf 'cmd: ./a\ntime_unit: i\n'
    printf '%s\n' "$@" | awk '{ printf "snapshot=%d\ntime=%d\nmem_heap_B=%d\n", NR, NR, $1
        printf "mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=detailed\n"
        printf "n1: %d root\nn0: %d 0x1: buffer (a.c:1)\n", $1, $1 }'
}
teeth 100 600 200 700 100 600 200 600 >unlucky
teeth 100 600 200 990 100 600 200 600 >lucky
teeth 100 900 200 990 100 900 200 900 >taller
teeth 100 600 200 1900 100 600 200 600 >spike
succeeds check --baseline=unlucky --max-owner=buffer=+5% lucky && holds err "rising and falling"
for file in taller spike; do
    run check --baseline=unlucky --max-owner=buffer=+5% $file
    equal "the status of $file" "$status" 3
done
finish
