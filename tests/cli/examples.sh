#!/bin/sh
# The examples of the READMEs, the manual and --help work, and print the lines shown below them.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need valgrind ms_print jq cc
mkdir bin results steps
ln -s "$MSPRINT" bin/msprint
PATH=$PWD/bin:$PATH
cp "$SAMPLES"/*.massif* "$SAMPLES/cache.c" "$SAMPLES/nights.tar.gz" .
cc -gdwarf-4 cache.c -o cache
for name in massif.out.1234 before.massif after.massif main.massif new.massif results/run; do
    cp cache.massif $name
done

# An example is a line that starts "$ ", with the lines that continue it.
sed 's/\\e/\\/g; s/^[.]Dl //' "$SOURCE/README" "$SOURCE/src/README" "$SOURCE"/man/*.[17] | awk '
    continued { print >script; continued = /\\$/; next }
    sub(/^ *\$ /, "") { script = sprintf("steps/%03d.sh", ++n); shown = script ".shown"
                        print >script; printf "" >shown; continued = /\\$/; next }
    shown && sub(/^    /, "") { print >shown; next }
    { shown = "" }'
check "examples were found" [ -f steps/015.sh ]
for script in steps/*.sh; do
    last=$(cat "$script")
    case $last in *clang* | *dump) command -v clang >/dev/null || [ -n "${CI:-}" ] || continue ;; esac
    sh "$script" >out 2>err
    status=$?
    grep -q "was built without" err && ! { has JANSSON && has CURSES && has ARCHIVE; } && continue
    grep -q FAIL "$script.shown" && wanted=3 || wanted=0
    equal "the status of $last" $status "$wanted" || cat err
    # Paths are shown without their folder, which moves the columns.
    sed "s|$PWD/||g; s/^/ /" out err | tr -s ' ' >printed
    sed 's/^/ /' "$script.shown" | tr -s ' ' >shown
    while IFS= read -r line; do
        holds printed "$line"
    done <shown
done

if has ARCHIVE; then cp nights.tar.gz nightly.tar.gz; else tar -xzf nights.tar.gz && mv nights nightly.tar.gz; fi
for command in "" summary top calls annotate growth diff check export; do
    msprint $command --help | sed -n '/^Examples:/,/^$/s/^  //p'
done | sed 's/| flamegraph.pl//' >from-help
while read -r line; do
    check "$line" sh -c "$line >/dev/null"
done <from-help

example_of() {
    sed -n '/^\.Sh EXAMPLES/,/^\.Ed/p' "$SOURCE/man/$1" | sed '1,/^\.Bd/d; $d; s/\\e/\\/g'
}
example_of massif.out.5 >example.massif
succeeds top --json example.massif
json '[.rows[0].name, .unattributed]' '["load",40]'

# A build with sanitizers has no library to link.
if [ -f "$BUILD/libmsprint.so" ]; then
    example_of libmsprint.3 >example.c
    for program in example.c "$SAMPLES/peak.c"; do
        check "$program compiles" cc -I"$SOURCE/include" "$program" -L"$BUILD" -lmsprint -o program
        LD_LIBRARY_PATH=$BUILD ./program <cache.massif >out
        holds out "render_report (cache.c"
    done
    cc -I"$SOURCE/include" "$SAMPLES/budget.c" -L"$BUILD" -lmsprint -o budget
    for limit in 1024000:0 1023999:1; do
        LD_LIBRARY_PATH=$BUILD ./budget cache.massif load_table "${limit%:*}" >out
        equal "the status under a budget of ${limit%:*}" $? "${limit#*:}"
    done

    # The library's rows are the command's.
    cc -I"$SOURCE/include" "$SOURCE/tests/release/answers.c" -L"$BUILD" -lmsprint -pthread -o answers
    for file in cache.massif words.massif.gz; do
        LD_LIBRARY_PATH=$BUILD ./answers $file >got
        for question in top:bytes growth:growth; do
            msprint "${question%:*}" --json $file |
                jq -r ".rows[] | \"  \(.name) \(.file // \"\"):\(.line // 0) \(.${question#*:}), was 0\"" >wanted
            awk -v title="${question%:*}:" '/^[^ ]/ { wanted = $1 == title && !seen++; next } wanted && /, was /' \
                got >out
            same out wanted
        done
    done
fi
finish
