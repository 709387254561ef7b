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
    gzip -dcf "$file" | grep -q '^heap_tree=[dp]' || continue
    succeeds top --json "$file" -o top.json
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

# With two columns it sizes each box by the second, and colours it by the change.
sed 's/103800/3800/; s/1127800/1027800/' "$SAMPLES/cache.massif" >old.massif
draw --baseline=old.massif "$SAMPLES/cache.massif" --at=10
holds flame.svg 'all (1,127,800 B, 100%)'
holds flame.svg 'open_session (103,800 B, 9.20%; +8.87%)'
holds flame.svg 'strdup (1,024,000 B, 90.80%; 0.00%)'
finish
