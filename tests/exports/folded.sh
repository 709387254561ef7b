#!/bin/sh
# flamegraph.pl arrives at our totals, and takes no name for a count or a separator.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/export_profiles.sh
. "$SOURCE/tests/support/export_profiles.sh"
FLAMEGRAPH=${FLAMEGRAPH:-/usr/share/perl5/Devel/NYTProf/flamegraph.pl}
[ -f "$FLAMEGRAPH" ] || need "$FLAMEGRAPH"
need perl jq

# draw ARGUMENT...: the title of each box, without its share or commas, in the file "boxes".
draw() {
    succeeds export --format=folded "$@"
    perl "$FLAMEGRAPH" --countname=B --minwidth=0 out >flame.svg 2>complaints
    equal "flamegraph.pl's complaints" "$(cat complaints)" ''
    sed -n 's|.*<title>\(.*\) (\([0-9,]*\) B, [0-9.]*%)</title>.*|\1: \2.|p' flame.svg | tr -d , >boxes
}

real_profiles >files
while read -r file; do
    msprint top --json "$file" >top.json 2>/dev/null || continue
    draw "$file" --full-names
    holds boxes "all: $(jq .tree_bytes top.json)."
done <files

draw "$SAMPLES/cache.massif" --at=10
holds boxes 'main: 1127800.'
holds boxes 'open_session: 103800.'

odd_profile >odd.massif
draw odd.massif --full-names
holds boxes 'all: 2800.'
holds boxes 'worker_12: 300.'
holds boxes '[u8: 4]'
equal 'the number of boxes' "$(wc -l <boxes)" 9
finish
