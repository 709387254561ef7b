#!/bin/sh
set -eu
for seed in $(seq 40); do
    "$BUILD/tests/tools/generate" "$seed" | head -c 3000 >"seed-$seed"
done
gzip -c seed-1 seed-2 >members
tar -cf - seed-3 | head -c 5120 >archive
sed 's/$/\r/' seed-4 >crlf
iconv -f latin1 -t UTF-16 seed-5 >utf16
printf 'snapshot=0\ntime=0.5\nmem_heap_B=1\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=empty
desc: a\nb\ncmd: c\nd\ntime_unit: s\n' >header-last
