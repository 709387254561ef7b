#!/bin/sh
# No route to the same bytes turns a failure of check into a pass, and no whole route changes it.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need jq

# by ROUTE OPERAND...: the status must be among $allowed.
by() {
    route=$1
    shift
    run check "$limit" "$@"
    case $allowed in *$status*) ;; *) false ;; esac
    check "$subject by $route: $last exits $status, not one of $allowed" [ $? = 0 ]
}

# Lays the profile p out in each way that keeps its bytes, beside one that passes.
lay_out() {
    rm -rf folder linked && mkdir -p folder/deep linked
    cp p folder/deep/massif.out.2 && cp small folder/massif.out.1 && cp small linked/massif.out.1
    ln -s ../folder/deep linked/deep
    gzip -c p >p.gz
    if has ARCHIVE; then tar -czf p.tgz folder; fi
}

by_whole_routes() {
    by file p
    by pipe - <p
    by gzip p.gz
    by folder folder
    by wildcard folder/*
    by link linked
    if has ARCHIVE; then by archive p.tgz && by 'piped archive' - <p.tgz; fi
}

# Each leaves something out, or may. A copy that cannot be made is empty, which must not pass either.
make_copies() {
    rm -rf copies && mkdir copies
    for option in --threads=1 --to=40% --from=60% --salvage --threshold=60 '--ignore=[a-m]' \
        '--alloc-fn=[a-m].*'; do
        msprint "$option" p >"copies/report$option"
        msprint export --format=massif "$option" p >"copies/export$option"
    done
    msprint --trees=last p >copies/report--trees
    msprint --threshold=0 p | cut -c 1-48 >copies/report-clipped
    for first in copies/report*; do
        msprint export --format=massif "$first" >"$first-exported"
    done
    for first in copies/export--*; do
        msprint "$first" >"$first-printed"
    done
    msprint --threshold=0 'copies/export--ignore=[a-m]' >copies/filtered-export-printed
} 2>/dev/null

awk '/^snapshot=/ { skip = 0 } /^mem_/ { sub(/=.*/, "=0") } /^mem_(heap|stacks)_B/ { sub(/=.*/, "=1") }
     /^heap_tree/ { print "heap_tree=detailed\nn1: 1 root\n n0: 1 0x1: z (z.z:1)"; skip = 1 } !skip' \
    "$SAMPLES/cache.massif" >small
tried=0
for subject in cache words 1 2 3 4 5 6 7 8; do
    case $subject in
    cache) cp "$SAMPLES/cache.massif" p ;;
    words) gzip -dc "$SAMPLES/words.massif.gz" >p ;;
    *) generate $subject consistent >p ;;
    esac
    lay_out
    make_copies
    for figure in total heap stacks final growth 'owner=[a-m]'; do
        value=$(msprint check --csv "--max-$figure=1T" p 2>/dev/null | sed -n 's/^p,[a-z]*,\([0-9]*\),.*/\1/p')
        if [ "${#value}" -gt 18 ] || [ "${value:-0}" -lt 3 ]; then continue; fi
        tried=$((tried + 1))
        limit=--max-$figure=$((value - 1)) allowed=3
        by_whole_routes
        allowed="1 3"
        for copy in copies/*; do by copy "$copy"; done
        # Lumps may hide more of what trees show, so at the very limit that may not pass.
        limit=--max-$figure=$value
        run check "$limit" p
        case $figure:$status in growth:1 | owner*:1) allowed=1 ;; *) allowed=0 ;; esac
        by_whole_routes
    done
done
check "limits were tried" [ $tried -ge 25 ]

limit=--max-total=1T
for lines in 0 1 2 5 30 301; do
    subject="the first $lines lines" allowed=1
    head -n $lines "$SAMPLES/cache.massif" >p
    lay_out
    by_whole_routes
    make_copies
    for copy in copies/*; do by copy "$copy"; done
done
subject="a dangling link"
rm folder/deep/massif.out.2 && ln -s nowhere folder/deep/massif.out.2
by folder folder
run summary folder
holds err massif.out.2
finish
