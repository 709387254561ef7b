#!/bin/sh
# Each allocation, read and write fails in turn: an error or the right output, and nothing left.
# Under AddressSanitizer a leak or a bad access makes the status another.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
MSPRINT=$BUILD/tests/faults/msprint
export FAULT_MARK="$PWD/reached"

# The sample with only its peak and a few other trees, so that the runs are few.
awk '/^snapshot=/ { n = substr($0, 10) + 0; keep = 1 } /^heap_tree=detailed/ && ++trees % 4 { keep = 0
     print "heap_tree=empty" } keep || !n' "$SAMPLES/cache.massif" >p
gzip -c p >p.gz
head -c 3000 p >short
mkdir several && cp p p.gz several

survives() {
    msprint "$@" --threads=1 >wanted 2>/dev/null
    wanted_status=$?
    check "msprint $* works without faults" [ -s wanted ]
    fault=0
    while fault=$((fault + 1)) && rm -f reached; do
        FAULT=$fault msprint "$@" --threads=1 >out 2>err
        status=$?
        [ -e reached ] || break
        [ $status = $wanted_status ] && cmp -s out wanted && continue
        check "fault $fault in msprint $* gives status 1 or 2, not $status" [ $((status == 1 || status == 2)) = 1 ]
        check "fault $fault in msprint $* is explained" [ -s err ]
    done
    check "msprint $* met faults" [ $fault -gt 5 ]
}

# With -o, the file is the right one or the old one, and has no other beside it.
leaves_nothing() {
    name=$1
    shift
    rm -rf kept && mkdir kept
    succeeds "$@" --threads=1 -o "kept/$name" && mv "kept/$name" wanted
    echo before >before
    fault=0
    while fault=$((fault + 1)) && rm -f reached && cp before "kept/$name"; do
        FAULT=$fault msprint "$@" --threads=1 -o "kept/$name" 2>err && right=wanted || right=before
        [ -e reached ] || break
        last="fault $fault in msprint $*"
        same "kept/$name" "$right"
        equal "the files after $last" "$(ls -A kept)" "$name"
    done
    check "msprint $* met faults" [ $fault -gt 5 ]
}

leaves_nothing top.txt top p
leaves_nothing copy.massif.gz export --ignore=render_report p
survives p
survives --salvage --short-names --trees=peak,last short
survives --alloc-fn=strdup --from=10% p.gz
survives summary several --json
survives diff --json p p.gz short
survives top --stacks --focus=main p
survives top --cumulative --csv p
survives growth p
survives top --own=words "$SAMPLES/words.massif.gz"
survives diff --at=peak --at=last p
survives check --baseline=p --max-heap=1 --max-final=+0% p --markdown
survives check --baseline=several --max-growth=+1M --max-owner=open=+1M --max-owner=load=1 --json several
sed 's/^cmd: .*/cmd: renamed/' p >renamed
survives check --baseline=p --max-heap=+0% renamed
survives export --format=svg p p.gz
for format in html svg folded pprof json massif; do
    survives export --format=$format --threshold=5 --ignore=render_report p
done
survives export --format=csv p
msprint p >report
tr '\n' ' ' <report | tr -s ' ' >flattened
printf 'MIB:2/3/24.33/24/25/0.00/0/0/2.00/2/2/1/0/0/0\nStack for id 2:\n    #0 0x4c in malloc (/a+0x4c)
    #1 0x74 in keep(int) /src/a.c:5:46\n\n' >dump
printf '1000-3000 r-xp 00000000 08:01 7 /bin/a\n3000-4000 rw-p 00000000 00:00 0\n' >map
survives report
survives export --format=html report
survives flattened
survives --input-format=memprof dump
survives --input-format=maps map
if has ARCHIVE; then
    tar -czf p.tgz p
    survives p.tgz
fi
finish
