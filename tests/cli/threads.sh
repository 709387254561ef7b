#!/bin/sh
# Output, errors and their lines are the same on any number of threads.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"

# About 9 MB, which is enough to be split four ways.
gzip -dc "$SAMPLES/words.massif.gz" >words
{ head -n 3 words && for _ in $(seq $((9000000 / $(wc -c <words) + 1))); do tail -n +4 words; done; } >large
lines=$(wc -l <large)
sed "$((lines * 3 / 4))s/^/?/" large >spoilt
head -c 8000000 large >short
gzip -1 <large >large.gz
head -c -2000 large.gz >short.gz
{ head -c 300000 large.gz && printf x && tail -c +300002 large.gz; } >corrupt.gz
mkdir many && for seed in $(seq 40); do generate "$seed" | head -c 4000 >"many/$seed"; done

# agrees STATUS ARGUMENT...
agrees() {
    wanted=$1
    shift
    run "$@" --threads=1
    equal "the status of $last" $status "$wanted"
    cat out err >one
    check "$last says something" [ -s one ]
    echo "$status" >>one
    for threads in 2 4; do
        run "$@" --threads=$threads
        cat out err >several && echo "$status" >>several
        same one several
    done
}

for case in 0:large 1:spoilt 1:short 0:large.gz 1:short.gz 1:corrupt.gz; do
    agrees "${case%:*}" "${case#*:}"
    agrees 0 top --json --salvage "${case#*:}"
done
fails 1 "spoilt:$((lines * 3 / 4)): expected" spoilt --threads=4
agrees 0 --salvage --threshold=0 spoilt
agrees 0 growth --json --alloc-fn=allocate large
agrees 3 check --json --max-total=1 large
agrees 1 summary --json many
agrees 1 check --max-total=1000 many
finish
