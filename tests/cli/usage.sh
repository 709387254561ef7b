#!/bin/sh
# Arguments, help, and the report's own options.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
cp "$SAMPLES/cache.massif" p

succeeds --version
holds out "msprint 1."
for command in "" $(msprint --help | sed -n '1,/^$/s/^  msprint \([a-z][a-z]*\) .*/\1/p'); do
    succeeds ${command:+"$command"} -h
    holds out Examples:
    check "the help of '$command' fits 80 columns" [ "$(wc -L <out)" -le 80 ]
done

fails 2 "no profile was named"
for wrong in --threshold=. --threshold=1.2.3 --threshold=101 --threshold=1e1 --threshold=-1 \
    --threshold=5%% --x=3 --y=1001 --x=+5 --trees=some --threads=0 --from=x --color=red \
    '--focus=(' --input-format=csv; do
    fails 2 "${wrong%%=*} takes" "$wrong" --threshold=1 p
done
fails 2 "did you mean --threshold?" --treshold=5 p
fails 2 "did you mean --cumulative?" top -cum p
fails 2 "--json is an option only of summary, top, calls, annotate, growth, diff, check" --json p
fails 2 "--x is an option only of the report" top --x=9 p
fails 2 "--salvage takes no value" --salvage=yes p
fails 2 "--x needs a value" p --x
fails 2 "two snapshots at most" diff --at=1 --at=2 --at=3 p
fails 2 "--at is given twice" top --at=last --at=peak p
fails 2 "--member is given twice" top --member=a --member=b p
fails 2 "--member is given twice" diff --at=1 --at=2 --member=a --member=b p
fails 2 "two members at most" diff --member=a --member=b --member=c p p
fails 2 "only one side" diff - -
fails 2 "a number of rows" top -n many p
fails 1 "did you mean 'msprint --help'" help
fails 2 "too many files" top p p
cp p run && fails 2 "no program was named" run
succeeds ./run && holds out "Number of snapshots"
fails 2 "another form of output" top --json --csv p
fails 2 "--from is later than --to" --from=50% --to=40% p
fails 1 "did you mean 'msprint summary ...'" sumary p
fails 1 "msprint: missing: cannot open: No such file" missing
fails 1 "this is a directory" .

succeeds p
body out >whole
for name in -x ' spaced ' top; do
    cp -- p "$name"
    succeeds -- "$name"
    body out >got
    same got whole
done
succeeds --x 30 p --threads 2 other
holds out "ms_print arguments: --x 30 p other"
holds err "'msprint summary' reads them all"

trees() {
    succeeds "$@" p
    grep -c '(heap allocation functions)' out >count
    grep -B 1 '(heap allocation functions)' out | awk '/^ *[0-9]+ / { printf "%s ", $1 }' >numbers
}
all_trees=$(grep -c '^heap_tree=[dp]' p)
peak=$(awk -F= '/^snapshot/ { n = $2 } /^heap_tree=peak/ { print n }' p)
first=$(awk -F= '/^snapshot/ { n = $2 } /^heap_tree=[dp]/ { print n; exit }' p)
final=$(awk -F= '/^snapshot/ { n = $2 } /^heap_tree=[dp]/ { t = n } END { print t }' p)
trees --trees=none
equal "no trees" "$(cat count)" 0
trees --trees=none --trees=all
equal "all trees" "$(cat count)" "$all_trees"
trees --trees="last,peak,$first,9999"
equal "chosen trees" "$(cat numbers)" "$first $peak $final "
holds err "no snapshot 9999 with a tree"

gzip -dc "$SAMPLES/words.massif.gz" >words
succeeds words
lacks out '#1}'
succeeds --full-names words
holds out '#1}>::_M_invoke('
succeeds --short-names words
holds out 'B) words::read (words.cpp:'
lacks out 0x

for time in 0 1000 2000 3000 4000; do
    printf 'snapshot=%d\ntime=%d\nmem_heap_B=%d\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\nn0: 0\n' \
        $((time / 1000)) $time $((time + 1))
done | sed '1i cmd: a\ntime_unit: ms' >timed
succeeds --from=25% --to=3999 --x=20 --y=4 timed
holds out "Detailed snapshots: [1, 2, 3 (peak)]"
holds out " 1.000               3.000"
holds out "     |@@@@@@@@@@@        #"
fails 1 "no snapshot lies between" --from=5000 timed

succeeds --focus=load_table p
holds err "still the whole run's"
lacks out open_session
succeeds --alloc-fn=strdup --ignore=nothing p
lacks out ": strdup"
holds err "--ignore=nothing matches nothing"
finish
