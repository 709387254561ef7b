#!/bin/sh
# -o, and what changes on a terminal.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
cp "$SAMPLES/cache.massif" p
mkdir d

msprint top p >wanted
succeeds top p -o d/top.txt && same d/top.txt wanted
succeeds top p -o d/top.gz && gzip -dc d/top.gz >got && same got wanted
succeeds top p -o - && same out wanted
succeeds top p -o /dev/null
ln -s top.txt d/link
succeeds summary p -o d/link
check "a link stays a link" [ -L d/link ]
cp d/top.txt before
fails 1 "cannot open" top missing -o d/top.txt
fails 1 "cannot open" summary missing -o d/top.txt
same d/top.txt before
equal "no temporary file is left" "$(find d -type f | wc -l)" 2
fails 1 "cannot write" top p -o none/x
ln p d/hard
fails 1 "this is an input too" top p -o d/hard
fails 1 "this is an input too" summary d -o d/hard
fails 1 "this is an input too" check --baseline=p --max-total=+1% before -o p
same p "$SAMPLES/cache.massif"
head -n 30 p >d/short
fails 1 "this is an input too" summary d -o d/short
has ARCHIVE && tar -cf d/p.tar p && fails 1 "this is an input too" summary d -o d/p.tar
echo first >log
msprint top p -o /dev/stdout >>log
holds log first && holds log render_report

escape=$(printf '\033')
lacks wanted "$escape"
succeeds top p --color=always && holds out "${escape}[1m"
sed "s/load_table/${escape}]0;x/" p >hostile
succeeds top hostile && holds out '\x1b]0;x' && lacks out "$escape"

need script
# on_terminal COMMAND: leaves what an 80-column terminal was sent in out.
on_terminal() {
    last=$1
    TERM=xterm script -qec "stty cols 80 && $1" /dev/null | tr -d '\r' >out
}
sed "s/load_table/$(printf '%0200d' 0 | tr 0 f)/; s/^cmd: .*/& $(seq -s ' ' 50)/" p >wide
for command in "summary wide p" "top --stacks wide" "growth wide" "diff wide p" "check --max-total=1 wide"; do
    on_terminal "NO_COLOR=1 '$MSPRINT' $command"
    check "$command fits the terminal" [ "$(wc -L <out)" -le 80 ]
    lacks out "$escape"
done
on_terminal "LC_ALL=C.UTF-8 '$MSPRINT' summary p"
holds out "${escape}[1m" && holds out "$(printf '\342\226\210')"
on_terminal "'$MSPRINT' p"
lacks out "$escape"
on_terminal "{ head -n 9 p; sleep 1; tail -n +10 p; } | '$MSPRINT' summary -"
holds out "reading: "
finish
