# shellcheck shell=sh
# Profiles that the tests of exports share. Each function prints one. Source it after lib.sh.

# Names that are markup, a formula, a separator, a count, or not UTF-8. The root keeps 100 bytes.
odd_profile() {
    printf '%s\n' 'desc: </script><script>alert(1)</script>'
    printf 'cmd: =cmd() </title></script><!--<script>alert(2)</script> ]]> &amp; \377\n'
    printf '%s\n' 'time_unit: ms'
    snapshot_head 0 0 0 empty
    snapshot_head 1 1500 2800 peak
    printf '%s\n' 'n6: 2800 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.' \
        ' n0: 700 </script><img src=x onerror=alert(3)>' \
        ' n0: 600 =cmd()' \
        ' n1: 500 0x10: rows::<[u8; 4]> (rows.rs:2)' \
        '  n0: 500 0x20: main (rows.rs:9)'
    printf ' n0: 400 0x30: caf\351\033 (a&b"<c>.c:1)\n'
    printf '%s\n' ' n0: 300 worker 12' " n0: 200 in 2 places, all below massif's threshold (1.00%)"
}

# snapshot_head NUMBER TIME HEAP KIND
snapshot_head() {
    printf '#-----------\nsnapshot=%s\n#-----------\ntime=%s\nmem_heap_B=%s\n' "$1" "$2" "$3"
    printf 'mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=%s\n' "$4"
}

# deep_profile DEPTH: one stack of 4,096 bytes, from f1 out to fDEPTH.
deep_profile() {
    printf 'desc: (none)\ncmd: ./deep\ntime_unit: i\n'
    snapshot_head 0 0 4096 peak
    awk -v depth="$1" 'BEGIN {
        print "n1: 4096 (heap allocation functions) malloc/new/new[], --alloc-fns, etc."
        for (i = 1; i <= depth; i++)
            printf "n%d: 4096 0x%X: f%d (deep.c:%d)\n", i < depth, i, i, i
    }'
}

# wide_profile TREES STACKS: each stack has 8 frames, two of them its own, with long names.
wide_profile() {
    printf 'desc: (none)\ncmd: ./wide\ntime_unit: i\n'
    awk -v trees="$1" -v stacks="$2" 'BEGIN {
        for (t = 1; t <= trees; t++) {
            heap = 0
            for (s = 1; s <= stacks; s++)
                heap += size[s] = t * int(1000000 / s)
            printf "snapshot=%d\ntime=%d\nmem_heap_B=%d\n", t, t, heap
            printf "mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=detailed\n"
            printf "n%d: %d (heap allocation functions)\n", stacks, heap
            for (s = 1; s <= stacks; s++)
                for (d = 1; d <= 8; d++)
                    printf "n%d: %d 0x%X: a_rather_long_name_space::level%d_%d (wide.cpp:%d)\n",
                        d < 8, size[s], d, d, d < 3 ? s : s % (9 - d), d
        }
    }'
}

# long_profile SNAPSHOTS: no tree; the peak, of 5,000 bytes, is in snapshot 1234.
long_profile() {
    printf 'desc: (none)\ncmd: ./long\ntime_unit: B\n'
    awk -v count="$1" 'BEGIN {
        for (i = 0; i < count; i++) {
            printf "snapshot=%d\ntime=%d\nmem_heap_B=%d\n", i, i, i == 1234 ? 5000 : i % 1000
            printf "mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=empty\n"
        }
    }'
}

# The samples, and other people's profiles when they are there.
real_profiles() {
    for each in "$SAMPLES"/*.massif* "$DATA"/answers/*.massif "$DATA"/producers/stripped.massif; do
        [ -f "$each" ] && echo "$each"
    done
}
