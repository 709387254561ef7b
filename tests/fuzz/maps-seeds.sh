#!/bin/sh
set -eu
head -n 12 /proc/self/maps >maps
head -n 60 /proc/self/smaps >smaps
sed 's/.*/| & | |/' maps >cells
printf '\033[1m[7]0-ffffffffffffffff\302\240rw-s 0 0:0 0 /a b (deleted)\r\nRss: 18014398509481983 kB' >edges
printf '1000-3000 rw-s 0 00:0f 7 /anon_hugepage\nRss: 0 kB\nShared_Hugetlb: 8 kB\nPrivate_Hugetlb: 0 kB\nVmFlags: ht\n' >huge
