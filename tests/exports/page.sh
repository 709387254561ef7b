#!/bin/sh
# The page and the SVG in Chromium, and most of that in Firefox too. This makes the profiles that
# the *.test.js files share.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/export_profiles.sh
. "$SOURCE/tests/support/export_profiles.sh"
CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || echo chromium)}
FIREFOX=${FIREFOX:-$(command -v firefox-esr || command -v firefox || echo firefox)}
export CHROMIUM FIREFOX
# "browsers" comes with puppeteer-core, which "npm ci --prefix tests/exports" installs.
need node "$CHROMIUM" "$FIREFOX" "$SOURCE/tests/exports/node_modules/.bin/browsers"

cp "$SAMPLES/cache.massif" "$SAMPLES/cache-fixed.massif" .
gzip -dc "$SAMPLES/words.massif.gz" >words.massif
odd_profile >odd.massif
cp "$SOURCE/tests/exports/dhat.json" dhat.massif
deep_profile 10000 >deep.massif
{
    cat deep.massif
    for number in $(seq 20); do
        sed "1,3d; s/^snapshot=0/snapshot=$number/; s/=peak/=detailed/" deep.massif
    done
} >deeper.massif
long_profile 50000 >long.massif
wide_profile 12 10000 >wide.massif
wide_profile 400 25 >many.massif
for seed in $(seq 12); do
    generate "$seed" any >"random$seed.massif"
done
mkdir nights
cp cache-fixed.massif nights/mon.massif
cp cache-fixed.massif nights/tue.massif
cp cache.massif nights/wed.massif
succeeds export nights -o runs.svg
succeeds export words.massif --full-names --own=. -o words.svg
succeeds export odd.massif --full-names -o odd.svg
succeeds export dhat.massif --count=blocks -o blocks.svg

# in_browser NAME SUITE...
in_browser() {
    browser=$1
    shift
    for suite in "$@"; do
        check "$suite.test.js passes in $browser" env BROWSER_NAME="$browser" \
            node --test-reporter=spec "$SOURCE/tests/exports/$suite.test.js"
    done
}
in_browser chromium page place figures baseline answers
in_browser firefox place figures baseline answers
finish
