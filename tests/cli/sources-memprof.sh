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
    succeeds growth --json --input-format=memprof $dump
    json '[.rows[].name]' '["leak"]'
    succeeds --input-format=memprof $dump
    holds out "an upper bound on live heap"
    same err /dev/null
done

sed '$d' full | sed '$d' >short
succeeds --input-format=memprof short
holds err "may be cut short"
finish
