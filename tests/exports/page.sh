#!/bin/sh
# The page and the SVG in Chromium: this makes the files, and page.test.js looks at them.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/export_profiles.sh
. "$SOURCE/tests/support/export_profiles.sh"
CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || echo chromium)}
export CHROMIUM
# "browsers" comes with puppeteer-core, which "npm ci --prefix tests/exports" installs.
need node "$CHROMIUM" "$SOURCE/tests/exports/node_modules/.bin/browsers"

cp "$SAMPLES/cache.massif" "$SAMPLES/cache-fixed.massif" .
gzip -dc "$SAMPLES/words.massif.gz" >words.massif
odd_profile >odd.massif
deep_profile 10000 >deep.massif
long_profile 50000 >long.massif
wide_profile 12 10000 >wide.massif
wide_profile 400 25 >many.massif
for seed in $(seq 12); do
    generate "$seed" any >"random$seed.massif"
done
for file in *.massif; do
    succeeds export "$file" -o "${file%.massif}.html"
done
succeeds export odd.massif --full-names -o odd.html
succeeds export cache.massif --at=10 --threshold=3 --ignore=strdup -o options.html
succeeds export words.massif --full-names --own=. -o words.svg
succeeds export odd.massif --full-names -o odd.svg
for name in cache words; do
    msprint top --json $name.massif >$name-top.json
    msprint growth --json $name.massif >$name-growth.json
    msprint summary --json $name.massif >$name-summary.json
done

check 'page.test.js passes' node --test-reporter=spec "$SOURCE/tests/exports/page.test.js"
finish
