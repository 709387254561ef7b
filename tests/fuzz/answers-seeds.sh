#!/bin/sh
set -eu
for seed in $(seq 60); do
    "$BUILD/tests/tools/generate" "$seed" consistent | head -c 6000 >"seed-$seed"
done
gzip -dc "$SOURCE/samples/words.massif.gz" | head -c 8000 >words
