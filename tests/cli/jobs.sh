#!/bin/sh
# The commands that the README and the manual give for CI pass a suite, and catch its regression.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/record.sh
. "$SOURCE/tests/support/record.sh"
need make
unset MAKEFLAGS MAKELEVEL MFLAGS
mkdir bin
ln -s "$MSPRINT" bin/msprint
printf '#!/bin/sh\necho "$*" >gh-arguments\n' >bin/gh && chmod +x bin/gh
PATH=$PWD/bin:$PATH
# shellcheck disable=SC2016 # make expands it
printf 'tests/t:\n\tmkdir tests && cp subject $@\ncheck: tests/t\n\ttests/t $(TEST)\n' >Makefile
export GITHUB_STEP_SUMMARY=summary PR=7 FORK=false

# step SCRIPT TEST STATUS: runs it as both services do, with these arguments for the suite's test.
step() {
    last="$(cat "$1") with $2"
    TEST=$2 sh -e "$1" >out 2>err
    equal "the status of $last" $? "$3" || cat err
}

# The README's. The peak stays, and only the heap at exit shows the leak.
awk '/^    msprint run / { n++; continued = 1 } continued { print >("readme" n); continued = /\\$/ }' \
    "$SOURCE/README"
make >out
step readme1 "spike 50000" 0
step readme2 "spike 50000" 0 && holds err "Within budget"
rm -r new
step readme2 "keep 50000" 3 && holds err "FAIL    final" && holds err keep

# Each "run:" of the job for GitHub, and the script of that for GitLab.
sed 's/\\e/\\/g' "$SOURCE/man/msprint-check.1" | awk '
    /^ *(- )?run: |^ *- [|]$/ { script = "job" ++n; margin = match($0, /run:|-  *[|]/)
                                sub(/^ *(- )?(run: )?[|]?/, ""); print >script; next }
    script && match($0, /[^ ]/) > margin { print >script; next }
    { script = "" }'
step job1 "keep 50000" 0
step job2 "" 0 && holds comment.md "no baseline yet"
step job4 "" 0
step job1 "keep 60000" 0
step job2 "" 3
step job3 "" 0 && holds summary "Over budget" && holds gh-arguments "pr comment 7"

# That for GitLab goes on from the same baseline, and replaces it even after a failure.
rm -r profiles comment.md
step job5 "keep 60000" 3 && holds comment.md "+10,000"
step job5 "keep 60000" 0 && holds comment.md "Within budget"
check "the manual has no other commands" [ ! -f job6 ]
finish
