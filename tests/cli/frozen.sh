#!/bin/sh
# What was released stays: every flag and JSON key in tests/frozen. Lines may only be added there.
# The completions and the manual must name exactly the flags that --help does.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need jq
cp "$SAMPLES/cache.massif" old
cp "$SAMPLES/cache-fixed.massif" new
commands="report $(msprint --help | sed -n '1,/^$/s/^  msprint \([a-z][a-z]*\) .*/\1/p')"

flags_of() {
    set -- "${1#report}"
    msprint ${1:+"$1"} --help | sed -n 's/^  \(\(-[a-z]\), \)\{0,1\}\(--[a-z-]*\).*/\2 \3/p' |
        tr ' ' '\n' | grep . | sort
}
for command in $commands; do
    flags_of "$command" | sed "s/^/$command /"
done | sort >flags
sort "$SOURCE/tests/frozen/flags" >frozen && same flags frozen

keys_of() {
    msprint "$@" 2>/dev/null | jq -r --arg command "$1" \
        '[paths | map(strings) | join(".") | gsub("(\\.children)+"; ".children")] | unique[] | "\($command) \(.)"'
}
{
    keys_of summary --json old missing
    keys_of top --json --stacks old
    keys_of calls --json --function=serve old
    keys_of annotate --json --function=serve --source-dir="$SAMPLES" old
    keys_of growth --json --stacks old
    keys_of growth --json --stacks --to=20% old
    keys_of diff --json --stacks old new
    sed 's/^cmd:.*/cmd: cache/' new | keys_of diff --json --stacks old - old
    keys_of check --json --baseline=old --max-total=+0% new missing
    keys_of export --format=json old
} | sort -u >keys
sort "$SOURCE/tests/frozen/keys" >frozen && same keys frozen

cut -d ' ' -f 2 flags | grep -e -- | sort -u >long-flags
sed -n 's/^\.It .*Fl -\([a-z-]*\).*/--\1/p' "$SOURCE"/man/*.1 | sort -u >in-manual
same in-manual long-flags
# A key counts only where the page of its command, or the main one, sets it as a literal.
sed 's/ .*[.]/ /' keys | sort -u >key-names
while read -r command key; do
    check "the manual names $command's key $key" grep -q -E -e "^[.](It )?Li (.* )?$key( |\$)" \
        "$SOURCE/man/msprint-$command.1" "$SOURCE/man/msprint.1"
done <key-names

need bash zsh fish
# zsh sends its children SIGCONT, which can cancel the stop that LeakSanitizer waits for.
export ASAN_OPTIONS=detect_leaks=0
mkdir bin && ln -s "$MSPRINT" bin/msprint
PATH=$PWD/bin:$PATH
completion=$SOURCE/src/cli/completion/msprint
for command in $commands; do
    word=${command#report}
    flags_of "$command" | grep -e -- >wanted
    last="completing 'msprint $word --'"
    bash -c 'source "$0"; COMP_WORDS=(msprint $1 --); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _msprint; printf "%s\n" "${COMPREPLY[@]}"' "$completion.bash" "$word" | tr -d = | sort >offered
    same offered wanted
    zsh -fc '_arguments() { print -l -- "$@" }; words=(msprint $1 --); CURRENT=$#words; source $0' \
        "$completion.zsh" "$word" | sed -n 's/^\*\{0,1\}\(--[a-z-]*\).*/\1/p' | sort >offered
    same offered wanted
    HOME=$PWD fish -N -c "source '$completion.fish'; complete -C 'msprint $word --'" |
        sed 's/[=\t].*//' | sort -u >offered
    same offered wanted
done
for typed in 'top --by=' 'top --by ' 'export --format=' 'export --format '; do
    last="completing 'msprint $typed' in fish"
    HOME=$PWD fish -N -c "source '$completion.fish'; complete -C 'msprint $typed'" >offered
    case $typed in top*) holds offered object ;; *) holds offered pprof ;; esac
    lacks offered wanted
done
finish
