#!/bin/sh
# A folder, or an archive of it, fails wherever naming its files would fail on a profile.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need jq tar zip
cp "$SAMPLES/cache.massif" small
cp "$SAMPLES/cache-fixed.massif" large
budget=--max-total=3500000

fresh() {
    rm -rf runs && mkdir runs && cp small runs/massif.out.1
}

# ends STATUS: by each route to the files of runs.
ends() {
    set -- "$1" runs
    if has ARCHIVE; then
        rm -rf packed && mkdir packed
        tar -czf packed/runs.tgz runs && zip -qry runs.zip runs && mv runs.zip zipped
        set -- "$@" packed/runs.tgz packed zipped
        gzip -d <packed/runs.tgz | msprint check $budget - >out 2>err
        status=$?
        equal "check of $(echo runs/*) in a pipe" $status "$1"
    fi
    wanted=$1
    shift
    for route in "$@"; do
        run check $budget "$route"
        equal "$last, with $(echo runs/*)" $status "$wanted"
        run summary "$route"
        equal "$last, with $(echo runs/*)" $status $((wanted == 1))
    done
}

# lists NAMES ARGUMENT...
lists() {
    names=$1
    shift
    succeeds summary --json "$@" && json '[.profiles[].file] | sort | join(" ")' "$names"
}

for name in massif.out massif.out.2 massif.out.2.gz massif.out.old app.massif app-massif.out.7 \
    massif.2.out massif.vgdb.out dhat.out.3 dhat-heap.json; do
    fresh && : >runs/$name && ends 1
    holds err $name
done
fresh && echo 'Segmentation fault' >runs/massif.out.2 && ends 1
fresh && msprint large >runs/massif.out.2 && ends 3
for length in 5 6 8 30 $(($(head -n 2 small | wc -c) + 4)); do
    fresh && head -c "$length" small >runs/nameless && ends 1
done

fresh
msprint large >runs/massif.out.1.txt
touch runs/massif.out.1.err runs/._massif.out.1 runs/notes
printf 'desc: a job\ncmd: make\n' >runs/job.yaml
ln -s gone runs/latest && ln -s itself runs/itself
ends 0

fresh && ln -s gone runs/massif.out.2 && ends 1
fresh && ln -s massif.out.2 runs/massif.out.2 && ends 1
fresh && : >runs/a && ln runs/a runs/massif.out.2 && ln runs/a runs/z && ends 1
fresh && : >runs/z && ln -s z runs/massif.out.2 && ends 1

# Links to folders are followed, and each folder is read once, by its own path if it has one.
fresh && mkdir runs/z elsewhere && cp small runs/z/p && cp large elsewhere/p
ln -s . runs/self && ln -s z runs/alias && ln -s .. runs/z/up && ln -s ../runs elsewhere/back
lists "runs/massif.out.1 runs/z/p" runs
ln -s ../elsewhere runs/out && ln -s ../elsewhere runs/out2
lists "runs/massif.out.1 runs/out/p runs/z/p" runs
run check $budget runs && equal "a link to a folder that is over budget" $status 3

mkdir maps && echo notes >maps/README
echo '00400000-00452000 r-xp 00000000 08:02 173521 /usr/bin/app' >maps/one
gzip <maps/one >maps/two.gz
lists "maps/one maps/two.gz" --input-format=maps maps
: >maps/12.smaps && run summary --input-format=maps maps && equal "an empty map" $status 1

has ARCHIVE || finish
fresh && mkdir runs/d && ln runs/massif.out.1 runs/second && ln runs/massif.out.1 runs/third
ln -s ../soft runs/d/ahead && ln -s ./massif.out.1 runs/soft && cp large runs/z
tar -czf t runs/d runs/massif.out.1 runs/second runs/soft runs/third runs/z
lists "t:runs/d/ahead t:runs/massif.out.1 t:runs/second t:runs/soft t:runs/third t:runs/z" t
msprint small | body >wanted
for link in third ahead; do
    lists "t:$(find runs -name $link)" --member=$link t
    succeeds --member=$link t && body out >got && same got wanted
    gzip -d <t | msprint check $budget --member=$link - >out 2>err
    equal "a link in a pipe" $? 1
    holds err "as 'runs/massif.out.1'"
done
tar -cf t runs/massif.out.1 runs/second runs/soft && succeeds t && body out >got && same got wanted
tar -cf odd ./runs//massif.out.1 ./runs//second && lists "odd:runs//massif.out.1 odd:runs//second" odd
mkdir many && cp small many/0 && seq 100 | while read -r name; do ln many/0 "many/$name"; done
tar -cf odd many && succeeds summary --json odd && json '.profiles | length' 101
ln many/0 many/101 && tar -cf odd many && run check $budget odd && holds err "limit of 100"

# A hard link keeps its bytes when the name that it was made from is replaced.
rm runs/massif.out.1 && cp large runs/massif.out.1 && tar -rf t runs/massif.out.1
succeeds --member=second t && body out >got && same got wanted
succeeds summary --json --member=soft t && json '.profiles[0].peak_total' 4112224
finish
