#!/bin/sh
# run.sh SECONDS TARGET...: runs each fuzz target. Its seeds come from tests/fuzz/TARGET-seeds.sh,
# which fills the current directory. The corpus and any finding stay in $BUILD/fuzz.
set -eu
seconds=$1
shift
for target in "$@"; do
    corpus=$BUILD/fuzz/corpus/$target
    mkdir -p "$corpus"
    (cd "$corpus" && sh "$SOURCE/tests/fuzz/$target-seeds.sh")
    "$BUILD/fuzz/tests/fuzz/$target" -max_total_time="$seconds" -max_len=8192 -timeout=10 \
        -malloc_limit_mb=2200 -rss_limit_mb=4096 -print_final_stats=1 \
        -artifact_prefix="$BUILD/fuzz/$target-" "$corpus"
done
