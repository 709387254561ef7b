#!/bin/sh
# What holds across all commands: one name for a frame, provenance that lasts, no option ignored.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/export_profiles.sh
. "$SOURCE/tests/support/export_profiles.sh"
need jq
cp "$SAMPLES/cache.massif" p
gzip -dc "$SAMPLES/words.massif.gz" >words

closure='words::each/operator()'
for command in top 'top --cumulative -n 0' 'diff --at=peak --at=last' 'check --max-total=1' \
    'export --format=folded' 'export --format=svg' 'export --format=html'; do
    # shellcheck disable=SC2086 # a list of words
    run $command words
    holds out "$closure"
done
succeeds export words -o words.pb.gz && gzip -dc words.pb.gz >out && holds out "$closure"
succeeds top --json --alloc-fn='words::each/operator\(\)' words && lacks out "$closure"

# The first tree alone shows that util.h is the user's.
{
    printf 'cmd: a\ntime_unit: i\n'
    snapshot_head 0 0 10 detailed
    printf 'n1: 10 root\nn0: 10 0x9: setup (util.h:9)\n'
    snapshot_head 1 1 100 peak
    printf 'n1: 100 root\nn1: 100 0x1: helper (util.h:3)\nn1: 100 0x1: std::f() (a.h:1)\nn0: 100 0x2: main (main.c:1)\n'
} >inlined
for file in inlined words "$DATA"/faults/owner-depends-on-trees.massif "$DATA"/answers/rust*.massif; do
    [ -f "$file" ] || continue
    msprint top --csv "$file" >wanted 2>/dev/null
    succeeds top --csv --from=0 "$file" && same out wanted
done

head -c 5000 p >short
for case in 'filtered --focus=serve p' 'window --to=50% p' 'salvaged --salvage short'; do
    # shellcheck disable=SC2086
    succeeds export ${case#* } -o once.massif
    succeeds export once.massif -o twice.massif && same twice.massif once.massif
    succeeds top --json twice.massif && json .caveats "[\"${case%% *}\"]"
    json '.warnings | length > 0' true
done
succeeds export p --format=massif && same out p

# Trees wait in a temporary file, or where none can be made in memory, to the same effect.
{ cat words && for _ in $(seq 400); do sed 1,3d words; done; } >long
for command in 'top --at=50% --json' 'growth --json' 'export --format=massif'; do
    # shellcheck disable=SC2086
    TMPDIR=$PWD/none msprint $command --threads=1 long >wanted 2>/dev/null
    # shellcheck disable=SC2086
    succeeds $command --threads=3 long && same out wanted
done

old=$SOURCE/tests/frozen/1.0
succeeds top --json "$old/filtered.massif" && json '[.filtered, .rows[0].name]' '[true,"open_session"]'
for measure in memprof mapped resident; do
    succeeds top --json "$old/$measure.massif" && json '[.measure, .caveats]' "[\"$measure\",[]]"
    msprint export "$old/$measure.massif" --format=massif | sed '/^desc:/d' >bare
    succeeds top --json bare && json .measure $measure
done
succeeds export "$old/plain.massif" --format=massif && same out "$old/plain.massif"
succeeds export "$old/plain.massif" --format=json
equal "the JSON export holds all that release 1.0's did" "$(jq --slurpfile old "$old/plain.json" \
    '. as $new | $old[0] | del(.file) | [paths(type | IN("object", "array") | not) as $path
        | getpath($path) == ($new | getpath($path))] | all' out)" true

# unused OPTION ARGUMENT...: it changes nothing, and draws one warning that says so.
unused() {
    option=$1
    shift
    msprint "$@" 2>/dev/null | sed 's/"warnings":.*//' >wanted
    succeeds "$@" "$option"
    holds err "${option%%=*} has no effect"
    lacks err "matches nothing"
    sed 's/"warnings":.*//' out >got && same got wanted
}
for format in folded pprof json csv massif; do
    unused --own=main export --format=$format p
    unused --by=line export --format=$format p
done
for format in json csv massif; do
    unused --at=last export --format=$format p
    unused --full-names export --format=$format p
done
unused --threshold=5 export --format=csv p
unused --alloc-fn=strdup export --format=csv p
unused --alloc-fn=strdup summary p
unused --own=main top --cumulative p
unused --color=always top --json p
finish
