#!/bin/sh
# DHAT's files as Valgrind writes them and as people keep them.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
has JANSSON || { echo "built without Jansson" && exit 77; }
need valgrind jq gzip iconv tar

# Valgrind's own totals are the oracle. An argument need not be UTF-8, nor one line.
valgrind --tool=dhat --dhat-out-file=run --log-file=log ls -l "$SOURCE" "$(printf 'caf\351\n"')" \
    >/dev/null 2>&1
printed() {
    tr -d , <log | sed -n "s/^==[0-9]*== $1: *\([0-9]*\) bytes in \([0-9]*\) blocks/\\$2/p"
}
succeeds summary --json run
json '.profiles[0] | [.snapshots, .peak_total, .final_total]' \
    "[2,$(printed 'At t-gmax' 1),$(printed 'At t-end' 1)]"
json '.profiles[0].command | endswith("caf\\xe9\\x0a\"")' true
same err /dev/null

valgrind -q --tool=dhat --dhat-out-file=run ls -l "$SOURCE" >/dev/null
msprint --threshold=0 run | body >clean
lacks clean vgpreload
reads() {
    succeeds --threshold=0 "$@"
    body out >got
    same got clean
    same err /dev/null
}
reads - <run
reads --input-format=dhat run
jq -S . run >sorted && reads sorted
jq -c '{pps, ftbl} + .' run >one-line && reads one-line
sed 's/$/\r/' run >crlf && reads crlf
{ printf '\357\273\277' && cat crlf; } >bom && reads bom
iconv -f UTF-8 -t UTF-16LE <bom >utf16 && reads utf16
gzip <run >packed && reads packed
{ echo 'The run:' && cat run && echo 'Done.'; } >logged
reads logged
reads --input-format=dhat logged

# What is exported or printed is still known for two moments.
succeeds export run -o copy.massif && reads copy.massif
holds copy.massif "provenance: heap no_timeline at_exit"
msprint --threshold=0 run >report
succeeds export report -o copy.massif && holds copy.massif no_timeline

# A walk knows it by its content, and passes over other JSON.
mkdir results
cp packed results/nightly
echo '{"name": "dhatFileVersion"}' >results/package.json
succeeds summary --json results && json '[.profiles[].file]' '["results/nightly"]'
if has ARCHIVE; then
    tar -czf results.tgz results && reads results.tgz
fi
head -n 30 run >results/cut
run check --max-heap=1GiB results
equal "check of a folder with a cut file" $status 1
holds err "results/cut:30: the DHAT file is cut short"
head -c 500 packed >short && fails 1 "cut short" top short

valgrind --tool=dhat --mode=copy --dhat-out-file=copies --log-file=log ls -l "$SOURCE" >/dev/null
fails 1 "says nothing of the heap" top copies
tr -d , <err >plain && holds plain "bytes copied: $(printed Total 1); copies: $(printed Total 2)"
valgrind -q --tool=dhat --mode=ad-hoc --dhat-out-file=events true
fails 1 "(units: 0; events: 0)" check --max-heap=1GiB events

last="an endless file"
{ head -n 5 run && yes '                               '; } | msprint top - >out 2>err
holds err "larger than the limit of 64 MiB"
finish
