#!/bin/sh
# Reports as they are pasted, memory maps, and how each is told from massif.out.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need jq

cp "$SAMPLES/cache.massif" raw
msprint raw >report
body report >wanted

# reads_back ARGUMENT...: prints the report that is wanted, with no warning.
reads_back() {
    succeeds "$@"
    body out >got
    same got wanted
    same err /dev/null
}

escape=$(printf '\033') return=$(printf '\r') no_break=$(printf '\302\240')
sed "s/.*/2024-05-01T10:00:00.1234567Z ${escape}[36m&${escape}[0m$return/" report >actions
awk '{ print "#12 " NR * 1.5 " " $0 }' report >buildkit
sed 's/^/web_1  | /; s/ *$//' report >compose
sed 's/^/> /; s/ *$//' report >quoted
cat -n report >numbered
sed "s/ /$no_break/g" report >web
sed 's/$/   /' report >padded
sed G report >spaced
sed '/^[- ]*$/d; s/ *$//' report >wiki
sed 's/^ *//' report | tr -s ' ' >squeezed
sed 's/.*/| & | |/' squeezed >cells
tr '\n' ' ' <report >joined
sed 's/^ */    /' report >listed
unexpand -a report >tabbed
sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g' report >escaped
sed 's/^| ->/| HERE ==> ->/' report >annotated
sed '/Detailed/s/, /,\n/2' report >wrapped
tr -s ' ' <joined >flat
{ echo 'It starts:' && head -n 11 raw && echo '~~~' && cat report && echo '~~~'; } >markdown
{ echo '==7== Command: other' && seq 200000 && cat report && echo 'exit 0'; } | gzip >long-log
for form in report actions buildkit compose quoted numbered web padded spaced wiki squeezed cells \
    joined flat listed escaped annotated wrapped markdown long-log; do
    reads_back "$form"
done

succeeds top --csv tabbed
msprint top --csv report >untabbed
same out untabbed
cut -c 1-80 report >clipped
succeeds top clipped
holds err "names are clipped"

# One tree answers as the whole report does, with or without its row, root and addresses.
msprint --trees=peak raw | sed -n '/(heap allocation/{x;p;x;:more;/^--------/q;p;n;bmore;};h' >with-row
sed 1d with-row >with-root
sed 1d with-root >bare
for form in with-row with-root bare; do
    succeeds export --format=folded "$form"
    holds err "one tree of a report"
    msprint export --format=folded report >from-report
    same out from-report
done
fails 1 "no report to print" with-row
fails 1 "nothing can be said of growth" growth with-row
fails 1 "no budget can pass" check --salvage --max-total=1G with-row
head -n 3 with-root >cut-short
fails 1 "cut-short:3: the tree is cut short" cut-short
succeeds top --salvage cut-short

# An excerpt answers a question about one tree, with one warning, and no other question.
awk '{ print } /heap allocation/ && ++trees == 2 { left = 4 } left && !--left { exit }' report >early
for command in top calls annotate 'export --format=folded' 'export --format=pprof -o pprof'; do
    for form in cut-short early; do
        # shellcheck disable=SC2086
        succeeds $command $form
        equal "warnings about $form" "$(grep -c "warning: $form:" err)" 1
    done
done
holds err "the tree of the peak, snapshot"
for command in '' summary growth 'diff raw' 'check --max-total=1G' 'export --format=json'; do
    # shellcheck disable=SC2086
    fails 1 "--salvage reads what is there" $command early
done
succeeds top --json early
json .caveats '["excerpt"]'

# says_peak WANTED ARGUMENT...: whether the headline, the picture and the page name a peak.
says_peak() {
    wanted=$1
    shift
    succeeds top "$@"
    equal "top $*" "$(head -n 1 out | grep -c 'the peak')" "$wanted"
    succeeds export --format=svg --salvage "$@"
    equal "svg $*" "$(grep -c '>At the peak<' out)" "$wanted"
    succeeds export --format=html --salvage "$@"
    equal "html $*" "$(grep -c '"knowsPeak": *true' out)" "$wanted"
}
sed '/^  3 /d' report >lacks-row
says_peak 1 lacks-row
says_peak 0 early
says_peak 0 with-root

# The end of a raw file, as tail gives it, needs the flag.
msprint top --csv --at=last raw >from-raw
tail -n 200 raw >raw-tail
fails 1 "only part of a profile" top raw-tail
succeeds top --salvage --csv --at=last raw-tail
same out from-raw
holds err "guessed to be in instructions"
{ cat raw-tail && echo Thanks; } >signed-tail
succeeds top --salvage --csv --at=last signed-tail
same out from-raw
fails 1 "no budget can pass" check --salvage --max-total=1G raw-tail

# heaptrack counts children of the root that it does not write, or gives them no bytes.
heaptrack_snapshot() {
    printf 'snapshot=%s\ntime=0.25\nmem_heap_B=900\nmem_heap_extra_B=0\nmem_stacks_B=0\n' "$1"
    printf 'heap_tree=detailed\nn%s: 900 (heap allocation functions) etc.\n' "$2"
}
{
    heaptrack_snapshot 0 3 && heaptrack_snapshot 1 1
    echo " n0: 0 in 3 places, all below massif's threshold (1)"
    heaptrack_snapshot 2 3
    printf 'desc: heaptrack\ncmd: ./a\ntime_unit: s\n'
} >heaptrack
for number in 0 1 2; do
    succeeds top --at=$number heaptrack
    holds out "no stack for 900 B; heaptrack left them out"
    equal "advice on thresholds" "$(grep -c threshold out)" 0
done
sed '$d' heaptrack | sed '$d' | sed '$d' >cut-heaptrack
succeeds top --salvage cut-heaptrack
holds out "at 250 ms"
{ head -n 3 raw && heaptrack_snapshot 0 3 && heaptrack_snapshot 1 0; } >bare-root
fails 1 "expected a tree node" top bare-root
{ head -n 3 raw && heaptrack_snapshot 0 0; } >childless
succeeds top childless
holds out "no stack for 900 B; lines below its root may have been cut"
{ head -n 3 raw && heaptrack_snapshot 0 1 && echo " n0: 900 in 3 places, all below massif's threshold (1.00%)"; } >lumped
succeeds top lumped
holds out "Massif's --threshold=0.1"

yes "$(printf '%0500d' 0)" | msprint top - 2>err
holds err "no profile starts within the limit of 32 MiB"

for command in top growth; do
    msprint $command --csv raw >from-raw
    succeeds $command --csv flat
    equal "the first row of $command" "$(sed -n 2p out)" "$(sed -n 2p from-raw)"
done
succeeds --threshold=0.1 report
holds err "printed at a threshold of 1.00%"

sed '/^  3 /d' report >excerpt
fails 1 "this is an excerpt of a report" excerpt
fails 1 "this is an excerpt of a report" check --max-total=1G excerpt
succeeds summary --salvage --json excerpt
holds out "--salvage reads what is there"

mkdir folder
cp raw report markdown folder
succeeds summary --json folder
json '[.profiles[].file]' '["folder/raw"]'

# What only msprint prints.
awk '/^cmd:/ { print "second"; print; print "  more"; next } 1' raw >two-lines
for arguments in two-lines '--short-names raw' '--trees=peak raw' '--to=50% raw'; do
    # shellcheck disable=SC2086
    msprint $arguments | sed 's/^/[ci] /' >own
    succeeds own
    sed 's/^.ci. //' own | body >wanted
    body out >got
    case $arguments in
    --trees*) holds err "the other trees are lost" ;;
    --to*) same got wanted && holds err "only part of a run" ;;
    *) same got wanted ;;
    esac
done

echo 'Number of snapshots: many' >prose
for sought in "not a Massif profile" massif.out "ms_print report" MemProf "memory map"; do
    fails 1 "$sought" prose
done

if [ -r /proc/$$/smaps ]; then
    cat /proc/$$/maps >maps
    cat /proc/$$/smaps >smaps
    fails 1 "--input-format=maps" maps
    mapped=0
    while IFS='- ' read -r start end _; do
        # The last eight digits keep the kernel's addresses within the shell's arithmetic.
        mapped=$((mapped + (0x${end#"${end%????????}"} - 0x${start#"${start%????????}"} & 0xffffffff)))
    done <maps
    succeeds summary --json --input-format=maps maps
    json '.profiles[0].peak_total' $mapped
    succeeds top --json --input-format=maps smaps
    json .tree_bytes "$(awk '/^Rss:/ { sum += $2 } END { printf "%d", sum * 1024 }' smaps)"
    json '[.rows[].name] | index("[stack]") != null' true
    succeeds --input-format=maps smaps
    holds out "resident pages (Rss)"
    mv out resident
    succeeds diff resident raw
    holds err "measure different things"
    fails 1 "measure different things" check --baseline=resident --max-total=+1G raw
    succeeds resident
    equal "warnings of clipping" "$(grep -c clipped err)" 0
    succeeds top --input-format=maps /proc/self/smaps
fi

# words FILE: from the command on, without white space, rules and arguments.
words() {
    { cat "$1" && echo; } | tr -s ' \n' '\n' | sed -n '/^Command:$/,$p' |
        sed '/^-\{80\}$/d; /^ms_print$/{N;N;d;}'
}

if [ -d "$DATA/pasted" ]; then
    for name in report-on-one-line report-in-wiki-page; do
        succeeds "$DATA/pasted/$name.txt"
        same err /dev/null
        words out >got
        words "$DATA/pasted/$name.txt" >wanted
        same got wanted
    done
    succeeds top --json --input-format=maps "$DATA/pasted/omnitrace-crash-log.txt"
    json '[.tree_bytes, .rows[0].bytes, .rows[1].bytes]' '[226951168,158625792,10985472]'
    json '.rows[1].name | endswith("/libpfm.so.4.11.1")' true
    succeeds --input-format=memprof --trees=none "$DATA/pasted/memprof-in-web-page.txt"
    equal totals "$(tail -n 5 out | awk '{ printf "%s ", $3 }')" \
        "75,122 75,122 75,122 75,122 75,146 "
    succeeds growth --json --input-format=memprof "$DATA/pasted/memprof-in-web-page.txt"
    json .rows '[]'
fi
finish
