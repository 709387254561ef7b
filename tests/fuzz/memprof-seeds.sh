#!/bin/sh
set -eu
cat >stacks.part <<'END'
Stack for id 2:
    #0 0x4c09e in malloc (/opt/demo+0x4c09e) (BuildId: 78216e)
    #1 0x746ff in keep(int, char) /src/my demo.c:5:46
    #2 0x2afff  (<unknown module>)

Stack for id 3:
    <empty stack>

END
for count in 1 2 3; do
    echo "MIB:2/$count/24.33/24/25/0.00/0/0/220.00/220/220/1/0/0/0"
    cat stacks.part
done >terse
for count in 1 18446744073709551; do
    printf 'Recorded MIBs (incl. live on exit):\nMemory allocation stack id = 2\n'
    printf '\talloc_count %s, size (ave/min/max) 999.99 / 24 / 24\n' $count
    cat stacks.part
done >full
sed 's/.*/| & | |/' full >cells
printf 'Stack for id 9:\n #0 0xa in pthread_create\n #1 0xb in _dl_open (/lib/ld-2.so+0x1)\n' | cat terse - >unrecorded
