#!/bin/sh
# Real MemProf dumps, made here by clang.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need clang llvm-symbolizer jq

cat >demo.c <<'END'
#include <stdlib.h>
int __memprof_profile_dump(void);
void *volatile block;
void keep(void) { block = malloc(100000); }
void leak(void) { block = malloc(30000); }
void churn(void) { for (int i = 0; i < 3; i++) free(block = malloc(1000 + i / 2)); }
int main(void)
{
    keep();
    churn();
    for (int round = 0; round < 7; round++) {
        leak();
        __memprof_profile_dump();
    }
    return 0;
}
END
export MEMPROF_OPTIONS=print_text=true:log_path=stdout
if ! { clang -g -gdwarf-4 -fmemory-profile -o demo demo.c && ./demo >full; } 2>why; then
    echo "MemProf does not work here: $(head -n 1 why)"
    [ -n "${CI:-}" ] && exit 1
    exit 77
fi
MEMPROF_OPTIONS=$MEMPROF_OPTIONS:print_terse=true ./demo >terse
sed 's/^/12:00:01 | /' full >logged

owners='[.rows[] | select(.file == "demo.c") | [.name, .line, .bytes]]'
for dump in full terse logged; do
    fails 1 "--input-format=memprof" $dump
    succeeds summary --json --input-format=memprof $dump
    json '.profiles[0] | [.snapshots, .time_unit]' '[8,"B"]'
    succeeds top --json --at=0 --input-format=memprof $dump
    json "$owners" '[["keep",4,100000],["leak",5,30000],["churn",6,3001]]'
    succeeds top --json --at=last --input-format=memprof $dump
    json "$owners" '[["leak",5,210000],["keep",4,100000]]'
    succeeds top --json --at=0 --count=blocks --input-format=memprof $dump
    json '[.rows[] | select(.name == "churn") | .blocks]' '[3]'
    succeeds top --json --at=last --count=blocks --input-format=memprof $dump
    json '[.rows[] | select(.name == "leak") | .blocks]' '[7]'
    succeeds check --max-heap=1MB --input-format=memprof $dump
    succeeds growth --json --input-format=memprof $dump
    json '[.rows[].name]' '["leak"]'
    succeeds --input-format=memprof $dump
    holds out "live at each MemProf dump"
    same err /dev/null
done

sed '$d' full | sed '$d' >short
succeeds --input-format=memprof short
holds err "may be cut short"

# A thread's stack has no record either, nor do some of MemProf's own start.
cat >large.c <<'END'
#include <pthread.h>
#include <stdlib.h>
void *volatile block;
void *work(void *unused) { return block = malloc(1000); }
void hoard(void) { block = malloc(50000000); }
int main(int count, char **arguments)
{
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
    hoard();
    if (count > 1)
        free(block);
    return 0;
}
END
clang -g -gdwarf-4 -fmemory-profile -pthread -o large large.c
./large free >freed
succeeds check --max-heap=51MB --input-format=memprof freed
same err /dev/null
./large >hidden
succeeds export --input-format=memprof hidden -o hidden.massif
holds err "from hoard: the true figures are higher"
msprint --input-format=memprof hidden >hidden.report 2>err
for route in hidden.massif hidden.report "--input-format=memprof hidden"; do
    # shellcheck disable=SC2086 # The last is two words.
    fails 1 "no budget can pass" check --max-heap=1MB $route
done
for dump in "$DATA"/faults/memprof-big-*.txt; do
    [ -f "$dump" ] && fails 1 "no budget can pass" check --max-heap=1MB --input-format=memprof "$dump"
done
finish
