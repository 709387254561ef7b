#!/bin/sh
# `msprint run` on real processes: its answer, its files and its status.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/record.sh
. "$SOURCE/tests/support/record.sh"

# The answer, and the exact heap at exit.
run run ./subject keep 1000000 spike 5000000 leak 200
ends 0
check "nothing of ours is on standard output" [ ! -s out ]
profile=$(echo massif.out.[0-9]*)
for words in spike keep "at exit" "Next: msprint top --stacks --at=last $profile"; do holds err "$words"; done
plain "$profile"
owns "$profile" peak spike 5000000
owns "$profile" last leak 2000000
owns "$profile" last keep 1000000
lacks "$profile" "$TMPDIR"
succeeds check --max-final=1GB "$profile"
lacks out "last snapshot"
holds "$profile" "$SOURCE/tests/programs/subject.c"
run run -o leak.gz ./subject leak 500
holds err "Memory keeps growing"
check "a name that ends in .gz is compressed" gzip -t leak.gz
owns leak.gz last leak 5000000
# Each block of 1 byte is rounded up by 15, at the exit as before it.
run run -o p ./subject keep 1 keep 1 keep 1
equal "the overhead at exit" "$(sed -n 's/^mem_heap_extra_B=//p' p | tail -n 1)" 69

# Arguments are the program's, as they are, and so are the streams.
# shellcheck disable=SC2016
echo in | msprint run -o 'a %p b' sh -c 'read -r line
echo "$line $1 $2"; echo aside >&2' sh --help '$(x) *' >out 2>err
equal "the streams and arguments" "$(cat out) $(head -n 1 err)" "in --help \$(x) * aside"
plain 'a %p b'
holds err "'a %p b'"

# A wrapper script, and a forking server.
printf '#!/bin/sh\n./subject keep 2000000\n./subject keep 7000000\nexit 0\n' >wrapper
chmod +x wrapper
run run -o largest ./wrapper
ends 0
owns largest peak keep 7000000
holds err "./subject keep 2000000"
lacks err --program
# A system's tool is larger than the program, and has its name for an argument.
run run -o p sh -c 'dd if=./subject of=copy bs=9M; ./subject keep 20000'
check "dd is the largest" grep -q "largest peak: .*dd if" err
holds err "--program='^\./subject'"
run run -o all/ ./subject keep 100000 worker 3000000 worker 4000000
ends 0
succeeds summary --json all
json '[.profiles[].max_heap] | sort' '[100000,3100000,4100000]'

# The status.
run run -o p ./subject keep 200000 exit 42
ends 42
owns p last keep 200000
run run -o p ./subject keep 300000 crash 0
ends 139
holds err "signal 11"
holds err "take_step ("
owns p last keep 300000
run run -o none ./missing
ends 127
holds err "./missing"
check "a program that is not found leaves no file" [ ! -e none ]

# Limits count only if the program succeeds.
run run -o base --max-heap=1MB ./subject keep 1000000
ends 0
run run -o p --max-heap=1MB ./subject keep 1000001
ends 3
holds err FAIL
run run -o /dev/null --max-heap=1MB ./subject keep 1000001
ends 3
run run -o each/ --max-owner=leak=1000 ./subject worker 900000 leak 1
ends 3
mkdir elsewhere && cd elsewhere || exit 1
run run -o p --max-owner=leak=1000 --max-growth=1G sh -c '../subject leak 200 spike 9000000; ../subject keep 9999999 leak 9'
equal "a smaller process breaks a limit" $status 3
owns massif.out.[0-9]* last leak 90000
cd .. || exit 1
{ "$MSPRINT" run -o p --max-heap=1 ./subject keep 2 2>&1; echo $? >piped; } | true
equal "the status when nobody reads the answer" "$(cat piped)" 3
run run -o /dev/full ./subject keep 1000000
ends 1
holds err "1,000,000"
run run -o p --max-heap=1MB ./subject keep 1000001 exit 5
ends 5
run run -o p --baseline=base --max-heap=+5% ./subject keep 1100000
ends 3

# What can be refused is, before the program starts.
: >file
fails 1 "cannot write" run -o missing/p ./subject announce started
fails 1 "file/" run -o file/ ./subject announce started
fails 1 "absent" run --baseline=absent --max-heap=+5% ./subject announce started
fails 1 "input" run -o base --baseline=base --max-heap=+5% ./subject announce started
fails 1 "input" run -o subject ./subject announce started
mkdir baselines && cp base baselines/p
fails 1 "input" run -o baselines/p --baseline=baselines --max-heap=+5% ./subject announce started
fails 2 "-o FILE" run --baseline=baselines --max-heap=+5% ./subject announce started
fails 2 "--tool=dhat" run --max-allocations=1 ./subject announce started
fails 2 "unseen" run --max-heap=1G --valgrind-arg=--xtree-memory=none ./subject announce started
fails 2 "unseen" run --valgrind-arg=--log-file=mine ./subject announce started
fails 2 "--valgrind-arg" run --trace-children=no ./subject announce started
fails 2 "baseline" run --max-heap=+5% ./subject announce started
fails 2 "-o" run --valgrind-arg=--massif-out-file=x ./subject announce started
fails 2 "--checkpoint" run --checkpoint=soon ./subject announce started
fails 2 "program" run
check "the program never started" [ ! -e started ]
for command in "run ./subject" "watch 1"; do
    # shellcheck disable=SC2086
    PATH=/nowhere "$MSPRINT" $command 2>err
    status=$? last="$command without Valgrind"
    ends 1
    holds err "install the package 'valgrind'"
done
run run -o none --valgrind-arg=--no-such-option ./subject
ends 1
holds err "no profile"

# The user's options win, and the tree at exit is never at odds with them.
run run -o p --valgrind-arg=--time-unit=B --valgrind-arg=--depth=1 ./subject keep 5000
holds p "time_unit: B"
lacks p "take_step"
owns p last keep 5000
run run -o p --valgrind-arg=--ignore-fn=keep ./subject keep 900000 leak 3
ends 0
lacks p "keep ("
run run -o p --valgrind-arg=--heap=no --valgrind-arg=--stacks=yes ./subject leak 1
ends 0

# What Massif cannot see.
cc -static -o static "$SOURCE/tests/programs/subject.c"
run run -o p ./static keep 1000000
ends 0
holds err "statically"
run run -o p sh -c './static keep 1; ./subject keep 100000; exit 0'
holds err "'./static keep 1'"
run run -o p --max-heap=1GB ./static keep 1000000
ends 1
run run -o p ./subject keep 100 map 200000000
holds err "allocator of its own"
holds err "--pages-as-heap=yes"
run run -o p --valgrind-arg=--pages-as-heap=yes ./subject map 200000000
lacks err "allocator of its own"
owns p last own_allocator 200003584

if has JANSSON; then
    run run --tool=dhat -o d.gz ./wrapper
    ends 0
    owns d.gz peak keep 7000000
    run run --tool=dhat ./subject spike 5000000 leak 300
    ends 0
    sed -n '/allocates most often/,$p' err >churn
    check "leak allocates most often" grep -q '300 .* leak ' churn
    equal "DHAT's own file" "$(jq '[.pps[].tbk] | add' dhat.out.[0-9]*)" 301
fi

mkdir 'odd %p dir'
TMPDIR="$PWD/odd %p dir" msprint run -o p ./subject keep 1234 2>err
owns p last keep 1234

# A profile of that name does not hide the command.
cp "$SAMPLES/cache.massif" run
run run /bin/false
equal "$last" $status 1
lacks out "Massif arguments"
finish
