#!/bin/sh
# The SVG is well-formed whatever the profile holds, and text stays text.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/export_profiles.sh
. "$SOURCE/tests/support/export_profiles.sh"
need xmllint

# count XPATH
count() {
    xmllint --xpath "count($1)" out
}

# reads TEXT [PATH]: one text element, in the legend if that is the path, is exactly this.
reads() {
    equal "texts that read '$1'" "$(count "/*${2:-}/*[local-name() = 'text'][. = '$1']")" 1
}

odd_profile >odd.massif
deep_profile 10000 >deep.massif
long_profile 50000 >long.massif
for seed in $(seq 30); do
    generate "$seed" any >"random$seed.massif"
done
{ real_profiles && ls ./*.massif; } >files
while read -r file; do
    succeeds export "$file" --format=svg --full-names
    check "xmllint accepts the picture of $file" xmllint --nonet --noout out
done <files

succeeds export odd.massif --format=svg --full-names --show-command
for name in '</script><img src=x onerror=alert(3)>' '=cmd()' 'rows::<[u8; 4]>' 'caf\xe9\x1b' \
    'a&b"<c>.c:1'; do
    reads "$name" "/*[local-name() = 'g']"
done
for label in 'Memory (KiB)' 'Time (seconds)' 'peak 2.7 KiB'; do
    reads "$label"
done
equal 'elements from the profile' "$(count "//*[local-name() = 'script' or local-name() = 'img']")" 0

cp "$SOURCE/tests/exports/dhat.json" .
succeeds export dhat.json --format=svg --count=allocated-blocks
for name in 'The run allocated 111 blocks' 'Allocations (blocks)' 'In the whole run'; do
    reads "$name"
done
lacks out 'Time ('

mkdir mon tue
cp "$SAMPLES/cache-fixed.massif" mon/app.massif
cp "$SAMPLES/cache.massif" tue/app.massif
succeeds export "$PWD/mon/app.massif" "$PWD/tue/app.massif" --format=svg
for name in mon/app.massif tue/app.massif Run; do
    reads "$name"
done
holds out 'in run mon/app.massif'
lacks out snapshot
finish
