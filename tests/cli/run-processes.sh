#!/bin/sh
# `msprint run` accounts for every process, and for all that each holds at its exit.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/record.sh
. "$SOURCE/tests/support/record.sh"
cc -gdwarf-4 -O0 -pthread -o unusual "$SOURCE/tests/programs/unusual.c"
cc -static -o static "$SOURCE/tests/programs/subject.c"

# refuses COMMAND CURE ARGUMENT...: no limit passes, now or in a later check of the file.
refuses() {
    command=$1 cure=$2
    shift 2
    run run -o p --max-heap=10MB "$@"
    ends 1
    holds err "'$command': process"
    holds err "$cure"
    lacks err "Within budget"
    fails 1 "no budget can pass" check --max-heap=10MB p
}

refuses "./unusual threads" "--max-threads=" --valgrind-arg=--max-threads=5 sh -c './unusual threads; :'
refuses "./static keep 20000000" "statically" sh -c './static keep 20000000; :'
refuses "./unusual kill-worker" "killed" --valgrind-arg=--trace-children=no ./unusual kill-worker
refuses "./unusual exec" "called exec" sh -c './unusual exec; :'
msprint p >printed 2>err
fails 1 "could not be measured" check --max-heap=10MB printed
if has JANSSON; then
    refuses "./unusual exec" "called exec" --tool=dhat ./unusual exec
fi

# A directory has a file for what was lost, which --program can leave out.
run run -o lost/ --program=next --max-heap=10MB ./unusual exec
ends 0
run check --max-heap=10MB lost
ends 1
holds err "'./unusual exec' could not be measured"
succeeds check --max-heap=10MB --program=next lost
for file in lost/*; do plain "$file"; done

# These are ordinary: the exec of a shell or of env, and a tool that never allocates.
run run -o p --max-heap=10MB --max-growth=1MB env sh -c '/bin/true; exec ./subject keep 20000'
ends 0
holds err "Within budget"
lacks err warning
check "nothing of the log is shown" [ "$(grep -c -E '(--|==)[0-9]+(--|==)' err)" = 0 ]
if has JANSSON; then
    run run -o idle/ --tool=dhat --max-heap=10MB sh -c '/bin/true; ./subject keep 20000; :'
    ends 0
fi
run run -o p --max-stacks=1MB sh -c './static keep 1; :'
ends 0
run run -o p --max-stacks=1 ./subject keep 1
ends 3

# A process that is too large for its heap may have an allocator of its own.
run run -o p --max-heap=10MB ./subject keep 100 map 200000000
ends 1
holds err "allocator of its own"
fails 1 "could not be measured" check --max-heap=10MB p
run run -o own/ sh -c './subject keep 100 map 200000000; :'
run check --max-heap=10MB own
ends 1
holds err "could not be measured"
succeeds check --max-heap=10MB --program=subject own
# A smaller process whose figure is unknown does not pass either.
run run -o p --max-owner='keep|leak=1MB' --valgrind-arg=--detailed-freq=1000 \
    sh -c './subject leak 1 spike 9000000; ./subject spike 900000 keep 2000000; :'
check "$last does not pass" [ $status != 0 ]

# Valgrind 3.19 cannot read clang's DWARF 5. A Valgrind that can must give the true figure.
if command -v clang >/dev/null; then
    echo 'int other(void) { return 1; }' >other.c
    clang -gdwarf-5 -o two "$SOURCE/tests/programs/subject.c" other.c
    clang -gdwarf-5 -o one "$SOURCE/tests/programs/subject.c"
    for program in two one; do
        run run -o p --max-owner=keep=10MB sh -c "./$program keep 20000000 | cat"
        if valgrind --tool=none "./$program" 2>&1 | grep -q "unhandled dwarf2"; then
            ends 1
            holds err "-gdwarf-4"
            run check --max-owner=keep=1GB p
            ends 1
        else
            ends 3
        fi
    done
    # Only an owner's figure is in doubt, in the saved file of either tool.
    for tool in massif $(has JANSSON && echo dhat); do
        run run -o p --tool="$tool" ./one keep 20000
        grep -q -e -gdwarf-4 err || continue
        fails 1 "-gdwarf-4" check --max-owner=keep=1GB p
        succeeds check --max-heap=1GB p
    done
fi

# A file that is cut, as on a full disk: within a line, and in the tree at exit.
for kind in profile exit; do
    refuses "./subject leak 50" "TMPDIR" sh -c "./subject leak 50 & wait; truncate -s -9 tmp/msprint-*/$kind.\$!*"
done
# Each new PID namespace counts from 1.
if unshare -fp true 2>/dev/null; then
    refuses "./subject keep 20000000" "same id" --checkpoint=0 \
        sh -c 'unshare -fp ./subject keep 20000000; unshare -fp ./subject keep 1; :'
fi

# Valgrind's other sources of options are not read.
echo --ignore-fn=wrapper >.valgrindrc
HOME=$PWD VALGRIND_OPTS='--trace-children-skip=*unusual' msprint run -o p --max-heap=10MB \
    sh -c './unusual late; :' 2>err
status=$? last="run with options from elsewhere"
ends 3
owns p last wrapper 20000000
rm .valgrindrc

# Valgrind looks for debug information on a server only if asked. This stand-in reaches none.
mkdir client
printf '#!/bin/sh\n: >"%s/asked"\nexit 1\n' "$PWD" >client/debuginfod-find
chmod +x client/debuginfod-find
cc -s -Wl,--build-id -o stripped "$SOURCE/tests/programs/subject.c"
PATH=$PWD/client:$PATH DEBUGINFOD_URLS=file://$PWD "$MSPRINT" run -o p ./stripped keep 1 2>err
check "by default, debuginfod is not asked" [ ! -e asked ]
PATH=$PWD/client:$PATH "$MSPRINT" run -o p env DEBUGINFOD_URLS="file://$PWD" ./stripped keep 1 2>err
check "it is asked on request" [ -e asked ]

# The tree at exit is shaped as the others are.
# frames_at N FILE: the lines of the large block's stack, in the Nth tree from the end.
frames_at() {
    awk -v n="$1" '/^snapshot=/ { i++ } /^ .*: 20000000 0x/ { tree[i] = tree[i] $0 "\n" }
        END { printf "%s", tree[i - n] }' "$2"
}
for way in "./unusual aligned" "./unusual nest" "--valgrind-arg=--depth=5 ./unusual nest" \
    "--valgrind-arg=--alloc-fn=aligned ./unusual aligned"; do
    # shellcheck disable=SC2086
    run run -o p $way
    frames_at 0 p >at-exit
    frames_at 1 p >before
    check "$last has the block at exit" [ -s at-exit ]
    same at-exit before
done
holds err "still held the same at exit"
run run -o p --max-heap=10MB --valgrind-arg=--alloc-fn=wrapper ./unusual late
ends 3
lacks p "wrapper ("
run run -o p --max-final=1 --valgrind-arg=--ignore-fn=wrapper ./unusual late
ends 0
run run -o p --max-final=10MB ./unusual shrink
ends 3

# A copy that is cut between two snapshots is known as one, and its report is still ms_print's.
run run -o whole ./subject spike 5000 leak 20
sed '/^snapshot=9$/,$d' whole | sed '$d' >part
fails 1 "cut short" check --max-heap=1GB part
run top part
holds err "9 of its"
plain part
succeeds export --to=50% -o half.massif whole
run top half.massif
lacks err "cut short"

# A process whose main thread has left is still there.
start run -o p --checkpoint=0.1 ./unusual main-leaves
in_time grep -q leak_until_stopped p.partial
run_pid=$started
start watch --interval=0.1 -o series
in_time grep -q 'leak_until_stopped +' out
: >stop
await
wait "$run_pid"
ends 0
holds series leak_until_stopped
finish
