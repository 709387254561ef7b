#!/bin/sh
# What was released stays: every flag and JSON key in tests/frozen. Lines may only be added there.
# The completions and the manual must name exactly the flags that --help does.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need jq
cp "$SAMPLES/cache.massif" old
cp "$SAMPLES/cache-fixed.massif" new
commands="report summary top growth diff check export"

flags_of() {
    set -- "${1#report}"
    msprint ${1:+"$1"} --help | sed -n 's/^  \(\(-[a-z]\), \)\{0,1\}\(--[a-z-]*\).*/\2 \3/p' |
        tr ' ' '\n' | grep . | sort
}
for command in $commands; do
    flags_of "$command" | sed "s/^/$command /"
done >flags
same flags "$SOURCE/tests/frozen/flags"

keys_of() {
    msprint "$@" 2>/dev/null | jq -r --arg command "$1" \
        '[paths | map(strings) | join(".") | gsub("(\\.children)+"; ".children")] | unique[] | "\($command) \(.)"'
}
{
    keys_of summary --json old missing
    keys_of top --json --stacks old
    keys_of growth --json old
    keys_of diff --json old new
    keys_of check --json --baseline=old --max-total=+0% new missing
    keys_of export --format=json old
} >keys
same keys "$SOURCE/tests/frozen/keys"

cut -d ' ' -f 2 flags | grep -e -- | sort -u >long-flags
sed -n 's/^\.It .*Fl -\([a-z-]*\).*/--\1/p' "$SOURCE"/man/*.1 | sort -u >in-manual
same in-manual long-flags
sed 's/.*[ .]//' keys | sort -u >key-names
while read -r key; do
    check "the manual names the key $key" grep -q -w -e "$key" "$SOURCE"/man/*.1
done <key-names

need bash zsh fish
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
finish
