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
tail -n 40 seed-7 >raw-tail
sed 's/^heap_tree=empty/heap_tree=detailed\
n3: 1 root/' header-last >bare-root
mkdir d
ln seed-6 hard
ln -s ../seed-6 d/massif.out.1
tar -b 1 -cf links d seed-6 hard
zip -qry zipped.zip d seed-6
rm -r d hard
{ cat header-last && printf '\n-- \nThanks\n'; } >signed
for seed in $(seq 60); do
    "$BUILD/tests/tools/generate" "$seed" consistent |
        "$BUILD/msprint" --x=5 --y=4 --threshold=$((seed % 4 * 9)) - >"report-$seed"
    [ "$(wc -c <"report-$seed")" -lt 5000 ] || { rm "report-$seed" && continue; }
    tr -s ' \n' ' ' <"report-$seed" >"flat-$seed"
    case $((seed % 4)) in
    0) tr '\n' ' ' ;;
    1) tr -s ' ' | sed 's/.*/| & | |/' ;;
    2) sed "s/^/12:00:01 $(printf '\033')[1m/" ;;
    3) sed '/^[- ]*$/d; s/ *$//; s/^ms_print arguments:/& --from 1 --trees=peak/' ;;
    esac <"report-$seed" >"pasted-$seed"
    sed -n '/% (/,$p' "report-$seed" | sed '/^--------/,$d' | case $((seed % 9)) in
    0) cat ;;
    1) sed '1d; s/ 0x[0-9A-F]*:/ :/' ;;
    2) sed '3s/.*/| .../; 2s/$/ <- here/' ;;
    3) unexpand -a -t 4 | sed 's/>/\&gt;/' ;;
    4) cut -c 1-60 ;;
    5) sed 's/^ *//; 7q' ;;
    6) sed '1d; 3s/->/NB -> NB /' | tr '\n' ' ' ;;
    7) sed '/^[| ]*$/d' ;;
    8) sed '3,4s/->.*/.../' ;;
    esac >"fragment-$seed"
done
