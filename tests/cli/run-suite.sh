#!/bin/sh
# A test suite is held to a directory of baselines, whose files are named by process id.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/record.sh
. "$SOURCE/tests/support/record.sh"

# profile FILE BYTES COMMAND
profile() {
    mkdir -p "${1%/*}"
    printf 'desc: (none)\ncmd: %s\ntime_unit: i\n' "$3" >"$1"
    printf 'snapshot=%s\ntime=%s\nmem_heap_B=%s\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=empty\n' \
        0 0 0 1 1 "$2" >>"$1"
}

# pairs STATUS WANTED ARGUMENT...: the baseline of each result.
pairs() {
    wanted_status=$1 wanted_baselines=$2
    shift 2
    run check --json --baseline=old --max-heap=+5% "$@" new
    equal "the status of $last" $status "$wanted_status" || cat err
    json '[.results[].baseline]' "$wanted_baselines"
}

# The same id is another program, and a name of the user's is paired whatever its arguments.
profile old/massif.out.4 1000 './a'
profile old/massif.out.5 90000 './b'
profile old/named 700 './c 1'
profile new/massif.out.4 90000 './b'
profile new/massif.out.5 1000 './a'
profile new/named 700 './c 2'
pairs 0 '[90000,1000,700]'
profile new/named 700 './d'
pairs 1 '[90000,1000]'
holds err "'d' is taken for another program"
rm -r old new

# Arguments tell tests apart, in another directory too. What is left goes by the program's name.
profile old/massif.out.1 90000 '/x/t large'
profile old/massif.out.2 2000 '/x/t small'
profile old/app.3 1000 '/x/t /tmp/abc'
profile new/massif.out.6 90000 '/y/t large'
profile new/massif.out.7 2000 '/y/t small'
profile new/app.8 5000 '/y/t /tmp/def'
pairs 3 '[1000,90000,2000]'
rm -r old new

# Of several with one command, the largest is held to the largest.
profile old/massif.out.1 100 ./server
profile old/massif.out.2 50000 ./server
profile new/massif.out.3 50000 ./server
profile new/massif.out.4 200 ./server
profile new/massif.out.5 300 ./server
pairs 0 '[50000,50000,50000]'
run check --baseline=old --max-heap=+5% --max-total=1MB new
equal "rows for one command" "$(grep -c server out)" 1
profile new/massif.out.3 400 ./server
run check --baseline=old --max-heap=+5% new
equal "the largest has ended early" $status 1
profile new/massif.out.3 60000 ./server
pairs 3 '[50000,50000,50000]'

# A test on one side only.
profile new/massif.out.3 50000 ./server
profile old/massif.out.9 100 ./gone
pairs 1 '[50000,50000,50000]'
holds err "./gone"
pairs 0 '[50000,50000,50000]' --program=server
fails 1 "--program=gone matches no" check --baseline=old --max-heap=+5% --program=gone new
profile new/massif.out.9 100 ./added
pairs 0 '[50000,50000,50000,null]' --baseline-optional
holds err "./added"
rm -r old new

# Only a shell's -c is a script.
profile new/a 100 './mesh -c small'
profile new/b 9000 './mesh -c test'
profile new/c 100 ./test
run check --max-heap=1K --program=test new
equal "the status of $last" $status 3
rm -r new

# Real processes: the small test grows, and stays below the large one.
cp subject large
# shellcheck disable=SC2016
echo './large spike 1000000; ./subject keep "$(cat size)"; exit' >suite
echo 10000 >size
run run -o old/ sh suite
cp "$(grep -l '^cmd: ./large' old/*)" one
run run -o same/ --baseline=old/ --max-heap=+5% sh suite
ends 0
echo 500000 >size
run run -o new/ --baseline=old/ --max-heap=+5% sh suite
ends 3
equal "the first row" "$(sed -n '/^RESULT/{n;s/ .*  / /p;}' err)" "FAIL ./subject keep 500000"
run check --baseline=old --max-heap=+5% --markdown new
equal "the status of $last" $status 3
holds out "keep 500000"
run run -o p --baseline=one --max-heap=+5% sh suite
ends 1
holds err "-o DIR/"
run run -o p --baseline=one --max-heap=+5% --max-final=1K --program=large sh -c 'sh suite; : large'
ends 0
run run -o p --program=subject sh suite
owns p last keep 500000
cp subject größe
run run -o wide/ --max-heap=1K --program='subject|größe' sh -c './subject keep 1; ./größe keep 9000; exit'
ends 3
run run -o p --max-heap=1GB --program=absent ./subject keep 1
ends 1
holds err "--program=absent matches no"
run run -o fewer/ --baseline=old/ --max-heap=+5% ./large spike 1000000
ends 1
holds err "only the baseline has"

# A baseline that is recorded again is its latest recording, and no file is lost.
cat >sized.c <<'END'
#include <stdlib.h>
int main(void) { return !malloc(atol(getenv("SIZE"))); }
END
cc -o sized sized.c
# sized SIZE ARGUMENT...
sized() {
    export SIZE="$1"
    shift
    run run --tool="$tool" "$@"
}
for tool in $(has JANSSON && echo dhat) massif; do
    rm -rf again
    sized 900000 -o again/ ./sized
    sized 100000 -o again/ ./sized
    equal "the files of two recordings" "$(find again -type f | wc -l)" 2
    sized 500000 -o risen/ --baseline=again --max-heap=+5% ./sized
    ends 3
done
# The same holds if the command was changed. A command that was never recorded is held to all others.
sized 900000 -o again/ env ./sized
sized 500000 -o later/ --baseline=again --max-heap=+5% ./sized
ends 3
sized 500000 -o other/ --baseline=again --max-heap=+5% env A=1 ./sized
ends 0
fails 1 "input" run -o old/ --baseline=old --max-heap=+5% ./subject
finish
