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

# As the shell's > does: through links, and to the same file.
mkdir e && ln -s ../e/made d/dangling && ln -s dangling d/chain
succeeds top p -o d/chain && same e/made wanted
check "a dangling link stays a link" [ -L d/dangling ]
ln -s loop d/loop && fails 1 "cannot write" top p -o d/loop
ln -s /dev/stdout d/stdout
msprint top p -o d/stdout >&- 2>err
equal "a link to a closed standard output" "$? $(readlink d/stdout)" "1 /dev/stdout"
seq 9999 >e/one && ln e/one e/two
fails 1 "cannot open" top missing -o e/one && holds e/two 9999
succeeds top p -o e/one && same e/two wanted
: >e/one && succeeds top p -o e/one && same e/two wanted
: >e/held
{ msprint top p -o /dev/fd/3 && cat <&4 >got; } 3>>e/held 4<./e/held
same got wanted
chmod 640 e/made && succeeds top p -o e/made
check "the mode is kept" [ -n "$(find e/made -perm 640)" ]
(umask 027 && msprint top p -o e/new)
check "a new file follows the umask" [ -n "$(find e/new -perm 640)" ]
# With its usual name taken, the new file is copied, as it is where a file cannot be made unnamed.
# shellcheck disable=SC2016,SC2086 # for the inner shell; the emulator has arguments
sh -c ': >e/.msprint.$$ && exec "$@" top p -o e/copied' - ${EMULATOR:-} "$MSPRINT"
same e/copied wanted
equal "the files beside a copied output" "$(find e -name '.msprint.*' | wc -l)" 1

mkdir -m 777 open && mkdir shut && cp "$MSPRINT" open/msprint && chmod 755 . open/msprint && chmod 644 p
for file in open/read-only open/theirs shut/writable; do echo old >$file && chmod 666 $file; done
chmod 444 open/read-only && chmod 555 shut
# Root may write anything, so it tries these as another user, where it can become one.
user=
[ "$(id -u)" = 0 ] && user="setpriv --reuid=65534 --regid=65534 --clear-groups"
as_user() {
    last="msprint $*"
    # shellcheck disable=SC2086 # commands with arguments
    TMPDIR=open $user ${EMULATOR:-} open/msprint "$@" 2>err
}
if as_user --version >/dev/null; then
    as_user top p -o open/read-only
    holds err "Permission denied" && holds open/read-only old
    as_user top p -o shut/writable
    same shut/writable wanted
    as_user top p -o open/theirs
    same open/theirs wanted
    check "a user takes no file from its owner" [ -n "$(find open/theirs -user "$(id -u)")" ]
    as_user top p -o open/users && owner=$(stat -c %u:%g open/users)
    succeeds summary p -o open/users
    equal "nor does root" "$(stat -c %u:%g open/users)" "$owner"
    equal "the temporary files that are left" "$(find open shut -name '.msprint.*')" ""
fi
chmod 755 shut

# The output is begun before the input is opened, and opening a pipe waits for both its ends.
mkdir signalled && mkfifo pipe
for signal in TERM HUP XCPU ALRM KILL; do
    ${EMULATOR:-} "$MSPRINT" export pipe -o signalled/o.json &
    exec 3>pipe
    kill -s $signal $! && kill -s $signal $! 2>/dev/null
    wait $! 2>/dev/null
    equal "the signal that ended it" "$(kill -l $?)" $signal
    exec 3>&-
    equal "what SIG$signal leaves" "$(ls -A signalled)" ""
done

override=$(printf '\342\200\256')
sed "s/load_table/f${override}gnp.c/" p >reversed
succeeds top reversed && holds out 'f\xe2\x80\xaegnp.c' && lacks out "$override"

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
