#!/bin/sh
set -eu
cat >valgrind <<'END'
{"dhatFileVersion":2
,"mode":"heap","verb":"Allocated","bklt":true,"bkacc":true,"tu":"instrs","cmd":"./demo \u000a"
,"te":90,"tg":40
,"pps":
 [{"tb":900,"tbk":3,"tl":18446744073709551615,"gb":600,"gbk":2,"eb":0,"ebk":0,"fs":[1,2,3]}
 ,{"tb":9223372036854775807,"tbk":1,"gb":8,"gbk":1,"eb":8,"ebk":1,"acc":[-8,1],"fs":[1,4]}
 ,{"tb":1e3,"tbk":1,"gb":0,"gbk":0,"eb":0,"ebk":0,"fs":[]}
 ]
,"ftbl":["[root]","0x1: malloc (in /vgpreload_dhat.so)","0x2: f(int) (a.c:1)","0x3: ???"
 ,"0x4: g (in /a.so)"]
}
END
cat >rust <<'END'
{"ftbl":["[root]","0x1: <dhat::Alloc as A>::alloc (lib.rs:1:2)","0x2: a::b (src/a.rs:3:4)",
"0x3: ??? (???:0:0)"],"pps":[{"tb":5,"tbk":1,"fs":[1,2,3]}],"bklt":false,"bsu":"bytes","cmd":"",
"mode":"rust-heap","tu":"µs","te":2500,"dhatFileVersion":2}
END
sed 's/"heap"/"copy"/' valgrind >copy
sed "s/demo/caf$(printf '\351')/" valgrind >latin
{ echo '==1== {log}' && cat valgrind && echo '==1== done'; } >logged
