#!/bin/sh
# A profile as people keep it gives the clean file's report, from a file and from a pipe.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
cp "$SAMPLES/cache.massif" p
cp "$SAMPLES/cache-fixed.massif" q
msprint p | body >clean

reads() {
    file=$1
    shift
    succeeds "$file" "$@"
    body out >got
    same got clean
    check "$file draws no warning" [ ! -s err ]
    # shellcheck disable=SC2002 # a pipe, which cannot seek
    cat "$file" | msprint - "$@" | body >got
    same got clean
}

reads p
sed 's/$/\r/' p >crlf && reads crlf
sed '3~2s/$/\r/' p >mixed && reads mixed
tr '\n' '\r' <p >cr && reads cr
{ printf '\357\273\277' && cat p; } >bom && reads bom
{ printf 'Nightly run\n\n==12== Massif, a heap profiler\n' && cat p; } >title && reads title
sed '/^[a-z_B]*=/s/$/ \t/; /^time_unit/s/$/ /' p >spaces && reads spaces
for encoding in UTF-16LE UTF-16BE UTF-32LE; do
    { printf '\357\273\277' && cat crlf; } | iconv -f UTF-8 -t $encoding >recoded
    mv recoded $encoding && reads $encoding
done
head -c 1001 UTF-16LE >odd && fails 1 "cut short" odd
{ head -c 1000 UTF-16LE && printf '\0\334'; } >broken && fails 1 "not the Unicode" broken
{ yes title | head -n 200000 && cat p; } >buried && fails 1 "not a Massif profile" buried

# Text after a whole profile is left out, unless more of a profile is in it.
lines=$(wc -l <p)
for ending in '-- \nAda' '\nThanks,\nAda\n' '```\nAny idea?\n'; do
    { cat p && printf '%b' "$ending"; } >mail
    succeeds mail && holds err "is no part of the profile"
    body out >got && same got clean
done
{ cat p && printf '\n[40 more snapshots]\n'; } >mail
succeeds mail && holds err "from line $((lines + 2)) on" && holds err "may be cut short"
run check --max-total=1G mail && equal "check of a profile that may be cut" $status 1
{ cat p && echo -- && tail -n 9 p; } >mail && fails 1 "mail:$((lines + 1)): expected 'snapshot='" mail
{ cat p && printf '\n n0: 1 0x1: main\n'; } >mail && fails 1 "expected 'snapshot='" mail
{ cat p && printf '#-----------\nsnaps'; } >mail && fails 1 "cut short" mail

# Blank lines are skipped in bulk, and still counted.
{ yes '' | head -n 100000 && msprint p; } >spaced && succeeds spaced && body out >got && same got clean
{ yes '' | head -n 100000 && echo 'Number of snapshots: 99999999999999999999'; } >spaced
fails 1 "spaced:100001:" spaced

head -c 5000 p >first
tail -c +5001 p >second
for tool in gzip zstd xz bzip2; do
    need $tool
    $tool -c <p >p.$tool
    if [ $tool != gzip ] && ! has "$(echo $tool | tr '[:lower:]' '[:upper:]')"; then
        fails 1 "built without $tool support" p.$tool
        continue
    fi
    reads p.$tool
    { $tool -c <first && $tool -c <second && head -c 512 /dev/zero; } >joined && reads joined
    $tool -c <UTF-16LE >nested && reads nested
    { cat p.$tool && echo junk; } >trailed && fails 1 "other bytes follow" trailed
done
printf '\050\265\057\375\000\260\001\000\000' >window
has ZSTD && fails 1 "limit of 2 GiB" window
has ZSTD && zstd --long=30 -c <p >long && reads long
xz --format=lzma <p >p.lzma && fails 1 "this is lzma data" p.lzma
if has XZ; then
    # A stream's header, then a block's that names filter 0x7E. gzip ends with the checksum needed.
    printf '\002\000\176\001\026\000\000\000' >block
    { head -c 12 p.xz && cat block && gzip <block | tail -c 8; } >filtered
    fails 1 "uses a filter" filtered
    printf '\002\000\041\001\044\000\000\000' >block
    { head -c 12 p.xz && cat block && gzip <block | tail -c 8; } >wide
    # A sanitizer or an emulator does not start under such a limit.
    # shellcheck disable=SC3045 # every shell in use has it
    if (ulimit -v 500000 && msprint --version) >/dev/null 2>&1; then
        (ulimit -v 500000 && msprint wide) 2>err
        holds err "out of memory for the xz window"
    fi
fi
gzip <p.gzip | gzip | gzip >four && reads four
gzip <four >five && fails 1 "limit of 4" five

need tar zip
mkdir -p run/a run/b
cp p.gzip run/a/p.gz && echo notes >run/README && msprint p >run/report.txt
tar -cf one.tar run
if ! has ARCHIVE; then
    fails 1 "libarchive" one.tar
    finish
fi
reads one.tar
gzip <one.tar >one.tgz && reads one.tgz
zip -q deep.zip one.tgz && reads deep.zip
zip -q - run/a/p.gz | cat >streamed.zip && reads streamed.zip
tar --format=v7 -cf old.tar p && reads old.tar
cp q run/b/p.gz && cp q "run/$(printf 'caf\303\251')" && tar -cf two.tar ./run && zip -qr two.zip run
for archive in two.tar two.zip; do
    fails 1 "choose one with --member" $archive
    holds err run/a/p.gz && holds err run/b/p.gz && holds err "$(printf 'caf\303\251')"
    lacks err README
    reads $archive --member=run/a/p.gz
    reads $archive --member=./run/a/p.gz
    reads $archive --member=a/p.gz
    fails 1 "2 profiles in the archive fit" $archive --member=p.gz
    fails 1 "no member named 'x'" $archive --member=x
done
cp q run/p && tar -cf exact.tar run/p p && reads exact.tar --member=p
tar -cf none.tar run/README run/report.txt && fails 1 "holds no massif.out" none.tar
fails 1 "holds no massif.out" summary none.tar
succeeds p --member=p && holds err "not an archive"
head -n 30 p >short && echo junk >>short && tar -cf bad.tar short
fails 1 "bad.tar:short:31: expected" bad.tar

# A later member of the same name replaces the earlier, as when tar unpacks them.
cp q r && tar -cf updated.tar r && cp p r && tar -rf updated.tar r run/README
reads updated.tar && reads updated.tar --member=r
: >r && tar -rf updated.tar r && fails 1 "holds no massif.out" updated.tar
tar -rf updated.tar p && reads updated.tar
tar -cf twice.tar p p && reads twice.tar

# What a zip's directory says counts, and only the zip's own directory.
zip -q -0 sized.zip p && printf '\0\0\0\0\0\0\0\0' | dd of=sized.zip bs=1 seek=18 conv=notrunc 2>err
succeeds sized.zip && body out >got && same got clean
msprint - <sized.zip | body >got && same got clean
zip -q -fz large.zip p && reads large.zip
zip -q inner.zip p && zip -q -0 outer.zip inner.zip q
head -c $(($(wc -c <inner.zip) + 200)) outer.zip >cut.zip
run summary cut.zip && equal "a cut zip with a whole one in it" $status 1
zip -q locked.zip p && zip -q -P secret locked.zip q
fails 1 "locked.zip:q: this member of the zip archive cannot be decoded" locked.zip
check "only the other member is offered" grep -q -e '--member: p$' err
reads locked.zip --member=p
if [ -f "$DATA/faults/py-lzma.zip" ]; then
    succeeds summary --json "$DATA/faults/py-lzma.zip" && json '.profiles[0].peak_total' 3272224
fi
finish
